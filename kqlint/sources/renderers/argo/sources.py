"""The sources of an Application: which repository each stands for, and the overrides that its folder holds."""

import os
import re
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.sources.renderers.gitops.releases import ControllerView, text_at
from kqlint.sources.renderers.gitops.repository import normal_url
from kqlint.sources.renderers.helm.charts import text_of
from kqlint.sources.renderers.helm.values import ValueOrigin, Values
from kqlint.sources.traced import field_of

_TAG_OR_COMMIT = re.compile(r"[0-9a-f]{7,40}|.*[0-9]+\.[0-9x*]+.*")


class ArgoSource(NamedTuple):
    """`top` is its folder if it is this repository. It is `pinned` if its revision may have other paths than these."""

    field: FieldRef
    url: str
    top: str | None
    pinned: bool


def find_source(field: FieldRef, view: ControllerView) -> ArgoSource:
    url = text_at(field.at("repoURL"))
    top = None
    if not field.at("chart").value and not url.startswith("oci://"):
        view.repository.note_path(normal_url(url), text_at(field.at("path")))
        top = view.repository.top_of(normal_url(url), url, field.manifest.origin.file)
    revision = str(field.at("targetRevision").value or "")
    is_elsewhere = view.repository.may_be_only_on(revision, top, text_at(field.at("path")))
    return ArgoSource(field, url, top, is_elsewhere or bool(_TAG_OR_COMMIT.fullmatch(revision)))


def with_overrides(
    source: FieldRef, folder: str, owner: Manifest, view: ControllerView
) -> tuple[FieldRef, frozenset[str]]:
    """The source with the `.argocd-source` files of its folder merged over it, and those files."""
    inputs = view.repository.inputs
    paths = (os.path.join(folder, name) for name in (".argocd-source.yaml", f".argocd-source-{owner.name}.yaml"))
    files = [path for path in paths if inputs.read(path) is not None]
    if not files:
        return source, frozenset()
    merged, origin = Values(), field_of(owner, *source.path)
    merged.merge(source.value, origin)
    for file in files:
        merged.merge_file(file, text_of(file, inputs))
    data = {**merged.merged, "kind": owner.kind, "metadata": owner.metadata}
    return Manifest(data, ValueOrigin(merged, (), origin), owner.namespace).at(), frozenset(files)
