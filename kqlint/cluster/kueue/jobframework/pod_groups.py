"""Pods that Kueue admits together because they name the same group."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.cluster.kueue.jobframework.role_hash import role_of
from kqlint.cluster.kueue.jobframework.workloads import HELD
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.kube.manifest import FieldRef
from kqlint.kube.names import dns_label_fault
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Note, Notes, Reason
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import pod_set
from kqlint.model.releases import Release
from kqlint.model.workload import PodSet
from kqlint.text.values import Placeholder
from kqlint.text.words import plural

_REST_UNSEEN = Gap("some pods of a pod group are not in view")


class PodGroupMember(NamedTuple):
    """`size` pods of a group, as the API server has stored them."""

    pod: Pod
    size: int
    defaults: WebhookDefaults


class PodGroup(NamedTuple):
    """With no pod sets, the notes say why Kueue makes no Workload."""

    pod_sets: tuple[PodSet, ...]
    notes: Notes = ()


def compose(name: str, members: Sequence[PodGroupMember], all_in_view: bool, release: Release) -> PodGroup:
    first = members[0].pod
    total = keys.as_integer(first.annotations.get(keys.GROUP_TOTAL))
    if total is None or any(type(each.pod.annotations.get(keys.GROUP_TOTAL)) is Placeholder for each in members):
        return PodGroup((), (PLACEHOLDER_GAP,))
    is_fast = first.annotations.get(keys.GROUP_FAST) == "true"
    if notes := tuple(_faults(name, members, total, is_fast, all_in_view)):
        return PodGroup((), notes)
    if is_fast:
        return PodGroup((pod_set(role_of(first), total, first, _total_at(first)),))
    roles: dict[str, PodSet] = {}
    left = total
    # Kueue deletes the pods that come after the group is full.
    for pod, size, _ in members:
        role, taken = role_of(pod), min(size, left)
        left -= taken
        if taken:
            known = roles.get(role) or pod_set(role, 0, pod, _total_at(pod))
            roles[role] = known._replace(size=known.size + taken)
    if len(roles) > release.most_pod_sets:
        why = f"its pods have {len(roles)} different shapes, and a Workload takes at most {release.most_pod_sets}"
        reason = _held(name, "too-many-pod-sets", _total_at(first), why, "make more of the pods alike")
        return PodGroup((), (reason.doubted(release.pod_sets_doubt(len(roles))),))
    return PodGroup(tuple(roles[role] for role in sorted(roles)))


def _total_at(pod: Pod) -> FieldRef:
    return pod.at("metadata", "annotations", keys.GROUP_TOTAL)


def _held(name: str, rule: str, at: FieldRef, why: str, help: str, *related: FieldRef) -> Reason:
    return Reason(rule, f"the pod group {name} {HELD}: {why}", at, help, related)


def _faults(
    name: str, members: Sequence[PodGroupMember], total: int, is_fast: bool, all_in_view: bool
) -> Iterator[Note]:
    first, present = members[0], sum(each.size for each in members)
    for pod, _, defaults in members[1:]:
        if defaults.queue != first.defaults.queue:
            why = f"its pods name the queues {first.defaults.queue or 'none'} and {defaults.queue or 'none'}"
            help = "give every pod the same queue"
            yield _held(name, "invalid-pod-group", defaults.queue_at, why, help, first.defaults.queue_at)
            return
        if keys.as_integer(other := pod.annotations.get(keys.GROUP_TOTAL)) != total:
            why, help = f"its pods give its size as {total} and as {other}", "give every pod the same total count"
            yield _held(name, "invalid-pod-group", _total_at(pod), why, help, _total_at(first.pod))
            return
    for role in (each.pod.at("metadata", "annotations", keys.ROLE) for each in (members[:1] if is_fast else members)):
        if type(role.value) is str and (fault := dns_label_fault(role.value.lower())):
            yield _held(name, "invalid-pod-group", role, f"the role {role.value!r} {fault}", "rename the role")
            return
    index = first.pod.at("metadata", "labels", keys.GROUP_INDEX)
    if index.value is not None and not (index.value.isdecimal() and int(index.value) < total):
        why = f"{index.value!r} is no index in a group of {total}"
        yield _held(name, "invalid-pod-group", index, why, f"number the pods from 0 to {total - 1}")
    elif present < total and not is_fast:
        why = f"Kueue waits for all {plural(total, 'pod')}, and there {'is' if present == 1 else 'are'} only {present}"
        help = f"add the missing pods, or set the total count to {present}"
        # One manifest with generateName is applied once for each pod.
        is_certain = all_in_view and all("name" in each.pod.metadata or each.pod.written.path for each in members)
        yield _held(name, "invalid-pod-group", _total_at(first.pod), why, help) if is_certain else _REST_UNSEEN
