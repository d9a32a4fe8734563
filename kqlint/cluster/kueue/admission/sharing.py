"""Remarks on how a queue shares quota: settings that do nothing, and loans that cannot be taken back."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import Absent, Listing, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE, UNLIMITED, parse_quantity
from kqlint.kube.reasons import Message, Notes, Reason
from kqlint.model.configuration import KueueConfig
from kqlint.model.queues import ClusterQueue, Cohort, Quota, quotas_of, read_cluster_queue, read_cohort
from kqlint.text.values import Placeholder, dig
from kqlint.text.words import listed

BY_USAGE = "UsageBasedAdmissionFairSharing"


class _Members(NamedTuple):
    """A cohort tree, indexed once. `borrowers` are the queues that may borrow each flavor's resource.

    `loners` are the queues that list no flavor which another member lists. It is empty where that is unknown.
    """

    borrowers: dict[tuple[str, str], list[ClusterQueue]]
    loners: list[ClusterQueue]
    size: int


def sharing_remarks(manifest: Manifest, view: View) -> Notes:
    """For a ClusterQueue or Cohort."""
    config = kueue_config(manifest, view)
    remarks = list(_unused_weight(manifest, config))
    if manifest.known_kind == "ClusterQueue":
        queue = read_cluster_queue(manifest)
        remarks += _unused_preemption(queue, config)
        if queue.parent:
            remarks += _shares_no_flavor(queue, view)
            remarks += _never_reclaimed(queue, view)
    return tuple(remarks)


def local_weight_remarks(local_queue: Manifest, cluster_queue: Manifest) -> tuple[Reason, ...]:
    """A LocalQueue's weight counts only where its ClusterQueue orders work by past usage."""
    at, mode = _weight(local_queue), cluster_queue.at("spec", "admissionScope", "admissionMode")
    if at is None or mode.value == BY_USAGE:
        return ()
    why = f"{cluster_queue.title} does not order its LocalQueues by usage"
    help = f"set admissionScope.admissionMode to {BY_USAGE} there, or remove the weight"
    return (_no_effect(at, "weight", why, help, mode),)


def loans(queue: ClusterQueue, view: View) -> Iterator[tuple[tuple[str, str], int, list[ClusterQueue]]]:
    """Each flavor and resource that the queue lends, how much, and queues in view that may borrow it, itself too."""
    if not queue.parent:
        return
    borrowers = view.cohort(queue.manifest).derive(_members).borrowers
    for key, quota in quotas_of(queue):
        takers = borrowers.get(key, [])
        if 0 < _lendable(quota) < UNLIMITED and any(each.manifest.name != queue.manifest.name for each in takers):
            yield key, _lendable(quota), takers


def _lendable(quota: Quota) -> int:
    return quota.nominal if quota.lending_limit is None else min(quota.nominal, quota.lending_limit)


def _members(tree: Listing) -> _Members:
    queues = [read_cluster_queue(each) for each in tree.items if each.known_kind == "ClusterQueue"]
    members: list[ClusterQueue | Cohort] = [*queues]
    members += (read_cohort(each) for each in tree.items if each.known_kind == "Cohort")
    borrowers: dict[tuple[str, str], list[ClusterQueue]] = {}
    listers: dict[str, set[Manifest]] = {}
    for member in members:
        for key, quota in quotas_of(member):
            listers.setdefault(key[0], set()).add(member.manifest)
            if (
                isinstance(member, ClusterQueue)
                and member.namespace_selector is not None
                and quota.borrowing_limit != 0
            ):
                borrowers.setdefault(key, []).append(member)
    with_quota = [each for each in members if each.groups]
    is_templated = Placeholder in map(type, listers) or any(each.has_unknown_quotas for each in members)
    if tree.open_ended or is_templated or len(with_quota) < 2:
        return _Members(borrowers, [], len(with_quota))
    sharers = {member for each in listers.values() if len(each) > 1 for member in each}
    loners = [each for each in queues if each.groups and each.manifest not in sharers]
    loners.sort(key=lambda each: (each.manifest.origin.file, each.manifest.origin.line))
    return _Members(borrowers, loners, len(with_quota))


def _shares_no_flavor(queue: ClusterQueue, view: View) -> Iterator[Reason]:
    """One finding for a cohort in which nothing can be shared, or a note for one queue that is left out."""
    members = view.cohort(queue.manifest).derive(_members)
    if not queue.parent or all(each.manifest.written is not queue.manifest.written for each in members.loners):
        return
    help = "list the other queues' flavors here too, with a nominalQuota of 0, or remove the cohort"
    effect = f"can neither borrow nor lend in cohort {queue.parent.name}"
    message = Message(queue.manifest.title, effect, "no other member lists any of its flavors")
    reason = Reason("cohort-shares-no-flavor", message, queue.parent.at, help)
    first, *others = members.loners
    if len(members.loners) < members.size:
        if not _names_a_missing_flavor([queue], view):
            yield reason.as_remark("note")
    elif first.manifest.written is queue.manifest.written and not _names_a_missing_flavor(members.loners, view):
        related = tuple(each.groups[0].flavors[0].at.at(label="a flavor of another member") for each in others[:3])
        yield reason._replace(related=related).as_remark()


def _names_a_missing_flavor(queues: list[ClusterQueue], view: View) -> bool:
    """That has a finding of its own, and is the likely reason why no flavor is shared."""
    named = ((flavor.name, each.manifest) for each in queues for group in each.groups for flavor in group.flavors)
    return any(isinstance(view.find("ResourceFlavor", name, referrer), Absent) for name, referrer in named)


def _never_reclaimed(queue: ClusterQueue, view: View) -> Iterator[Reason]:
    manifest = queue.manifest
    policy = manifest.at("spec", "preemption", "reclaimWithinCohort")
    # A queue that takes no work is there only to lend.
    if policy.value not in (None, "Never") or queue.namespace_selector is None or not queue.parent:
        return
    flavors = dict.fromkeys(flavor for (flavor, _), _, _ in loans(queue, view))
    if flavors:
        effect = f"lends its quota of {listed(flavors)} in cohort {queue.parent.name}, and can never take it back"
        message = Message(manifest.title, effect, "its own work waits until the borrowers' work ends")
        help = "set preemption.reclaimWithinCohort to Any or LowerPriority, or keep some back with a lendingLimit"
        is_written = dig(manifest.written.data, *policy.path) is not None
        at, other = (policy, queue.parent.at) if is_written else (queue.parent.at, policy)
        yield Reason("lent-quota-not-reclaimed", message, at, help, (other,)).as_remark("note")


def _weight(manifest: Manifest) -> FieldRef | None:
    """Where a weight other than the default is set."""
    at = manifest.at("spec", "fairSharing", "weight")
    return None if at.value is None or parse_quantity(at.value) == ONE else at


def _no_effect(at: FieldRef, setting: str, why: str, help: str, *related: FieldRef) -> Reason:
    return Reason(
        "setting-has-no-effect",
        Message(at.manifest.title, f"sets a {setting} that does nothing", why),
        at,
        help,
        related,
    ).as_remark()


def _unused_weight(manifest: Manifest, config: KueueConfig) -> Iterator[Reason]:
    at = _weight(manifest)
    if at is None:
        return
    is_queue = manifest.known_kind == "ClusterQueue"
    if is_queue and not read_cluster_queue(manifest).parent and _has_known_spec(manifest):
        yield _no_effect(at, "weight", "it is in no cohort", "put the queue in a cohort, or remove the weight")
    elif not config.fair_sharing and not config.assumed:
        help = "turn on fairSharing in Kueue's Configuration, or remove the weight"
        why = "fair sharing is off"
        yield _no_effect(at, "weight", why, help, *config.refs("fairSharing", label="not on")).doubted(config.doubt)


def _unused_preemption(queue: ClusterQueue, config: KueueConfig) -> Iterator[Reason]:
    manifest = queue.manifest
    reclaim = manifest.at("spec", "preemption", "reclaimWithinCohort")
    borrow = manifest.at("spec", "preemption", "borrowWithinCohort", "policy")
    preempts_to_borrow = borrow.value not in (None, "Never")
    if not queue.parent and reclaim.value not in (None, "Never") and _has_known_spec(manifest):
        also = (borrow.at(label="needs a cohort too"),) if preempts_to_borrow else ()
        help = "put the queue in a cohort, or remove the line; withinClusterQueue preempts the queue's own work"
        yield _no_effect(reclaim, "reclaimWithinCohort", "it is in no cohort, so it lends nothing", help, *also)
    elif preempts_to_borrow and config.fair_sharing:
        why = "with fair sharing on, shares decide who is preempted"
        related = config.refs("fairSharing", label="on")
        yield _no_effect(borrow, "borrowWithinCohort", why, "remove it", *related).doubted(config.doubt)


def _has_known_spec(manifest: Manifest) -> bool:
    """Whether no template may add a cohort to it."""
    return not any(len(path) <= 2 and path[:1] in ((), ("spec",)) for path in manifest.unknown_paths)
