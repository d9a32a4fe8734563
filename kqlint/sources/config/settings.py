"""`.kqlint.yaml`: finding it, and what it says."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.kube.target import Version
from kqlint.model.machines import Machine
from kqlint.sources.files.listing import Ignore, patterns_in
from kqlint.sources.files.provider import FileProvider

if TYPE_CHECKING:
    from kqlint.model.children.declared import PodsOfKind


class Config(NamedTuple):
    """The settings of a project, or of one of its `clusters`. Paths are absolute, but for a ready policy's name."""

    file: str | None = None
    kueue_version: Version | None = None
    kubernetes_version: Version | None = None
    operator_versions: Mapping[str, Version] = {}
    namespace: str | None = None
    exclude: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    snapshot: str | None = None
    complete: frozenset[str] = frozenset()
    external: Mapping[str, tuple[str, ...]] = {}
    gpu_runtime_class: str | None = None
    extended_resource_toleration: bool | None = None
    node_pools: tuple[Manifest, ...] = ()
    machine_types: tuple[Machine, ...] = ()
    helm: Mapping[str, tuple[str, ...]] = {}
    # For a chart, each file that a glob under `helm` matches, with all the values files of its build.
    helm_globs: Mapping[str, Mapping[str, tuple[str, ...]]] = {}
    kinds: tuple[PodsOfKind, ...] = ()
    policies: tuple[str, ...] = ()
    rules: Mapping[str, str] = {}
    baseline: str | None = None
    paths: tuple[str, ...] = ()
    clusters: Mapping[str, Config] = {}

    @property
    def excluded(self) -> Ignore | None:
        """The `exclude` patterns, as `discover` takes them."""
        return patterns_in(os.path.dirname(self.file), self.exclude) if self.file and self.exclude else None


def start_folder(paths: Sequence[str], provider: FileProvider) -> str:
    """The deepest folder that holds all the paths; the working directory for none, or for stdin."""
    absolute = [os.path.abspath(path) for path in paths if path != "-"]
    folders = {path if provider.is_dir(path) else os.path.dirname(path) for path in absolute}
    return os.path.commonpath(list(folders)) if folders else os.getcwd()
