"""The create pods gate and the schedule gate, for the pods of one workload."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kqlint.cluster.apiserver.plugins.gpus import gpu_name_remarks
from kqlint.cluster.apiserver.plugins.pod import check_pod
from kqlint.cluster.apiserver.plugins.references import startup_reference_notes
from kqlint.cluster.apiserver.plugins.resource_quota import quota_room
from kqlint.cluster.kueue.admission.admit import flavors_doubt
from kqlint.cluster.kueue.admission.result import all_doubted
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.cluster.kueue.webhooks.validating import pod_refusals
from kqlint.cluster.operators.registry import operator_of
from kqlint.cluster.pipeline.applied_job import AppliedJob
from kqlint.cluster.pipeline.apply import admission_policies, admit_pod
from kqlint.cluster.pipeline.start_order import schedule_in_order, stages
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.scheduler.autopilot import autopilot_refusals
from kqlint.cluster.scheduler.gang import registry as gang_schedulers
from kqlint.cluster.scheduler.node_pools import node_pools_in_view
from kqlint.cluster.scheduler.schedule import Placement
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED, Gap, Notes, Reason, is_lost, is_stopped
from kqlint.model.flavors import read_flavor
from kqlint.model.jobs.job import Job
from kqlint.model.workload import PodSet
from kqlint.text.words import plural

if TYPE_CHECKING:
    from kqlint.cluster.kueue.admission.assignment import AdmissionRequest

_ANY_TAINT = [{"operator": "Exists"}]
_OTHER_CONTROLLER = Gap("a Job is run by another controller than Kubernetes' own")
_OTHER_OPERATOR = Gap("a job is managed by another controller than its operator")
_MULTIKUEUE = "kueue.x-k8s.io/multikueue"


def unadmitted_batches(pod_sets: Sequence[PodSet], copies: int, least: bool = False) -> tuple[Batch, ...]:
    """The pods as they are written. With `least`, as few as partial admission may leave."""
    batches = []
    for each in pod_sets:
        size = each.min_size if least and each.min_size else each.size
        batches.append(Batch(each.name, size * copies, each.pod, each.size_at))
    return tuple(batches)


def create_pods(
    batches: Sequence[Batch],
    applied: AppliedJob,
    pod_defaults: WebhookDefaults | None,
    view: View,
    trace: Trace,
    *,
    elsewhere: bool = False,
) -> tuple[Batch, ...]:
    """The create pods gate. Returns the pods that the API server accepts, as it stores them.

    `pod_defaults` is given where Kueue's pod webhook may gate them. With `elsewhere`, the job's controller need not run
    in this cluster.
    """
    job = applied.job
    if not elsewhere and (job.zero_deadline or job.run_by):
        trace.record((_why_no_pods(job, view),), "uncreatable")
        return ()
    is_bare = job.manifest.known_kind == "Pod"
    created: list[Batch] = []
    notes: Notes = ()
    for batch in batches:
        if batch.size > 0:
            pod, pod_notes = stored_pod(batch.pod, applied, pod_defaults, view)
            notes += pod_notes
            if not is_stopped(pod_notes):
                created.append(batch._replace(pod=pod))
    if is_stopped(notes) and operator_of(job.manifest):
        # An operator's job does not run without one of its pod sets.
        created = []
    if created and not is_bare:
        created, quota_notes = _within_quota(created, job, view)
        notes += quota_notes
    size = sum([batch.size for batch in created])
    trace.record_pods(tuple(dict.fromkeys(notes)), size, "rejected" if is_bare else "uncreatable")
    if size and view.settings.explain:
        trace.step("apply" if is_bare else "create pods", f"the API server accepts {plural(size, 'pod')}")
    return tuple(created)


def _within_quota(batches: list[Batch], job: Job, view: View) -> tuple[list[Batch], Notes]:
    """The pods that the namespace's ResourceQuotas leave room for. Pods that have ended use none of it."""
    sizes = [batch.size for batch in batches]
    notes: Notes = ()
    for stage in stages(batches, job) if any(each.complete for each in job.dependencies) else [range(len(batches))]:
        room = quota_room([batches[index] for index in stage], view) if stage else None
        if room and room.notes:
            notes += room.notes
            for index, size in zip(stage, room.sizes, strict=True):
                sizes[index] = min(sizes[index], size)
    if not notes:
        return batches, ()
    return [batch._replace(size=size) for batch, size in zip(batches, sizes, strict=True) if size], notes


def _why_no_pods(job: Job, view: View) -> Reason | Gap:
    """For a job with a deadline of zero, or one that is managed by another controller."""
    title = job.manifest.title
    if job.zero_deadline:
        message = f"{title} will get no pods: with a deadline of 0 seconds it fails as it starts"
        help = "remove activeDeadlineSeconds for no deadline, or raise it"
        return Reason("invalid-value", message, job.zero_deadline, help)
    if not view.settings.closed_world:
        return _OTHER_OPERATOR if job.kind.operator else _OTHER_CONTROLLER
    message = f"{title} will get no pods: it is left to {job.run_by}, which does not run it"
    help = "queue it where a MultiKueue check applies" if job.run_by == _MULTIKUEUE else "install that controller"
    return Reason("controller-not-found", message, job.managed_by_at, f"{help}, or remove managedBy")


def stored_pod(pod: Pod, applied: AppliedJob, pod_defaults: WebhookDefaults | None, view: View) -> tuple[Pod, Notes]:
    """One pod through the API server: mutation, validation, Kueue's pod webhook, then policies."""
    job, job_defaults, scope = applied
    made = job.manifest.known_kind != "Pod"
    pod, scheduler_notes = gang_schedulers.after_webhook(pod)
    pod, notes = admit_pod(pod, view, made=made)
    notes += scheduler_notes
    if not job.kind.exact_pods:
        return pod, notes
    notes += check_pod(pod, view, made=made)
    if scope.sees_pods:
        for refusal in pod_refusals(pod, scope.config, pod_defaults):
            notes += (refusal.restated(PODS_REFUSED) if made else refusal,)
    policies = admission_policies(pod.owner, view)
    if policies and not is_stopped(notes) and not pod.from_cluster:
        notes += policies.on_pod(pod, job, job_defaults, pod_defaults)
    return pod, notes


def schedule_pods(
    batches: Sequence[Batch],
    job: Job,
    view: View,
    trace: Trace,
    *,
    flavors_unknown: bool = False,
    admitted: AdmissionRequest | None = None,
) -> None:
    """The schedule gate. `admitted` is the request to Kueue that gave the batches their flavors."""
    missing_references = tuple([note for batch in batches for note in startup_reference_notes(batch.pod, view)])
    trace.record(missing_references, "unschedulable")
    if trace.ended or job.kind.on_every_node:
        return
    nodes = node_pools_in_view(job.manifest, view)
    if not isinstance(nodes, Gap) and nodes.autopilot and not flavors_unknown:
        refusals = tuple(note for batch in batches for note in autopilot_refusals(batch.pod, nodes.autopilot))
        trace.record(refusals, "rejected" if job.manifest.known_kind == "Pod" else "uncreatable")
        if trace.ended:
            return
    if flavors_unknown:
        # Whichever flavor it gets can only narrow its choice of nodes, but may let it past any taint.
        batches = [batch._replace(pod=batch.pod.with_spec(tolerations=_ANY_TAINT)) for batch in batches]
    gang = gang_schedulers.gang_of(batches, job, view)
    if gang is not None:
        trace.scheduler_queue = gang.queue
        trace.record(gang.notes, "unschedulable")
        if trace.ended:
            return
    elif batches:
        trace.add(gang_schedulers.unused_queue_notes(batches[0].pod, job, view))
    placement = _schedule_either_way(batches, job, view)
    notes = placement.notes
    if not admitted and (isinstance(nodes, Gap) or nodes.declarations):
        notes += tuple(note for batch in batches for note in gpu_name_remarks(batch.pod))
    elif admitted and admitted.workload.copies == 1 and not isinstance(nodes, Gap):
        # Only a Workload that was admitted has other flavors to try.
        from kqlint.cluster.pipeline.flavor_fallback import with_other_flavors

        notes = with_other_flavors(placement, batches, admitted, job, nodes)
    if admitted and is_lost(notes):
        notes = all_doubted(notes, flavors_doubt(admitted))
    running = placement.running
    if gang is not None:
        running, notes = gang.settle(job.manifest, running, notes)
    trace.record_pods(notes, running, "unschedulable")


def _schedule_either_way(batches: Sequence[Batch], job: Job, view: View) -> Placement:
    """Where two flavors disagree on a label either may win, so the pods are stuck only if both ways fail."""
    placement = schedule_in_order(batches, job, view)
    if not is_stopped(placement.notes):
        return placement
    other_way = [_with_last_flavors_labels(batch) for batch in batches]
    if other_way == list(batches):
        return placement
    return max(placement, schedule_in_order(other_way, job, view), key=lambda each: each.running)


def _with_last_flavors_labels(batch: Batch) -> Batch:
    labels = {key: value for flavor in batch.flavors for key, value in read_flavor(flavor).labels.items()}
    if len(batch.flavors) < 2 or labels.items() <= batch.pod.node_selector.items():
        return batch
    return batch._replace(pod=batch.pod.with_spec(nodeSelector=batch.pod.node_selector | labels))
