"""Writes a file back so that only its text differs."""

import os
import shutil
import tempfile
from contextlib import suppress

from kqlint.errors import CannotRun
from kqlint.text.decode import Decoded


def rewrite(path: str, decoded: Decoded, new_text: str) -> None:
    """Atomic. It keeps the encoding, byte order mark, mode and owner, and writes through a symbolic link."""
    real = os.path.realpath(path)
    try:
        _replace(real, decoded.encode(new_text))
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from error


def _replace(path: str, content: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".kqlint-")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        if hasattr(os, "chown"):
            old = os.stat(path)
            with suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
        shutil.copymode(path, draft)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
