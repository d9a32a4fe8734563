"""Which files a run sees, and which of them it reports on."""

import os
from typing import NamedTuple

from kqlint.sources.config.settings import Config, start_folder
from kqlint.sources.files.listing import (
    CONFIG_NAME,
    discover,
    folders_above,
    nearest_with,
)
from kqlint.sources.files.provider import STDIN, FileProvider
from kqlint.sources.options import Options
from kqlint.sources.renderers.build import AssembledCluster, KueuePin


class Scope(NamedTuple):
    """One cluster's worth of files. `cluster` is its name in the config, or "" where nearness decides.

    `focus` are the files reported on, `named` those that the user named one by one, `context` those from `--context`.
    `hidden` are the files in the folders asked about that are not read, as they or their folders are hidden.
    """

    root: str
    config: Config
    files: tuple[str, ...]
    focus: frozenset[str]
    named: frozenset[str]
    context: frozenset[str]
    provider: FileProvider
    cluster: str = ""
    all_assembled: tuple[AssembledCluster, ...] = ()
    hidden: frozenset[str] = frozenset()

    @property
    def assembled(self) -> list[AssembledCluster]:
        """What Flux or Argo CD apply to this cluster. `all_assembled` has the other clusters' too."""
        return [each for each in self.all_assembled if each.name == self.cluster]

    @property
    def kueue_pin(self) -> KueuePin | None:
        """The release of Kueue that Flux or Argo CD install here."""
        pins = [each.kueue for each in self.assembled if each.kueue]
        return pins[0] if len({pin.version for pin in pins}) == 1 else None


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
        paths = [path for path in paths if not is_excluded(path, config)]
    piped = "-" in options.paths
    project_folder = root or os.getcwd()
    hidden: list[str] = []
    asked = discover(paths if options.paths else [project_folder], provider, exclude, hidden)
    context = frozenset(discover((*options.context, *config.context), provider, exclude))
    named = frozenset(os.path.abspath(path) for path in paths if not provider.is_dir(path))
    seen_already = not options.paths or any(os.path.abspath(path) == project_folder for path in paths)
    has_project = not options.closed_world and (root is not None or piped)
    around: list[str] = []
    if has_project and not seen_already:
        around = discover([project_folder], provider, exclude)
    focus = (frozenset(asked) - context) | named | ({STDIN} if piped else set())
    files = tuple(sorted({*asked, *context, *around}))
    root = root or start_folder(options.paths, provider)
    unread = frozenset(hidden).difference(files)
    return Scope(root, config, files, focus, named, context - focus, provider, hidden=unread)


def is_excluded(path: str, config: Config) -> bool:
    exclude, absolute = config.excluded, os.path.abspath(path)
    places = [absolute, *(folder + os.sep for folder in folders_above(os.path.dirname(absolute)))]
    return exclude is not None and any(map(exclude, places))
