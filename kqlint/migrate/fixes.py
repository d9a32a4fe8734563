"""Makes the fixes of `check --fix`, with the same machinery and proof as a migration."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from kqlint.findings.finding import FixEdit as Placed
from kqlint.migrate.editor import Editor, below
from kqlint.text.edits import Edit
from kqlint.text.read import Document, read_documents
from kqlint.text.spans import written_scalar
from kqlint.text.values import Fix, KeyPath, Placeholder, dig


def apply_fixes(text: str, wanted: Sequence[Sequence[Placed]]) -> tuple[str, list[int]]:
    """The new text, and the indexes of the findings that were fixed: each with all of its edits, or none."""
    by_document: dict[int, dict[int, Sequence[Placed]]] = defaultdict(dict)
    for index, edits in enumerate(wanted):
        by_document[edits[0].document][index] = edits
    made: list[int] = []
    parts: list[str] = []
    reached = 0
    for document in read_documents(text, templated=True, every_branch=True):
        if isinstance(document, Document) and document.start in by_document:
            source, done = _fix_document(text, document, by_document[document.start])
            if source is not None:
                parts += (text[reached : document.start], source)
                reached = document.end
                made += done
    return "".join(parts) + text[reached:], sorted(made)


def _fix_document(text: str, document: Document, wanted: dict[int, Sequence[Placed]]) -> tuple[str | None, list[int]]:
    editor = Editor(text, document)
    findings: dict[tuple[Placed, ...], list[int]] = defaultdict(list)
    for index, placed in wanted.items():
        findings[tuple(placed)].append(index)
    repairs = []
    # Paths are those of the text as it was, so what shifts other entries comes last, the innermost first.
    for placed in sorted(findings, key=lambda each: _edit_order(each[-1].fix)):
        edits = [edit for _, place, fix in placed if (edit := _as_edit(text, document, place, fix))]
        if len(edits) == len(placed):
            repairs.append(_Repair(placed[0].prefix, edits, findings[placed]))
    done = [index for _, same in groupby(repairs, _Repair.batch) for index in _make(editor, list(same))]
    return editor.result(), done


class _Repair(NamedTuple):
    """The edits to the object at `place` that mend some findings."""

    place: KeyPath
    edits: list[Edit]
    findings: list[int]

    def batch(self) -> object:
        """Equal for repairs that can be made together."""
        actions = {edit.action for edit in self.edits}
        if actions == {"set"}:
            return "set"
        return len(self.edits[-1].path) if actions == {"reorder"} else id(self)


def _make(editor: Editor, repairs: list[_Repair]) -> list[int]:
    """The findings that were mended. Where the repairs cannot all be made together, each half is tried."""
    if len(repairs) == 1:
        return repairs[0].findings if editor.edit(repairs[0].place, repairs[0].edits) else []
    if editor.edit_together([edit for each in repairs for edit in below(each.place, each.edits)]):
        return [index for each in repairs for index in each.findings]
    half = len(repairs) // 2
    return _make(editor, repairs[:half]) + _make(editor, repairs[half:])


def _edit_order(fix: Fix) -> tuple[int, int]:
    return ("quote", "set", "move", "reorder").index(fix.action), -len(fix.path)


def _as_edit(text: str, document: Document, place: KeyPath, fix: Fix) -> Edit | None:
    """None where a template or a key written twice leaves more than one right answer."""
    path = place + fix.path
    touched = [path, place + tuple(fix.argument)] if fix.action == "move" else [path]
    if any(each[: len(twice)] == twice for twice, _ in document.duplicates for each in touched):
        return None
    if fix.action == "quote":
        written = written_scalar(text, document, path)
        return None if written is None else Edit("set", fix.path, written)
    collections = [path] if fix.action == "reorder" else [_written_parent(document, each) for each in touched]
    if any(each in document.uncertain or isinstance(dig(document.data, *each), Placeholder) for each in collections):
        return None
    return Edit(fix.action, fix.path, tuple(fix.argument) if fix.action == "move" else fix.argument)


def _written_parent(document: Document, path: KeyPath) -> KeyPath:
    path = path[:-1]
    while path and dig(document.data, *path) is None:
        path = path[:-1]
    return path
