"""From a key path to the place where it is written."""

from functools import lru_cache
from itertools import accumulate, pairwise

from kqlint.text.document import Document, span_between
from kqlint.text.items import item_bounds
from kqlint.text.masks import mask
from kqlint.text.nodes import Entry, YamlNode, compose, find_entry, trail
from kqlint.text.problems import SyntaxFault
from kqlint.text.values import KeyPath, Span, dig

_LARGE = 50_000


def locate(text: str, document: Document, path: KeyPath, every_branch: bool = False) -> Span:
    """A key through its value, or the key alone where the value takes lines of its own.

    A path that is not written gives its nearest ancestor that is. A whole object is shown by its `kind`.
    """
    if document.end - document.start > _LARGE and (span := _locate_in_item(text, document, path)):
        return span
    try:
        root = _tree(text, document.start, document.end, document.masked, every_branch)
    except SyntaxFault:
        return Span(document.line, 1, document.line, 2)
    return _span(text, root, path, document.start, document.start_line)


def _locate_in_item(text: str, document: Document, path: KeyPath) -> Span | None:
    items = dig(document.data, "items")
    if document.masked or len(path) < 2 or path[0] != "items" or not isinstance(items, list):
        return None
    index, places = path[1], _item_places(text, document.start, document.end, len(items))
    if not isinstance(index, int) or not 0 <= index < len(places) - 1:
        return None
    (start, lines_before), (end, _) = places[index : index + 2]
    if "*" in text[start:end] and "&" in text:
        return None
    try:
        return _span(text, _tree(text, start, end, False), (0, *path[2:]), start, document.start_line + lines_before)
    except SyntaxFault:
        return None


@lru_cache(maxsize=4)
def _item_places(text: str, start: int, end: int, count: int) -> list[tuple[int, int]]:
    """The offset of each item and of the list's end, with the number of the document's lines before it."""
    offsets = [start + offset for offset in item_bounds(text[start:end], count) or ()]
    lines = accumulate(text.count("\n", *pair) for pair in pairwise([start, *offsets]))
    return list(zip(offsets, lines, strict=True))


@lru_cache(maxsize=64)
def _tree(text: str, start: int, end: int, masked: bool, every_branch: bool = False) -> YamlNode:
    source = text[start:end]
    return compose(mask(source, every_branch).source if masked else source)


def _span(text: str, root: YamlNode, path: KeyPath, offset: int, line: int) -> Span:
    entries = trail(root, path)
    entry = entries[-1] if entries else None
    if entry is None or entry.key is None:
        node = entry.value if entry else root
        is_object = entry is None or find_entry(node, "apiVersion") is not None
        entry = (is_object and find_entry(node, "kind")) or entry or next(iter(root.entries), None)
    start, end = _extent(text, entry, offset) if entry else (root.start, root.end)
    return span_between(text, offset + start, min(offset + end, len(text)), offset, line)


def _extent(text: str, entry: Entry, offset: int) -> tuple[int, int]:
    value = entry.value
    takes_lines = value.is_block or value.style in ("|", ">") or "\n" in text[offset + value.start : offset + value.end]
    if entry.key:
        return entry.start, entry.key.end if takes_lines or value.is_empty else value.end
    if takes_lines and value.entries:
        return _extent(text, value.entries[0], offset)
    return (entry.start, entry.start + 1) if value.is_empty or takes_lines else (value.start, value.end)


def written_scalar(text: str, document: Document, path: KeyPath) -> str | None:
    """A scalar's own characters, such as `0755` or `yes`, whatever they are read as."""
    entries = trail(_tree(text, document.start, document.end, document.masked), path)
    node = entries[-1].value.target if path and len(entries) == len(path) else None
    return node.text if node and node.kind == "scalar" else None


def is_bare_in_brackets(text: str, document: Document, path: KeyPath) -> bool:
    """Whether a value has no quotes and stands in a flow collection, where a comma in it would end it."""
    entries = trail(_tree(text, document.start, document.end, document.masked, True), path)
    return len(entries) == len(path) and bool(entries[-1].parent.style) and not entries[-1].value.style
