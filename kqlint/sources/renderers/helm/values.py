"""Helm values, merged as Helm merges them, with the place where each was written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.kube.manifest import Location, Origin
from kqlint.sources.origin import FileOrigin
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Fields, KeyPath, copied

_LARGEST_INDEX = 65536  # Helm's own limit
_WORDS = {"true": True, "false": False, "null": None}


class _ValuesWrite(NamedTuple):
    """`value` was put at `path`. `origin` locates what lies below that path."""

    path: KeyPath
    value: Any
    origin: Origin


class Values:
    """`merged` is the result of all the writes so far."""

    def __init__(self) -> None:
        self.merged: Fields = {}
        self._writes: list[_ValuesWrite] = []

    @property
    def sources(self) -> int:
        """How many files, objects and parameters have been merged."""
        return len(self._writes)

    @property
    def origins(self) -> list[Origin]:
        """Where each file or object that was merged is written."""
        return [write.origin for write in self._writes if write.value and not write.path]

    def merge(self, data: Any, origin: Origin) -> None:
        """Mappings are merged key by key. Anything else, a list too, replaces what was there."""
        if isinstance(data, dict):
            self._writes.append(_ValuesWrite((), data, origin))
            merge_into(self.merged, data)

    def merge_file(self, file: str, text: str) -> bool:
        """False if the text is not a values file."""
        for document in read_documents(text):
            if not isinstance(document, Document) or not isinstance(document.data, dict):
                return False
            self.merge(document.data, FileOrigin(file, text, document))
        return True

    def set(self, path: KeyPath, value: Any, origin: Origin) -> None:
        """As `--set` does: one item of a list can be changed, and the others stay."""
        self._writes.append(_ValuesWrite(path, value, origin))
        self.merged = _with_value(self.merged, path, copied(value))

    def over(self, defaults: Values) -> Values:
        result = Values()
        result._writes = [*defaults._writes, *self._writes]
        result.merged = copied(defaults.merged)
        merge_into(result.merged, self.merged)
        return result

    def source_of(self, path: KeyPath) -> int | None:
        """The number, from 0, of the last source that wrote this entry."""
        for number in reversed(range(len(self._writes))):
            write = self._writes[number]
            if path[: len(write.path)] == write.path and _holds(write.value, path[len(write.path) :]):
                return number
        above = (number for number, write in enumerate(self._writes) if write.path[: len(path)] == path)
        return max(above, default=None)

    def file_of(self, path: KeyPath) -> str | None:
        number = self.source_of(path)
        return None if number is None else self._writes[number].origin.file

    def origin_of(self, path: KeyPath) -> Origin:
        """The source of an entry that is there."""
        return self._writes[self.source_of(path) or 0].origin

    def locate(self, path: KeyPath) -> Location | None:
        number = self.source_of(path)
        if number is None:
            return None
        write = self._writes[number]
        return write.origin.locate(path[len(write.path) :])


class ValueOrigin(NamedTuple):
    """An entry of some values, taken as a document. `fallback` stands for what they do not hold."""

    values: Values
    path: KeyPath
    fallback: Origin

    @property
    def file(self) -> str:
        return self.values.file_of(self.path) or self.fallback.file

    @property
    def line(self) -> int:
        return self.locate(()).span.line

    def locate(self, path: KeyPath) -> Location:
        return self.values.locate((*self.path, *path)) or self.values.locate(self.path) or self.fallback.locate(())


def merge_into(target: Fields, data: Fields) -> None:
    for key, value in data.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            merge_into(target[key], value)
        else:
            target[key] = copied(value)


def children(value: Any) -> Iterator[tuple[str | int, Any]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from enumerate(value)


def leaves(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Every scalar, with its path."""
    if not isinstance(value, dict | list):
        yield path, value
    for key, item in children(value):
        yield from leaves(item, (*path, key))


def parse_set_path(name: str) -> KeyPath:
    r"""The left side of a `--set`, such as `teams[0].labels.acme\.io/tier`."""
    path: list[str | int] = []
    for index, key in re.findall(r"\[([0-9]{1,9})\]|((?:\\.|[^.\[\\])+)", name):
        path.append(min(int(index), _LARGEST_INDEX) if index else re.sub(r"\\(.)", r"\1", key))
    return tuple(path)


def parse_set_value(text: str, as_string: bool = False) -> Any:
    """The right side of a `--set`. Helm knows booleans, null, whole numbers and `{a,b}`; the rest is text."""
    if type(text) is not str:
        return text
    if text.startswith("{") and text.endswith("}"):
        return [parse_set_value(item, as_string) for item in re.split(r"(?<!\\),", text[1:-1])]
    text = re.sub(r"\\(.)", r"\1", text)
    if as_string:
        return text
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    return _WORDS.get(text.lower(), text)


def _holds(value: Any, path: KeyPath) -> bool:
    for key in path:
        in_list = isinstance(value, list) and isinstance(key, int) and key < len(value)
        if not in_list and not (isinstance(value, dict) and key in value):
            return False
        value = value[key]
    return True


def _with_value(holder: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    key = path[0]
    if isinstance(key, int):
        items = holder if isinstance(holder, list) else []
        items += [None] * (key + 1 - len(items))
        items[key] = _with_value(items[key], path[1:], value)
        return items
    fields = holder if isinstance(holder, dict) else {}
    fields[key] = _with_value(fields.get(key), path[1:], value)
    return fields
