"""The pipeline's way into this package. Most projects use none of it, so each module is loaded when needed."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from kqlint.cluster.verdict import Batch, Verdict
from kqlint.cluster.view import View
from kqlint.kube.kinds import KAI_QUEUE, VOLCANO_JOB, VOLCANO_QUEUE
from kqlint.kube.labels import COSCHEDULING_GROUP, KAI_QUEUE_NAME, VOLCANO_QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Message, Notes, Reason
from kqlint.model.jobs.job import Job

if TYPE_CHECKING:
    from kqlint.cluster.scheduler.gang.gang import Gang

_MODULES = {"volcano": "volcano", "kai-scheduler": "kai"}
# Each scheduler's kind of queue, and where a pod names one.
_QUEUE_FIELDS = (
    ("kai-scheduler", KAI_QUEUE, "labels", KAI_QUEUE_NAME),
    ("volcano", VOLCANO_QUEUE, "annotations", VOLCANO_QUEUE_NAME),
)


def gang_of(batches: Sequence[Batch], job: Job, view: View) -> Gang | None:
    """None for pods that kube-scheduler takes one by one."""
    for batch in batches:
        module = _MODULES.get(scheduler_name(batch.pod))
        if module is None and COSCHEDULING_GROUP in batch.pod.labels:
            module = "coscheduling"
        if module is not None:
            gang: Gang | None = _load(module).gang_of(batches, job, view)
            return gang
    return None


def unused_queue_notes(pod: Pod, job: Job, view: View) -> Notes:
    """For a pod that kube-scheduler takes. An operator may be set to name another scheduler itself."""
    for scheduler, kind, field, key in _QUEUE_FIELDS:
        name = (pod.metadata.get(field) or {}).get(key)
        if not name or job.kind.operator or scheduler_name(pod) not in ("", "default-scheduler"):
            continue
        if view.peek(kind, name, job.manifest):
            says = Message(job.manifest.title, f"will run outside Queue {name}", "its pods go to the default scheduler")
            at, help = pod.at("metadata", field, key), f"set `schedulerName: {scheduler}` in the pod's spec"
            return (Reason("scheduler-name-missing", says, at, help).as_remark(),)
    return ()


def after_webhook(pod: Pod) -> tuple[Pod, Notes]:
    """The pod after its scheduler's own webhook."""
    if pod.spec.get("schedulerName") != "kai-scheduler" or pod.from_cluster:
        return pod, ()
    admitted: tuple[Pod, Notes] = _load("kai_webhook").admit_pod(pod)
    return admitted


def job_refusals(manifest: Manifest, view: View) -> Notes:
    """What a scheduler's webhook says of its own job kind."""
    return _load("volcano_webhook").job_refusals(manifest, view) if manifest.known_kind == VOLCANO_JOB else ()


def judge_definition(manifest: Manifest, view: View) -> Verdict:
    verdict: Verdict = _load("definitions").judge_definition(manifest, view)
    return verdict


def _load(module: str) -> ModuleType:
    return import_module(f"{__package__}.{module}")


def scheduler_name(pod: Pod) -> str:
    """KubeRay and the Spark operator set the pods' scheduler from a field of their own."""
    owner = pod.owner
    name = pod.spec.get("schedulerName")
    if not name and owner.group == "ray.io":
        name = owner.labels.get("ray.io/scheduler-name")
    if not name and owner.known_kind == "SparkApplication":
        name = owner.spec.get("batchScheduler")
    return name or ""
