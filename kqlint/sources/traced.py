"""Origins for objects that are put together from several places, such as a manifest and the variables in it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from kqlint.kube.manifest import Location, Manifest, Origin
from kqlint.sources.origin import FileOrigin
from kqlint.text.values import Fields, KeyPath, copied


class FieldOrigin(NamedTuple):
    """One field of another document, taken as a document of its own."""

    outer: Origin
    path: KeyPath

    @property
    def file(self) -> str:
        return self.outer.file

    @property
    def line(self) -> int:
        return self.outer.locate(self.path).span.line

    def locate(self, path: KeyPath) -> Location:
        return self.outer.locate((*self.path, *path))


def field_of(manifest: Manifest, *path: str | int) -> FieldOrigin:
    return FieldOrigin(manifest.origin, path)


class DeferredOrigin(NamedTuple):
    """An origin whose file is known, and which is only worked out when a line is asked for."""

    file: str
    resolve: Callable[[], Origin]

    @property
    def line(self) -> int:
        return self.resolve().line

    def locate(self, path: KeyPath) -> Location:
        return self.resolve().locate(path)


class SetBy(NamedTuple):
    """Where a field got its value. With a `variable`, the field's own line names that variable."""

    origin: Origin
    variable: str = ""


class PatchedOrigin(NamedTuple):
    """`base`, except for the `fields` that were set from elsewhere.

    A field that is only partly made of `variables` stays on its own line.
    """

    base: Origin
    fields: Mapping[KeyPath, SetBy]
    variables: Mapping[KeyPath, Sequence[SetBy]] = {}

    @property
    def file(self) -> str:
        return self.base.file

    @property
    def line(self) -> int:
        return self.base.line

    def locate(self, path: KeyPath) -> Location:
        prefix = next((path[:size] for size in range(len(path), 0, -1) if path[:size] in self.fields), None)
        if prefix is None:
            own = self.base.locate(path)
            places = [(each.origin.locate(()), each.variable) for each in self.variables.get(path, ())]
            inner = [variable for place, _ in places for variable in place.variables]
            return own._replace(variables=(*own.variables, *places, *inner))
        origin, variable = self.fields[prefix]
        source = origin.locate(path[len(prefix) :])
        return source.value_of(self.base.locate(path), f"`{variable}` is used here") if variable else source


class VariableUses:
    """Collects the variable behind each field while a document is filled in."""

    def __init__(self) -> None:
        self._whole: dict[KeyPath, SetBy] = {}
        self._partial: dict[KeyPath, list[SetBy]] = {}

    def add(self, path: KeyPath, variable: SetBy, is_whole_value: bool) -> None:
        if is_whole_value:
            self._whole[path] = variable
        else:
            self._partial.setdefault(path, []).append(variable)

    def over(self, base: Origin) -> Origin:
        return PatchedOrigin(base, self._whole, self._partial) if self._whole or self._partial else base


def changed(manifest: Manifest, data: Fields, origin: Origin) -> Manifest:
    """A new manifest with other data. Its namespace stays, unless the data names one."""
    result = Manifest(data, origin, manifest.namespace)
    result.unknown_paths = manifest.unknown_paths
    return result


def fresh_copy(manifest: Manifest, default_namespace: str | None = None) -> Manifest:
    """An object that is applied twice, or to two clusters, is two objects. They share their data."""
    result = Manifest(manifest.data, manifest.origin, manifest.namespace or default_namespace)
    result.unknown_paths = manifest.unknown_paths
    return result


def written_origin(origin: Origin, path: KeyPath) -> FileOrigin | None:
    """The document in which the field stands just as it is applied, if there is one."""
    if isinstance(origin, DeferredOrigin):
        return written_origin(origin.resolve(), path)
    if isinstance(origin, PatchedOrigin):
        is_patched = any(path[: len(each)] == each for each in (*origin.fields, *origin.variables))
        return None if is_patched else written_origin(origin.base, path)
    return origin if isinstance(origin, FileOrigin) else None


def with_fields(manifest: Manifest, values: Mapping[KeyPath, tuple[Any, Origin]]) -> Manifest:
    """With these fields set, each to a value that is written at an origin."""
    data = copied(manifest.data)
    for path, (value, _) in values.items():
        holder = data
        for key in map(str, path[:-1]):
            if not isinstance(holder.get(key), dict):
                holder[key] = {}
            holder = holder[key]
        holder[path[-1]] = value
    set_by = {path: SetBy(origin) for path, (_, origin) in values.items()}
    return changed(manifest, data, PatchedOrigin(manifest.origin, set_by))


def is_namespaced(manifest: Manifest) -> bool:
    return Manifest(manifest.data, manifest.origin, "default").namespace is not None


def in_namespace(manifest: Manifest, namespace: str, origin: Origin) -> Manifest:
    """As `kubectl apply --namespace` would have it: an object that names a namespace keeps it."""
    if manifest.namespace or not is_namespaced(manifest):
        return manifest
    return with_fields(manifest, {("metadata", "namespace"): (namespace, origin)})
