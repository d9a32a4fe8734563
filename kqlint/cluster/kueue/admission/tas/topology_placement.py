"""Which nodes topology-aware scheduling gave to each pod set of a Workload."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.tas.tree import Leaves, Tree
from kqlint.cluster.kueue.admission.tas.usage import NodeUsage
from kqlint.cluster.verdict import Domain
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.reasons import Note
from kqlint.kube.requests import Amounts
from kqlint.text.values import Placeholder

# Above this many identical nodes, pods select the pool rather than each node, which keeps the schedule gate quick.
_MOST_PINNED = 64


class LeafAssignment(NamedTuple):
    """Each of these leaves gets `pods` pods of the pod set at `owner`, and each pod takes `needs`."""

    owner: int
    tree: Tree
    leaves: Leaves
    pods: int
    needs: Amounts

    def load(self, times: int = 1) -> Amounts:
        return {resource: amount * self.pods * times for resource, amount in self.needs.items()}


class TopologyPlacement:
    """Where the pods of one Workload go. `placed` are the pod sets that topology-aware scheduling decides on."""

    def __init__(self, before: NodeUsage | None) -> None:
        self._before = before or NodeUsage({})
        self.usage = self._before.copy()
        self.leaves_assigned: list[LeafAssignment] = []
        self.placed: set[int] = set()
        self.notes: list[Note] = []

    def add(self, leaf: LeafAssignment) -> None:
        self.leaves_assigned.append(leaf)
        self.usage.add(leaf.leaves.row, leaf.leaves.start, leaf.leaves.stop, leaf.load())

    def domains(self, index: int) -> tuple[Domain, ...]:
        found = tuple(domain for leaf in self.leaves_assigned if leaf.owner == index for domain in _domains(leaf))
        return found or ((Domain({}, 0),) if index in self.placed else ())

    def repeats(self, most: int) -> int:
        """How many copies of the Workload fit on the very same nodes, this one included."""
        for leaf in self.leaves_assigned:
            leaves = leaf.leaves
            for start, stop, before in self._before.within(leaves.row, leaves.start, leaves.stop):
                for _, _, after in self.usage.within(leaves.row, start, stop):
                    for resource, amount in after.items():
                        if added := amount - before.get(resource, 0):
                            most = min(most, 1 + (leaves.allocatable(resource) - amount) // added)
        return most

    def usage_after(self, copies: int) -> NodeUsage:
        usage = self._before.copy()
        for leaf in self.leaves_assigned:
            usage.add(leaf.leaves.row, leaf.leaves.start, leaf.leaves.stop, leaf.load(copies))
        return usage


def _domains(leaf: LeafAssignment) -> Iterator[Domain]:
    leaves, count = leaf.leaves, leaf.leaves.stop - leaf.leaves.start
    if not leaf.tree.by_host:
        yield Domain(dict(zip(leaf.tree.levels, leaves.values, strict=True)), leaf.pods)
    elif leaves.order is None:
        yield Domain({HOSTNAME: leaves.values[-1]}, leaf.pods)
    elif count > _MOST_PINNED or type(leaves.hostname(leaves.start)) is Placeholder:
        yield Domain(leaves.pools[0].labels, leaf.pods * count)
    else:
        for number in range(leaves.start, leaves.stop):
            yield Domain({HOSTNAME: leaves.hostname(number)}, leaf.pods)
