"""CEL's logic and loops. An error or an unknown counts only where the other operands do not settle the result."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kqlint.cel.errors import EvalError, Undecided
from kqlint.cel.library.collections import sort_keys
from kqlint.cel.run import Compiled, Lazy, Run
from kqlint.cel.syntax import Expr
from kqlint.cel.values import NOTHING, Maybe, from_key, kind_of, to_key, whole


def as_bool(value: Any) -> bool:
    if type(value) is not bool:
        raise EvalError(f"a condition gives a {kind_of(value)}, not a bool")
    return value


def as_optional(value: Any) -> Maybe:
    if type(value) is not Maybe:
        raise EvalError(f"a {kind_of(value)} is used as an optional value")
    return value


def as_key(value: Any) -> Any:
    if isinstance(value, list | dict):
        raise EvalError(f"a {kind_of(value)} cannot be the key of a map")
    return to_key(value)


def decide(run: Run, conditions: Iterable[Compiled], decisive: bool) -> bool:
    """Evaluates `||` (`decisive` is True) or `&&` (False): the first condition that gives `decisive` is the result."""
    problem: Exception | None = None
    read = None
    for condition in conditions:
        try:
            if as_bool(condition(run)) is decisive:
                return decisive
        except Undecided as undecided:
            problem = undecided
        except EvalError as error:
            if problem is None:
                problem, read = error, run.last_read
    if problem:
        run.last_read = read
        raise problem
    return not decisive


def build(node: Expr, parts: list[Compiled]) -> Compiled:
    subject, *conditions, body = parts
    names, cost = node.value, sum(1 for part in node.parts[1:] for _ in part.walk())

    def rounds(run: Run, collection: Any) -> Iterator[Any]:
        """Bind the variables to each entry in turn, and yield the first of them."""
        if not isinstance(collection, list | dict):
            raise EvalError(f"{node.name}() needs a list or a map, not a {kind_of(collection)}")
        is_map = isinstance(collection, dict)
        for key, item in collection.items() if isinstance(collection, dict) else enumerate(collection):
            run.spend(cost)
            run.note_read(collection, key)
            values = (from_key(key), item) if is_map or len(names) == 2 else (item,)
            run.names.update(zip(names, values, strict=False))
            if not conditions or as_bool(conditions[0](run)):
                yield values[0]
        whole(collection)

    def evaluate(run: Run) -> Any:
        outer = run.names
        value = Lazy(subject, outer) if node.name == "cel.bind" else subject(run)
        run.names = dict(outer)
        try:
            if node.name in _LOOPS:
                return _LOOPS[node.name](run, rounds(run, value), body)
            return _bind(run, node, value, body)
        finally:
            run.names = outer

    return evaluate


def _bind(run: Run, node: Expr, value: Any, body: Compiled) -> Any:
    if node.name != "cel.bind":
        if as_optional(value) is NOTHING:
            return NOTHING
        value = value.value
    run.names[node.value[0]] = value
    return Maybe(body(run)) if node.name == "optMap" else body(run)


def _merge_entries(run: Run, rounds: Iterator[Any], body: Compiled) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for _ in rounds:
        entries = body(run)
        if not isinstance(entries, dict) or merged.keys() & whole(entries).keys():
            raise EvalError("transformMapEntry() needs maps whose keys all differ")
        run.spend(len(entries))
        merged |= entries
    return merged


def _sort_by(run: Run, rounds: Iterator[Any], body: Compiled) -> list[Any]:
    pairs = [(item, body(run)) for item in rounds]
    keys = sort_keys([key for _, key in pairs])
    return [pairs[index][0] for index in sorted(range(len(pairs)), key=keys.__getitem__)]


def _exactly_one(run: Run, rounds: Iterator[Any], body: Compiled) -> bool:
    return sum(as_bool(body(run)) for _ in rounds) == 1


def _each(run: Run, rounds: Iterator[Any], body: Compiled) -> list[Any]:
    return [body(run) for _ in rounds]


_LOOPS: dict[str, Callable[[Run, Iterator[Any], Compiled], Any]] = {
    "all": lambda run, rounds, body: decide(run, (body for _ in rounds), False),
    "exists": lambda run, rounds, body: decide(run, (body for _ in rounds), True),
    "exists_one": _exactly_one,
    "existsOne": _exactly_one,
    "filter": lambda run, rounds, body: [item for item in rounds if as_bool(body(run))],
    "map": _each,
    "transformList": _each,
    "transformMap": lambda run, rounds, body: {to_key(key): body(run) for key in rounds},
    "transformMapEntry": _merge_entries,
    "sortBy": _sort_by,
}
