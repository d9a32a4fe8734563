"""The KAI scheduler: a workload's queue, its gang, and the limits and quotas of the queue tree."""

from collections.abc import Sequence

from kqlint.cluster.apiserver.plugins.classes import SYSTEM_PRIORITIES
from kqlint.cluster.scheduler.gang.gang import STAYS_PENDING, Gang, first_written, pods_in
from kqlint.cluster.scheduler.gang.kai_gpus import gpu_share, gpu_sharing_notes
from kqlint.cluster.scheduler.gang.queues import GangMembers, QueueCap, ancestry, find_queue, not_a_leaf, within_caps
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.kinds import KAI_QUEUE
from kqlint.kube.labels import KAI_QUEUE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap, Message, is_stopped
from kqlint.kube.requests import Amounts, pod_total
from kqlint.model.jobs.job import Job, number_at
from kqlint.model.scheduler_queues import GPU, SchedulerQueue

ORPHANED = "will take no work"

_QUEUE_LABELS = (KAI_QUEUE_NAME, "project")
_DEFAULT_QUEUE = "default-queue"
_PREEMPTIBILITY = "kai.scheduler/preemptibility"
# The classes that KAI installs. A workload whose priority is 100 or more cannot be preempted.
_PRIORITIES = {"train": 50, "build-preemptible": 75, "build": 100, "inference": 125}
_LEAST_NOT_PREEMPTIBLE = 100
_CLASS_OF_KIND = {"Deployment": "inference", "Notebook": "build"}
_DEFAULT_QUEUE_UNSEEN = Gap("a workload goes to KAI's default queue, which is not in view", "add its Queue manifest")
_CHARTS_QUEUE = "KAI's chart makes this queue, and its values may give it another quota"
_OWN_POD_GROUP = Gap("a Pod names a KAI PodGroup of its own, which is not read")


def gang_of(batches: Sequence[Batch], job: Job, view: View) -> Gang:
    owner, pod = job.manifest, batches[0].pod
    if owner.known_kind == "Pod" and "pod-group-name" in pod.annotations:
        return Gang(notes=(_OWN_POD_GROUP,))
    gang = _gang(batches, job)._replace(notes=gpu_sharing_notes(batches, view))
    name_at = first_written(*(place for key in _QUEUE_LABELS for place in _label_places(key, pod, job)))
    name = name_at.value if name_at else _DEFAULT_QUEUE
    if name == _DEFAULT_QUEUE and view.peek(KAI_QUEUE, name, owner) is None and not view.complete(KAI_QUEUE, owner):
        return gang._replace(notes=(*gang.notes, _DEFAULT_QUEUE_UNSEEN))

    at, fate = name_at or pod.at("spec", "schedulerName"), Message(owner.title, STAYS_PENDING)
    queue = find_queue(KAI_QUEUE, name, at, fate, view)
    if not isinstance(queue, SchedulerQueue):
        return gang._replace(notes=(*gang.notes, *queue))
    chain, notes = ancestry(queue, ORPHANED, view)
    gang = gang._replace(notes=(*gang.notes, *notes, *not_a_leaf(queue, at, fate, view)), queue=queue.manifest)
    if is_stopped(gang.notes):
        return gang
    caps = [QueueCap(each, "limit", each.limits) for each in chain]
    if why := _why_not_preemptible(pod, job, view):
        help = (
            f"it cannot be preempted, {why}, so it must fit the quota: "
            f"raise that, or label it `{_PREEMPTIBILITY}: preemptible`"
        )
        # Where the project has a copy of the default queue, the chart's own may still be the one that is installed.
        doubt = _CHARTS_QUEUE if name == _DEFAULT_QUEUE and not view.complete(KAI_QUEUE, owner) else ""
        caps += (QueueCap(each, "quota", each.quotas, help, doubt) for each in chain)
    return within_caps(gang, [GangMembers(batch, _requests(batch.pod)) for batch in batches], caps, view)


def _label_places(key: str, pod: Pod, job: Job) -> tuple[FieldRef, FieldRef]:
    """The workload's label wins over its pods'."""
    return job.labels_at.at(key), pod.at("metadata", "labels", key)


def _gang(batches: Sequence[Batch], job: Job) -> Gang:
    """KAI groups the pods of the distributed kinds, and takes all others one by one."""
    owner, total = job.manifest, pods_in(batches)
    if owner.group == "kubeflow.org":
        least_at = owner.at("spec", "runPolicy", "schedulingPolicy", "minAvailable")
        return Gang(min(number_at(least_at, total), total), least_at if least_at.value else None)
    if owner.known_kind == "LeaderWorkerSet" and owner.spec.get("startupPolicy") != "LeaderReady":
        return Gang(total // max(job.copies, 1))
    if owner.known_kind == "JobSet":
        # Replicated jobs that start in order are gangs by themselves.
        is_ordered = owner.at("spec", "startupPolicy", "startupPolicyOrder").value != "AnyOrder"
        return Gang(batches[0].size if is_ordered else total)
    return Gang()


def _requests(pod: Pod) -> Amounts:
    requests = pod_total(pod.spec)
    requests[GPU] = requests.get(GPU, 0) + requests.get("amd.com/gpu", 0) + gpu_share(pod)
    return requests


def _why_not_preemptible(pod: Pod, job: Job, view: View) -> str:
    """Empty for a workload that can be preempted, or whose priority is not in view."""
    stated = first_written(*_label_places(_PREEMPTIBILITY, pod, job))
    if stated and stated.value in ("preemptible", "non-preemptible"):
        return "as its label says" if stated.value == "non-preemptible" else ""
    named = first_written(*_label_places("priorityClassName", pod, job), pod.at("spec", "priorityClassName"))
    top_owner = job.manifest.owner or job.manifest
    name = named.value if named else _CLASS_OF_KIND.get(top_owner.kind, "train")
    found = view.peek("PriorityClass", name, job.manifest)
    priority = found.data.get("value") if isinstance(found, Manifest) else (_PRIORITIES | SYSTEM_PRIORITIES).get(name)
    if type(priority) is not int or priority < _LEAST_NOT_PREEMPTIBLE:
        return ""
    return f"with priority class {name}" if named else f"as KAI gives a {top_owner.kind} the priority class {name}"
