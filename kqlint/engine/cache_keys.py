"""Digests of what the resolver was given. Objects are walked field by field, so a new field cannot be left out."""

from collections.abc import Mapping, Set
from re import Pattern
from typing import Any

from kqlint.cache.store import digest, digest_of
from kqlint.kube.manifest import Manifest
from kqlint.resolve.dependencies import Dependencies, WatchedFiles
from kqlint.resolve.index import Index
from kqlint.resolve.resolver import Resolver
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.options import Options
from kqlint.sources.project import Project
from kqlint.sources.renderers.build import AssembledCluster, Build
from kqlint.sources.scope import Scope

# What is read through these is recorded as a verdict's dependencies.
_TRACKED = (Dependencies, FileProvider, Index, WatchedFiles)
_PLAIN = (str, bytes, int, float, type(None), Pattern)
# The fields that say which parts there are and which are asked about. Each part's own key has what concerns it.
_LEFT_OUT: dict[type, tuple[str, ...]] = {
    AssembledCluster: ("notes",),
    Build: ("manifests",),
    Options: ("paths", "stdin"),
    Project: ("files", "inputs", "notes"),
    Scope: ("files", "focus", "named", "all_assembled", "hidden"),
}


def cluster_digest(project: Project, options: Options, resolver: Resolver) -> bytes:
    """Of all that every verdict in a cluster depends on. The resolver must not have judged anything yet."""
    others = [each.name for each in project.scope.all_assembled]
    return digest_of(_KeyWalk().plain((project, project.scope.assembled, others, options, resolver)))


def build_digest(build: Build) -> bytes:
    """Of all but its objects."""
    return digest_of(_KeyWalk().plain(build))


class _KeyWalk:
    def __init__(self) -> None:
        # Each object is kept with its number, so that no other can come to have its id.
        self._met: dict[int, tuple[int, object]] = {}

    def plain(self, value: Any) -> object:
        if isinstance(value, _PLAIN):
            return value
        if isinstance(value, _TRACKED):
            return None
        if isinstance(value, Set):
            return self._members(value)
        if isinstance(value, Mapping):
            return [(self.plain(key), self.plain(value[key])) for key in value]
        if type(value) in (list, tuple):
            return [self.plain(item) for item in value]
        if callable(value):
            return getattr(value, "__qualname__", repr(value))
        if id(value) in self._met:
            return self._met[id(value)][0]
        self._met[id(value)] = len(self._met), value
        return type(value).__name__, self._fields(value)

    def _members(self, members: Set[Any]) -> object:
        if all(type(member) is str for member in members):
            return sorted(members)
        return sorted(digest_of(_KeyWalk().plain(member)) for member in members)

    def _fields(self, value: Any) -> object:
        if isinstance(value, Manifest):
            return value.digest
        if isinstance(value, SourceFile):
            return value.path, digest(value.raw)
        names = getattr(value, "_fields", None) or getattr(value, "__slots__", None) or vars(value)
        left_out = _LEFT_OUT.get(type(value), ())
        return [self.plain(getattr(value, name, None)) for name in names if name not in left_out]
