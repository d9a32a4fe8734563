"""Finds the bundled schema of a kind, and walks an object with it."""

from functools import lru_cache
from typing import NamedTuple

from kqlint.kube.kinds import GROUP_OF
from kqlint.kube.manifest import Manifest
from kqlint.kube.schema.files import META_TYPES, POD_TYPES, SchemaNode, kind_file, node_of, releases_of
from kqlint.kube.schema.walk import Reading, SchemaFault, Walk, trail_of
from kqlint.kube.served import group_of, is_builtin, lifetime, maturity, release_for, served_kinds
from kqlint.kube.target import Target, Version, show_version
from kqlint.kube.versions import parse_version
from kqlint.text.values import Fields, KeyPath

_STRUCT_FAULTS = ("unknown", "type", "format", "quantity")


class Schema(NamedTuple):
    """A kind's schema in one release. `metadata` is set for a custom resource, whose CRD leaves that to Kubernetes."""

    api_version: str
    file: str
    release: str
    root: SchemaNode
    metadata: SchemaNode | None = None

    def in_release(self, release: str) -> "Schema":
        return self._replace(release=release, root=node_of(self.file, self.root.name, release))


def other_release_doubt(kind: str) -> str:
    """The doubt about a fault that the CRD of another release of the operator may not find."""
    return f"another release of the {kind} operator may take it"


def has_schema(manifest: Manifest, target: Target) -> bool:
    return schema_of(manifest.api_version, manifest.kind, target) is not None


@lru_cache(maxsize=512)
def schema_of(api_version: str, kind: str, target: Target) -> Schema | None:
    """The schema in the target release, or else in the nearest release that has this API version."""
    file = kind_file(api_version, kind)
    if lifetime(api_version, kind) is None or not releases_of(file):
        return None
    group = group_of(api_version)
    release = _nearest(releases_of(file), release_for(group, target))
    root = node_of(file, kind, release)
    is_custom = not is_builtin(group) and "metadata" in root.properties
    return Schema(api_version, file, release, root, _object_meta(target) if is_custom else None)


def stand_in_schema(group: str, kind: str, target: Target) -> Schema | None:
    """For a version of a kind that has no schema of its own: that of the kind's most settled version."""
    versions = sorted((each for each in served_kinds() if group_of(each) == group), key=maturity, reverse=True)
    return next(filter(None, (schema_of(each, kind, target) for each in versions)), None)


def walk_object(written: Fields, schema: Schema, reading: Reading, path: KeyPath = ()) -> tuple[Fields, Walk]:
    """The decoded copy, and what was found on the way. `path` is where the object sits in its manifest."""
    walk = Walk(reading)
    trail = trail_of(path) if path else ()
    data = walk.mapping(written, schema.root, trail)
    if schema.metadata and "metadata" in data:
        walk.reading = "struct"
        data["metadata"] = walk.mapping(data["metadata"], schema.metadata, (trail, "metadata"))
    if walk.faults:
        walk.faults = [fault for fault in walk.faults if _counts(fault, fault.path[len(path) :], data, schema, reading)]
    return data, walk


def _counts(fault: SchemaFault, path: KeyPath, data: Fields, schema: Schema, reading: Reading) -> bool:
    """Whether the server would refuse it. A status is decoded but not validated, and that of a dump is trusted."""
    if path[:1] != ("status",) or "status" not in schema.root.properties:
        return True
    metadata = data.get("metadata", {})
    if "uid" in metadata or "resourceVersion" in metadata:
        return False
    return fault.keyword == "unknown" if reading == "schema" else fault.keyword in _STRUCT_FAULTS


def embedded_schema(kind: str, value: object, target: Target) -> Schema | None:
    """The schema of something within another object: a kind, or a type such as `PodSpec`."""
    if kind not in GROUP_OF:
        file = META_TYPES if kind == "ObjectMeta" else POD_TYPES
        release = _nearest(releases_of(file), target.kubernetes)
        return Schema("v1", file, release, node_of(file, kind, release))
    written = value.get("apiVersion") if isinstance(value, dict) else None
    own = schema_of(written, kind, target) if isinstance(written, str) else None
    return own or stand_in_schema(GROUP_OF[kind], kind, target)


def _object_meta(target: Target) -> SchemaNode:
    return node_of(META_TYPES, "ObjectMeta", _nearest(releases_of(META_TYPES), target.kubernetes))


def _nearest(releases: list[str], wanted: Version) -> str:
    if show_version(wanted) in releases:
        return show_version(wanted)
    newest = parse_version(releases[0])
    # The releases of an operator's kind have names, and the first is the usual one.
    return releases[0] if newest is None or wanted > newest else releases[-1]
