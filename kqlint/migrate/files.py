"""Which manifests may be edited in place, and writing them back so that only their text differs."""

import os

from kqlint.errors import CannotRun
from kqlint.sources.files.listing import is_within
from kqlint.sources.files.provider import DISK
from kqlint.sources.files.writing import is_read_only, write_file
from kqlint.sources.scope import Scope
from kqlint.text.decode import DecodedText

SPLITS_HARD_LINK = "it is a hard link, and its other names keep the old text"


def why_not_to_edit(path: str, scope: Scope) -> tuple[str, str] | None:
    """The reason to leave a file alone and what to do about it, or None."""
    is_stray_link = path not in scope.named and os.path.islink(path)
    if is_stray_link and not is_within(os.path.realpath(path), os.path.realpath(scope.root)):
        return "it is a link to a file outside the project", "name it to edit it"
    # The system lets root write any file, so root may name a read-only one to edit it.
    if is_read_only(path) and not (path in scope.named and os.access(path, os.W_OK)):
        return "it is read-only", "make it writable, or change what generates it"
    return None


def is_hard_link(path: str) -> bool:
    return os.stat(path).st_nlink > 1


def rewrite(path: str, old: DecodedText, new_text: str) -> None:
    """For a file that `why_not_to_edit` allows. Keeps its encoding. Raises CannotRun, also if it is no longer `old`."""
    shown = os.path.relpath(path)
    if not os.path.isfile(path):
        raise CannotRun(f"cannot write {shown}: it is not a regular file")
    if DISK.read(path) != old.encode(old.text):
        raise CannotRun(f"cannot write {shown}: it changed while kqlint was running")
    write_file(path, old.encode(new_text), even_if_read_only=True)
