"""The nodes that an object can see: Nodes, Karpenter NodePools, and the pools of the config or a snapshot."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.cluster.view import Listing, Settings, View
from kqlint.kube.kinds import NODE_GROUP
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import UNLIMITED, amounts, counted
from kqlint.kube.reasons import Gap
from kqlint.kube.requests import Amounts
from kqlint.kube.unknowns import is_unknown
from kqlint.model.nodes import KARPENTER_POOL, UNBOUNDED, NodePool, NodePools
from kqlint.text.values import Fields, Placeholder, dig

NO_NODES_IN_VIEW = Gap(
    "no nodes are in view, so pods were not fitted to nodes",
    "commit the output of `kqlint snapshot`, or describe `nodePools` in .kqlint.yaml",
)
_AUTOSCALED = "an autoscaler may add other nodes; describe them under `nodePools` in .kqlint.yaml"
_SAMPLED = "the cluster may have nodes that are not in view; if not, add Node to `complete` in .kqlint.yaml"


def node_pools_in_view(referrer: Manifest, view: View) -> NodePools | Gap:
    return view.shared(_node_pools, referrer)


def _node_pools(referrer: Manifest, view: View) -> NodePools | Gap:
    nodes, groups, node_pools = (
        view.every("Node", referrer),
        view.every(NODE_GROUP, referrer),
        view.every("NodePool", referrer),
    )
    settings = view.settings
    assembled = nodes.derive(_assembled)
    key = (groups, node_pools, settings.closed_world, settings.autoscaled)
    if key not in assembled:
        assembled[key] = _assemble(nodes, groups, node_pools, settings)
    return assembled[key]


def _assembled(_nodes: Listing) -> dict[object, NodePools | Gap]:
    return {}


def _assemble(nodes: Listing, groups: Listing, node_pools: Listing, settings: Settings) -> NodePools | Gap:
    complete = settings.closed_world or nodes.complete or bool(groups.items)
    pools = (*_fold(nodes.items, complete), *map(_read_group, groups.items), *map(_read_node_pool, node_pools.items))
    if settings.autoscaled and not any(pool.partly_known for pool in pools):
        return NodePools(pools, _AUTOSCALED)
    if complete:
        return NodePools(tuple(pool for pool in pools if pool.size > 0))
    return NodePools(pools, _SAMPLED, incomplete=True) if pools else NO_NODES_IN_VIEW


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


def _read_node_pool(node_pool: Manifest) -> NodePool:
    """Startup taints are left out: they go once the node is up."""
    template = dig(node_pool.spec, "template")
    labels = _labels(dig(template, "metadata", "labels")) | {KARPENTER_POOL: node_pool.name}
    requirements = [_requirement(each) for each in _entries(dig(template, "spec", "requirements"))]
    fixed = {each["key"]: each["values"][0] for each in requirements if _fixes_a_label(each)}
    replicas = node_pool.spec.get("replicas")
    return NodePool(
        node_pool.name,
        max(0, min(replicas, UNBOUNDED)) if isinstance(replicas, int) else UNBOUNDED,
        fixed | labels,
        _entries(dig(template, "spec", "taints")),
        {},
        node_pool.at("spec", "template"),
        partly_known=True,
        sized=False,
        requirements=tuple(requirements),
        limits=tuple(_amounts(node_pool.spec.get("limits")).items()),
    )


def _requirement(written: Fields) -> Fields:
    """Karpenter's own operators, such as Gte, say no more here than that the label exists."""
    operator, values = written.get("operator"), written.get("values")
    known = operator in ("In", "NotIn", "DoesNotExist", "Gt", "Lt") and isinstance(values or [], list)
    return {
        "key": _text(written.get("key")),
        "operator": operator if known else "Exists",
        "values": [_text(value) for value in values or ()] if known else [],
    }


def _fixes_a_label(requirement: Fields) -> bool:
    return bool(requirement["operator"] == "In") and len(requirement["values"]) == 1


def _text(value: object) -> str:
    """No schema has checked a NodePool, so a value may be of any type."""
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
