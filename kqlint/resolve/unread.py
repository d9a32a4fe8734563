"""The names in files that could not be read as YAML, and in charts that were not rendered."""

import re
from collections.abc import Iterator

from kqlint.kube.reasons import Note, Reason
from kqlint.sources.documents import UNREAD_TEMPLATE
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.project import Project
from kqlint.text.placeholders import marked

_NAME = r"""(?ms)^metadata:.*?\bname:[ \t]*["']?([^\n]*?)["']?[ \t]*(?:#[^\n]*)?\r?$"""


def _is_unread(note: Note) -> bool:
    return note.rule == "invalid-yaml" if isinstance(note, Reason) else note == UNREAD_TEMPLATE


def unread_names(project: Project, kind: str) -> Iterator[tuple[str, SourceFile]]:
    """Each is a literal name or a Placeholder."""
    unmade = {path for build in project.builds if not build.made and not build.manifests for path in build.inputs}
    files = [file for file in project.inputs if kind in file.kinds and file.path in unmade]
    files += [file for file in project.files if kind in file.kinds and any(map(_is_unread, file.read().notes))]
    for file in files:
        for text in file.raw.decode(errors="replace").split("\n---"):
            if re.search(rf"""(?m)^kind: *["']?{re.escape(kind)}\b""", text) and (name := re.search(_NAME, text)):
                yield marked(name[1] if "{" in name[1] else re.split(r"[,}\"']", name[1])[0]), file
