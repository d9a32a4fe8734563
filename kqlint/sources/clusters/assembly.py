"""From a project's files to its Flux and Argo CD clusters, each with its builds."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kqlint.kube.kinds import CLUSTER_SCOPED_KINDS, KUEUE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.partial import may_be_merged
from kqlint.kube.reasons import Note, Reason
from kqlint.sources.clusters.entries import Entries, EntryPoint
from kqlint.sources.clusters.grouping import ClusterShares, Share, named_groups
from kqlint.sources.clusters.namespaces import created_namespaces, misspelt_namespaces, with_shared_labels
from kqlint.sources.clusters.references import missing_config_map, unmet_dependencies
from kqlint.sources.clusters.rendering import ReleaseRenderer
from kqlint.sources.clusters.surroundings import with_surroundings
from kqlint.sources.clusters.walk import AppliedRelease, ReleaseWalk, run_walks
from kqlint.sources.config.settings import Config
from kqlint.sources.embedded import embedded_manifests, holds_values
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import AssembledCluster, Build
from kqlint.sources.renderers.gitops.kinds import HELM_RELEASE, is_release
from kqlint.sources.renderers.gitops.releases import ANY_CLUSTER, SAME_CLUSTER, ControllerView, Written
from kqlint.sources.renderers.gitops.repository import Repository
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kustomize.folders import FolderBuilder


def assemble_clusters(files: Sequence[SourceFile], inputs: Inputs, config: Config) -> list[AssembledCluster]:
    """In the order of their names. One with no name holds the releases that belong to no cluster."""
    repository = Repository(inputs)
    builder = FolderBuilder(inputs)
    renderer = ReleaseRenderer(builder)
    shares: list[Share] = []
    for entry, walk in _walks(files, repository, builder, renderer, config):
        notes = {SAME_CLUSTER: _check_references(walk, config)}
        by_destination: dict[str, list[AppliedRelease]] = defaultdict(list)
        for applied in walk.applied:
            # The file of a HelmRelease that nothing applies is read again as a plain file, faults and all.
            if entry.kind == HELM_RELEASE and applied is walk.applied[0]:
                applied.notes.clear()
            by_destination[applied.destination].append(applied)
        top = repository.example_of(entry.file)
        shares += (
            Share(entry, top, destination, each, notes.get(destination, []))
            for destination, each in by_destination.items()
        )
    anywhere = [share for share in shares if share.destination == ANY_CLUSTER]
    clusters = [_cluster(name, group, anywhere, renderer) for name, group in named_groups(shares, inputs.root).items()]
    return list(with_surroundings(clusters, files, repository, builder.layers))


def _walks(
    files: Sequence[SourceFile],
    repository: Repository,
    builder: FolderBuilder,
    renderer: ReleaseRenderer,
    config: Config,
) -> list[tuple[EntryPoint, ReleaseWalk]]:
    written = Written(files)
    entries = Entries(files, ControllerView(repository, builder, written, bootstrapped=False), config)
    done: list[tuple[EntryPoint, ReleaseWalk]] = []
    reached: set[str] = set()
    batch = entries.bootstrapped()
    while batch := batch or entries.unreached(reached):
        views = (ControllerView(repository, builder, written, entry.bootstrapped) for entry in batch)
        walks = [ReleaseWalk(entry.release, each, renderer) for entry, each in zip(batch, views, strict=True)]
        run_walks(walks, renderer)
        done += zip(batch, walks, strict=True)
        reached.update(file for walk in walks for applied in walk.applied for file in applied.build.inputs)
        batch = []
    return _outermost(done, renderer)


def _outermost(
    walks: list[tuple[EntryPoint, ReleaseWalk]], renderer: ReleaseRenderer
) -> list[tuple[EntryPoint, ReleaseWalk]]:
    """Less each entry that another turned out to apply. Of two that apply each other, the first stays."""
    appliers: dict[str, set[ReleaseWalk]] = defaultdict(set)
    for _, walk in walks:
        for applied in walk.applied[1:]:
            for file in renderer.files(applied.release):
                appliers[file].add(walk)
    kept = {walk for _, walk in walks}
    for entry, walk in reversed(walks):
        if not entry.bootstrapped and not appliers[entry.file].isdisjoint(kept - {walk}):
            kept.remove(walk)
    return [(entry, walk) for entry, walk in walks if walk in kept]


def _check_references(walk: ReleaseWalk, config: Config) -> list[Note]:
    view = walk.view
    is_opaque = any(each.build.opaque and each.build.made and not each.release.content for each in walk.applied)
    # A release that cannot be applied may be the one that was to make the ConfigMap.
    has_failed = any(each.has_failed for each in walk.applied)
    missing = [] if has_failed else view.missing
    notes: list[Note] = [missing_config_map(each, view, config, is_opaque) for each in missing]
    return [*notes, *unmet_dependencies(view)]


def _cluster(name: str, group: ClusterShares, anywhere: Sequence[Share], renderer: ReleaseRenderer) -> AssembledCluster:
    applied = [each for share in group.shares for each in share.applied]
    builds = [_build(each, name) for each in applied]
    if name:
        tops = {share.top for share in group.shares}
        unknown = (each.build for share in anywhere if share.top in tops for each in share.applied)
        builds += (build._replace(cluster=name) for build in unknown if build.opaque)
        builds += created_namespaces(applied, builds, name)
        builds = with_shared_labels(builds)
    notes = [note for each in applied for note in each.notes]
    notes += _contested_queues(builds) if name else ()
    misspelt = list(misspelt_namespaces(applied, builds)) if name else []
    notes += (reason for _, reason in misspelt)
    notes += (note for share in group.shares for note in share.notes)
    # A HelmRelease that no Kustomization applies adds its chart, and leaves its own file to be judged by nearness.
    loose = [share.applied for share in group.shares if share.entry.kind == HELM_RELEASE and not name]
    charts = (renderer.files(each.release) for of_entry in loose for each in of_entry[1:])
    own_files = {file for of_entry in loose for each in of_entry for file in each.build.inputs}.difference(*charts)
    return AssembledCluster(
        name,
        tuple(share.entry.folder for share in group.shares if share.destination == SAME_CLUSTER),
        tuple(builds if name else (each for each in builds if each.inputs - own_files)),
        frozenset(file for build in builds for file in build.inputs) - own_files,
        tuple(_once_each(notes)),
        missing_namespaces=frozenset(namespace for namespace, _ in misspelt),
    )


def _contested_queues(builds: Sequence[Build]) -> Iterator[Reason]:
    """Kueue's objects that two releases apply with different specs, as when a team's file is copied and not renamed."""
    first: dict[tuple[str, str | None, str], tuple[Manifest, Build]] = {}
    for build in (build for build in builds if build.made):
        for each in (each for each in build.manifests if each.group == KUEUE_GROUP and type(each.name) is str):
            earlier, other = first.setdefault((each.kind, each.namespace, each.name), (each, build))
            is_placed = type(each.namespace) is str or each.known_kind in CLUSTER_SCOPED_KINDS
            if other is not build and is_placed and earlier.spec != each.spec and not may_be_merged(each):
                message = f"{each.title} is applied by two releases, with different specs: each undoes the other"
                related = (earlier.at("metadata", "name", label="the other one"),)
                at, help = each.at("metadata", "name"), "rename one of them, or remove it"
                yield Reason("duplicate-object", message, at, help, related).as_remark()


def _once_each(notes: Sequence[Note]) -> Iterator[Note]:
    """A fault in an ApplicationSet's template is in each Application that it generates."""
    seen = set()
    for note in notes:
        if isinstance(note, Reason):
            location = note.at.manifest.origin.locate(note.at.path)
            cause = (note.rule, note.cause or note.message, location.file, location.span)
            if cause in seen:
                continue
            seen.add(cause)
        yield note


def _build(applied: AppliedRelease, cluster: str) -> Build:
    """A release's own values have been read for Kueue's Configuration already, and merged."""
    build = applied.build
    holders = (each for each in build.manifests if not is_release(each) and not holds_values(each))
    settings = [inner for holder in holders for inner in embedded_manifests(holder)]
    folder = build.folder if applied.release.content else os.path.dirname(build.folder)
    manifests = (*build.manifests, *settings)
    return build._replace(folder=folder, manifests=manifests, cluster=cluster, failed=applied.has_failed)
