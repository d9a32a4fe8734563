"""One evaluation: its variables, its budget, and the field that it read last."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kqlint.cel.errors import EvalError, TooCostly, Undecided
from kqlint.cel.values import NOTHING, Maybe, Record, kind_of, known, to_key, whole
from kqlint.kube.manifest import FieldRef

# Steps for one policy on one object: well under a second, and far more than a sensible policy takes.
BUDGET = 250_000

_ABSENT = object()


class Run:
    __slots__ = ("budget", "last_read", "names")

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.budget = BUDGET
        self.last_read: tuple[Any, Any] | None = None

    def spend(self, steps: int) -> None:
        self.budget -= steps
        if self.budget < 0:
            raise TooCostly

    def note_read(self, holder: Any, key: Any) -> None:
        if getattr(holder, "locate", None) and isinstance(key, str | int):
            self.last_read = holder, key

    def last_field_read(self) -> FieldRef | None:
        if self.last_read is None:
            return None
        holder, key = self.last_read
        ref: FieldRef = holder.locate((*holder.path, key))
        return ref

    def select(self, holder: Any, key: Any, optional: bool) -> Any:
        """`holder[key]`. Once a path has had a `?`, all that follows is optional too."""
        if type(holder) is Maybe:
            if holder is NOTHING:
                return NOTHING
            holder, optional = holder.value, True
        found = self._look_up(holder, key)
        if found is _ABSENT:
            if optional:
                return NOTHING
            raise EvalError(_not_there(holder, key))
        value = found.value(self) if type(found) is Lazy else known(found)
        return Maybe(value) if optional else value

    def has(self, holder: Any, key: str) -> bool:
        found = self._look_up(holder.value if type(holder) is Maybe else holder, key)
        if type(found) is Lazy:
            # The server works a variable out to see whether it is there, so its failure is has()'s too.
            found.value(self)
        return found is not _ABSENT

    def _look_up(self, holder: Any, key: Any) -> Any:
        self.note_read(holder, key)
        if isinstance(holder, dict):
            if not isinstance(key, list | dict) and to_key(key) in holder:
                return holder[to_key(key)]
            whole(holder)
            return holder.default if type(holder) is Record and holder.default is not None else _ABSENT
        if not isinstance(holder, list):
            return _ABSENT
        if kind_of(key) not in ("int", "uint", "double") or key % 1:
            raise EvalError(f"a list is indexed by number, not by {key!r}")
        return holder[int(key)] if 0 <= key < len(whole(holder)) else _ABSENT


Compiled = Callable[[Run], Any]


class Lazy:
    """A policy's variable: worked out when it is first read, and only once."""

    __slots__ = ("_compute", "_last_read", "_names", "_result")

    def __init__(self, compute: Compiled, names: dict[str, Any]) -> None:
        self._compute = compute
        self._names = names
        self._result: Any = _ABSENT
        self._last_read: tuple[Any, Any] | None = None

    def value(self, run: Run) -> Any:
        if self._result is _ABSENT:
            self._work_out(run)
        run.last_read = self._last_read or run.last_read
        if isinstance(self._result, Exception):
            raise self._result.with_traceback(None)
        return self._result

    def _work_out(self, run: Run) -> None:
        outer = run.names, run.last_read
        run.names, run.last_read = self._names, None
        try:
            self._result = self._compute(run)
        except (EvalError, Undecided) as problem:
            self._result = problem
        finally:
            self._last_read = run.last_read
            run.names, run.last_read = outer


def _not_there(holder: Any, key: Any) -> str:
    if isinstance(holder, list):
        return f"a list of {len(holder)} has no item {key}"
    name = key if isinstance(key, str | int) else f"a {kind_of(key)} key"
    return f"`{name}` is not set" if isinstance(holder, dict) else f"`{name}` is read from a {kind_of(holder)} value"
