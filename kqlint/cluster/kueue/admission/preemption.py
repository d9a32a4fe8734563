"""Who may preempt whom, and in what order work is admitted: a queue's settings, with their defaults.

None of this decides a verdict, which is for an idle cluster. `map` shows it, and `diff` shows what changes.
"""

from typing import NamedTuple

from kqlint.cluster.kueue.admission.sharing import BY_USAGE, loans
from kqlint.cluster.kueue.admission.wording import amount_of
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import parse_quantity, show_quantity
from kqlint.kube.requests import is_extended
from kqlint.model.configuration import PREEMPTION_STRATEGIES
from kqlint.model.queues import read_cluster_queue
from kqlint.text.values import dig
from kqlint.text.words import listed

NEVER = "Never"
NEXT_FLAVOR = "TryNextFlavor"
BORROWING_FIRST = "BorrowingOverPreemption"


class QueuePolicy(NamedTuple):
    """Of a queue or Cohort, with Kueue's defaults filled in. A Cohort or LocalQueue has only a weight.

    `lent` is the quota that `borrowers` may use, in words. `fair_sharing` is None if the Configuration is not in view.
    `tree` is the same for all members of one cohort tree, and empty for one that has no parent.
    `by_usage` is whether the ClusterQueue, or the one above, orders its LocalQueues by usage; None if that is unknown.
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
    when_can_preempt: str = NEXT_FLAVOR
    preference: str = BORROWING_FIRST
    share_strategies: tuple[str, ...] = ()
    by_usage: bool | None = False
    is_local: bool = False

    @property
    def in_cohort(self) -> bool:
        return bool(self.tree)

    @property
    def preempts_others(self) -> bool:
        return self.in_cohort and self.reclaim != NEVER

    @property
    def preempts(self) -> bool:
        return self.within_queue != NEVER or self.preempts_others

    @property
    def preempts_others_by_priority(self) -> bool:
        return self.in_cohort and (self.reclaim == "LowerPriority" or self.while_borrowing != NEVER)

    @property
    def preempts_by_priority(self) -> bool:
        return self.within_queue != NEVER or self.preempts_others_by_priority


def queue_policy(member: Manifest, view: View) -> QueuePolicy:
    config, spec = kueue_config(member, view), member.spec
    weight = _weight(member)
    fair_sharing = None if config.assumed else config.fair_sharing
    if member.known_kind != "ClusterQueue":
        has_parent = spec.get("parentName") or spec.get("parent")
        return QueuePolicy(weight, fair_sharing, _tree_name(member, view) if has_parent else "")
    queue = read_cluster_queue(member)
    lent = sorted(loans(queue, view), key=lambda loan: not is_extended(loan[0][1]))
    borrowers = {str(each.manifest.name) for _, _, queues in lent for each in queues} - {member.name}
    threshold = dig(spec, "preemption", "borrowWithinCohort", "maxPriorityThreshold")
    when_can_preempt = dig(spec, "flavorFungibility", "whenCanPreempt") or NEXT_FLAVOR
    strategies = config.manifest.at("fairSharing", "preemptionStrategies").value if config.manifest else None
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
        # `Preempt` is its name in v1beta1.
        when_can_preempt="MayStopSearch" if when_can_preempt == "Preempt" else str(when_can_preempt),
        preference=str(dig(spec, "flavorFungibility", "preference") or BORROWING_FIRST),
        share_strategies=tuple(map(str, strategies or PREEMPTION_STRATEGIES)),
        by_usage=_orders_by_usage(member, view),
    )


def local_queue_policy(queue: Manifest, view: View) -> QueuePolicy:
    above = view.find("ClusterQueue", queue.spec.get("clusterQueue", ""), queue)
    by_usage = _orders_by_usage(above, view) if isinstance(above, Manifest) else None
    return QueuePolicy(_weight(queue), None, "", by_usage=by_usage, is_local=True)


def _weight(member: Manifest) -> str:
    written = dig(member.spec, "fairSharing", "weight")
    amount = parse_quantity(1 if written is None else written)
    return str(written) if amount is None else show_quantity(amount)


def _orders_by_usage(queue: Manifest, view: View) -> bool | None:
    """It takes a setting in the ClusterQueue, and one in the Configuration."""
    if dig(queue.spec, "admissionScope", "admissionMode") != BY_USAGE:
        return False
    config = kueue_config(queue, view)
    if config.assumed:
        return None
    return config.manifest is not None and config.manifest.data.get("admissionFairSharing") is not None


def _tree_name(member: Manifest, view: View) -> str:
    return view.cohort(member).derive(_first_title)


def _first_title(members: Listing) -> str:
    return min(each.title for each in members.items)
