"""A digest of kqlint itself, for every key: its version, code and data, and the Python and libraries it runs on."""

import os
import sys
from contextlib import suppress

from kqlint.bundled import RULES, SCHEMAS
from kqlint.cache.store import digest, digest_of

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# File times are coarse, so an installed file may seem this many nanoseconds newer than the list of them.
_TIME_SLACK = 10**8


def installation_digest() -> bytes:
    """By the status of each file; or, if none was touched since it was installed, by the hashes that pip recorded.

    Those are the same for each install of one commit, so CI can install anew and keep its cache.
    """
    files: dict[str, tuple[int, int]] = {}
    for folder in (_PACKAGE, SCHEMAS, RULES):
        _add_files(folder, files)
    libraries = _libraries()
    own: object = sorted(files.items())
    for folder, name in libraries:
        if name.startswith("kqlint-") and folder == os.path.dirname(_PACKAGE):
            with suppress(OSError), open(os.path.join(folder, name, "RECORD"), "rb") as record:
                if max(time for _, time in files.values()) < os.fstat(record.fileno()).st_mtime_ns + _TIME_SLACK:
                    own = digest(record.read())
    return digest_of((own, sys.version, sorted(name for _, name in libraries)))


def _add_files(folder: str, files: dict[str, tuple[int, int]]) -> None:
    """With the size and time of each. Of a rule's page only the name counts, since no result holds its text."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".md"):
                files[entry.path] = 0, 0
            elif not entry.is_dir():
                status = entry.stat()
                files[entry.path] = status.st_size, status.st_mtime_ns
            elif entry.name not in ("__pycache__", "_data"):
                _add_files(entry.path, files)


def _libraries() -> list[tuple[str, str]]:
    """Each installed package has a folder that is named for it and its version."""
    found: list[tuple[str, str]] = []
    for folder in sys.path:
        with suppress(OSError):
            found += ((folder, name) for name in os.listdir(folder) if name.endswith(".dist-info"))
    return found
