"""A file provider that records all that it was asked, so that the cache can tell whether anything has changed."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from kqlint.cache.store import digest, digest_of
from kqlint.sources.files.provider import Entry, FileProvider, FileType
from kqlint.text.problems import Unreadable

T = TypeVar("T")

Access = Literal["read", "read regular", "entries", "type", "link type", "real path"]
# For each way of looking at a path, what was seen: a digest, a type, a path, or the words of an error.
Observations = dict[tuple[Access, str], Any]
# What `derive` has worked out, by the function's name and the content's digest.
Derived = dict[str, dict[bytes, Any]]


class RecordingFiles(FileProvider):
    """It asks `base` each thing once, so a run sees one state of each file."""

    def __init__(self, base: FileProvider) -> None:
        self.seen: Observations = {}
        self.derived_earlier: Derived = {}
        self.derived: Derived = defaultdict(dict)
        self.newly_derived = 0
        self._base = base
        self._contents: dict[str, bytes] = {}
        self._digests: dict[str, bytes] = {}
        self._entries: dict[str, list[Entry]] = {}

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
        key: tuple[Access, str] = ("type" if follow_links else "link type", path)
        if key not in self.seen:
            self.seen[key] = self._base.type_of(path, follow_links)
        file_type: FileType | None = self.seen[key]
        return file_type

    def real_path(self, path: str) -> str:
        if ("real path", path) not in self.seen:
            self.seen["real path", path] = self._base.real_path(path)
        real: str = self.seen["real path", path]
        return real

    def derive(self, compute: Callable[[bytes], T], path: str, content: bytes) -> T:
        if self._contents.get(path) is not content:
            return self._base.derive(compute, path, content)
        name, key = compute.__qualname__, self._digests[path]
        derived = self.derived[name]
        value: T | None = derived.get(key)
        if value is None:
            value = self.derived_earlier[name].get(key) if name in self.derived_earlier else None
            if value is None:
                value = compute(content)
                self.newly_derived += 1
            derived[key] = value
        return value

    def digest(self, path: str) -> bytes | None:
        """Of a file's content. None if it was not read, so that what it holds can have had no effect."""
        return self._digests.get(path)

    def still_sees(self, observations: Observations) -> bool:
        """Looks again, in the same order, up to the first difference."""
        for key, before in observations.items():
            if key not in self.seen:
                self._look(*key)
            now = self._digests[key[1]] if key[0] in ("read", "read regular") else self.seen[key]
            if now != before:
                return False
        return True

    def _look(self, access: Access, path: str) -> None:
        try:
            if access in ("read", "read regular"):
                self.read(path, regular=access == "read regular")
            elif access == "entries":
                self.entries(path)
            elif access == "real path":
                self.real_path(path)
            else:
                self.type_of(path, follow_links=access == "type")
        except (OSError, Unreadable):
            pass  # The error is what was seen.
