"""Where assembly starts: Flux's entry folders, and the releases that nothing else in the repository applies."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.sources.config.settings import Config
from kqlint.sources.files.listing import CHART_FILE, KUSTOMIZATION_NAMES, folders_above, is_within
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.origin import PointOrigin
from kqlint.sources.renderers.argo.application import source_fields
from kqlint.sources.renderers.flux.kustomization import folder_layer
from kqlint.sources.renderers.flux.sources import BOOTSTRAP_SOURCE, find_source
from kqlint.sources.renderers.gitops.kinds import (
    APPLICATION,
    APPLICATION_IN_TEXT,
    FLUX_INSTANCE,
    HELM_RELEASE,
    KUSTOMIZATION,
    RELEASE_KINDS,
    is_release,
)
from kqlint.sources.renderers.gitops.releases import ControllerView, Directory, ReleasePlan, text_at
from kqlint.sources.renderers.gitops.repository import fixed_folder, normal_url
from kqlint.sources.renderers.helm.charts import text_of
from kqlint.sources.renderers.helm.install import HelmInstall, ReleaseValues
from kqlint.sources.renderers.kustomize.layers import Layer
from kqlint.text.values import Span

_CLUSTERS_FOLDER = "clusters"


class EntryPoint(NamedTuple):
    """`release` gets it started, and `file` is one of its own.

    `kind` is that of its releases. A `whole` entry is a Flux cluster's folder; any other may be part of a cluster.
    """

    folder: str
    file: str
    kind: str
    release: ReleasePlan
    whole: bool = False
    bootstrapped: bool = False


class Entries:
    """`view` belongs to no cluster: it sees the objects as they are written."""

    def __init__(self, files: Sequence[SourceFile], view: ControllerView, config: Config) -> None:
        self._files = files
        self._values_files = config.helm
        self._view = view
        self._repository = view.repository
        charts = {os.path.dirname(file.path) for file in files if os.path.basename(file.path) == CHART_FILE}
        templates = {os.path.join(chart, "templates") for chart in charts}
        written = (each for kind in RELEASE_KINDS for each in view.written.of_kind(kind) if is_release(each))
        self._owners = [each for each in written if templates.isdisjoint(folders_above(each.origin.file))]
        in_templates = (file for file in files if f"{os.sep}templates{os.sep}" in file.path)
        declaring = (file.path for file in in_templates if APPLICATION_IN_TEXT.search(file.raw))
        self._charts = {os.path.dirname(each) for path in declaring for each in templates & set(folders_above(path))}
        self._paths = {owner: list(self._note_paths(owner)) for owner in self._owners}

    def _note_paths(self, owner: Manifest) -> Iterator[str]:
        """Tells the repository which paths its sources are asked for, and gives the fixed part of each."""
        if owner.kind in (KUSTOMIZATION, HELM_RELEASE):
            spec = owner.at("spec") if owner.kind == KUSTOMIZATION else owner.at("spec", "chart", "spec")
            path = text_at(spec.at("path" if owner.kind == KUSTOMIZATION else "chart"))
            yield fixed_folder(find_source(spec.at("sourceRef"), path, self._view).path)
            return
        spec = owner.at("spec") if owner.kind == APPLICATION else owner.at("spec", "template", "spec")
        for source in source_fields(spec):
            path = text_at(source.at("path"))
            self._repository.note_path(normal_url(text_at(source.at("repoURL"))), path)
            yield fixed_folder(path)

    def bootstrapped(self) -> list[EntryPoint]:
        """A Kustomization that applies its own folder, as `flux bootstrap` writes it, or the Flux Operator's sync."""
        entries: dict[str, EntryPoint] = {}
        for owner in self._owners:
            path = text_at(owner.at("spec", "path"))
            reference = owner.at("spec", "sourceRef")
            if owner.kind != KUSTOMIZATION or owner.name != text_at(reference.at("name")):
                continue
            top = find_source(reference, path, self._view).top
            folder = os.path.normpath(os.path.join(top or "", path.lstrip("/")))
            if top and is_within(owner.origin.file, folder) and self._repository.inputs.inside(folder):
                entries.setdefault(folder, self._bootstrap_entry(owner, folder))
        for instance in self._view.written.of_kind(FLUX_INSTANCE):
            path, url = (text_at(instance.at("spec", "sync", key)) for key in ("path", "url"))
            self._repository.note_path(BOOTSTRAP_SOURCE, path)
            if path and (top := self._repository.top_of(BOOTSTRAP_SOURCE, url, instance.origin.file, bootstrap=True)):
                folder = os.path.normpath(os.path.join(top, path.lstrip("/")))
                if (
                    self._repository.inputs.inside(folder)
                    and self._repository.is_folder(folder)
                    and folder not in entries
                ):
                    entries[folder] = self._folder_entry(folder, instance)
        return list(entries.values())

    def _bootstrap_entry(self, owner: Manifest, folder: str) -> EntryPoint:
        """It starts from the Kustomization as `kubectl apply -k flux-system` makes it, with that folder's patches."""
        file = owner.origin.file
        layer = self._view.builder.layers.in_folder(os.path.dirname(file))
        if layer and layer.folder != folder and any(field.startswith("patches") for field in layer.fields):
            [(build, _)] = self._view.builder.build([layer])
            namesakes = (each for each in build.manifests if (each.kind, each.name) == (owner.kind, owner.name))
            owner = next(namesakes, owner) if build.made else owner
        release = ReleasePlan(_holder(owner), manifests=(owner,))
        return EntryPoint(folder, file, KUSTOMIZATION, release, whole=True, bootstrapped=True)

    def _folder_entry(self, folder: str, owner: Manifest) -> EntryPoint:
        layer = folder_layer(folder, self._repository.inputs.root, owner, [], self._view)
        return EntryPoint(folder, owner.origin.file, KUSTOMIZATION, ReleasePlan(_holder(owner), layer), whole=True)

    def unreached(self, reached: set[str]) -> list[EntryPoint]:
        """The next entries to try, given the files that have been reached. Those that others may apply come later."""
        left = [each for each in self._owners if each.origin.file not in reached]
        owners = [each for each in left if each.kind != HELM_RELEASE] or left
        by_path: dict[str, set[str]] = {}
        for owner in owners:
            for path in filter(None, self._paths[owner]):
                by_path.setdefault(path, set()).add(owner.origin.file)
        outermost = [each for each in owners if not _may_be_applied(each.origin.file, by_path)] or owners[:1]
        entries: dict[tuple[str, str], EntryPoint] = {}
        for owner in outermost:
            reached.add(owner.origin.file)
            for key, entry in self._entries_of(owner, owners, entries):
                entries[key] = entry
        return list(entries.values()) or list(self._chart_entries(reached))

    def _chart_entries(self, reached: set[str]) -> Iterator[EntryPoint]:
        """A chart of Applications that is installed by hand: with the config's values, or its only ones."""
        inputs = self._repository.inputs
        for folder in sorted(self._charts):
            file = os.path.join(folder, CHART_FILE)
            has_variants = any(re.fullmatch(r"values.+\.ya?ml", name) for name in self._repository.names_in(folder))
            if file in reached or (has_variants and folder not in self._values_files):
                continue
            reached.add(file)
            values = ReleaseValues()
            for path in self._values_files.get(folder, ()):
                values.merge_file(path, text_of(path, inputs))
                values.files.add(path)
            holder = Manifest({}, PointOrigin(file, text_of(file, inputs), Span(1, 1, 1, 2)))
            yield EntryPoint(folder, file, APPLICATION, ReleasePlan(holder, HelmInstall(folder, "", None, values)))

    def _entries_of(
        self, owner: Manifest, owners: list[Manifest], known: dict[tuple[str, str], EntryPoint]
    ) -> Iterator[tuple[tuple[str, str], EntryPoint]]:
        file, folder = owner.origin.file, os.path.dirname(owner.origin.file)
        overlays = self._overlays.get(file, [])
        if owner.kind == KUSTOMIZATION:
            cluster_folders = [self._cluster_folder(each.folder, owners) for each in overlays]
            cluster_folders = cluster_folders or [self._cluster_folder(folder, owners)]
            if all(cluster_folders):
                new = (each for each in cluster_folders if (each, "") not in known)
                yield from (((each, ""), self._folder_entry(each, owner)) for each in new)
                return
        for layer in overlays:
            yield (
                (layer.folder, ""),
                EntryPoint(layer.folder, layer.origin.file, owner.kind, ReleasePlan(_holder(owner), layer)),
            )
        if overlays:
            return
        # Flux's objects refer to each other, so those of a folder are taken together.
        together = [
            each for each in self._files if os.path.dirname(each.path) == folder and _is_applied_with_flux(each)
        ]
        files = tuple(each.path for each in together) if owner.kind == KUSTOMIZATION else (file,)
        key = (folder, "" if owner.kind == KUSTOMIZATION else file)
        yield (
            key,
            EntryPoint(folder, file, owner.kind, ReleasePlan(_holder(owner), Directory(folder, files or (file,)))),
        )

    def _cluster_folder(self, folder: str, owners: list[Manifest]) -> str:
        """The folder above that has a `flux-system`, or that lies in `clusters`, unless it holds several clusters."""
        for above in folders_above(folder):
            if not is_within(above, self._repository.inputs.root):
                break
            if os.path.basename(os.path.dirname(above)) == _CLUSTERS_FOLDER or self._has_flux_system(above):
                inside = (each for each in owners if each.kind == KUSTOMIZATION and is_within(each.origin.file, above))
                names = [(each.namespace, each.name) for each in inside if each.origin.file not in self._overlays]
                return above if len(names) == len(set(names)) else ""
        return ""

    def _has_flux_system(self, folder: str) -> bool:
        return "gotk-sync.yaml" in self._repository.names_in(os.path.join(folder, BOOTSTRAP_SOURCE))

    @cached_property
    def _overlays(self) -> dict[str, list[Layer]]:
        """For each file, the outermost kustomizations that use it."""
        layers = self._view.builder.layers
        for file in self._files:
            if os.path.basename(file.path) in KUSTOMIZATION_NAMES:
                layers.load(self._repository.inputs.inside(file.path) or file.path)
        users: dict[str, list[Layer]] = {}
        for outermost in layers.outermost():
            for path in {path for layer in outermost.closure() for path in layer.named}:
                users.setdefault(path, []).append(outermost)
        return users


def _holder(manifest: Manifest) -> Manifest:
    """Stands for whoever applies an entry by hand."""
    return Manifest({}, manifest.origin)


def _may_be_applied(file: str, by_path: dict[str, set[str]]) -> bool:
    """Whether another file names a folder above this one."""
    steps = file.split(os.sep)
    folders = ("/".join(steps[start:end]) for end in range(len(steps)) for start in range(end))
    return any(by_path.get(folder, {file}) - {file} for folder in folders)


def _is_applied_with_flux(file: SourceFile) -> bool:
    return b".toolkit.fluxcd.io/" in file.raw or file.kinds == {"ConfigMap"}
