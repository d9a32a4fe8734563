"""Edits one document. A set of edits is kept only if the new text is read back as the intended data."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from kqlint.migrate.proof import holds, reads_as
from kqlint.text.edits import CannotEdit, Edit, edit_data
from kqlint.text.items import item_bounds
from kqlint.text.nodes import compose, trail
from kqlint.text.read import Document
from kqlint.text.splice import splice, splice_together
from kqlint.text.values import KeyPath, copied, dig


class Editor:
    """A List is cut into its items, so that editing each costs no more than a document of its own would."""

    def __init__(self, text: str, document: Document) -> None:
        self._original = self._source = text[document.start : document.end]
        self._masked = document.masked
        self._parts: list[str] | None = None  # What is before the items, each item, and what is after them.
        self.data = document.data

    def edit(self, place: KeyPath, edits: Sequence[Edit]) -> bool:
        """Makes edits whose paths start at `place`, and says whether it could."""
        if len(place) > 1 and place[0] == "items" and isinstance(place[1], int) and (parts := self._cut()):
            return self._edit_item(parts, place[1], below(place[2:], edits))
        made = _edited(self._joined(), self.data, below(place, edits), self._masked)
        if made:
            (self._source, self.data), self._parts = made, None
        return made is not None

    def edit_together(self, edits: Sequence[Edit]) -> bool:
        """As `edit`, for many `set` and `reorder` edits at separate places: it costs little more than one."""
        source, intended = self._joined(), copied(self.data)
        try:
            new = splice_together(source, edits, self._masked)
            for edit in edits:
                edit_data(intended, edit)
        except CannotEdit:
            return False
        if not holds(source, new, intended, self._masked):
            return False
        self._source, self.data, self._parts = new, intended, None
        return True

    def result(self) -> str | None:
        """The document's new text, or None if its items do not add up to the intended data after all."""
        source = self._joined()
        return source if not self._parts or source == self._original or reads_as(source, self.data) else None

    def _joined(self) -> str:
        return "".join(self._parts) if self._parts else self._source

    def _cut(self) -> list[str]:
        if self._parts is None:
            bounds = [] if self._masked else _item_bounds(self._source, len(self.data["items"]))
            self._parts = [self._source[start:end] for start, end in pairwise([0, *bounds, None])] if bounds else []
            self.data = {**self.data, "items": list(self.data["items"])}
        return self._parts

    def _edit_item(self, parts: list[str], index: int, edits: Sequence[Edit]) -> bool:
        """Edits one item as a document of its own, by taking off its dash or its trailing comma meanwhile."""
        part = parts[index + 1]
        dash = part.index("-") if part.lstrip().startswith("-") else -1
        end = len(part) if dash >= 0 else part.rindex("}") + 1
        source = part.replace("-", " ", 1) if dash >= 0 else part[:end]
        made = _edited(source, self.data["items"][index], edits, False)
        if made is None or made[0][: dash + 1].strip():
            return False
        source, self.data["items"][index] = made
        parts[index + 1] = source[:dash] + "-" + source[dash + 1 :] if dash >= 0 else source + part[end:]
        return True


def _item_bounds(source: str, count: int) -> list[int]:
    if re.match(r'\s*\{\s*"', source):
        return _json_item_bounds(source)
    shares_values = "*" in source and re.search(r"[:-] +&[\w-]+\s", source)
    return [] if shares_values else item_bounds(source, count) or []


def _json_item_bounds(source: str) -> list[int]:
    items = trail(compose(source), ("items",))[-1].value.entries
    lines = [source.rfind("\n", 0, item.start) + 1 for item in items]
    starts = [
        item.start if source[line : item.start].strip() else line for item, line in zip(items, lines, strict=True)
    ]
    return [*starts, items[-1].end] if all(item.value.kind == "mapping" for item in items) else []


def below(place: KeyPath, edits: Sequence[Edit]) -> list[Edit]:
    return [
        Edit(action, place + path, place + argument if action == "move" else argument)
        for action, path, argument in edits
    ]


def _edited(source: str, data: Any, edits: Sequence[Edit], masked: bool) -> tuple[str, Any] | None:
    """The new text and data, or None. Tries plain word swaps first, and splices every edit if that reads back wrong."""
    try:
        intended = copied(data)
        swapped, count = _swap_words(source, intended, edits)
        new = _spliced(swapped, intended, edits[count:], masked)
        for edit in edits[count:]:
            edit_data(intended, edit)
    except CannotEdit:
        return None
    if new is not None and holds(source, new, intended, masked):
        return new, intended
    new = _spliced(source, data, edits, masked) if count else None
    return (new, intended) if new is not None and holds(source, new, intended, masked) else None


def _spliced(source: str, data: Any, edits: Sequence[Edit], masked: bool) -> str | None:
    if not edits:
        return source
    try:
        return splice(source, data, edits, masked)
    except CannotEdit:
        return None


def _swap_words(source: str, data: Any, edits: Sequence[Edit]) -> tuple[str, int]:
    """Makes the first edits, in `data` too, for as long as each changes a word that the text holds once.

    Most objects need nothing else, and this takes no syntax tree. Gives the text and the number of edits made.
    """
    for count, edit in enumerate(edits):
        action, path, new = edit
        old, tail = (path[-1], ":") if action == "rename" else (dig(data, *path), "")
        is_word = action in ("rename", "set") and type(old) is str and type(new) is str and "\n" not in old + new
        if not is_word or source.count(f"{old}{tail}") != 1:
            return source, count
        source = source.replace(f"{old}{tail}", new + tail)
        edit_data(data, edit)
    return source, len(edits)
