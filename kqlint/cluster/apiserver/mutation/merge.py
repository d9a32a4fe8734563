"""Merges a partial object into a whole one: as server-side apply does, or as a strategic merge patch."""

from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.kube.schema.files import SchemaNode
from kqlint.text.values import KeyPath, Placeholder, show_path

# The lists of pods and metadata that are merged item by item, with the fields that tell items apart. A strategic merge
# patch uses the first field alone. Every other list is atomic: it can only be replaced.
LIST_KEYS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("containers", "initContainers", "ephemeralContainers", "env", "volumes", "claims"), ("name",)),
    **dict.fromkeys(("imagePullSecrets", "resourceClaims", "schedulingGates"), ("name",)),
    "finalizers": (),
    "hostAliases": ("ip",),
    "ownerReferences": ("uid",),
    "ports": ("containerPort", "protocol"),
    "topologySpreadConstraints": ("topologyKey", "whenUnsatisfiable"),
    "volumeDevices": ("devicePath",),
    "volumeMounts": ("mountPath",),
}
ATOMIC_TYPES = frozenset(
    (
        *("ConfigMapKeySelector", "FileKeySelector", "LabelSelector", "LocalObjectReference", "NodeSelector"),
        *("NodeSelectorTerm", "ObjectFieldSelector", "OwnerReference", "ResourceFieldSelector", "SecretKeySelector"),
        "TypedLocalObjectReference",
    )
)
_KEY_DEFAULTS = {"protocol": "TCP"}


class AtomicField(EvalError):
    """An apply configuration sets a list or map that cannot be merged."""


def apply_configuration(
    live: Any, patch: Any, node: SchemaNode | None, replaces_atomic: bool, path: KeyPath = ()
) -> Any:
    """Raises EvalError for a field that the schema lacks. Kyverno `replaces_atomic` fields; Kubernetes refuses to."""
    if node and node.types and not isinstance(patch, (*node.types, Placeholder)):
        raise EvalError(f"it gives {show_path(path)} a value of the wrong type")
    if not isinstance(patch, dict | list):
        return patch
    if _is_atomic(patch, node, path):
        if not replaces_atomic:
            raise AtomicField(f"it sets {show_path(path)}, which is atomic")
        return patch
    if isinstance(patch, list):
        return _apply_list(live if isinstance(live, list) else [], patch, node, replaces_atomic, path)
    merged = dict(live) if isinstance(live, dict) else {}
    for key, value in patch.items():
        child = node and (node.values or node.field(key))
        if node and node.properties and child is None and type(key) is not Placeholder:
            raise EvalError(f"it sets {show_path((*path, key))}, which is no field")
        merged[key] = apply_configuration(merged.get(key), value, child, replaces_atomic, (*path, key))
    return merged


def _is_atomic(patch: Any, node: SchemaNode | None, path: KeyPath) -> bool:
    if isinstance(patch, list):
        return _list_keys(node, path) is None
    return path[-1:] == ("nodeSelector",) or (node is not None and node.name in ATOMIC_TYPES)


def _list_keys(node: SchemaNode | None, path: KeyPath) -> tuple[str, ...] | None:
    declared = node.schema.get("x-kubernetes-list-map-keys") if node else None
    return tuple(declared) if declared else LIST_KEYS.get(str(path[-1]))


def _apply_list(
    live: list[Any], patch: list[Any], node: SchemaNode | None, replaces_atomic: bool, path: KeyPath
) -> list[Any]:
    keys = _list_keys(node, path) or ()
    merged = list(live)
    positions = {_identity(item, keys): index for index, item in enumerate(live)}
    added: list[Any] = []
    inserted: dict[int, list[Any]] = {}
    for item in patch:
        if keys and (not isinstance(item, dict) or keys[0] not in item):
            raise EvalError(f"an item of its {show_path(path)} has no {keys[0]}")
        index = positions.get(_identity(item, keys), len(live))
        old = live[index] if index < len(live) else None
        new = apply_configuration(old, item, node and node.values, replaces_atomic, (*path, index))
        if old is None:
            added.append(new)
        else:
            # New items go before the next one of the patch that the object has already.
            merged[index], inserted[index], added = new, added, []
    return [each for index, item in enumerate(merged) for each in (*inserted.get(index, ()), item)] + added


def _identity(item: Any, keys: tuple[str, ...]) -> str:
    if not keys or not isinstance(item, dict):
        return repr(item)
    return repr([item.get(key, _KEY_DEFAULTS.get(key)) for key in keys])


def strategic_merge(live: Any, patch: Any, merges_lists: bool, field: str = "") -> Any:
    """As kustomize merges. It knows no list keys of a custom resource, and puts new items first."""
    if isinstance(patch, list) and merges_lists and field in LIST_KEYS:
        return _merge_list(live if isinstance(live, list) else [], patch, LIST_KEYS[field][:1])
    if not isinstance(patch, dict):
        return patch
    merged = dict(live) if isinstance(live, dict) and patch.get("$patch") != "replace" else {}
    for key, value in patch.items():
        if value is None or _is_deletion(value):
            merged.pop(key, None)
        elif key != "$patch":
            merged[key] = strategic_merge(merged.get(key), value, merges_lists, key)
    return merged


def _merge_list(live: list[Any], patch: list[Any], keys: tuple[str, ...]) -> list[Any]:
    if {"$patch": "replace"} in patch:
        return [item for item in patch if item != {"$patch": "replace"}]
    old = {_identity(item, keys): item for item in live}
    merged: dict[str, Any] = {}
    for item in patch:
        identity = _identity(item, keys)
        base = merged.get(identity, old.get(identity))
        merged[identity] = None if _is_deletion(item) else strategic_merge(base, item, merges_lists=True)
    added = [item for identity, item in merged.items() if identity not in old]
    kept = [merged.get(_identity(item, keys), item) for item in live]
    return [item for item in (*added, *kept) if item is not None]


def _is_deletion(value: Any) -> bool:
    return isinstance(value, dict) and value.get("$patch") == "delete"
