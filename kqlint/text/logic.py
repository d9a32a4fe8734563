"""Finds the values and collections that a template's `if`, `range` and `include` lines may change."""

import re
from bisect import bisect_left
from textwrap import dedent
from typing import Any

from kqlint.text.masks import Logic, Masked
from kqlint.text.nodes import Entry, YamlNode, column_of, compose, walk
from kqlint.text.values import KeyPath, Placeholder, dig


def settle_logic(source: str, masked: Masked, data: Any) -> dict[KeyPath, bool]:
    """Turns each value that logic writes into a Placeholder.

    Gives the collections whose entries are uncertain, and for each whether an insert may add to it.
    """
    root = compose(masked.source)
    uncertain: dict[KeyPath, bool] = {}
    entries = list(walk(root))
    starts = [entry.start for _, entry in entries]
    by_path = dict(entries)
    for logic in masked.logic:
        first, last = bisect_left(starts, logic.start), bisect_left(starts, logic.end)
        path = entries[first - 1][0] if first else ()
        above = [by_path[path[: length + 1]] for length in range(len(path))]
        if above and _writes_scalar(source, logic, above[-1], first == last):
            _put(data, path, Placeholder(_written(source, logic, above[-1].value)))
        elif logic.inserts:
            uncertain |= dict.fromkeys(_open_to_insert(source, logic, root, above), True)
        elif (first, last) != (0, len(entries)):
            inside = {path for path, _ in entries[first:last]}
            for parent in sorted({path[:-1] for path in inside} - inside, key=repr):
                uncertain.setdefault(parent, False)
    return {path: inserts for path, inserts in uncertain.items() if isinstance(dig(data, *path), dict | list)}


def _inserted_column(source: str, logic: Logic) -> int | None:
    """The column at which an insert's text will start, or None where it may bring its own indentation."""
    text = source[logic.start : logic.end]
    if indent := re.match(r"[^\n]*\b(n?)indent +([0-9]{1,3})\b", text):
        return int(indent[2]) + (0 if indent[1] else column_of(source, logic.start))
    if branch := re.match(r"\s*\n( *)[\w\"'-]", text):
        return len(branch[1])
    return None if text.startswith("{{-") else column_of(source, logic.start) or None


def _writes_scalar(source: str, logic: Logic, entry: Entry, holds_no_entry: bool) -> bool:
    value = entry.value
    if value.kind != "scalar":
        return False
    if logic.start < value.end:
        return True
    if not logic.inserts or not holds_no_entry or not (value.is_empty or value.style in ("|", ">")):
        return False
    column = _inserted_column(source, logic)
    return column is None or column >= column_of(source, entry.start) + (not value.is_empty)


def _written(source: str, logic: Logic, value: YamlNode) -> str:
    if value.style in ("|", ">"):
        return dedent(source[value.start : max(value.end, logic.end)].partition("\n")[2]).replace("\r", "") + "\n"
    return source[logic.start : logic.end].strip() if value.is_empty else source[value.start : value.end]


def _put(data: Any, path: KeyPath, value: Placeholder) -> None:
    parent = dig(data, *path[:-1])
    if isinstance(parent, dict) or (isinstance(parent, list) and isinstance(path[-1], int) and path[-1] < len(parent)):
        parent[path[-1]] = value  # type: ignore[index]


def _open_to_insert(source: str, logic: Logic, root: YamlNode, above: list[Entry]) -> list[KeyPath]:
    """Of the collections that are still open at an insert, those whose entries are at its column."""
    steps = tuple(entry.step for entry in above)
    nodes = [root, *(entry.value for entry in above)]
    around = [(steps[:depth], node) for depth, node in enumerate(nodes) if node.kind in ("mapping", "list")]
    if inside_brackets := [path for path, node in around if node.style and node.start < logic.start < node.end]:
        return inside_brackets[-1:]
    column = _inserted_column(source, logic)
    blocks = [(path, column_of(source, node.entries[0].start)) for path, node in around if node.is_block]
    return [path for path, at in blocks if at == column] or [path for path, _ in blocks]
