"""The Applications that an ApplicationSet generates."""

from collections.abc import Iterator
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Reason
from kqlint.sources.nested import documents_in_string
from kqlint.sources.renderers.argo.application import source_fields
from kqlint.sources.renderers.argo.destinations import destination_name
from kqlint.sources.renderers.argo.generators import ParameterGenerators
from kqlint.sources.renderers.argo.templates import Filled, Templates
from kqlint.sources.renderers.gitops.controllers import may_hold_queues
from kqlint.sources.renderers.gitops.releases import (
    ANY_CLUSTER,
    ControllerView,
    NotFollowed,
    ReleasePlan,
    items,
    mapping,
    text_at,
)
from kqlint.sources.renderers.helm.values import ValueOrigin, Values, children
from kqlint.sources.traced import field_of

NOT_EXPANDED = "an ApplicationSet that was not expanded"


def plan_application_set(owner: Manifest, view: ControllerView) -> Iterator[ReleasePlan]:
    """A generator that cannot be run does not keep the others from being followed."""
    templates = Templates(owner, view.repository.inputs)
    for path, _ in items(owner, "spec", "generators"):
        generators = ParameterGenerators(owner, templates, view)
        try:
            applications = _applications(owner.at(*path), generators, templates)
        except NotFollowed as stop:
            yield _not_generated(owner, stop, view)
        else:
            yield ReleasePlan(owner, manifests=tuple(applications), files=frozenset(generators.files))


def _applications(generator: FieldRef, generators: ParameterGenerators, templates: Templates) -> list[Manifest]:
    owner = generator.manifest
    template = Values()
    template.merge(mapping(owner, "spec", "template"), field_of(owner, "spec", "template"))
    for kind in generator.value:
        path = (*generator.path, kind, "template")
        template.merge(_without_blanks(mapping(owner, *path)), field_of(owner, *path))
    sets = generators.generate(generator)
    origin = ValueOrigin(template, (), field_of(owner, "spec", "template"))
    filled = templates.fill(template.merged, origin, sets)
    if patch := text_at(owner.at("spec", "templatePatch")):
        patches = templates.fill(patch, field_of(owner, "spec", "templatePatch"), sets)
        filled = [_patched(each, str(text.data), owner) for each, text in zip(filled, patches, strict=True)]
    return [
        Manifest({**data, "apiVersion": owner.api_version, "kind": "Application"}, origin, owner.namespace)
        for data, origin in filled
    ]


def _without_blanks(fields: Any) -> Any:
    """A generator's template must spell out required fields, and those that it leaves empty override nothing."""
    if not isinstance(fields, dict):
        return fields
    return {key: _without_blanks(value) for key, value in children(fields) if value not in ("", None)}


def _patched(application: Filled, patch: str, owner: Manifest) -> Filled:
    merged = Values()
    merged.merge(application.data, application.origin)
    for origin in documents_in_string(patch, owner.origin, ("spec", "templatePatch"), False):
        merged.merge(origin.inner.document.data, origin)
    return Filled(merged.merged, ValueOrigin(merged, (), application.origin))


def _not_generated(owner: Manifest, stop: NotFollowed, view: ControllerView) -> ReleasePlan:
    """Its Applications may go to any cluster, unless the template names one."""
    try:
        destination = destination_name(owner.at("spec", "template", "spec", "destination"), view.written)
    except NotFollowed:
        destination = ANY_CLUSTER
    release = stop.release(owner, destination)._replace(opaque=NOT_EXPANDED)
    sources = [each for each in source_fields(owner.at("spec", "template", "spec")) if not each.at("ref").value]
    charts = [(text_at(each.at("repoURL")), text_at(each.at("chart"))) for each in sources]
    only_installs = bool(charts) and all(chart and not may_hold_queues(url, chart) for url, chart in charts)
    return release._replace(opaque="") if only_installs and not isinstance(stop.note, Reason) else release
