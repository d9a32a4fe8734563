"""The admit and schedule gates for a pod that is one of a group."""

from collections.abc import Sequence

from kqlint.cluster.kueue.admission.admit import admit
from kqlint.cluster.kueue.admission.result import Admission, batches_of
from kqlint.cluster.kueue.jobframework.pod_groups import Group, Member, compose
from kqlint.cluster.kueue.jobframework.role_hash import role_of
from kqlint.cluster.kueue.jobframework.workloads import Intake, pod_intake
from kqlint.cluster.kueue.webhooks.defaulting import Reception, receive_pod, setting_of
from kqlint.cluster.kueue.webhooks.validating import identifier
from kqlint.cluster.pipeline.applied_job import Arrival
from kqlint.cluster.pipeline.pods import place_pods, stored_pod
from kqlint.cluster.pipeline.trace import Progress
from kqlint.cluster.scheduler.schedule import schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.kube.manifest import Manifest, Spot
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason, is_stopped
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs import keys
from kqlint.model.jobs.registry import read_job
from kqlint.model.workload import PodSet, Workload
from kqlint.records import NamedTuple


class _Fate(NamedTuple):
    """`crowding` says why the pods do not all fit on the nodes together."""

    group: Group
    intake: Intake
    admission: Admission
    crowding: Notes = ()


def queue_group(batch: Batch, arrival: Arrival, own: Reception, view: View, progress: Progress) -> bool:
    """False where this release of Kueue does not take the pod for one of a group."""
    job, pod = arrival.job, batch.pod
    name = _group_name(pod, arrival.setting.config)
    if name is None:
        return False
    if job.manifest.role == "Pod":
        fate = view.remember(_fate_of_pods, view.pod_group(job.manifest, name.value).items[0])
    else:
        fate = _fate(name.value, [Member(pod, batch.size, own)], arrival, view)
    progress.queued = fate.intake.workload is not None
    if not progress.passes(fate.group.notes + fate.intake.notes, "unadmittable"):
        return True
    if progress.queued and (progress.admitted(fate.admission) is None or fate.admission.elsewhere):
        return True
    if not progress.passes(_role_not_found(pod), "unschedulable"):
        return True
    roles = [each.name for each in fate.group.pod_sets]
    role = role_of(pod) if role_of(pod) in roles else next(iter(roles), "")
    admitted = batches_of(fate.admission, [PodSet(role, batch.size, pod)])
    batches = [each._replace(size=min(each.size, batch.size)) for each in admitted[:1]]
    place_pods(batches or [batch], job, view, progress, flavors_unknown=not batches)
    if not progress.failure:
        progress.some_pass(fate.crowding, batch.size, "unschedulable")
    return True


def _role_not_found(pod: Pod) -> Notes:
    """Kueue names the pod set in lower case, and then looks for it as the role is written."""
    at = pod.at("metadata", "annotations", keys.ROLE)
    if type(at.value) is not str or at.value == at.value.lower():
        return ()
    message = f"{pod.owner.title} will stay gated for ever: Kueue cannot match a role with capitals to its pod set"
    return (Reason("invalid-pod-group", message, at, f"write {at.value.lower()}"),)


def _group_name(pod: Pod, config: KueueConfig) -> Spot | None:
    return identifier(POD_GROUP_NAME, pod.at("metadata", "labels"), pod.at("metadata", "annotations"), config)


def _fate_of_pods(first: Manifest, view: View) -> _Fate:
    """Worked out once, for the first Pod of the group."""
    setting = setting_of(first, view)
    name = first.annotations.get(POD_GROUP_NAME) or first.labels[POD_GROUP_NAME]
    members, arrivals = [], []
    for job in map(read_job, view.pod_group(first, name).items):
        reception = receive_pod(job.pod_sets[0].pod, setting)
        arrival = Arrival(job, reception._replace(held=False), setting)
        pod, notes = stored_pod(job.pod_sets[0].pod, arrival, reception, view)
        if not is_stopped(notes):
            members.append(Member(pod, 1, reception))
            arrivals.append(arrival)
    return _fate(name, members, arrivals[0], view)


def _fate(name: str, members: Sequence[Member], arrival: Arrival, view: View) -> _Fate:
    job, parent, setting = arrival
    group = compose(name, members, view.settings.closed_world or len(members) > 1)
    if not group.pod_sets:
        return _Fate(group, Intake(None), Admission())
    first = members[0].reception
    intake = pod_intake(job, Workload(job.manifest, first.queue, first.queue_at, group.pod_sets), parent, setting, view)
    admission = admit(intake.workload, view) if intake.workload else Admission()
    is_whole = sum(each.size for each in members) >= sum(each.size for each in group.pod_sets)
    running, notes, _ = schedule(batches_of(admission, group.pod_sets) if is_whole and len(members) > 1 else (), view)
    crowding = tuple(note for note in notes if is_stopped((note,))) if running else ()
    return _Fate(group, intake, admission, crowding)
