"""The one way in which kqlint writes a file: whole or not at all."""

import errno
import os
import stat
from contextlib import suppress

from kqlint.errors import CannotRun

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_file(path: str, content: bytes, *, even_if_read_only: bool = False) -> None:
    """Replaces a file atomically, through any symbolic link, and keeps its mode and owner. Raises CannotRun.

    A pipe or a device, such as /dev/stdout, is written directly.
    """
    try:
        if _is_stream(path):
            with open(path, "ab") as stream:
                stream.write(content)
        elif os.path.exists(path) and is_read_only(path) and not even_if_read_only:
            raise OSError(errno.EACCES, "it is read-only")
        else:
            _replace(os.path.realpath(path), content)
    except OSError as error:
        raise CannotRun(f"cannot write {os.path.relpath(path)}: {error.strerror}") from error


def is_read_only(path: str) -> bool:
    """Also for root, whom the system would let write it."""
    return not os.stat(path).st_mode & _WRITABLE or not os.access(path, os.W_OK)


def _is_stream(path: str) -> bool:
    is_descriptor = path in ("/dev/stdout", "/dev/stderr") or path.startswith(("/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def _replace(path: str, content: bytes) -> None:
    old = os.stat(path) if os.path.exists(path) else None
    draft = os.path.join(os.path.dirname(path), f".kqlint-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as file:
            if old:
                _copy_owner_and_mode(old, draft)
            file.write(content)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _copy_owner_and_mode(old: os.stat_result, draft: str) -> None:
    new = os.stat(draft)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except PermissionError:
            raise OSError(errno.EPERM, "it belongs to another user or group, and would become yours") from None
    os.chmod(draft, stat.S_IMODE(old.st_mode))
