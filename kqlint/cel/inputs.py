"""A manifest's data as CEL values that remember their place, with what a template leaves open marked unknown."""

from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.values import Items, Locate, Record, Uint, Unknown, Wrapped
from kqlint.kube.reasons import PLACEHOLDER_GAP
from kqlint.text.values import KeyPath, Placeholder

TEMPLATED = Unknown(PLACEHOLDER_GAP)
_UNKNOWN = Placeholder("<unknown>")


def as_value(data: Any, locate: Locate | None = None, path: KeyPath = ()) -> Any:
    """A copy for expressions to read. `locate` leads from a path in `data` to the line that a finding goes on."""
    value: Record | Items
    if isinstance(data, dict):
        value = Record({key: as_value(item, locate, (*path, key)) for key, item in data.items()})
        for key in [key for key in value if type(key) is Placeholder]:
            del value[key]
            value.more = PLACEHOLDER_GAP
    elif isinstance(data, list | tuple):
        value = Items(as_value(item, locate, (*path, index)) for index, item in enumerate(data))
    else:
        return TEMPLATED if type(data) is Placeholder else data
    value.locate, value.path = locate, path
    return value


def as_json(value: Any) -> Any:
    """A CEL value as plain data. What is unknown becomes a Placeholder."""
    if isinstance(value, dict):
        fields = {_as_key(key): as_json(item) for key, item in value.items()}
        return fields | {_UNKNOWN: _UNKNOWN} if getattr(value, "more", None) else fields
    if isinstance(value, list):
        return list(map(as_json, value))
    if type(value) is Uint:
        return int(value)
    return _UNKNOWN if isinstance(value, Unknown | Wrapped | bytes) else value


def _as_key(key: Any) -> str:
    if not isinstance(key, str):
        raise EvalError("a map whose key is no string cannot be written into an object")
    return key


def mark_holes(value: Any, locate: Locate, path: KeyPath = ()) -> Any:
    """Mark as unknown, in place, what the schema walk took out of the manifest or gave a default instead."""
    ref = locate(path)
    unknown_paths = ref.manifest.unknown_paths
    if ref.path in unknown_paths:
        return TEMPLATED
    if not isinstance(value, Record | Items):
        return value
    taken = [unknown[-1] for unknown in unknown_paths if unknown and unknown[:-1] == ref.path]
    if isinstance(value, Items):
        # Taking an item out moves the later ones up, so their paths say nothing.
        return TEMPLATED if taken else _mark_each(value, range(len(value)), locate, path)
    value.update({key: TEMPLATED for key in taken if type(key) is str})
    if any(type(key) is not str for key in taken):
        value.more = PLACEHOLDER_GAP
    return _mark_each(value, list(value), locate, path)


def _mark_each(collection: Any, keys: Any, locate: Locate, path: KeyPath) -> Any:
    for key in keys:
        collection[key] = mark_holes(collection[key], locate, (*path, key))
    return collection
