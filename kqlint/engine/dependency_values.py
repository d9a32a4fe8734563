"""The present value of each thing that a verdict can depend on, to compare with the one that was cached."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from importlib import import_module

from kqlint.cache.store import digest, digest_of
from kqlint.engine.cache_keys import build_digest
from kqlint.engine.cluster import ClusterSession, Part
from kqlint.kube.manifest import Manifest
from kqlint.resolve.dependencies import Dependency
from kqlint.resolve.references import cohort_above
from kqlint.resolve.unread import unread_files
from kqlint.sources.files.provider import STDIN
from kqlint.sources.files.recording import RecordingFiles
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import Build


class DependencyValues:
    def __init__(self, cluster: ClusterSession, files: RecordingFiles) -> None:
        self._cluster = cluster
        self._index = cluster.resolver.index
        self._files = files
        self._inputs: dict[frozenset[str], bytes] = {}
        self._build_numbers = {location: number for number, location in enumerate(self._index.build_locations)}

    def of(self, dependency: Dependency) -> object:
        on, kind, number, detail = dependency
        if on == "names":
            unread = self._contents(file.path for file in unread_files(self._index, kind))
            return digest_of(([self._name(each) for each in self._index.numbered(kind)], unread))
        if on == "contents":
            return digest_of([self._object(each) for each in self._index.numbered(kind)])
        if on == "object":
            return self._object(self._index.numbered(kind)[number])
        if on == "answer":
            return self._answer(dependency)
        if on == "folders":
            return digest_of(self._index.workload_folders())
        if on == "text":
            return self._text(str(detail[0]))
        project = self._cluster.project
        return self._contents(file.path for file in (*project.files, *project.inputs))

    def of_part(self, part: Part) -> Hashable:
        """All that a part holds, and which of it is asked about."""
        focus = self._cluster.scope.focus
        if isinstance(part, SourceFile):
            return part.path, self._content(part.path), part.named, part.path in focus
        objects = [(self._object(each), each.origin.file in focus) for each in part.manifests]
        return digest_of((build_digest(part), self._inputs_of(part), sorted(part.inputs & focus), objects))

    def source_of(self, kind: str) -> bytes:
        """Of all that the objects of a kind are read from. While it stays the same, no file needs to be parsed."""
        index = self._index
        files = (*index.files_with(kind), *index.unrendered_files_with(kind))
        given = [(self._place(each), self._object(each)) for each in index.given(kind)]
        return digest_of((self._contents(file.path for file in files), given))

    def _name(self, manifest: Manifest) -> object:
        return manifest.name, manifest.namespace, cohort_above(manifest), self._place(manifest)

    def _place(self, manifest: Manifest) -> object:
        location = self._index.location(manifest)
        return location.file, location.outside, self._build_numbers.get(location)

    def _object(self, manifest: Manifest) -> object:
        return manifest.digest, manifest.origin.file

    def _answer(self, dependency: Dependency) -> object:
        """In a list, which is empty if the answer now depends on which of several definitions is taken."""
        resolver = self._cluster.resolver
        module, name, *arguments = dependency.detail
        if dependency not in resolver.answers and str(module).startswith("kqlint.cluster."):
            question = getattr(import_module(str(module)), str(name))
            subject = self._index.numbered(dependency.kind)[dependency.number]
            resolver.ask(lambda _, view: view.answer(question, view.applied(subject).manifest, *arguments), subject)
        return [resolver.answers[dependency]] if dependency in resolver.answers else []

    def _text(self, path: str) -> bytes:
        """Which line of a built object a finding is on depends on every input of its build."""
        return digest_of([self._content(path), *map(self._inputs_of, self._builds_by_input.get(path, ()))])

    def _inputs_of(self, build: Build) -> bytes:
        if build.inputs not in self._inputs:
            self._inputs[build.inputs] = self._contents(sorted(build.inputs))
        return self._inputs[build.inputs]

    def _contents(self, paths: Iterable[str]) -> bytes:
        return digest_of([(path, self._content(path)) for path in paths])

    def _content(self, path: str) -> object:
        return digest(self._cluster.options.stdin) if path == STDIN else self._files.digest(path)

    @cached_property
    def _builds_by_input(self) -> dict[str, list[Build]]:
        builds = defaultdict(list)
        for build in (*self._cluster.project.builds, *self._cluster.project.cluster_builds):
            for path in build.inputs:
                builds[path].append(build)
        return builds
