"""Everything that one scope holds: plain files, builds, stdin and the snapshot."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.kinds import GROUP_OF, KUEUE_GROUP, LOOKED_UP_KINDS, SCHEDULER_QUEUE_KINDS, WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.partial import FRAGMENT
from kqlint.kube.reasons import Gap, Note, Notes
from kqlint.kube.target import Target
from kqlint.sources.config.settings import Config
from kqlint.sources.files.listing import CHART_FILE
from kqlint.sources.files.provider import STDIN, FileProvider
from kqlint.sources.files.source_file import SourceFile, embedded_in
from kqlint.sources.fragments import fragments
from kqlint.sources.options import Options
from kqlint.sources.renderers.build import AssembledCluster, Build, Builds, Needs
from kqlint.sources.renderers.inputs import job_namespaces
from kqlint.sources.renderers.registry import RENDERERS
from kqlint.sources.renderers.target import render_target
from kqlint.sources.scope import Scope
from kqlint.sources.snapshot.read import Snapshot, read_snapshot
from kqlint.sources.traced import fresh_copy

_IN_EVERY_APPLICATION = {"ConfigMap", "CustomResourceDefinition", "PersistentVolumeClaim", "Secret", "ServiceAccount"}
_PODS_AND_QUEUES = WORKLOAD_KINDS.union(
    SCHEDULER_QUEUE_KINDS, (kind for kind, group in GROUP_OF.items() if group == KUEUE_GROUP)
)

_HIDDEN = Gap(
    "a hidden file, or one in a hidden folder, holds a job or a queue and was not read",
    "name the folder as a path, or add it to `exclude`",
)
_UNUSED_SNAPSHOT = Gap("a snapshot is in the project, and is not used", "name it as `snapshot` in .kqlint.yaml")
_EMPTY_STDIN = Gap("stdin held no Kubernetes object", "see whether the command before the pipe failed")


class Project(NamedTuple):
    """`files` are judged as they stand; `inputs` belong to builds. `notes` are about builds, not about objects.

    `cluster_builds` are those of the assembled clusters, which files that belong to no cluster can see.
    """

    scope: Scope
    files: tuple[SourceFile, ...]
    inputs: tuple[SourceFile, ...]
    builds: tuple[Build, ...]
    notes: Notes
    snapshot: Snapshot | None
    policies: tuple[Manifest, ...]
    cluster_builds: tuple[Build, ...] = ()
    context_paths: tuple[str, ...] = ()

    @property
    def patches_definitions(self) -> bool:
        """Whether a file that was asked about, such as a patch or values, shapes a build that defines names."""
        return any(
            not self.scope.focus.isdisjoint(build.inputs - {each.origin.file for each in build.manifests} - {STDIN})
            and (build.kueue or any(each.known_kind in LOOKED_UP_KINDS for each in build.manifests))
            for build in (*self.builds, *self.cluster_builds)
        )


def read_project(scope: Scope, options: Options) -> Project:
    config = scope.config
    namespace = options.namespace or config.namespace or ("default" if options.closed_world else None)
    templated = not options.closed_world
    own_files = {config.file, config.baseline, config.snapshot, *(each.snapshot for each in config.clusters.values())}
    given_paths = scope.named | set(map(os.path.abspath, (*options.context, *config.context)))
    loaded = (
        SourceFile.load(
            path,
            scope.provider,
            namespace=namespace,
            templated=templated,
            named=path in scope.named,
            walked=path not in given_paths,
        )
        for path in scope.files
        if path not in own_files
    )
    files = [file for file in loaded if file is not None]
    # A snapshot holds facts, not manifests. One that the config does not name counts only when given as context.
    snapshots = [file.path for file in files if "Snapshot" in file.kinds and b"apiVersion: kqlint/" in file.raw[:999]]
    files = [file for file in files if file.path not in snapshots] if snapshots else files
    given = (path for path in map(os.path.abspath, (*options.context, *config.context)) if path in snapshots)
    neighbours = [] if scope.cluster else [each for each in scope.all_assembled if each.name]
    applied = frozenset().union(*(each.files for each in (*scope.assembled, *neighbours)))
    # A chart that the config gives values is rendered with those too.
    wanted_charts = {os.path.join(folder, CHART_FILE) for folder in config.helm if not scope.cluster}
    snapshot = _snapshot(next(given, config.snapshot), scope.provider)
    unapplied = [file for file in files if file.path not in applied or file.path in wanted_charts]
    made = _builds(scope, options, unapplied, namespace, snapshot)
    made = made._replace(used=made.used | applied)
    made = made._replace(notes=(*made.notes, *_unread_inputs(files, made, scope), *_hidden_files(scope, made)))
    unused = scope.focus.intersection(snapshots).difference(map(os.path.abspath, (*options.context, *config.context)))
    made = made._replace(notes=made.notes + (_UNUSED_SNAPSHOT,) * len(unused))
    if templated:
        made = _with_fragments(made, scope, files)
    if STDIN in scope.focus:
        piped = SourceFile(STDIN, options.stdin, namespace=namespace, templated=templated, named=True)
        files.append(piped)
        if not piped.kinds and not any(piped.read()):
            made = made._replace(notes=(*made.notes, _EMPTY_STDIN))
        if b"# Source: " in piped.raw:
            made = _with_piped_chart(made, piped, scope)
    builds = (build._replace(manifests=(*build.manifests, *embedded_in(build.manifests))) for build in made.builds)
    return Project(
        scope,
        tuple(file for file in files if file.path not in made.used),
        tuple(file for file in files if file.path in made.used),
        (*builds, *_copied_builds(scope.assembled, namespace)),
        (*made.notes, *(note for each in scope.assembled for note in each.notes)),
        snapshot,
        _policies((*config.policies, *options.policies), scope.provider),
        tuple(_copied_builds(neighbours, namespace)),
        context_paths=tuple(map(os.path.abspath, (*options.context, *config.context))),
    )


def _unread_inputs(files: Sequence[SourceFile], made: Builds, scope: Scope) -> Iterator[Note]:
    """A build goes on without a file that it cannot open."""
    for file in files:
        if not file.raw and file.path in made.used and file.path in scope.focus:
            yield from file.read().notes


def _hidden_files(scope: Scope, made: Builds) -> Iterator[Gap]:
    """A gap for each that holds a job or a queue, unless a build has read it."""
    for path in scope.hidden.difference(made.used, *(each.files for each in scope.all_assembled)):
        file = SourceFile.load(path, scope.provider, namespace=None, templated=True, named=False, walked=True)
        if file is None or file.kinds.isdisjoint(_PODS_AND_QUEUES):
            continue
        manifests, notes = file.read()
        # A policy or a test names such kinds without holding one. A file with notes may be a template of one.
        if notes or any(each.known_kind in _PODS_AND_QUEUES for each in manifests):
            yield _HIDDEN


def _copied_builds(clusters: Sequence[AssembledCluster], namespace: str | None) -> Iterator[Build]:
    for build in (build for cluster in clusters for build in cluster.builds):
        yield build._replace(manifests=tuple(fresh_copy(each, namespace) for each in build.manifests))


def _builds(
    scope: Scope, options: Options, files: list[SourceFile], namespace: str | None, snapshot: Snapshot | None
) -> Builds:
    selections = [(renderer, list(filter(renderer.selects, files))) for renderer in RENDERERS]
    if not any(selected for _, selected in selections):
        return Builds()
    needs = _needs(scope, options, files, namespace, render_target(options, scope.config, snapshot, files))
    parts: list[Builds] = []
    for renderer, selected in selections:
        installed = {path for part in parts for path in part.used if os.path.basename(path) == CHART_FILE}
        installed -= {os.path.join(folder, CHART_FILE) for folder in scope.config.helm}
        if left := [file for file in selected if file.path not in installed]:
            parts.append(renderer.render(left, scope, needs))
    return Builds(
        tuple(build for part in parts for build in part.builds),
        frozenset(path for part in parts for path in part.used),
        tuple(note for part in parts for note in part.notes),
    )


def _needs(scope: Scope, options: Options, files: list[SourceFile], namespace: str | None, target: Target) -> Needs:
    also = kinds_that_matter(scope.config, options)
    defining_kinds = LOOKED_UP_KINDS if also else LOOKED_UP_KINDS - _IN_EVERY_APPLICATION
    defining = {file.path for file in files if file.kinds & defining_kinds}
    # A change to a queue can break any workload; a change to a workload needs only the builds that define names.
    everything = not defining.isdisjoint(scope.focus)

    def wanted(inputs: frozenset[str]) -> bool:
        return everything or not inputs.isdisjoint(scope.focus) or not inputs.isdisjoint(defining)

    namespaces = {name for file in files if file.kinds & WORKLOAD_KINDS for name in job_namespaces(file.raw)}
    namespaces |= job_namespaces(options.stdin) | ({namespace.encode()} if namespace else set())
    return Needs(wanted, also, namespaces, namespace, not options.closed_world, target)


def kinds_that_matter(config: Config, options: Options) -> frozenset[str]:
    """Common kinds that are worth a build all the same, because the cluster or its policies are known."""
    known = options.closed_world or options.policies or config.policies or config.snapshot or config.node_pools
    return config.complete | WORKLOAD_KINDS if known or config.complete else frozenset()


def _with_fragments(made: Builds, scope: Scope, files: list[SourceFile]) -> Builds:
    found = frozenset(fragments(files, made.used))
    return Builds(made.builds, made.used | found, made.notes + (FRAGMENT,) * len(found & scope.focus))


def _with_piped_chart(made: Builds, piped: SourceFile, scope: Scope) -> Builds:
    from kqlint.sources.renderers.helm.render import read_piped

    text = piped.raw.decode("utf-8-sig", "replace")
    read = read_piped(text, scope, namespace=piped.namespace, templated=piped.templated)
    build = Build(os.getcwd(), tuple(read.manifests), frozenset({STDIN}), made=True)
    return Builds((*made.builds, build), made.used | {STDIN}, made.notes + read.notes)


def _snapshot(path: str | None, provider: FileProvider) -> Snapshot | None:
    if path is None:
        return None
    return read_snapshot(path, provider)


def _policies(given: tuple[str, ...], provider: FileProvider) -> tuple[Manifest, ...]:
    if not given:
        return ()
    from kqlint.sources.local_policies import read_policies

    return read_policies(given, provider)
