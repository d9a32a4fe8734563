"""Equally near definitions are alternatives. The gates are run once for each way of choosing among them."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from kqlint.resolve.dependencies import Dependencies, Dependency, condensed

T = TypeVar("T")

# A choice is known by the locations to choose from, so that names defined in the same files are chosen together.
Alternatives = tuple[Hashable, ...]
# For each key, its results, each with the choices and the dependencies that it rests on.
Memory = dict[Any, list[tuple[dict[Alternatives, int], frozenset[Dependency], Any]]]


class Choices:
    """Runs a piece of work once for each combination of the choices that it makes with `pick`."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._forced: dict[Alternatives, int] = {}
        self._taken: list[tuple[Alternatives, int]] = []

    def pick(self, alternatives: Alternatives) -> int:
        """The index of the alternative to take in this run."""
        choice = self._forced.get(alternatives, 0)
        self._taken.append((alternatives, choice))
        return choice

    def remember(self, memory: Memory, key: Hashable, work: Callable[..., T], *arguments: Any) -> T:
        """`work(*arguments)`, worked out once for each set of choices that it makes.

        Each caller takes on the choices and the dependencies of the work, as if it had done the work itself.
        """
        result: T
        for choices, read, result in memory.get(key, ()):
            if choices:
                if any(self._forced.get(alternatives, 0) != choice for alternatives, choice in choices.items()):
                    continue
                self._taken += choices.items()
            if read:
                self._dependencies.current |= read
            return result
        start, dependencies = len(self._taken), self._dependencies
        outer, dependencies.current = dependencies.current, set()
        try:
            result = work(*arguments)
        finally:
            read = condensed(dependencies.current)
            dependencies.current = outer
            outer |= read
        memory.setdefault(key, []).append((dict(self._taken[start:]), read, result))
        return result

    @property
    def made(self) -> int:
        """How many choices this run has made so far."""
        return len(self._taken)

    def run_first(self, work: Callable[..., T], *arguments: Any) -> tuple[T, bool]:
        """The result with the first of every alternative, and whether there were any."""
        self._forced, self._taken = {}, []
        return work(*arguments), bool(self._taken)

    def run_others(self, work: Callable[..., T], *arguments: Any) -> Iterator[T]:
        """After `run_first`: the result for each other combination, the last choice changing first."""
        while True:
            taken = list(dict(self._taken).items())
            while taken and taken[-1][1] == len(taken[-1][0]) - 1:
                taken.pop()
            if not taken:
                return
            alternatives, choice = taken.pop()
            self._forced, self._taken = {**dict(taken), alternatives: choice + 1}, []
            yield work(*arguments)
