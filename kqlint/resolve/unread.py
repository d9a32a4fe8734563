"""The names in files that could not be read as YAML, and in charts that were not rendered."""

import re
from collections.abc import Iterator

from kqlint.kube.reasons import Note, Reason
from kqlint.resolve.index import Index
from kqlint.sources.documents import UNREAD_TEMPLATE
from kqlint.sources.files.source_file import SourceFile
from kqlint.text.placeholders import marked

_NAME = r"""(?ms)^metadata:.*?\bname:[ \t]*["']?([^\n]*?)["']?[ \t]*(?:#[^\n]*)?\r?$"""


def _is_unread(note: Note) -> bool:
    return note.rule == "invalid-yaml" if isinstance(note, Reason) else note == UNREAD_TEMPLATE


def unread_files(index: Index, kind: str) -> list[SourceFile]:
    """The files that may define one of a kind, and whose objects are not in the index."""
    broken = (file for file in index.files_with(kind) if any(map(_is_unread, file.read().notes)))
    return [*index.unrendered_files_with(kind), *broken]


def unread_names(index: Index, kind: str) -> Iterator[tuple[str, SourceFile]]:
    """Each is a literal name or a Placeholder."""
    for file in unread_files(index, kind):
        for text in file.raw.decode(errors="replace").split("\n---"):
            if re.search(rf"""(?m)^kind: *["']?{re.escape(kind)}\b""", text) and (name := re.search(_NAME, text)):
                yield marked(name[1] if "{" in name[1] else re.split(r"[,}\"']", name[1])[0]), file
