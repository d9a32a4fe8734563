"""The file provider for a git revision."""

import os

from kqlint.errors import CannotRun
from kqlint.sources.files import git
from kqlint.sources.files.listing import folders_above, is_walked, is_within
from kqlint.sources.files.provider import DISK, EditedFiles, Entry, FileProvider, FileType, not_found
from kqlint.text.problems import MAX_BYTES, too_large

_MOST_LINKS = 40
# Read ahead in one call of git, with the files that a walk finds. Any other file costs a call of its own.
_ALSO_READ_AHEAD = ("README.md", ".gitignore", ".helmignore", ".tpl", ".env")


class RevisionFiles(FileProvider):
    """A commit, seen at the paths of the working tree.

    Whatever is no part of a change comes from the disk: paths outside the repository, `.git`, and what git ignores,
    such as a local snapshot or the charts that `helm dependency build` downloaded.
    """

    def __init__(self, name: str, repository: str) -> None:
        self.name = name
        self.repository = repository
        self.commit = git.resolve_revision(name, repository)
        self._top = os.path.realpath(repository)
        self._folders: dict[str, dict[str, FileType]] = {self._top: {}}
        self._blobs: dict[str, git.TreeEntry] = {}
        self._contents: dict[str, bytes] = {}
        self._from_disk: set[str] = set()
        self._real_paths: dict[str, str] = {}
        self._add_commit(self._top, self.commit)

    def borrow(self, path: str) -> None:
        """Take a file or folder that the revision lacks from the working tree. No folder lists it."""
        if not self.exists(path):
            self._from_disk.add(self.real_path(path))

    def add_empty_folder(self, path: str) -> None:
        """Make a path that the revision lacks stand for no files."""
        if not self.exists(path):
            self._folders[self.real_path(path)] = {}

    def read(self, path: str, regular: bool = False) -> bytes:
        real = self.real_path(path)
        if real in self._blobs:
            content = self._content(real)
            if len(content) > MAX_BYTES:
                raise too_large()
            return content
        if self._is_on_disk(real):
            return DISK.read(real, regular)
        raise not_found(path)

    def entries(self, folder: str) -> list[Entry]:
        real = self.real_path(folder)
        if real in self._folders:
            return list(self._folders[real].items())
        if self._is_on_disk(real):
            return DISK.entries(real)
        raise not_found(folder)

    def type_of(self, path: str, follow_links: bool = True) -> FileType | None:
        if "\0" in path:
            return None
        if follow_links:
            file_type = self._type_at(self.real_path(path))
            return None if file_type == "link" else file_type
        folder, name = os.path.split(os.path.abspath(path))
        return self._type_at(os.path.join(self.real_path(folder), name))

    def real_path(self, path: str) -> str:
        return self._resolve(os.path.abspath(path))

    def _resolve(self, path: str, links_followed: int = 0) -> str:
        folder, name = os.path.split(path)
        if not name:
            return folder
        if path not in self._real_paths:
            # Until it is worked out, a path stands for itself: that ends a loop of links.
            self._real_paths[path] = path
            real = os.path.join(self._resolve(folder, links_followed), name)
            if self._type_at(real) == "link" and links_followed < _MOST_LINKS:
                target = os.fsdecode(self._content(real)) if real in self._blobs else os.readlink(real)
                real = self._resolve(os.path.normpath(os.path.join(os.path.dirname(real), target)), links_followed + 1)
            self._real_paths[path] = real
        return self._real_paths[path]

    def _type_at(self, real: str) -> FileType | None:
        if real in self._folders:
            return "folder"
        if real in self._blobs:
            return "link" if self._blobs[real].mode == git.LINK_MODE else "file"
        return DISK.type_of(real, follow_links=False) if self._is_on_disk(real) else None

    def _is_on_disk(self, real: str) -> bool:
        return not is_within(real, self._top) or not self._from_disk.isdisjoint(folders_above(real))

    def _content(self, real: str) -> bytes:
        if real not in self._contents:
            entry = self._blobs[real]
            self._contents.update(git.read_blobs(entry.repository, [entry]))
        return self._contents[real]

    def _add_commit(self, repository: str, commit: str) -> None:
        read_ahead = []
        for entry in git.tree_entries(repository, commit):
            if entry.mode == git.SUBMODULE_MODE:
                self._add_submodule(entry)
                continue
            self._blobs[entry.path] = entry
            self._list(entry.path, "link" if entry.mode == git.LINK_MODE else "file")
            if _is_read_ahead(entry.path):
                read_ahead.append(entry)
        self._contents.update(git.read_blobs(repository, read_ahead))
        self._from_disk.add(os.path.join(repository, ".git"))
        for path in git.ignored_paths(repository):
            file_type = DISK.type_of(path, follow_links=False)
            if file_type and os.path.dirname(path) in self._folders and self._type_at(path) is None:
                self._from_disk.add(path)
                self._list(path, file_type)

    def _add_submodule(self, entry: git.TreeEntry) -> None:
        if not DISK.exists(os.path.join(entry.path, ".git")):
            return
        if not git.find_commit(entry.object_id, entry.path):
            where = os.path.relpath(entry.path)
            raise CannotRun(f"the submodule {where} lacks its commit of {self.name}: fetch {entry.object_id} in it")
        self._add_commit(entry.path, entry.object_id)

    def _list(self, path: str, file_type: FileType) -> None:
        """Enter a path in its folder, and each new folder in its parent."""
        while is_within(path, self._top):
            folder, name = os.path.split(path)
            is_known = folder in self._folders
            self._folders.setdefault(folder, {})[name] = file_type
            if is_known:
                return
            path, file_type = folder, "folder"


def with_sparse_files(working_tree: FileProvider, repository: str) -> FileProvider:
    """The working tree with what a sparse checkout left out of it, which would otherwise look deleted."""
    missing = [entry for entry in git.sparse_entries(repository) if _is_read_ahead(entry.path)]
    return EditedFiles(working_tree, dict(git.read_blobs(repository, missing))) if missing else working_tree


def _is_read_ahead(path: str) -> bool:
    return is_walked(os.path.basename(path)) or path.endswith(_ALSO_READ_AHEAD)
