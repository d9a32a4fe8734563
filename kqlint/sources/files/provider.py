"""The file provider, through which every read of a project goes: the disk, a git revision, or unsaved text."""

import errno
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from typing import Literal, TypeVar

from kqlint.text.problems import MAX_BYTES, too_large

T = TypeVar("T")

FileType = Literal["file", "folder", "link", "other"]
Entry = tuple[str, FileType]

# Stands for a path where the text was piped in.
STDIN = "<stdin>"

_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_FIRST_READ = 1 << 16
_TYPES: dict[int, FileType] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


class FileProvider(ABC):
    """Paths are those of the working tree, whichever provider answers."""

    @abstractmethod
    def read(self, path: str, regular: bool = False) -> bytes:
        """Raises OSError, or Unreadable for a file that is too large. `regular` promises that it is no pipe."""

    @abstractmethod
    def entries(self, folder: str) -> list[Entry]:
        """The name and type of everything in a folder, in no order. Raises OSError."""

    @abstractmethod
    def type_of(self, path: str, follow_links: bool = True) -> FileType | None:
        """None if nothing is there."""

    @abstractmethod
    def real_path(self, path: str) -> str:
        """The absolute path, with every link followed."""

    def derive(self, compute: Callable[[bytes], T], path: str, content: bytes, *key: Hashable) -> T:
        """`compute(content)`, for content that was read from `path`. A cache may keep the result, as plain data.

        `key` has all else that the result depends on.
        """
        return compute(content)

    def exists(self, path: str) -> bool:
        return self.type_of(path) is not None

    def is_file(self, path: str) -> bool:
        return self.type_of(path) == "file"

    def is_dir(self, path: str) -> bool:
        return self.type_of(path) == "folder"

    def is_link(self, path: str) -> bool:
        return self.type_of(path, follow_links=False) == "link"


class DiskFiles(FileProvider):
    def read(self, path: str, regular: bool = False) -> bytes:
        # `open` would add buffering, which is most of the cost of a small file.
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            raw = os.read(descriptor, _FIRST_READ)
            if regular and len(raw) < _FIRST_READ:
                return raw
            while more := os.read(descriptor, max(len(raw), _FIRST_READ)):
                if max(len(raw) + len(more), os.fstat(descriptor).st_size) > MAX_BYTES:
                    raise too_large()
                raw += more
            return raw
        finally:
            os.close(descriptor)

    def entries(self, folder: str) -> list[Entry]:
        with os.scandir(folder) as found:
            return [(entry.name, _type_of_entry(entry)) for entry in found]

    def type_of(self, path: str, follow_links: bool = True) -> FileType | None:
        try:
            mode = os.stat(path, follow_symlinks=follow_links).st_mode
        except (OSError, ValueError):
            return None
        return _TYPES.get(stat.S_IFMT(mode), "other")

    def real_path(self, path: str) -> str:
        try:
            return os.path.realpath(path)
        except ValueError:  # No file has a name that the locale cannot spell.
            return os.path.abspath(path)


DISK = DiskFiles()


class EditedFiles(FileProvider):
    """Unsaved text, laid over another provider. `edits` are by absolute path, and None stands for a deleted file."""

    def __init__(self, base: FileProvider, edits: Mapping[str, bytes | None]) -> None:
        self._base = base
        self._edits = dict(edits)
        # What the edits add to each folder above them. None removes a name.
        self._children: dict[str, dict[str, FileType | None]] = {}
        for path, content in edits.items():
            folder, name = os.path.split(path)
            self._children.setdefault(folder, {})[name] = None if content is None else "file"
            while content is not None and not base.exists(folder):
                folder, name = os.path.split(folder)
                self._children.setdefault(folder, {})[name] = "folder"

    def read(self, path: str, regular: bool = False) -> bytes:
        absolute = os.path.abspath(path)
        if absolute not in self._edits:
            return self._base.read(path, regular)
        content = self._edits[absolute]
        if content is None:
            raise not_found(path)
        return content

    def entries(self, folder: str) -> list[Entry]:
        edited = self._children.get(os.path.abspath(folder))
        if edited is None:
            return self._base.entries(folder)
        saved = dict(self._base.entries(folder)) if self._base.exists(folder) else {}
        return [(name, file_type) for name, file_type in (saved | edited).items() if file_type]

    def type_of(self, path: str, follow_links: bool = True) -> FileType | None:
        folder, name = os.path.split(os.path.abspath(path))
        edited = self._children.get(folder, {})
        return edited[name] if name in edited else self._base.type_of(path, follow_links)

    def real_path(self, path: str) -> str:
        return self._base.real_path(path)


def not_found(path: str) -> OSError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)


def _type_of_entry(entry: os.DirEntry[str]) -> FileType:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if entry.is_dir(follow_symlinks=False):
        return "folder"
    return "link" if entry.is_symlink() else "other"
