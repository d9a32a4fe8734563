"""One reason for each pod set that does not run whole."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.evidence import weigh
from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.inter_pod_faults import rule_fault
from kqlint.cluster.scheduler.node_faults import crowded_out, no_node_fault, too_few_nodes
from kqlint.cluster.scheduler.pod_counts import PodCount
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.pool_faults import RESERVATION_VARIES, empty_pool_fault, fits_but_for_reservation
from kqlint.cluster.scheduler.selector_faults import selector_fault
from kqlint.cluster.scheduler.wording import scheduling_outcome, subject
from kqlint.cluster.verdict import Batch
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap, Message, Reason
from kqlint.model.nodes import NodePool, NodePools


def faults(
    all_needs: Sequence[PodRequirements],
    rules: Sequence[Sequence[InterPodRule]],
    counts: Sequence[PodCount],
    several: bool,
    node_pools: NodePools,
) -> Iterator[Reason | Gap]:
    """Topology-aware scheduling splits a pod set into batches, which are counted together here."""
    names = [subject(needs.batch, several) for needs in all_needs]
    running: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    first_short: dict[str, int] = {}
    for position, (who, needs, count) in enumerate(zip(names, all_needs, counts, strict=True)):
        running[who] += count.running
        wanted[who] += needs.batch.size
        if count.running < needs.batch.size:
            first_short.setdefault(who, position)
    for who, position in first_short.items():
        needs, count = all_needs[position], counts[position]
        opening = scheduling_outcome(who, running[who], wanted[who])
        if count.rule:
            reason = rule_fault(all_needs[count.rule_owner], count.rule, rules[count.rule_owner], opening, node_pools)
        elif count.limit == "devices" and needs.claims:
            reason = needs.claims.fault(needs.batch, running[who], opening)
        elif count.limit == "other batches":
            others = dict.fromkeys(other.batch.name for other in all_needs if other is not needs)
            reason = crowded_out(needs, list(others), opening)
        else:
            reason = _own_fault(needs, count, opening, node_pools)
        reason = reason.as_warning() if running[who] else reason
        if node_pools.declarations and count.limit != "devices":
            yield _weighed(reason, needs, node_pools)
        else:
            yield reason if _is_tied_to(node_pools, needs, count) else reason.doubted(node_pools.doubt)


def _weighed(reason: Reason, needs: PodRequirements, node_pools: NodePools) -> Reason | Gap:
    if reason.rule == "pod-too-large" and fits_but_for_reservation(needs):
        reason = reason.doubted(RESERVATION_VARIES)
    return weigh(reason, needs, node_pools)


def _own_fault(needs: PodRequirements, count: PodCount, opening: Message, node_pools: NodePools) -> Reason:
    if node_pools.empty and not count.running and not any(map(needs.space_on, _selected_pools(needs))):
        fault = empty_pool_fault(needs, opening, node_pools)
        if fault:
            return fault
    if not needs.selection.subsets:
        return selector_fault(needs, opening, node_pools)
    reason = (
        too_few_nodes(needs, count.running, opening) if count.running else no_node_fault(needs, opening, node_pools)
    )
    return reason._replace(related=(*reason.related, *_flavor_labels(needs.batch)))


def _flavor_labels(batch: Batch) -> Iterator[FieldRef]:
    """The label by which each flavor ties the pods to the nodes that fall short."""
    for flavor in batch.flavors:
        first = next(iter(flavor.spec.get("nodeLabels") or ()), None)
        if first is not None:
            yield flavor.at("spec", "nodeLabels", first, label=f"flavor {flavor.name} sends it to these nodes")


def _is_tied_to(node_pools: NodePools, needs: PodRequirements, count: PodCount) -> bool:
    """Whether a pod that fits nowhere selects the nodes in view by a custom label, so unseen nodes are no help."""
    own_labels = [key for key in needs.batch.pod.node_selector if "kubernetes.io/" not in key]
    fits_nowhere = count.limit == "room" and not count.running
    return node_pools.incomplete and fits_nowhere and bool(own_labels) and bool(needs.selection.subsets)


def _selected_pools(needs: PodRequirements) -> list[NodePool]:
    return [each.pool for each in needs.selection.by_shape.values()]
