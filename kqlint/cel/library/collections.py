"""Functions on lists, and on lists taken as sets."""

from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.library.core import NUMERIC, ORDERED, plain
from kqlint.cel.library.registry import Function, declare
from kqlint.cel.values import NUMBERS, Duration, checked_int, checked_uint, equal, holds, kind_of, whole


def sort_keys(items: list[Any]) -> list[Any]:
    """The items in a form that Python orders as CEL does."""
    kinds = set(map(kind_of, items))
    if not kinds <= NUMBERS and (len(kinds) > 1 or not kinds <= set(ORDERED)):
        raise EvalError(f"a list of {' and '.join(sorted(kinds))} values has no order")
    return list(map(plain, items))


def _sorted(items: list[Any]) -> list[Any]:
    keys = sort_keys(items)
    return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


def _end(items: list[Any], index: int) -> Any:
    if not items:
        raise EvalError("an empty list has no least or greatest item")
    return _sorted(items)[index]


def _sum(items: list[Any]) -> Any:
    totals: dict[str, Function] = {"int": checked_int, "uint": checked_uint, "double": float, "duration": Duration}
    kinds = set(map(kind_of, items)) or {"int"}
    if len(kinds) > 1 or not kinds <= totals.keys():
        raise EvalError(f"a list of {' and '.join(sorted(kinds))} values has no sum")
    return totals[kinds.pop()](sum(map(plain, items)))


def _positions(items: list[Any], wanted: Any) -> list[int]:
    return [index for index, item in enumerate(items) if equal(item, wanted)] or [-1]


def _contains_all(items: list[Any], wanted: list[Any]) -> bool:
    return all(holds(items, item) for item in wanted)


def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if not 0 <= start <= end <= len(items):
        raise EvalError(f"a list of {len(items)} has no slice from {start} to {end}")
    return items[start:end]


def _flatten(items: list[Any], depth: int = 1) -> list[Any]:
    if depth < 0:
        raise EvalError("flatten() takes no negative depth")
    flat = []
    for item in whole(items):
        flat += _flatten(item, depth - 1) if depth and kind_of(item) == "list" else [item]
    return flat


def _distinct(items: list[Any]) -> list[Any]:
    return [item for index, item in enumerate(items) if not holds(items[:index], item)]


def _includes(target: Any, wanted: Any) -> bool:
    return holds(target, wanted) if isinstance(target, list) else equal(target, wanted)


_LISTS: dict[str, Function] = {
    **{f"list({kind}) .isSorted() -> bool": lambda items: equal(_sorted(items), items) for kind in ORDERED},
    **{f"list({kind}) .sum() -> {kind}": _sum for kind in (*NUMERIC, "duration")},
    **{f"list({kind}) .min() -> {kind}": lambda items: _end(items, 0) for kind in ORDERED},
    **{f"list({kind}) .max() -> {kind}": lambda items: _end(items, -1) for kind in ORDERED},
    "list(A) .indexOf(A) -> int": lambda items, wanted: _positions(items, wanted)[0],
    "list(A) .lastIndexOf(A) -> int": lambda items, wanted: _positions(items, wanted)[-1],
}
_SETS: dict[str, Function] = {
    "sets.contains(list(A), list(A)) -> bool": _contains_all,
    "sets.equivalent(list(A), list(A)) -> bool": lambda a, b: _contains_all(a, b) and _contains_all(b, a),
    "sets.intersects(list(A), list(A)) -> bool": lambda a, b: any(holds(a, item) for item in b),
}
_RESHAPING: dict[str, Function] = {
    "list(A) .slice(int, int) -> list(A)": _slice,
    "list(list(A)) .flatten() -> list(A)": _flatten,
    "list(dyn) .flatten(int) -> list(dyn)": _flatten,
    "list(A) .reverse() -> list(A)": lambda items: items[::-1],
    **{f"list({kind}) .sort() -> list({kind})": _sorted for kind in ORDERED},
}

OVERLOADS = [
    *declare(_LISTS),
    *declare({"dyn .includes(dyn) -> bool": _includes}, (1, 38)),
    *declare(_SETS, (1, 30), cost=lambda first, second: len(first) * len(second)),
    *declare(_RESHAPING, (1, 35)),
    *declare({"list(A) .distinct() -> list(A)": _distinct}, (1, 35), cost=lambda items: len(items) ** 2),
    *declare({"lists.range(int) -> list(int)": lambda size: list(range(size))}, (1, 35), cost=abs),
]
