"""Why the nodes that a pod selects take none of its pods, or too few: taints, cordons, room and host ports."""

from kqlint.cluster.scheduler.pod_requirements import CORDON, PodRequirements
from kqlint.cluster.scheduler.selection import IdenticalNodes, select
from kqlint.cluster.scheduler.wording import (
    allocatable_field,
    allocatable_fields,
    show_amount,
    show_nodes,
    show_pool,
    taint_fields,
)
from kqlint.kube.manifest import FieldRef
from kqlint.kube.quantity import show_quantity
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.requests import is_extended, request_field
from kqlint.kube.selectors import show_labels
from kqlint.kube.taints import show_taint
from kqlint.model.machines import is_accelerator
from kqlint.model.nodes import UNBOUNDED, NodePool, NodePools
from kqlint.text.values import Fields
from kqlint.text.words import closest, listed, plural, suggesting


def no_node_fault(needs: PodRequirements, opening: Message, node_pools: NodePools) -> Reason:
    """Why no selected node takes the pod: a taint if some node is big enough, else a resource or its size."""
    nodes = list(needs.selection.by_shape.values())
    nodes = [each for each in nodes if not needs.is_of_another_class(each.pool)] or nodes
    meant = [each for each in nodes if not _is_kept_for_accelerators(needs, each.pool)]
    nodes = meant if any(not needs.untolerated_taints(each.pool) for each in meant) else nodes
    big_enough = [each for each in nodes if needs.space_on(each.pool) > 0 and needs.within_limits(each.pool)]
    if big_enough:
        nearest = min(big_enough, key=lambda each: len(needs.untolerated_taints(each.pool)))
        return _taint_fault(needs, nearest, opening)
    for resource in needs.requests:
        if all(_lacks(needs, each.pool, resource) and not each.pool.allocatable_of(resource) for each in nodes):
            return _resource_fault(needs, resource, opening, node_pools)
    return _size_fault(needs, nodes, opening)


def too_few_nodes(needs: PodRequirements, running: int, opening: Message) -> Reason:
    nodes = needs.best_nodes()
    fitting = [each for each in nodes if needs.per_node(each.pool)]
    pod, size = needs.batch.pod, sum(each.size for each in fitting)
    pool = max(fitting, key=lambda each: each.size * needs.per_node(each.pool)).pool
    details = tuple(describe(needs, each) for each in nodes[:6]) if len(nodes) > 1 else ()
    if pool.declaration and needs.within_limits(pool) <= running:
        cause = f"the limits of {show_pool(pool)} allow no more"
        related = (pool.size_at,)
        return Reason("too-few-nodes", opening.because(cause), size_field(needs), "raise the limits", related, details)
    if needs.ports and any(needs.space_on(each.pool) > 1 for each in fitting):
        port = needs.ports[0]
        return Reason(
            "host-port-conflict",
            opening.because(
                f"each takes host port {port.number}, so a node holds one, and it can use {show_nodes(size)}"
            ),
            pod.at(*port.path),
            f"drop the host port, or run at most {plural(running, 'pod')} at once",
            needs.batch.size_at,
        )
    resource = _scarcest(needs, pool)
    each_needs = "" if resource == "pods" else f"each needs {_asked(needs, resource)} {resource}, and "
    each = () if resource == "pods" else (request_field(pod, resource, f"{_asked(needs, resource)} each"),)
    where = f"the {show_nodes(size)} that it can use"
    limits: tuple[FieldRef, ...] = ()
    for limited in fitting[:3]:
        if limited.pool.declaration:
            where = f"the {show_nodes(size)} that {listed(show_pool(each.pool) for each in fitting)} can have"
            limits += (limited.pool.size_at._replace(label=f"allows {show_nodes(limited.size)}"),)
    return Reason(
        "too-few-nodes",
        opening.because(f"{each_needs}there is room for no more on {where}"),
        size_field(needs),
        f"run at most {plural(running, 'pod')} at once, ask for less, or add nodes",
        (*each, *limits, *allocatable_fields(pool, resource)),
        details,
    )


def crowded_out(needs: PodRequirements, others: list[str], opening: Message) -> Reason:
    """The pods would fit alone, but the workload's other pod sets take the room."""
    nodes = show_nodes(needs.nodes_that_fit())
    limits = (each.pool.size_at for each in needs.best_nodes()[:3] if each.pool.declaration)
    return Reason(
        "too-few-nodes",
        opening.because(f"the pods of {listed(others)} leave too little room on the {nodes} that it can use"),
        size_field(needs),
        "run fewer pods, ask for less, or add nodes",
        tuple(at._replace(label="the pool's limit") for at in limits),
    )


def size_field(needs: PodRequirements) -> FieldRef:
    return needs.batch.size_at[0] if needs.batch.size_at else needs.batch.pod.at("spec")


def describe(needs: PodRequirements, nodes: IdenticalNodes) -> str:
    """One line on how many of the pods these nodes take, or why they take none."""
    pool = nodes.pool
    name = show_pool(pool, nodes.first)
    if pool.declaration:
        name += f", {'up to ' if nodes.size < UNBOUNDED else ''}{show_nodes(nodes.size)}"
    elif nodes.size > 1:
        name += f" and {nodes.size - 1} like it" if pool.node_names else f" ({show_nodes(nodes.size)})"
    if taints := needs.untolerated_taints(pool):
        return f"{name}: {'cordoned' if taints[0] is CORDON else f'taint {show_taint(taints[0])} is not tolerated'}"
    if not pool.sized:
        return f"{name}: of unknown size"
    resource = _scarcest(needs, pool)
    if needs.per_node(pool) != needs.per_node(pool.at_worst()):
        return f"{name}: room for at least {plural(needs.per_node(pool.at_worst()), 'pod')} on each node"
    if pods := needs.per_node(pool):
        each = " each" if nodes.size > 1 else ""
        return f"{name}: room for {plural(pods, 'pod')}{each}" if pods < 10**6 else f"{name}: room for all"
    return (
        f"{name}: has {show_amount(pool.allocatable_of(resource), resource)}, and a pod needs {_asked(needs, resource)}"
    )


def _is_kept_for_accelerators(needs: PodRequirements, pool: NodePool) -> bool:
    """A pod that asks for none is not meant for such a pool, however large its machines are."""
    has_accelerators = pool.machine is not None and any(map(is_accelerator, pool.machine.capacity))
    return has_accelerators and not any(map(is_accelerator, needs.requests)) and bool(needs.untolerated_taints(pool))


def _taint_fault(needs: PodRequirements, nodes: IdenticalNodes, opening: Message) -> Reason:
    pod, pool = needs.batch.pod, nodes.pool
    taints, example = needs.untolerated_taints(pool), show_pool(pool, nodes.first)
    if taints[0] is CORDON:
        return Reason(
            "node-cordoned",
            opening.because(f"{example}, which would suit it, is cordoned"),
            pod.at("spec", "nodeSelector") if pod.node_selector else pod.at("spec"),
            "uncordon the node, or select other nodes",
            (pool.at.manifest.at("spec", "unschedulable" if pool.at.manifest.known_kind == "Node" else "cordoned"),),
        )
    taint, key = taints[0], str(taints[0].get("key"))
    written = [i for i, each in enumerate(pod.tolerations) if pod.at("spec", "tolerations", i).value == each]
    keys = {pod.tolerations[index].get("key", ""): index for index in written}
    near = keys.get(key if key in keys else closest(key, keys))
    if near is not None and pod.at("spec", "tolerations", near).manifest is pod.owner:
        at = pod.at("spec", "tolerations", near, label="does not match the taint")
        help = f"change the toleration to {_toleration_for(taint)}"
    else:
        at = request_field(pod, key) if key in needs.requests else pod.at("spec", "tolerations")
        help = f"add the toleration {_toleration_for(taint)}"
        if needs.batch.flavors:
            help += ", here or to its flavor"
    where = f"{example}, which would suit it" if pool.declaration else "the nodes that would suit it"
    flavors = needs.batch.flavors if pool.declaration else ()
    in_flavors = (_nearest_toleration(each.at("spec", "tolerations"), key) for each in flavors)
    same_key = [each for each in needs.tolerations if each.get("key") == key]
    is_effect = any(each.get("effect") not in (None, "", taint.get("effect")) for each in same_key)
    part = "effect" if is_effect else "value" if same_key else "key"
    return Reason(
        "node-taint-not-tolerated",
        opening.because(f"it does not tolerate {listed(map(show_taint, taints))} on {where}"),
        at,
        help,
        (*taint_fields(pool, key, part, example), *in_flavors),
    )


def _nearest_toleration(tolerations: FieldRef, key: str) -> FieldRef:
    for index, each in enumerate(tolerations.value or ()):
        if each.get("key") == key:
            return tolerations.at(index, label="its flavor's toleration does not match the taint")
    return tolerations._replace(label="its flavor adds no such toleration")


def _toleration_for(taint: Fields) -> str:
    return f"{{key: {taint.get('key')}, operator: Exists, effect: {taint.get('effect')}}}"


def _resource_fault(needs: PodRequirements, resource: str, opening: Message, node_pools: NodePools) -> Reason:
    pod = needs.batch.pod
    pools = [each.pool for each in select(node_pools, {}).by_shape.values()]
    at = request_field(pod, resource)
    declared = [each.pool for each in needs.best_nodes() if each.pool.declaration]
    selected = tuple(at for pool in declared[:3] for at in allocatable_fields(pool, resource))
    if elsewhere := next((pool for pool in pools if pool.allocatable.get(resource)), None):
        return Reason(
            "resource-not-on-nodes",
            opening.because(f"it needs {resource}, which none of the nodes that it selects has{_in_pools(declared)}"),
            at,
            f"select nodes that have it, such as {show_pool(elsewhere)}",
            (*(pod.at("spec", "nodeSelector", key, label="selects the nodes") for key in pod.node_selector), *selected),
        )
    offered = {name: pool for pool in pools for name, amount in pool.allocatable.items() if amount}
    same_vendor = sorted(name for name in offered if is_extended(name) and name.split("/")[0] == resource.split("/")[0])
    meant = closest(resource, offered)
    if meant or same_vendor:
        help = suggesting(meant) if meant else f"did you mean {listed(same_vendor, 'or')}?"
    elif is_extended(resource):
        help = "install the device plugin that advertises it, or add nodes that have it"
    else:
        help = f"list {resource} in the nodes' allocatable resources, or do not ask for it"
    related = (allocatable_field(offered[meant], meant), *selected) if meant else selected
    cause = f"no node has any {resource}{_in_pools(declared)}"
    return Reason("resource-not-on-nodes", opening.because(cause), at, help, related)


def _in_pools(pools: list[NodePool]) -> str:
    return f", in {listed(dict.fromkeys(map(show_pool, pools)), 'or', most=3)}" if pools else ""


def _size_fault(needs: PodRequirements, nodes: list[IdenticalNodes], opening: Message) -> Reason:
    def nearness(each: IdenticalNodes) -> tuple[int, float]:
        short = [name for name in needs.requests if _lacks(needs, each.pool, name)]
        return -len(short), min((_most(each.pool, name) / needs.requests[name] for name in short), default=1.0)

    pod, nearest = needs.batch.pod, max(nodes, key=nearness)
    lacking = [name for name in needs.requests if _lacks(needs, nearest.pool, name)]
    resource = max(lacking, key=is_accelerator) if nearest.pool.declaration else lacking[0]
    most = show_quantity(_most(nearest.pool, resource), resource)
    anywhere = any(not _lacks(needs, each.pool, resource) for each in nodes)
    scope = f" with {show_labels(pod.node_selector)}" if pod.node_selector else ""
    scope += " that fits its other requests" if anywhere else ""
    if not anywhere:
        nearest = max(nodes, key=lambda each: _most(each.pool, resource))
        most = show_quantity(_most(nearest.pool, resource), resource)
    asked = show_amount(needs.requests[resource], resource)
    overhead = ("the RuntimeClass's overhead is included",) if resource in (pod.spec.get("overhead") or ()) else ()
    has, less = f"more than {most}", f"ask for at most {most} in each pod, or add larger nodes"
    if most == "0":
        has, less = "any", f"stop asking for {resource}, or add nodes that have all that one pod needs"
    cause = f"one pod needs {asked}, and no node{scope} has {has}"
    sources = allocatable_fields(nearest.pool, resource)
    if nearest.pool.declaration:
        also = " that fits its other requests" if anywhere else ""
        cause = f"one pod needs {asked}, and the largest node for it{also}, in {show_pool(nearest.pool)}, has {most}"
        sources = sources if nearest.pool.sized else (nearest.pool.size_at, nearest.pool.at)
        nodes = needs.best_nodes()
    return Reason(
        "pod-too-large",
        opening.because(cause),
        request_field(pod, resource),
        less,
        sources,
        (*overhead, *(describe(needs, each) for each in nodes[:6] if len(nodes) > 1)),
    )


def _most(pool: NodePool, resource: str) -> int:
    return min([pool.allocatable_of(resource), *(limit for name, limit in pool.limits if name == resource)])


def _lacks(needs: PodRequirements, pool: NodePool, resource: str) -> bool:
    return resource in needs.requests_of(pool) and _most(pool, resource) < needs.requests[resource]


def _scarcest(needs: PodRequirements, pool: NodePool) -> str:
    requests = needs.requests_of(pool)
    return min(requests, key=lambda resource: pool.allocatable_of(resource) // requests[resource], default="pods")


def _asked(needs: PodRequirements, resource: str) -> str:
    return show_quantity(needs.requests.get(resource, 0), resource)
