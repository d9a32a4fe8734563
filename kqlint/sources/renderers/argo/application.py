"""What each source of an Argo CD Application deploys."""

import os
import re
from collections.abc import Iterator
from functools import partial

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap
from kqlint.sources.documents import Read
from kqlint.sources.files.listing import CHART_FILE, KUSTOMIZATION_NAMES, MANIFEST_ENDINGS
from kqlint.sources.files.source_file import ARGO_SKIP_MARK
from kqlint.sources.renderers.argo.destinations import destination_name
from kqlint.sources.renderers.argo.helm_source import helm_values
from kqlint.sources.renderers.argo.sources import ArgoSource, find_source, with_overrides
from kqlint.sources.renderers.gitops.charts import local_chart, remote_chart
from kqlint.sources.renderers.gitops.controllers import kueue_install, may_hold_queues, package_name
from kqlint.sources.renderers.gitops.releases import (
    ANY_CLUSTER,
    REMOTE_SOURCE,
    ControllerView,
    Directory,
    NotFollowed,
    ReleasePlan,
    items,
    known_text,
    mapping,
    render_failed,
    text_at,
)
from kqlint.sources.renderers.gitops.repository import matches
from kqlint.sources.renderers.helm.install import HelmInstall
from kqlint.sources.renderers.kustomize.folders import Addition
from kqlint.sources.traced import PatchedOrigin, SetBy, field_of, in_namespace

_PIPE = "pipe what it renders to `kqlint check -`"
_PLUGIN = Gap("an Application is rendered by a plugin, which is not run", _PIPE)
_JSONNET = Gap("an Application's Jsonnet is not run", _PIPE)
_IMAGE = re.compile(r"(?:(?P<old>[^=]+)=)?(?P<new>[^@]+?)(?::(?P<newTag>[^:/@]+))?(?:@(?P<digest>.+))?")


def source_fields(spec: FieldRef) -> list[FieldRef]:
    """`sources` wins over `source`."""
    several = [spec.manifest.at(*path) for path, _ in items(spec.manifest, *spec.path, "sources")]
    return several or [spec.at("source")] * isinstance(spec.at("source").value, dict)


def plan_application(owner: Manifest, view: ControllerView) -> Iterator[ReleasePlan]:
    try:
        destination = destination_name(owner.at("spec", "destination"), view.written)
    except NotFollowed as stop:
        yield stop.release(owner, ANY_CLUSTER)
        return
    namespace = text_at(owner.at("spec", "destination", "namespace")) or None
    release = ReleasePlan(owner, destination=destination, namespace=namespace, finish=partial(_finish, owner))
    sources = [find_source(field, view) for field in source_fields(owner.at("spec"))]
    for source in sources:
        if source.field.at("ref").value and not source.field.at("path").value:
            continue
        try:
            yield _plan_source(release, source, sources, view)
        except NotFollowed as stop:
            yield stop.release(owner, destination)


def created_namespace(owner: Manifest) -> Manifest | None:
    """The Namespace that `CreateNamespace=true` makes if the cluster has none of that name."""
    name = owner.at("spec", "destination", "namespace")
    options = [option for _, option in items(owner, "spec", "syncPolicy", "syncOptions", of=str)]
    if "CreateNamespace=true" not in options or type(name.value) is not str:
        return None
    managed = ("spec", "syncPolicy", "managedNamespaceMetadata")
    metadata = {key: value for key, value in mapping(owner, *managed).items() if key in ("labels", "annotations")}
    written = {("metadata", key): SetBy(field_of(owner, *managed, key)) for key in metadata}
    data = {"apiVersion": "v1", "kind": "Namespace", "metadata": {**metadata, "name": name.value}}
    return Manifest(data, PatchedOrigin(field_of(owner, *name.path), dict(written.items())))


def _plan_source(
    release: ReleasePlan, source: ArgoSource, all_sources: list[ArgoSource], view: ControllerView
) -> ReleasePlan:
    owner, field = release.owner, source.field
    chart, path = known_text(field.at("chart")), known_text(field.at("path"))
    if source.top is None and (chart or field.at("helm").value or source.url.startswith("oci://")):
        values = helm_values(field, None, all_sources, owner, view)
        return remote_chart(release, source.url, chart or path.strip("./"), field.at("targetRevision"), values)
    if source.top is None:
        if package_name(source.url, "") == "kueue":
            release = release._replace(kueue=kueue_install(field.at("targetRevision")))
        if may_hold_queues(source.url, "", path=path):
            raise NotFollowed(REMOTE_SOURCE)
        return release
    folder = view.resolve(source.top, path, field.at("path"), "path", pinned=source.pinned)
    if not view.repository.is_folder(folder):
        cause = f"its path `{path}` is a file"
        raise NotFollowed(render_failed(owner, cause, field.at("path"), "name its folder, with `directory.include`"))
    options, override_files = with_overrides(field, folder, owner, view)
    release = release._replace(files=override_files)
    names = view.repository.names_in(folder)
    if options.at("plugin").value is not None:
        raise NotFollowed(_PLUGIN)
    is_plain = bool(options.at("directory").value)
    is_kustomized = not is_plain and not KUSTOMIZATION_NAMES.isdisjoint(names)
    if options.at("helm").value or (CHART_FILE in names and not is_plain and not is_kustomized):
        values = helm_values(options, (source.top, folder), all_sources, owner, view)
        values.files |= override_files
        name = text_at(options.at("helm", "releaseName")) or owner.name
        install = HelmInstall(folder, name, text_at(options.at("helm", "namespace")) or release.namespace, values)
        return local_chart(release, install, field.at("path"), view)
    if is_kustomized:
        additions = list(_kustomize_options(options.at("kustomize"), folder, view))
        return release._replace(content=view.builder.amended(folder, owner.origin, additions))
    return _directory(release, folder, options.at("directory"), view)


def _directory(release: ReleasePlan, folder: str, options: FieldRef, view: ControllerView) -> ReleasePlan:
    repository = view.repository
    include, exclude = text_at(options.at("include")), text_at(options.at("exclude"))
    files = []
    for path in repository.below(folder, 100 if options.at("recurse").value is True else 1):
        name = os.path.relpath(path, folder)
        if (include and not matches(include, name, True)) or (exclude and matches(exclude, name, True)):
            continue
        if name.endswith(".jsonnet"):
            release = release._replace(notes=(_JSONNET,), opaque=release.owner.title)
        elif name.endswith(MANIFEST_ENDINGS) and ARGO_SKIP_MARK not in (repository.inputs.read(path) or ARGO_SKIP_MARK):
            files.append(path)
    return release._replace(content=Directory(folder, tuple(files)))


def _kustomize_options(options: FieldRef, folder: str, view: ControllerView) -> Iterator[Addition]:
    """Argo CD writes these into the folder's kustomization with `kustomize edit`."""
    holder = options.manifest
    for field in ("namePrefix", "nameSuffix", "namespace"):
        if value := text_at(options.at(field)):
            yield Addition(field, value, field_of(holder, *options.path, field))
    if labels := mapping(holder, *options.path, "commonLabels"):
        entry = {
            "pairs": labels,
            "includeSelectors": options.at("labelWithoutSelector").value is not True,
            "includeTemplates": options.at("labelIncludeTemplates").value is True,
        }
        origin = field_of(holder, *options.path, "commonLabels")
        yield Addition("labels", entry, PatchedOrigin(origin, {("pairs",): SetBy(origin)}))
    if annotations := mapping(holder, *options.path, "commonAnnotations"):
        yield Addition("commonAnnotations", annotations, field_of(holder, *options.path, "commonAnnotations"))
    for path, patch in items(holder, *options.path, "patches"):
        yield Addition("patches", patch, field_of(holder, *path))
    for path, replica in items(holder, *options.path, "replicas"):
        count = replica.get("count")
        count = int(count) if re.fullmatch(r"[0-9]{1,9}", str(count)) else count
        yield Addition("replicas", replica | {"count": count}, field_of(holder, *path))
    for path, image in items(holder, *options.path, "images", of=str):
        if parts := _IMAGE.fullmatch(image):
            entry = {"name": parts["old"] or parts["new"], "newName": parts["new"]}
            entry |= {key: parts[key] for key in ("newTag", "digest") if parts[key]}
            yield Addition("images", entry, field_of(holder, *path))
    for path, component in items(holder, *options.path, "components", of=str):
        is_there = view.repository.is_folder(os.path.join(folder, component))
        if is_there or options.at("ignoreMissingComponents").value is not True:
            yield Addition("components", component, field_of(holder, *path))


def _finish(owner: Manifest, manifests: list[Manifest]) -> Read:
    kept = [each for each in manifests if each.annotations.get("argocd.argoproj.io/hook") != "Skip"]
    path = ("spec", "destination", "namespace")
    if namespace := text_at(owner.at(*path)):
        kept = [in_namespace(each, namespace, field_of(owner, *path)) for each in kept]
    return Read(kept)
