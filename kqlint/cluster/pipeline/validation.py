"""All of the apply gate that needs no other object: served version, schema, metadata, then the rules of the kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from kqlint.cluster.apiserver.deprecations import deprecated_pod_fields
from kqlint.cluster.apiserver.validation.object_meta import check_object_meta
from kqlint.cluster.apiserver.versions import api_notes
from kqlint.cluster.kueue.webhooks.rewriting import (
    is_dropped_by_rewriting,
    is_mended_by_rewriting,
    is_only_unreadable,
    is_operators_job,
    prepare_reading,
)
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes, Reason, is_stopped, without_guesses
from kqlint.kube.schema.validate import (
    Schema,
    check_metadata_shape,
    reasons_of,
    schema_of,
    stand_in_schema,
    walk_object,
)
from kqlint.kube.schema.walk import Reading, Walk
from kqlint.kube.served import KUEUE_GROUPS, is_builtin, lifetime
from kqlint.kube.target import Target

_UNREADABLE = "will be accepted, and its controller will fail to read it"

Rules = Callable[[Manifest, Target], Iterable[Reason]]


def validate(manifest: Manifest, target: Target) -> Notes:
    """The object is rejected if a reason stops it and has no doubt. Changes `manifest.data` as Manifest describes."""
    key = (validate, target)
    notes: Notes | None = manifest.derived.get(key)
    if notes is None:
        notes = manifest.derived[key] = without_guesses(_validate(manifest, target))
    return notes


def _validate(manifest: Manifest, target: Target) -> Notes:
    notes = api_notes(manifest, target)
    if notes and is_stopped(notes):
        return notes
    schema = schema_of(manifest.api_version, manifest.kind, target)
    if schema is None:
        return notes + _without_schema(manifest, target)
    if shape_notes := _check_shape(manifest, schema, target):
        notes += shape_notes
        if is_stopped(notes):
            return notes
    found = [*check_object_meta(manifest), *_rules_of(manifest.group)(manifest, target)]
    return (*notes, *found)


def _check_shape(manifest: Manifest, schema: Schema, target: Target) -> Notes:
    reading = prepare_reading(manifest, target) if schema.metadata else "struct"
    if target.kueue_doubt and manifest.group in KUEUE_GROUPS:
        from kqlint.cluster.kueue.validation.releases import walk_in_doubt

        walk, reasons = walk_in_doubt(manifest, schema, reading, target)
    else:
        if is_operators_job(manifest):
            walk = _walk_job(manifest, schema, reading, target)
        else:
            walk = walk_object(manifest.data, schema, reading)
        if walk.faults and reading == "rewritten":
            walk.faults = [fault for fault in walk.faults if not is_dropped_by_rewriting(fault, manifest, target)]
        reasons = reasons_of(walk, schema, manifest.at(), target) if walk.faults or walk.unknown_paths else []
    if reasons and schema.metadata:
        unreadable = {fault.path for fault in walk.faults if is_only_unreadable(fault, manifest)}
        reasons = [each.restated(_UNREADABLE).as_remark() if each.at.path in unreadable else each for each in reasons]
    for spec, trail in walk.pod_specs:
        reasons += deprecated_pod_fields(manifest, spec, trail, target)
    if not reasons:
        return ()
    notes = _as_written(reasons)
    # Past a fault that is in doubt the object is still judged. The blanks that stand in for its fields are not facts.
    manifest.unknown_paths += tuple(fault.path for fault in walk.faults if fault.keyword in ("required", "enum"))
    return notes


def _as_written(reasons: Iterable[Reason]) -> Notes:
    """Schema faults stay faults when the fields that they are about are marked as unknown for the later gates."""
    return tuple(each if each.is_guess else each._replace(despite_unknowns=True) for each in reasons)


def _walk_job(manifest: Manifest, schema: Schema, reading: Reading, target: Target) -> Walk:
    """Sets aside the faults that Kueue's webhook would mend, for `unless_rewritten`."""
    walk, mendable = walk_object(manifest.data, schema, "schema"), Walk("schema")
    mendable.faults = [fault for fault in walk.faults if is_mended_by_rewriting(fault)]
    # Beside other faults they are told at once where they are likely, so that a misspelt field stays one fault.
    is_told = len(mendable.faults) < len(walk.faults) and reading == "schema"
    if mendable.faults and not is_told:
        walk.faults = [fault for fault in walk.faults if fault not in mendable.faults]
        manifest.derived[unless_rewritten, target] = _as_written(reasons_of(mendable, schema, manifest.at(), target))
    return walk


def unless_rewritten(manifest: Manifest, target: Target) -> Notes:
    """After `validate`: what else is wrong with an operator's job, if Kueue's webhook leaves it as it is written."""
    notes: Notes = manifest.derived.get((unless_rewritten, target), ())
    return notes


def _without_schema(manifest: Manifest, target: Target) -> Notes:
    stand_in = stand_in_schema(manifest.group, manifest.known_kind, target) if manifest.known_kind else None
    if stand_in is not None:
        # The later gates read this kind, so it must have the usual shape. What does not fit is unknown, not wrong.
        walk = walk_object(manifest.data, stand_in, "struct")
        manifest.unknown_paths += (*walk.unknown_paths, *dict.fromkeys(fault.path[:1] for fault in walk.faults))
        return ()
    if lifetime(manifest.api_version, manifest.kind) is None:
        return ()
    return tuple(check_metadata_shape(manifest, target) or check_object_meta(manifest))


@cache
def _rules_of(group: str) -> Rules:
    """Imported on first use, so that a run pays only for the kinds that it meets."""
    if group == KUEUE_GROUP:
        from kqlint.cluster.kueue.validation.kinds import check_kueue_object

        return check_kueue_object
    if group in KUEUE_GROUPS:
        from kqlint.cluster.kueue.validation.configuration import check_configuration

        return check_configuration
    if group == "resource.k8s.io":
        from kqlint.cluster.apiserver.validation.devices import check_device_object

        return check_device_object
    if group == "admissionregistration.k8s.io":
        from kqlint.cluster.apiserver.policy.validation import check_policy_object

        return check_policy_object
    if is_builtin(group):
        from kqlint.cluster.apiserver.validation.builtin import check_builtin

        return check_builtin
    from kqlint.cluster.operators.crd_rules import check_job_object

    return check_job_object
