"""Who may preempt whom, and in what order work is admitted: a queue's settings in terms of their effect.

None of this decides a verdict, which is for an idle cluster. `map` shows it, and `diff` shows what changes.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.sharing import loans
from kqlint.cluster.kueue.admission.wording import amount_of
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import parse_quantity, show_quantity
from kqlint.kube.requests import is_extended
from kqlint.model.queues import read_cluster_queue
from kqlint.text.values import dig
from kqlint.text.words import listed

NEVER = "Never"
_MOST_NAMED = 4
_VICTIMS = {
    "LowerPriority": "of lower priority",
    "LowerOrNewerEqualPriority": "of lower priority, or newer ones of equal priority",
    "Any": "of any priority",
}


class QueuePolicy(NamedTuple):
    """Of a ClusterQueue or Cohort, with Kueue's defaults filled in. A Cohort has only a weight.

    `lent` is the quota that `borrowers` may use, in words. `fair_sharing` is None if the Configuration is not in view.
    `tree` is the same for all members of one cohort tree, and empty for one that has no parent.
    """

    weight: str
    fair_sharing: bool | None
    tree: str
    strategy: str = "BestEffortFIFO"
    within_queue: str = NEVER
    reclaim: str = NEVER
    while_borrowing: str = NEVER
    threshold: str = ""
    lent: str = ""
    borrowers: tuple[str, ...] = ()

    @property
    def in_cohort(self) -> bool:
        return bool(self.tree)

    @property
    def preempts_others_by_priority(self) -> bool:
        return self.in_cohort and (self.reclaim == "LowerPriority" or self.while_borrowing != NEVER)

    @property
    def preempts_by_priority(self) -> bool:
        return self.within_queue != NEVER or self.preempts_others_by_priority


class Effect(NamedTuple):
    """What a setting, which is named as in the manifest, makes Kueue do."""

    setting: str
    value: str
    effect: str


class PolicyEdit(NamedTuple):
    setting: str
    before: str
    after: str
    effect: str


def queue_policy(member: Manifest, view: View) -> QueuePolicy:
    config, spec = kueue_config(member, view), member.spec
    written = dig(spec, "fairSharing", "weight")
    amount = parse_quantity(1 if written is None else written)
    weight = str(written) if amount is None else show_quantity(amount)
    fair_sharing = None if config.assumed else config.fair_sharing
    if member.known_kind != "ClusterQueue":
        has_parent = spec.get("parentName") or spec.get("parent")
        return QueuePolicy(weight, fair_sharing, _tree_name(member, view) if has_parent else "")
    queue = read_cluster_queue(member)
    lent = sorted(loans(queue, view), key=lambda loan: not is_extended(loan[0][1]))
    borrowers = {str(each.manifest.name) for _, _, queues in lent for each in queues} - {member.name}
    threshold = dig(spec, "preemption", "borrowWithinCohort", "maxPriorityThreshold")
    return QueuePolicy(
        weight,
        fair_sharing,
        tree=_tree_name(member, view) if queue.parent else "",
        strategy=str(spec.get("queueingStrategy") or "BestEffortFIFO"),
        within_queue=str(dig(spec, "preemption", "withinClusterQueue") or NEVER),
        reclaim=str(dig(spec, "preemption", "reclaimWithinCohort") or NEVER),
        while_borrowing=str(dig(spec, "preemption", "borrowWithinCohort", "policy") or NEVER),
        threshold="" if threshold is None else str(threshold),
        lent=listed((f"{amount_of(size, resource)} of {flavor}" for (flavor, resource), size, _ in lent), most=2),
        borrowers=tuple(sorted(borrowers)),
    )


def _tree_name(member: Manifest, view: View) -> str:
    return view.cohort(member).derive(_first_title)


def _first_title(members: Listing) -> str:
    return min(each.title for each in members.items)


def effects(policy: QueuePolicy) -> Iterator[Effect]:
    """Those worth showing: what preempts, what is lent, and what is not the default."""
    if policy.strategy == "StrictFIFO":
        yield Effect("queueingStrategy", policy.strategy, _order(policy))
    if policy.within_queue != NEVER:
        yield Effect("withinClusterQueue", policy.within_queue, f"may preempt {_own_work(policy)}")
    if policy.borrowers and policy.reclaim == NEVER:
        yield Effect("reclaimWithinCohort", NEVER, f"cannot take back the quota that it lends to {_borrowers(policy)}")
    elif policy.borrowers:
        yield Effect("reclaimWithinCohort", policy.reclaim, f"may preempt {_reclaimed(policy)}")
    if policy.in_cohort and policy.while_borrowing != NEVER and not policy.fair_sharing:
        yield Effect("borrowWithinCohort", _borrow_value(policy), f"may preempt {_to_borrow(policy)}")
    if policy.in_cohort and (policy.fair_sharing or policy.weight != "1"):
        yield Effect("fairSharing.weight", policy.weight, _share(policy))


def policy_edits(old: QueuePolicy, new: QueuePolicy) -> Iterator[PolicyEdit]:
    if old.strategy != new.strategy:
        yield PolicyEdit("queueingStrategy", old.strategy, new.strategy, f"from now on {_order(new)}")
    if old.within_queue != new.within_queue:
        effect = (
            "no longer preempts its own workloads" if new.within_queue == NEVER else f"may now preempt {_own_work(new)}"
        )
        yield PolicyEdit("withinClusterQueue", old.within_queue, new.within_queue, effect)
    if old.reclaim != new.reclaim:
        yield PolicyEdit("reclaimWithinCohort", old.reclaim, new.reclaim, _reclaim_change(old, new))
    elif joined := tuple(sorted(set(new.borrowers) - set(old.borrowers))):
        yield PolicyEdit(
            "borrowers", _borrowers(old) or "none", _borrowers(new), _new_borrowers(new._replace(borrowers=joined))
        )
    if _borrow_value(old) != _borrow_value(new):
        yield PolicyEdit("borrowWithinCohort", _borrow_value(old), _borrow_value(new), _borrow_change(new))
    if new.in_cohort and bool(old.fair_sharing) != bool(new.fair_sharing):
        yield PolicyEdit("fairSharing", _on_or_off(old), _on_or_off(new), _fair_sharing_change(new))
    if old.weight != new.weight:
        yield PolicyEdit("fairSharing.weight", old.weight, new.weight, _weight_change(old, new))


def _borrowers(policy: QueuePolicy) -> str:
    return listed(policy.borrowers, most=_MOST_NAMED)


def _victims(setting: str) -> str:
    return _VICTIMS.get(setting, f"as {setting} allows")


def _order(policy: QueuePolicy) -> str:
    if policy.strategy == "StrictFIFO":
        return "a workload that cannot start holds up all those behind it"
    return "later workloads may start ahead of one that does not fit yet"


def _own_work(policy: QueuePolicy) -> str:
    return f"its own workloads {_victims(policy.within_queue)}"


def _reclaimed(policy: QueuePolicy) -> str:
    purpose = "to take back its quota or its fair share" if policy.fair_sharing else "to take back its quota"
    return f"workloads {_victims(policy.reclaim)} in {_borrowers(policy)}, {purpose}"


def _to_borrow(policy: QueuePolicy) -> str:
    limit = f", up to {policy.threshold}," if policy.threshold else ""
    return f"workloads of lower priority{limit} in other queues that borrow, in order to borrow itself"


def _borrow_value(policy: QueuePolicy) -> str:
    if policy.while_borrowing == NEVER or not policy.threshold:
        return policy.while_borrowing
    return f"{policy.while_borrowing} up to {policy.threshold}"


def _share(policy: QueuePolicy) -> str:
    if policy.fair_sharing is False:
        return "its weight does nothing, as fair sharing is off"
    condition = "" if policy.fair_sharing else ", if fair sharing is on"
    if policy.weight == "0":
        return f"it is the last to get spare quota, and the first to be preempted when it borrows{condition}"
    return f"it shares the cohort's spare quota with a weight of {policy.weight}{condition}"


def _reclaim_change(old: QueuePolicy, new: QueuePolicy) -> str:
    if not new.in_cohort:
        return "no effect, as it is in no cohort"
    if not new.borrowers:
        return "no effect for now, as no queue in view can borrow its quota"
    if new.reclaim == NEVER:
        return f"its guaranteed quota ({new.lent}) can no longer be taken back from {_borrowers(new)}"
    if old.reclaim == "Any":
        return (
            f"its guaranteed quota ({new.lent}) can no longer be taken back from workloads of equal or higher priority "
            f"in {_borrowers(new)}"
        )
    return f"may now preempt {_reclaimed(new)}"


def _new_borrowers(policy: QueuePolicy) -> str:
    if policy.reclaim == NEVER:
        return f"{_borrowers(policy)} may now borrow its guaranteed quota ({policy.lent}), which cannot be taken back"
    return f"may now preempt {_reclaimed(policy)}"


def _borrow_change(new: QueuePolicy) -> str:
    if not new.in_cohort:
        return "no effect, as it is in no cohort"
    if new.fair_sharing:
        return "no effect, as fair sharing is on"
    return (
        "no longer preempts in order to borrow"
        if new.while_borrowing == NEVER
        else f"may now preempt {_to_borrow(new)}"
    )


def _on_or_off(policy: QueuePolicy) -> str:
    return "on" if policy.fair_sharing else "off"


def _fair_sharing_change(new: QueuePolicy) -> str:
    if not new.fair_sharing:
        return "weights no longer count, and it no longer preempts for a fair share"
    if new.reclaim == NEVER:
        return _share(new)
    return f"{_share(new)}, and may now preempt workloads {_victims(new.reclaim)} in queues that have a larger share"


def _weight_change(old: QueuePolicy, new: QueuePolicy) -> str:
    before, after = parse_quantity(old.weight), parse_quantity(new.weight)
    if not new.in_cohort:
        return "no effect, as it is in no cohort"
    if new.fair_sharing is False or not after or before is None:
        return _share(new)
    condition = "" if new.fair_sharing else ", if fair sharing is on"
    if after > before:
        return f"it gets more of the cohort's spare quota, and is preempted later when it borrows{condition}"
    return f"it gets less of the cohort's spare quota, and is preempted sooner when it borrows{condition}"
