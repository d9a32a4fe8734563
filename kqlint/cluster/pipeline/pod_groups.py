"""The admit and schedule gates for a pod that is one of a group."""

from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.kueue.admission.admit import admit
from kqlint.cluster.kueue.admission.result import Admission, batches_of
from kqlint.cluster.kueue.jobframework.pod_groups import PodGroup, PodGroupMember, compose
from kqlint.cluster.kueue.jobframework.role_hash import role_of
from kqlint.cluster.kueue.jobframework.workloads import CreatedWorkload, workload_for_pods
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults, default_pod, namespace_scope
from kqlint.cluster.pipeline.applied_job import AppliedJob
from kqlint.cluster.pipeline.pods import schedule_pods, stored_pod
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.scheduler.schedule import schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason, is_stopped
from kqlint.model.jobs import keys
from kqlint.model.jobs.registry import read_job
from kqlint.model.workload import PodSet, Workload


class _GroupOutcome(NamedTuple):
    """What becomes of a whole pod group. `crowding` says why its pods do not all fit on the nodes together."""

    group: PodGroup
    created: CreatedWorkload
    admission: Admission
    crowding: Notes = ()


def run_group_member(
    name: str, batch: Batch, applied: AppliedJob, pod_defaults: WebhookDefaults, view: View, trace: Trace
) -> None:
    """The pods of `batch` are admitted with the rest of their group, and then scheduled."""
    job, pod = applied.job, batch.pod
    if job.manifest.known_kind == "Pod":
        outcome = view.remember(_judge_bare_pods, view.pod_group(job.manifest, name).items[0])
    else:
        outcome = _judge_group(name, [PodGroupMember(pod, batch.size, pod_defaults)], applied, view)
    trace.queued = outcome.created.workload is not None
    trace.record(outcome.group.notes + outcome.created.notes, "unadmittable")
    if trace.queued and not trace.ended:
        trace.record_admission(outcome.admission)
    if trace.ended or outcome.admission.elsewhere:
        return
    trace.record(_role_not_found(pod), "unschedulable")
    if trace.ended:
        return
    roles = [each.name for each in outcome.group.pod_sets]
    role = role_of(pod) if role_of(pod) in roles else next(iter(roles), "")
    admitted = batches_of(outcome.admission, [PodSet(role, batch.size, pod)])
    batches = [each._replace(size=min(each.size, batch.size)) for each in admitted[:1]]
    schedule_pods(batches or [batch], job, view, trace, flavors_unknown=not batches)
    if not trace.failure:
        trace.record_pods(outcome.crowding, batch.size, "unschedulable")


def _role_not_found(pod: Pod) -> Notes:
    """Kueue names the pod set in lower case, and then looks for it as the role is written."""
    at = pod.at("metadata", "annotations", keys.ROLE)
    if type(at.value) is not str or at.value == at.value.lower():
        return ()
    message = f"{pod.owner.title} will stay gated for ever: Kueue cannot match a role with capitals to its pod set"
    return (Reason("invalid-pod-group", message, at, f"write {at.value.lower()}"),)


def _judge_bare_pods(first: Manifest, view: View) -> _GroupOutcome:
    """The outcome of a group of Pod manifests. It is worked out once, for the first of them."""
    scope = namespace_scope(first, view)
    name = first.annotations.get(POD_GROUP_NAME) or first.labels[POD_GROUP_NAME]
    members, accepted = [], []
    for job in map(read_job, view.pod_group(first, name).items):
        defaults = default_pod(job.pod_sets[0].pod, scope)
        applied = AppliedJob(job, defaults._replace(held=False), scope)
        pod, notes = stored_pod(job.pod_sets[0].pod, applied, defaults, view)
        if not is_stopped(notes):
            members.append(PodGroupMember(pod, 1, defaults))
            accepted.append(applied)
    return _judge_group(name, members, accepted[0], view)


def _judge_group(name: str, members: Sequence[PodGroupMember], applied: AppliedJob, view: View) -> _GroupOutcome:
    job, parent, scope = applied
    group = compose(name, members, view.settings.closed_world or len(members) > 1, scope.config.release)
    if not group.pod_sets:
        return _GroupOutcome(group, CreatedWorkload(None), Admission())
    first = members[0].defaults
    workload = Workload(job.manifest, first.queue, first.queue_at, group.pod_sets)
    created = workload_for_pods(job, workload, parent, scope, view)
    admission = admit(created.workload, view) if created.workload else Admission()
    is_whole = sum(each.size for each in members) >= sum(each.size for each in group.pod_sets)
    if not is_whole or len(members) == 1:
        return _GroupOutcome(group, created, admission)
    placement = schedule(batches_of(admission, group.pod_sets), view)
    # If no pod at all is placed, each pod's own verdict says why.
    crowding = tuple(note for note in placement.notes if is_stopped((note,))) if placement.running else ()
    return _GroupOutcome(group, created, admission, crowding)
