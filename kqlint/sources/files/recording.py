"""A file provider that records all that it was asked, so that the cache can tell whether anything has changed."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Literal, TypeVar

from kqlint.cache.store import digest, digest_of
from kqlint.sources.files.provider import Entry, FileProvider, FileType
from kqlint.text.problems import Unreadable

T = TypeVar("T")

Access = Literal["read", "read regular", "entries", "type", "link type", "real path"]
# For each way of looking at a path, what was seen: a digest, a type, a path, or the words of an error.
Observations = dict[tuple[Access, str], Any]
# What `derive` has worked out, by the function's name and the content's digest.
Derived = dict[str, dict[Hashable, Any]]


class RecordingFiles(FileProvider):
    """It asks `base` each thing once, so a run sees one state of each file."""

    def __init__(self, base: FileProvider) -> None:
        self.seen: Observations = {}
        self.load_derived: Callable[[], Derived] = dict
        self.derived: Derived = defaultdict(dict)
        self.newly_derived = 0
        self._base = base
        self._contents: dict[str, bytes] = {}
        self._digests: dict[str, bytes] = {}
        self._entries: dict[str, list[Entry]] = {}
        self._types_in: dict[str, dict[str, FileType]] = {}
        self._real_paths: dict[str, str] = {}

    def read(self, path: str, regular: bool = False) -> bytes:
        content = self._contents.get(path)
        if content is None:
            key: tuple[Access, str] = ("read regular" if regular else "read", path)
            try:
                content = self._contents[path] = self._base.read(path, regular)
            except (OSError, Unreadable) as error:
                self.seen[key] = self._digests[path] = digest_of(repr(error))
                raise
            self.seen[key] = self._digests[path] = digest(content)
        return content

    def entries(self, folder: str) -> list[Entry]:
        if folder not in self._entries:
            try:
                self._entries[folder] = sorted(self._base.entries(folder))
            except OSError as error:
                self.seen["entries", folder] = repr(error)
                raise
            self.seen["entries", folder] = digest_of(self._entries[folder])
        return self._entries[folder]

    def type_of(self, path: str, follow_links: bool = True) -> FileType | None:
        if listed := self._listed_type(path):
            return listed
        key: tuple[Access, str] = ("type" if follow_links else "link type", path)
        if key not in self.seen:
            self.seen[key] = self._base.type_of(path, follow_links)
        file_type: FileType | None = self.seen[key]
        return file_type

    def real_path(self, path: str) -> str:
        if path not in self._real_paths:
            real = self._listed_real_path(path)
            if real is None:
                real = self.seen["real path", path] = self._base.real_path(path)
            self._real_paths[path] = real
        return self._real_paths[path]

    def derive(self, compute: Callable[[bytes], T], path: str, content: bytes, *key: Hashable) -> T:
        if self._contents.get(path) is not content:
            return self._base.derive(compute, path, content, *key)
        name = compute.__qualname__
        derived, whole_key = self.derived[name], (self._digests[path], *key) if key else self._digests[path]
        value: T | None = derived.get(whole_key)
        if value is None:
            value = self._derived_earlier[name].get(whole_key) if name in self._derived_earlier else None
            if value is None:
                value = compute(content)
                self.newly_derived += 1
            derived[whole_key] = value
        return value

    @cached_property
    def _derived_earlier(self) -> Derived:
        """Loaded late, as a run that finds nothing changed has no use for it."""
        return self.load_derived()

    def digest(self, path: str) -> bytes | None:
        """Of a file's content. None if it was not read, so that what it holds can have had no effect."""
        return self._digests.get(path)

    def still_sees(self, observations: Observations) -> bool:
        """Looks again, in the same order, up to the first difference."""
        return all(self._look(*key) == before for key, before in observations.items())

    def _look(self, access: Access, path: str) -> object:
        if access == "real path":
            return self.real_path(path)
        if access in ("type", "link type"):
            return self.type_of(path, follow_links=access == "type")
        try:
            if access == "entries":
                self.entries(path)
            else:
                self.read(path, regular=access == "read regular")
        except (OSError, Unreadable):
            pass  # The error is what was seen.
        return self.seen[access, path] if access == "entries" else self._digests[path]

    def _listed_type(self, path: str) -> FileType | None:
        """Of a file or folder in a listing that was seen. Any other name may still exist, where case is ignored."""
        folder, _, name = path.rpartition(os.sep)
        if folder not in self._types_in:
            if folder not in self._entries:
                return None
            self._types_in[folder] = dict(self._entries[folder])
        file_type = self._types_in[folder].get(name)
        return None if file_type == "link" else file_type

    def _listed_real_path(self, path: str) -> str | None:
        """Where the listings show it. On Windows they do not, since a junction is listed as a folder."""
        folder, _, name = path.rpartition(os.sep)
        if not folder or os.name == "nt":
            return None
        real_folder = self.real_path(folder)
        if name == os.pardir:
            return os.path.dirname(real_folder)
        if name in (os.curdir, ""):
            return real_folder
        real = os.path.join(real_folder, name)
        return real if self._listed_type(real) else None
