"""Signs that a document is only part of an object: the body of a patch, or some fields for a server-side apply."""

from collections.abc import Iterator
from typing import Any

from kqlint.kube.kinds import GROUP_OF, WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap
from kqlint.text.values import Fields, dig

FRAGMENT = Gap(
    "a document is only part of an object, such as a patch that no kustomization uses",
    "if it is meant to be whole, check it with `--closed-world`",
)
_WITHOUT_IMAGES = frozenset({"SparkApplication", "TrainJob"})
_TOP_LEVEL_KEYS = frozenset({"apiVersion", "kind", "metadata", "spec", "data", "stringData", "status"})


def lacks_essentials(known_kind: str, spec: Fields) -> bool:
    """Whether it lacks what nobody who writes a whole object forgets, such as an image."""
    if known_kind in WORKLOAD_KINDS - _WITHOUT_IMAGES:
        unselected = GROUP_OF[known_kind] == "apps" and "selector" not in spec
        return unselected or not any(isinstance(each, str) or dig(each, "image") for each in _containers(spec))
    return known_kind == "CustomResourceDefinition" and "names" not in spec


def may_be_merged(manifest: Manifest) -> bool:
    """Whether it looks meant to be merged into an object that exists, which then has the fields that it lacks."""
    kind, is_workload = manifest.known_kind, manifest.known_kind in WORKLOAD_KINDS
    if not manifest.name:
        if "name" in manifest.metadata or not manifest.data.keys() <= _TOP_LEVEL_KEYS:
            return False
        if is_workload and kind != "Pod":
            return lacks_essentials(kind, manifest.spec)
        return "metadata" not in manifest.data or manifest.data.keys() <= {"apiVersion", "kind", "metadata"}
    return _is_applied_server_side(manifest) and (not is_workload or lacks_essentials(kind, manifest.spec))


def _is_applied_server_side(manifest: Manifest) -> bool:
    annotations = manifest.annotations
    by_argo = "ServerSideApply=true" in str(annotations.get("argocd.argoproj.io/sync-options"))
    return by_argo or str(annotations.get("kustomize.toolkit.fluxcd.io/ssa")).lower() == "merge"


def _containers(value: Any) -> Iterator[Any]:
    """A placeholder may stand for one, or for the list."""
    if isinstance(value, list):
        for item in value:
            yield from _containers(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key != "containers":
                yield from _containers(item)
            else:
                yield from item if isinstance(item, list) else [item]
