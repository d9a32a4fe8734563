"""Pods placed one at a time, for when batches compete for nodes or several rules meet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING

from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.node_info import NodeInfo
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selection import PoolSubset
from kqlint.cluster.scheduler.upper_bounds import spread_domains
from kqlint.model.nodes import NodePools

if TYPE_CHECKING:
    from kqlint.cluster.dra.allocations import Allocations

_MOST_STEPS = 30_000
# Above this many pods, each node is filled in one step.
_MOST_PLACED_SINGLY = 2_000


class TooMuchWork(Exception):
    pass


class CandidateNodes:
    """The nodes for one batch, best score first. A pool's empty nodes are all alike, so only one is held."""

    def __init__(self, needs: PodRequirements, touched: dict[int, dict[int, NodeInfo]]) -> None:
        self._needs, self._touched = needs, touched
        self._heap: list[tuple[float, int, int, NodeInfo]] = []
        self._sequence = count()
        self._untouched: dict[NodeInfo, tuple[PoolSubset, Iterator[int]]] = {}
        fitting = {shape for shape, alike in needs.selection.by_shape.items() if needs.per_node(alike.pool)}
        for subset in needs.selection.subsets:
            if subset.shape in fitting:
                for node in touched.get(subset.position, {}).values():
                    if node.index in subset.members:
                        self.add(node)
                self._add_untouched(subset, iter(subset.members))

    def add(self, node: NodeInfo) -> None:
        """Between equal scores the scheduler picks at random. This picks the node with more room."""
        if space := node.space_for(self._needs):
            heappush(self._heap, (-round(node.score(self._needs), 6), -space, next(self._sequence), node))

    def best(self) -> NodeInfo | None:
        return heappop(self._heap)[-1] if self._heap else None

    def touch(self, node: NodeInfo) -> None:
        """Marks a node as used, and brings in the pool's next empty node."""
        if node in self._untouched:
            subset, members = self._untouched.pop(node)
            self._touched.setdefault(subset.position, {})[node.index] = node
            self._add_untouched(subset, members)

    def _add_untouched(self, subset: PoolSubset, members: Iterator[int]) -> None:
        touched = self._touched.get(subset.position, {})
        index = next((index for index in members if index not in touched), None)
        if index is not None:
            node = NodeInfo(subset.pool, index)
            self._untouched[node] = (subset, members)
            self.add(node)


class Simulation:
    """`running` counts each batch's pods. `obstacles` has the rule that last kept a batch off a node with room."""

    def __init__(
        self, all_needs: Sequence[PodRequirements], rules: Sequence[Sequence[InterPodRule]], node_pools: NodePools
    ) -> None:
        self._all_needs, self._rules = all_needs, rules
        self.running = [0] * len(all_needs)
        self.obstacles: dict[int, tuple[int, InterPodRule]] = {}
        self.short_of_devices: set[int] = set()
        self._touched: dict[int, dict[int, NodeInfo]] = {}
        self._steps = 0
        self._allocations: Allocations | None = None
        every = [(owner, rule) for owner, own in enumerate(rules) for rule in own]
        self._anti_affinities = [(owner, rule) for owner, rule in every if rule.kind == "antiAffinity"]
        self._domains = {
            (owner, rule.path): spread_domains(all_needs[owner], rule, rules[owner], node_pools)
            for owner, rule in every
            if rule.kind == "spread"
        }
        self._placed_pods: dict[str, dict[str, Counter[int]]] = {rule.key: {} for _, rule in every}

    def run(self, sizes: Sequence[int], order: Sequence[int]) -> Simulation:
        """A pending pod is tried again whenever another has landed, which may be the partner that it waits for."""
        in_bulk = sum(sizes) > _MOST_PLACED_SINGLY and not self._placed_pods
        before = -1
        while before < sum(self.running) < sum(sizes) and (before < 0 or self._placed_pods):
            before = sum(self.running)
            for position in order:
                if self.running[position] < sizes[position]:
                    self._place(position, sizes[position], in_bulk)
        return self

    def _place(self, position: int, size: int, in_bulk: bool) -> None:
        needs = self._all_needs[position]
        candidates = CandidateNodes(needs, self._touched)
        too_full_for_now: list[NodeInfo] = []
        while self.running[position] < size and (node := candidates.best()):
            self._spend(1)
            if obstacle := self._obstacle(position, node):
                self.obstacles[position] = obstacle
                if obstacle[1].kind == "spread":
                    too_full_for_now.append(node)
                continue
            candidates.touch(node)
            if not self._claim_devices(needs, node):
                self.short_of_devices.add(position)
                continue
            pods = min(size - self.running[position], node.space_for(needs)) if in_bulk and not needs.claims else 1
            self._bind(position, node, pods)
            for each in (node, *too_full_for_now):
                candidates.add(each)
            too_full_for_now.clear()

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooMuchWork

    def _claim_devices(self, needs: PodRequirements, node: NodeInfo) -> bool:
        if needs.claims is None:
            return True
        self._allocations = self._allocations or needs.claims.new_allocations()
        return self._allocations.allocate(needs.claims, node.pool, node.index)

    def _bind(self, position: int, node: NodeInfo, pods: int) -> None:
        node.take(self._all_needs[position], pods)
        self.running[position] += pods
        for key, by_value in self._placed_pods.items():
            if key in node.labels:
                by_value.setdefault(node.labels[key], Counter())[position] += pods

    def _obstacle(self, position: int, node: NodeInfo) -> tuple[int, InterPodRule] | None:
        for owner, rule in self._anti_affinities:
            neighbours = self._beside(node, rule.key)
            repelled = owner == position and not rule.targets.isdisjoint(neighbours)
            if repelled or (position in rule.targets and owner in neighbours):
                return owner, rule
        for rule in self._rules[position]:
            if rule.kind != "antiAffinity" and (rule.key not in node.labels or not self._allows(position, rule, node)):
                return position, rule
        return None

    def _beside(self, node: NodeInfo, key: str) -> Counter[int]:
        return (self._placed_pods[key].get(node.labels[key]) if key in node.labels else None) or Counter()

    def _allows(self, position: int, rule: InterPodRule, node: NodeInfo) -> bool:
        here = self._selected(rule, self._beside(node, rule.key))
        if rule.kind == "affinity":
            # The first of a set of pods that want each other may go anywhere.
            return here > 0 or (position in rule.targets and not any(self.running[each] for each in rule.targets))
        occupied, domains = self._placed_pods[rule.key].values(), self._domains[position, rule.path]
        fewest = 0
        if len(occupied) >= domains >= (rule.fields.get("minDomains") or 1):
            self._spend(domains // 10)
            fewest = sorted(self._selected(rule, neighbours) for neighbours in occupied)[-domains]
        return here + (position in rule.targets) - fewest <= rule.max_skew

    @staticmethod
    def _selected(rule: InterPodRule, neighbours: Counter[int]) -> int:
        return sum(pods for position, pods in neighbours.items() if position in rule.targets)
