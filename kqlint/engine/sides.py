"""The two sides of a diff: every object with its verdict, and which object on one side is which on the other."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from kqlint.cluster.kueue.admission.outline import COHORT_MEMBERS, Outline, outline
from kqlint.cluster.verdict import Verdict
from kqlint.engine.inventory import Inventory, errors, inventories, take_inventory
from kqlint.engine.session import Session, TargetUsed
from kqlint.engine.workers import Progress
from kqlint.errors import CannotRun
from kqlint.findings.finding import ObjectName, shown_path
from kqlint.kube.kinds import LOOKED_UP_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Note, Reason
from kqlint.resolve.deletions import Deleted, ResolverAfterChange
from kqlint.resolve.resolver import Resolver
from kqlint.sources.cluster_scopes import UnknownCluster
from kqlint.sources.config.settings import start_folder
from kqlint.sources.files.listing import nearest_with
from kqlint.sources.files.revision import RevisionFiles
from kqlint.sources.options import Options
from kqlint.sources.scope import project_config, project_root
from kqlint.text.values import Placeholder


class Judged(NamedTuple):
    """`touched` says that the named paths have a part in its verdict."""

    name: ObjectName
    path: str
    cluster: str
    build: str
    verdict: Verdict
    outline: Outline | None
    touched: bool
    resolver: Resolver

    @property
    def context(self) -> str:
        return self.cluster or (self.build and shown_path(self.build))


class Side(NamedTuple):
    """`definitions` are by cluster, each with whether a build made it. `notes` are about files and builds."""

    objects: list[Judged]
    definitions: dict[str, dict[Deleted, bool]]
    notes: list[Note]
    targets: list[TargetUsed]


Pair = tuple[Judged | None, Judged | None]


def revision_files(name: str, options: Options) -> RevisionFiles:
    start = start_folder(options.paths, options.provider)
    repository = nearest_with(".git", start, options.provider)
    if repository is None:
        raise CannotRun(f"{start} is not in a git repository, so there is no revision {name} to compare with")
    return RevisionFiles(name, repository)


def side_before(revision: RevisionFiles, options: Options, progress: Progress | None) -> Side:
    side = Side([], {}, [], [])
    try:
        older = _at_revision(options, revision)
        for inventory in inventories(Session(older)):
            side.definitions[inventory.cluster.scope.cluster] = _definitions(inventory)
            _add(inventory, side, progress)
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
    side = Side([], {}, [], [])
    for inventory in inventories(Session(options)):
        cluster = inventory.cluster
        if deleted := list(_deleted(before.definitions.get(cluster.scope.cluster, {}), inventory)):
            resolver = ResolverAfterChange(cluster.project, options, deleted, cluster.resolver)
            cluster.project, cluster.resolver = resolver.project, resolver
            inventory = take_inventory(cluster, inventory.whole)
        _add(inventory, side, progress)
    return side


def _add(inventory: Inventory, side: Side, progress: Progress | None) -> None:
    focus, cluster, resolver = inventory.whole.focus, inventory.cluster.scope.cluster, inventory.cluster.resolver
    for done, (manifest, build, asked) in enumerate(inventory.members):
        if progress and not done % 100:
            progress(done, len(inventory.members))
        verdict = resolver.verdict(manifest)
        is_member = manifest.known_kind in COHORT_MEMBERS and verdict.outcome != "rejected"
        shape = resolver.ask(outline, verdict.manifest) if is_member else None
        touched = asked or any(each.origin.file in focus for each in _involved(verdict, shape))
        name, path = ObjectName.of(manifest), manifest.origin.file
        side.objects.append(Judged(name, path, cluster, build, verdict, shape, touched, resolver))
    side.notes.extend(inventory.notes)
    side.targets.append(inventory.cluster.target_used)


def _involved(verdict: Verdict, shape: Outline | None) -> Iterator[Manifest]:
    yield from filter(None, (verdict.local_queue, verdict.cluster_queue))
    yield from (flavor for each in verdict.assignments for flavor in each.flavors.values())
    yield from shape.tree if shape else ()
    for note in verdict.notes:
        if isinstance(note, Reason):
            yield from (ref.manifest for ref in (note.at, *note.related))


def _definitions(inventory: Inventory) -> dict[Deleted, bool]:
    index, found = inventory.cluster.resolver.index, {}
    for kind in sorted(LOOKED_UP_KINDS):
        for manifest in index.all_of(kind):
            location, path = index.location(manifest), manifest.origin.file
            if not location.outside and Placeholder not in (type(manifest.name), type(manifest.namespace)):
                folder = location.build.folder if location.build else os.path.dirname(path)
                definition = Deleted(kind, manifest.name, manifest.namespace, path, folder)
                found[definition] = location.build is not None
    return found


def _deleted(earlier: dict[Deleted, bool], inventory: Inventory) -> Iterator[Deleted]:
    """The definitions that are gone. One is not deleted if its file is excluded or unreadable, or its build fails."""
    kept = {each._replace(path="") for each in _definitions(inventory)}
    project, seen = inventory.cluster.project, set(inventory.whole.files)
    broken = {note.at.manifest.origin.file for note in errors(inventory.notes)}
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
                groups[each.name, each.verdict.manifest.group, identity(each)][which].append(number)
        for olds, news in groups.values():
            if identity is _IDENTITIES[0] or len(olds) == len(news) == 1:
                for was, now in zip(olds, news, strict=False):
                    earlier[now] = old.pop(was)
                    del new[now]
    return [
        *((earlier.get(number), each) for number, each in enumerate(after)),
        *((each, None) for each in old.values()),
    ]
