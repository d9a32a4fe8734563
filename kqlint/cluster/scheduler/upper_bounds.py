"""The most pods that one inter-pod rule lets run, computed without placing them."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selection import Domains, select
from kqlint.kube.taints import untolerated
from kqlint.model.nodes import UNBOUNDED, NodePool, NodePools


def upper_bound(
    position: int, needs: PodRequirements, rule: InterPodRule, rules: Sequence[InterPodRule], node_pools: NodePools
) -> int:
    """The bound for the batch at `position`. It is exact for a lone anti-affinity or spread rule."""
    rooms = domain_rooms(needs, rule, rules)
    if rule.kind == "antiAffinity":
        if position not in rule.targets:
            return UNBOUNDED
        return sum(size for _, size in rooms) + _room_without_label(needs, rule.key)
    if rule.kind == "affinity" and rule.targets <= {position}:
        return max((room for room, _ in rooms), default=0) if rule.targets else 0
    most = UNBOUNDED
    if rule.kind == "spread" and rule.targets == {position}:
        domains = spread_domains(needs, rule, rules, node_pools)
        all_fill = domains <= sum(size for _, size in rooms) and domains >= (rule.fields.get("minDomains") or 1)
        most = rule.max_skew + (min((room for room, _ in rooms), default=0) if all_fill else 0)
    return sum(min(room, most) * size for room, size in rooms)


def domain_rooms(needs: PodRequirements, rule: InterPodRule, rules: Sequence[InterPodRule]) -> list[tuple[int, int]]:
    """The domains that take a pod: how many pods each holds, and how many domains are like it."""
    by_shape = needs.selection.by_shape
    rooms = [
        (sum(needs.per_node(by_shape[shape].pool) * nodes for shape, nodes in domains.nodes), domains.size)
        for domains in needs.selection.domains(rule.key, _needed_keys(rule, rules)) or ()
    ]
    return [(room, size) for room, size in rooms if room]


def spread_domains(
    needs: PodRequirements, rule: InterPodRule, rules: Sequence[InterPodRule], node_pools: NodePools
) -> int:
    """How many domains the scheduler compares. One that takes no pod counts too, unless it may have no node."""
    selection = select(node_pools, {}) if rule.fields.get("nodeAffinityPolicy") == "Ignore" else needs.selection
    honours_taints = rule.fields.get("nodeTaintsPolicy") == "Honor"

    def counts(pool: NodePool) -> bool:
        if pool.partly_known:
            return needs.per_node(pool) > 0
        return not honours_taints or not untolerated(pool.taints, needs.tolerations)

    every: Sequence[Domains] = selection.domains(rule.key, _needed_keys(rule, rules)) or ()
    return sum(each.size for each in every if any(counts(selection.by_shape[shape].pool) for shape, _ in each.nodes))


def _needed_keys(rule: InterPodRule, rules: Sequence[InterPodRule]) -> frozenset[str]:
    """A node counts for one spread constraint only if it has the keys of them all."""
    return frozenset(other.key for other in rules if other.kind == rule.kind == "spread")


def _room_without_label(needs: PodRequirements, key: str) -> int:
    """Anti-affinity binds no node that lacks the label."""
    by_shape = needs.selection.by_shape
    unlabelled = {shape: alike.size for shape, alike in by_shape.items()}
    for domains in needs.selection.domains(key) or ():
        for shape, nodes in domains.nodes:
            unlabelled[shape] -= nodes * domains.size
    return sum(needs.per_node(by_shape[shape].pool) * nodes for shape, nodes in unlabelled.items() if nodes)
