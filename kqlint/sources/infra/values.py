"""Values that remember where they were set. An unknown one holds a Placeholder, whatever its type would be."""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

from kqlint.kube.manifest import Origin
from kqlint.sources.infra.places import DocumentPath, InfraPlace, Segment
from kqlint.text.values import KeyPath, Placeholder

MAX_VALUE_SIZE = 100_000
_CHARACTERS_PER_ITEM = 16
_NUMBER = re.compile(r"[-+]?\d{1,30}(\.\d{1,30})?([eE][-+]?\d{1,2})?")


class EvaluationError(Exception):
    """An expression that Terraform would refuse, and that `try` and `can` catch."""


class PastLimit(Exception):
    """The argument says which limit, as a clause of a gap."""


class Uses:
    """What an unknown string is expected to be: the `keys` of maps that it indexes, and what it is compared with."""

    def __init__(self) -> None:
        self.keys: set[str] = set()
        self.compared: set[str] = set()
        self.has_fallback = False


class Value:
    """`data` is None, a bool, a number, a string, a list of Values or a Mapping of them.

    A `partial` collection may have more entries than it shows. `segments` locate the parts of a rendered string.
    `encodes` is the value behind a `yamlencode` or the like. `resource` is the one whose computed attribute this is.
    `used_at` is the last argument or entry that took the value from elsewhere. An unknown one may record its `uses`.
    """

    __slots__ = ("data", "encodes", "is_set", "partial", "place", "resource", "segments", "size", "used_at", "uses")

    def __init__(
        self,
        data: Any,
        place: InfraPlace,
        *,
        partial: bool = False,
        is_set: bool = False,
        segments: tuple[Segment, ...] = (),
        encodes: Value | None = None,
        resource: Value | None = None,
    ) -> None:
        self.data = data
        self.place = place
        self.partial = partial
        self.is_set = is_set
        self.segments = segments
        self.encodes = encodes
        self.resource = resource
        self.used_at: InfraPlace | None = None
        self.uses: Uses | None = None
        self.size: int = 1
        if isinstance(data, str):
            self.size += len(data) // _CHARACTERS_PER_ITEM
        elif isinstance(data, list | dict):
            self.size += sum(item.size for item in (data.values() if isinstance(data, dict) else data))
        check_size(self.size)

    @property
    def unknown(self) -> bool:
        return type(self.data) is Placeholder

    @property
    def incomplete(self) -> bool:
        """Whether its entries cannot all be listed."""
        return self.unknown or self.partial

    @property
    def wholly_known(self) -> bool:
        return not self.incomplete and all(item.wholly_known for _, item in self.entries())

    def at(self, place: InfraPlace) -> Value:
        moved = copy.copy(self)
        moved.place = place
        return moved

    def as_scalar(self, data: str | float) -> Value:
        """The same value in another type or spelling."""
        changed = copy.copy(self)
        changed.data = data
        return changed

    def entries(self) -> list[tuple[str | int, Value]]:
        """A list's items by index, or a mapping's by key. Anything else has none."""
        if isinstance(self.data, list):
            return list(enumerate(self.data))
        return list(self.data.items()) if isinstance(self.data, Mapping) else []

    def get(self, *names: str) -> Value:
        """The argument at a path of names: null if it is not set. A list of one block stands for that block."""
        value = self
        for name in names:
            if isinstance(value.data, list) and value.data:
                value = value.data[0]
            if isinstance(value.data, Mapping) and name in value.data:
                value = value.data[name]
            elif value.incomplete:
                return unknown(value.place)
            else:
                return Value(None, value.place)
        return value

    def otherwise(self, *fallbacks: Any) -> Value:
        """The first of itself and the fallbacks that is not null. A fallback is a Value or a plain default."""
        for each in (self, *fallbacks):
            value = each if isinstance(each, Value) else constant(each, self.place)
            if value.data is not None:
                return value
        return self

    @property
    def is_true(self) -> bool:
        return self.data is True or self.data == "true"


class LazyMapping(Mapping[str, Value]):
    """Works out each entry when it is first asked for. An entry that needs itself is unknown."""

    def __init__(self, names: Iterable[str], work_out: Callable[[str], Value], place: InfraPlace) -> None:
        self._names = dict.fromkeys(names)
        self._work_out = work_out
        self._place = place
        self._values: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._names:
            raise KeyError(name)
        if name not in self._values:
            self._values[name] = unknown(self._place)
            self._values[name] = self._work_out(name)
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def check_size(size: int) -> None:
    if size > MAX_VALUE_SIZE:
        raise PastLimit(f"a value has more than {MAX_VALUE_SIZE:,} parts")


def unknown(place: InfraPlace, *, encodes: Value | None = None, resource: Value | None = None) -> Value:
    return Value(Placeholder("${unknown}"), place, encodes=encodes, resource=resource)


def constant(data: Any, place: InfraPlace) -> Value:
    """Plain data as a Value, all of it at one place. Values inside it stay as they are."""
    if isinstance(data, Value):
        return data
    if isinstance(data, dict):
        return Value({key: constant(item, place) for key, item in data.items()}, place)
    if isinstance(data, list):
        return Value([constant(item, place) for item in data], place)
    return Value(data, place)


def from_document(data: Any, origin: Origin, uncertain: Collection[KeyPath] = (), path: KeyPath = ()) -> Value:
    """YAML data as a Value. A template may add entries to the collections at the `uncertain` paths."""
    place = DocumentPath(origin, path)
    if isinstance(data, dict):
        known = {key: item for key, item in data.items() if type(key) is not Placeholder}
        entries = {str(key): from_document(item, origin, uncertain, (*path, key)) for key, item in known.items()}
        return Value(entries, place, partial=len(known) < len(data) or path in uncertain)
    if isinstance(data, list):
        items = [from_document(item, origin, uncertain, (*path, index)) for index, item in enumerate(data)]
        return Value(items, place, partial=path in uncertain)
    return unknown(place) if data is None and path in uncertain else Value(data, place)


def plain(value: Value) -> Any:
    if isinstance(value.data, list):
        return [plain(item) for item in value.data]
    if isinstance(value.data, Mapping):
        return {key: plain(item) for key, item in value.data.items()}
    return value.data


def merged(values: Iterable[Value], place: InfraPlace) -> Value:
    """Later entries win. An unknown mapping is taken to add entries, not to change those that are known."""
    entries: dict[str, Value] = {}
    partial = False
    for value in values:
        partial = partial or value.incomplete
        if isinstance(value.data, Mapping):
            entries.update(value.data)
    return Value(entries, place, partial=partial)


def joined(values: Iterable[Value], place: InfraPlace) -> Value:
    """The items of several collections, as one list."""
    items: list[Value] = []
    partial = False
    for value in values:
        partial = partial or value.incomplete
        items += [item for _, item in value.entries()]
        check_size(len(items))
    return Value(items, place, partial=partial)


def to_string(data: Any) -> str:
    if isinstance(data, str):
        return data
    if isinstance(data, bool):
        return "true" if data else "false"
    if isinstance(data, int | float):
        return str(to_number(data))
    raise EvaluationError("a string is required")


def to_number(data: Any) -> int | float:
    """A whole number is an int."""
    if isinstance(data, str) and _NUMBER.fullmatch(data):
        data = int(data) if data.lstrip("-+").isdigit() else float(data)
    if isinstance(data, bool) or not isinstance(data, int | float) or abs(data) > 1e100 or math.isnan(data):
        raise EvaluationError("a number is required")
    return int(data) if data == int(data) else data


def to_bool(data: Any) -> bool:
    if isinstance(data, bool) or data in ("true", "false"):
        return data in (True, "true")
    raise EvaluationError("a bool is required")
