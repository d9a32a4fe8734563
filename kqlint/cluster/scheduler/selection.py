"""The nodes that a selector and node affinity pick, worked out once for all pods that pick alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.scheduler.selector_requirements import as_requirements, node_in_terms, node_meets
from kqlint.kube.labels import HOSTNAME
from kqlint.model.nodes import NodePool, NodePools
from kqlint.text.values import Fields, Placeholder

Terms = Sequence[Fields]


class PoolSubset(NamedTuple):
    """The selected nodes of the pool at `position`. Pools of one `shape` have the same allocatable and taints."""

    position: int
    shape: int
    pool: NodePool
    members: Sequence[int]


class IdenticalNodes(NamedTuple):
    """`size` nodes with the room and taints of `pool`, of which node number `first` is one."""

    pool: NodePool
    size: int
    first: int


class Domains(NamedTuple):
    """`size` topology domains that are alike. `nodes` gives each one's number of nodes of each shape."""

    nodes: tuple[tuple[int, int], ...]
    size: int


class Selection:
    """The selected nodes, grouped by shape so that fitting costs the same however many there are."""

    __slots__ = ("_domains", "by_shape", "subsets")

    def __init__(self, subsets: Sequence[PoolSubset]) -> None:
        self.subsets = subsets
        self.by_shape: dict[int, IdenticalNodes] = {}
        for subset in subsets:
            alike = self.by_shape.get(subset.shape) or IdenticalNodes(subset.pool, 0, subset.members[0])
            self.by_shape[subset.shape] = IdenticalNodes(alike.pool, alike.size + len(subset.members), alike.first)
        self._domains: dict[tuple[str, frozenset[str]], tuple[Domains, ...] | None] = {}

    @property
    def size(self) -> int:
        return sum(alike.size for alike in self.by_shape.values())

    def domains(self, key: str, keys: frozenset[str] = frozenset()) -> tuple[Domains, ...] | None:
        """The nodes that have `key` and all `keys`, by the value of `key`. None where a value is unknown."""
        if (key, keys) not in self._domains:
            self._domains[key, keys] = _domains(self.subsets, key, keys | {key})
        return self._domains[key, keys]


def select(node_pools: NodePools, selector: Mapping[str, str], *affinities: Terms) -> Selection:
    """The nodes that have the selector's labels, and match a term of each affinity."""
    selections = node_pools.derive(_selections)
    shape = (tuple(selector.items()), repr(affinities) if affinities else "")
    if shape not in selections:
        selections[shape] = Selection(list(_subsets(node_pools, selector, affinities)))
    return selections[shape]


def node_named(node_pools: NodePools, name: str) -> tuple[NodePool, int] | None:
    position, index = node_pools.derive(_nodes_by_name).get(name, (None, 0))
    return None if position is None else (node_pools.pools[position], index)


def _selections(_node_pools: NodePools) -> dict[object, Selection]:
    return {}


def _subsets(node_pools: NodePools, selector: Mapping[str, str], affinities: Sequence[Terms]) -> Iterator[PoolSubset]:
    requirements, by_shape = as_requirements(selector), node_pools.derive(_shapes)
    named_nodes = _named_nodes(node_pools, [[{"matchExpressions": requirements}], *affinities])

    def picks(pool: NodePool, index: int) -> bool:
        return node_meets(requirements, pool, index) and all(node_in_terms(each, pool, index) for each in affinities)

    pinned = type(selector.get(HOSTNAME)) is str and bool(named_nodes)
    taken: set[int] = set()
    for position in named_nodes if pinned else node_pools.candidates(selector):
        pool, named = node_pools.pools[position], named_nodes.get(position, set())
        # Of a declaration's machine types that are alike, one stands for all.
        if pool.declaration and by_shape[position] in taken:
            continue
        members: Sequence[int] = [index for index in sorted(named) if picks(pool, index)]
        other = next((index for index in range(pool.size) if index not in named), None)
        if other is not None and picks(pool, other):
            left_out = named.difference(members)
            members = [i for i in range(len(pool.node_names)) if i not in left_out] if left_out else range(pool.size)
        if members:
            taken.add(by_shape[position])
            yield PoolSubset(position, by_shape[position], pool, members)


def _named_nodes(node_pools: NodePools, affinities: Sequence[Terms]) -> dict[int, set[int]]:
    """The nodes that the terms mention by name or hostname, by pool. A pool's other nodes all match alike."""
    found: dict[int, set[int]] = {}
    for term in (term for terms in affinities for term in terms):
        hostnames = [each for each in term.get("matchExpressions") or () if each.get("key") == HOSTNAME]
        for requirements, index in ((hostnames, _nodes_by_hostname), (term.get("matchFields") or (), _nodes_by_name)):
            for value in (value for each in requirements for value in each.get("values") or ()):
                if place := node_pools.derive(index).get(value):
                    found.setdefault(place[0], set()).add(place[1])
    return found


def _nodes_by_name(node_pools: NodePools) -> dict[str, tuple[int, int]]:
    return {
        name: (position, index)
        for position, pool in enumerate(node_pools.pools)
        for index, name in enumerate(pool.node_names[: pool.size])
    }


def _nodes_by_hostname(node_pools: NodePools) -> dict[str, tuple[int, int]]:
    return {
        hostname: (position, index)
        for position, pool in enumerate(node_pools.pools)
        if pool.own_hostnames
        for index, hostname in enumerate((pool.hostnames or pool.node_names)[: pool.size])
    }


def _shapes(node_pools: NodePools) -> list[int]:
    """Each pool's shape: the position of the first pool with the same allocatable and taints.

    A partly known pool shares its shape only with other machine types of its declaration.
    """
    first: dict[object, int] = {}
    shapes = []
    for position, pool in enumerate(node_pools.pools):
        if pool.machine:
            own = (pool.declaration, frozenset(pool.allocatable.items()), pool.size, len(pool.taints))
            shapes.append(first.setdefault(own, position))
        elif pool.partly_known:
            shapes.append(position)
        else:
            traits = (frozenset(pool.allocatable.items()), repr(pool.taints), pool.cordoned)
            shapes.append(first.setdefault(traits, position))
    return shapes


def _domains(subsets: Sequence[PoolSubset], key: str, keys: frozenset[str]) -> tuple[Domains, ...] | None:
    by_value: dict[str, Counter[int]] = {}
    folded: Counter[tuple[tuple[int, int], ...]] = Counter()
    for subset in subsets:
        pool = subset.pool
        shared_keys = keys - {HOSTNAME} if pool.own_hostnames else keys
        if any(pool.label_is_unknown(each) or type(pool.labels.get(each)) is Placeholder for each in shared_keys):
            return None
        if not shared_keys <= pool.labels.keys():
            continue
        if key in shared_keys:
            by_value.setdefault(pool.labels[key], Counter())[subset.shape] += len(subset.members)
        else:
            folded[((subset.shape, 1),)] += len(subset.members)
    folded.update(tuple(sorted(nodes.items())) for nodes in by_value.values())
    return tuple(Domains(nodes, size) for nodes, size in folded.items())
