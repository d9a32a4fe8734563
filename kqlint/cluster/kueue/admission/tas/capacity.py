"""How many pods of one pod set each domain has room for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from kqlint.cluster.kueue.admission.tas.tree import Leaves, Tree
from kqlint.cluster.kueue.admission.tas.usage import NodeUsage
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.pod import Pod
from kqlint.kube.requests import Amounts
from kqlint.kube.selectors import has_labels, term_selects
from kqlint.kube.taints import show_taint, untolerated
from kqlint.text.values import Fields, Placeholder

Values = tuple[str, ...]
_MOST_REMEMBERED = 128


class PlacementRequest(NamedTuple):
    """What is to be placed. `needs` and `leader` are for one pod; levels are indexes into the Topology's.

    `units` is, for each level, how many pods must stay together in one of its domains.
    """

    pod: Pod
    size: int
    needs: Amounts
    leader: Amounts | None
    tolerations: list[Fields]
    level: int
    slice_level: int
    units: tuple[int, ...]
    required: bool
    unconstrained: bool


class DomainCapacity(NamedTuple):
    """The room in one domain, or in each of `copies` identical leaves.

    The `with_leader` numbers are what is left for workers if the domain also takes the leader.
    """

    values: tuple[str, ...]
    pods: int
    slices: int
    takes_leader: bool
    pods_with_leader: int
    slices_with_leader: int
    children: tuple[DomainCapacity, ...] = ()
    leaves: Leaves | None = None
    copies: int = 1

    def part(self, skip: int, copies: int) -> DomainCapacity:
        if not self.leaves:
            return self._replace(copies=copies)
        start = self.leaves.start + skip
        return self._replace(leaves=self.leaves._replace(start=start, stop=start + copies), copies=copies)


class Exclusion(NamedTuple):
    """Why a node holds no pod: a taint or selector that bars it, or else the resource that it is short of."""

    exclusion: str
    short_of: str

    def __str__(self) -> str:
        return self.exclusion or f"too little free {self.short_of} for one pod"


class DomainsByLevel(NamedTuple):
    """`leaves` are by their parent's label values. `parents` are the domains of each higher level, by their own."""

    leaves: dict[Values, list[DomainCapacity]]
    parents: list[dict[Values, DomainCapacity]]
    exclusions: dict[Values, Counter[Exclusion]]

    def at(self, level: int) -> list[DomainCapacity]:
        if level < len(self.parents):
            return list(self.parents[level].values())
        return list(chain.from_iterable(self.leaves.values()))

    @property
    def excluded(self) -> Counter[Exclusion]:
        """How many leaves take no pod, by reason."""
        return sum(self.exclusions.values(), Counter())


class _Fit(NamedTuple):
    """What one leaf has room for. `scarcest` is the resource that limits its pods."""

    pods: int
    scarcest: str
    takes_leader: bool
    pods_with_leader: int


class _TreeIndex(NamedTuple):
    """`shapes` has one Leaves for each distinct size and taints. `parent_of` gives the parent of a NodeUsage row."""

    shapes: list[Leaves]
    parent_of: dict[object, Values]
    idle: dict[object, DomainsByLevel]


def count_capacity(tree: Tree, tas_request: PlacementRequest, usage: NodeUsage) -> DomainsByLevel:
    """Requests that fit each shape of node equally often share one count of the idle tree. Used rows are recounted."""
    index = _index(tree)
    pod = tas_request.pod
    fits = tuple((_fit(shape, tas_request, {}), _barring_taint(shape, tas_request)) for shape in index.shapes)
    selectors = repr((pod.node_selector, pod.required_node_terms))
    key = (fits, selectors, tas_request.units, tas_request.slice_level, tas_request.leader is None)
    if key not in index.idle:
        if len(index.idle) == _MOST_REMEMBERED:
            index.idle.clear()
        nothing = DomainsByLevel({}, [{} for _ in tree.levels[1:]], {})
        index.idle[key] = _recounted(nothing, tree.rows, tree, tas_request, NodeUsage({}))
    used = {index.parent_of[row] for row in usage.rows if row in index.parent_of}
    return _recounted(index.idle[key], used, tree, tas_request, usage) if used else index.idle[key]


def _index(tree: Tree) -> _TreeIndex:
    if _TreeIndex not in tree.memory:
        shapes, parent_of = {}, {}
        for values, row in tree.rows.items():
            for leaves in row:
                parent_of[leaves.row] = values
                sizes = [
                    (pool.allocatable, pool.partly_known, pool.taints, 1 if leaves.order else pool.size)
                    for pool in leaves.pools
                ]
                shapes[repr(sizes)] = leaves
        tree.memory[_TreeIndex] = _TreeIndex(list(shapes.values()), parent_of, {})
    index: _TreeIndex = tree.memory[_TreeIndex]
    return index


def _recounted(
    before: DomainsByLevel, rows: Iterable[Values], tree: Tree, tas_request: PlacementRequest, usage: NodeUsage
) -> DomainsByLevel:
    """A copy in which the leaves of these rows, and the domains above them, are counted afresh."""
    after = DomainsByLevel(dict(before.leaves), [dict(each) for each in before.parents], dict(before.exclusions))
    changed: dict[Values, list[DomainCapacity]] = {}
    for values in rows:
        excluded = after.exclusions[values] = Counter()
        changed[values] = after.leaves[values] = [
            domain
            for leaves in tree.rows[values]
            for domain in _leaf_capacities(tree, leaves, tas_request, usage, excluded)
        ]
    for level in reversed(range(len(after.parents))):
        above: dict[Values, dict[Values, DomainCapacity]] = {}
        for values, children in changed.items():
            domain = after.parents[level][values] = _parent(values, children, level, tas_request)
            if values[:-1] not in above:
                earlier = before.parents[level - 1].get(values[:-1]) if level else None
                above[values[:-1]] = {child.values: child for child in earlier.children} if earlier else {}
            above[values[:-1]][values] = domain
        changed = {values: list(children.values()) for values, children in above.items()}
    return after


def _leaf_capacities(
    tree: Tree, leaves: Leaves, tas_request: PlacementRequest, usage: NodeUsage, excluded: Counter[Exclusion]
) -> Iterator[DomainCapacity]:
    unit = tas_request.units[-1]
    for part in _one_by_one(leaves) if tree.by_host and _names_nodes(tas_request.pod) else (leaves,):
        # Above the node, Kueue only adds up capacity: it sees neither taints nor selectors.
        exclusion = _exclusion(part, tas_request) if tree.by_host else ""
        for start, stop, load in usage.within(part.row, part.start, part.stop):
            pods, scarcest, takes_leader, with_leader = _NO_FIT if exclusion else _fit(part, tas_request, load)
            if not pods:
                excluded[Exclusion(exclusion, scarcest)] += stop - start
            values = part.values if part.order is None else (*part.values, part.hostname(start))
            alike = part if stop - start == part.stop - part.start else part._replace(start=start, stop=stop)
            yield DomainCapacity(
                values, pods, pods // unit, takes_leader, with_leader, with_leader // unit, (), alike, stop - start
            )


_NO_FIT = _Fit(0, "", False, 0)


def _fit(leaves: Leaves, tas_request: PlacementRequest, load: Amounts) -> _Fit:
    needs, leader = tas_request.needs, tas_request.leader
    free = {name: leaves.allocatable(name) - load.get(name, 0) for name in (*needs, *(leader or ()))}
    pods, scarcest = _fitting(needs, free)
    # The resource matters only where no pod fits, and leaving it out lets more requests share a count.
    scarcest = "" if pods else scarcest
    if not leader or not _fitting(leader, free)[0]:
        return _Fit(pods, scarcest, False, pods)
    beside = {name: amount - leader.get(name, 0) for name, amount in free.items()}
    return _Fit(pods, scarcest, True, _fitting(needs, beside)[0])


def _barring_taint(leaves: Leaves, tas_request: PlacementRequest) -> str:
    taints = untolerated(leaves.pools[0].taints, tas_request.tolerations)
    return show_taint(taints[0]) if taints else ""


def _fitting(needs: Amounts, free: Amounts) -> tuple[int, str]:
    return min((max(0, free[name] // amount), name) for name, amount in needs.items() if amount)


def _names_nodes(pod: Pod) -> bool:
    return HOSTNAME in pod.node_selector or any(
        term.get("matchFields") or any(each.get("key") == HOSTNAME for each in term.get("matchExpressions") or ())
        for term in pod.required_node_terms or ()
    )


def _one_by_one(leaves: Leaves) -> Iterator[Leaves]:
    if type(leaves.hostname(leaves.start)) is Placeholder:
        yield leaves
    else:
        yield from (leaves._replace(start=number, stop=number + 1) for number in range(leaves.start, leaves.stop))


def _exclusion(leaves: Leaves, tas_request: PlacementRequest) -> str:
    """Why the pods may not use these nodes, or the empty string."""
    pool, pod = leaves.pools[0], tas_request.pod
    if pool.taints and (taint := _barring_taint(leaves, tas_request)):
        return f"the taint {taint}, which the pods do not tolerate"
    terms = pod.required_node_terms
    if not pod.node_selector and terms is None:
        return ""
    index = leaves.order[leaves.start] if leaves.order else 0
    keys = (*pod.node_selector, *(each.get("key", "") for t in terms or () for each in t.get("matchExpressions") or ()))
    labels = {key: Placeholder(key) for key in keys if pool.label_is_unknown(key)} | pool.node_labels(index)
    if not has_labels(pod.node_selector, labels):
        return "labels that the nodeSelector rules out"
    if terms is not None and not any(term_selects(term, labels, pool.node_name(index)) for term in terms):
        return "labels that the node affinity rules out"
    return ""


def _parent(
    values: tuple[str, ...], children: list[DomainCapacity], level: int, tas_request: PlacementRequest
) -> DomainCapacity:
    """Sums the children. The leader is assumed to go to the child where it displaces the fewest workers."""
    unit = tas_request.units[level + 1] if level >= tas_request.slice_level else 1
    hosts = [child for child in children if child.takes_leader] if tas_request.leader else children
    pods = sum(child.pods // unit * unit * child.copies for child in children)
    pods_with_leader = (
        pods - min((child.pods // unit - child.pods_with_leader // unit) * unit for child in hosts) if hosts else 0
    )
    if level >= tas_request.slice_level:
        slices, slices_with_leader = pods // tas_request.units[level], pods_with_leader // tas_request.units[level]
    else:
        slices = sum(child.slices * child.copies for child in children)
        slices_with_leader = slices - min(child.slices - child.slices_with_leader for child in hosts) if hosts else 0
    return DomainCapacity(
        values, pods, slices, bool(tas_request.leader and hosts), pods_with_leader, slices_with_leader, tuple(children)
    )
