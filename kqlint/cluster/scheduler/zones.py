"""A rule about zones among a batch's own pods, on declared pools that do not say which zone each node is in."""

from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.proof import least_size, unknown_about
from kqlint.cluster.scheduler.selection import IdenticalNodes
from kqlint.kube.node_labels import KARPENTER_POOL, ZONE
from kqlint.model.nodes import NodePool


def fits_in_one_zone(needs: PodRequirements) -> bool:
    """Whether one node holds all the pods, or a pool that has one zone, or one whose zone Karpenter picks for them."""
    pods = needs.batch.size
    for nodes in _known_nodes(needs):
        pool = nodes.pool
        is_in_one_zone = ZONE in pool.labels or KARPENTER_POOL in pool.labels
        if needs.per_node(pool.at_worst()) * (least_size(nodes) if is_in_one_zone else 1) >= pods:
            return True
    return False


def spreads_over_zones(needs: PodRequirements) -> bool:
    """Whether a pool has a node for each pod, in every zone that the scheduler compares.

    A pool's nodes are balanced over its own zones. Other pools that the pods select may add zones which it lacks.
    """
    titles = {each.pool.declaration and each.pool.declaration.title for each in needs.selection.by_shape.values()}
    return any(
        least_size(nodes) >= needs.batch.size and (len(titles) == 1 or _takes_any_zone(nodes.pool))
        for nodes in _known_nodes(needs)
    )


def _known_nodes(needs: PodRequirements) -> list[IdenticalNodes]:
    declared = (each for each in needs.selection.by_shape.values() if each.pool.declaration)
    return [each for each in declared if needs.per_node(each.pool.at_worst()) and not unknown_about(needs, each.pool)]


def _takes_any_zone(pool: NodePool) -> bool:
    return KARPENTER_POOL in pool.labels and all(each["key"] != ZONE for each in pool.requirements)
