"""Equally near definitions are alternatives. The gates are run once for each way of choosing among them."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

# A fork is the alternatives themselves, so that names defined in the same rival files are always chosen together.
Fork = tuple[Hashable, ...]
Memory = dict[Any, list[tuple[dict[Fork, int], Any]]]


class Choices:
    def __init__(self) -> None:
        self._forced: dict[Fork, int] = {}
        self._taken: list[tuple[Fork, int]] = []

    def pick(self, fork: Fork) -> int:
        choice = self._forced.get(fork, 0)
        self._taken.append((fork, choice))
        return choice

    def remember(self, memory: Memory, key: Hashable, work: Callable[..., T], *arguments: Any) -> T:
        """`work(*arguments)`, worked out once for each set of choices that it depends on."""
        result: T
        for depends_on, result in memory.get(key, ()):
            if not depends_on:
                return result
            if all(self._forced.get(fork, 0) == choice for fork, choice in depends_on.items()):
                self._taken += depends_on.items()
                return result
        start = len(self._taken)
        result = work(*arguments)
        memory.setdefault(key, []).append((dict(self._taken[start:]), result))
        return result

    def first_way(self, work: Callable[..., T], *arguments: Any) -> tuple[T, bool]:
        """The result with the first of every alternative, and whether there were any."""
        self._forced, self._taken = {}, []
        return work(*arguments), bool(self._taken)

    def other_ways(self, work: Callable[..., T], *arguments: Any) -> Iterator[T]:
        """After `first_way`: the result for each other combination, the last fork changing first."""
        while True:
            taken = list(dict(self._taken).items())
            while taken and taken[-1][1] == len(taken[-1][0]) - 1:
                taken.pop()
            if not taken:
                return
            fork, choice = taken.pop()
            self._forced, self._taken = {**dict(taken), fork: choice + 1}, []
            yield work(*arguments)
