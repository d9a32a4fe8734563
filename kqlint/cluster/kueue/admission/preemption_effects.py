"""What a queue's settings for preemption and order do, and what a change to them does, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.preemption import BORROWING_FIRST, NEVER, NEXT_FLAVOR, QueuePolicy
from kqlint.cluster.kueue.admission.sharing import BY_USAGE
from kqlint.kube.quantity import parse_quantity
from kqlint.text.words import listed

_MOST_NAMED = 4
_VICTIMS = {
    "LowerPriority": "of lower priority",
    "LowerOrNewerEqualPriority": "of lower priority, or newer ones of equal priority",
    "Any": "of any priority",
}
_STRATEGIES = {
    "LessThanOrEqualToFinalShare": "will be no larger than the other queue's after the preemption",
    "LessThanInitialShare": "will be smaller than the other queue's was before the preemption",
}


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
    if policy.by_usage is not False:
        yield Effect("admissionMode", BY_USAGE, _usage_order(policy))


def policy_edits(old: QueuePolicy, new: QueuePolicy) -> Iterator[PolicyEdit]:
    if new.is_local:
        if old.weight != new.weight:
            yield PolicyEdit("fairSharing.weight", old.weight, new.weight, _local_weight_change(old, new))
        return
    if (old.by_usage is False) != (new.by_usage is False):
        before, after = ("off", "on") if old.by_usage is False else ("on", "off")
        yield PolicyEdit("admission fair sharing", before, after, f"from now on {_usage_order(new)}")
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
    if old.fair_sharing and new.fair_sharing and new.preempts_others and old.share_strategies != new.share_strategies:
        before, after = (", ".join(each.share_strategies) for each in (old, new))
        yield PolicyEdit("preemptionStrategies", before, after, _for_a_share(new))
    if old.when_can_preempt != new.when_can_preempt:
        yield PolicyEdit("whenCanPreempt", old.when_can_preempt, new.when_can_preempt, _flavor_search(new))
    if old.preference != new.preference:
        yield PolicyEdit("flavorFungibility.preference", old.preference, new.preference, _flavor_preference(new))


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


def _for_a_share(policy: QueuePolicy) -> str:
    conditions = ", or else ".join(_STRATEGIES.get(each, f"meets {each}") for each in policy.share_strategies)
    return f"it now preempts for a fair share only if its own share {conditions}"


def _flavor_search(policy: QueuePolicy) -> str:
    if not policy.preempts:
        return "no effect, as it preempts nothing"
    if policy.when_can_preempt == NEXT_FLAVOR:
        return "it now looks for room on its later flavors before it preempts"
    return "may now preempt on a flavor even while a later one has room"


def _flavor_preference(policy: QueuePolicy) -> str:
    if not policy.preempts:
        return "no effect, as it preempts nothing"
    if policy.preference == BORROWING_FIRST:
        return "it now borrows on one flavor rather than preempt on another"
    return "it now preempts on one flavor rather than borrow on another"


def _usage_order(policy: QueuePolicy) -> str:
    if policy.by_usage is False:
        return "work starts in order of priority, whichever LocalQueue it is from"
    condition = "" if policy.by_usage else ", if the Configuration has admissionFairSharing"
    return f"work from the LocalQueue that has used least starts first, whatever its priority{condition}"


def _local_weight_change(old: QueuePolicy, new: QueuePolicy) -> str:
    if new.by_usage is False:
        return "no effect, as its ClusterQueue does not order its LocalQueues by usage"
    condition = "" if new.by_usage else ", if admission fair sharing is on"
    is_raised = (parse_quantity(new.weight) or 0) > (parse_quantity(old.weight) or 0)
    return f"its work starts {'sooner' if is_raised else 'later'}, against that of other LocalQueues{condition}"
