"""What can still be checked of an overlay that was not built: its whole objects, less what the overlay may change."""

import copy
import re
from collections.abc import Iterator, Sequence
from typing import Any

from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.sources.renderers.kustomize.addresses import follow, pointer_keys
from kqlint.sources.renderers.kustomize.edits import Edit, Patch, Replacement, Setting
from kqlint.sources.renderers.kustomize.layers import entries
from kqlint.sources.renderers.kustomize.parts import Part
from kqlint.text.values import KeyPath, Placeholder, dig

_IDENTITY: tuple[KeyPath, ...] = (("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace"))


def as_on_disk(source: Part, edits: Sequence[Edit], namespace: str | None) -> Manifest:
    """Each place that an edit may reach is an unknown path, so that no finding rests on what is written there."""
    data = copy.deepcopy(source.data)
    unknown_paths = [path for edit in edits for path in _reached(edit, data)]
    if any(isinstance(edit, Setting) and edit.name == "namespace" for edit in edits):
        namespace = None
        if isinstance(data.get("metadata"), dict):
            data["metadata"].pop("namespace", None)
            if data["kind"] == "Namespace":
                data["metadata"]["name"] = Placeholder("<namespace>")
    manifest = Manifest(data, source.origin, namespace)
    manifest.unknown_paths = (*source.unknown_paths, *dict.fromkeys(unknown_paths))
    return manifest


def _reached(edit: Edit, data: Any) -> Iterator[KeyPath]:
    if isinstance(edit, Patch) and _may_select(edit.target or _own_target(edit.part.data), data):
        if isinstance(edit.part.data, list):
            yield from map(_operation_path, edit.part.data)
        else:
            yield from (path for path in _merged_paths(edit.part.data, ()) if path not in _IDENTITY)
    elif isinstance(edit, Replacement):
        for _, target in entries(edit.rule, "targets", dict):
            if _may_select(target.get("select"), data):
                yield from (follow(data, path) or () for _, path in entries(target, "fieldPaths", str))
    elif isinstance(edit, Setting) and edit.name == "labels" and dig(edit.value, QUEUE_NAME):
        yield ("metadata", "labels", QUEUE_NAME)
    elif isinstance(edit, Setting) and edit.name == "replicas" and _may_select(edit.value, data):
        yield ("spec", "replicas")


def _own_target(patch: Any) -> dict[str, Any]:
    return {"kind": dig(patch, "kind"), "name": dig(patch, "metadata", "name")}


def _may_select(selector: Any, data: Any) -> bool:
    """A pattern may match anything, and a name may have gained a prefix or a suffix on the way."""
    kind, name = (str(dig(selector, key) or "*") for key in ("kind", "name"))
    own_name = str(dig(data, "metadata", "name"))
    return (kind == data["kind"] or not kind.isalnum()) and (own_name in name or bool(re.search(r"[^\w.-]", name)))


def _operation_path(operation: Any) -> KeyPath:
    keys = pointer_keys(operation)
    if keys and (keys[-1] == "-" or keys[-1].isdigit()):
        keys.pop()
    return tuple(int(key) if re.fullmatch(r"[0-9]{1,9}", key) else key for key in keys)


def _merged_paths(patch: Any, path: KeyPath) -> Iterator[KeyPath]:
    if not isinstance(patch, dict) or "$patch" in patch:
        yield path
        return
    for key, value in patch.items():
        yield from _merged_paths(value, (*path, key))
