"""What a Flux Kustomization applies."""

import json
import os
from collections.abc import Iterator
from functools import partial

from kqlint.kube.manifest import Manifest
from kqlint.sources.documents import Read
from kqlint.sources.files.listing import KUSTOMIZATION_NAMES, Ignore, folders_above, is_within, patterns_in
from kqlint.sources.renderers.flux.post_build import post_build
from kqlint.sources.renderers.flux.sources import destination_of, find_source
from kqlint.sources.renderers.gitops.controllers import kueue_install, may_hold_queues, package_name
from kqlint.sources.renderers.gitops.releases import (
    REMOTE_SOURCE,
    ControllerView,
    NotFollowed,
    ReleasePlan,
    items,
    known_text,
    mapping,
    render_failed,
    text_at,
)
from kqlint.sources.renderers.kustomize.folders import Addition
from kqlint.sources.renderers.kustomize.layers import Layer
from kqlint.sources.traced import field_of, with_fields
from kqlint.text.values import KeyPath

_RENAMED = {"targetNamespace": "namespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix"}
# Flux leaves these out of every source.
_ALWAYS_IGNORED = (".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "cloudbuild.yaml", ".sops.yaml")


def plan_kustomization(owner: Manifest, view: ControllerView) -> ReleasePlan:
    path = known_text(owner.at("spec", "path")).lstrip("/")
    source = find_source(owner.at("spec", "sourceRef"), path, view)
    release = ReleasePlan(owner, destination=destination_of(owner), files=view.files_of(source.manifest))
    if source.top is None:
        if package_name(source.url, "") == "kueue":
            release = release._replace(kueue=kueue_install(source.version or owner.at("spec", "sourceRef")))
        if may_hold_queues(source.url, "", path=path):
            return release._replace(notes=(REMOTE_SOURCE,), opaque=owner.title)
        return release
    folder = view.resolve(source.top, source.path, owner.at("spec", "path"), "path", pinned=source.pinned)
    if not view.repository.is_folder(folder):
        cause = f"its path `{path}` is a file"
        raise NotFollowed(render_failed(owner, cause, owner.at("spec", "path"), "name the folder that holds it"))
    ignored = text_at(source.manifest.at("spec", "ignore")) if source.manifest else ""
    additions = list(_additions(owner, folder, view))
    references = (owner.at(*path) for path, _ in items(owner, "spec", "postBuild", "substituteFrom"))
    variables = [view.find_applied(each) or view.find_written(each) for each in references]
    return release._replace(
        content=folder_layer(folder, source.top, owner, additions, view, ignored),
        namespace=text_at(owner.at("spec", "targetNamespace")) or None,
        finish=partial(_finish, owner, view),
        files=release.files.union(*map(view.files_of, variables)),
    )


def folder_layer(
    folder: str, top: str, owner: Manifest, additions: list[Addition], view: ControllerView, ignored: str = ""
) -> Layer:
    """A folder with no kustomization stands for every manifest and kustomization below it."""
    resources = None
    if not _has_kustomization(folder, view):
        above = [each for each in folders_above(folder) if is_within(each, top)][:0:-1]
        ignores = [patterns_in(top, _ALWAYS_IGNORED), *(_source_ignore(each, view) for each in above)]
        found = _scan(folder, ignores, patterns_in(top, ignored.splitlines()), view)
        resources = [os.path.relpath(path, folder) for path in found]
    return view.builder.amended(folder, owner.origin, additions, resources)


def _has_kustomization(folder: str, view: ControllerView) -> bool:
    """A Flux Kustomization that is saved as kustomization.yaml is none."""
    is_named = not KUSTOMIZATION_NAMES.isdisjoint(view.repository.names_in(folder))
    return is_named and view.builder.layers.in_folder(folder) is not None


def _source_ignore(folder: str, view: ControllerView) -> Ignore:
    raw = view.repository.inputs.read(os.path.join(folder, ".sourceignore")) or b""
    return patterns_in(folder, raw.decode("utf-8-sig", "replace").splitlines())


def _scan(folder: str, inherited: list[Ignore], last: Ignore, view: ControllerView) -> Iterator[str]:
    repository = view.repository
    ignores = [*inherited, _source_ignore(folder, view)]
    for name in repository.names_in(folder):
        path = os.path.join(folder, name)
        is_folder = repository.is_folder(path)
        verdicts = (ignore(path + os.sep * is_folder) for ignore in (last, *reversed(ignores)))
        if name.startswith(".") or next((verdict for verdict in verdicts if verdict is not None), False):
            continue
        if not is_folder:
            yield from [path] if name.endswith((".yaml", ".yml")) else []
        elif _has_kustomization(path, view):
            yield path
        elif repository.inputs.inside(path) == path and "Chart.yaml" not in repository.names_in(path):
            yield from _scan(path, ignores, last, view)


def _additions(owner: Manifest, folder: str, view: ControllerView) -> Iterator[Addition]:
    for key, field in _RENAMED.items():
        if value := text_at(owner.at("spec", key)):
            yield Addition(field, value, field_of(owner, "spec", key))
    for path, component in items(owner, "spec", "components", of=str):
        is_there = view.repository.is_folder(os.path.join(folder, component))
        if is_there or owner.spec.get("ignoreMissingComponents") is not True:
            yield Addition("components", component, field_of(owner, *path))
    yield from patches_and_images(owner, ("spec",))


def patches_and_images(owner: Manifest, holder: KeyPath) -> Iterator[Addition]:
    """Of a Kustomization or a post-renderer. Older versions of their APIs have two more lists of patches."""
    for field in ("patches", "images"):
        yield from (Addition(field, item, field_of(owner, *path)) for path, item in items(owner, *holder, field))
    for path, patch in items(owner, *holder, "patchesStrategicMerge"):
        yield Addition("patchesStrategicMerge", json.dumps(patch), field_of(owner, *path))
    for path, entry in items(owner, *holder, "patchesJson6902"):
        yield Addition("patchesJson6902", entry | {"patch": json.dumps(entry.get("patch"))}, field_of(owner, *path))


def _finish(owner: Manifest, view: ControllerView, built: list[Manifest]) -> Read:
    substituted = post_build(owner, view, built)
    return substituted._replace(manifests=with_common_metadata(owner, substituted.manifests))


def with_common_metadata(owner: Manifest, manifests: list[Manifest]) -> list[Manifest]:
    values = {
        ("metadata", field, key): (value, field_of(owner, "spec", "commonMetadata", field, key))
        for field in ("labels", "annotations")
        for key, value in mapping(owner, "spec", "commonMetadata", field).items()
    }
    return [with_fields(manifest, dict(values.items())) for manifest in manifests] if values else manifests
