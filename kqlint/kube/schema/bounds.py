"""The rules that a schema sets on a value of the right type: formats, enums, patterns, sizes and uniqueness."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from kqlint.text.values import Fields, KeyPath, Placeholder

_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_FORMATS = {
    "byte": r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?",
    "date-time": r"\d{4}-(?:0\d|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)",
    "duration": rf"[-+]?(?:0|(?:{_NUMBER}(?:ns|us|µs|μs|ms|s|m|h))+)",
}
_SIZES: dict[type, tuple[str, str]] = {
    str: ("minLength", "maxLength"),
    list: ("minItems", "maxItems"),
    dict: ("minProperties", "maxProperties"),
}
LIST_KEYS = "x-kubernetes-list-map-keys"


def has_format(text: str, name: str) -> bool:
    if name == "byte":
        text = text.replace("\n", "").replace("\r", "")
    return name not in _FORMATS or re.fullmatch(_FORMATS[name], text) is not None


def is_spelt_for_crd(quantity: str) -> bool:
    """A CRD's pattern for quantities is narrower than the parser: it wants a digit, and no space around."""
    return quantity.lstrip("+-").lstrip(".")[:1].isdigit() and quantity == quantity.strip()


def broken_bounds(value: Any, schema: Fields) -> Iterator[tuple[str, KeyPath, Any]]:
    """Each keyword that the value breaks, where within the value, and what was found there."""
    kind = type(value)
    if "enum" in schema and value not in schema["enum"]:
        yield "enum", (), value
    elif kind is str and "pattern" in schema and not _compiled(schema["pattern"]).search(value):
        yield "pattern", (), value
    elif kind in _SIZES:
        least, most = _SIZES[kind]
        if not schema.get(least, 0) <= len(value) <= schema.get(most, len(value)):
            yield least if len(value) < schema.get(least, 0) else most, (), len(value)
        if kind is list and len(value) > 1 and (LIST_KEYS in schema or "uniqueItems" in schema):
            yield from _repeats(value, schema.get(LIST_KEYS))
    elif not schema.get("minimum", value) <= value <= schema.get("maximum", value):
        yield "minimum" if value < schema.get("minimum", value) else "maximum", (), value


def _repeats(items: list[Any], keys: list[str] | None) -> Iterator[tuple[str, KeyPath, Any]]:
    first: dict[tuple[Any, ...], int] = {}
    for index, item in enumerate(items):
        identity = tuple(item.get(key) for key in keys) if keys else (item,)
        if Placeholder not in map(type, identity) and first.setdefault(identity, index) != index:
            yield "unique", (index,), (first[identity], identity)


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> re.Pattern[str]:
    # In Go, `$` does not match before a final line break.
    return re.compile(pattern[:-1] + r"\Z" if pattern.endswith("$") else pattern)
