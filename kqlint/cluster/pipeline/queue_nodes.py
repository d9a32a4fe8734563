"""Flavors and ClusterQueues against the nodes, with no workload in view."""

from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.node_pools import node_pools_in_view
from kqlint.cluster.scheduler.selection import IdenticalNodes, select
from kqlint.cluster.scheduler.selector_faults import flavor_fault
from kqlint.cluster.scheduler.wording import show_amount, show_nodes
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE, is_bytes, parse_quantity, show_quantity
from kqlint.kube.reasons import Notes, Reason
from kqlint.model.nodes import NodePools
from kqlint.text.values import dig

# A quota this many times what the nodes hold, or this large, was written to mean "no limit".
_MEANT_AS_UNLIMITED_RATIO = 50
_MEANT_AS_UNLIMITED_COUNT = 9_999 * ONE
_MEANT_AS_UNLIMITED_BYTES = 2**50 * ONE


def queue_node_remarks(manifest: Manifest, view: View) -> Notes:
    nodes = node_pools_in_view(manifest, view)
    if not isinstance(nodes, NodePools) or not nodes.pools:
        return ()
    if manifest.known_kind == "ResourceFlavor" and manifest.spec.get("nodeLabels"):
        return _flavor_remarks(manifest, nodes)
    if manifest.known_kind in ("ClusterQueue", "Cohort") and not nodes.doubt:
        return tuple(_quota_remarks(manifest, nodes, view))
    return ()


def _flavor_remarks(flavor: Manifest, nodes: NodePools) -> Notes:
    fault = flavor_fault(flavor.at("spec"), nodes)
    return (fault.as_remark("note" if nodes.doubt else "warning"),) if fault else ()


def _quota_remarks(queue: Manifest, nodes: NodePools, view: View) -> Iterator[Reason]:
    for group_index, group in enumerate(queue.spec.get("resourceGroups") or ()):
        for flavor_index, quotas in enumerate(group.get("flavors") or ()):
            flavor = view.peek("ResourceFlavor", quotas.get("name", ""), queue)
            if flavor is None:
                continue
            selected = list(select(nodes, dig(flavor.spec, "nodeLabels") or {}).by_shape.values())
            resources = queue.at("spec", "resourceGroups", group_index, "flavors", flavor_index, "resources")
            for index in range(len(resources.value or ()) if selected else 0):
                yield from _beyond_the_nodes(resources.at(index), flavor, selected)


def _beyond_the_nodes(entry: FieldRef, flavor: Manifest, nodes: Sequence[IdenticalNodes]) -> Iterator[Reason]:
    """A resource that the nodes lack altogether may be one that only Kueue counts, such as credits."""
    resource, quota = entry.value.get("name", ""), parse_quantity(entry.value.get("nominalQuota", 0)) or 0
    held = sum(each.size * each.pool.allocatable_of(resource) for each in nodes)
    unlimited = _MEANT_AS_UNLIMITED_BYTES if is_bytes(resource) else _MEANT_AS_UNLIMITED_COUNT
    if held < quota < min(unlimited, held * _MEANT_AS_UNLIMITED_RATIO):
        yield Reason(
            "quota-beyond-nodes",
            f"{entry.manifest.title} may admit pods that find no node: its quota of {show_amount(quota, resource)} "
            f"in flavor {flavor.name} is more than the {show_quantity(held, resource)} "
            f"on that flavor's {show_nodes(sum(each.size for each in nodes))}",
            entry.at("nominalQuota"),
            f"lower the quota to {show_quantity(held, resource)}, or add nodes",
        ).as_remark("note")
