"""Flux's source objects: which repository a `sourceRef` stands for."""

import os
import re
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.sources.renderers.gitops.releases import SAME_CLUSTER, ControllerView, items, known_text, mapping, text_at
from kqlint.sources.renderers.gitops.repository import normal_url
from kqlint.text.values import dig

BOOTSTRAP_SOURCE = "flux-system"


class FluxSource(NamedTuple):
    """`top` is its folder if it is this repository. It is `pinned` if its revision may have other paths than these.

    `path` is where, below `top`, the path that was asked for lies.
    """

    manifest: Manifest | None
    url: str
    top: str | None
    pinned: bool
    path: str

    @property
    def version(self) -> FieldRef | None:
        ref = mapping(self.manifest, "spec", "ref") if self.manifest else {}
        key = next((key for key in ("semver", "tag") if key in ref), None)
        return self.manifest.at("spec", "ref", key) if self.manifest and key else None


def find_source(reference: FieldRef, path: str, view: ControllerView) -> FluxSource:
    """`path` is the one that the referrer wants of it."""
    if text_at(reference.at("kind")) == "ExternalArtifact" and (copied := _copied_from(reference, path, view)):
        reference, path = copied
    manifest = view.find_applied(reference) or view.find_written(reference)
    url = text_at(manifest.at("spec", "url")) if manifest else ""
    top = None
    if text_at(reference.at("kind")) != "HelmRepository":
        repository, key = view.repository, normal_url(url) or text_at(reference.at("name"))
        repository.note_path(key, path)
        is_bootstrap = text_at(reference.at("name")) == BOOTSTRAP_SOURCE
        top = repository.top_of(key, url, reference.manifest.origin.file, is_bootstrap)
    ref = mapping(manifest, "spec", "ref") if manifest else {}
    pinned = not ref.keys().isdisjoint(("tag", "semver", "commit", "digest"))
    if text_at(reference.at("name")) != BOOTSTRAP_SOURCE:
        pinned = pinned or view.repository.may_be_only_on(str(ref.get("branch") or ""), top, path)
    return FluxSource(manifest, url, top, pinned, path)


def _copied_from(reference: FieldRef, path: str, view: ControllerView) -> tuple[FieldRef, str] | None:
    """The source and the path that an ArtifactGenerator copies to this path of an artifact."""
    wanted, name = os.path.normpath(f"/{path}").rstrip("/") + "/", reference.at("name").value
    for generator in view.generators_of_artifacts():
        sources = {str(each.get("alias")): at for at, each in items(generator, "spec", "sources")}
        artifacts = (at for at, each in items(generator, "spec", "artifacts") if each.get("name") == name)
        for _, copy in (copy for at in artifacts for copy in reversed(list(items(generator, *at, "copy")))):
            origin = re.fullmatch(r"@([\w-]+)/((?:[^*]*/)?)\*\*", str(copy.get("from")))
            target = os.path.normpath(str(copy.get("to")).removeprefix("@artifact") or "/").rstrip("/") + "/"
            if origin and origin[1] in sources and wanted.startswith(target):
                return generator.at(*sources[origin[1]]), origin[2] + wanted.removeprefix(target)
    return None


def destination_of(owner: Manifest) -> str:
    """With `kubeConfig` it goes to another cluster, which is named for the Secret that gives access."""
    for key in ("secretRef", "configMapRef"):
        if dig(owner.spec, "kubeConfig", key):
            return known_text(owner.at("spec", "kubeConfig", key, "name")).removesuffix("-kubeconfig")
    return SAME_CLUSTER
