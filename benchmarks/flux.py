"""Writes a Flux repository: in each cluster, a chart makes the teams' queues and Terraform declares the pools."""

from pathlib import Path
from random import Random

from benchmarks import cluster
from benchmarks.repository import as_yaml, write
from benchmarks.workloads import workload
from kqlint.text.values import Fields

JOBS_A_TEAM = 2

_QUEUES = """\
{{- range $team, $quota := .Values.teams }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ $team }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: {{ $team }}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [cpu, memory, nvidia.com/gpu]
      flavors:
        {{- range $.Values.flavors }}
        - name: {{ . }}
          resources:
            - {name: cpu, nominalQuota: 96}
            - {name: memory, nominalQuota: 768Gi}
            - name: nvidia.com/gpu
              nominalQuota: {{ if eq . "cpu" }}0{{ else }}{{ $quota.gpus }}{{ end }}
        {{- end }}
{{- range list "batch" "training" }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: {{ . }}
  namespace: {{ $team }}
spec:
  clusterQueue: {{ $team }}
{{- end }}
{{- end }}
"""
_POOL = """\
resource "google_container_node_pool" "{name}" {{
  name    = "{name}"
  cluster = var.cluster
  autoscaling {{
    total_min_node_count = 0
    total_max_node_count = var.max_nodes
  }}
  node_config {{
    machine_type = "{machine}"
    labels       = {{ pool = "{name}" }}
  }}
}}
"""
_MACHINES = {"cpu": "n2-highmem-128", "l4": "g2-standard-96", "a100": "a2-ultragpu-8g", "h100": "a3-highgpu-8g"}
_SOURCE = {"kind": "GitRepository", "name": "flux-system"}


def write_flux(root: Path, clusters: int, teams: int, seed: int = 1) -> None:
    random = Random(seed)
    write(root / ".kqlint.yaml", "version: 1\n")
    write(root / "platform/classes.yaml", as_yaml([*cluster.flavors(), *cluster.priority_classes()]))
    write(root / "charts/queues/Chart.yaml", as_yaml([{"apiVersion": "v2", "name": "queues", "version": "1.0.0"}]))
    write(root / "charts/queues/values.yaml", as_yaml([{"teams": {}, "flavors": list(_MACHINES)}]))
    write(root / "charts/queues/templates/queues.yaml", _QUEUES)
    pools = (_POOL.format(name=name, machine=machine) for name, machine in _MACHINES.items())
    write(root / "terraform/pools.tf", 'variable "cluster" {}\nvariable "max_nodes" {}\n' + "".join(pools))
    for name in (f"site{number:02}" for number in range(clusters)):
        write(root / f"terraform/{name}.tfvars", f'cluster   = "{name}"\nmax_nodes = {8 * teams}\n')
        write(root / f"clusters/{name}/flux-system/gotk-sync.yaml", as_yaml(_bootstrap(name)))
        releases = [_kustomization("platform", "./platform"), _kustomization("jobs", f"./jobs/{name}")]
        write(root / f"clusters/{name}/releases.yaml", as_yaml(releases))
        write(root / f"clusters/{name}/queues.yaml", as_yaml([_queues(teams, random)]))
        for team in map(cluster.team_name, range(teams)):
            jobs = (workload(random, team, number, only_job=True) for number in range(JOBS_A_TEAM))
            write(root / f"jobs/{name}/{team}.yaml", as_yaml(jobs))


def _flux(api_version: str, kind: str, name: str, **spec: object) -> Fields:
    metadata = {"name": name, "namespace": "flux-system"}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": {"interval": "10m", **spec}}


def _kustomization(name: str, path: str) -> Fields:
    return _flux("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, path=path, prune=True, sourceRef=_SOURCE)


def _bootstrap(name: str) -> list[Fields]:
    source = _flux("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system", url="ssh://git@example.com/fleet")
    return [source, _kustomization("flux-system", f"./clusters/{name}")]


def _queues(teams: int, random: Random) -> Fields:
    values = {"teams": {cluster.team_name(team): {"gpus": random.choice((4, 8, 16))} for team in range(teams)}}
    chart = {"spec": {"chart": "./charts/queues", "sourceRef": _SOURCE}}
    return _flux("helm.toolkit.fluxcd.io/v2", "HelmRelease", "queues", chart=chart, values=values)
