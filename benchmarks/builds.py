"""Writes a project of kustomize overlays and Helm charts, of which a tenth hold a queue or a workload."""

from pathlib import Path
from random import Random

from benchmarks import cluster
from benchmarks.repository import as_yaml, write
from benchmarks.workloads import application, workload
from kqlint.text.values import Fields

_STAGES = ("dev", "staging", "prod")


def write_builds(root: Path, overlays: int, charts: int, seed: int = 1) -> tuple[list[Path], list[Path]]:
    """Gives the folders of the overlays and of the charts."""
    random = Random(seed)
    write(root / ".kqlint.yaml", "version: 1\n")
    write(root / "platform/flavors.yaml", as_yaml([*cluster.flavors(), *cluster.priority_classes()]))
    bases = range(overlays // len(_STAGES))
    leaves = [leaf for each in bases for leaf in _overlays(root / f"services/s{each}", _contents(random, each))]
    folders = [_chart(root / f"charts/c{each}", _contents(random, len(bases) + each)) for each in range(charts)]
    return leaves, folders


def _contents(random: Random, number: int) -> list[Fields]:
    if number % 10:
        return application(random, f"service-{number}", number)
    jobs = (workload(random, cluster.team_name(number), each, only_job=True) for each in range(3))
    return [*cluster.queues(number), *jobs]


def _overlays(folder: Path, documents: list[Fields]) -> list[Path]:
    files = {f"{each['kind'].lower()}-{each['metadata']['name']}.yaml": each for each in documents}
    for name, document in files.items():
        write(folder / "base" / name, as_yaml([document]))
    write(folder / "base/kustomization.yaml", as_yaml([{"resources": list(files)}]))
    last = documents[-1]
    for stage in _STAGES:
        metadata = {key: last["metadata"][key] for key in ("name", "namespace")} | {"annotations": {"stage": stage}}
        patch = {"apiVersion": last["apiVersion"], "kind": last["kind"], "metadata": metadata}
        kustomization = {"resources": ["../base"], "patches": [{"path": "patch.yaml"}]}
        write(folder / stage / "patch.yaml", as_yaml([patch]))
        write(folder / stage / "kustomization.yaml", as_yaml([kustomization]))
    return [folder / stage for stage in _STAGES]


def _chart(folder: Path, documents: list[Fields]) -> Path:
    write(folder / "Chart.yaml", as_yaml([{"apiVersion": "v2", "name": folder.name, "version": "1.0.0"}]))
    write(folder / "values.yaml", "registry: registry.example.com\n")
    for each in documents:
        template = as_yaml([each]).replace("registry.example.com", "{{ .Values.registry }}")
        write(folder / "templates" / f"{each['kind'].lower()}-{each['metadata']['name']}.yaml", template)
    return folder
