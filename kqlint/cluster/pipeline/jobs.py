"""The way of an object that makes pods through the four gates.

A job that Kueue suspends is admitted, and then its pods are made. Pods that Kueue gates are made, and then admitted.
"""

from __future__ import annotations

from collections.abc import Sequence

from kqlint.cluster.kueue.admission.admit import admit
from kqlint.cluster.kueue.admission.result import Admission, batches_of
from kqlint.cluster.kueue.jobframework.pod_set_updates import gated_without_queue, named_nodes, pod_set_update_conflicts
from kqlint.cluster.kueue.jobframework.unmanaged import bypass_notes
from kqlint.cluster.kueue.jobframework.workloads import CreatedWorkload, workload_for_job, workload_for_pods
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults, default_pod
from kqlint.cluster.pipeline.applied_job import AppliedJob, apply_job, unmended
from kqlint.cluster.pipeline.apply import has_policies
from kqlint.cluster.pipeline.pods import make_pods, place_pods, unadmitted_batches
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.pipeline.validation import unless_rewritten, validate
from kqlint.cluster.verdict import Batch, Verdict
from kqlint.cluster.view import View
from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Notes, Reason, is_stopped
from kqlint.kube.unknowns import is_unknown, without_guesses
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job, pod_set
from kqlint.model.jobs.registry import read_job
from kqlint.model.workload import PodSet, Workload
from kqlint.text.values import Placeholder

_OWNED = Gap("an object was read from a cluster, where its owner runs it")
_OTHER_CONTROLLER = Gap("a Job is run by another controller than Kubernetes' own")
_MAYBE_MANAGED = Gap("a workload names no queue, and Kueue may be set to manage it all the same")
_MAY_EXIST = "one that is running already keeps its pods"
_MULTIKUEUE = "kueue.x-k8s.io/multikueue"


def judge_job(manifest: Manifest, view: View) -> Verdict:
    trace = Trace(manifest, view.settings.explain)
    notes = validate(manifest, view.target(manifest))
    if "." in manifest.group:
        notes = _as_custom_resource(notes, manifest, view)
    if not trace.passes(notes, "rejected"):
        return trace.verdict()
    if _is_dumped_child(manifest):
        trace.add((_OWNED,))
    elif applied := apply_job(read_job(manifest), view, trace):
        _travel(applied, view, trace)
    return trace.verdict()


def _as_custom_resource(notes: Notes, manifest: Manifest, view: View) -> Notes:
    if (mendable := unless_rewritten(manifest, view.target(manifest))) and not is_stopped(notes):
        notes += unmended(mendable, read_job(manifest), view)
    if not notes:
        return ()
    from kqlint.cluster.apiserver.crd.validation import settled_by_crd

    return settled_by_crd(notes, manifest, view)


def _is_dumped_child(manifest: Manifest) -> bool:
    owners = manifest.metadata.get("ownerReferences") if manifest.from_cluster else None
    return manifest.known_kind != "Workload" and any(owner.get("controller") for owner in owners or ())


def _travel(applied: AppliedJob, view: View, trace: Trace) -> None:
    job, defaults, scope = applied
    if job.paused and job.kind.hold != "itself":
        message = f"{job.manifest.title} will make no pods while it is paused"
        reason = Reason("deployment-paused", message, job.paused, "remove `paused`")
        if not trace.passes((reason.doubted("" if view.settings.closed_world else _MAY_EXIST),), "uncreatable"):
            return
    if defaults.held and job.kind.hold != "each pod":
        _queue_whole(applied, view, trace)
        return
    own = _pod_reception(applied)
    if not defaults.held:
        notes = without_guesses(bypass_notes(job, defaults, scope, own is not None and own.held))
        if keys.ELASTIC in job.annotations and not is_stopped(notes) and not is_unknown(job.labels_at):
            notes += gated_without_queue(job, defaults, scope.config)
        if not trace.passes(notes, "unadmittable"):
            return
    if own and own.held and not job.kind.operator and not job.suspended:
        _queue_pods(applied, own, view, trace)
    else:
        _run_unqueued(applied, own, view, trace)


def _pod_reception(applied: AppliedJob) -> WebhookDefaults | None:
    job, defaults, scope = applied
    if not job.pod_sets:
        return None
    own = default_pod(job.pod_sets[0].pod, scope)
    if defaults.held:
        # A Deployment writes its own queue, if it has one, over that of its pods.
        return defaults if defaults.queue else own._replace(held=True)
    return own


def _run_unqueued(applied: AppliedJob, own: WebhookDefaults | None, view: View, trace: Trace) -> None:
    job, _, scope = applied
    may_be_queued = job.suspended or (own is not None and own.held)
    if scope.config.manages_unlabelled and scope.watched and not may_be_queued:
        may_be_queued = trace.passes((scope.unsure or _MAYBE_MANAGED,), "unknown")
    if job.manifest.unknown_paths or Placeholder in map(type, job.labels):
        may_be_queued |= is_unknown(job.labels_at) and trace.passes((PLACEHOLDER_GAP,), "unknown")
    if not may_be_queued:
        trace.step("admit", "Kueue does not manage it")
    batches = unadmitted_batches(job.pod_sets, job.copies)
    if _makes_pods(job, view, trace) and (made := make_pods(batches, applied, own, view, trace)):
        place_pods(made, job, view, trace, flavors_unknown=may_be_queued)


def _queue_whole(applied: AppliedJob, view: View, trace: Trace) -> None:
    job, defaults, scope = applied
    if job.kind.hold == "all pods" and not job.copies * sum(each.size for each in job.pod_sets):
        return
    intake = workload_for_job(job, defaults, scope, view)
    if job.kind.hold == "all pods" and is_stopped(intake.notes) and intake.workload is None:
        # With no Workload to wait on, what shows first is a refusal of its pods.
        trial = Trace(job.manifest, explain=False)
        make_pods(unadmitted_batches(job.pod_sets, job.copies), applied, defaults, view, trial)
        if not trace.passes(trial.verdict().notes if trial.failure else (), "uncreatable"):
            return
    admission = _admit(intake, view, trace)
    if admission is None or job.kind.hold == "itself":
        return
    if job.kind.hold == "all pods":
        made = make_pods(unadmitted_batches(job.pod_sets, job.copies), applied, defaults, view, trace)
        _release(made, admission, job, view, trace)
        return
    clashes = (*pod_set_update_conflicts(job, admission, scope.config), *named_nodes(job, admission, scope.config))
    if clashes and not trace.passes(without_guesses(clashes), "uncreatable"):
        return
    batches = batches_of(admission, job.pod_sets) or unadmitted_batches(job.pod_sets, job.copies, least=True)
    if admission.rounds and has_policies(job.manifest, view):
        from kqlint.cluster.pipeline.policies import resuming_policy_notes

        if not trace.passes(resuming_policy_notes(job, defaults, batches, view), "uncreatable"):
            return
    if admission.elsewhere or _makes_pods(job, view, trace):
        made = make_pods(batches, applied, None, view, trace)
        _place(made, admission, job, view, trace)


def _queue_pods(applied: AppliedJob, own: WebhookDefaults, view: View, trace: Trace) -> None:
    job, defaults, scope = applied
    batches = unadmitted_batches(job.pod_sets, job.copies)
    if not _makes_pods(job, view, trace) or not (made := make_pods(batches, applied, own, view, trace)):
        return
    pod, size_at = made[0].pod, next(iter(made[0].size_at), None)
    if POD_GROUP_NAME in pod.labels or POD_GROUP_NAME in pod.annotations:
        from kqlint.cluster.pipeline.pod_groups import queue_group

        if queue_group(made[0], applied, own, view, trace):
            return
    workload = Workload(job.manifest, own.queue, own.queue_at, (pod_set("main", 1, pod),), made[0].size, size_at)
    intake = workload_for_pods(job, workload, defaults, scope, view)
    if admission := _admit(intake, view, trace):
        _release(made, admission, job, view, trace)


def _admit(intake: CreatedWorkload, view: View, trace: Trace) -> Admission | None:
    """None where there is no more to say. Otherwise it has rounds, unless it is held or its admission is unknown."""
    if not trace.passes(intake.notes, "unadmittable"):
        trace.queued = intake.workload is not None
        return None
    if intake.workload is None:
        return Admission()
    if has_policies(intake.workload.manifest, view):
        from kqlint.cluster.pipeline.policies import workload_policy_notes

        if not trace.passes(workload_policy_notes(intake.workload, intake.priority, view), "unadmittable"):
            return None
    return trace.admitted(admit(intake.workload, view))


def _release(made: Sequence[Batch], admission: Admission, job: Job, view: View, trace: Trace) -> None:
    """Kueue adds the flavors to pods that exist already."""
    room = {batch.name: batch.size for batch in made}
    batches = []
    for batch in batches_of(admission, [PodSet(each.name, each.size, each.pod) for each in made]):
        batches.append(batch._replace(size=min(batch.size, room[batch.name])))
        room[batch.name] -= batches[-1].size
    _place(batches if admission.rounds else made, admission, job, view, trace)


def _place(batches: Sequence[Batch], admission: Admission, job: Job, view: View, trace: Trace) -> None:
    if admission.elsewhere:
        trace.step("schedule", "its pods run on nodes that are not this cluster's yet")
    elif batches:
        admitted = admission.request if admission.rounds else None
        place_pods(batches, job, view, trace, flavors_unknown=not admission.rounds, admitted=admitted)


def _makes_pods(job: Job, view: View, trace: Trace) -> bool:
    if job.zero_deadline:
        message = f"{job.manifest.title} will get no pods: with a deadline of 0 seconds it fails as it starts"
        help = "remove activeDeadlineSeconds for no deadline, or raise it"
        return trace.passes((Reason("invalid-value", message, job.zero_deadline, help),), "uncreatable")
    if not job.run_by:
        return True
    if not view.settings.closed_world:
        trace.add((_OTHER_CONTROLLER,))
        return False
    message = f"{job.manifest.title} will get no pods: it is left to {job.run_by}, which does not run it"
    help = "queue it where a MultiKueue check applies" if job.run_by == _MULTIKUEUE else "install that controller"
    at = job.written.at("spec", "managedBy")
    return trace.passes((Reason("controller-not-found", message, at, f"{help}, or remove managedBy"),), "uncreatable")
