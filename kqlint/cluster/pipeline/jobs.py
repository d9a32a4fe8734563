"""The way of an object that makes pods, from apply to node. There is one function for each way that Kueue holds it.

| Held by                         | Kinds                        | Order of the gates                  |
|---------------------------------|------------------------------|-------------------------------------|
| `suspend`                       | Job, JobSet, RayJob, ...     | apply, admit, create pods, schedule |
| a scheduling gate, all together | StatefulSet, LeaderWorkerSet | apply, admit, create pods, schedule |
| a scheduling gate, pod by pod   | Pod, Deployment              | apply, create pods, admit, schedule |
| nothing: it is a Workload       | Workload                     | apply, admit                        |
| nothing: it has no queue        | any                          | apply, create pods, schedule        |

A bare `yield` only lets other objects catch up: see `stages.py`.
"""

from __future__ import annotations

from collections.abc import Sequence

from kqlint.cluster.kueue.admission.admit import admit
from kqlint.cluster.kueue.admission.result import Admission, batches_of
from kqlint.cluster.kueue.jobframework.pod_set_updates import gated_without_queue, named_nodes, pod_set_update_conflicts
from kqlint.cluster.kueue.jobframework.unmanaged import bypass_notes, may_be_captured
from kqlint.cluster.kueue.jobframework.workloads import CreatedWorkload, workload_for_job, workload_for_pods
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults, default_pod
from kqlint.cluster.kueue.webhooks.validating import identifier
from kqlint.cluster.pipeline.applied_job import AppliedJob, apply_job
from kqlint.cluster.pipeline.apply import admission_policies, admit_pod
from kqlint.cluster.pipeline.pods import create_pods, schedule_pods, unadmitted_batches
from kqlint.cluster.pipeline.reconcile import admitted_batches, reconcile, suspension_refusals
from kqlint.cluster.pipeline.stages import Stages, finished
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.verdict import Batch, Verdict
from kqlint.cluster.view import View
from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Notes, Reason, Step, is_stopped, stoppers
from kqlint.kube.unknowns import is_unknown
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job, pod_set
from kqlint.model.workload import PodSet, Workload
from kqlint.text.values import Placeholder

_MAYBE_MANAGED = Gap("a workload names no queue, and Kueue may be set to manage it all the same")
_ELSEWHERE = Gap(
    "a workload's pods go to another cluster, or to nodes that are yet to be added, so they were not scheduled"
)
_POD_BY_POD = Gap(
    "an operator's pods are queued one by one, and their admission is not followed", "queue the job itself"
)
NO_PODS = Gap("a workload is scaled to zero, so it has no pods to judge")
_POD_OPTIONS = Gap("Kueue's Configuration selects pods with integrations.podOptions, which is not followed")
_SCALED_KINDS = ("Deployment", "LeaderWorkerSet", "StatefulSet")
_NOT_MANAGED = "Kueue does not manage it"
_MAY_EXIST = "one that is running already keeps its pods"


def judge_job(manifest: Manifest, view: View) -> Verdict:
    return finished(job_stages(manifest, view))


def job_stages(manifest: Manifest, view: View) -> Stages[Verdict]:
    trace = Trace(manifest, view.settings.explain)
    applied = apply_job(manifest, view, trace)
    if applied is None:
        return trace.verdict()
    trace.record(_paused_notes(applied.job, view), "uncreatable")
    if trace.ended:
        return trace.verdict()
    yield
    hold = applied.job.kind.hold
    if _is_scaled_to_zero(applied.job) and not view.settings.closed_world:
        scaled_up = _with_one_replica(manifest, view)
        if scaled_up and not is_stopped(scaled_up.notes):
            return scaled_up
        trace.add((NO_PODS, *(_once_scaled_up(each) for each in stoppers(scaled_up.notes if scaled_up else ()))))
    if not applied.defaults.held:
        _run_unmanaged(applied, view, trace)
    elif hold == "suspend":
        yield from _run_suspended(applied, view, trace)
    elif hold == "all pods":
        _run_gated_together(applied, view, trace)
    elif hold == "each pod":
        _run_deployment(applied, view, trace)
    else:
        _admit(workload_for_job(*applied, view), view, trace)
    return trace.verdict()


def _run_suspended(applied: AppliedJob, view: View, trace: Trace) -> Stages[None]:
    """Kueue suspends the job, admits its Workload, and resumes it with the flavors written into its pod templates."""
    job, defaults, scope = applied
    created = workload_for_job(job, defaults, scope, view)
    yield
    made, operator_notes = reconcile(job, view, queued=True)
    if created.workload is None and is_stopped(created.notes) and is_stopped(operator_notes) and not job.ignored:
        # With no Workload to wait for, what shows first is the operator's refusal.
        told = {reason.at for reason in stoppers(created.notes)}
        untold = tuple(reason for reason in stoppers(operator_notes) if reason.at not in told)
        trace.record(created.notes + untold, "uncreatable")
        return
    yield
    admission = _admit(created, view, trace)
    if admission is None:
        return
    yield
    conflicts = (*pod_set_update_conflicts(job, admission, scope.config), *named_nodes(job, admission, scope.config))
    trace.record(conflicts + operator_notes, "uncreatable")
    if trace.ended:
        return
    batches = admitted_batches(admission, made) or unadmitted_batches(made.pod_sets, made.copies, least=True)
    policies = admission_policies(job.manifest, view)
    if admission.rounds and policies:
        trace.record(policies.on_resume(job, defaults, batches), "uncreatable")
        if trace.ended:
            return
    pods = create_pods(batches, AppliedJob(made, defaults, scope), None, view, trace, elsewhere=admission.elsewhere)
    yield
    if pods or admission.elsewhere:
        _schedule_admitted(pods, admission, made, view, trace)


def _run_gated_together(applied: AppliedJob, view: View, trace: Trace) -> None:
    """The pods are created with a scheduling gate, which Kueue removes from all of them once their Workload is in."""
    job, defaults, scope = applied
    batches = unadmitted_batches(job.pod_sets, job.copies)
    if not sum(batch.size for batch in batches):
        return
    created = workload_for_job(job, defaults, scope, view)
    made, operator_notes = reconcile(job, view, queued=True)
    if created.workload is None and is_stopped(created.notes):
        # With no Workload to wait for, what shows first is a refusal of the pods.
        pods_alone = Trace(job.manifest, explain=False)
        pods_alone.record(operator_notes, "uncreatable")
        if not pods_alone.ended:
            create_pods(batches, applied, defaults, view, pods_alone)
        if pods_alone.failure:
            trace.record(pods_alone.verdict().notes, "uncreatable")
        if trace.ended:
            return
    admission = _admit(created, view, trace)
    if admission is None:
        return
    trace.record(operator_notes, "uncreatable")
    if not trace.ended:
        _ungate(create_pods(batches, applied, defaults, view, trace), admission, made, view, trace)


def _run_gated_one_by_one(applied: AppliedJob, pod_defaults: WebhookDefaults, view: View, trace: Trace) -> None:
    """The pods are created with a scheduling gate, and each gets a Workload of its own, unless it names a pod group."""
    job, defaults, scope = applied
    pods = create_pods(unadmitted_batches(job.pod_sets, job.copies), applied, pod_defaults, view, trace)
    if not pods:
        return
    if not scope.config.has(changes.V1BETA2_CONVERSION) and _has_pod_options(scope.config):
        trace.add((_POD_OPTIONS,))
    batch = pods[0]
    group = _group_name(batch.pod, scope.config)
    if group is not None:
        # Only pod groups need the role hash, which loads OpenSSL.
        from kqlint.cluster.pipeline.pod_groups import run_group_member

        run_group_member(group, batch, applied, pod_defaults, view, trace)
        return
    pod_sets, size_at = (pod_set("main", 1, batch.pod),), next(iter(batch.size_at), None)
    workload = Workload(job.manifest, pod_defaults.queue, pod_defaults.queue_at, pod_sets, batch.size, size_at)
    admission = _admit(workload_for_pods(job, workload, defaults, scope, view), view, trace)
    if admission is not None:
        _ungate(pods, admission, job, view, trace)


def _group_name(pod: Pod, config: KueueConfig) -> str | None:
    """The pod group that this release of Kueue takes the pod to be in."""
    if POD_GROUP_NAME not in pod.labels and POD_GROUP_NAME not in pod.annotations:
        return None
    at = identifier(POD_GROUP_NAME, pod.at("metadata", "labels"), pod.at("metadata", "annotations"), config)
    return at.value if at else None


def _run_deployment(applied: AppliedJob, view: View, trace: Trace) -> None:
    """Kueue writes a Deployment's queue, if it has one, over that of its pods, and then takes them one by one."""
    job, defaults, _ = applied
    if not job.pod_sets:
        _run_unqueued(applied, None, view, trace)
    elif defaults.queue:
        _run_gated_one_by_one(applied, defaults, view, trace)
    else:
        _run_gated_one_by_one(applied, _pod_defaults(applied, view)._replace(held=True), view, trace)


def _run_unmanaged(applied: AppliedJob, view: View, trace: Trace) -> None:
    """Kueue does not hold the object itself. Its pods may still name a queue, as a bare Pod does."""
    job, defaults, scope = applied
    pod_defaults = _pod_defaults(applied, view) if job.pod_sets else None
    pods_held = pod_defaults is not None and pod_defaults.held
    notes = bypass_notes(job, defaults, scope, pods_held)
    if keys.ELASTIC in job.annotations and not is_stopped(notes) and not is_unknown(job.labels_at):
        notes += gated_without_queue(job, defaults, scope.config)
    if job.suspended:
        trace.record(suspension_refusals(job, view), "uncreatable")
    trace.record(notes, "unadmittable")
    if trace.ended:
        return
    if pod_defaults and pods_held and not job.kind.operator and not job.suspended:
        _run_gated_one_by_one(applied, pod_defaults, view, trace)
    else:
        _run_unqueued(applied, pod_defaults, view, trace)


def _run_unqueued(applied: AppliedJob, pod_defaults: WebhookDefaults | None, view: View, trace: Trace) -> None:
    """The pods are created as they are written, and go straight to the scheduler."""
    job, defaults, scope = applied
    pods_held = pod_defaults is not None and pod_defaults.held
    may_be_queued = job.suspended or pods_held
    if pods_held and not job.suspended and not view.settings.closed_world:
        trace.add((_POD_BY_POD,))
    if scope.config.manages_unlabelled and scope.watched and not may_be_queued:
        trace.add((may_be_captured(job, defaults, pod_defaults, scope, view) or scope.unsure or _MAYBE_MANAGED,))
        may_be_queued = True
    if (job.manifest.unknown_paths or Placeholder in map(type, job.labels)) and is_unknown(job.labels_at):
        trace.add((PLACEHOLDER_GAP,))
        may_be_queued = True
    is_bare = job.manifest.known_kind == "Pod"
    if not may_be_queued and not is_bare:
        trace.step("admit", _NOT_MANAGED)
    made, operator_notes = reconcile(job, view, queued=False)
    trace.record(operator_notes, "uncreatable")
    if trace.ended:
        return
    batches = unadmitted_batches(made.pod_sets, made.copies)
    pods = create_pods(batches, applied._replace(job=made), pod_defaults, view, trace)
    if pods:
        if not may_be_queued and is_bare:
            trace.step("admit", _NOT_MANAGED)
        schedule_pods(pods, made, view, trace, flavors_unknown=may_be_queued)


def _pod_defaults(applied: AppliedJob, view: View) -> WebhookDefaults:
    """What Kueue's pod webhook does to the first pod, whose queue label may come from a policy."""
    job, _, scope = applied
    pod = job.pod_sets[0].pod
    if admission_policies(job.manifest, view):
        pod = admit_pod(pod, view, made=job.manifest.known_kind != "Pod").pod
    return default_pod(pod, scope)


def _admit(created: CreatedWorkload, view: View, trace: Trace) -> Admission | None:
    """The admit gate. None after an error. The Admission has no rounds if the Workload is held, or its fate unknown."""
    trace.record(created.notes, "unadmittable")
    trace.priority = created.priority
    if trace.ended:
        trace.queued = created.workload is not None
        return None
    if created.workload is None:
        return Admission()
    policies = admission_policies(created.workload.manifest, view)
    if policies:
        trace.record(policies.on_workload(created.workload, created.priority), "unadmittable")
        if trace.ended:
            return None
    admission = admit(created.workload, view)
    trace.record_admission(_with_queue_source(admission, created.workload))
    return None if trace.ended else admission


def _with_queue_source(admission: Admission, workload: Workload) -> Admission:
    """If a policy chose the queue, each finding on the job points at that policy too."""
    source, written = workload.queue_at.source, workload.manifest.written
    if source.manifest.written is written:
        return admission
    related = source.at(label="this policy chooses the queue")
    notes = [
        note._replace(related=(*note.related, related))
        if isinstance(note, Reason) and note.at.manifest.written is written and not is_unknown(related)
        else note
        for note in admission.notes
    ]
    return admission._replace(notes=tuple(notes))


def _ungate(pods: Sequence[Batch], admission: Admission, job: Job, view: View, trace: Trace) -> None:
    """Kueue adds the flavors to pods that exist already, and lets them go to the scheduler."""
    waiting = {batch.name: batch.size for batch in pods}
    released = []
    for batch in batches_of(admission, [PodSet(each.name, each.size, each.pod) for each in pods]):
        size = min(batch.size, waiting[batch.name])
        waiting[batch.name] -= size
        released.append(batch._replace(size=size))
    _schedule_admitted(released if admission.rounds else pods, admission, job, view, trace)


def _schedule_admitted(pods: Sequence[Batch], admission: Admission, job: Job, view: View, trace: Trace) -> None:
    if admission.elsewhere:
        trace.add(() if view.settings.closed_world else (_ELSEWHERE,))
        trace.step("schedule", "its pods run on nodes that are not this cluster's yet")
    elif pods and admission.rounds:
        schedule_pods(pods, job, view, trace, admitted=admission.request)
    elif pods:
        schedule_pods(pods, job, view, trace, flavors_unknown=True)


def _is_scaled_to_zero(job: Job) -> bool:
    return bool(job.pod_sets) and not (job.copies and any(each.size for each in job.pod_sets))


def _with_one_replica(manifest: Manifest, view: View) -> Verdict | None:
    """A server at zero replicas is there to be scaled up, by an autoscaler or by hand."""
    if manifest.owner or manifest.known_kind not in _SCALED_KINDS or manifest.spec.get("replicas") != 0:
        return None
    scaled_up = Manifest(manifest.data | {"spec": manifest.spec | {"replicas": 1}}, manifest.origin, manifest.namespace)
    scaled_up.unknown_paths = manifest.unknown_paths
    verdict = judge_job(scaled_up, view)
    steps = (Step("apply", "it is scaled to zero, so it is judged with one replica"),) if view.settings.explain else ()
    return verdict._replace(manifest=manifest, notes=steps + verdict.notes)


def _once_scaled_up(reason: Reason) -> Reason:
    """Its pool is often scaled down along with it."""
    doubted = reason.doubted("it is scaled to zero, so this shows only once it is scaled up")
    return doubted.as_remark("note" if reason.rule == "too-few-nodes" else "warning")


def _has_pod_options(config: KueueConfig) -> bool:
    return any(each.value for each in config.refs("integrations", "podOptions"))


def _paused_notes(job: Job, view: View) -> Notes:
    if not job.paused or job.kind.hold == "itself":
        return ()
    message = f"{job.manifest.title} will make no pods while it is paused"
    reason = Reason("deployment-paused", message, job.paused, "remove `paused`")
    return (reason if view.settings.closed_world else reason.doubted(_MAY_EXIST),)
