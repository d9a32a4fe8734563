"""Terraform's functions on collections. They keep each item's place, and work around unknown items where they can."""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Callable, Mapping

from kqlint.sources.infra.hcl.encodings import decode_documents, encode_base64, encode_json, encode_yaml
from kqlint.sources.infra.hcl.scalar_functions import SCALAR_FUNCTIONS
from kqlint.sources.infra.places import InfraPlace
from kqlint.sources.infra.values import (
    EvaluationError,
    Value,
    check_size,
    constant,
    joined,
    merged,
    plain,
    to_number,
    to_string,
    unknown,
)


class _NotKnown(Exception):
    """The result depends on a value that is unknown."""


def call(name: str, arguments: list[Value], place: InfraPlace) -> Value:
    """A function that is not listed here gives an unknown."""
    try:
        if name in _FUNCTIONS:
            _check_count(_FUNCTIONS[name], len(arguments) + 1)
            return _FUNCTIONS[name](place, *arguments)
        if name in SCALAR_FUNCTIONS and all(argument.wholly_known for argument in arguments):
            _check_count(SCALAR_FUNCTIONS[name], len(arguments))
            return constant(SCALAR_FUNCTIONS[name](*map(plain, arguments)), place)
    except (_NotKnown, NotImplementedError):
        pass
    return unknown(place)


def item_at(collection: Value, key: Value) -> Value:
    """`collection[key]` or `collection.key`."""
    if key.uses and isinstance(collection.data, Mapping):
        key.uses.keys.update(collection.data)
    if collection.unknown or key.unknown:
        return unknown(collection.place, resource=collection.resource)
    if isinstance(collection.data, Mapping) and to_string(key.data) in collection.data:
        return collection.get(to_string(key.data))
    if collection.partial:
        return unknown(collection.place, resource=collection)
    if isinstance(collection.data, list) and not collection.is_set:
        index = to_number(key.data)
        items = _items(collection)
        if isinstance(index, int) and 0 <= index < len(items):
            return items[index]
    raise EvaluationError("there is no such item")


def equal(left: Value, right: Value) -> bool | None:
    """None where that is not known."""
    for one, other in ((left, right), (right, left)):
        if one.uses and type(other.data) is str:
            one.uses.compared.add(other.data)
        if one.data is None and not other.unknown:
            return other.data is None
    if not left.wholly_known or not right.wholly_known:
        return None
    return _identity(left) == _identity(right)


def as_set(value: Value) -> Value:
    if value.unknown:
        return value
    items = _unique([item for item in _known_items(value) if item.wholly_known])
    if all(isinstance(item.data, str) for item in items) or all(type(item.data) is int for item in items):
        items.sort(key=lambda item: item.data)
    items += [item for item in value.data if not item.wholly_known]
    return Value(items, value.place, partial=value.partial, is_set=True)


def _check_count(function: Callable[..., object], count: int) -> None:
    code = function.__code__
    required = code.co_argcount - len(function.__defaults__ or ())
    if count < required or (count > code.co_argcount and not code.co_flags & inspect.CO_VARARGS):
        raise EvaluationError("wrong number of arguments")


def _identity(value: Value) -> object:
    """Equal for equal values. Unlike in Python, true is not 1."""
    if isinstance(value.data, Mapping):
        return frozenset((key, _identity(item)) for key, item in value.data.items())
    if isinstance(value.data, list):
        return tuple(map(_identity, value.data))
    return type(value.data).__name__, value.data


def _unique(items: list[Value]) -> list[Value]:
    first: dict[object, Value] = {}
    for item in items:
        first.setdefault(_identity(item), item)
    return list(first.values())


def _known(value: Value) -> Value:
    if not value.wholly_known:
        raise _NotKnown
    return value


def _known_items(value: Value) -> list[Value]:
    """Those of a list that may have more."""
    if value.unknown:
        raise _NotKnown
    if not isinstance(value.data, list):
        raise EvaluationError("a list is required")
    return value.data


def _items(value: Value) -> list[Value]:
    if value.partial:
        raise _NotKnown
    return _known_items(value)


def _sorted_entries(value: Value) -> list[tuple[str, Value]]:
    if value.unknown:
        raise _NotKnown
    if not isinstance(value.data, Mapping):
        raise EvaluationError("a map is required")
    return [(key, value.data[key]) for key in sorted(value.data)]


def _whole(value: Value) -> int:
    number = to_number(_known(value).data)
    if not isinstance(number, int):
        raise EvaluationError("a whole number is required")
    return number


def _lookup(place: InfraPlace, collection: Value, key: Value, default: Value | None = None) -> Value:
    if not collection.unknown and not isinstance(collection.data, Mapping):
        raise EvaluationError("a map is required")
    if key.uses and default is not None:
        key.uses.has_fallback = True
    try:
        return item_at(collection, key)
    except EvaluationError:
        if default is None:
            raise
        return default


def _merge(place: InfraPlace, *maps: Value) -> Value:
    if not all(each.unknown or each.data is None or isinstance(each.data, Mapping) for each in maps):
        raise EvaluationError("maps are required")
    return merged(maps, place)


def _concat(place: InfraPlace, *lists: Value) -> Value:
    if not all(each.unknown or isinstance(each.data, list) for each in lists):
        raise EvaluationError("lists are required")
    return joined(lists, place)


def _flatten(place: InfraPlace, value: Value) -> Value:
    parts = []
    for item in _known_items(value):
        if isinstance(item.data, list):
            parts.append(_flatten(place, item))
        else:
            parts.append(item if item.unknown else Value([item], place))
    flat = joined(parts, place)
    return Value(flat.data, place, partial=flat.partial or value.partial)


def _length(place: InfraPlace, value: Value) -> Value:
    if value.incomplete:
        raise _NotKnown
    if not isinstance(value.data, str | list | Mapping):
        raise EvaluationError("a string or a collection is required")
    return Value(len(value.data), value.place)


def _keys(place: InfraPlace, value: Value) -> Value:
    return Value([Value(key, item.place) for key, item in _sorted_entries(value)], place, partial=value.partial)


def _values(place: InfraPlace, value: Value) -> Value:
    return Value([item for _, item in _sorted_entries(value)], place, partial=value.partial)


def _element(place: InfraPlace, value: Value, index: Value) -> Value:
    items = _items(value)
    if not items:
        raise EvaluationError("the list is empty")
    return items[_whole(index) % len(items)]


def _slice(place: InfraPlace, value: Value, start: Value, end: Value) -> Value:
    items = _items(value)
    if not 0 <= _whole(start) <= _whole(end) <= len(items):
        raise EvaluationError("an index is out of range")
    return Value(items[_whole(start) : _whole(end)], place)


def _coalesce(place: InfraPlace, *values: Value) -> Value:
    for value in values:
        if value.data not in (None, "", []) or value.partial:
            return value
    raise EvaluationError("every argument is empty")


def _compact(place: InfraPlace, value: Value) -> Value:
    items = _known_items(value)
    kept = [item for item in items if item.data not in (None, "") and not item.unknown]
    return Value(kept, place, partial=value.partial or any(item.unknown for item in items))


def _contains(place: InfraPlace, value: Value, wanted: Value) -> Value:
    matches = [equal(item, wanted) for item in _known_items(value)]
    if True not in matches and (None in matches or value.partial):
        raise _NotKnown
    return Value(True in matches, place)


def _index(place: InfraPlace, value: Value, wanted: Value) -> Value:
    matches = [equal(item, _known(wanted)) for item in _items(_known(value))]
    if True not in matches:
        raise EvaluationError("there is no such item")
    return Value(matches.index(True), place)


def _one(place: InfraPlace, value: Value) -> Value:
    items = _items(value)
    if len(items) > 1:
        raise EvaluationError("there is more than one item")
    return items[0] if items else Value(None, place)


def _zipmap(place: InfraPlace, keys: Value, values: Value) -> Value:
    names = [to_string(key.data) for key in _items(_known(keys))]
    if len(names) != len(_items(values)):
        raise EvaluationError("the lists differ in length")
    return Value(dict(zip(names, values.data, strict=True)), place)


def _setproduct(place: InfraPlace, *lists: Value) -> Value:
    check_size(math.prod(len(_items(each)) for each in lists) * len(lists))
    rows = [Value(list(row), place) for row in itertools.product(*map(_items, lists))]
    return Value(rows, place, is_set=any(each.is_set for each in lists))


def _set_filter(place: InfraPlace, first: Value, others: tuple[Value, ...], keep_shared: bool) -> Value:
    items = _items(_known(first))
    for other in others:
        members = set(map(_identity, _items(_known(other))))
        items = [item for item in items if (_identity(item) in members) == keep_shared]
    return as_set(Value(items, place))


def _sort(place: InfraPlace, value: Value) -> Value:
    items = [Value(to_string(item.data), item.place) for item in _items(_known(value))]
    return Value(sorted(items, key=lambda item: item.data), place)


def _tolist(place: InfraPlace, value: Value) -> Value:
    return value if value.data is None else Value(_known_items(value), value.place, partial=value.partial)


def _decode(place: InfraPlace, text: Value) -> Value:
    documents = decode_documents(text)
    if documents is None:
        raise _NotKnown
    if len(documents) != 1:
        raise EvaluationError("one document is required")
    return documents[0]


def _decode_several(place: InfraPlace, text: Value) -> Value:
    documents = decode_documents(text)
    return unknown(place) if documents is None else Value(documents, place)


def _indent(place: InfraPlace, width: Value, text: Value) -> Value:
    """It keeps the known parts of a string that is partly unknown."""
    lines = to_string(text.data).split("\n")
    check_size(len(lines) * _whole(width) // 16)
    indented = ("\n" + " " * _whole(width)).join(lines) if len(lines) > 1 else lines[0]
    return Value(type(to_string(text.data))(indented), text.place)


def _unchanged(place: InfraPlace, value: Value) -> Value:
    return value


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "base64encode": encode_base64,
    "coalesce": _coalesce,
    "coalescelist": _coalesce,
    "compact": _compact,
    "concat": _concat,
    "contains": _contains,
    "distinct": lambda place, value: Value(_unique(_items(_known(value))), place),
    "element": _element,
    "flatten": _flatten,
    "indent": _indent,
    "index": _index,
    "jsondecode": _decode,
    "jsonencode": encode_json,
    "keys": _keys,
    "length": _length,
    "lookup": _lookup,
    "merge": _merge,
    "nonsensitive": _unchanged,
    "one": _one,
    "provider::kubernetes::manifest_decode": _decode,
    "provider::kubernetes::manifest_decode_multi": _decode_several,
    "reverse": lambda place, value: Value(_items(value)[::-1], place),
    "sensitive": _unchanged,
    "setintersection": lambda place, first, *others: _set_filter(place, first, others, keep_shared=True),
    "setproduct": _setproduct,
    "setsubtract": lambda place, first, other: _set_filter(place, first, (other,), keep_shared=False),
    "setunion": lambda place, *sets: as_set(_concat(place, *sets)),
    "slice": _slice,
    "sort": _sort,
    "tolist": _tolist,
    "tomap": _unchanged,
    "toset": lambda place, value: value if value.data is None else as_set(value),
    "values": _values,
    "yamldecode": _decode,
    "yamlencode": encode_yaml,
    "zipmap": _zipmap,
}
