"""Equally near definitions are alternatives. The gates are run once for each way of choosing among them."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, TypeVar

from kqlint.resolve.dependencies import Dependencies, Dependency, condensed

T = TypeVar("T")


class Choice:
    """A choice among `size` alternatives. There is one of these for each distinct set of them."""

    __slots__ = ("alternatives", "size")

    def __init__(self, alternatives: tuple[Hashable, ...]) -> None:
        self.alternatives = alternatives
        self.size = len(alternatives)


# For each key, its results: by the choices that they rest on, then by how those were made. Each has its dependencies.
Memory = dict[Any, dict[tuple[Choice, ...], dict[tuple[int, ...], tuple[frozenset[Dependency], Any]]]]
_NOTHING: Mapping[Any, Any] = {}


class Choices:
    """Runs a piece of work once for each combination of the choices that it makes with `pick`."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._known: dict[tuple[Hashable, ...], Choice] = {}
        self._forced: dict[Choice, int] = {}
        self._taken: list[tuple[Choice, int]] = []

    def pick(self, alternatives: tuple[Hashable, ...]) -> int:
        """The index of the alternative to take in this run.

        Alternatives are usually locations, so that names which are defined in the same files are chosen together.
        """
        choice = self._known.setdefault(alternatives, Choice(alternatives))
        index = self._forced.get(choice, 0)
        self._taken.append((choice, index))
        return index

    def remember(self, memory: Memory, key: Hashable, work: Callable[..., T], *arguments: Any) -> T:
        """`work(*arguments)`, worked out once for each set of choices that it makes.

        Each caller takes on the choices and the dependencies of the work, as if it had done the work itself.
        """
        result: T
        for choices, results in memory.get(key, _NOTHING).items():
            indexes = tuple([self._forced.get(choice, 0) for choice in choices]) if choices else ()
            if indexes in results:
                read, result = results[indexes]
                if choices:
                    self._taken += zip(choices, indexes, strict=True)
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
        made = dict(self._taken[start:])
        memory.setdefault(key, {}).setdefault(tuple(made), {}).setdefault(tuple(made.values()), (read, result))
        return result

    @property
    def made(self) -> int:
        """How many choices this run has made so far."""
        return len(self._taken)

    @property
    def widest(self) -> int:
        """The most alternatives that one choice of this run had."""
        return max((choice.size for choice, _ in self._taken), default=0)

    @property
    def picked(self) -> dict[Choice, int]:
        """The choices of this run."""
        return dict(self._taken)

    def run_first(self, work: Callable[..., T], *arguments: Any) -> tuple[T, bool]:
        """The result with the first of every alternative, and whether there were any."""
        self._forced, self._taken = {}, []
        return work(*arguments), bool(self._taken)

    def run_others(self, work: Callable[..., T], *arguments: Any) -> Iterator[T]:
        """After `run_first`: the result for each other combination, the last choice changing first."""
        while True:
            taken = list(dict(self._taken).items())
            while taken and taken[-1][1] == taken[-1][0].size - 1:
                taken.pop()
            if not taken:
                return
            choice, index = taken.pop()
            self._forced, self._taken = {**dict(taken), choice: index + 1}, []
            yield work(*arguments)
