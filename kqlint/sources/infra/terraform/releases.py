"""What a `helm_release` asks for: a chart of the project with its values, or Kueue with its version and settings."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.sources.files.listing import CHART_FILE
from kqlint.sources.infra.declarations import located
from kqlint.sources.infra.hcl.encodings import decode_documents
from kqlint.sources.infra.places import InfraPlace, PlacesOrigin, UsedAt
from kqlint.sources.infra.terraform.modules import ModuleRun, Resource
from kqlint.sources.infra.values import EvaluationError, Value, plain, to_string, unknown
from kqlint.sources.origin import PointOrigin
from kqlint.sources.renderers.build import KueueInstall
from kqlint.sources.renderers.gitops.controllers import kueue_install, settings_in
from kqlint.sources.renderers.helm.install import HelmInstall, ReleaseValues
from kqlint.sources.renderers.helm.values import parse_set_path, parse_set_value
from kqlint.text.values import KeyPath

HELM_RELEASE = "helm_release"


class KueueRelease(NamedTuple):
    install: KueueInstall
    settings: tuple[Manifest, ...]


def local_install(resource: Resource, run: ModuleRun) -> HelmInstall | None:
    """None unless the chart is a folder of the project."""
    arguments = resource.arguments
    parts = [arguments.get("repository").otherwise("").data, arguments.get("chart").data]
    if not all(type(part) is str for part in parts):
        return None
    folder = os.path.normpath(os.path.join(run.folder, *parts))
    if run.files.read(os.path.join(folder, CHART_FILE)) is None:
        return None
    name, namespace = arguments.get("name").data, arguments.get("namespace").otherwise("default").data
    return HelmInstall(
        folder,
        name if type(name) is str else "release",
        namespace if type(namespace) is str else None,
        _values(arguments),
    )


def kueue_release(resource: Resource) -> KueueRelease | None:
    arguments = resource.arguments
    if str(arguments.get("chart").data).rpartition("/")[2] != "kueue":
        return None
    version = arguments.get("version")
    line = version.place.location()
    pin = Manifest({"version": str(version.data)}, PointOrigin(line.file, line.text, line.span))
    settings = settings_in(_values(arguments), _origin(arguments.get("values")))
    for document in _documents(arguments.get("values")):
        encoded = document.get("managerConfig", "controllerManagerConfigYaml").encodes
        # Its fields have lines of their own, which the encoded text has lost.
        if (
            encoded
            and settings
            and isinstance(encoded.data, dict)
            and plain(encoded).items() <= settings[0].data.items()
        ):
            settings = (Manifest(settings[0].data, _origin(encoded)),)
    return KueueRelease(kueue_install(pin.at("version")), settings)


def _values(arguments: Value) -> ReleaseValues:
    """In the provider's order: `values`, and then each kind of `set`."""
    values = ReleaseValues()
    for document in _documents(arguments.get("values")):
        if not document.unknown:
            values.merge(plain(document), _origin(document))
        if _may_have_more(document):
            values.add_unknown_source()
    for argument in ("set", "set_list", "set_sensitive"):
        entries = arguments.get(argument)
        for _, entry in entries.entries():
            name, value = entry.get("name").data, entry.get("value")
            if type(name) is not str or not parse_set_path(name):
                values.add_unknown_source()
                continue
            value = unknown(value.place) if argument == "set_sensitive" else value
            origin = PlacesOrigin({(): UsedAt(value.place, entry.get("name").place)})
            values.set(parse_set_path(name), _set_value(value, entry.get("type").data == "string"), origin)
        if entries.incomplete:
            values.add_unknown_source()
    return values


def _documents(texts: Value) -> Iterator[Value]:
    """An unknown one stands for each text that cannot be read."""
    for _, text in texts.entries():
        try:
            documents = decode_documents(text) if text.data is not None else []
        except EvaluationError:
            documents = None
        yield from [unknown(text.place)] if documents is None else documents
    if texts.incomplete:
        yield unknown(texts.place)


def _may_have_more(document: Value) -> bool:
    def is_partial(value: Value) -> bool:
        return value.partial or any(is_partial(item) for _, item in value.entries())

    return document.unknown or is_partial(document)


def _set_value(value: Value, as_string: bool) -> object:
    if isinstance(value.data, list):
        return [_set_value(item, as_string) for item in value.data]
    try:
        return parse_set_value(to_string("" if value.data is None else value.data), as_string)
    except EvaluationError:
        return unknown(value.place).data


def _origin(value: Value) -> PlacesOrigin:
    places: dict[KeyPath, InfraPlace] = {}
    located(value, (), places)
    return PlacesOrigin(places)
