"""Which adapter reads which kind. An adapter is a module with `read(manifest) -> Job`, loaded when first needed."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from kqlint.kube.manifest import Manifest
from kqlint.model.jobs.job import Job

ADAPTERS = {
    "AppWrapper": "appwrapper",
    "CronJob": "batch",
    "DaemonSet": "apps",
    "Deployment": "apps",
    "JAXJob": "kubeflow",
    "Job": "batch",
    "Job.batch.volcano.sh": "volcano",
    "JobSet": "jobset",
    "LeaderWorkerSet": "leaderworkerset",
    "MPIJob": "kubeflow",
    "PaddleJob": "kubeflow",
    "Pod": "pod",
    "PyTorchJob": "kubeflow",
    "RayCluster": "ray",
    "RayJob": "ray",
    "RayService": "ray",
    "ReplicaSet": "apps",
    "SparkApplication": "spark",
    "StatefulSet": "apps",
    "TFJob": "kubeflow",
    "TrainJob": "trainjob",
    "Workload": "workload",
    "XGBoostJob": "kubeflow",
}


def read_job(manifest: Manifest) -> Job:
    """An accepted object of one of the kinds above."""
    return _adapter(manifest.known_kind)(manifest)


@cache
def _adapter(kind: str) -> Callable[[Manifest], Job]:
    read: Callable[[Manifest], Job] = import_module(f"kqlint.model.jobs.{ADAPTERS[kind]}").read
    return read
