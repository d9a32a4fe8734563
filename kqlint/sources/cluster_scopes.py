"""A scope for each cluster: those of the config, and those that Flux or Argo CD assemble."""

import os
from collections.abc import Iterator, Mapping, Sequence

from kqlint.errors import CannotRun
from kqlint.sources.config.settings import Config
from kqlint.sources.files.listing import KUSTOMIZATION_NAMES, MANIFEST_ENDINGS, TERRAFORM_ENDINGS, is_within
from kqlint.sources.files.provider import STDIN
from kqlint.sources.files.recording import RecordingFiles
from kqlint.sources.files.source_file import GITOPS_APIS, SourceFile, search_bytes
from kqlint.sources.options import Options
from kqlint.sources.project import kinds_that_matter
from kqlint.sources.renderers.build import AssembledCluster
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.target import render_target
from kqlint.sources.scope import Scope, is_excluded
from kqlint.sources.snapshot.read import read_snapshot
from kqlint.text.problems import Unreadable
from kqlint.text.words import listed


class UnknownCluster(CannotRun):
    """`--cluster` names one that the project does not have."""


def cluster_scopes(whole: Scope, options: Options) -> Iterator[Scope]:
    """Each cluster that holds a file of the focus, then a scope for the files that belong to none."""
    if not isinstance(whole.provider, RecordingFiles):
        # Each file is read once, so that every cluster can have it, even from a pipe.
        whole = whole._replace(provider=RecordingFiles(whole.provider))
    configured, wanted = whole.config.clusters, options.cluster
    members = {name: _members(config, whole) for name, config in configured.items()}
    assembled = list(_matched(_assemble(whole, options), configured, members))
    names = list(dict.fromkeys([*configured, *(each.name for each in assembled if each.name)]))
    if wanted is not None and wanted not in names:
        known = f"it has {listed(names)}" if names else "add it under `clusters` in .kqlint.yaml"
        raise UnknownCluster(f"the {'project' if assembled else 'config'} has no cluster named {wanted}: {known}")
    whole = whole._replace(all_assembled=tuple(assembled))
    for name in [wanted] if wanted else names:
        # Stdin belongs to no folder: it goes to the cluster that was asked for.
        piped = {STDIN} & whole.focus if wanted else set()
        scope = _of_cluster(whole, name, members.get(name, set()) | piped, wanted is not None)
        if scope.focus:
            yield scope
            whole = whole._replace(hidden=frozenset())  # They are counted once, with the first cluster.
    if wanted is None:
        yield from _of_the_rest(whole, frozenset().union(*members.values()))


def _of_cluster(whole: Scope, name: str, members: set[str], is_asked_for: bool) -> Scope:
    assembled = [each for each in whole.all_assembled if each.name == name]
    members = members.union(*(each.files for each in assembled))
    if assembled and is_asked_for:
        # As with stdin, a file that is named and that nothing applies is tried on this cluster.
        members |= whole.named.difference(*(each.files for each in whole.all_assembled))
    context = whole.context
    if assembled:
        # Nothing applies node pools, so every cluster sees them all, and picks out its own.
        pools = {path for path in whole.files if _declares_pools(path, whole)} - whole.context
        members |= pools if whole.focus.isdisjoint(members) else pools & whole.named
        context = context.union(pools, *(each.by_hand for each in assembled)) - members
    config = whole.config.clusters.get(name, whole.config)._replace(clusters=whole.config.clusters)
    files = tuple(file for file in whole.files if file in members or file in context)
    return whole._replace(config=config, files=files, focus=whole.focus & members, context=context, cluster=name)


def _declares_pools(path: str, whole: Scope) -> bool:
    return path.endswith(TERRAFORM_ENDINGS) or b"eksctl.io/" in _content(path, whole)


def _of_the_rest(whole: Scope, configured: frozenset[str]) -> Iterator[Scope]:
    """Its jobs see the assembled clusters' queues, so a change to those is its concern too."""
    focus = whole.focus - configured
    reached = frozenset().union(*(each.files for each in whole.all_assembled if each.name))
    if reached:
        others = (path for path in whole.files if path not in reached and path not in configured)
        has_more = any(not each.name and (each.notes or each.builds) for each in whole.all_assembled)
        has_more = has_more or not (whole.named | {STDIN}).isdisjoint(focus - reached)
        focus = focus if has_more or any(_has_objects(path, whole) for path in others) else frozenset()
    if focus or not (configured or reached):
        yield whole._replace(focus=focus, context=whole.context | configured)


def _has_objects(path: str, whole: Scope) -> bool:
    content = _content(path, whole)
    if path.endswith(TERRAFORM_ENDINGS):
        return b"kubernetes_" in content or b"kubectl_" in content or b"helm_release" in content
    return not content or (b"apiVersion" in content and b"eksctl.io/" not in content)


def _members(config: Config, whole: Scope) -> set[str]:
    members = {file for file in whole.files if any(is_within(file, path) for path in config.paths)}
    members |= _used_by_overlays(members, whole) & set(whole.files)
    return {file for file in members if file in whole.named or not is_excluded(file, config)}


def _used_by_overlays(files: set[str], whole: Scope) -> set[str]:
    """A base belongs to each cluster whose overlays use it."""
    kustomizations = sorted(file for file in files if os.path.basename(file) in KUSTOMIZATION_NAMES)
    if not kustomizations:
        return set()
    from kqlint.sources.renderers.kustomize.layers import files_named_by

    return files_named_by(kustomizations, whole.root, whole.provider)


def _content(path: str, whole: Scope) -> bytes:
    try:
        return whole.provider.read(path, regular=path not in whole.named and path not in whole.context)
    except (OSError, Unreadable):
        return b""


def _assemble(whole: Scope, options: Options) -> list[AssembledCluster]:
    paths = [path for path in whole.files if path not in whole.context]
    searches = (whole.provider.derive(search_bytes, path, _content(path, whole)) for path in paths)
    if all(GITOPS_APIS.isdisjoint(each.words) for each in searches):
        return []
    # Only a project that uses Flux or Argo CD pays to import them.
    from kqlint.sources.clusters.assembly import assemble_clusters

    manifests = (path for path in paths if path.endswith((*MANIFEST_ENDINGS, *KUSTOMIZATION_NAMES)))
    files = [
        SourceFile(path, _content(path, whole), namespace=None, templated=True, named=False, provider=whole.provider)
        for path in manifests
    ]
    configs = (whole.config, *whole.config.clusters.values())
    kinds = frozenset().union(*(kinds_that_matter(config, options) for config in configs))
    snapshot = read_snapshot(whole.config.snapshot, whole.provider) if whole.config.snapshot else None
    target = render_target(options, whole.config, snapshot, files)
    return assemble_clusters(files, Inputs(whole.root, whole.provider, kinds, target), whole.config)


def _matched(
    assembled: Sequence[AssembledCluster], configured: Mapping[str, Config], members: dict[str, set[str]]
) -> Iterator[AssembledCluster]:
    """The config wins. Its cluster takes over one of the same name, or one whose entry folder is among its paths.

    An assembled cluster that the config divides up in another way is dropped.
    """
    for cluster in assembled:
        holders = [name for name, config in configured.items() if cluster.name and _holds_entries(config, cluster)]
        if cluster.name in configured:
            yield cluster
        elif len(holders) == 1 and all(
            cluster.files.isdisjoint(members[name] - members[holders[0]]) for name in members
        ):
            builds = tuple(build._replace(cluster=holders[0]) for build in cluster.builds)
            yield cluster._replace(name=holders[0], builds=builds)
        elif all(cluster.files.isdisjoint(files) for files in members.values()):
            yield cluster


def _holds_entries(config: Config, cluster: AssembledCluster) -> bool:
    return bool(cluster.entries) and all(
        any(is_within(each, path) for path in config.paths) for each in cluster.entries
    )
