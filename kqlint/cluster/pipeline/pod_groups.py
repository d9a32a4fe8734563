"""The admit and schedule gates for a pod that is one of a group."""

from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.kueue.admission.admit import admit
from kqlint.cluster.kueue.admission.result import Admission, batches_of
from kqlint.cluster.kueue.jobframework.pod_groups import PodGroup, PodGroupMember, compose
from kqlint.cluster.kueue.jobframework.role_hash import role_of
from kqlint.cluster.kueue.jobframework.workloads import CreatedWorkload, workload_for_pods
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults, default_pod, namespace_scope
from kqlint.cluster.kueue.webhooks.validating import identifier
from kqlint.cluster.pipeline.applied_job import AppliedJob
from kqlint.cluster.pipeline.pods import place_pods, stored_pod
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.scheduler.schedule import schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason, is_stopped
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs import keys
from kqlint.model.jobs.registry import read_job
from kqlint.model.workload import PodSet, Workload


class _Fate(NamedTuple):
    """`crowding` says why the pods do not all fit on the nodes together."""

    group: PodGroup
    intake: CreatedWorkload
    admission: Admission
    crowding: Notes = ()


def queue_group(batch: Batch, applied: AppliedJob, own: WebhookDefaults, view: View, trace: Trace) -> bool:
    """False where this release of Kueue does not take the pod for one of a group."""
    job, pod = applied.job, batch.pod
    name = _group_name(pod, applied.scope.config)
    if name is None:
        return False
    if job.manifest.known_kind == "Pod":
        fate = view.remember(_fate_of_pods, view.pod_group(job.manifest, name.value).items[0])
    else:
        fate = _fate(name.value, [PodGroupMember(pod, batch.size, own)], applied, view)
    trace.queued = fate.intake.workload is not None
    if not trace.passes(fate.group.notes + fate.intake.notes, "unadmittable"):
        return True
    if trace.queued and (trace.admitted(fate.admission) is None or fate.admission.elsewhere):
        return True
    if not trace.passes(_role_not_found(pod), "unschedulable"):
        return True
    roles = [each.name for each in fate.group.pod_sets]
    role = role_of(pod) if role_of(pod) in roles else next(iter(roles), "")
    admitted = batches_of(fate.admission, [PodSet(role, batch.size, pod)])
    batches = [each._replace(size=min(each.size, batch.size)) for each in admitted[:1]]
    place_pods(batches or [batch], job, view, trace, flavors_unknown=not batches)
    if not trace.failure:
        trace.some_pass(fate.crowding, batch.size, "unschedulable")
    return True


def _role_not_found(pod: Pod) -> Notes:
    """Kueue names the pod set in lower case, and then looks for it as the role is written."""
    at = pod.at("metadata", "annotations", keys.ROLE)
    if type(at.value) is not str or at.value == at.value.lower():
        return ()
    message = f"{pod.owner.title} will stay gated for ever: Kueue cannot match a role with capitals to its pod set"
    return (Reason("invalid-pod-group", message, at, f"write {at.value.lower()}"),)


def _group_name(pod: Pod, config: KueueConfig) -> FieldRef | None:
    return identifier(POD_GROUP_NAME, pod.at("metadata", "labels"), pod.at("metadata", "annotations"), config)


def _fate_of_pods(first: Manifest, view: View) -> _Fate:
    """Worked out once, for the first Pod of the group."""
    scope = namespace_scope(first, view)
    name = first.annotations.get(POD_GROUP_NAME) or first.labels[POD_GROUP_NAME]
    members, arrivals = [], []
    for job in map(read_job, view.pod_group(first, name).items):
        defaults = default_pod(job.pod_sets[0].pod, scope)
        applied = AppliedJob(job, defaults._replace(held=False), scope)
        pod, notes = stored_pod(job.pod_sets[0].pod, applied, defaults, view)
        if not is_stopped(notes):
            members.append(PodGroupMember(pod, 1, defaults))
            arrivals.append(applied)
    return _fate(name, members, arrivals[0], view)


def _fate(name: str, members: Sequence[PodGroupMember], applied: AppliedJob, view: View) -> _Fate:
    job, parent, scope = applied
    group = compose(name, members, view.settings.closed_world or len(members) > 1)
    if not group.pod_sets:
        return _Fate(group, CreatedWorkload(None), Admission())
    first = members[0].defaults
    intake = workload_for_pods(
        job, Workload(job.manifest, first.queue, first.queue_at, group.pod_sets), parent, scope, view
    )
    admission = admit(intake.workload, view) if intake.workload else Admission()
    is_whole = sum(each.size for each in members) >= sum(each.size for each in group.pod_sets)
    running, notes, _ = schedule(batches_of(admission, group.pod_sets) if is_whole and len(members) > 1 else (), view)
    crowding = tuple(note for note in notes if is_stopped((note,))) if running else ()
    return _Fate(group, intake, admission, crowding)
