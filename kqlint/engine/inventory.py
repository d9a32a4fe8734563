"""Every object of a project, whichever paths were named, since a queue affects files that nobody asked about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.outline import QUEUE_KINDS
from kqlint.engine.check_report import NotJudged
from kqlint.engine.cluster import ClusterSession, applied_objects, clusters
from kqlint.engine.session import Session
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note, Reason
from kqlint.sources.scope import Scope, project_config, whole_scope


class InventoryEntry(NamedTuple):
    """`build` is the folder of its overlay or chart, or "". `asked` says that the named paths hold or shape it."""

    manifest: Manifest
    build: str
    asked: bool


class Inventory(NamedTuple):
    """One cluster's objects; of the snapshot and `--context`, only the queues.

    `notes` are about files and builds.
    """

    cluster: ClusterSession
    whole: Scope
    members: list[InventoryEntry]
    notes: list[Note]


def inventories(session: Session, explain: bool = False) -> Iterator[Inventory]:
    with session.run() as options:
        whole = whole_scope(options, project_config(options))
        widened = whole._replace(focus=whole.focus | (frozenset(whole.files) - whole.context))
        for cluster in clusters(options, widened, explain):
            yield take_inventory(cluster, whole)


def take_inventory(cluster: ClusterSession, whole: Scope) -> Inventory:
    project, index, judged = cluster.project, cluster.resolver.index, cluster.scope.focus
    members: list[InventoryEntry] = []
    notes: list[Note] = list(project.notes)
    for file in project.files:
        if file.path in judged:
            read = index.read(file)
            members += (InventoryEntry(each, "", file.path in whole.focus) for each in read.manifests)
            notes += read.notes
        elif file.path in whole.context and not file.kinds.isdisjoint(QUEUE_KINDS):
            members += (
                InventoryEntry(each, "", False) for each in index.read(file).manifests if each.known_kind in QUEUE_KINDS
            )
    for build in project.builds:
        if not judged.isdisjoint(build.inputs):
            sources = {each.origin.file for each in build.manifests}
            shaped = not whole.focus.isdisjoint(build.inputs - sources)
            members += (
                InventoryEntry(each, build.folder, shaped or each.origin.file in whole.focus)
                for each in applied_objects(build.manifests)
            )
        elif not whole.context.isdisjoint(build.inputs):
            members += (
                InventoryEntry(each, build.folder, False) for each in build.manifests if each.known_kind in QUEUE_KINDS
            )
    members += (InventoryEntry(each, "", each.origin.file in whole.focus) for each in _only_in_snapshot(cluster))
    return Inventory(cluster, whole, members, notes)


def errors(notes: Iterable[Note]) -> list[Reason]:
    return [note for note in notes if isinstance(note, Reason) and note.severity == "error"]


def not_judged(notes: Iterable[Note]) -> tuple[NotJudged, ...]:
    gaps = Counter(note for note in notes if isinstance(note, Gap))
    return tuple(NotJudged(*gap, gaps[gap]) for gap in sorted(gaps, key=lambda gap: (-gaps[gap], gap)))


def _only_in_snapshot(cluster: ClusterSession) -> Iterator[Manifest]:
    index = cluster.resolver.index
    for manifest in cluster.project.snapshot.manifests if cluster.project.snapshot else ():
        if manifest.known_kind in QUEUE_KINDS:
            namesakes = index.definitions(manifest.known_kind)[manifest.name]
            if all(index.location(each).outside for each in namesakes if each.namespace in (None, manifest.namespace)):
                yield manifest
