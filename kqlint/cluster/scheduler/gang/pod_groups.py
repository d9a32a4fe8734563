"""A PodGroup that pods name, in Volcano or coscheduling: whether it exists, and whether enough pods join it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from kqlint.cluster.scheduler.gang.gang import STAYS_PENDING, Gang, pods_in
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import Listing, View
from kqlint.kube.labels import COSCHEDULING_GROUP, VOLCANO_GROUPS
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap, Message, Notes, Reason
from kqlint.model.jobs.job import number_at
from kqlint.model.jobs.registry import read_job
from kqlint.text.words import plural

_MORE_MEMBERS = "pods that are not in view may join the group"


def group_name_at(pod: Pod) -> FieldRef | None:
    for key in VOLCANO_GROUPS:
        if pod.annotations.get(key):
            return pod.at("metadata", "annotations", key)
    return pod.at("metadata", "labels", COSCHEDULING_GROUP) if pod.labels.get(COSCHEDULING_GROUP) else None


def find_group(kind: str, name_at: FieldRef, owner: Manifest, view: View) -> Manifest | Notes:
    found = view.find(kind, name_at.value, owner)
    if isinstance(found, Manifest):
        return found
    if isinstance(found, Gap):
        return (found,)
    message = Message(owner.title, STAYS_PENDING, f"there is no PodGroup {name_at.value}")
    return found.reasons("pod-group-not-found", message, name_at, "add that PodGroup to its namespace")


def gang_in_group(group: Manifest, batches: Sequence[Batch], view: View) -> Gang:
    """Other workloads' pods count towards the group's `minMember`."""
    owner, least_at = batches[0].pod.owner, group.at("spec", "minMember")
    own = pods_in([batch for batch in batches if _is_member(batch.pod, group)])
    others, is_counted = _other_members(group, owner, view)
    least = number_at(least_at, 0)
    if own + others >= least or not is_counted:
        return Gang(min(least - others, own), least_at)
    why = f"PodGroup {group.name} has a minMember of {least}, and only {plural(own + others, 'pod')} can join it"
    help = f"lower minMember to {own + others}, or run {least} pods"
    size_at = next((field for batch in batches for field in batch.size_at if field.value is not None), None)
    at = size_at or group_name_at(batches[0].pod) or owner.at()
    reason = Reason(
        "gang-never-whole", Message(owner.title, STAYS_PENDING, why), at, help, (least_at.at(label="the group's size"),)
    )
    is_certain = view.settings.closed_world or group.origin.file == owner.origin.file
    return Gang(notes=(reason.doubted("" if is_certain else _MORE_MEMBERS),))


def _other_members(group: Manifest, owner: Manifest, view: View) -> tuple[int, bool]:
    """How many pods of other workloads join the group, and whether that is all that can."""
    members = view.workloads(owner).derive(_by_group).get(group.name, Counter())
    pods = sum(size for manifest, size in members.items() if manifest.written is not owner.written)
    return pods, all(map(_has_known_size, (owner, *members)))


def _by_group(workloads: Listing) -> dict[str, Counter[Manifest]]:
    groups: dict[str, Counter[Manifest]] = defaultdict(Counter)
    for manifest in workloads.items:
        job = read_job(manifest)
        for each in job.pod_sets:
            if name_at := group_name_at(each.pod):
                groups[name_at.value][manifest] += job.copies * each.size
    return groups


def _has_known_size(manifest: Manifest) -> bool:
    """A Pod with a generated name can be created any number of times."""
    is_repeatable = manifest.known_kind == "Pod" and "name" not in manifest.metadata
    return not (manifest.unknown_paths or is_repeatable or manifest.known_kind == "DaemonSet")


def _is_member(pod: Pod, group: Manifest) -> bool:
    name_at = group_name_at(pod)
    return name_at is not None and name_at.value == group.name
