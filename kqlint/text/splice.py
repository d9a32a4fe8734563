"""Makes edits in a document's text, changing only the bytes that must change."""

from collections.abc import Sequence
from typing import Any

from kqlint.text import splice_block, splice_flow
from kqlint.text.draft import Draft
from kqlint.text.edits import CannotEdit, Edit, edit_data, emptied_by_drop
from kqlint.text.emit import block_lines, flow_text, scalar_text
from kqlint.text.nodes import Entry, YamlNode, trail
from kqlint.text.problems import SyntaxFault
from kqlint.text.sharing import unshare
from kqlint.text.values import KeyPath, copied, dig


def splice(text: str, data: Any, edits: Sequence[Edit], masked: bool) -> str:
    """The text of one document after the edits. It is not yet proved to hold the intended data. Raises CannotEdit."""
    draft = Draft(text, masked)
    data = copied(data)
    try:
        for edit in edits:
            _splice(draft, data, edit)
            edit_data(data, edit)
    except SyntaxFault as fault:
        raise CannotEdit from fault
    return draft.finished()


def splice_together(text: str, edits: Sequence[Edit], masked: bool) -> str:
    """As `splice`, in one parse, for `set` and `reorder` edits at separate places. Nothing shared is written out."""
    draft = Draft(text, masked)
    try:
        with draft.patching_once():
            for action, path, argument in edits:
                if action == "set":
                    _set(draft, path, argument)
                else:
                    _reorder(draft, path, argument)
    except SyntaxFault as fault:
        raise CannotEdit from fault
    return draft.finished()


def _reorder(draft: Draft, path: KeyPath, order: Sequence[int]) -> None:
    items = draft.entry(path).value
    if len(items.entries) != len(order):
        raise CannotEdit
    (splice_flow if items.style else splice_block).reorder(draft, items.entries, list(order))


def _splice(draft: Draft, data: Any, edit: Edit) -> None:
    action, path, argument = edit
    if action == "move":
        _move(draft, data, path, argument)
    elif action == "reorder":
        unshare(draft, (*path, 0), with_value=False)
        _reorder(draft, path, argument)
    else:
        unshare(draft, path, with_value=action in ("set", "drop"))
        if action == "set":
            _set(draft, path, argument)
        elif action == "drop":
            _drop(draft, draft.entry(path))
        elif action == "rename":
            _replace_scalar(draft, draft.entry(path).key, argument)
        else:
            entry = draft.entry(path)
            (splice_flow if entry.parent.style else splice_block).wrap(draft, entry, argument)


def _drop(draft: Draft, entry: Entry) -> None:
    (splice_flow if entry.parent.style else splice_block).drop(draft, entry)


def _set(draft: Draft, path: KeyPath, value: Any) -> None:
    entries = trail(draft.root, path)
    missing = [str(step) for step in path[len(entries) :]]
    for step in reversed(missing):
        value = {step: value}
    node = entries[-1].value if entries else draft.root
    if missing and node.kind == "mapping":
        (splice_flow if node.style else splice_block).add(draft, node, missing[0], value[missing[0]])
    elif not entries:
        raise CannotEdit
    elif node.kind == "scalar" and not node.is_empty and not isinstance(value, dict | list):
        _replace_scalar(draft, node, value)
    else:
        _replace_value(draft, entries[-1], value)


def _replace_value(draft: Draft, entry: Entry, value: Any) -> None:
    node = entry.value
    if draft.comments(entry, entry.end) or (node.is_block and entry.key is None):
        raise CannotEdit
    if entry.key is None or entry.parent.style:
        gap = " " if node.is_empty else ""
        draft.patch((node.start, node.end, gap + flow_text(value, splice_flow.quote_of(draft, entry.parent))))
        return
    head, *below = block_lines("key", value, draft.indent_step())
    colon = draft.text.index(":", entry.key.end) + 1
    end = max(colon, node.end)
    splice_block.insert_lines(draft, end, draft.margin(entry.start), below)
    draft.patch((colon, end, head.removeprefix("key:")))


def _replace_scalar(draft: Draft, node: YamlNode | None, value: Any) -> None:
    if node is None:
        raise CannotEdit
    start = draft.content_start(node)
    if node.style in ("|", ">") and isinstance(value, str) and (node.style == "|" or "\n" not in value.strip()):
        _replace_lines(draft, draft.next_line(start), draft.line_end(node.end), value)
    else:
        quote = '"' if "\n" in str(value) else ""
        if node.style in ("'", '"'):
            quote = node.style
        draft.patch((start, node.end, scalar_text(value, quote)))


def _replace_lines(draft: Draft, start: int, end: int, value: str) -> None:
    """A block scalar's text. A line that is the same keeps its bytes."""
    old = [line.removesuffix("\r") for line in draft.text[start:end].split("\n")]
    indent = min(len(line) - len(line.lstrip(" ")) for line in old if line.strip() or line is old[-1])
    new = value.rstrip("\n").split("\n")
    while len(new) > 1 and not new[-1].strip():
        new.pop()
    blanks = iter([line for line in old if not line[indent:]])
    lines = (" " * indent + line if line else next(blanks, "") for line in new)
    draft.patch((start, end, draft.newline.join(lines)))


def _move(draft: Draft, data: Any, path: KeyPath, to: KeyPath) -> None:
    """A value on one line moves as it is written, and so does the comment beside it."""
    unshare(draft, path, with_value=True)
    unshare(draft, to, with_value=True)
    _set(draft, to, dig(data, *path))
    old, new = draft.entry(path), draft.entry(to)
    if old.value.kind == new.value.kind == "scalar" and draft.line_end(old.start) >= old.end > old.value.start:
        in_block = not old.parent.style and not new.parent.style and new.end == draft.line_end(new.end)
        end = draft.line_end(old.end) if in_block else old.end
        if in_block or old.value.style or old.parent.style:
            written = draft.text[draft.content_start(old.value) : end]
            draft.patch((old.end, end, ""), (new.value.start, new.end, written))
    moved = copied(data)
    edit_data(moved, Edit("set", to, None))
    _drop(draft, draft.entry(emptied_by_drop(moved, path)))
