"""Makes the fixes of `check --fix`, with the same machinery and proof as a migration."""

from collections import defaultdict
from collections.abc import Sequence

from kqlint.kube.reasons import Fix
from kqlint.migrate.editor import Editor
from kqlint.text.edits import Edit
from kqlint.text.read import Document, read_documents
from kqlint.text.spans import written_scalar
from kqlint.text.values import KeyPath, Placeholder, dig


def apply_fixes(text: str, wanted: Sequence[tuple[int, KeyPath, Fix]]) -> tuple[str, list[int]]:
    """The new text, and the indexes of the fixes that were made.

    Each fix comes with the `start` of its document, and its object's place in that document.
    """
    by_document: dict[int, list[int]] = defaultdict(list)
    for index, (start, _, _) in enumerate(wanted):
        by_document[start].append(index)
    made: list[int] = []
    parts, reached = [], 0
    for document in read_documents(text, templated=True, every_branch=True):
        if isinstance(document, Document) and document.start in by_document:
            fixes = {index: wanted[index][1:] for index in by_document[document.start]}
            source, done = _fix_document(text, document, fixes)
            if source is not None:
                parts += (text[reached : document.start], source)
                reached = document.end
                made += done
    return "".join(parts) + text[reached:], sorted(made)


def _fix_document(text: str, document: Document, fixes: dict[int, tuple[KeyPath, Fix]]) -> tuple[str | None, list[int]]:
    editor = Editor(text, document)
    done: list[int] = []
    # Paths are those of the text as it was, so what shifts other entries comes last, the innermost first.
    for index, (place, fix) in sorted(fixes.items(), key=lambda pair: _turn(pair[1][1])):
        repeated = any(fixes[earlier] == (place, fix) for earlier in done)
        if repeated or ((edit := _as_edit(text, document, place, fix)) and editor.edit(place, [edit])):
            done.append(index)
    return editor.result(), done


def _turn(fix: Fix) -> tuple[int, int]:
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
