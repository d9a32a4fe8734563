"""A digest of kqlint itself, for every key: its version, code and data, and the Python and libraries it runs on."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from kqlint.bundled import RULES, SCHEMAS
from kqlint.cache.store import Store, digest, digest_of

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def installation_digest(store: Store) -> bytes:
    """By content, since CI installs anew for each run. The files are read again only when one's status changes."""
    files = sorted({each for folder in (_PACKAGE, SCHEMAS, RULES) for each in _files(folder)})
    contents: bytes | None = store.get(files)
    if contents is None:
        contents = digest_of([(path, _digest_of_file(path)) for path, *_ in files])
        store.put(files, contents)
    return digest_of((contents, sys.version, _libraries()))


def _files(folder: str) -> Iterator[tuple[str, int, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                status = entry.stat()
                yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            elif entry.name != "__pycache__":
                yield from _files(entry.path)


def _digest_of_file(path: str) -> bytes:
    with open(path, "rb") as file:
        return digest(file.read())


def _libraries() -> list[str]:
    """Each installed package has a folder that is named for it and its version."""
    names: list[str] = []
    for folder in sys.path:
        with suppress(OSError):
            names += (name for name in os.listdir(folder) if name.endswith(".dist-info"))
    return sorted(names)
