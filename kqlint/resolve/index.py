"""Every definition by kind and name. A kind's files are parsed when it is first asked for."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from kqlint.kube.kinds import GROUP_OF, NAMESPACED_KINDS, WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.resolve.candidates import CandidateLocations, NearestDefinitions
from kqlint.resolve.dependencies import Dependencies, Dependency
from kqlint.resolve.generators import Generators
from kqlint.resolve.references import scheduler_names
from kqlint.resolve.samples import is_sample_apart_from
from kqlint.resolve.source_locations import SourceLocation
from kqlint.sources.documents import Read
from kqlint.sources.files.listing import is_within
from kqlint.sources.files.provider import STDIN
from kqlint.sources.files.source_file import POD_GROUP, SourceFile
from kqlint.sources.project import Project
from kqlint.text.values import Placeholder

Definitions = dict[str, list[Manifest]]
Folder = tuple[str, ...]

# Two definitions of one name, of one of these kinds, show that a project holds more than one cluster or example.
_QUEUE_KINDS = ("ClusterQueue", "LocalQueue", "ResourceFlavor")
_DEFINED_BY = {"Scheduler": "KubeSchedulerConfiguration", POD_GROUP: "Pod"}


class DefinitionsOfKind(NamedTuple):
    """A kind's definitions in one namespace, with those of one name together.

    `redefining` are the locations that define a name which another defines too, and `others` the rest.
    """

    candidates: CandidateLocations
    redefining: frozenset[SourceLocation]
    others: frozenset[SourceLocation]


class Index:
    """With `flat`, folders do not count towards nearness. With `one_cluster`, every object has the same location."""

    def __init__(self, project: Project, flat: bool, one_cluster: bool, dependencies: Dependencies) -> None:
        self.flat = flat
        self.top = SourceLocation(project.scope.root)
        self.outside = SourceLocation(project.scope.root, outside=True)
        self._only_location = self.top if one_cluster else None
        self._dependencies = dependencies
        self._context = project.context_paths
        self._objects: dict[str, list[Manifest]] = {}
        self._dependency_on: dict[Manifest, Dependency] = {}
        self._provider = project.scope.provider
        self._placed: dict[Manifest, SourceLocation] = {}
        self._file_locations: dict[str, SourceLocation] = {}
        self._locations: dict[str, SourceLocation] = {}
        self._files: dict[str, list[SourceFile]] = defaultdict(list)
        self._given: dict[str, list[Manifest]] = defaultdict(list)
        self._definitions: dict[str, Definitions] = {}
        self._by_kind: dict[str, dict[str | None, DefinitionsOfKind]] = {}
        self.generators = Generators(self.all_of, self._beside)
        self._examples: dict[Folder, Folder] = {}
        self._redefined: list[CandidateLocations] | None = None
        self._candidates: dict[Hashable, CandidateLocations] = {}
        for file in project.files:
            if file.defines_names:
                for kind in file.kinds:
                    self._files[kind].append(file)
        unmade = {path for build in project.builds if not build.made and not build.manifests for path in build.inputs}
        self._every_file = (*project.files, *project.inputs)
        self._unrendered = [file for file in project.inputs if file.path in unmade]
        builds = (*project.builds, *project.cluster_builds)
        self.build_locations = [self._only_location or SourceLocation(build.folder, build=build) for build in builds]
        for build, location in zip(builds, self.build_locations, strict=True):
            self._add(build.manifests, location)
        self._add(project.scope.config.node_pools, self.outside)
        self._add(project.snapshot.manifests if project.snapshot else (), self.outside)
        for manifest in project.policies:
            self._placed[manifest] = self.top

    def _add(self, manifests: Iterable[Manifest], location: SourceLocation) -> None:
        for manifest in manifests:
            self._placed[manifest] = location
            self._given[manifest.known_kind or manifest.kind].append(manifest)

    def location_of_file(self, file: SourceFile) -> SourceLocation:
        if self._only_location is not None:
            return self._only_location
        folder = os.getcwd() if file.path == STDIN else file.path.rpartition(os.sep)[0]
        key = file.path if file.defines_names else folder
        if key not in self._locations:
            self._locations[key] = SourceLocation(folder, file=file.path if file.defines_names else None)
        return self._locations[key]

    def location(self, manifest: Manifest) -> SourceLocation:
        """Of an object that was built, given or read through `read`."""
        manifest = manifest.owner or manifest
        return self._placed.get(manifest.written) or self._file_locations.get(manifest.origin.file, self.top)

    def place_with(self, copy: Manifest, original: Manifest) -> None:
        """The copy is judged where the original is. Nothing can look it up."""
        self._placed[copy] = self.location(original)

    def read(self, file: SourceFile) -> Read:
        read, location = file.read(), self.location_of_file(file)
        self._file_locations[file.path] = location
        if file.defines_names:
            self._placed |= dict.fromkeys(read.manifests, location)
        return read

    def all_of(self, kind: str) -> list[Manifest]:
        """Every object of a kind, in the order of their files. POD_GROUP gives the Pods that may be in a group."""
        self._dependencies.common.add(Dependency("contents", kind))
        return self.numbered(kind)

    def definitions(self, kind: str) -> Definitions:
        """By name. A scheduler is defined by the KubeSchedulerConfiguration that has its profile."""
        self._dependencies.common.add(Dependency("contents", _DEFINED_BY.get(kind, kind)))
        return self.names(kind)

    def names(self, kind: str) -> Definitions:
        """As `definitions`, for a caller that reads only their names, namespaces, locations and cohorts.

        To read anything else of one, call `use`.
        """
        if kind not in self._definitions:
            by_name: Definitions = {}
            if kind == "Scheduler":
                for manifest in self.all_of(_DEFINED_BY[kind]):
                    for name in scheduler_names(manifest):
                        by_name.setdefault(name, []).append(manifest)
            else:
                for manifest in self.numbered(kind):
                    by_name.setdefault(manifest.name, []).append(manifest)
            self._definitions[kind] = by_name
        return self._definitions[kind]

    def use(self, manifest: Manifest) -> Dependency | None:
        """The work in hand depends on what the object holds. None for one that nothing can have looked up."""
        dependency = self._dependency_on.get(manifest.written)
        if dependency is not None:
            self._dependencies.current.add(dependency)
        return dependency

    def numbered(self, kind: str) -> list[Manifest]:
        """As `all_of`, on the terms of `names`. A Dependency knows an object by its position in this list."""
        if kind not in self._objects:
            self._dependencies.common.add(Dependency("names", kind))
            found = self._objects[kind] = self._written(kind)
            for manifest, policy in self.generators.objects(kind, found):
                self._placed[manifest] = self.location(policy)
                found.append(manifest)
            self._dependency_on |= {each: Dependency("object", kind, number) for number, each in enumerate(found)}
        return self._objects[kind]

    def _written(self, kind: str) -> list[Manifest]:
        read = [manifest for file in self.files_with(kind) for manifest in self.read(file).manifests]
        wanted = _DEFINED_BY.get(kind, kind)
        return [
            manifest
            for manifest in (*self.given(kind), *read)
            if (manifest.known_kind if wanted in GROUP_OF else manifest.kind) == wanted
        ]

    def _beside(self, policy: Manifest, kind: str) -> list[Manifest]:
        """The written objects of a kind that may be applied to the policy's cluster, the nearest last."""
        self._dependencies.common.add(Dependency("contents", kind))
        here, found = self.location(policy), []
        for manifest in self._written(kind):
            there = self.location(manifest)
            is_apart = here is not there and (here.shares_inputs(there) or self.are_separate_examples(here, there))
            if not there.outside and (here.outside or not is_apart) and self.is_in_force_at(here, there):
                found.append(manifest)
        return sorted(found, key=lambda each: self.nearness(here, each))

    def given(self, kind: str) -> Sequence[Manifest]:
        """The objects of a kind that come from builds, the config and the snapshot."""
        return self._given.get(_DEFINED_BY.get(kind, kind), ())

    def files_with(self, kind: str) -> Sequence[SourceFile]:
        """The plain files that may define one of a kind."""
        return self._files.get(kind, ())

    def workload_folders(self) -> list[str]:
        """Those with a file that may hold a workload. A DaemonSet is part of the platform, and does not count."""
        self._dependencies.common.add(Dependency("folders"))
        kinds = WORKLOAD_KINDS - {"DaemonSet"}
        return sorted({os.path.dirname(file.path) for file in self._every_file if file.kinds & kinds})

    def unrendered_files_with(self, kind: str) -> list[SourceFile]:
        """The same, among the inputs of builds that gave nothing."""
        return [file for file in self._unrendered if kind in file.kinds]

    def of_kind(self, kind: str, namespace: str | None) -> DefinitionsOfKind:
        """A namespaced object that names no namespace, such as a LimitRange, is in none of these."""
        if kind not in self._by_kind:
            grouped: dict[str | None, list[list[Manifest]]] = defaultdict(list)
            for named in self.names(kind).values():
                for space, same in by_namespace(named).items():
                    if space is not None or kind not in NAMESPACED_KINDS:
                        grouped[space].append(same)
            self._by_kind[kind] = {space: self._of_kind(groups) for space, groups in grouped.items()}
        return self._by_kind[kind].get(namespace) or self._by_kind[kind].get(None) or self._of_kind([])

    def _of_kind(self, groups: list[list[Manifest]]) -> DefinitionsOfKind:
        candidates = self._indexed([each for same in groups for each in same])
        redefining = frozenset(self.location(each) for same in groups if len(same) > 1 for each in same)
        return DefinitionsOfKind(candidates, redefining, frozenset(candidates.locations) - redefining)

    def candidates(self, kind: str, name: str | None = None, namespace: str | None = None) -> CandidateLocations:
        """Those of a name, or else of the kind, that may be in the namespace. On the terms of `names`."""
        key = (kind, name, namespace)
        if key not in self._candidates:
            named = self.numbered(kind) if name is None else self.names(kind).get(name, ())
            self._candidates[key] = self._indexed([each for each in named if may_be_in(each, namespace)])
        return self._candidates[key]

    def _indexed(self, manifests: Sequence[Manifest]) -> CandidateLocations:
        return CandidateLocations(manifests, self.location, self.flat)

    def nearness(self, location: SourceLocation, definition: Manifest) -> int:
        return location.nearness(self.location(definition), self.flat)

    def nearest(self, location: SourceLocation, candidates: Sequence[Manifest]) -> Sequence[Manifest]:
        if len(candidates) < 2:
            return candidates
        ranks = [self.nearness(location, candidate) for candidate in candidates]
        best = max(ranks)
        return [candidate for candidate, rank in zip(candidates, ranks, strict=True) if rank == best]

    def in_different_clusters(self, first: SourceLocation, second: SourceLocation) -> bool:
        """Whether two places belong to different clusters or examples: some name means something else in each."""
        if first is second or first.outside or second.outside:
            return False
        if first.cluster and second.cluster:
            return first.cluster != second.cluster
        if self._is_context(first) != self._is_context(second):
            return False
        if first.shares_inputs(second) or self.are_separate_examples(first, second):
            return True
        pairs = zip(self._nearest_definitions(first), self._nearest_definitions(second), strict=True)
        return any(mine is not theirs and mine.members.isdisjoint(theirs.members) for mine, theirs in pairs)

    def in_same_cluster(self, location: SourceLocation, candidates: CandidateLocations) -> set[SourceLocation]:
        """The locations of the candidates that are not `in_different_clusters` from this one."""
        possible: Iterable[SourceLocation] = candidates.locations
        if len(candidates.locations) > 1 and not (location.cluster or location.outside or self._context):
            nearest = self._nearest_definitions(location)
            if nearest:
                # Any one redefined name rules most of them out. The best is one that means few things here.
                pairs = zip(nearest, self._redefined or (), strict=True)
                mine, among = min(pairs, key=lambda pair: len(pair[0].manifests) / len(pair[1].manifests))
                possible = candidates.nearest_to(mine.manifests, among).union(candidates.outside)
        return {each for each in possible if not self.in_different_clusters(location, each)}

    def have_own_queues(self, first: SourceLocation, second: SourceLocation) -> bool:
        """Whether each place is nearest to ClusterQueues that the other is not."""
        queues = self.candidates("ClusterQueue")
        return bool(queues.manifests) and queues.nearest(first).members.isdisjoint(queues.nearest(second).members)

    def are_separate_examples(self, first: SourceLocation, second: SourceLocation) -> bool:
        """Whether each is in a folder with a README of its own, and neither folder holds the other.

        Two folders at the top, such as `policies/` and `jobs/`, or two builds, are parts of one whole even so.
        """
        if self.flat or (first.build and second.build) or self._is_context(first) != self._is_context(second):
            return False
        ours, theirs = self.example_folder(first.folder), self.example_folder(second.folder)
        return ours[: len(theirs)] != theirs[: len(ours)] and max(len(ours), len(theirs)) > len(self.top.folder) + 1

    def is_in_force_at(self, policy: SourceLocation, location: SourceLocation) -> bool:
        """A sample policy binds only its own folder of samples, unless the user has said what belongs together."""
        return self.flat or self._is_context(policy) or not is_sample_apart_from(policy, location, self.top)

    def _is_context(self, location: SourceLocation) -> bool:
        """Whether the user brought it into view with `--context`, which outranks any guess at what belongs together."""
        return any(is_within(location.file or os.sep.join(location.folder), path) for path in self._context)

    def example_folder(self, folder: Folder) -> Folder:
        """The nearest folder, at or above this one, that has a README; else the project's."""
        if folder not in self._examples:
            is_top = len(folder) <= len(self.top.folder)
            is_example = is_top or self._provider.is_file(os.sep.join((*folder, "README.md")))
            self._examples[folder] = folder if is_example else self.example_folder(folder[:-1])
        return self._examples[folder]

    def _nearest_definitions(self, location: SourceLocation) -> list[NearestDefinitions]:
        """For each name of a queue or flavor that is defined more than once, its definitions nearest to a location."""
        if self._redefined is None:
            self._redefined = [
                self._indexed(same)
                for kind in _QUEUE_KINDS
                for named in self.names(kind).values()
                if len(named) > 1
                for same in by_namespace(named).values()
                if len(same) > 1
            ]
        if "nearest definitions" not in location.memory:
            location.memory["nearest definitions"] = [same.nearest(location) for same in self._redefined]
        nearest: list[NearestDefinitions] = location.memory["nearest definitions"]
        return nearest


def known_namespace(manifest: Manifest) -> str | None:
    return None if type(manifest.namespace) is Placeholder else manifest.namespace


def may_be_in(manifest: Manifest, namespace: str | None) -> bool:
    return namespace is None or known_namespace(manifest) in (None, namespace)


def by_namespace(manifests: Iterable[Manifest]) -> dict[str | None, list[Manifest]]:
    grouped: dict[str | None, list[Manifest]] = {}
    for manifest in manifests:
        grouped.setdefault(manifest.namespace, []).append(manifest)
    return grouped
