"""Tolerations, taints, affinity and spread: whether they are well formed, not whether a node meets them."""

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    LABEL_KEY,
    LABEL_VALUE,
    OBJECT_NAME,
    Check,
    Rule,
    between,
    each,
    entries,
    even_if_empty,
    one_of,
    shape,
    shared,
)
from kqlint.kube.metadata import check_label_selector
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"

_SPREAD_KEYS_MERGED_SINCE = (1, 34)
_EFFECT = one_of("NoSchedule PreferNoSchedule NoExecute")
_WEIGHT = between(1, 100)
_SELECTOR = shared(check_label_selector)


def _check_toleration(toleration: Fields, path: KeyPath, check: Check) -> None:
    operator, effect = toleration.get("operator") or "Equal", toleration.get("effect") or ""
    if operator == "Equal" and not toleration.get("key"):
        why = "a toleration with no key must have operator Exists"
        help = "add the taint's key, or use Exists to tolerate every taint"
        check.refuse("invalid-toleration", (*path, "operator"), why, help, check.at(*path, "key"))
    if operator == "Exists" and toleration.get("value"):
        why = "a toleration with operator Exists cannot have a value"
        check.refuse("invalid-toleration", (*path, "value"), why, "remove the value, or use operator Equal")
    elif toleration.get("value"):
        LABEL_VALUE(toleration["value"], (*path, "value"), check)
    if "tolerationSeconds" in toleration and effect != "NoExecute" and type(effect) is not Placeholder:
        why = "tolerationSeconds goes only with effect NoExecute"
        check.refuse("invalid-toleration", (*path, "tolerationSeconds"), why, "remove it, or set effect NoExecute")


def check_taints(taints: list[Fields], path: KeyPath, check: Check) -> None:
    each(shape(required="key effect", key=LABEL_KEY, value=LABEL_VALUE, effect=_EFFECT))(taints, path, check)
    pairs = (((*path, index, "key"), f"{taint.get('key')}:{taint.get('effect')}") for index, taint in enumerate(taints))
    check.distinct(pairs, "the taint")


def _value_counts(counts: dict[str, str]) -> Rule:
    """Across a selector's requirement: how many values each operator takes, as "none", "one" or "some"."""
    wording = {"none": "no values", "one": "exactly one value", "some": "at least one value"}

    def check_count(requirement: Fields, path: KeyPath, check: Check) -> None:
        operator, given = requirement.get("operator", ""), len(requirement.get("values") or ())
        wanted = counts.get(operator)
        if wanted and not {"none": given == 0, "one": given == 1, "some": given > 0}[wanted]:
            why = f"operator {operator} takes {wording[wanted]} here, and has {given}"
            check.refuse(
                "invalid-selector", (*path, "values"), why, f"give it {wording[wanted]}, or change the operator"
            )

    return check_count


SET_OPERATORS = {"In": "some", "NotIn": "some", "Exists": "none", "DoesNotExist": "none"}


def requirement(counts: dict[str, str], subject: str = "key", **by_field: Rule) -> Rule:
    return shape(_value_counts(counts), required=f"{subject} operator", operator=one_of(" ".join(counts)), **by_field)


def _node_term(**values: Rule) -> Rule:
    by_label = requirement(SET_OPERATORS | {"Gt": "one", "Lt": "one"}, "key", key=LABEL_KEY, **values)
    by_name = requirement({"In": "one", "NotIn": "one"}, key=one_of("metadata.name"), values=each(OBJECT_NAME))
    return shape(matchExpressions=each(by_label), matchFields=each(by_name))


def _check_label_keys(term: Fields, path: KeyPath, check: Check) -> None:
    for field in ("matchLabelKeys", "mismatchLabelKeys"):
        if term.get(field) and "labelSelector" not in term:
            check.require((*path, "labelSelector"), field)
    for key_path, key in entries(term, "mismatchLabelKeys", path):
        if key in (term.get("matchLabelKeys") or ()):
            check.invalid(key_path, key, "is in matchLabelKeys too", "keep it in one of the two lists")


def _check_spread(constraint: Fields, path: KeyPath, check: Check) -> None:
    if "minDomains" in constraint and constraint.get("whenUnsatisfiable") == "ScheduleAnyway":
        check.forbid((*path, "minDomains"), "unless whenUnsatisfiable is DoNotSchedule")
    if check.version < _SPREAD_KEYS_MERGED_SINCE:
        _check_keys_are_new(constraint, None, path, check)


def _check_keys_are_new(term: Fields, labels: Fields | None, path: KeyPath, check: Check) -> None:
    selected = set(dig(term, "labelSelector", "matchLabels") or ())
    selected.update(each.get("key") for each in dig(term, "labelSelector", "matchExpressions") or ())
    for key_path, key in entries(term, "matchLabelKeys", path):
        if key in selected and (labels is None or key in labels):
            check.invalid(key_path, key, "is in the labelSelector too", "keep it in one of the two")


def check_merged_label_keys(check: Check) -> None:
    """In a real pod, each of matchLabelKeys that the pod has as a label joins the selector, which must not have it."""
    terms = list(entries(check.spec, "topologySpreadConstraints", ("spec",)))
    for kind in ("podAffinity", "podAntiAffinity"):
        affinity, path = dig(check.spec, "affinity", kind) or {}, ("spec", "affinity", kind)
        terms += entries(affinity, REQUIRED, path)
        terms += [
            ((*at, "podAffinityTerm"), each.get("podAffinityTerm") or {})
            for at, each in entries(affinity, PREFERRED, path)
        ]
    for term_path, term in terms:
        _check_keys_are_new(term, check.metadata.get("labels") or {}, term_path, check)


_NODE_POLICY = even_if_empty(one_of("Honor Ignore"))
_SPREAD = shape(
    _check_spread,
    _check_label_keys,
    required="maxSkew topologyKey whenUnsatisfiable",
    maxSkew=between(1),
    minDomains=between(1),
    whenUnsatisfiable=one_of("DoNotSchedule ScheduleAnyway"),
    nodeAffinityPolicy=_NODE_POLICY,
    nodeTaintsPolicy=_NODE_POLICY,
    labelSelector=_SELECTOR,
    matchLabelKeys=each(LABEL_KEY),
)


def check_spread_constraints(constraints: list[Fields], path: KeyPath, check: Check) -> None:
    each(_SPREAD)(constraints, path, check)
    pairs = [
        ((*path, index, "topologyKey"), f"{constraint.get('topologyKey')}, {constraint.get('whenUnsatisfiable')}")
        for index, constraint in enumerate(constraints)
    ]
    check.distinct(pairs, "the spread constraint")


def _both(required: Rule, preferred: Rule) -> Rule:
    return shape(required="", **{REQUIRED: required, PREFERRED: each(preferred)})


_POD_TERM = shape(
    _check_label_keys,
    required="topologyKey",
    topologyKey=LABEL_KEY,
    labelSelector=_SELECTOR,
    namespaceSelector=_SELECTOR,
    namespaces=each(DNS_LABEL),
    matchLabelKeys=each(LABEL_KEY),
    mismatchLabelKeys=each(LABEL_KEY),
)
_POD_AFFINITY = _both(
    each(_POD_TERM), shape(required="weight podAffinityTerm", weight=_WEIGHT, podAffinityTerm=_POD_TERM)
)
NODE_SELECTOR = shape(required="nodeSelectorTerms", nodeSelectorTerms=each(_node_term(values=each(LABEL_VALUE))))
_NODE_AFFINITY = _both(
    NODE_SELECTOR,
    shape(required="weight", weight=_WEIGHT, preference=_node_term()),
)

AFFINITY = shape(nodeAffinity=_NODE_AFFINITY, podAffinity=_POD_AFFINITY, podAntiAffinity=_POD_AFFINITY)
TOLERATIONS = each(shape(_check_toleration, key=LABEL_KEY, operator=one_of("Equal Exists"), effect=_EFFECT))
