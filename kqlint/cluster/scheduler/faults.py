"""One reason for each pod set that does not run whole."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.inter_pod_faults import rule_fault
from kqlint.cluster.scheduler.node_faults import crowded_out, no_node_fault, too_few_nodes
from kqlint.cluster.scheduler.pod_counts import PodCount
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selector_faults import selector_fault
from kqlint.cluster.scheduler.wording import outlook, subject
from kqlint.kube.reasons import Reason
from kqlint.model.nodes import NodePools


def faults(
    demands: Sequence[PodRequirements],
    rules: Sequence[Sequence[InterPodRule]],
    tallies: Sequence[PodCount],
    several: bool,
    node_pools: NodePools,
) -> Iterator[Reason]:
    """Topology-aware scheduling splits a pod set into batches, which are counted together here."""
    names = [subject(demand.batch, several) for demand in demands]
    running: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    first_short: dict[str, int] = {}
    for position, (who, demand, tally) in enumerate(zip(names, demands, tallies, strict=True)):
        running[who] += tally.running
        wanted[who] += demand.batch.size
        if tally.running < demand.batch.size:
            first_short.setdefault(who, position)
    for who, position in first_short.items():
        demand, tally = demands[position], tallies[position]
        opening = outlook(who, running[who], wanted[who])
        if tally.rule:
            reason = rule_fault(demands[tally.rule_owner], tally.rule, rules[tally.rule_owner], opening, node_pools)
        elif tally.limit == "devices" and demand.claims:
            from kqlint.cluster.dra.faults import device_fault

            reason = device_fault(demand.claims, demand.batch, running[who], opening)
        elif tally.limit == "company":
            others = dict.fromkeys(other.batch.name for other in demands if other is not demand)
            reason = crowded_out(demand, list(others), opening)
        else:
            reason = _own_fault(demand, tally, opening, node_pools)
        reason = reason.as_warning() if running[who] else reason
        yield reason if _is_plainly_about(node_pools, demand, tally) else reason.doubted(node_pools.doubt)


def _own_fault(demand: PodRequirements, tally: PodCount, opening: str, node_pools: NodePools) -> Reason:
    if not demand.selection.shares:
        return selector_fault(demand, opening, node_pools)
    if tally.running:
        return too_few_nodes(demand, tally.running, opening)
    return no_node_fault(demand, opening, node_pools)


def _is_plainly_about(node_pools: NodePools, demand: PodRequirements, tally: PodCount) -> bool:
    """Whether a pod that fits nowhere picks the nodes in view by a label of their own, so that others are no help."""
    own_labels = [key for key in demand.batch.pod.node_selector if "kubernetes.io/" not in key]
    fits_nowhere = tally.limit == "room" and not tally.running
    return node_pools.sampled and fits_nowhere and bool(own_labels) and bool(demand.selection.shares)
