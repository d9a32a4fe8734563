"""Runs the `validate` rules of a Kyverno policy on one request. A rule of a kind that is not run is counted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kqlint.cel.errors import EvalError, Undecided
from kqlint.cluster.apiserver.decode import decode_kyverno_cel
from kqlint.cluster.apiserver.kyverno.conditions import conditions_hold
from kqlint.cluster.apiserver.kyverno.matching import MALFORMED, MALFORMED_ERRORS, wildcard_matches
from kqlint.cluster.apiserver.kyverno.patterns import mismatch
from kqlint.cluster.apiserver.kyverno.rules import (
    MatchedRule,
    elements,
    enter,
    match_rule,
    rule_error,
    rules_for,
    variables_of,
)
from kqlint.cluster.apiserver.kyverno.variables import Variables, pod_spec_path
from kqlint.cluster.apiserver.plugins.pod_security_standards import standard_version, violations
from kqlint.cluster.apiserver.policy.answers import Answer, all_of, selector_matches
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy
from kqlint.cluster.apiserver.policy.enforcement import validation_notes
from kqlint.cluster.apiserver.policy.refusals import Failure, policy_reason
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap, Reason
from kqlint.model.jobs.job import entries
from kqlint.text.values import Fields, KeyPath, dig

_NOT_RUN = ("assert", "manifests")
_CEL_NOT_RUN = Gap("a Kyverno rule has `validate.cel` with parameters or placeholders, which kqlint does not run")
_EXCLUSIONS = Gap("a Kyverno rule has `validate.podSecurity` with exclusions, which kqlint does not run")
_IMAGES = Gap("a Kyverno rule verifies images, which kqlint does not do")


def run_validate_rules(bound: BoundPolicy, request: Request) -> Iterator[Reason | Gap]:
    for at in (
        rule for section in ("validate", "verifyImages") for rule in rules_for(request.kind, section, bound.policy)
    ):
        try:
            ruled = bound._replace(own_actions=("Deny",) if _is_enforced(at, request, bound.local) else ("Audit",))
            rule = match_rule(ruled, at, request)
            # A rule that refuses nothing is told of once, on the pods.
            if rule and (not rule.shown.template_path or (ruled.denies and not bound.local)):
                yield from (note for note in _run(rule) if ruled.denies or isinstance(note, Reason))
        except MALFORMED_ERRORS:
            yield MALFORMED


def _is_enforced(rule: FieldRef, request: Request, local: bool) -> bool:
    """A cluster's rule audits unless it says otherwise. A local one is enforced unless it says otherwise."""
    spec, validate = rule.manifest.spec, rule.value.get("validate") or {}
    action = validate.get("failureAction") or spec.get("validationFailureAction") or ("Enforce" if local else "Audit")
    for override in validate.get("failureActionOverrides") or spec.get("validationFailureActionOverrides") or ():
        in_namespace = any(
            wildcard_matches(each, request.namespace or "") for each in override.get("namespaces") or "*"
        )
        labels = request.view.namespace_labels(request.referrer)
        selected = selector_matches(override.get("namespaceSelector"), {} if isinstance(labels, Gap) else labels)
        if in_namespace and selected is True:
            action = override["action"]
            break
    return bool(action.lower() == "enforce")


def _run(rule: MatchedRule) -> list[Reason | Gap]:
    validate = rule.at.at("validate")
    try:
        variables, holds = enter(rule.at.value, variables_of(rule.shown))
        applies = all_of([rule.applies, holds])
        if applies is False:
            return []
        if not validate.value:
            return [_IMAGES]
        for kind in _NOT_RUN:
            if kind in validate.value:
                return [Gap(f"a Kyverno rule has `validate.{kind}`, which kqlint does not run")]
        if "cel" in validate.value:
            return _run_cel(rule, applies)
        if "podSecurity" in validate.value:
            broken = _insecure_at(validate.at("podSecurity"), rule.shown)
        else:
            broken = _broken_at(validate, rule.shown.as_json, variables, depth=0)
    except Undecided as undecided:
        return [undecided.gap]
    except EvalError as error:
        return rule_error(rule, error) if rule.bound.denies else []
    if broken is None:
        return []
    if isinstance(applies, Gap):
        return [applies]
    at, path = broken
    failure = Failure(at, _message(rule, variables), rule.shown.at(path))
    return [policy_reason(failure, rule.bound, rule.shown)]


def _insecure_at(block: FieldRef, request: Request) -> tuple[FieldRef, KeyPath] | None:
    """The first place at which the pod breaks the rule's Pod Security level."""
    level, path = block.at("level"), pod_spec_path(request.as_json)
    if path is None or level.value == "privileged":
        return None
    if level.value not in ("baseline", "restricted"):
        raise Undecided(MALFORMED)
    version = standard_version(str(block.at("version").value), request.view.target(request.referrer).kubernetes)
    template = dig(request.as_json, *path[:-1])
    pod = Pod(template.get("metadata") or {}, template["spec"], request.referrer, request.at(path[:-1]))
    first = next(violations(pod, level.value, version), None)
    if first and block.at("exclude").value:
        raise Undecided(_EXCLUSIONS)
    return (level, (*path[:-1], *first.path)) if first else None


def _run_cel(rule: MatchedRule, applies: Answer) -> list[Reason | Gap]:
    policy = _cel_policies(rule.at.manifest)[rule.at.path]
    if policy.unknown_paths or "paramKind" in policy.spec:
        return [_CEL_NOT_RUN]
    notes = list(validation_notes(rule.bound._replace(policy=policy), rule.shown, rule.shown.versions[0]))
    return [applies] if notes and isinstance(applies, Gap) else notes


@once_per_manifest
def _cel_policies(policy: Manifest) -> dict[KeyPath, Manifest]:
    """Each rule with `validate.cel` in the shape of a ValidatingAdmissionPolicy, by the rule's path."""
    policies = {}
    for rule in entries(policy.at("spec", "rules")):
        cel = rule.at("validate", "cel")
        if not cel.value:
            continue
        fields = {field: cel.at(field) for field in ("auditAnnotations", "paramKind", "variables")}
        fields |= {"validations": cel.at("expressions"), "matchConditions": rule.at("celPreconditions")}
        fields["failurePolicy"] = policy.at("spec", "failurePolicy")
        shaped = policy.with_data({"spec": {field: ref.value for field, ref in fields.items()}})
        shaped.moved = tuple((("spec", field), ref) for field, ref in fields.items())
        policies[rule.path] = decode_kyverno_cel(shaped)
    return policies


def _broken_at(block: FieldRef, value: Any, variables: Variables, depth: int) -> tuple[FieldRef, KeyPath] | None:
    """The check that `value` fails, and the place in the object, where that is known."""
    fields: Fields = block.value
    for loop in entries(block.at("foreach")):
        for turn in elements(loop.value, variables, depth):
            inner, holds = enter(loop.value, turn)
            element = inner.query("element")
            is_scoped = loop.value.get("elementScope", isinstance(element, dict))
            broken = None if holds is False else _broken_at(loop, element if is_scoped else value, inner, depth + 1)
            if broken and _decided(holds):
                return broken[0], _path_to(element, value, broken[1]) if is_scoped else broken[1]
    if "deny" in fields:
        denies = _decided(conditions_hold((fields["deny"] or {}).get("conditions"), variables))
        return (block.at("deny"), ()) if denies else None
    field = "anyPattern" if "anyPattern" in fields else "pattern"
    if field not in fields:
        return None
    patterns = variables.substituted(fields[field] if field == "anyPattern" else [fields[field]])
    results = [mismatch(value, pattern) for pattern in patterns]
    failed = [each for each in results if each and not each.skipped]
    return (block.at(field), failed[0].path) if failed and all(results) else None


def _decided(answer: Answer) -> bool:
    if isinstance(answer, Gap):
        raise Undecided(answer)
    return answer


def _path_to(element: Any, value: Any, within: KeyPath) -> KeyPath:
    """The path in `value` of a place `within` one of its own parts. Empty for an element that a query made up."""
    waiting: list[tuple[KeyPath, Any]] = [((), value)]
    for path, part in waiting:
        if part is element:
            return (*path, *within)
        if isinstance(part, dict | list):
            steps = part if isinstance(part, dict) else range(len(part))
            waiting += [((*path, step), part[step]) for step in steps]
    return ()


def _message(rule: MatchedRule, variables: Variables) -> str:
    message = rule.at.value["validate"].get("message") or f"it fails rule {rule.at.value.get('name')}"
    with suppress(EvalError):
        message = variables.substituted(message)
    return " ".join(str(message).split())
