"""Projects that stress one thing each, at any size. Each writer gives texts that kqlint's output must hold."""

from pathlib import Path
from random import Random

from benchmarks import cluster
from benchmarks.repository import as_yaml, write
from benchmarks.workloads import QUEUE_NAME
from kqlint.text.values import Fields

_TEAM = cluster.team_name(0)


def _job(name: str, queue: str = "batch", cpu: int = 1, pods: int = 1) -> Fields:
    container = {"name": "main", "image": "example.com/main:1", "resources": {"requests": {"cpu": cpu}}}
    template = {"spec": {"restartPolicy": "Never", "containers": [container]}}
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name, "namespace": _TEAM, "labels": {QUEUE_NAME: queue}},
        "spec": {"parallelism": pods, "completions": pods, "template": template},
    }


def _queues(cpu: int, flavor: Fields | None = None) -> list[Fields]:
    quotas = [{"name": "default", "resources": [{"name": "cpu", "nominalQuota": cpu}]}]
    spec = {"namespaceSelector": {}, "resourceGroups": [{"coveredResources": ["cpu"], "flavors": quotas}]}
    return [
        {"apiVersion": cluster.KUEUE, "kind": "ResourceFlavor", "metadata": {"name": "default"}, "spec": flavor or {}},
        {"apiVersion": cluster.KUEUE, "kind": "ClusterQueue", "metadata": {"name": "main"}, "spec": spec},
        _local_queue("batch"),
    ]


def _local_queue(name: str) -> Fields:
    metadata = {"name": name, "namespace": _TEAM}
    return {"apiVersion": cluster.KUEUE, "kind": "LocalQueue", "metadata": metadata, "spec": {"clusterQueue": "main"}}


def write_siblings(root: Path, clusters: int) -> list[str]:
    """Each cluster is a file in one folder, with the same names as the others, and a job that is too large for it."""
    write(root / ".kqlint.yaml", "version: 1\n")
    for number in range(clusters):
        jobs = [_job(f"fits-{number}"), _job(f"large-{number}", cpu=10_000)]
        write(root / f"clusters/cluster-{number:04}.yaml", as_yaml([*_queues(100 + number), *jobs]))
        write(root / f"sites/site-{number:04}/queues.yaml", as_yaml(_queues(100 + number)))
        write(root / f"sites/site-{number:04}/jobs.yaml", as_yaml(jobs))
        write(root / f"clusters/jobs/job-{number:04}.yaml", as_yaml([_job(f"anywhere-{number}", cpu=10_000 + number)]))
    return [f"{_TEAM}/large-{clusters - 1} "]


def write_ignore_comments(root: Path, comments: int) -> list[str]:
    """In one file, each on a job that exceeds the quota."""
    jobs = as_yaml(_job(f"job-{number}", cpu=999) for number in range(comments))
    write(root / "queues.yaml", as_yaml(_queues(100)))
    write(root / "jobs.yaml", jobs.replace("cpu: 999", "cpu: 999  # kqlint: ignore[quota-exceeded] on order"))
    return [f"{comments} ignored"]


def write_fixes(root: Path, fixes: int) -> list[str]:
    """One Job, whose variables are numbers that have to be quoted."""
    job = _job("job")
    variables = [{"name": f"V{number}", "value": number} for number in range(fixes)]
    job["spec"]["template"]["spec"]["containers"][0]["env"] = variables
    write(root / "job.yaml", as_yaml([job]))
    return [f"Fixed {fixes} findings"]


def write_missing_names(root: Path, names: int) -> list[str]:
    """So many jobs, each naming another missing LocalQueue, beside as many LocalQueues."""
    random = Random(1)
    words = ["".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=12)) for _ in range(2 * names)]
    write(root / "queues.yaml", as_yaml([*_queues(100), *map(_local_queue, words[:names])]))
    write(root / "jobs.yaml", as_yaml(_job(f"job-{queue}", queue) for queue in words[names:]))
    return [f"{names} errors"]


def write_topology_jobs(root: Path, jobs: int) -> list[str]:
    """Jobs that each need one rack, on ten times as many nodes."""
    levels = [{"nodeLabel": "rack"}, {"nodeLabel": "kubernetes.io/hostname"}]
    topology = {
        "apiVersion": cluster.KUEUE,
        "kind": "Topology",
        "metadata": {"name": "racks"},
        "spec": {"levels": levels},
    }
    flavor = {"topologyName": "racks", "nodeLabels": {"pool": "cpu"}}
    made = [_job(f"job-{number}", cpu=1 + number % 50, pods=1 + number % 7) for number in range(jobs)]
    for job in made:
        job["spec"]["template"]["metadata"] = {"annotations": {"kueue.x-k8s.io/podset-required-topology": "rack"}}
    write(root / ".kqlint.yaml", "version: 1\ncomplete: [Node]\n")
    write(root / "queues.yaml", as_yaml([topology, *_queues(100_000, flavor)]))
    write(root / "nodes.yaml", as_yaml(cluster.nodes(10 * jobs)))
    write(root / "jobs.yaml", as_yaml(made))
    return [f"({jobs} workloads)"]
