"""One Kubernetes object as it was written, and places within it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NamedTuple, Protocol, TypeVar

from kqlint.cache.store import digest_of
from kqlint.kube.kinds import CLUSTER_SCOPED_KINDS, known_kind
from kqlint.text.values import Fields, KeyPath, Span

T = TypeVar("T")

# Millions of FieldRefs are made, and this skips NamedTuple's constructor, which is written in Python.
_new = tuple.__new__


class Location(NamedTuple):
    """A span in a file. `file` is absolute, or `<stdin>`; `text` is the whole file, for excerpts.

    A value may be written apart from its field, as in Helm's values. It is then `used_at` the field's own line, and
    `key` is the place that spells the field's key. `variables` are the places that set the variables in it, by name.
    """

    file: str
    span: Span
    text: str
    used_at: tuple[tuple[Location, str], ...] = ()
    key: Location | None = None
    variables: tuple[tuple[Location, str], ...] = ()

    def value_of(self, field: Location, label: str) -> Location:
        """This place, as the one that gives `field` its value."""
        return self._replace(used_at=(*self.used_at, (field, label), *field.used_at), key=field.key or field)


class Origin(Protocol):
    """Where a manifest was written. No verdict depends on its lines."""

    @property
    def file(self) -> str: ...

    @property
    def line(self) -> int: ...

    def locate(self, path: KeyPath) -> Location:
        """The key and value at `path`, or the nearest ancestor that is written down."""


class Manifest:
    """One object. Two manifests are equal only if they are the same one.

    Nothing edits `data`. Decoding gives a new Manifest, whose `written` is the one that was read. In a decoded and
    accepted object every field has the schema's type and default, and nulls are gone. A string or quantity may be a
    Placeholder. Any other placeholder has been taken out, and its path is in `unknown_paths`.

    `known_kind` is the name that `kinds.py` has for its group and kind, or "" if the gates do not read that kind.
    `namespace` is None for a cluster-scoped kind, and where the object may be applied to any namespace.
    After a mutation, `moved` says where its parts were written, such as in a policy. The last entry that fits holds.
    `derived` caches what is computed from the manifest. It carries nothing from one step to another.
    """

    __slots__ = (
        "_role",
        "_written",
        "api_version",
        "data",
        "derived",
        "group",
        "kind",
        "known_kind",
        "moved",
        "name",
        "namespace",
        "origin",
        "owner",
        "unknown_paths",
    )

    def __init__(self, data: Fields, origin: Origin, default_namespace: str | None = None) -> None:
        self.data = data
        self.origin = origin
        self.api_version = _text(data.get("apiVersion"))
        self.group = self.api_version.rpartition("/")[0]
        self.kind = _text(data.get("kind"))
        self.known_kind = known_kind(self.group, self.kind)
        metadata = data.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        self.name = _text(metadata.get("name")) or _text(metadata.get("generateName"))
        self.namespace: str | None = None
        if self.known_kind not in CLUSTER_SCOPED_KINDS:
            self.namespace = _text(metadata.get("namespace")) or default_namespace
        self.unknown_paths: tuple[KeyPath, ...] = ()
        self.derived: dict[Any, Any] = {}
        self.moved: tuple[tuple[KeyPath, FieldRef], ...] = ()
        self._written: Manifest | None = None
        self.owner: Manifest | None = None
        self._role = ""

    def with_data(self, data: Fields, unknown_paths: Iterable[KeyPath] = ()) -> Manifest:
        """The same object at a later stage, such as decoded or defaulted. `unknown_paths` are added to its own."""
        later = Manifest.__new__(Manifest)
        later.data, later.origin, later.derived, later._written = data, self.origin, {}, self.written
        later.api_version, later.group = self.api_version, self.group
        later.kind, later.known_kind = self.kind, self.known_kind
        later.name, later.namespace = self.name, self.namespace
        later.owner, later._role = self.owner, self._role
        later.unknown_paths = (*self.unknown_paths, *unknown_paths)
        later.moved = self.moved
        return later

    def child(self, data: Fields, role: str) -> Manifest:
        """An object that this one's controller makes. Messages name its `owner`, and its `role` there if it has one."""
        made = Manifest(data, self.origin, self.namespace)
        made.owner, made._role = self, role
        return made

    def __repr__(self) -> str:
        return f"<{self.title}>"

    @property
    def written(self) -> Manifest:
        """The manifest as it was read, of which this one may be a decoded copy."""
        return self._written or self

    @property
    def digest(self) -> bytes:
        """Of what it holds, wherever that is written."""
        if "digest" not in self.derived:
            self.derived["digest"] = digest_of((self.data, self.unknown_paths, self.namespace))
        digest: bytes = self.derived["digest"]
        return digest

    @property
    def title(self) -> str:
        """How messages name it: `Job research/train`."""
        if self.owner is not None:
            return f"{self.owner.title} ({self._role})" if self._role else self.owner.title
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}".rstrip()

    @property
    def metadata(self) -> Fields:
        found = self.data.get("metadata")
        return found if type(found) is dict else {}

    @property
    def from_cluster(self) -> bool:
        """Whether it was read from a cluster, as by `kubectl get`, so that the API server has accepted it already."""
        return "uid" in self.metadata

    @property
    def labels(self) -> dict[str, str]:
        found = self.metadata.get("labels")
        return found if type(found) is dict else {}

    @property
    def annotations(self) -> dict[str, str]:
        found = self.metadata.get("annotations")
        return found if type(found) is dict else {}

    @property
    def spec(self) -> Fields:
        found = self.data.get("spec")
        return found if type(found) is dict else {}

    def at(self, *path: str | int, label: str = "") -> FieldRef:
        return _new(FieldRef, (self, path, label))


class FieldRef(NamedTuple):
    """A key path in a manifest, with the words to show beside it. The path need not be written down."""

    manifest: Manifest
    path: KeyPath
    label: str = ""

    def at(self, *path: str | int, label: str = "") -> FieldRef:
        return _new(FieldRef, (self.manifest, self.path + path, label))

    @property
    def source(self) -> FieldRef:
        """Where a person wrote it: in a policy, if that set the field. Only its place counts, not its value."""
        for start, ref in reversed(self.manifest.moved):
            if self.path[: len(start)] == start:
                return ref.at(*self.path[len(start) :]).source
        return self

    @property
    def value(self) -> Any:
        value: Any = self.manifest.data
        for step in self.path:
            if type(value) is dict:
                value = value.get(step)
            elif type(value) is list and isinstance(step, int) and step < len(value):
                value = value[step]
            else:
                return None
        return value


def once_per_manifest(read: Callable[[Manifest], T]) -> Callable[[Manifest], T]:
    """Keep a reader's result on the manifest, so that a queue is read once however many jobs use it."""

    @wraps(read)
    def remembered(manifest: Manifest) -> T:
        if read not in manifest.derived:
            manifest.derived[read] = read(manifest)
        result: T = manifest.derived[read]
        return result

    return remembered


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
