"""How much of each flavor a ClusterQueue can get when every other queue in its cohort tree is idle."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import UNLIMITED
from kqlint.model.queues import ClusterQueue, Cohort, Quota, quotas_of, read_cluster_queue, read_cohort
from kqlint.text.values import Placeholder

FlavorResource = tuple[str, str]


class Borrowing(NamedTuple):
    """What a ClusterQueue can borrow of one resource of one flavor.

    `within_height` is the most that the queue can get from itself, from its cohort, from that cohort's parent, and so
    on. It is filled in only for a queue that prefers flavors that need less borrowing.
    """

    borrowable: int = 0
    within_height: tuple[int, ...] = ()


class AvailableQuota(NamedTuple):
    """One resource of one flavor, for one ClusterQueue.

    If `borrowing_unknown`, the lenders are not in view, and `borrowable` is the borrowing limit or UNLIMITED.
    `borrowing` is looked up only when needed, so a workload within the nominal quota depends on no other queue.
    """

    quota: Quota
    lendable: int = 0
    borrowing_unknown: bool = False
    borrowing: Callable[[], Borrowing] = Borrowing

    @property
    def borrowable(self) -> int:
        return self.borrowing().borrowable

    @property
    def within_height(self) -> tuple[int, ...]:
        return self.borrowing().within_height

    @property
    def nominal(self) -> int:
        return self.quota.nominal

    @property
    def potential_available(self) -> int:
        """The most that the queue can use, with all that it may borrow."""
        return self.quota.nominal + self.borrowable

    def holds(self, amount: int) -> bool:
        return amount <= self.quota.nominal or amount <= self.potential_available

    def distance(self, amount: int) -> int:
        """How far up the tree the queue must go for this amount: 0 where it need not borrow."""
        limits = self.within_height
        return next((height for height, most in enumerate(limits) if amount <= most), len(limits))


def available_quotas(cluster_queue: Manifest, view: View) -> dict[FlavorResource, AvailableQuota]:
    """By flavor and resource, in the order written. A queue under a cohort cycle has only its own quota."""
    queue = read_cluster_queue(cluster_queue)
    if not queue.parent or view.answer(is_under_cycle, cluster_queue):
        return {key: AvailableQuota(quota) for key, quota in quotas_of(queue)}
    lenders_unknown = view.answer(_are_lenders_unknown, cluster_queue)
    return {
        key: AvailableQuota(
            quota,
            quota.nominal - _kept(quota.nominal, quota),
            lenders_unknown,
            partial(view.answer, _borrowing, cluster_queue, key),
        )
        for key, quota in quotas_of(queue)
    }


def is_under_cycle(member: Manifest, view: View) -> bool:
    return bool(cohort_tree(member, view).cycle)


def _are_lenders_unknown(cluster_queue: Manifest, view: View) -> bool:
    return cohort_tree(cluster_queue, view).lenders_unknown


def _borrowing(cluster_queue: Manifest, view: View, key: FlavorResource) -> Borrowing:
    queue = read_cluster_queue(cluster_queue)
    quota = dict(quotas_of(queue)).get(key)
    return Borrowing() if quota is None else cohort_tree(cluster_queue, view).borrowing(queue, key, quota)


def cohort_tree(member: Manifest, view: View) -> CohortTree:
    return view.cohort(member).derive(CohortTree)


class CohortNode:
    """A cohort in the tree, with or without a Cohort object. `held` is its quota and what its members lend to it."""

    __slots__ = ("cohort", "held", "parent", "quotas", "reachable", "waiting_for")

    def __init__(self) -> None:
        self.cohort: Cohort | None = None
        self.parent: CohortNode | None = None
        self.quotas: dict[FlavorResource, Quota] = {}
        self.held: dict[FlavorResource, int] = {}
        self.reachable: dict[FlavorResource, int] = {}
        self.waiting_for = 0

    def add(self, key: FlavorResource, amount: int) -> None:
        self.held[key] = self.held.get(key, 0) + amount

    def kept(self, key: FlavorResource) -> int:
        return _kept(self.held.get(key, 0), self.quotas.get(key))


class CohortTree:
    """Linked queues and cohorts, with their quotas summed. `cycle` holds Cohorts that are their own ancestors."""

    def __init__(self, members: Listing) -> None:
        queues = [read_cluster_queue(each) for each in members.items if each.known_kind == "ClusterQueue"]
        cohorts = [read_cohort(each) for each in members.items if each.known_kind == "Cohort"]
        self._nodes: dict[str, CohortNode] = {}
        for cohort in cohorts:
            self._add_cohort(cohort)
        for queue in queues:
            self._add_queue(queue)
        self.cycle = self._sum_upwards()
        alone = len(queues) < 2 and not any(cohort.groups for cohort in cohorts)
        templated = any(map(_is_templated, queues)) or any(map(_is_templated, cohorts))
        self.lenders_unknown = templated or members.open_ended or (alone and not members.complete)

    def borrowing(self, queue: ClusterQueue, key: FlavorResource, quota: Quota) -> Borrowing:
        node = self._node(queue.parent.name if queue.parent else "")
        kept = _kept(quota.nominal, quota)
        offered = UNLIMITED + quota.nominal if self.lenders_unknown else _reachable(node, key)
        borrowable = max(0, _within_limit(kept + offered, quota.nominal, quota) - quota.nominal)
        within_height = (quota.nominal, *_within_height(node, key, kept)) if queue.avoids_borrowing else ()
        return Borrowing(min(borrowable, UNLIMITED), within_height)

    def _node(self, name: str) -> CohortNode:
        if name not in self._nodes:
            self._nodes[name] = CohortNode()
        return self._nodes[name]

    def _add_cohort(self, cohort: Cohort) -> None:
        node = self._node(cohort.manifest.name)
        if node.cohort:
            return
        node.cohort, node.quotas = cohort, dict(quotas_of(cohort))
        for key, quota in node.quotas.items():
            node.add(key, quota.nominal)
        if cohort.parent:
            node.parent = self._node(cohort.parent.name)
            node.parent.waiting_for += 1

    def _add_queue(self, queue: ClusterQueue) -> None:
        if queue.parent:
            node = self._node(queue.parent.name)
            for key, quota in quotas_of(queue):
                node.add(key, quota.nominal - _kept(quota.nominal, quota))

    def _sum_upwards(self) -> tuple[Cohort, ...]:
        """Adds what each cohort lends to its parent, children first. Returns the cohorts in a cycle."""
        ready = [node for node in self._nodes.values() if not node.waiting_for]
        while ready:
            node = ready.pop()
            if node.parent:
                for key, amount in node.held.items():
                    node.parent.add(key, amount - node.kept(key))
                node.parent.waiting_for -= 1
                if not node.parent.waiting_for:
                    ready.append(node.parent)
        stuck = (node.cohort for node in self._nodes.values() if node.waiting_for and node.cohort)
        return tuple(sorted(stuck, key=lambda cohort: cohort.manifest.name))


def _is_templated(member: ClusterQueue | Cohort) -> bool:
    """Whether a template decides what it lends, or to whom."""
    names = [name for key, _ in quotas_of(member) for name in key] + [member.parent and member.parent.name]
    return Placeholder in map(type, names) or member.has_unknown_quotas


def _kept(held: int, quota: Quota | None) -> int:
    """What a lending limit holds back from the parent."""
    return 0 if quota is None or quota.lending_limit is None else max(0, held - quota.lending_limit)


def _within_limit(amount: int, held: int, quota: Quota | None) -> int:
    return amount if quota is None or quota.borrowing_limit is None else min(amount, held + quota.borrowing_limit)


def _reachable(cohort: CohortNode, key: FlavorResource) -> int:
    """All that a cohort can give its members. Each cohort on the way up keeps its answer, so a tree costs one pass."""
    path: list[CohortNode] = []
    above: CohortNode | None = cohort
    while above and key not in above.reachable:
        path.append(above)
        above = above.parent
    for node in reversed(path):
        held = node.held.get(key, 0)
        amount = node.kept(key) + node.parent.reachable[key] if node.parent else held
        node.reachable[key] = _within_limit(amount, held, node.quotas.get(key))
    return cohort.reachable[key]


def _within_height(node: CohortNode, key: FlavorResource, kept_below: int) -> Iterator[int]:
    while node.parent:
        yield kept_below + node.held.get(key, 0)
        kept_below += node.kept(key)
        node = node.parent
