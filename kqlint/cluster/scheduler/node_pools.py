"""The nodes that an object can see: Nodes, the pools of the config or a snapshot, and declared pools."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.cluster.view import Infrastructure, Listing, Settings, View
from kqlint.kube.kinds import DECLARED_CLUSTER, NODE_GROUP
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import UNLIMITED, amounts, counted
from kqlint.kube.reasons import Gap
from kqlint.kube.requests import Amounts
from kqlint.kube.unknowns import is_unknown
from kqlint.model.machines import Catalog
from kqlint.model.nodes import UNBOUNDED, NodePool, NodePools
from kqlint.model.pools.declaration import UNKNOWN_LABEL, UNKNOWN_MACHINE, UNKNOWN_POOL, UNKNOWN_RESOURCE
from kqlint.text.values import Fields, Placeholder, dig

NO_NODES_IN_VIEW = Gap(
    "no nodes are in view, so pods were not fitted to nodes",
    "commit the output of `kqlint snapshot`, or describe `nodePools` in .kqlint.yaml",
)
NOT_TIED = Gap(
    "a pod fits none of the declared node pools, and may be meant for other nodes",
    "if they are all the nodes, add Node to `complete` in .kqlint.yaml",
)
# The gaps that leave nothing open but the nodes.
NODE_GAPS = (NO_NODES_IN_VIEW, NOT_TIED, UNKNOWN_LABEL, UNKNOWN_MACHINE, UNKNOWN_POOL, UNKNOWN_RESOURCE)

_AUTOSCALED = "an autoscaler may add other nodes; describe them under `nodePools` in .kqlint.yaml"
_INCOMPLETE = "the cluster may have nodes that are not in view; if not, add Node to `complete` in .kqlint.yaml"
_IN_CLUSTER_KINDS = ("NodePool", "EC2NodeClass", "ComputeClass")


def node_pools_in_view(referrer: Manifest, view: View) -> NodePools | Gap:
    return view.shared(_node_pools, referrer)


def declared_pools(manifests: Sequence[Manifest], settings: Settings, is_one_cluster: bool = False) -> list[NodePool]:
    if not manifests:
        return []
    from kqlint.model.pools.cluster import read_pools

    return read_pools(
        manifests,
        settings.machine_types,
        settings.gpu_setup,
        has_every_node_class=settings.has_every_node_pool,
        is_one_cluster=is_one_cluster,
    )


def _node_pools(referrer: Manifest, view: View) -> NodePools | Gap:
    nodes, groups, settings = view.every("Node", referrer), view.every(NODE_GROUP, referrer), view.settings
    in_cluster = tuple(each for kind in _IN_CLUSTER_KINDS for each in view.every(kind, referrer).items)
    # The config, and a snapshot of a cluster that cannot grow, win over what Terraform and eksctl declare.
    is_settled = any(group.spec.get("sketched") for group in groups.items) or (groups.items and not settings.autoscaled)
    infrastructure = Infrastructure() if is_settled else view.infrastructure(referrer)
    assembled = nodes.derive(_assembled)
    key = (groups, in_cluster, infrastructure, settings.closed_world, settings.autoscaled)
    if key not in assembled:
        assembled[key] = _assemble(nodes, groups, in_cluster, infrastructure, settings)
    return assembled[key]


def _assembled(_nodes: Listing) -> dict[object, NodePools | Gap]:
    return {}


def _assemble(
    nodes: Listing, groups: Listing, in_cluster: Sequence[Manifest], infrastructure: Infrastructure, settings: Settings
) -> NodePools | Gap:
    complete = settings.closed_world or nodes.complete or bool(groups.items)
    is_whole = not infrastructure.is_ambiguous and not settings.has_unread_pools
    declared = declared_pools((*infrastructure.manifests, *in_cluster), settings, is_whole)
    pools = (*_fold(nodes.items, complete), *map(_read_group, groups.items), *declared)
    if settings.autoscaled and (pools or complete):
        found = NodePools(pools, _AUTOSCALED)
    elif complete:
        found = NodePools(pools)
    elif pools:
        found = NodePools(pools, _INCOMPLETE, incomplete=True)
    else:
        return NO_NODES_IN_VIEW
    found.catalog = Catalog(settings.machine_types)
    _add_cluster_facts(found, infrastructure)
    found.has_every_node_pool = settings.has_every_node_pool
    lacks_node_pools = settings.mentions_karpenter and not any(each.known_kind == "NodePool" for each in in_cluster)
    if lacks_node_pools or settings.has_unread_pools:
        found.has_every_pool = False
    return found


def _add_cluster_facts(nodes: NodePools, infrastructure: Infrastructure) -> None:
    if infrastructure.is_ambiguous:
        unsure = set(infrastructure.manifests)
        nodes.own_declarations = tuple(each for each in nodes.declarations if each.at.manifest not in unsure)
        return
    clusters = [each for each in infrastructure.manifests if each.known_kind == DECLARED_CLUSTER]
    gke = [each for each in clusters if each.spec.get("platform") == "gke"]
    nodes.has_every_pool = bool(clusters) and not any(each.gap for each in nodes.declarations)
    nodes.auto_provisions = any(each.spec.get("autopilot") or each.spec.get("autoProvisioning") for each in gke)
    if gke and all(each.spec.get("autopilot") is True for each in clusters):
        nodes.autopilot = gke[0].at("spec", "autopilot")


def _fold(nodes: Sequence[Manifest], complete: bool) -> Iterator[NodePool]:
    """Groups identical Nodes into pools.

    Unless the Nodes are `complete`, one with no status is only there to set labels, and the rest of it is unknown.
    """
    hostnames = Counter(_labels(node.labels).get(HOSTNAME) for node in nodes)
    alike: dict[object, list[NodePool]] = {}
    for node in nodes:
        pool = _read_node(
            node,
            hostnames,
            described=(complete or "status" in node.data) and not is_unknown(node.at("status", "allocatable")),
        )
        traits = (frozenset(pool.labels.items()), repr(pool.taints), frozenset(pool.allocatable.items()))
        alike.setdefault((traits, pool.cordoned, pool.ready, pool.own_hostnames, pool.sized), []).append(pool)
    for members in alike.values():
        names = tuple(member.name for member in members)
        own = tuple(hostname for member in members for hostname in member.hostnames)
        yield members[0]._replace(size=len(members), node_names=names, hostnames=() if own == names else own)


def _read_node(node: Manifest, hostnames: Counter[str | None], described: bool) -> NodePool:
    labels = _labels(node.labels)
    own_hostname = HOSTNAME in labels and hostnames[labels[HOSTNAME]] == 1
    hostname = (labels.pop(HOSTNAME),) if own_hostname else ()
    conditions = _entries(dig(node.data, "status", "conditions"))
    return NodePool(
        node.name,
        1,
        labels,
        _entries(node.spec.get("taints")),
        _amounts(dig(node.data, "status", "allocatable") or dig(node.data, "status", "capacity")),
        node.at(),
        cordoned=node.spec.get("unschedulable") is True,
        ready=all(each.get("status") == "True" for each in conditions if each.get("type") == "Ready"),
        partly_known=not described,
        own_hostnames=own_hostname,
        hostnames=hostname,
        sized=described,
    )


def _read_group(group: Manifest) -> NodePool:
    spec = group.spec
    labels, size, partly_known = _labels(spec.get("labels")), spec.get("size"), bool(spec.get("sketched"))
    return NodePool(
        group.name,
        min(size, UNBOUNDED) if isinstance(size, int) else UNBOUNDED,
        labels,
        _entries(spec.get("taints")),
        _amounts(spec.get("allocatable")),
        group.at("spec"),
        node_names=tuple(map(str, spec.get("nodeNames") or ())),
        cordoned=bool(spec.get("cordoned")),
        ready=spec.get("ready") is not False,
        partly_known=partly_known,
        own_hostnames=HOSTNAME not in labels,
        sized=not partly_known or bool(spec.get("allocatable")),
    )


def _text(value: object) -> str:
    """No schema has checked a Node, so a value may be of any type."""
    return value if isinstance(value, str) else Placeholder(value)


def _labels(written: object) -> dict[str, str]:
    return {key: _text(value) for key, value in written.items()} if isinstance(written, dict) else {}


def _entries(written: object) -> tuple[Fields, ...]:
    return tuple(each for each in written if isinstance(each, dict)) if isinstance(written, list) else ()


def _amounts(written: object) -> Amounts:
    if not isinstance(written, dict):
        return {}
    scalars = {name: value for name, value in written.items() if isinstance(value, str | int | float)}
    return {name: counted(name, amount) for name, amount in amounts(scalars, UNLIMITED).items()}
