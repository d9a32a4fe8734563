"""Volcano's scheduler: the PodGroup that a workload's pods are in, and the capability of its queue."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.gang.gang import STAYS_PENDING, Gang, first_written, pods_in
from kqlint.cluster.scheduler.gang.pod_groups import find_group, gang_in_group, group_name_at
from kqlint.cluster.scheduler.gang.queues import GangMembers, QueueCap, ancestry, find_queue, not_a_leaf, within_caps
from kqlint.cluster.scheduler.wording import show_amount
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.kinds import VOLCANO_JOB, VOLCANO_POD_GROUP, VOLCANO_QUEUE
from kqlint.kube.labels import VOLCANO_QUEUE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import REJECTED, Message, Notes, Reason, is_stopped
from kqlint.kube.requests import pod_total
from kqlint.model.jobs.job import Job, entries, number_at
from kqlint.model.jobs.keys import as_integer
from kqlint.model.jobs.trainjob import jobset_annotation
from kqlint.model.jobs.volcano import task_minimum, task_name
from kqlint.model.scheduler_queues import SchedulerQueue, listed_amounts
from kqlint.text.words import plural

_MIN_MEMBER = "scheduling.volcano.sh/group-min-member"
_STATUS_IS_DROPPED = "`kubectl apply` does not set a status, so the queue may be open"
_ONLY_WITH_HIERARCHY = "a parent's capability holds only with the capacity plugin's hierarchy turned on"


def gang_of(batches: Sequence[Batch], job: Job, view: View) -> Gang:
    owner, pod = job.manifest, batches[0].pod
    name_at = group_name_at(pod)
    required: dict[str, int] = {}
    group = None
    if owner.known_kind == VOLCANO_JOB:
        gang, required = _gang_of_tasks(owner)
        queue_at: FieldRef | None = owner.at("spec", "queue")
    elif name_at is not None:
        found = find_group(VOLCANO_POD_GROUP, name_at, owner, view)
        if not isinstance(found, Manifest):
            return Gang(notes=found)
        group, gang, queue_at = found, gang_in_group(found, batches, view), found.at("spec", "queue")
    else:
        gang, queue_at = _implied_gang(batches, job), _queue_of(batches[0], job)

    # The webhooks have already looked at the queue of a Volcano Job or a PodGroup.
    fate = Message(owner.title, STAYS_PENDING)
    if queue_at is not None and queue_at.manifest.known_kind in (VOLCANO_JOB, VOLCANO_POD_GROUP):
        fate = Message(queue_at.manifest.title, REJECTED)
    queue, notes = open_queue(queue_at or pod.at("spec", "schedulerName"), queue_at, fate, view)
    if owner.known_kind != VOLCANO_JOB:
        gang = gang._replace(notes=(*gang.notes, *notes))
    if queue is None or is_stopped(gang.notes):
        return gang
    gang = gang._replace(queue=queue.manifest)
    if group is not None and (excess := _min_resources_notes(group, queue)):
        return gang._replace(notes=(*gang.notes, *excess))
    members = [
        GangMembers(batch, pod_total(batch.pod.spec), min(required.get(batch.name, 0), batch.size)) for batch in batches
    ]
    above = ancestry(queue, REJECTED, view)[0][1:]
    caps = [QueueCap(queue, "capability", queue.limits)]
    caps += (QueueCap(each, "capability", each.limits, doubt=_ONLY_WITH_HIERARCHY) for each in above)
    return within_caps(gang, members, caps, view)


def open_queue(
    at: FieldRef, name_at: FieldRef | None, fate: Message, view: View
) -> tuple[SchedulerQueue | None, Notes]:
    """The queue named at `name_at`, unless it takes no work. Volcano makes `default` and `root` itself."""
    name = (name_at.value if name_at else None) or "default"
    if name == "root":
        why = "the root queue takes no work"
        return None, (Reason("scheduler-queue-unusable", fate.because(why), at, "name a queue below it"),)
    if name == "default" and view.peek(VOLCANO_QUEUE, name, at.manifest) is None:
        return None, ()
    queue = find_queue(VOLCANO_QUEUE, name, at, fate, view)
    if not isinstance(queue, SchedulerQueue):
        return None, queue
    state = queue.manifest.at("status", "state")
    if state.value in ("Closed", "Closing"):
        help = f"open it with `vcctl queue operate -n {name} -a open`, or name another queue"
        reason = Reason("scheduler-queue-unusable", fate.because(f"{queue.title} is closed"), at, help, (state,))
        return None, (reason.doubted("" if queue.manifest.from_cluster else _STATUS_IS_DROPPED),)
    notes = not_a_leaf(queue, at, fate, view)
    return (None if notes else queue), notes


def _gang_of_tasks(manifest: Manifest) -> tuple[Gang, dict[str, int]]:
    """Each task's own minimum holds too, unless the job's is below their sum."""
    tasks = list(entries(manifest.at("spec", "tasks")))
    minimums = {task_name(task).lower(): task_minimum(task) for task in tasks}
    least_at = manifest.at("spec", "minAvailable")
    least = number_at(least_at, 0) or sum(minimums.values())
    if least < sum(minimums.values()):
        minimums = {}
    return Gang(least, least_at if least_at.value else None), minimums


def _implied_gang(batches: Sequence[Batch], job: Job) -> Gang:
    """Volcano, or the job's operator, makes the PodGroup of pods that name none."""
    owner, total = job.manifest, pods_in(batches)
    if owner.group == "kubeflow.org":
        policy = owner.at("spec", "runPolicy", "schedulingPolicy")
        least_at = policy.at("minAvailable")
        # Without a scheduling policy, the operator's gang scheduling may well be off.
        least = number_at(least_at, total if policy.value else 1)
    elif in_runtime := _runtime_policy(job):
        least_at, least = in_runtime, total
    else:
        least_at = job.annotation_at(_MIN_MEMBER)
        least = as_integer(least_at.value) or 1
    if least <= total or owner.unknown_paths:
        return Gang(min(least, total), least_at if least_at.value is not None else None)
    why = f"its gang needs {least} pods, and it makes only {plural(total, 'pod')}"
    message = Message(owner.title, STAYS_PENDING, why)
    return Gang(notes=(Reason("gang-never-whole", message, least_at, f"lower it to {total}, or run {least} pods"),))


def _runtime_policy(job: Job) -> FieldRef | None:
    """Where a TrainJob's runtime asks for a Volcano PodGroup."""
    policy = job.runtime.at("spec", "podGroupPolicy", "volcano") if job.runtime else None
    return policy if policy and policy.value is not None else None


def _queue_of(batch: Batch, job: Job) -> FieldRef | None:
    owner = job.manifest
    if job.runtime and _runtime_policy(job):
        return first_written(jobset_annotation(owner, job.runtime, VOLCANO_QUEUE_NAME))
    return first_written(
        owner.at("spec", "runPolicy", "schedulingPolicy", "queue"),
        owner.at("spec", "batchSchedulerOptions", "queue"),
        *((owner.at("metadata", "labels", "volcano.sh/queue-name"),) if owner.group == "ray.io" else ()),
        batch.pod.at("metadata", "annotations", VOLCANO_QUEUE_NAME),
        job.annotation_at(VOLCANO_QUEUE_NAME),
    )


def _min_resources_notes(group: Manifest, queue: SchedulerQueue) -> Notes:
    """A PodGroup is not enqueued while its `minResources` exceed the queue's capability."""
    for resource, wanted in listed_amounts(group.at("spec", "minResources")).items():
        limit = queue.limits.get(resource)
        if limit and wanted.amount > limit.amount:
            needed = show_amount(wanted.amount, resource)
            why = f"it reserves {needed}, and the capability of {queue.title} is {show_amount(limit.amount, resource)}"
            help = f"lower minResources, or give the queue a capability of at least {needed}"
            message, related = Message(group.title, STAYS_PENDING, why), (limit.at.at(label="the capability"),)
            return (Reason("scheduler-queue-limit-exceeded", message, wanted.at, help, related),)
    return ()
