"""A kustomization's `helmCharts`. Those that are in the project are rendered first, and then built as its resources."""

import os
from collections.abc import Iterator, Sequence

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.embedded import in_release_values
from kqlint.sources.renderers.helm.charts import text_of
from kqlint.sources.renderers.helm.install import HelmInstall, ReleaseValues, render_installs
from kqlint.sources.renderers.helm.render import NO_PROGRAM
from kqlint.sources.renderers.helm.values import ValueOrigin
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kustomize.layers import Layer, entries
from kqlint.sources.renderers.kustomize.parts import Parts
from kqlint.sources.traced import FieldOrigin
from kqlint.text.values import KeyPath, dig


def render_local_charts(layers: Sequence[Layer], parts: Parts) -> None:
    """Gives each layer its `rendered` objects, and the `chart_notes` on them."""
    waiting = [(layer, path) for layer in layers if not layer.rendered for path in layer.charts]
    installs = [(layer.charts[path], _install(layer, path, parts.inputs)) for layer, path in waiting]
    results = render_installs(installs, parts.inputs) if installs else None
    for number, (layer, path) in enumerate(waiting):
        chart = results[number] if results else None
        notes: Sequence[Note] = chart.notes if chart else [NO_PROGRAM]
        if chart and chart.complaint:
            folder = os.path.relpath(layer.charts[path].folder, parts.inputs.root)
            notes = [Gap(f"the Helm chart {folder} does not render", f"Helm says: {chart.complaint[:300]}")]
        if not chart or chart.complaint:
            layer.opaque = layer.opaque or "a chart that was not rendered"
        layer.chart_notes += notes
        layer.rendered.append(parts.add_rendered(chart.manifests if chart else ()))


def remote_settings(layer: Layer, inputs: Inputs) -> Iterator[Manifest]:
    """Kueue's Configuration, or a scheduler's, in the values of a chart that would be downloaded."""
    for path, _ in layer.entries("helmCharts", dict):
        if path not in layer.charts:
            values = _values(layer, path, inputs)
            yield from in_release_values(values.merged, ValueOrigin(values, (), layer.origin))


def _install(layer: Layer, path: KeyPath, inputs: Inputs) -> HelmInstall:
    entry = dig(layer.fields, *path)
    name, namespace = entry.get("releaseName"), entry.get("namespace") or layer.fields.get("namespace")
    namespace = namespace if type(namespace) is str else None
    return HelmInstall(layer.charts[path].folder, str(name or ""), namespace, _values(layer, path, inputs))


def _values(layer: Layer, path: KeyPath, inputs: Inputs) -> ReleaseValues:
    """`valuesMerge` says whether `valuesInline` goes over the values file, under it, or in its place."""
    entry, values = dig(layer.fields, *path), ReleaseValues()
    inline, merge = entry.get("valuesInline"), entry.get("valuesMerge")

    def merge_file(file: str | None) -> None:
        if file is None or not values.merge_file(file, text_of(file, inputs)):
            values.add_unknown_source()

    if merge == "merge":
        values.merge(inline, FieldOrigin(layer.origin, (*path, "valuesInline")))
    if entry.get("valuesFile") and not (merge == "replace" and inline):
        merge_file(layer.files.get(str(entry["valuesFile"])))
    elif merge == "merge" and path in layer.charts:
        merge_file(layer.charts[path].files.get("values.yaml"))
    if merge != "merge":
        values.merge(inline, FieldOrigin(layer.origin, (*path, "valuesInline")))
    for _, name in entries(entry, "additionalValuesFiles", str):
        merge_file(layer.files.get(name))
    return values
