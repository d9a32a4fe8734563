"""Adds, drops and wraps the entries of a collection in block style. Comments and template logic stay."""

from typing import Any

from kqlint.text.draft import Draft
from kqlint.text.emit import block_lines, scalar_text
from kqlint.text.nodes import Entry, YamlNode, walk


def add(draft: Draft, mapping: YamlNode, key: str, value: Any) -> None:
    last = mapping.entries[-1]
    insert_lines(draft, last.end, draft.margin(last.start), block_lines(key, value, draft.indent_step()))


def insert_lines(draft: Draft, after: int, margin: str, lines: list[str]) -> None:
    at = draft.next_line(after)
    draft.patch((at, at, "".join(margin + line + draft.newline for line in lines)))


def drop(draft: Draft, entry: Entry) -> None:
    """A comment beside a dropped line gets a line of its own."""
    start, end = draft.line_start(entry.start), draft.next_line(entry.end)
    margin = draft.margin(entry.start)
    kept = {line: draft.text[line : draft.next_line(line)] for line in _logic_lines(draft, entry)}
    for offset, comment in draft.comments(entry, end):
        kept[offset] = (draft.margin(offset) if draft.starts_line(offset) else margin) + comment + draft.newline
    rest = "".join(text for _, text in sorted(kept.items()))
    lead = draft.text[start : entry.start]
    siblings = entry.parent.entries
    if len(siblings) == 1:
        _leave_empty(draft, entry, start, end, rest)
    elif lead.strip():
        # The dash of the item that it opened goes to the next key.
        second = siblings[1].start
        draft.patch((start, end, rest), (draft.line_start(second), second, lead))
    else:
        draft.patch((start, end, rest))


def _leave_empty(draft: Draft, entry: Entry, start: int, end: int, rest: str) -> None:
    brackets = "{}" if entry.key else "[]"
    owner = next((each for _, each in walk(draft.root) if each.value is entry.parent), None)
    if owner and owner.key and entry.parent.start == entry.start:
        colon = draft.text.index(":", owner.key.end) + 1
        draft.patch((colon, colon, f" {brackets}"), (start, end, rest))
    else:
        draft.patch((entry.start, end, brackets + draft.newline + rest))


def wrap(draft: Draft, entry: Entry, key: str) -> None:
    start = entry.start if entry.key else entry.value.start
    step = draft.indent_step()
    head = scalar_text(key, entry.key.style if entry.key else "") + ":"
    head += draft.newline + draft.margin(start) + step if entry.key else " "
    logic = _logic_lines(draft, entry)
    # A line at the margin is blank or a comment that was put there on purpose.
    moved = [line for line in draft.lines_after(start, entry.end) if line not in logic and draft.text[line] == " "]
    draft.patch((start, start, head), *((line, line, step) for line in moved))


def reorder(draft: Draft, items: list[Entry], order: list[int]) -> None:
    """Each item takes along the comments right above it."""
    places: list[tuple[int, int]] = []
    floor = draft.line_start(items[0].start)
    for item in items:
        start = draft.line_start(item.start)
        while start > (floor if places else 0) and _is_comment(draft, draft.line_start(start - 1)):
            start = draft.line_start(start - 1)
        floor = draft.next_line(item.end)
        places.append((start, floor))
    written = [draft.text[start:end] for start, end in places]
    draft.patch(*((*place, written[index]) for place, index in zip(places, order, strict=True)))


def _is_comment(draft: Draft, line: int) -> bool:
    return draft.text[line : draft.line_end(line)].lstrip().startswith("#")


def _logic_lines(draft: Draft, entry: Entry) -> list[int]:
    return [line for line in draft.lines_after(entry.start, entry.end) if draft.is_logic(line)]
