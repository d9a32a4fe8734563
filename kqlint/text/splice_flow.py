"""Adds, drops and wraps the entries of a collection in brackets, which takes in JSON."""

import json
import re
from typing import Any

from kqlint.text.draft import Draft, Patch
from kqlint.text.emit import flow_text, scalar_text
from kqlint.text.nodes import Entry, YamlNode, walk

_COMMA = r"(?:\s|(?<=\s)#[^\n]*\n)*,"


def quote_of(draft: Draft, node: YamlNode) -> str:
    """Double quotes where the keys have them, so that JSON stays JSON."""
    entries = node.entries if node.kind == "mapping" and node.entries else (entry for _, entry in walk(draft.root))
    key = next((entry.key for entry in entries if entry.key), None)
    return '"' if key and key.style == '"' else ""


def add(draft: Draft, mapping: YamlNode, key: str, value: Any) -> None:
    quote = quote_of(draft, mapping)
    written = flow_text({key: value}, quote)[1:-1]
    if not mapping.entries:
        draft.patch((mapping.end - 1, mapping.end - 1, written))
        return
    last = mapping.entries[-1]
    line_end = draft.line_end(last.end)
    if not draft.starts_line(last.start) or line_end >= mapping.end:
        draft.patch((last.end, last.end, f", {written}"))
        return
    new_line = draft.newline + draft.margin(last.start)
    if quote:
        indented = json.dumps(value, indent=draft.indent_step(), ensure_ascii=False)
        written = f"{scalar_text(key, quote)}: " + indented.replace("\n", new_line)
    rest = draft.text[last.end : line_end]
    if _comma_after(draft, last) is None:
        draft.patch((last.end, line_end, f",{rest}{new_line}{written}"))
    else:
        draft.patch((line_end, line_end, f"{new_line}{written},"))


def drop(draft: Draft, entry: Entry) -> None:
    siblings = entry.parent.entries
    start, end = entry.start, entry.end
    kept = "".join(text + draft.newline + draft.margin(start) for _, text in draft.comments(entry, end))
    patches: list[Patch] = []
    after = _comma_after(draft, entry)
    before = _comma_after(draft, siblings[siblings.index(entry) - 1]) if entry is not siblings[0] else None
    if after is not None and not draft.text[end:after].strip(" "):
        end = after + 1
    elif after is None and before is not None and not kept and not draft.text[before + 1 : start].strip(" "):
        start = before
    elif after is not None:
        patches.append((after, after + 1, ""))
    elif before is not None and draft.root.style:  # Outside JSON a last comma may stay, and its line with it.
        patches.append((before, before + 1, ""))
    rest = draft.text[end : draft.line_end(end)]
    if draft.starts_line(start) and not rest.strip() and not kept:
        start, end = draft.line_start(start), draft.next_line(end)
    elif draft.starts_line(start) or (after is not None and (draft.text[start - 1] == " " or "#" not in rest)):
        end += len(rest) - len(rest.lstrip(" "))
    draft.patch((start, end, " " + kept if kept and not draft.text[start - 1].isspace() else kept), *patches)


def wrap(draft: Draft, entry: Entry, key: str) -> None:
    name = scalar_text(key, quote_of(draft, entry.parent))
    if entry.key is None:
        draft.patch((entry.start, entry.start, f"{{{name}: "), (entry.end, entry.end, "}"))
    elif not draft.starts_line(entry.start):
        draft.patch((entry.start, entry.start, f"{name}: {{"), (entry.end, entry.end, "}"))
    else:
        step, new_line = draft.indent_step(), draft.newline + draft.margin(entry.start)
        draft.patch(
            (entry.start, entry.start, f"{name}: {{{new_line}{step}"),
            *((line, line, step) for line in draft.lines_after(entry.start, entry.end)),
            (entry.end, entry.end, new_line + "}"),
        )


def reorder(draft: Draft, items: list[Entry], order: list[int]) -> None:
    written = [draft.text[item.start : item.end] for item in items]
    draft.patch(*((item.start, item.end, written[index]) for item, index in zip(items, order, strict=True)))


def _comma_after(draft: Draft, entry: Entry) -> int | None:
    found = re.compile(_COMMA).match(draft.text, entry.end)
    return found.end() - 1 if found else None
