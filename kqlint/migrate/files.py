"""Reads a file, and writes it back so that only its text differs."""

import errno
import os
import stat
import tempfile
from contextlib import suppress

from kqlint.errors import CannotRun
from kqlint.sources.files.listing import is_within
from kqlint.text.decode import Decoded


def leads_outside(path: str, root: str) -> bool:
    """Whether it is a link to a file that is not the project's own."""
    return os.path.islink(path) and not is_within(os.path.realpath(path), os.path.realpath(root))


def rewrite(path: str, decoded: Decoded, new_text: str) -> None:
    """Atomic. It keeps the encoding, byte order mark, mode and owner, and writes through a symbolic link."""
    real = os.path.realpath(path) if os.path.islink(path) else path
    try:
        _replace(real, decoded.encode(new_text))
    except OSError as error:
        raise CannotRun(f"cannot write {os.path.relpath(path)}: {error.strerror}") from error


def _replace(path: str, content: bytes) -> None:
    old = os.stat(path)
    if not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".kqlint-")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
        os.chmod(draft, stat.S_IMODE(old.st_mode))
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
