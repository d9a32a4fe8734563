"""CEL's values. Most are Python's own: None, bool, int, float, str, bytes, list and dict."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, ClassVar

from kqlint.cel.errors import EvalError, Undecided
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap
from kqlint.text.values import KeyPath

Locate = Callable[[KeyPath], FieldRef]

LARGEST_INT = 2**63 - 1


class Uint(int):
    __slots__ = ()


class Unknown:
    """Stands where a value is not known. Reading it raises Undecided."""

    __slots__ = ("gap",)

    def __init__(self, gap: Gap) -> None:
        self.gap = gap


class Record(dict[Any, Any]):
    """A map that knows where it was written. With `more`, it may have entries that are not listed."""

    locate: Locate | None = None
    path: KeyPath = ()
    more: Gap | None = None
    default: Any = None


class Items(list[Any]):
    """A list that knows where it was written. An `unordered` one equals any list with the same items."""

    locate: Locate | None = None
    path: KeyPath = ()
    more: Gap | None = None
    unordered = False


class Struct(dict[str, Any]):
    """What `Object.spec{...}` or `JSONPatch{...}` makes. `type_name` is the name before the braces."""

    type_name = ""


class Wrapped:
    """A value of a type that Python lacks. Two are equal if their types and contents are."""

    __slots__ = ("value",)
    kind: ClassVar[str]

    def __init__(self, value: Any) -> None:
        self.value = value


class TypeValue(Wrapped):
    kind = "type"


class Duration(Wrapped):
    """Nanoseconds."""

    kind = "duration"


class Timestamp(Wrapped):
    """Nanoseconds since 1970."""

    kind = "timestamp"


class Maybe(Wrapped):
    """An optional value. NOTHING is the empty one."""

    kind = "optional"


NOTHING = Maybe(object())


class BoolKey(Enum):
    """A bool as the key of a map. In a dict, True itself would be the same key as 1."""

    FALSE = False
    TRUE = True


def to_key(value: Any) -> Any:
    return BoolKey(value) if type(value) is bool else value


def from_key(key: Any) -> Any:
    return key.value if type(key) is BoolKey else key


def comparable(first: Any, second: Any) -> tuple[Any, Any]:
    """A whole number is rounded to a double before it is compared with one."""
    return (float(first), float(second)) if float in (type(first), type(second)) else (first, second)


_KINDS: dict[type, str] = {
    type(None): "null",
    bool: "bool",
    int: "int",
    Uint: "uint",
    float: "double",
    str: "string",
    bytes: "bytes",
    list: "list",
    Items: "list",
    dict: "map",
    Record: "map",
    Struct: "map",
}
NUMBERS = frozenset({"int", "uint", "double"})


def known(value: Any) -> Any:
    if type(value) is Unknown:
        raise Undecided(value.gap)
    return value


def whole(collection: Any) -> Any:
    """The list or map, for a use that depends on all of its entries."""
    if gap := getattr(collection, "more", None):
        raise Undecided(gap)
    return collection


def kind_of(value: Any) -> str:
    return _KINDS.get(type(value)) or known(value).kind


def checked_int(number: int) -> int:
    if not -LARGEST_INT - 1 <= number <= LARGEST_INT:
        raise EvalError("the result does not fit in an int")
    return int(number)


def checked_uint(number: int) -> Uint:
    if not 0 <= number < 2**64:
        raise EvalError("the result does not fit in a uint")
    return Uint(number)


def equal(first: Any, second: Any) -> bool:
    """Values of different types are unequal, but for numbers."""
    kind, other = kind_of(first), kind_of(second)
    if kind != other:
        return kind in NUMBERS and other in NUMBERS and operator.eq(*comparable(first, second)) is True
    if kind == "list":
        if len(whole(first)) != len(whole(second)):
            return False
        if getattr(first, "unordered", False):
            return all(holds(second, item) for item in first)
        return not _any(_differ, zip(first, second, strict=True))
    if kind == "map":
        same_keys = whole(first).keys() == whole(second).keys()
        return same_keys and not _any(_differ, ((value, second[key]) for key, value in first.items()))
    if kind == "optional":
        return first is second if NOTHING in (first, second) else equal(first.value, second.value)
    return bool(first.value == second.value if isinstance(first, Wrapped) else first == second)


def holds(items: list[Any], wanted: Any) -> bool:
    if _any(equal, ((wanted, item) for item in items)):
        return True
    whole(items)
    return False


def _differ(first: Any, second: Any) -> bool:
    return not equal(first, second)


def _any(test: Callable[[Any, Any], bool], pairs: Iterable[tuple[Any, Any]]) -> bool:
    """True if any pair passes. Raises Undecided only if none passes and some pair is unknown."""
    undecided = None
    for first, second in pairs:
        try:
            if test(first, second):
                return True
        except Undecided as problem:
            undecided = problem
    if undecided:
        raise undecided
    return False


def weight(value: Any, most: int) -> int:
    """Roughly the steps it takes to read all of a value. Counting stops past `most`."""
    total, waiting = 0, [value]
    while waiting and total <= most:
        value = waiting.pop()
        if isinstance(value, str | bytes):
            total += len(value) // 10
        elif isinstance(value, list | dict):
            total += len(value)
            waiting.extend(value.values() if isinstance(value, dict) else value)
        elif type(value) is Maybe:
            waiting.append(value.value)
    return total
