"""Equally near definitions are alternatives. The gates are run once for each way of choosing among them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from kqlint.cluster.pipeline.stages import Stages
from kqlint.cluster.verdict import Verdict
from kqlint.resolve.dependencies import Dependencies, Dependency, condensed

T = TypeVar("T")


class Choice:
    """A choice among `size` alternatives. There is one of these for each distinct set of them."""

    __slots__ = ("alternatives", "size")

    def __init__(self, alternatives: tuple[Hashable, ...]) -> None:
        self.alternatives = alternatives
        self.size = len(alternatives)


# What a piece of work depended on, and what it gave.
_Result = tuple[frozenset[Dependency], Any]
# By the choices that they rest on, then by how those were made.
_Results = dict[tuple[Choice, ...], dict[tuple[int, ...], _Result]]
Memory = dict[Any, _Results]


class FirstRun:
    """An object that is being judged with the first of every alternative, and what it has chosen and read so far."""

    __slots__ = ("read", "stages", "taken", "verdict")

    def __init__(self, stages: Stages[Verdict]) -> None:
        self.stages = stages
        self.taken: list[tuple[Choice, int]] = []
        self.read: set[Dependency] = set()
        self.verdict: Verdict | None = None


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
        known = memory.get(key)
        if known and (found := known[()][()] if () in known else self._for_these_choices(known)):
            read, result = found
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

    def _for_these_choices(self, known: _Results) -> _Result | None:
        for choices, results in known.items():
            indexes = tuple([self._forced.get(choice, 0) for choice in choices])
            if indexes in results:
                self._taken += zip(choices, indexes, strict=True)
                return results[indexes]
        return None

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

    def run_first(self, work: Callable[..., T], *arguments: Any) -> T:
        """The result with the first of every alternative."""
        self._forced, self._taken = {}, []
        return work(*arguments)

    def run_together(self, runs: Sequence[FirstRun]) -> None:
        """Finishes the runs. All of them go through one stage before the next."""
        dependencies, outer = self._dependencies, self._dependencies.current
        self._forced = {}
        while runs := [run for run in runs if run.verdict is None]:
            for run in runs:
                self._taken, dependencies.current = run.taken, run.read
                try:
                    next(run.stages)
                except StopIteration as end:
                    run.verdict = end.value
        dependencies.current = outer

    def take_up(self, run: FirstRun) -> Verdict:
        """Goes on as if `run_first` had just made this finished run."""
        assert run.verdict is not None
        self._forced, self._taken = {}, run.taken
        self._dependencies.current |= run.read
        return run.verdict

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
