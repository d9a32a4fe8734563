"""A folder of entries, each named for the digest of its key. Whatever goes wrong with it, an entry is just missing."""

import io
import os
import re
import sys

# The same as `hashlib.blake2b`, without loading OpenSSL, which is a tenth of a run that finds nothing changed.
from _blake2 import blake2b

# What `pickle` gives, without compiling its patterns and loading its fallback, which is written in Python.
from _pickle import Pickler, Unpickler, UnpicklingError, dumps
from contextlib import suppress
from typing import Any

MOST_BYTES = 512 * 2**20
MOST_ENTRIES = 16_000

# Each of these subfolders keeps to its share of the limits, so that a run lists only those that it wrote to.
_SHARDS = 16
_DIGEST_SIZE = 16
_PICKLE_PROTOCOL = 5
# An entry, or the draft of one. Nothing else in the folder is ever removed.
_OWN_FILE = r"[0-9a-f]{32}(?:\.[0-9a-f]{16})?"


def digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=_DIGEST_SIZE).digest()


def digest_of(value: object) -> bytes:
    """Of plain data. A set has no fixed order, so sort it first."""
    stream = io.BytesIO()
    pickler = Pickler(stream, _PICKLE_PROTOCOL)
    # Or else equal values would differ by which of their parts are the same object.
    pickler.fast = True
    pickler.dump(value)
    return digest(stream.getvalue())


def packed(value: object) -> bytes:
    return dumps(value, _PICKLE_PROTOCOL)


def unpacked(content: bytes) -> Any:
    """Raises UnpicklingError for anything but plain data."""
    return _DataUnpickler(io.BytesIO(content)).load()


def cache_folder() -> str:
    """KQLINT_CACHE_DIR, or kqlint's folder in the user's cache; "" if there is no such place."""
    if given := os.environ.get("KQLINT_CACHE_DIR"):
        return os.path.abspath(given)
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    variable = "LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME"
    # A relative path would lie in the project.
    folders = [each for each in (os.environ.get(variable, ""), os.path.expanduser(usual)) if os.path.isabs(each)]
    return os.path.join(folders[0], "kqlint") if folders else ""


class Store:
    """Safe for several processes at once: an entry is written aside and renamed, and carries its own checksum."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._written: set[str] = set()

    def get(self, key: object) -> Any:
        """None where there is no whole entry."""
        path = self._path(key)
        try:
            with open(path, "rb") as file:
                checksum, content = file.read(_DIGEST_SIZE), file.read()
            if checksum != _checksum(path, content):
                return None
            value = unpacked(content)
        except (OSError, UnpicklingError):
            return None
        with suppress(OSError):
            os.utime(path)
        return value

    def put(self, key: object, value: object) -> None:
        path = self._path(key)
        content = packed(value)
        if len(content) > MOST_BYTES // _SHARDS:
            return
        shard, draft = os.path.dirname(path), f"{path}.{os.urandom(8).hex()}"
        try:
            for folder in (self._folder, shard):
                os.makedirs(folder, mode=0o700, exist_ok=True)
            with open(draft, "xb") as file:
                file.write(_checksum(path, content) + content)
            os.replace(draft, path)
            self._written.add(shard)
        except OSError:
            with suppress(OSError):
                os.unlink(draft)

    def trim(self) -> None:
        """Keeps to the limits, by removing what has gone unused for longest."""
        while self._written:
            with suppress(OSError):
                _trim(self._written.pop())

    def _path(self, key: object) -> str:
        name = digest_of(key).hex()
        return os.path.join(self._folder, name[0], name)


def _checksum(path: str, content: bytes) -> bytes:
    """It covers the name too, so an entry under another's name is not taken for it."""
    return blake2b(content, digest_size=_DIGEST_SIZE, key=os.path.basename(path).encode()).digest()


def _trim(shard: str) -> None:
    files = []
    for name in filter(re.compile(_OWN_FILE).fullmatch, os.listdir(shard)):
        with suppress(OSError):
            status = os.stat(os.path.join(shard, name))
            files.append((status.st_mtime_ns, status.st_size, name))
    kept_bytes = 0
    for count, (_, size, name) in enumerate(sorted(files, reverse=True), 1):
        kept_bytes += size
        if kept_bytes > MOST_BYTES // _SHARDS or count > MOST_ENTRIES // _SHARDS:
            with suppress(OSError):
                os.unlink(os.path.join(shard, name))


class _DataUnpickler(Unpickler):
    """Makes only plain data and kqlint's records, so that an entry cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        is_ours = module.startswith("kqlint.") and not module.endswith("__main__")
        found = super().find_class(module, name) if is_ours and name.isidentifier() else None
        if not isinstance(found, type) or not issubclass(found, tuple | str | int | bytes):
            raise UnpicklingError(f"{module}.{name} is not plain data")
        return found
