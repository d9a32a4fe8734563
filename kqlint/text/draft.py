"""A document's text while it is being edited, with what edits need to know about its layout."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from kqlint.text.edits import CannotEdit
from kqlint.text.masks import mask
from kqlint.text.nodes import Entry, YamlNode, column_of, compose, trail, walk
from kqlint.text.values import KeyPath

# A stretch of text, and what takes its place.
Patch = tuple[int, int, str]


class Draft:
    """`text` ends with a line end. Nodes are good only until the next `patch`."""

    def __init__(self, text: str, masked: bool) -> None:
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._unended = not text.endswith("\n")
        self._masked = masked
        self.text = text + self.newline if self._unended else text
        self._parsed: tuple[str, YamlNode] | None = None
        self._pending: list[Patch] | None = None

    def finished(self) -> str:
        return self.text.removesuffix(self.newline) if self._unended else self.text

    def patch(self, *patches: Patch) -> None:
        if self._pending is not None:
            self._pending += patches
            return
        parts: list[str] = []
        reached = 0
        for start, end, new in sorted(patches, key=lambda patch: patch[:2]):
            if start < reached:
                raise CannotEdit
            parts += (self.text[reached:start], new)
            reached = end
        self.text = "".join(parts) + self.text[reached:]
        self._parsed = None

    @contextmanager
    def patching_once(self) -> Iterator[None]:
        """Holds back all patches until the end, so that the text is parsed once for edits that do not touch."""
        pending: list[Patch] = []
        self._pending = pending
        try:
            yield
        finally:
            self._pending = None
        self.patch(*pending)

    def _parse(self) -> tuple[str, YamlNode]:
        if self._parsed is None:
            visible = mask(self.text, every_branch=True).source if self._masked else self.text
            self._parsed = visible, compose(visible)
        return self._parsed

    @property
    def root(self) -> YamlNode:
        return self._parse()[1]

    def entry(self, path: KeyPath) -> Entry:
        entries = trail(self.root, path)
        if not path or len(entries) < len(path):
            raise CannotEdit
        return entries[-1]

    def line_start(self, offset: int) -> int:
        return offset - column_of(self.text, offset)

    def line_end(self, offset: int) -> int:
        """Before the line end, be it LF or CRLF."""
        end = self.text.index("\n", offset)
        return end - (end > offset and self.text[end - 1] == "\r")

    def next_line(self, offset: int) -> int:
        return self.text.index("\n", offset) + 1

    def starts_line(self, offset: int) -> bool:
        return not self.text[self.line_start(offset) : offset].strip()

    def margin(self, offset: int) -> str:
        """White space as wide as what stands before the offset on its line."""
        return re.sub(r"\S", " ", self.text[self.line_start(offset) : offset])

    def lines_after(self, start: int, end: int) -> list[int]:
        """Where each line after the one with `start` begins, up to the one with `end`."""
        return [start + found.end() for found in re.finditer("\n", self.text[start:end])]

    def is_logic(self, line_start: int) -> bool:
        """Whether the line holds only a template's logic."""
        return self._parse()[0][line_start] != self.text[line_start] and self._parse()[0][line_start] == "\n"

    def indent_step(self) -> str:
        """What the document indents a mapping by."""
        for _, entry in walk(self.root):
            if not (entry.key and entry.value.kind == "mapping" and entry.value.entries):
                continue
            inner = entry.value.entries[0].start
            step = self.margin(inner)[len(self.margin(entry.start)) :]
            if self.starts_line(inner) and step:
                return step
        return "  "

    def content_start(self, node: YamlNode) -> int:
        """Past a node's anchor and tag."""
        properties = re.compile(r"(?:[&!][^\s,\]}]*\s*)*").match(self.text, node.start, node.end)
        return properties.end() if properties else node.start

    def comments(self, entry: Entry, end: int) -> list[tuple[int, str]]:
        """The offset and text of each comment from an entry's start up to `end`."""
        visible = list(self._parse()[0][entry.start : end])
        for each in (entry, *(inner for _, inner in walk(entry.value))):
            for node in (each.key, each.value):
                if node and node.kind == "scalar":
                    start = self.line_end(node.start) if node.style in ("|", ">") else node.start
                    visible[start - entry.start : node.end - entry.start] = "x" * (node.end - start)
        starts = (entry.start + found.start() for found in re.finditer(r"(?<!\S)#.*", "".join(visible)))
        return [(start, self.text[start : self.line_end(start)]) for start in starts]
