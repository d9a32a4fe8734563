"""The pipeline's way into this package. Most projects use none of it, so each module is loaded when needed."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from kqlint.cluster.verdict import Batch, Verdict
from kqlint.cluster.view import View
from kqlint.kube.kinds import VOLCANO_JOB
from kqlint.kube.labels import COSCHEDULING_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes
from kqlint.model.jobs.job import Job

if TYPE_CHECKING:
    from kqlint.cluster.scheduler.gang.gang import Gang

_MODULES = {"volcano": "volcano", "kai-scheduler": "kai"}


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
