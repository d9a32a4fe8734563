"""The two sides of a diff: every object with its verdict, and which object on one side is which on the other."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from kqlint.engine.cluster import ClusterSession
from kqlint.engine.inventory import errors, take_inventory, whole_clusters
from kqlint.engine.session import Session, TargetUsed
from kqlint.engine.standing import Standing, standing_of
from kqlint.engine.workers import Progress
from kqlint.errors import CannotRun
from kqlint.findings.finding import Finding, shown_path
from kqlint.kube.kinds import LOOKED_UP_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap
from kqlint.resolve.deletions import Deleted, ResolverAfterChange
from kqlint.resolve.index import Index
from kqlint.resolve.resolver import Resolver
from kqlint.sources.cluster_scopes import UnknownCluster
from kqlint.sources.config.settings import start_folder
from kqlint.sources.files.listing import nearest_with
from kqlint.sources.files.revision import RevisionFiles
from kqlint.sources.options import Options
from kqlint.sources.scope import Scope, project_config, project_root, whole_scope
from kqlint.text.values import Placeholder


class Judged(NamedTuple):
    """An object on one side. `touched` says that the named paths have a part in its verdict."""

    standing: Standing
    cluster: str
    build: str
    touched: bool
    manifest: Callable[[], Manifest]
    resolver: Resolver

    @property
    def path(self) -> str:
        return self.standing.path

    @property
    def context(self) -> str:
        return self.cluster or (self.build and shown_path(self.build))


class Side(NamedTuple):
    """`definitions` are by cluster, each with whether a build made it. The faults and gaps are of files."""

    objects: list[Judged]
    definitions: dict[str, dict[Deleted, bool]]
    faults: list[Finding]
    gaps: list[Gap]
    targets: list[TargetUsed]


Pair = tuple[Judged | None, Judged | None]


def revision_files(name: str, options: Options) -> RevisionFiles:
    start = start_folder(options.paths, options.provider)
    repository = nearest_with(".git", start, options.provider)
    if repository is None:
        raise CannotRun(f"{start} is not in a git repository, so there is no revision {name} to compare with")
    return RevisionFiles(name, repository)


def side_before(revision: RevisionFiles, options: Options, progress: Progress | None) -> Side:
    side = Side([], {}, [], [], [])
    try:
        with Session(_at_revision(options, revision)).run() as older:
            whole = whole_scope(older, project_config(older))
            for cluster in whole_clusters(older, whole):
                side.definitions[cluster.scope.cluster] = _definitions(_own_resolver(cluster).index)
                _add(cluster, whole, side, progress)
    except UnknownCluster:
        return side
    except CannotRun as error:
        said = str(error).replace(os.path.join(project_root(options) or os.getcwd(), ""), "")
        raise CannotRun(f"at {revision.name}: {said}") from error
    return side


def _at_revision(options: Options, revision: RevisionFiles) -> Options:
    """The same options, for the revision. A policy or `--config` that is new is taken as it is today."""
    paths = options.paths or (project_root(options) or os.getcwd(),)
    new_paths = list(options.policies)
    if options.config and not revision.exists(options.config):
        config = project_config(options)
        new_paths.append(options.config)
        for each in (config, *config.clusters.values()):
            new_paths += [*each.policies, *each.paths, *filter(None, [each.snapshot])]
            new_paths += [path for chart, values in each.helm.items() for path in (chart, *values)]
    for path in (*paths, *options.context):
        revision.add_empty_folder(path)
    for path in new_paths:
        revision.borrow(path)
    return options._replace(paths=paths, provider=revision)


def side_after(before: Side, options: Options, progress: Progress | None) -> Side:
    side = Side([], {}, [], [], [])
    with Session(options).run() as newer:
        whole = whole_scope(newer, project_config(newer))
        for cluster in whole_clusters(newer, whole):
            own = _own_resolver(cluster)
            deleted = list(_deleted(before.definitions.get(cluster.scope.cluster, {}), own.index, cluster, whole))
            if deleted:
                resolver = ResolverAfterChange(cluster.project, newer, deleted, own)
                cluster.project = resolver.project
                cluster.judge_with(resolver)
            _add(cluster, whole, side, progress)
    return side


def _own_resolver(cluster: ClusterSession) -> Resolver:
    """For listing every definition. With the cluster's own, each of its verdicts would depend on all of them."""
    return Resolver(cluster.project, cluster.options)


def _add(cluster: ClusterSession, whole: Scope, side: Side, progress: Progress | None) -> None:
    inventory = take_inventory(cluster, whole, standing_of, progress)
    for entry in inventory.entries:
        touched = entry.asked or not whole.focus.isdisjoint(entry.facts.involved)
        side.objects.append(
            Judged(entry.facts, cluster.scope.cluster, entry.build, touched, entry.manifest, cluster.resolver)
        )
    side.faults.extend(inventory.faults)
    side.gaps.extend(inventory.gaps)
    side.targets.append(cluster.target_used)


def _definitions(index: Index) -> dict[Deleted, bool]:
    found = {}
    for kind in sorted(LOOKED_UP_KINDS):
        for manifest in index.all_of(kind):
            location, path = index.location(manifest), manifest.origin.file
            if not location.outside and Placeholder not in (type(manifest.name), type(manifest.namespace)):
                folder = location.build.folder if location.build else os.path.dirname(path)
                definition = Deleted(kind, manifest.name, manifest.namespace, path, folder)
                found[definition] = location.build is not None
    return found


def _deleted(earlier: dict[Deleted, bool], index: Index, cluster: ClusterSession, whole: Scope) -> Iterator[Deleted]:
    """The definitions that are gone. One is not deleted if its file is excluded or unreadable, or its build fails."""
    kept = {each._replace(path="") for each in _definitions(index)}
    project, seen = cluster.project, set(whole.files)
    emptied = {each.path for each in earlier if each._replace(path="") not in kept} & cluster.scope.focus
    notes = [*project.notes, *(note for file in project.files if file.path in emptied for note in file.read().notes)]
    broken = {note.at.manifest.origin.file for note in errors(notes)}
    built, inputs = {build.folder for build in project.builds}, {file.path: file.raw for file in project.inputs}
    for each, is_built in earlier.items():
        if each._replace(path="") in kept or each.path in broken:
            continue
        is_unbuilt = is_built and each.folder not in built and project.scope.provider.is_dir(each.folder)
        if is_unbuilt and each.kind.encode() in inputs.get(each.path, b""):
            continue
        if is_built or each.path in seen or not project.scope.provider.exists(each.path):
            yield each


# Ways to recognise an object on both sides, strictest first. After the first, a match counts only if it is unique.
_IDENTITIES: tuple[Callable[[Judged], Hashable], ...] = (
    lambda each: (each.cluster, each.build, each.path),
    lambda each: (each.cluster, each.build),
    lambda each: (each.cluster, each.build, os.path.dirname(each.path)),
    lambda each: (each.cluster, each.build, os.path.basename(each.path)),
    lambda each: (each.cluster, each.path),
    lambda each: each.path,
    lambda each: None,
)


def paired(before: Sequence[Judged], after: Sequence[Judged]) -> list[Pair]:
    """An object is followed when its file or overlay is renamed. Those of one name in one file pair in order."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    earlier: dict[int, Judged] = {}
    for identity in _IDENTITIES:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for which, objects in enumerate((old, new)):
            for number, each in objects.items():
                groups[each.standing.name, each.standing.group, identity(each)][which].append(number)
        for olds, news in groups.values():
            if identity is _IDENTITIES[0] or len(olds) == len(news) == 1:
                for was, now in zip(olds, news, strict=False):
                    earlier[now] = old.pop(was)
                    del new[now]
    return [
        *((earlier.get(number), each) for number, each in enumerate(after)),
        *((each, None) for each in old.values()),
    ]
