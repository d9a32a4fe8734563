"""Every object of a project, whichever paths were named, since a queue affects files that nobody asked about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from kqlint.cluster.kueue.admission.outline import QUEUE_KINDS
from kqlint.engine.check_report import NotJudged
from kqlint.engine.cluster import ClusterSession, Part, clusters
from kqlint.engine.incremental import work_on_parts
from kqlint.engine.workers import Progress
from kqlint.findings.finding import Finding
from kqlint.findings.locating import finding_of
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note, Reason
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.options import Options
from kqlint.sources.scope import Scope

T = TypeVar("T")

# Gives what a command needs to know of one object, as plain data. It runs in a worker, and its result is cached.
Describe = Callable[[Manifest, ClusterSession], T]


@dataclass(slots=True)
class InventoryEntry(Generic[T]):
    """`build` is the folder of its overlay or chart, or "". `asked` says that the named paths hold or shape it.

    `manifest` gives the object itself, for which its file may have to be parsed.
    """

    facts: T
    build: str
    asked: bool
    manifest: Callable[[], Manifest]


@dataclass
class Inventory(Generic[T]):
    """One cluster's objects; of the snapshot and `--context`, only the queues.

    `faults` are the errors of files and builds, and `gaps` what could not be read of those.
    """

    entries: list[InventoryEntry[T]] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


class _PartFacts(NamedTuple):
    objects: tuple[Any, ...]
    faults: tuple[Finding, ...]
    gaps: tuple[Gap, ...]


def whole_clusters(options: Options, whole: Scope, explain: bool = False) -> Iterator[ClusterSession]:
    """Every cluster, with all its files in the focus."""
    return clusters(options, whole._replace(focus=whole.focus | (frozenset(whole.files) - whole.context)), explain)


def take_inventory(
    cluster: ClusterSession, whole: Scope, describe: Describe[T], progress: Progress | None
) -> Inventory[T]:
    project, parts = cluster.project, cluster.asked_parts()
    facts = work_on_parts(cluster, describe.__name__, partial(_describe_parts, describe), parts, progress)
    by_part = {id(part): each for part, each in zip(parts, facts, strict=True)}
    of_project = _part_facts((), project.notes)
    inventory: Inventory[T] = Inventory([], list(of_project.faults), list(of_project.gaps))

    def add_queues(manifests: Iterable[Manifest], build: str = "") -> None:
        for manifest in manifests:
            if manifest.known_kind in QUEUE_KINDS:
                asked = manifest.origin.file in whole.focus and cluster.resolver.index.location(manifest).outside
                entry = InventoryEntry(describe(manifest, cluster), build, asked, partial(_itself, manifest))
                inventory.entries.append(entry)

    every_part: list[Part] = [*project.files, *project.builds]
    for part in every_part:
        if id(part) in by_part:
            objects, faults, gaps = by_part[id(part)]
            inventory.entries += _entries(objects, part, cluster, whole)
            inventory.faults += faults
            inventory.gaps += gaps
        elif not isinstance(part, SourceFile):
            add_queues(() if whole.context.isdisjoint(part.inputs) else part.manifests, part.folder)
        elif part.path in whole.context and not part.kinds.isdisjoint(QUEUE_KINDS):
            add_queues(cluster.resolver.index.read(part).manifests)
    add_queues(_only_in_snapshot(cluster))
    return inventory


def errors(notes: Iterable[Note]) -> list[Reason]:
    return [note for note in notes if isinstance(note, Reason) and note.severity == "error"]


def not_judged(gaps: Iterable[Gap]) -> tuple[NotJudged, ...]:
    counts = Counter(gaps)
    return tuple(NotJudged(*gap, counts[gap]) for gap in sorted(counts, key=lambda gap: (-counts[gap], gap)))


def _describe_parts(describe: Describe[Any], cluster: ClusterSession, parts: Sequence[Part]) -> Iterator[_PartFacts]:
    for contents in map(cluster.read, parts):
        yield _part_facts(tuple(describe(each, cluster) for each in contents.manifests), contents.notes)


def _part_facts(objects: tuple[Any, ...], notes: Sequence[Note]) -> _PartFacts:
    gaps = tuple(note for note in notes if isinstance(note, Gap))
    return _PartFacts(objects, tuple(map(finding_of, errors(notes))), gaps)


def _entries(objects: Sequence[T], part: Part, cluster: ClusterSession, whole: Scope) -> Iterator[InventoryEntry[T]]:
    if isinstance(part, SourceFile):
        for position, facts in enumerate(objects):
            yield InventoryEntry(facts, "", part.path in whole.focus, partial(_read_again, part, position, cluster))
        return
    is_shaped = not whole.focus.isdisjoint(part.inputs - {each.origin.file for each in part.manifests})
    for facts, manifest in zip(objects, cluster.read(part).manifests, strict=True):
        asked = is_shaped or manifest.origin.file in whole.focus
        yield InventoryEntry(facts, part.folder, asked, partial(_itself, manifest))


def _read_again(file: SourceFile, position: int, cluster: ClusterSession) -> Manifest:
    return cluster.resolver.index.read(file).manifests[position]


def _itself(manifest: Manifest) -> Manifest:
    return manifest


def _only_in_snapshot(cluster: ClusterSession) -> Iterator[Manifest]:
    index = cluster.resolver.index
    for manifest in cluster.project.snapshot.manifests if cluster.project.snapshot else ():
        if manifest.known_kind in QUEUE_KINDS:
            namesakes = index.names(manifest.known_kind)[manifest.name]
            if all(index.location(each).outside for each in namesakes if each.namespace in (None, manifest.namespace)):
                yield manifest
