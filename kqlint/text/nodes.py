"""A document's syntax tree: where each key and value is written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from kqlint.text.events import events
from kqlint.text.masks import unmasked
from kqlint.text.problems import MAX_DEPTH, SyntaxFault, too_deep
from kqlint.text.scalars import key_text, resolve
from kqlint.text.values import KeyPath

Kind = Literal["scalar", "mapping", "list", "alias"]
_KINDS: dict[str, Kind] = {
    "ScalarEvent": "scalar",
    "MappingStartEvent": "mapping",
    "SequenceStartEvent": "list",
    "AliasEvent": "alias",
}
# JSON that libyaml refuses: halves of surrogate pairs, and characters that it does not count as printable.
_JSON_ONLY = r"(?<=\\u)[dD](?=[89a-fA-F])|[\x7f-\x9f\u2028\u2029\ufffe\uffff]"


class YamlNode:
    """`start` takes in any anchor and tag. `style` is a scalar's quote or block indicator, or `flow`, or empty."""

    __slots__ = ("anchor", "by_step", "end", "entries", "kind", "start", "style", "target", "text")

    def __init__(self, kind: Kind, event: Any) -> None:
        self.kind = kind
        self.start: int = event.start_mark.index
        self.end: int = event.end_mark.index
        self.anchor: str | None = event.anchor
        self.text: str = getattr(event, "value", "")
        self.style: str = "flow" if getattr(event, "flow_style", False) else getattr(event, "style", None) or ""
        self.entries: list[Entry] = []
        self.by_step: dict[str | int, Entry] | None = None
        self.target = self

    @property
    def is_block(self) -> bool:
        return self.kind in ("mapping", "list") and not self.style

    @property
    def is_empty(self) -> bool:
        return self.start == self.end


class Entry(NamedTuple):
    """A key with its value, or a list's item. `start` is that of the key, or of an item's dash if it has one."""

    parent: YamlNode
    step: str | int
    start: int
    key: YamlNode | None
    value: YamlNode

    @property
    def end(self) -> int:
        return max(self.value.end, self.start + 1)

    @property
    def is_merge(self) -> bool:
        return self.step == "<<" and self.key is not None and not self.key.style


def compose(source: str) -> YamlNode:
    """The tree of the first document, which must exist. Raises SyntaxFault."""
    try:
        return _compose_document(source)
    except SyntaxFault:
        if not re.match(r'\s*\{\s*"', source):
            raise
    return _compose_document(re.sub(_JSON_ONLY, "0", source).replace("\t", " "))


def _compose_document(source: str) -> YamlNode:
    stream = events(source)
    next(stream), next(stream)
    return _compose(source, stream, next(stream), {}, 0)


def _compose(source: str, stream: Iterator[Any], event: Any, anchors: dict[str, YamlNode], depth: int) -> YamlNode:
    node = YamlNode(_KINDS[type(event).__name__], event)
    if node.kind == "alias":
        node.target = anchors.get(event.anchor, node)
        return node
    if node.kind == "scalar" and node.style in ("|", ">"):
        node.end = node.start + len(source[node.start : node.end].rstrip())
    elif node.kind != "scalar":
        if depth > MAX_DEPTH:
            raise too_deep(node.start)
        _fill(node, source, stream, anchors, depth + 1)
    if node.anchor:
        anchors[node.anchor] = node
    return node


def _fill(node: YamlNode, source: str, stream: Iterator[Any], anchors: dict[str, YamlNode], depth: int) -> None:
    reached = node.start
    for event in stream:
        if type(event).__name__ not in _KINDS:
            node.end = event.end_mark.index if node.style else reached
            return
        first = _compose(source, stream, event, anchors, depth)
        if node.kind == "mapping":
            value = _compose(source, stream, next(stream), anchors, depth)
            entry = Entry(node, _key_name(first.target), first.start, first, value)
        else:
            start = first.start if node.style else _dash_between(source, reached, first.start)
            entry = Entry(node, len(node.entries), start, None, first)
        node.entries.append(entry)
        reached = entry.end


def _dash_between(source: str, start: int, end: int) -> int:
    marks = re.finditer(r"[#&!][^\n]*|-", source[start:end])
    return next((start + found.start() for found in marks if found[0] == "-"), end)


def _key_name(key: YamlNode) -> str:
    value = key.text if key.style else resolve(key.text)
    return key_text(value) if isinstance(value, int | float) else unmasked(key.text)


def find_entry(node: YamlNode, step: str | int) -> Entry | None:
    """The entry that gives a key or index its value, which may be written in a mapping that is merged in."""
    node = node.target
    if node.kind == "list":
        return node.entries[step] if isinstance(step, int) and 0 <= step < len(node.entries) else None
    if node.by_step is None:
        node.by_step = {entry.step: entry for entry in node.entries}
    if "<<" not in node.by_step:
        return node.by_step.get(step)
    waiting, seen = list(node.entries), {node}
    while waiting:
        entry = waiting.pop()
        if entry.is_merge:
            for merged in reversed(merged_mappings(entry)):
                waiting += () if merged in seen else merged.entries
                seen.add(merged)
        elif entry.step == step:
            return entry
    return None


def merged_mappings(merge: Entry) -> list[YamlNode]:
    value = merge.value.target
    return [item.value.target for item in value.entries] if value.kind == "list" else [value]


def trail(root: YamlNode, path: KeyPath) -> list[Entry]:
    """The entries along a path, as far as it is written."""
    entries: list[Entry] = []
    for step in path:
        entry = find_entry(entries[-1].value if entries else root, step)
        if entry is None:
            break
        entries.append(entry)
    return entries


def walk(node: YamlNode, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Entry]]:
    """Every entry in the order written, without following aliases."""
    for entry in node.entries:
        yield (*path, entry.step), entry
        yield from walk(entry.value, (*path, entry.step))


def column_of(source: str, offset: int) -> int:
    """Counted from 0."""
    return offset - source.rfind("\n", 0, offset) - 1
