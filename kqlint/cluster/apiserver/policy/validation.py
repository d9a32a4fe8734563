"""What the API server requires of a validating or mutating admission policy, and of its bindings."""

import re
from collections.abc import Callable, Iterator, Sequence

from kqlint.cel.errors import CompileError, UndeclaredName
from kqlint.cel.literals import is_identifier
from kqlint.cluster.apiserver.policy.kinds import BINDING, MUTATING_POLICY, POLICY
from kqlint.cluster.apiserver.policy.programs import PATCH_TYPES, Programs, entries
from kqlint.kube import names
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import check_label_selector, refusal
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.text.values import show_path
from kqlint.text.words import listed

_MOST_ENTRIES = {"matchConditions": 64, "auditAnnotations": 20}
_LONGEST_AUDIT_EXPRESSION = 5 * 1024
_HINTS = {
    "params": "set spec.paramKind to the kind of object that holds the parameters",
    "variables": "a match condition cannot read variables: repeat the variable's expression here",
}


def check_policy_object(manifest: Manifest, target: Target) -> Iterator[Reason]:
    spec = manifest.at("spec")
    if manifest.kind.endswith("Binding"):
        yield from _check_binding(spec)
        return
    yield from _check_policy(spec)
    yield from (_not_compiled(at, error) for at, error in Programs(manifest, target.kubernetes).faults)


def _not_compiled(at: FieldRef, error: CompileError) -> Reason:
    hint = _HINTS.get(error.name, error.help) if isinstance(error, UndeclaredName) else error.help
    why = f"{show_path(at.path[1:])} {error.message}"
    return refusal("policy-does-not-compile", at, why, hint or "correct the expression")


def _check_policy(spec: FieldRef) -> Iterator[Reason]:
    fields = spec.value or {}
    yield from _one_of(spec.at("failurePolicy"), "Fail", "Ignore")
    yield from _required(spec.at("matchConstraints", "resourceRules"))
    yield from _check_match(spec.at("matchConstraints"))
    if "paramKind" in fields:
        yield from _valid(spec.at("paramKind", "apiVersion"), _api_version_fault)
        yield from _valid(spec.at("paramKind", "kind"), lambda kind: names.dns1035_label_fault(kind.lower()))
    if spec.manifest.known_kind == MUTATING_POLICY:
        yield from _check_mutations(spec)
    elif not fields.get("auditAnnotations"):
        yield from _required(spec.at("validations"))
    for field, most in _MOST_ENTRIES.items():
        if len(fields.get(field) or ()) > most:
            yield refusal("invalid-value", spec.at(field), f"it has more than {most} {field}", "split the policy")
    for condition in entries(spec.at("matchConditions")):
        yield from _valid(condition.at("name"), names.qualified_name_fault)
    for variable in entries(spec.at("variables")):
        yield from _valid(variable.at("name"), lambda name: None if is_identifier(name) else "is no CEL identifier")
    for validation in entries(spec.at("validations")):
        yield from _one_of(validation.at("reason"), "Forbidden", "Invalid", "RequestEntityTooLarge")
        if validation.value.get("message"):
            yield from _valid(validation.at("message"), _message_fault)
    for audit in entries(spec.at("auditAnnotations")):
        yield from _valid(audit.at("key"), lambda key: names.qualified_name_fault(f"{spec.manifest.name}/{key}"))
        if len(audit.value.get("valueExpression", "").strip()) > _LONGEST_AUDIT_EXPRESSION:
            why = f"valueExpression is longer than {_LONGEST_AUDIT_EXPRESSION} bytes"
            yield refusal("invalid-value", audit.at("valueExpression"), why, "move parts of it to variables")
    for field, key in (("matchConditions", "name"), ("auditAnnotations", "key")):
        yield from _distinct([entry.at(key) for entry in entries(spec.at(field))])


def _check_mutations(spec: FieldRef) -> Iterator[Reason]:
    yield from _required(spec.at("reinvocationPolicy"))
    yield from _one_of(spec.at("reinvocationPolicy"), "Never", "IfNeeded")
    yield from _required(spec.at("mutations"))
    for mutation in entries(spec.at("mutations")):
        patch_type = mutation.at("patchType")
        yield from _one_of(patch_type, *PATCH_TYPES)
        for name, (field, _) in PATCH_TYPES.items() if patch_type.value in PATCH_TYPES else ():
            if name == patch_type.value and field not in mutation.value:
                yield from _required(mutation.at(field))
            elif name != patch_type.value and field in mutation.value:
                why = f"{field} cannot be set when patchType is {patch_type.value}"
                yield refusal("conflicting-fields", mutation.at(field), why, f"remove {field}")


def _check_binding(spec: FieldRef) -> Iterator[Reason]:
    yield from _valid(spec.at("policyName"), names.dns_subdomain_fault)
    yield from _check_match(spec.at("matchResources"))
    if spec.at("paramRef").value is not None:
        yield from _check_param_ref(spec.at("paramRef"))
    if spec.manifest.known_kind == BINDING:
        yield from _check_actions(spec.at("validationActions"))


def _check_actions(actions: FieldRef) -> Iterator[Reason]:
    yield from _required(actions)
    yield from _distinct(entries(actions))
    for action in entries(actions):
        yield from _one_of(action, "Deny", "Warn", "Audit")
    if {"Deny", "Warn"} <= set(actions.value or ()):
        yield refusal("conflicting-fields", actions, "validationActions has both Deny and Warn", "keep one of them")


def _check_param_ref(ref: FieldRef) -> Iterator[Reason]:
    if bool(ref.value.get("name")) == ("selector" in ref.value):
        rule = "conflicting-fields" if "selector" in ref.value else "missing-field"
        yield refusal(rule, ref, "paramRef needs exactly one of name and selector", "give one of them")
    elif "selector" in ref.value:
        yield from check_label_selector(ref.at("selector"))
    else:
        yield from _valid(ref.at("name"), names.path_segment_fault)
    yield from _required(ref.at("parameterNotFoundAction"))
    yield from _one_of(ref.at("parameterNotFoundAction"), "Allow", "Deny")


def _check_match(match: FieldRef) -> Iterator[Reason]:
    yield from _one_of(match.at("matchPolicy"), "Equivalent", "Exact")
    yield from check_label_selector(match.at("namespaceSelector"))
    yield from check_label_selector(match.at("objectSelector"))
    for rule in (*entries(match.at("resourceRules")), *entries(match.at("excludeResourceRules"))):
        yield from _check_rule(rule)


def _check_rule(rule: FieldRef) -> Iterator[Reason]:
    for field in ("apiGroups", "apiVersions", "operations"):
        values = rule.at(field)
        yield from _required(values)
        if "*" in (values.value or ()) and len(values.value) > 1:
            yield refusal("invalid-value", values, f"{field} has other entries beside *", "keep * alone, or remove it")
    yield from _required(rule.at("resources"))
    yield from _one_of(rule.at("scope"), "Cluster", "Namespaced", "*")
    deleting = ("DELETE",) if rule.manifest.known_kind in (POLICY, BINDING) else ()
    for operation in entries(rule.at("operations")):
        yield from _one_of(operation, "CREATE", "UPDATE", *deleting, "CONNECT", "*")
    for entry in (*entries(rule.at("apiVersions")), *entries(rule.at("resources"))):
        yield from _required(entry)
    for name in entries(rule.at("resourceNames")):
        yield from _valid(name, names.path_segment_fault) if name.value else ()
    yield from _distinct(entries(rule.at("resourceNames")))
    resources = rule.value.get("resources") or ()
    for index, resource in enumerate(resources):
        if wildcard := _covering_wildcard(resources, index):
            why = f"resources has {resource} beside {wildcard}, which covers it"
            yield refusal("invalid-value", rule.at("resources", index), why, f"remove {resource}")


def _covering_wildcard(resources: Sequence[str], index: int) -> str | None:
    """The API server notices only some overlaps, and which ones depends on their order."""
    name, slash, part = resources[index].partition("/")
    if "*/*" in resources and index != resources.index("*/*"):
        return "*/*"
    if slash:
        return next((wildcard for wildcard in (f"{name}/*", f"*/{part}") if wildcard in resources[:index]), None)
    is_last_plain = all("/" in later for later in resources[index + 1 :])
    return "*" if is_last_plain and name != "*" and "*" in resources else None


def _api_version_fault(api_version: str) -> str | None:
    group, _, version = api_version.rpartition("/")
    is_valid = not names.dns1035_label_fault(version) and not (group and names.dns_subdomain_fault(group))
    return None if is_valid else "is not of the form v1 or group/v1"


def _message_fault(message: str) -> str | None:
    return None if re.fullmatch(r"[^\r\n]+", message.strip()) else "must be one line of text"


def _required(at: FieldRef) -> Iterator[Reason]:
    if not at.value:
        yield refusal("missing-field", at, f"{show_path(at.path[1:])} is missing or empty", "fill it in")


def _valid(at: FieldRef, fault_of: Callable[[str], str | None]) -> Iterator[Reason]:
    yield from _required(at)
    if at.value and (fault := fault_of(at.value)):
        yield refusal("invalid-value", at, f"{show_path(at.path[1:])} {fault}", "correct it")


def _one_of(at: FieldRef, *allowed: str) -> Iterator[Reason]:
    if at.value is not None and at.value not in allowed:
        why = f"{show_path(at.path[1:])} cannot be {at.value or 'empty'}"
        yield refusal("invalid-value", at, why, f"use {listed(allowed, 'or')}")


def _distinct(refs: list[FieldRef]) -> Iterator[Reason]:
    first: dict[str, FieldRef] = {}
    for ref in refs:
        if ref.value and (earlier := first.setdefault(ref.value, ref)) is not ref:
            why = f"{ref.value} is listed twice"
            yield refusal("duplicate-entry", ref, why, "remove or rename one", earlier.at(label="first here"))
