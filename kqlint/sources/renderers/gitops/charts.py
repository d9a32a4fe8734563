"""A release of a Helm chart, whichever tool asks for it."""

import os

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap
from kqlint.sources.files.listing import CHART_FILE
from kqlint.sources.nested import StringOrigin
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.gitops.controllers import kueue_install, may_hold_queues, package_name, settings_in
from kqlint.sources.renderers.gitops.releases import (
    REMOTE_SOURCE,
    ControllerView,
    NotFollowed,
    ReleasePlan,
    render_failed,
)
from kqlint.sources.renderers.helm.charts import Chart, text_of
from kqlint.sources.renderers.helm.install import HelmInstall, ReleaseValues, with_defaults
from kqlint.sources.renderers.helm.render import REMOTE
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Placeholder, dig

_PACKAGED = Gap("a release's chart is a package, which is not unpacked", "commit the chart's folder instead")
_MEND_VALUES = "make it a YAML mapping"


def remote_chart(release: ReleasePlan, url: str, chart: str, version: FieldRef, values: ReleaseValues) -> ReleasePlan:
    release = release._replace(manifests=settings_in(values, release.owner.origin), files=frozenset(values.files))
    if package_name(url, chart) == "kueue":
        release = release._replace(kueue=kueue_install(version, values.unknown_after is None))
    if may_hold_queues(url, chart, values.merged):
        return release._replace(notes=(REMOTE_SOURCE,), opaque=release.owner.title)
    return release


def local_chart(release: ReleasePlan, install: HelmInstall, at: FieldRef, view: ControllerView) -> ReleasePlan:
    """`at` names the chart. Its dependencies that need a download are remote charts."""
    inputs = view.repository.inputs
    if install.folder.endswith(".tgz"):
        raise NotFollowed(_PACKAGED)
    file = os.path.join(install.folder, CHART_FILE)
    if inputs.read(file) is None:
        raise NotFollowed(view.missing_path(file, os.path.relpath(file, inputs.root), at, "chart file"))
    release = release._replace(
        content=install, at=at, namespace=install.namespace, files=frozenset(install.values.files)
    )
    chart = Chart(install.folder, inputs)
    declared = Manifest(chart.fields, FileOrigin(file, text_of(file, inputs), _document(text_of(file, inputs))))
    if chart.name == "kueue" and not chart.missing:
        release = release._replace(kueue=kueue_install(declared.at("appVersion")))
    if not chart.missing:
        return release
    values = with_defaults(chart, install.values, inputs)
    release = release._replace(manifests=settings_in(values, release.owner.origin))
    for index, dependency in enumerate(chart.fields.get("dependencies") or ()):
        name = str(dig(dependency, "name"))
        own_values = values.merged.get(str(dig(dependency, "alias") or name))
        if name == "kueue":
            release = release._replace(kueue=kueue_install(declared.at("dependencies", index, "version")))
        if name in chart.missing and may_hold_queues(str(dig(dependency, "repository")), name, own_values):
            release = release._replace(notes=(*release.notes, REMOTE), opaque="a chart's remote dependency")
    return release


def _document(text: str) -> Document:
    return next((each for each in read_documents(text) if isinstance(each, Document)), Document({}, 1, 0, 0))


def merge_values_file(
    values: ReleaseValues, top: str, path: str, at: FieldRef, view: ControllerView, optional: bool
) -> None:
    inputs = view.repository.inputs
    if optional and not inputs.provider.exists(os.path.join(top, path)):
        return
    file = view.resolve(top, path, at, "values file")
    values.files.add(file)
    text = text_of(file, inputs)
    if "\nsops:" in text:
        values.add_unknown_source()
    elif not values.merge_file(file, text):
        raise NotFollowed(render_failed(at.manifest, f"its values file `{path}` cannot be read", at, _MEND_VALUES))


def merge_values_text(values: ReleaseValues, field: FieldRef, owner: Manifest) -> None:
    """Values that are written as YAML inside a string."""
    text, outer = str(field.value), field.manifest.origin
    for document in read_documents(text, type(field.value) is Placeholder):
        if isinstance(document, Document) and isinstance(document.data, dict):
            values.merge(document.data, StringOrigin(outer, field.path, FileOrigin(outer.file, text, document)))
        elif type(field.value) is Placeholder:
            values.add_unknown_source()
        else:
            raise NotFollowed(render_failed(owner, "its values cannot be read", field, _MEND_VALUES))
