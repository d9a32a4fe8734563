"""What a Flux HelmRelease installs."""

from functools import partial

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Note
from kqlint.sources.documents import Read
from kqlint.sources.renderers.flux.kustomization import patches_and_images, with_common_metadata
from kqlint.sources.renderers.flux.sources import FluxSource, destination_of, find_source
from kqlint.sources.renderers.gitops.charts import local_chart, merge_values_file, merge_values_text, remote_chart
from kqlint.sources.renderers.gitops.releases import (
    UNKNOWN_FIELD,
    ControllerView,
    NotFollowed,
    ReleasePlan,
    items,
    known_text,
    mapping,
    text_at,
)
from kqlint.sources.renderers.helm.install import HelmInstall, ReleaseValues
from kqlint.sources.renderers.helm.values import parse_set_path, parse_set_value
from kqlint.sources.traced import field_of, in_namespace
from kqlint.text.values import Placeholder


def plan_helm_release(owner: Manifest, view: ControllerView) -> ReleasePlan:
    template = _chart_template(owner, view)
    chart = known_text(template.at("chart"))
    reference = template.at("sourceRef") if chart else owner.at("spec", "chartRef")
    source = find_source(reference, chart.lstrip("/"), view)
    if not chart and not source.path:
        source = source._replace(top=None)
    values = ReleaseValues()
    values.files |= view.files_of(source.manifest)
    if source.top is not None:
        _add_values_files(values, template, source, view)
    _add_values(values, owner, view)
    release = ReleasePlan(owner, destination=destination_of(owner))
    if source.top is None:
        is_by_version = text_at(reference.at("kind")) == "HelmRepository"
        version = template.at("version") if is_by_version else source.version
        name = chart or ("" if source.url else text_at(reference.at("name")))
        return remote_chart(release, source.url, name, version or reference, values)
    at = template.at("chart") if chart else reference
    folder = view.resolve(source.top, source.path, at, "chart", pinned=source.pinned)
    target = text_at(owner.at("spec", "targetNamespace"))
    name = text_at(owner.at("spec", "releaseName")) or (f"{target}-{owner.name}" if target else owner.name)
    install = HelmInstall(folder, name, target or owner.namespace, values)
    release = release._replace(finish=partial(_finish, owner, view))
    return local_chart(release, install, at, view)


def _chart_template(owner: Manifest, view: ControllerView) -> FieldRef:
    """The `spec` of its HelmChart, whether that is written inline or as an object."""
    reference = owner.at("spec", "chartRef")
    if text_at(reference.at("kind")) != "HelmChart":
        return owner.at("spec", "chart", "spec")
    chart = view.find_applied(reference) or view.find_written(reference)
    if chart is None:
        raise NotFollowed(UNKNOWN_FIELD)
    return chart.at("spec")


def _add_values_files(values: ReleaseValues, template: FieldRef, source: FluxSource, view: ControllerView) -> None:
    """These take the place of the chart's own values.yaml, and their paths start at the top of the source."""
    optional = template.at("ignoreMissingValuesFiles").value is True
    for path, _ in items(template.manifest, *template.path, "valuesFiles", of=str):
        entry = template.manifest.at(*path)
        values.replaces_defaults = True
        merge_values_file(values, str(source.top), known_text(entry).lstrip("/"), entry, view, optional)


def _add_values(values: ReleaseValues, owner: Manifest, view: ControllerView) -> None:
    """Each of `valuesFrom` in turn, then `values`. One with a `targetPath` wins even over those."""
    targeted = []
    for path, reference in items(owner, "spec", "valuesFrom"):
        source = view.referenced(owner.at(*path))
        key = text_at(owner.at(*path, "valuesKey")) or "values.yaml"
        text = source.at("data", key) if source and source.kind == "ConfigMap" else None
        values.files |= view.files_of(source) if text else frozenset()
        if text and text.value is None:
            view.missing += [] if reference.get("optional") is True else [owner.at(*path)]
            text = None
        if text is None and reference.get("optional") is True and reference.get("kind") == "ConfigMap":
            continue
        if target := parse_set_path(text_at(owner.at(*path, "targetPath"))):
            value = _target_value(text, reference.get("literal") is True)
            targeted.append((target, value, field_of(text.manifest, *text.path) if text else field_of(owner, *path)))
        elif text:
            merge_values_text(values, text, owner)
        else:
            values.add_unknown_source()
    values.merge(mapping(owner, "spec", "values"), field_of(owner, "spec", "values"))
    for target, value, origin in targeted:
        values.set(target, value, origin)


def _target_value(field: FieldRef | None, literal: bool) -> object:
    if field is None:
        return Placeholder("${secret}")
    text = field.value if isinstance(field.value, str) else str(field.value)
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text if literal else parse_set_value(text.strip("'\"") if is_quoted else text, is_quoted)


def _finish(owner: Manifest, view: ControllerView, manifests: list[Manifest]) -> Read:
    notes: list[Note] = []
    for path, _ in items(owner, "spec", "postRenderers"):
        if additions := list(patches_and_images(owner, (*path, "kustomize"))):
            layer = view.builder.over_rendered(manifests, owner.origin, additions)
            [(build, said)] = view.builder.build([layer])
            manifests = list(build.manifests)
            notes += said
    field = ("spec", "targetNamespace") if owner.spec.get("targetNamespace") else ("metadata", "namespace")
    if namespace := text_at(owner.at(*field)):
        manifests = [in_namespace(each, namespace, field_of(owner, *field)) for each in manifests]
    return Read(with_common_metadata(owner, manifests), tuple(notes))
