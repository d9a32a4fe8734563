"""The nodes of one flavor, arranged by the levels of its Topology."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.selectors import may_equal
from kqlint.model.flavors import Flavor
from kqlint.model.nodes import NodePool, NodePools
from kqlint.model.queues import read_levels
from kqlint.text.values import Placeholder

UNDESCRIBED = Gap(
    "the racks or sizes of some nodes are not known, so topology-aware scheduling was not judged",
    "commit the output of `kqlint snapshot`",
)


class Leaves(NamedTuple):
    """Domains of the lowest level that are alike and next to one another by name.

    Either they are the nodes `start` to `stop` of one pool, numbered by hostname in `order`, or it is a single domain
    that sums whole pools. `values` lack the hostname in the first case. `row` is its key in a NodeUsage.
    """

    values: tuple[str, ...]
    row: object
    start: int
    stop: int
    pools: tuple[NodePool, ...]
    order: Sequence[int] | None = None

    def allocatable(self, resource: str) -> int:
        if self.order is not None:
            return self.pools[0].allocatable_of(resource)
        return sum(pool.allocatable_of(resource) * pool.size for pool in self.pools)

    def hostname(self, number: int) -> str:
        """A Placeholder where the pool does not name its nodes."""
        return _hostname(self.pools[0], self.order[number] if self.order else 0)


class Tree(NamedTuple):
    """`rows` holds the leaves by their parent domain. `unlabelled` counts nodes by the level that they lack.

    `memory` keeps what was worked out from the tree, for the next workload.
    """

    levels: tuple[str, ...]
    rows: dict[tuple[str, ...], list[Leaves]]
    unlabelled: dict[str, int]
    unavailable: int
    memory: dict[Any, Any]

    @property
    def by_host(self) -> bool:
        return self.levels[-1] == HOSTNAME


def tree_of(flavor: Flavor, topology: Manifest, node_pools: NodePools) -> Tree | Gap:
    trees = node_pools.derive(_trees)
    if (flavor.manifest, topology) not in trees:
        trees[flavor.manifest, topology] = _build(flavor, topology, node_pools)
    return trees[flavor.manifest, topology]


def _trees(_node_pools: NodePools) -> dict[tuple[Manifest, Manifest], Tree | Gap]:
    return {}


def _build(flavor: Flavor, topology: Manifest, node_pools: NodePools) -> Tree | Gap:
    levels = read_levels(topology)
    if not levels or topology.unknown_paths or Placeholder in map(type, (*levels, *flavor.labels)):
        return PLACEHOLDER_GAP
    if node_pools.declarations and node_pools.incomplete:
        return UNDESCRIBED
    members: dict[tuple[str, ...], list[tuple[int, NodePool]]] = {}
    unlabelled: dict[str, int] = {}
    unavailable = 0
    for position in node_pools.candidates(flavor.labels):
        pool = node_pools.pools[position]
        if not _may_belong(pool, flavor):
            continue
        shared = [level for level in levels if level != HOSTNAME or not pool.own_hostnames]
        missing = next((level for level in shared if level not in pool.labels), None)
        if pool.cordoned or not pool.ready:
            unavailable += pool.size
        elif (missing and pool.partly_known) or not pool.sized or pool.declaration:
            return UNDESCRIBED
        elif missing:
            unlabelled[missing] = unlabelled.get(missing, 0) + pool.size
        else:
            members.setdefault(tuple(pool.labels[level] for level in shared), []).append((position, pool))
    rows: dict[tuple[str, ...], list[Leaves]] = {}
    for values, pools in members.items():
        if len(values) < len(levels):
            rows.setdefault(values, []).extend(_hosts(values, pools, flavor.labels.get(HOSTNAME)))
        else:
            whole = Leaves(values, (flavor.manifest, values), 0, 1, tuple(pool for _, pool in pools))
            rows.setdefault(values[:-1], []).append(whole)
    return Tree(levels, {values: row for values, row in rows.items() if row}, unlabelled, unavailable, {})


def _may_belong(pool: NodePool, flavor: Flavor) -> bool:
    return all(
        may_equal(value, pool.labels.get(key)) or pool.label_is_unknown(key) or (key == HOSTNAME and pool.own_hostnames)
        for key, value in flavor.labels.items()
    )


def _hostname(pool: NodePool, index: int) -> str:
    return pool.hostnames[index] if pool.hostnames else pool.node_name(index)


def _hosts(values: tuple[str, ...], pools: list[tuple[int, NodePool]], only: str | None) -> Iterator[Leaves]:
    """Kueue breaks ties by hostname, so a pool is cut wherever another pool's node sorts between its own."""
    named: list[tuple[str, int, int]] = []
    orders: dict[int, tuple[NodePool, Sequence[int]]] = {}
    for position, pool in pools:
        if len(pool.node_names) < pool.size:
            yield Leaves(values, position, 0, pool.size, (pool,), range(pool.size))
            continue
        hosts = sorted((_hostname(pool, index), index) for index in range(pool.size))
        orders[position] = pool, [index for _, index in hosts]
        named += [(host, position, number) for number, (host, _) in enumerate(hosts)]
    chosen = (each for each in sorted(named) if only is None or may_equal(only, each[0]))
    for position, run in groupby(chosen, key=lambda each: each[1]):
        numbers = [number for _, _, number in run]
        pool, order = orders[position]
        yield Leaves(values, position, numbers[0], numbers[-1] + 1, (pool,), order)
