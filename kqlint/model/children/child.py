"""An object that a controller makes of its owner, with the way back to where each part of it was written."""

from collections.abc import Callable, Iterator
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.text.values import Fields, KeyPath, Placeholder, dig, with_value

# Looks up an object that the owner names, by kind and name.
Lookup = Callable[[str, str], Manifest | None]

POD_METADATA = ("spec", "template", "metadata")
POD_SPEC = ("spec", "template", "spec")

# The fields that decide admission and scheduling. An operator often completes the others, so those are not judged.
PLACEMENT_FIELDS = (
    "affinity",
    "nodeSelector",
    "priorityClassName",
    "runtimeClassName",
    "schedulerName",
    "tolerations",
    "topologySpreadConstraints",
)
_SELECTED_BY = {"kqlint/child": "true"}


class Child:
    """`role` names it among its owner's children, such as `predictor`, and is empty for an only child.

    An `outline` has only the pod fields that decide admission and scheduling. `doubt` says what else may change those,
    and `toleration_doubt` what may add tolerations. `unknown` is a reason why the owner cannot be called `ok`.
    """

    def __init__(self, api_version: str, kind: str, written: FieldRef, role: str = "") -> None:
        self.body: Fields = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "child"}}
        self.role = role
        self.outline = False
        self.doubt = ""
        self.toleration_doubt = ""
        self.unknown = ""
        owner = written.manifest
        self._sources: dict[KeyPath, FieldRef] = {(): written}
        for field in ("name", "namespace"):
            self._sources["metadata", field] = owner.at("metadata", field)

    def put(self, path: KeyPath, value: Any) -> None:
        """A value that the controller chooses."""
        self.body = with_value(self.body, path, value)

    def point(self, path: KeyPath, source: FieldRef) -> None:
        self._sources[path] = source

    def take(self, path: KeyPath, source: FieldRef) -> None:
        """A value that the controller copies, if it is there."""
        if not _is_blank(source.value):
            self.put(path, source.value)
            self.point(path, source)

    def take_entries(self, path: KeyPath, source: FieldRef, prefix: str = "") -> None:
        """Adds the entries of a mapping, over those that are there."""
        for key in mapping_at(source):
            if key.startswith(prefix) and isinstance(dig(self.body, *path) or {}, dict):
                self.take((*path, key), source.at(key))

    def take_metadata(self, path: KeyPath, source: FieldRef, prefix: str = "") -> None:
        for field in ("labels", "annotations"):
            self.take_entries((*path, field), source.at(field), prefix)

    def take_placement(self, path: KeyPath, source: FieldRef) -> None:
        self.outline = True
        for field in PLACEMENT_FIELDS:
            self.take((*path, field), source.at(field))

    def take_pod_spec(self, path: KeyPath, source: FieldRef) -> None:
        self.point(path, source)
        self.take_placement(path, source)
        for field in ("containers", "initContainers"):
            for container in mappings_in(source.at(field)):
                self.add_container(path, container, field)

    def add_container(self, path: KeyPath, source: FieldRef, field: str = "containers") -> KeyPath:
        """Returns the path of the new container, which has only the resources of `source`."""
        self.outline = True
        earlier = dig(self.body, *path, field) or []
        container: Fields = {"name": f"{field.lower()}-{len(earlier)}", "image": Placeholder("image")}
        if field == "initContainers" and source.at("restartPolicy").value == "Always":
            container["restartPolicy"] = "Always"
        self.put((*path, field), [*earlier, container])
        added = (*path, field, len(earlier))
        self.point(added, source)
        for side in ("requests", "limits"):
            self.take_entries((*added, "resources", side), source.at("resources", side))
        return added

    def source_of(self, path: KeyPath, label: str = "") -> FieldRef:
        """Where a part of the child was written in its owner, or in an object that the owner names."""
        length = next(length for length in range(len(path), -1, -1) if path[:length] in self._sources)
        source = self._sources[path[:length]]
        return source.at(*path[length:], label=label) if length else source.at(label=label)

    def unknown_paths(self) -> tuple[KeyPath, ...]:
        """The parts that come from where a template has left its owner's text open."""
        paths = []
        for path, source in self._sources.items():
            depth = len(source.path)
            paths += [
                (*path, *each[depth:]) for each in source.manifest.unknown_paths if path and each[:depth] == source.path
            ]
        return tuple(paths)


def replicated(kind: str, written: FieldRef, replicas: int, role: str = "") -> Child:
    """A Deployment, StatefulSet or ReplicaSet that has no containers yet. A ReplicaSet stands for bare pods."""
    child = Child("apps/v1", kind, written, role)
    child.put(("spec",), {"replicas": replicas, "selector": {"matchLabels": _SELECTED_BY}})
    child.put((*POD_METADATA, "labels"), _SELECTED_BY)
    return child


def mapping_at(ref: FieldRef) -> Fields:
    """No schema has checked an owner, so any value may have the wrong type."""
    value = ref.value
    return value if isinstance(value, dict) else {}


def mappings_in(ref: FieldRef) -> Iterator[FieldRef]:
    value = ref.value
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if isinstance(item, dict):
            yield ref.at(index)


def _is_blank(value: Any) -> bool:
    return value is None or value in ({}, [])
