"""All of the apply gate that needs no other object: served version, schema, metadata, then the rules of the kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module

from kqlint.cluster.apiserver.decode import decode_kyverno_cel, decode_leniently, decode_part
from kqlint.cluster.apiserver.deprecations import deprecated_pod_fields
from kqlint.cluster.apiserver.policy.kinds import GROUP as POLICY_GROUP
from kqlint.cluster.apiserver.policy.kinds import KYVERNO_CEL_EXCEPTION, KYVERNO_MUTATING, KYVERNO_VALIDATING
from kqlint.cluster.apiserver.validation.builtin import check_builtin, defaulted
from kqlint.cluster.apiserver.validation.object_meta import check_object_meta
from kqlint.cluster.apiserver.versions import api_notes
from kqlint.cluster.kueue.validation.releases import faults_in_every_release
from kqlint.cluster.kueue.webhooks.rewriting import (
    is_dropped_by_rewriting,
    is_mended_by_rewriting,
    is_only_unreadable,
    is_operators_job,
    prepare_reading,
)
from kqlint.cluster.operators.crd_releases import fitting_schema
from kqlint.cluster.operators.registry import admit_by, operator_of
from kqlint.cluster.view import Decoded
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes, Reason, is_stopped, without_guesses
from kqlint.kube.schema.reasons import describe
from kqlint.kube.schema.validate import Schema, schema_of, stand_in_schema, walk_object
from kqlint.kube.schema.walk import Reading, SchemaFault
from kqlint.kube.served import KUEUE_GROUPS, is_builtin, lifetime
from kqlint.kube.target import Target

_UNREADABLE = "will be accepted, and its controller will fail to read it"

_GroupCheck = Callable[[Manifest, Target], Iterable[Reason]]
# The module and function for each API group with rules of its own. A module is imported when its group is first met.
_GROUP_CHECKS = {
    **dict.fromkeys(KUEUE_GROUPS, ("kueue.validation.configuration", "check_configuration")),
    KUEUE_GROUP: ("kueue.validation.kinds", "check_kueue_object"),
    POLICY_GROUP: ("apiserver.policy.validation", "check_policy_object"),
    "resource.k8s.io": ("apiserver.validation.devices", "check_device_object"),
}


def validate(manifest: Manifest, target: Target) -> Decoded:
    """Decodes and validates the manifest as it was written. It is rejected if a reason stops it and has no doubt."""
    written = manifest.written
    key = (validate, target)
    decoded: Decoded | None = written.derived.get(key)
    if decoded is None:
        decoded = written.derived[key] = decode_and_validate(written, target)
    return decoded


def decode_and_validate(undecoded: Manifest, target: Target) -> Decoded:
    """As `validate`, for a manifest that a policy may have changed since it was written."""
    manifest, notes, unless_rewritten = _validate(undecoded, target)
    return Decoded(manifest, without_guesses(notes), unless_rewritten)


def _validate(written: Manifest, target: Target) -> Decoded:
    notes = api_notes(written, target)
    if is_stopped(notes):
        return Decoded(written, notes)
    schema = schema_of(written.api_version, written.kind, target)
    if schema is None:
        manifest, shape_notes, _ = _decode_without_schema(written, target)
        return Decoded(manifest, notes + shape_notes)
    schema, release_notes = fitting_schema(written, schema, target)
    operator = operator_of(written)
    manifest, shape_notes, unless_rewritten = _decode(written, schema, target, bool(operator and operator.rewrites))
    notes += release_notes + shape_notes
    if is_stopped(notes):
        return Decoded(manifest, notes)
    found: Notes = tuple(check_object_meta(manifest))
    manifest = defaulted(manifest)
    if operator:
        manifest, operator_notes, _ = admit_by(operator, manifest, target)
        return Decoded(manifest, notes + found + operator_notes, unless_rewritten)
    found += tuple(_check_kind(manifest, target))
    return Decoded(manifest, notes + found, unless_rewritten)


def _decode(written: Manifest, schema: Schema, target: Target, rewritten_by_operator: bool) -> Decoded:
    reading: Reading = prepare_reading(written, target) if schema.metadata else "struct"
    if rewritten_by_operator:
        reading = "rewritten"
    is_release_in_doubt = bool(target.kueue_doubt) and written.group in KUEUE_GROUPS
    may_be_rewritten = is_operators_job(written) and not rewritten_by_operator
    data, walk = walk_object(written.data, schema, "schema" if may_be_rewritten else reading)
    manifest = written.with_data(data, walk.unknown_paths)
    faults = walk.faults
    mendable = _mendable(faults, reading) if may_be_rewritten else []
    if mendable:
        faults = [fault for fault in faults if fault not in mendable]
    if faults and reading == "rewritten" and not is_release_in_doubt:
        faults = [fault for fault in faults if not is_dropped_by_rewriting(fault, manifest, target)]
    certain = faults_in_every_release(written, schema, faults) if is_release_in_doubt else faults
    reasons = _describe(faults, certain, schema, manifest, target) if faults else []
    for spec, trail in walk.pod_specs:
        reasons += deprecated_pod_fields(manifest, spec, trail, target)
    unless_rewritten = tuple(describe(mendable, schema, manifest.at(), target))
    # The object is still judged after a fault that is in doubt. The blanks that stand in for its fields are unknown.
    blanks = [fault.path for fault in faults if fault.keyword in ("required", "enum")]
    return Decoded(manifest.with_data(data, blanks) if blanks else manifest, tuple(reasons), unless_rewritten)


def _mendable(faults: list[SchemaFault], reading: Reading) -> list[SchemaFault]:
    """The faults of an operator's job that are left to depend on whether Kueue's webhook rewrites it."""
    mendable = [fault for fault in faults if is_mended_by_rewriting(fault)]
    # With other faults, and no rewriting likely, all are reported together, so that a misspelt field stays one fault.
    if len(mendable) < len(faults) and reading == "schema":
        return []
    return mendable


def _describe(
    faults: list[SchemaFault], certain: list[SchemaFault], schema: Schema, manifest: Manifest, target: Target
) -> list[Reason]:
    """A fault that is not `certain` holds only in some releases of Kueue."""
    reasons = describe(certain, schema, manifest.at(), target)
    if len(certain) < len(faults):
        uncertain = [fault for fault in faults if fault not in certain]
        reasons += [each.doubted(target.kueue_doubt) for each in describe(uncertain, schema, manifest.at(), target)]
    if not schema.metadata:
        return reasons
    unreadable = {fault.path for fault in faults if is_only_unreadable(fault, manifest)}
    return [each.restated(_UNREADABLE).as_remark() if each.at.path in unreadable else each for each in reasons]


def _decode_without_schema(written: Manifest, target: Target) -> Decoded:
    if written.known_kind in (*KYVERNO_VALIDATING, *KYVERNO_MUTATING, KYVERNO_CEL_EXCEPTION):
        return Decoded(decode_kyverno_cel(written))
    stand_in = stand_in_schema(written.group, written.known_kind, target) if written.known_kind else None
    if stand_in is not None:
        # The later gates read this kind, so it must have the usual shape.
        return Decoded(decode_leniently(written, stand_in))
    if lifetime(written.api_version, written.kind) is None:
        return Decoded(written)
    manifest, notes, _ = decode_part(written, ("metadata",), "ObjectMeta", target)
    return Decoded(manifest, notes or tuple(check_object_meta(manifest)))


def _check_kind(manifest: Manifest, target: Target) -> Iterable[Reason]:
    if manifest.group in _GROUP_CHECKS:
        return _check_of_group(manifest.group)(manifest, target)
    if is_builtin(manifest.group):
        return check_builtin(manifest, target)
    return ()


@cache
def _check_of_group(group: str) -> _GroupCheck:
    module, function = _GROUP_CHECKS[group]
    check: _GroupCheck = getattr(import_module(f"kqlint.cluster.{module}"), function)
    return check
