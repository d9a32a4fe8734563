"""The values of an Application's Helm source."""

import os
import re

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.sources.renderers.argo.sources import ArgoSource
from kqlint.sources.renderers.argo.templates import as_text
from kqlint.sources.renderers.gitops.charts import merge_values_file, merge_values_text
from kqlint.sources.renderers.gitops.releases import ControllerView, NotFollowed, items, mapping, render_failed, text_at
from kqlint.sources.renderers.gitops.repository import normal_url
from kqlint.sources.renderers.helm.charts import text_of
from kqlint.sources.renderers.helm.install import ReleaseValues
from kqlint.sources.renderers.helm.values import parse_set_path, parse_set_value
from kqlint.sources.traced import field_of
from kqlint.text.placeholders import marked
from kqlint.text.values import Placeholder

# The top of a chart's repository and the chart's folder, or None for a chart that is not in view.
ChartFolders = tuple[str, str] | None


def helm_values(
    source: FieldRef, chart: ChartFolders, sources: list[ArgoSource], owner: Manifest, view: ControllerView
) -> ReleaseValues:
    """`valueFiles` in turn, then `valuesObject` or else `values`, then `parameters`."""
    values, holder, helm = ReleaseValues(), source.manifest, (*source.path, "helm")
    optional = source.at("helm", "ignoreMissingValueFiles").value is True
    for path, _ in items(holder, *helm, "valueFiles", of=str):
        entry = holder.at(*path)
        found = _find_file(entry, chart, sources, owner, view)
        if found is None:
            values.add_unknown_source()
            continue
        top, name = found
        globbed = view.repository.glob(top, name) if re.search(r"[*?\[]", name) else []
        for each in [os.path.relpath(file, top) for file in globbed] or [name]:
            merge_values_file(values, top, each, entry, view, optional)
    if inline := mapping(holder, *helm, "valuesObject"):
        values.merge(inline, field_of(holder, *helm, "valuesObject"))
    elif text_at(source.at("helm", "values")):
        merge_values_text(values, source.at("helm", "values"), owner)
    for path, parameter in items(holder, *helm, "parameters"):
        written = parameter.get("value", "")
        text = _with_build_variables(written if isinstance(written, str) else as_text(written), owner)
        value = parse_set_value(text, parameter.get("forceString") is True)
        if target := parse_set_path(text_at(holder.at(*path, "name"))):
            values.set(target, value, field_of(holder, *path, "value"))
    for path, _ in items(holder, *helm, "fileParameters"):
        entry = holder.at(*path, "path")
        content: str = Placeholder("${file}")
        if found := _find_file(entry, chart, sources, owner, view):
            file = view.resolve(*found, entry, "file")
            values.files.add(file)
            content = text_of(file, view.repository.inputs)
        if target := parse_set_path(text_at(holder.at(*path, "name"))):
            values.set(target, content, field_of(holder, *entry.path))
    return values


def _find_file(
    entry: FieldRef, chart: ChartFolders, sources: list[ArgoSource], owner: Manifest, view: ControllerView
) -> tuple[str, str] | None:
    """The top of its repository and its path from there, or None for a file that is not in view."""
    written = text_at(entry)
    reference = re.fullmatch(r"\$(?!ARGOCD_)([\w-]+)/(.*)", written)
    name = _with_build_variables(reference[2] if reference else written, owner)
    if type(name) is Placeholder or "://" in name:
        return None
    if reference is None:
        if chart is None:
            return None
        top, folder = chart
        return top, name.lstrip("/") if name.startswith("/") else os.path.join(os.path.relpath(folder, top), name)
    source = next((each for each in sources if each.field.at("ref").value == reference[1]), None)
    if source is None:
        cause = f"none of its sources has `ref: {reference[1]}`"
        raise NotFollowed(render_failed(owner, cause, entry, "add that `ref` to the source that holds the file"))
    repository, key = view.repository, normal_url(source.url)
    repository.note_path(key, os.path.dirname(name) or name)
    referenced_top = repository.top_of(key, source.url, owner.origin.file)
    return (referenced_top, name) if referenced_top else None


def _with_build_variables(text: str, owner: Manifest) -> str:
    known = {"NAME": owner.name, "NAMESPACE": text_at(owner.at("spec", "destination", "namespace"))}
    return marked(re.sub(r"\$\{?ARGOCD_APP_(NAMESPACE|NAME)\b\}?", lambda found: known[found[1]], str(text)))
