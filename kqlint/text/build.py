"""Parser events to the data that kubectl would send: its scalars, merge keys and tags, and no shared values."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator
from typing import Any

from kqlint.text.problems import MAX_ALIAS_VALUES, MAX_DEPTH, SyntaxFault, too_deep
from kqlint.text.scalars import is_finite, key_text, resolve, through_json
from kqlint.text.values import Fields, KeyPath, Placeholder

_TAG = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}
_UNFINISHED = object()
# A long string is not copied, but whatever searches the data reads it once for each alias.
_CHARACTERS_A_VALUE = 100


class AliasBudget:
    """How many values aliases may still copy in a file, so that many documents cannot each use up the limit."""

    def __init__(self, file_size: int = 0) -> None:
        self.left = 3 * MAX_ALIAS_VALUES + file_size // 2


class Builder:
    """Builds one document. Events are told apart by name, so those of any PyYAML-like parser will do."""

    def __init__(self, events: Iterator[Any], mark: Callable[[str], str], budget: AliasBudget) -> None:
        self.duplicates: list[tuple[KeyPath, int, int]] = []
        self._events = events
        self._mark = mark
        self._budget = budget
        self._floor = max(0, budget.left - MAX_ALIAS_VALUES)
        self._anchors: dict[str, Any] = {}
        self._path: list[str | int] = []

    def build(self) -> tuple[Any, int]:
        """The first document's data, and the offset at which it ends, or -1 if there is no document."""
        next(self._events)
        if type(next(self._events)).__name__ == "StreamEndEvent":
            return None, -1
        data = self._value(next(self._events))
        return data, next(self._events).end_mark.index

    def _value(self, event: Any) -> Any:
        value = self._node(event)
        if type(value) is not float:
            return value
        if not is_finite(value):
            raise _fault(event, "JSON has no infinite or undefined number, so kubectl cannot send it", "quote it")
        return through_json(value)

    def _node(self, event: Any) -> Any:
        kind = type(event).__name__
        if kind == "AliasEvent":
            return self._alias(event)
        if kind == "ScalarEvent":
            value = self._scalar(event)
        else:
            if len(self._path) >= MAX_DEPTH:
                raise too_deep(event.start_mark.index)
            if event.anchor:
                self._anchors[event.anchor] = _UNFINISHED
            value = self._mapping() if kind == "MappingStartEvent" else self._list()
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _scalar(self, event: Any) -> Any:
        if event.tag:
            return self._tagged(event)
        value = event.value if event.style else resolve(event.value)
        return self._mark(value) if type(value) is str else value

    def _tagged(self, event: Any) -> Any:
        text, name = self._mark(event.value), event.tag.removeprefix(_TAG)
        if type(text) is Placeholder:
            return text
        if name == "binary":
            try:
                return base64.b64decode("".join(text.split()), validate=True).decode(errors="replace")
            except ValueError:
                raise _fault(event, "this value is tagged !!binary but is not base64", "remove the tag") from None
        if name not in _TAGGED_TYPES:
            return text
        value = resolve(text)
        if type(value) not in _TAGGED_TYPES[name]:
            raise _fault(event, f"this value is tagged !!{name} but is not one", "correct it, or remove the tag")
        return value

    def _list(self) -> list[Any]:
        items: list[Any] = []
        self._path.append(0)
        for event in self._events:
            if type(event).__name__ == "SequenceEndEvent":
                break
            self._path[-1] = len(items)
            items.append(self._value(event))
        self._path.pop()
        return items

    def _mapping(self) -> Fields:
        fields: Fields = {}
        written = set()
        self._path.append("")
        for event in self._events:
            if type(event).__name__ == "MappingEndEvent":
                break
            key = self._path[-1] = self._key(event)
            if key == "<<" and not getattr(event, "style", None):
                self._merge(fields, event)
                continue
            if key in written:
                self.duplicates.append((tuple(self._path), event.start_mark.index, event.end_mark.index))
            written.add(key)
            fields[key] = self._value(next(self._events))
        self._path.pop()
        return fields

    def _key(self, event: Any) -> str:
        key = self._node(event)
        if isinstance(key, str):
            return key
        if key is None:
            raise _fault(event, "a key is missing, or is read as null", "write the key, in quotes if it is `null`")
        if isinstance(key, dict | list):
            raise _fault(event, "a mapping or list stands where a key belongs", "put text with braces in quotes")
        return key_text(key)

    def _merge(self, fields: Fields, key_event: Any) -> None:
        """Unlike the YAML standard, kubectl lets a merge overwrite the keys that are written above it."""
        value = self._value(next(self._events))
        for source in reversed(value) if isinstance(value, list) else [value]:
            if isinstance(source, Placeholder):
                fields[source] = source
            elif isinstance(source, dict):
                fields.update(source)
            else:
                raise _fault(key_event, "`<<` can merge only mappings", "give it an alias of a mapping")

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            cause = f"`*{event.anchor}` is an alias, and this document has no `&{event.anchor}` above it"
            raise _fault(event, cause, "put it in quotes if it is text; an anchor does not reach past `---`")
        if self._anchors[event.anchor] is _UNFINISHED:
            raise _fault(event, f"the anchor `&{event.anchor}` holds an alias of itself", "write the value out")
        return self._copy(self._anchors[event.anchor], len(self._path), event)

    def _copy(self, value: Any, depth: int, event: Any) -> Any:
        if type(value) is not dict and type(value) is not list:
            if isinstance(value, str) and len(value) >= _CHARACTERS_A_VALUE:
                self._spend(len(value) // _CHARACTERS_A_VALUE, event)
            return value
        if depth >= MAX_DEPTH:
            raise too_deep(event.start_mark.index)
        self._spend(len(value), event)
        if type(value) is dict:
            return {key: self._copy(item, depth + 1, event) for key, item in value.items()}
        return [self._copy(item, depth + 1, event) for item in value]

    def _spend(self, values: int, event: Any) -> None:
        self._budget.left -= values
        if self._budget.left < self._floor:
            cause = f"aliases expand to more than {MAX_ALIAS_VALUES:,} values"
            raise _fault(event, cause, "use fewer aliases of aliases, or exclude the file")


def _fault(event: Any, cause: str, help: str) -> SyntaxFault:
    return SyntaxFault(cause, help, event.start_mark.index)
