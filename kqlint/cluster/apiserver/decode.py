"""Decodes an object, or a part of one, by its schema. The result is a new Manifest: the input is never edited."""

from kqlint.cluster.apiserver.policy.kinds import GROUP, KYVERNO_MUTATING, MUTATING_POLICY, POLICY
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import Manifest
from kqlint.kube.schema.reasons import describe
from kqlint.kube.schema.validate import Schema, embedded_schema, stand_in_schema, walk_object
from kqlint.kube.schema.walk import SchemaFault
from kqlint.kube.target import Target
from kqlint.text.values import KeyPath, Placeholder, with_value


def decode_part(manifest: Manifest, path: KeyPath, kind: str, target: Target) -> Decoded:
    """The manifest with the value at `path` decoded as `kind`, which may also be a type such as `PodSpec`."""
    written = manifest.at(*path).value
    schema = embedded_schema(kind, written, target)
    if schema is None or written is None or type(written) is Placeholder:
        return Decoded(manifest)
    if isinstance(written, dict):
        part, walk = walk_object(written, schema, "schema" if schema.metadata else "struct", path)
        manifest = manifest.with_data(with_value(manifest.data, path, part), walk.unknown_paths)
        faults = walk.faults
    else:
        faults = [SchemaFault("type", path, schema.root, written)]
    return Decoded(manifest, tuple(describe(faults, schema, manifest.at(*path), target)))


def decode_leniently(manifest: Manifest, stand_in: Schema) -> Manifest:
    """Decodes by the schema of another API version. A top-level field that does not fit is unknown, not wrong."""
    data, walk = walk_object(manifest.data, stand_in, "struct")
    misfits = dict.fromkeys(fault.path[:1] for fault in walk.faults)
    return manifest.with_data(data, (*walk.unknown_paths, *misfits))


def decode_kyverno_cel(manifest: Manifest) -> Manifest:
    """Kyverno's CEL kinds extend Kubernetes' own. Only the fields in common are decoded; a misfit there is unknown."""
    kind = MUTATING_POLICY if manifest.known_kind in KYVERNO_MUTATING else POLICY
    schema = stand_in_schema(GROUP, kind, Target())
    assert schema is not None
    data, walk = walk_object(manifest.data, schema, "struct")
    misfits = [fault.path for fault in walk.faults if fault.keyword != "unknown" and fault.path[0] == "spec"]
    return manifest.with_data(data, (*walk.unknown_paths, *misfits))
