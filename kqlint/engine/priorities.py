"""For `diff`: what a change of priority does, to a class or to a workload that moves to another class."""

from collections.abc import Iterator, Sequence

from kqlint.cluster.kueue.admission.preemption_effects import PolicyEdit
from kqlint.engine.sides import Judged
from kqlint.engine.standing import Rank
from kqlint.text.words import listed

_MOST_NAMED = 4


class Priorities:
    """The classes, queued workloads and ClusterQueues after the change."""

    def __init__(self, objects: Sequence[Judged]) -> None:
        ranked = [(each, each.standing.rank) for each in objects if each.standing.rank]
        self._classes = [(each, rank) for each, rank in ranked if not rank.cluster_queue]
        self._workloads = [(each, rank) for each, rank in ranked if rank.cluster_queue]
        self._queues = [(each, each.standing.policy) for each in objects if each.standing.policy]

    def edits(self, old: Judged, new: Judged) -> Iterator[PolicyEdit]:
        before, after = old.standing.rank, new.standing.rank
        if before is None or after is None or before.value == after.value:
            return
        if not after.cluster_queue:
            yield self._class_edit(new, before, after)
        elif before[:2] != after[:2]:
            # A workload that keeps its class is listed with that class.
            effect = self._effect(new, before, after, {after.cluster_queue})
            yield PolicyEdit("priority", _shown(before), _shown(after), effect)

    def _class_edit(self, subject: Judged, before: Rank, after: Rank) -> PolicyEdit:
        users = [(each, rank) for each, rank in self._workloads if rank[:2] == after[:2] and _may_meet(each, subject)]
        effect = self._effect(subject, before, after, {rank.cluster_queue for _, rank in users})
        if users:
            titles = dict.fromkeys(each.standing.name.title for each, _ in users)
            effect += f"; it is the class of {listed(titles, most=_MOST_NAMED)}"
        return PolicyEdit("priority", _value(before), _value(after), effect)

    def _effect(self, subject: Judged, before: Rank, after: Rank, held_in: set[str]) -> str:
        """Which classes it passes, and which queues preempt by priority. `held_in` are its workloads' queues."""
        if before.value is None or after.value is None:
            return "its effect is unknown, as a value is not in view"
        values = {
            _shown(rank): rank.value
            for each, rank in self._classes
            if each is not subject and rank.value is not None and _may_meet(each, subject)
        }
        values["workloads with no class (0)"] = 0
        falls = after.value < before.value
        low, high = sorted((before.value, after.value))
        passed = [name for name, value in values.items() if low <= value <= high and value != after.value]
        if not passed:
            return "it passes no other class in view"
        ranks = f"it now ranks {'below' if falls else 'above'} {listed(passed, most=_MOST_NAMED)}"
        queues = listed(self._preempting_queues(subject, held_in), most=_MOST_NAMED)
        if not queues:
            return f"{ranks} in the order of admission; no queue in view preempts by priority there"
        if falls:
            return f"{ranks}, which may now preempt it from ClusterQueue {queues}"
        return f"{ranks}, which it may now preempt in ClusterQueue {queues}"

    def _preempting_queues(self, subject: Judged, held_in: set[str]) -> list[str]:
        """Those that preempt by priority and reach these queues. With no workload in view, any may."""
        nearby = [(each.standing.name.name, policy) for each, policy in self._queues if _may_meet(each, subject)]
        trees = {policy.tree for name, policy in nearby if name in held_in}
        names = set()
        for name, policy in nearby:
            if policy.preempts_by_priority and (not held_in or name in held_in):
                names.add(name)
            if policy.preempts_others_by_priority and policy.tree in trees:
                names.add(name)
        return sorted(names)


def _may_meet(one: Judged, other: Judged) -> bool:
    """Whether they may be in one cluster."""
    if one.cluster or other.cluster:
        return one.cluster == other.cluster
    return not one.build or not other.build or one.build == other.build


def _value(rank: Rank) -> str:
    return "unknown" if rank.value is None else str(rank.value)


def _shown(rank: Rank) -> str:
    return f"{rank.class_name or 'no class'} ({_value(rank)})"
