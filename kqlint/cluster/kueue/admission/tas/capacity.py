"""How many pods of one pod set each domain has room for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.tas.tree import Leaves, Tree
from kqlint.cluster.kueue.admission.tas.usage import NodeUsage
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.pod import Pod
from kqlint.kube.requests import Amounts
from kqlint.kube.selectors import has_labels, term_selects
from kqlint.kube.taints import show_taint, untolerated
from kqlint.text.values import Fields, Placeholder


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
    """The domains of each level. `excluded` counts the leaves that take no pod, by reason."""

    levels: list[list[DomainCapacity]]
    excluded: Counter[Exclusion]


def count_capacity(tree: Tree, tas_request: PlacementRequest, usage: NodeUsage) -> DomainsByLevel:
    excluded: Counter[Exclusion] = Counter()
    domains = [
        domain
        for row in tree.rows.values()
        for leaves in row
        for domain in _leaf_capacities(tree, leaves, tas_request, usage, excluded)
    ]
    levels = [domains]
    for level in reversed(range(len(tree.levels) - 1)):
        children_by_parent: dict[tuple[str, ...], list[DomainCapacity]] = {}
        for domain in levels[0]:
            children_by_parent.setdefault(domain.values[: level + 1], []).append(domain)
        levels.insert(
            0, [_parent(values, children, level, tas_request) for values, children in children_by_parent.items()]
        )
    return DomainsByLevel(levels, excluded)


def _leaf_capacities(
    tree: Tree, leaves: Leaves, tas_request: PlacementRequest, usage: NodeUsage, excluded: Counter[Exclusion]
) -> Iterator[DomainCapacity]:
    unit = tas_request.units[-1]
    for part in _one_by_one(leaves) if tree.by_host and _names_nodes(tas_request.pod) else (leaves,):
        # Above the node, Kueue only adds up capacity: it sees neither taints nor selectors.
        exclusion = _exclusion(part, tas_request) if tree.by_host else ""
        for start, stop, load in usage.within(part.row, part.start, part.stop):
            free = {
                name: part.allocatable(name) - load.get(name, 0)
                for name in (*tas_request.needs, *(tas_request.leader or ()))
            }
            pods, scarcest = (0, "") if exclusion else _fitting(tas_request.needs, free)
            takes_leader, with_leader = False, pods
            if tas_request.leader and not exclusion and _fitting(tas_request.leader, free)[0]:
                beside = {name: amount - tas_request.leader.get(name, 0) for name, amount in free.items()}
                takes_leader, with_leader = True, _fitting(tas_request.needs, beside)[0]
            if not pods:
                excluded[Exclusion(exclusion, scarcest)] += stop - start
            values = part.values if part.order is None else (*part.values, part.hostname(start))
            alike = part if stop - start == part.stop - part.start else part._replace(start=start, stop=stop)
            yield DomainCapacity(
                values, pods, pods // unit, takes_leader, with_leader, with_leader // unit, (), alike, stop - start
            )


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
    if pool.taints and (taints := untolerated(pool.taints, tas_request.tolerations)):
        return f"the taint {show_taint(taints[0])}, which the pods do not tolerate"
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
