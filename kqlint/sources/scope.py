"""Which files a run sees, and which of them it reports on."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.errors import CannotRun
from kqlint.sources.config.settings import Config, start_folder
from kqlint.sources.files.listing import (
    CONFIG_NAME,
    KUSTOMIZATION_NAMES,
    discover,
    folders_above,
    is_within,
    nearest_with,
)
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.options import Options
from kqlint.sources.origin import STDIN
from kqlint.text.words import listed


class Scope(NamedTuple):
    """One cluster's worth of files. `cluster` is its name in the config, or "" where nearness decides.

    `focus` are the files reported on, `named` those that the user named one by one, `context` those from `--context`.
    """

    root: str
    config: Config
    files: tuple[str, ...]
    focus: frozenset[str]
    named: frozenset[str]
    context: frozenset[str]
    provider: FileProvider
    cluster: str = ""


def project_config(options: Options) -> Config:
    """The config that `--config` names, else the nearest one above the paths, else an empty one."""
    path, provider = options.config, options.provider
    if path is None and not options.closed_world:
        folder = nearest_with(CONFIG_NAME, start_folder(options.paths, provider), provider)
        path = folder and os.path.join(folder, CONFIG_NAME)
    if path is None:
        return Config()
    from kqlint.sources.config.reader import read_config

    return read_config(os.path.abspath(path), provider)


def project_root(options: Options) -> str | None:
    start = start_folder(options.paths, options.provider)
    return nearest_with(CONFIG_NAME, start, options.provider) or nearest_with(".git", start, options.provider)


def whole_scope(options: Options, config: Config) -> Scope:
    root = project_root(options)
    exclude, provider = config.excluded, options.provider
    paths = [path for path in options.paths if path != "-"]
    if options.force_exclude and exclude:
        paths = [path for path in paths if not _excluded(path, config)]
    piped = "-" in options.paths
    project_folder = root or os.getcwd()
    asked = discover(paths if options.paths else [project_folder], provider, exclude)
    context = frozenset(discover(options.context, provider, exclude))
    named = frozenset(os.path.abspath(path) for path in paths if not provider.is_dir(path))
    seen_already = not options.paths or any(os.path.abspath(path) == project_folder for path in paths)
    has_project = not options.closed_world and (root is not None or piped)
    around: list[str] = []
    if has_project and not seen_already:
        around = discover([project_folder], provider, exclude)
    focus = (frozenset(asked) - context) | named | ({STDIN} if piped else set())
    files = tuple(sorted({*asked, *context, *around}))
    return Scope(root or start_folder(options.paths, provider), config, files, focus, named, context - focus, provider)


def _excluded(path: str, config: Config) -> bool:
    exclude, absolute = config.excluded, os.path.abspath(path)
    places = [absolute, *(folder + os.sep for folder in folders_above(os.path.dirname(absolute)))]
    return exclude is not None and any(map(exclude, places))


def _used_by_overlays(files: set[str], whole: Scope) -> set[str]:
    """The files that the kustomizations among `files` reach: a base belongs to each cluster that uses it."""
    kustomizations = sorted(file for file in files if os.path.basename(file) in KUSTOMIZATION_NAMES)
    if not kustomizations:
        return set()
    from kqlint.sources.renderers.kustomize.layers import files_named_by

    return files_named_by(kustomizations, whole.root, whole.provider)


def cluster_scopes(whole: Scope, wanted: str | None) -> Iterator[Scope]:
    """A scope for each of the config's clusters, then one for the files that belong to none."""
    clusters = whole.config.clusters
    if wanted is not None and wanted not in clusters:
        known = f"it has {listed(clusters)}" if clusters else "add it under `clusters` in .kqlint.yaml"
        raise CannotRun(f"the config has no cluster named {wanted}: {known}")
    claimed: set[str] = set()
    for name, config in clusters.items():
        if wanted not in (None, name):
            continue
        members = {file for file in whole.files if any(is_within(file, path) for path in config.paths)}
        members |= _used_by_overlays(members, whole) & set(whole.files)
        members = {file for file in members if file in whole.named or not _excluded(file, config)}
        # Stdin belongs to no folder: it goes to the cluster that was asked for.
        if wanted and STDIN in whole.focus:
            members.add(STDIN)
        claimed |= members
        files = tuple(file for file in whole.files if file in members or file in whole.context)
        if whole.focus & members:
            yield whole._replace(
                config=config._replace(clusters=clusters), files=files, focus=whole.focus & members, cluster=name
            )
    if wanted is None and (not claimed or whole.focus - claimed):
        yield whole._replace(focus=whole.focus - claimed, context=whole.context | claimed)
