"""Causes that only declared pools have: a pool that can make no node, and the room that a node keeps back."""

from kqlint.cluster.scheduler.pod_requirements import PodRequirements, selection_for
from kqlint.cluster.scheduler.wording import show_pool
from kqlint.kube.reasons import Message, Reason
from kqlint.model.nodes import NodePool, NodePools

RESERVATION_VARIES = "how much a node keeps back varies with its image and settings"


def empty_pool_fault(needs: PodRequirements, opening: Message, nodes: NodePools) -> Reason | None:
    """Blames a pool that would take the pod if it could have a node."""
    pod = needs.batch.pod
    selection = selection_for(pod, pod.node_selector, needs.profile, nodes.derive(_with_one_node_each))
    pools = [each.pool for each in selection.by_shape.values() if _could_hold(needs, each.pool)]
    pool = min(pools, key=lambda each: each.allocatable_of("cpu"), default=None)
    if pool is None or pool.declaration is None:
        return None
    declaration, at = pool.declaration, pod.at("spec", "nodeSelector") if pod.node_selector else pod.at("spec")
    if problem := declaration.problem:
        cause = f"{declaration.title} can make no node, as {problem.cause}"
        reason = Reason(problem.rule, opening.because(cause), at, problem.help, (problem.at, *problem.related))
        return reason.doubted(problem.doubt)
    related = (pool.size_at._replace(label="the pool's limit"),)
    if str(pool.size_at.value) == "0":
        cause = f"{declaration.title} is limited to zero, so it makes no node"
        return Reason("too-few-nodes", opening.because(cause), at, "raise the limit", related).as_warning()
    cause = f"the smallest node that would hold it, in {show_pool(pool)}, is more than that pool's limits allow"
    return Reason("too-few-nodes", opening.because(cause), at, "raise the limits, or ask for less", related)


def fits_but_for_reservation(needs: PodRequirements) -> bool:
    """Whether some machine that it may use has more cpu and memory than the pod asks for, and enough of the rest."""
    pools = (each.pool for each in needs.selection.by_shape.values() if not needs.untolerated_taints(each.pool))
    return any(needs.space_on(pool.unreserved()) > 0 for pool in pools if pool.machine)


def _with_one_node_each(nodes: NodePools) -> NodePools:
    return NodePools(tuple(pool._replace(size=1, limits=()) for pool in nodes.empty))


def _could_hold(needs: PodRequirements, pool: NodePool) -> bool:
    """What an impossible pool was meant to hold is not known."""
    return bool(pool.declaration and pool.declaration.problem) or needs.space_on(pool) > 0
