"""Which rules of the Kyverno policies in view apply to a request, the rules derived for pod controllers among them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.cel.errors import EvalError, Undecided
from kqlint.cluster.apiserver.kyverno.conditions import conditions_hold
from kqlint.cluster.apiserver.kyverno.matching import (
    MALFORMED_ERRORS,
    TriggerResource,
    block_matches,
    descriptions,
    parse_kind,
    rule_matches,
    wildcard_matches,
)
from kqlint.cluster.apiserver.kyverno.variables import UNKNOWN_VARIABLE, Variables
from kqlint.cluster.apiserver.policy.answers import Answer, all_of, any_of, negated
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy
from kqlint.cluster.apiserver.policy.kinds import KYVERNO_AUTOGEN, KYVERNO_EXCEPTION
from kqlint.cluster.apiserver.policy.refusals import KYVERNO_DOUBT, Failure, policy_reason
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Reason
from kqlint.model.jobs.job import entries
from kqlint.text.values import Fields, Placeholder, dig

_CONTROLLERS = ("CronJob", "DaemonSet", "Deployment", "Job", "ReplicaSet", "StatefulSet")
_MOST_ELEMENTS = 1000


class MatchedRule(NamedTuple):
    """A rule that may apply. `shown` is the request or, for a derived rule, its pod template."""

    bound: BoundPolicy
    at: FieldRef
    shown: Request
    applies: Answer

    @property
    def title(self) -> str:
        return f"rule {self.at.value.get('name')} of {self.bound.policy.title}"


def rules_for(kind: str, section: str, policy: Manifest) -> list[FieldRef]:
    """The rules with a section such as `mutate` that may match this kind. A cluster has many, and few match."""
    known = _rules_by_kind(policy)
    if (kind, section) not in known:
        rules = (rule for rule in entries(policy.at("spec", "rules")) if rule.at(section).value)
        known[kind, section] = [rule for rule in rules if _may_match_kind(rule, kind)]
    return known[kind, section]


@once_per_manifest
def _rules_by_kind(policy: Manifest) -> dict[tuple[str, str], list[FieldRef]]:
    return {}


def _may_match_kind(rule: FieldRef, kind: str) -> bool:
    try:
        selectors = [each for block in descriptions(rule.value["match"]) for each in block.get("kinds") or ()]
        named = [parse_kind(selector)[2] for selector in selectors]
    except MALFORMED_ERRORS:
        return True
    if not named or Placeholder in map(type, selectors):
        return True
    return any(wildcard_matches(each, kind) or (each == "Pod" and kind in _CONTROLLERS) for each in named)


def match_rule(bound: BoundPolicy, rule: FieldRef, request: Request) -> MatchedRule | None:
    """By `match`, `exclude` and the exceptions in view. The preconditions are still to be tested."""
    shown, name = request, str(rule.value.get("name"))
    applies = rule_matches(rule.value, resource_of(request))
    if applies is False and request.template and request.kind in _derived_for(bound.policy):
        shown, name = request.template, f"autogen-{'cronjob-' if request.kind == 'CronJob' else ''}{name}"
        applies = rule_matches(rule.value, resource_of(shown))
    if applies is not False:
        is_whole = not bound.policy.unknown_paths
        applies = all_of([applies, is_whole or PLACEHOLDER_GAP, negated(_is_exempt(bound.policy, name, request))])
    return None if applies is False else MatchedRule(bound, rule, shown, applies)


def resource_of(request: Request) -> TriggerResource:
    namespace = request.namespace if request.is_namespaced else ""
    labels = request.view.namespace_labels(request.referrer) if request.is_namespaced else {}
    return TriggerResource(request.header, namespace, labels, request.operation)


def variables_of(request: Request) -> Variables:
    def look_up(kind: str, name: str, namespace: str | None) -> Fields | None:
        if Placeholder in (type(name), type(namespace)):
            return None
        found = request.view.peek(kind, name, request.referrer, namespace)
        return found.data if found else None

    controller = request.controller.as_json if request.controller else None
    return Variables.of(resource_of(request)._replace(body=request.as_json), look_up, controller)


def enter(block: Fields, variables: Variables) -> tuple[Variables, Answer]:
    """The variables within a rule or a `foreach` entry, and whether its preconditions hold."""
    variables = variables.with_context(block.get("context"))
    return variables, conditions_hold(block.get("preconditions"), variables)


def elements(loop: Fields, variables: Variables, depth: int) -> Iterator[Variables]:
    """The variables for each turn of a `foreach` entry. Raises Undecided."""
    expression = str(loop["list"]).strip()
    try:
        listed: Any = variables.substituted(expression)
        listed = variables.query(listed) if type(listed) is str else listed
    except EvalError:
        return
    items = list(enumerate(listed if isinstance(listed, list) else [listed]))
    if type(listed) is Placeholder or len(items) > _MOST_ELEMENTS:
        raise Undecided(UNKNOWN_VARIABLE)
    for index, item in reversed(items) if loop.get("order") == "Descending" else items:
        names = {"element": item, "elementIndex": index, f"element{depth}": item, f"elementIndex{depth}": index}
        if item is not None:
            yield variables.with_names(**names)


def rule_error(rule: MatchedRule, error: EvalError) -> list[Reason | Gap]:
    """A rule that fails refuses the request, unless its policy's failurePolicy is Ignore."""
    if not rule.bound.fails_closed:
        return []
    if isinstance(rule.applies, Gap):
        return [rule.applies]
    help = "set what the rule reads or patches, or give the variable a default, as in `{{ path || '' }}`"
    failure = Failure(rule.at.at("name"), error.message, None, is_error=True, help=help)
    return [policy_reason(failure, rule.bound, rule.shown).doubted(KYVERNO_DOUBT)]


def _is_exempt(policy: Manifest, rule_name: str, request: Request) -> Answer:
    policy_name = f"{policy.namespace}/{policy.name}" if policy.namespace else policy.name
    answers = []
    for exception in request.view.every(KYVERNO_EXCEPTION, request.referrer).items:
        spec = exception.spec
        named = [each for each in spec.get("exceptions") or () if each.get("policyName") == policy_name]
        if any(wildcard_matches(name, rule_name) for each in named for name in each.get("ruleNames") or ()):
            matches = block_matches(spec.get("match") or {}, resource_of(request))
            answers.append(
                matches and all_of([matches, conditions_hold(spec.get("conditions"), variables_of(request))])
            )
    return any_of(answers)


@once_per_manifest
def _derived_for(policy: Manifest) -> tuple[str, ...]:
    """The controllers whose templates get the policy's rules on Pods. One rule that cannot be moved there stops all."""
    for rule in policy.spec.get("rules") or ():
        mutations = [rule.get("mutate") or {}, *(dig(rule, "mutate", "foreach") or ())]
        if rule.get("generate") or any(each.get("patchesJson6902") for each in mutations):
            return ()
        for each in (*descriptions(rule.get("match") or {}), *descriptions(rule.get("exclude") or {})):
            kinds = [parse_kind(kind)[2] for kind in each.get("kinds") or ()]
            if any(map(each.get, ("name", "names", "selector", "annotations"))) or ("Pod" in kinds and len(kinds) > 1):
                return ()
    wanted = policy.annotations.get(KYVERNO_AUTOGEN, "all")
    return _CONTROLLERS if wanted == "all" else tuple(wanted.split(","))
