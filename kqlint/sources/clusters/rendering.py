"""Rendering releases, many at a time, and telling those that cannot matter to any job."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.renderers.build import Build
from kqlint.sources.renderers.gitops.controllers import may_hold_queues
from kqlint.sources.renderers.gitops.kinds import APPLICATION_IN_TEXT
from kqlint.sources.renderers.gitops.releases import ControllerView, Directory, ReleasePlan, render_failed
from kqlint.sources.renderers.gitops.repository import normal_url
from kqlint.sources.renderers.helm.charts import Chart, chart_files
from kqlint.sources.renderers.helm.install import HelmInstall, RenderedChart, render_installs
from kqlint.sources.renderers.helm.render import NO_PROGRAM, PASSED_OVER, may_define_queues
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kustomize import build as kustomize
from kqlint.sources.renderers.kustomize.folders import FolderBuilder
from kqlint.sources.renderers.kustomize.layers import Layer

_TELLING_HELM_RELEASE = re.compile(rb"(?i)kind: *(?:GitRepository|Bucket|HelmChart)\b|queue|kueue")


class Rendered(NamedTuple):
    build: Build
    notes: list[Note]


class ReleaseRenderer:
    def __init__(self, builder: FolderBuilder) -> None:
        self._builder = builder
        self._inputs = builder.parts.inputs
        self._charts: dict[str, Chart] = {}

    def files(self, release: ReleasePlan) -> frozenset[str]:
        """Those of its folder, overlay or chart."""
        content = release.content
        if isinstance(content, Layer):
            return frozenset(file for layer in content.closure() for file in layer.named)
        if isinstance(content, HelmInstall):
            return chart_files(self._chart(content)) | content.values.files
        return frozenset(content.files if content else ())

    def can_matter(self, release: ReleasePlan) -> bool:
        """Whether it holds a queue, a job or the like, or further releases that may."""
        content = release.content
        if content is None or isinstance(content, Directory):
            return True
        # Files that no kustomization lists are checked whatever they hold, as they are outside a cluster.
        if isinstance(content, Layer) and content.is_generated:
            return True
        files = self.files(release)
        texts = [self._inputs.read(file) or b"" for file in files]
        if isinstance(content, HelmInstall):
            texts.append(str(content.values.merged).encode())
            if any(file.endswith(".tgz") for file in files) or b"kueue" in texts[-1] or b"/gpu" in texts[-1]:
                return True
        elif "kueue" in str(content.fields):
            return True
        has_helm_releases = any(b"helm.toolkit.fluxcd.io/v" in text for text in texts)
        return (
            self._inputs.can_matter(files)
            or any(b"kustomize.toolkit.fluxcd.io/v" in text or APPLICATION_IN_TEXT.search(text) for text in texts)
            or (has_helm_releases and any(map(_TELLING_HELM_RELEASE.search, texts)))
        )

    def passed_over(self, release: ReleasePlan) -> Rendered:
        if isinstance(release.content, Layer):
            build = kustomize.leaf_of(release.content, self._inputs).build
            return Rendered(
                build._replace(opaque=_left_out(release.content, build, self._inputs)), [kustomize.PASSED_OVER]
            )
        assert isinstance(release.content, HelmInstall)
        return Rendered(Build(release.content.folder, (), self.files(release)), [PASSED_OVER])

    def render(self, releases: Sequence[ReleasePlan]) -> Iterator[Rendered]:
        layers = [each.content for each in releases if isinstance(each.content, Layer)]
        installs = [
            (self._chart(each.content), each.content) for each in releases if isinstance(each.content, HelmInstall)
        ]
        overlays = iter(self._builder.build(layers))
        charts = iter((render_installs(installs, self._inputs) if installs else None) or ())
        for release in releases:
            content = release.content
            if isinstance(content, Layer):
                build, notes = next(overlays)
                opaque = _left_out(content, build, self._inputs) if build.made else "an overlay that was not built"
                yield Rendered(build._replace(opaque=opaque), notes)
            elif isinstance(content, HelmInstall):
                yield self._of_chart(release, content, next(charts, None))
            elif isinstance(content, Directory):
                yield self._of_directory(content)
            else:
                yield Rendered(Build(release.owner.origin.file, (), made=True), [])

    def _chart(self, install: HelmInstall) -> Chart:
        if install.folder not in self._charts:
            self._charts[install.folder] = Chart(install.folder, self._inputs)
        return self._charts[install.folder]

    def _of_directory(self, directory: Directory) -> Rendered:
        parts = self._builder.parts
        manifests = tuple(manifest for file in directory.files for manifest in parts.manifests(file))
        notes = [note for file in directory.files for note in parts.faults(file, named=False)]
        return Rendered(Build(directory.folder, manifests, frozenset(directory.files), made=True), notes)

    def _of_chart(self, release: ReleasePlan, install: HelmInstall, chart: RenderedChart | None) -> Rendered:
        files, owner = self.files(release), release.owner
        holds_queues = may_define_queues(files, self._inputs)
        if chart and not chart.complaint:
            is_open = holds_queues and install.values.unknown_after is not None
            opaque = "a chart with values that are out of view" if is_open else ""
            return Rendered(Build(install.folder, tuple(chart.manifests), files, opaque, made=True), list(chart.notes))
        note: Note = NO_PROGRAM
        if chart:
            complaint = chart.complaint[:300]
            note = Gap(
                f"the chart of {owner.title or os.path.basename(install.folder)} could not be rendered",
                f"Helm says: {complaint}",
            )
            if chart.is_exact and owner.kind and re.search(r"templates/|YAML", complaint):
                help = "mend its values, or the chart"
                note = render_failed(
                    owner, f"Helm cannot render its chart: {complaint}", release.at or owner.at(), help
                )
                related = (Manifest({}, origin).at(label="its values") for origin in install.values.origins)
                note = note._replace(related=tuple(related))
        opaque = "a chart that was not rendered" if holds_queues else ""
        return Rendered(Build(install.folder, (), files, opaque), [note])


def _left_out(layer: Layer, build: Build, inputs: Inputs) -> str:
    """What kustomize's build lacks, unless that is only charts and remote bases which install known controllers."""
    for each in layer.closure():
        charts = [chart for path, chart in each.entries("helmCharts", dict) if path not in each.charts]
        if each.opaque and (not each.left_out or each.missing or each.fields.get("generators")):
            return build.opaque
        if each.opaque and any(may_define_queues(chart_files(chart), inputs) for chart in each.charts.values()):
            return build.opaque
        for chart in charts:
            if may_hold_queues(str(chart.get("repo")), str(chart.get("name")), chart.get("valuesInline")):
                return build.opaque
        # A URL goes on past its repository's name, to a folder or a release's file.
        urls = ("/".join(normal_url(entry).split("/")[:3]) for entry in each.left_out if entry != "generators")
        if any(may_hold_queues(url.partition("?")[0], "") for url in urls):
            return build.opaque
    return ""


def missing_entries(layer: Layer, view: ControllerView) -> Iterator[Note]:
    """A file or folder that a kustomization lists and the repository lacks. No script makes it before the build."""
    repository = view.repository
    for each in layer.closure():
        holder = Manifest({}, each.origin)
        for path, missing in each.missing:
            if not repository.is_in_submodule(missing) and not repository.inputs.provider.exists(missing):
                shown = repository.shown(missing)
                yield view.missing_path(missing, shown, holder.at(*path), "file or folder")
