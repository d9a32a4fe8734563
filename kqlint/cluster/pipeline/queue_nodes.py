"""Flavors, ClusterQueues and declared pools against the nodes, with no workload in view."""

from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.evidence import is_tied, weigh_labels
from kqlint.cluster.scheduler.machines.named import label_fault
from kqlint.cluster.scheduler.node_pools import declared_pools, node_pools_in_view
from kqlint.cluster.scheduler.selected_labels import labels_of_flavor
from kqlint.cluster.scheduler.selection import IdenticalNodes, select
from kqlint.cluster.scheduler.selector_faults import flavor_fault
from kqlint.cluster.scheduler.wording import gpu_setup_fields, show_amount, show_nodes, show_pool
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.node_labels import NAMING_A_MACHINE
from kqlint.kube.quantity import ONE, UNLIMITED, is_bytes, parse_quantity, show_quantity
from kqlint.kube.reasons import Gap, Message, Notes, Reason, Step
from kqlint.model.flavors import read_flavor
from kqlint.model.machines import DISK, Catalog, is_accelerator
from kqlint.model.nodes import UNBOUNDED, NodePool, NodePools
from kqlint.model.queues import read_cluster_queue, read_cohort
from kqlint.text.words import listed

# A quota this many times what the nodes hold, or this large, was written to mean "no limit".
_MEANT_AS_UNLIMITED_RATIO = 50
_MEANT_AS_UNLIMITED_COUNT = 9_999 * ONE
_MEANT_AS_UNLIMITED_BYTES = 2**50 * ONE


def queue_node_remarks(manifest: Manifest, view: View) -> Notes:
    nodes = node_pools_in_view(manifest, view)
    if manifest.known_kind == "ResourceFlavor":
        pools = pools_of_flavor(manifest, view) if view.settings.explain else ()
        return (
            *_flavor_remarks(manifest, nodes, view),
            *(Step("schedule", f"its pods go to {each}") for each in pools),
        )
    if manifest.known_kind in ("ClusterQueue", "Cohort") and isinstance(nodes, NodePools):
        return tuple(_quota_remarks(manifest, nodes, view))
    return ()


def pool_remarks(manifest: Manifest, view: View) -> Notes:
    """A warning for a declared pool that can make no node, whether or not a pod needs it."""
    declarations = dict.fromkeys(pool.declaration for pool in declared_pools([manifest], view.settings))
    return tuple(each.problem.as_remark() for each in declarations if each and each.problem)


def pools_of_flavor(flavor: Manifest, view: View) -> tuple[str, ...]:
    """The pools whose nodes have the flavor's labels, each with its machine types and size."""
    nodes, labels = node_pools_in_view(flavor, view), read_flavor(flavor).labels
    if not isinstance(nodes, NodePools):
        return ()
    by_title: dict[str, list[NodePool]] = {}
    for subset in select(nodes, labels).subsets:
        pool = subset.pool
        chosen = pool.declaration.chosen if pool.declaration else ()
        if pool.partly_known and not any(pool.label_is_unknown(key) and key not in chosen for key in labels):
            by_title.setdefault(pool.declaration.title if pool.declaration else show_pool(pool), []).append(pool)
    return tuple(_pool_line(title, pools) for title, pools in by_title.items())


def _pool_line(title: str, pools: Sequence[NodePool]) -> str:
    size = max(pool.size for pool in pools)
    types = list(dict.fromkeys(pool.machine.name for pool in pools if pool.machine))
    facts = [listed(types, "or") if len(types) <= 3 else "many machine types"]
    facts.append(f"up to {show_nodes(size)}" if size < UNBOUNDED and len(types) <= 3 else "")
    return f"{title} ({', '.join(filter(None, facts))})" if any(facts) else title


def _flavor_remarks(flavor: Manifest, nodes: NodePools | Gap, view: View) -> Notes:
    fault = None
    if not NAMING_A_MACHINE.isdisjoint(read_flavor(flavor).labels) and (isinstance(nodes, Gap) or nodes.doubt):
        labels = labels_of_flavor(flavor.at("spec", "nodeLabels"))
        fault = label_fault(labels, Message(flavor.title, "matches no machine"), Catalog(view.settings.machine_types))
    if isinstance(nodes, NodePools) and nodes.pools and (fault is None or fault.doubt):
        fault = _fault_against_nodes(flavor, nodes) or fault
    if fault is None:
        return ()
    return (fault._replace(doubt="").as_remark("warning" if not fault.doubt and _is_used(flavor, view) else "note"),)


def _fault_against_nodes(flavor: Manifest, nodes: NodePools) -> Reason | None:
    labels = read_flavor(flavor).labels
    fault = flavor_fault(flavor.at("spec"), nodes)
    # A pool that is scaled to zero has the labels all the same.
    if fault is None or any(labels.items() <= pool.labels.items() for pool in nodes.empty):
        return None
    if not nodes.doubt or not nodes.declarations:
        return fault.doubted(nodes.doubt)
    weighed = weigh_labels(fault, [labels_of_flavor(flavor.at("spec", "nodeLabels"))], nodes)
    return weighed if isinstance(weighed, Reason) else None


def _is_used(flavor: Manifest, view: View) -> bool:
    groups = [
        *(group for queue in view.every("ClusterQueue", flavor).items for group in read_cluster_queue(queue).groups),
        *(group for cohort in view.every("Cohort", flavor).items for group in read_cohort(cohort).groups),
    ]
    return any(each.name == flavor.name for group in groups for each in group.flavors)


def _quota_remarks(queue: Manifest, nodes: NodePools, view: View) -> Iterator[Reason]:
    if nodes.doubt and not nodes.declarations:
        return
    groups = (read_cohort(queue) if queue.known_kind == "Cohort" else read_cluster_queue(queue)).groups
    for quotas in (quotas for group in groups for quotas in group.flavors):
        flavor = view.peek("ResourceFlavor", quotas.name, queue)
        if flavor is None or (nodes.doubt and not _has_only_declared_pools(flavor, nodes)):
            continue
        selected = list(select(nodes, read_flavor(flavor).labels).by_shape.values())
        has_devices = any(is_accelerator(resource) and quota.nominal for resource, quota in quotas.quotas.items())
        remarks = []
        for resource, quota in quotas.quotas.items() if selected else ():
            reason = _beyond_the_nodes(quota.at, flavor, selected)
            # Beside a quota of accelerators, one of cpu or memory is seldom what limits admission.
            is_binding = is_accelerator(resource) or not has_devices
            if reason:
                remarks.append(reason.as_remark("warning" if reason.related and is_binding else "note"))
        # Pools that are too small for the accelerators are too small for their cpu and memory for the same reason.
        yield from [each for each in remarks if each.severity == "warning"] or remarks


def _has_only_declared_pools(flavor: Manifest, nodes: NodePools) -> bool:
    return any(is_tied(label, nodes) for label in labels_of_flavor(flavor.at("spec", "nodeLabels")))


def _beyond_the_nodes(entry: FieldRef, flavor: Manifest, nodes: Sequence[IdenticalNodes]) -> Reason | None:
    """A resource that the nodes lack altogether may be one that only Kueue counts, such as credits."""
    resource, quota = entry.value.get("name", ""), parse_quantity(entry.value.get("nominalQuota", 0)) or 0
    # The machine types of one declaration share its limits, so only the one that holds the most counts.
    largest: dict[object, IdenticalNodes] = {}
    for each in sorted(nodes, key=lambda each: _held(each, resource)):
        largest[each.pool.declaration or object()] = each
    held = sum(_held(each, resource) for each in largest.values())
    unlimited = _MEANT_AS_UNLIMITED_BYTES if is_bytes(resource) else _MEANT_AS_UNLIMITED_COUNT
    if not held < quota < min(unlimited, held * _MEANT_AS_UNLIMITED_RATIO):
        return None
    holding = [each for each in largest.values() if _held(each, resource)]
    where = f"on that flavor's {show_nodes(sum(each.size for each in largest.values()))}"
    related = tuple(
        each.pool.size_at._replace(label=f"allows {show_nodes(each.size)}")
        for each in holding[:3]
        if each.pool.declaration
    )
    if related:
        related += tuple(gpu_setup_fields(holding[0].pool, resource))
        where = f"that {listed(show_pool(each.pool) for each in holding)} can hold"
    cause = f"its quota of {show_amount(quota, resource)} in flavor {flavor.name} is more than the "
    cause += f"{show_quantity(held, resource)} {where}"
    message = Message(entry.manifest.title, "may admit pods that find no node", cause)
    help = f"lower the quota to {show_quantity(held, resource)}, or add nodes"
    return Reason("quota-beyond-nodes", message, entry.at("nominalQuota"), help, related)


def _held(nodes: IdenticalNodes, resource: str) -> int:
    """Of a declared machine all the cpu and memory count: quotas are often written as multiples of those."""
    pool = nodes.pool
    if pool.machine and resource in ("cpu", "memory"):
        return nodes.size * pool.machine.capacity[resource]
    if pool.machine and resource == DISK:
        return UNLIMITED
    return min(
        [nodes.size * pool.allocatable_of(resource), *(limit for name, limit in pool.limits if name == resource)]
    )
