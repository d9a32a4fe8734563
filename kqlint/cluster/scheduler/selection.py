"""The nodes that a selector and node affinity pick, worked out once for all pods that pick alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.scheduler.selector_requirements import as_requirements, node_in_terms, node_meets
from kqlint.kube.labels import HOSTNAME
from kqlint.model.nodes import NodePools, Pool
from kqlint.text.values import Fields, Placeholder

Terms = Sequence[Fields]


class PoolSubset(NamedTuple):
    """Some nodes of the pool at `position`. Pools of one `build` have the same room and taints."""

    position: int
    build: int
    pool: Pool
    members: Sequence[int]


class IdenticalNodes(NamedTuple):
    """`size` nodes with the room and taints of `pool`, of which node number `first` is one."""

    pool: Pool
    size: int
    first: int


class Domains(NamedTuple):
    """`size` values of a label, each shared by the same number of nodes of each build."""

    nodes: tuple[tuple[int, int], ...]
    size: int


class Selection:
    """Nodes, grouped so that questions about room cost the same however many there are."""

    __slots__ = ("_domains", "builds", "shares")

    def __init__(self, shares: Sequence[PoolSubset]) -> None:
        self.shares = shares
        self.builds: dict[int, IdenticalNodes] = {}
        for share in shares:
            alike = self.builds.get(share.build) or IdenticalNodes(share.pool, 0, share.members[0])
            self.builds[share.build] = IdenticalNodes(alike.pool, alike.size + len(share.members), alike.first)
        self._domains: dict[tuple[str, frozenset[str]], tuple[Domains, ...] | None] = {}

    @property
    def size(self) -> int:
        return sum(alike.size for alike in self.builds.values())

    def domains(self, key: str, keys: frozenset[str] = frozenset()) -> tuple[Domains, ...] | None:
        """The nodes that have `key` and all `keys`, by the value of `key`. None where a value is unknown."""
        if (key, keys) not in self._domains:
            self._domains[key, keys] = _domains(self.shares, key, keys | {key})
        return self._domains[key, keys]


def select(node_pools: NodePools, selector: Mapping[str, str], *affinities: Terms) -> Selection:
    """The nodes that have the selector's labels, and match a term of each affinity."""
    selections = node_pools.derive(_selections)
    shape = (tuple(selector.items()), repr(affinities) if affinities else "")
    if shape not in selections:
        selections[shape] = Selection(list(_shares(node_pools, selector, affinities)))
    return selections[shape]


def node_named(node_pools: NodePools, name: str) -> tuple[Pool, int] | None:
    position, index = node_pools.derive(_nodes_by_name).get(name, (None, 0))
    return None if position is None else (node_pools.pools[position], index)


def _selections(_fleet: NodePools) -> dict[object, Selection]:
    return {}


def _shares(node_pools: NodePools, selector: Mapping[str, str], affinities: Sequence[Terms]) -> Iterator[PoolSubset]:
    requirements, builds = as_requirements(selector), node_pools.derive(_builds)
    singled_out = _singled_out(node_pools, [[{"matchExpressions": requirements}], *affinities])

    def picks(pool: Pool, index: int) -> bool:
        return node_meets(requirements, pool, index) and all(node_in_terms(each, pool, index) for each in affinities)

    pinned = type(selector.get(HOSTNAME)) is str and bool(singled_out)
    for position in singled_out if pinned else node_pools.may_have(selector):
        pool, named = node_pools.pools[position], singled_out.get(position, set())
        members: Sequence[int] = [index for index in sorted(named) if picks(pool, index)]
        other = next((index for index in range(pool.size) if index not in named), None)
        if other is not None and picks(pool, other):
            left_out = named.difference(members)
            members = [i for i in range(len(pool.node_names)) if i not in left_out] if left_out else range(pool.size)
        if members:
            yield PoolSubset(position, builds[position], pool, members)


def _singled_out(node_pools: NodePools, affinities: Sequence[Terms]) -> dict[int, set[int]]:
    """The nodes that are mentioned by name or hostname, by pool. The others of a pool stand or fall together."""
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


def _builds(node_pools: NodePools) -> list[int]:
    """For each pool, the position of the first with the same room and taints. A sketch is like no other."""
    first: dict[object, int] = {}
    return [
        position
        if pool.sketched
        else first.setdefault((frozenset(pool.allocatable.items()), repr(pool.taints), pool.cordoned), position)
        for position, pool in enumerate(node_pools.pools)
    ]


def _domains(shares: Sequence[PoolSubset], key: str, keys: frozenset[str]) -> tuple[Domains, ...] | None:
    by_value: dict[str, Counter[int]] = {}
    folded: Counter[tuple[tuple[int, int], ...]] = Counter()
    for share in shares:
        pool = share.pool
        shared_keys = keys - {HOSTNAME} if pool.own_hostnames else keys
        if any(pool.leaves_open(each) or type(pool.labels.get(each)) is Placeholder for each in shared_keys):
            return None
        if not shared_keys <= pool.labels.keys():
            continue
        if key in shared_keys:
            by_value.setdefault(pool.labels[key], Counter())[share.build] += len(share.members)
        else:
            folded[((share.build, 1),)] += len(share.members)
    folded.update(tuple(sorted(nodes.items())) for nodes in by_value.values())
    return tuple(Domains(nodes, size) for nodes, size in folded.items())
