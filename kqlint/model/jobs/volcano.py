"""Volcano's Job: a pod set for each task. Kueue has no integration for it, and sees only its pods."""

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, entries, number_at, pod_set

VOLCANO_JOB = Kind("", "each pod")


def read(manifest: Manifest) -> Job:
    tasks = entries(manifest.at("spec", "tasks"))
    pod_sets = tuple(
        pod_set(task_name(task), number_at(task.at("replicas"), 0), _pod(task), task.at("replicas")) for task in tasks
    )
    return Job(VOLCANO_JOB, manifest.at(), pod_sets)


def task_name(task: FieldRef) -> str:
    name: str = task.at("name").value or f"default{task.path[-1]}"
    return name


def task_minimum(task: FieldRef) -> int:
    """How many of a task's pods its gang must have."""
    partitions = task.at("partitionPolicy")
    by_partitions = number_at(partitions.at("minPartitions"), 0) * number_at(partitions.at("partitionSize"), 0)
    return number_at(task.at("minAvailable"), by_partitions or number_at(task.at("replicas"), 0))


def _pod(task: FieldRef) -> Pod:
    """A pod takes the job's scheduler and priority class unless it has its own."""
    pod, job_spec = Pod.of(task.at("template")), task.manifest.at("spec")
    for field, default in (("schedulerName", "volcano"), ("priorityClassName", None)):
        value = job_spec.at(field).value or default
        if value and not pod.spec.get(field):
            pod = pod.with_spec(**{field: value}).with_source(("spec", field), job_spec.at(field))
    return pod
