"""Whether a rule's `match` and `exclude` take in an object. The answer is yes, no, or a Gap."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from kqlint.cluster.apiserver.policy.answers import Answer, all_of, any_of, negated, selector_matches
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.text.values import Fields, Placeholder

# Kyverno's policies have no bundled schema, so a field of the wrong type shows as one of these errors.
MALFORMED_ERRORS = (AttributeError, LookupError, TypeError, ValueError)
MALFORMED = Gap("a Kyverno rule is malformed, so it is not run")

_WHO_ASKS = Gap("a policy depends on who applies an object, or on what they may do")
_NO_NAMESPACE = Gap("a policy reads the namespace of an object that names none", "pass `--namespace`")
_USER_FIELDS = ("roles", "clusterRoles", "subjects")
_VERSION = r"v\d+((alpha|beta)\d+)?|\*"


class TriggerResource(NamedTuple):
    """What a rule can match on. `namespace` is "" for a cluster-scoped kind, and None where it is unknown."""

    body: Fields
    namespace: str | None
    namespace_labels: dict[str, str] | Gap
    operation: str = "CREATE"


def wildcard_matches(pattern: str, text: str) -> bool:
    """Only `*` and `?` are special."""
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def rule_matches(rule: Fields, resource: TriggerResource) -> Answer:
    matches = block_matches(rule.get("match") or {}, resource)
    if matches is False:
        return False
    return all_of([matches, negated(block_matches(rule.get("exclude") or {}, resource))])


def block_matches(block: Fields, resource: TriggerResource) -> Answer:
    if block.get("any"):
        return any_of(_filter_matches(each, resource) for each in block["any"])
    return all_of(_filter_matches(each, resource) for each in block.get("all") or [block])


def descriptions(block: Fields) -> list[Fields]:
    """Every `resources` of a `match` or `exclude`."""
    return [each.get("resources") or {} for each in (block, *(block.get("any") or ()), *(block.get("all") or ()))]


def parse_kind(selector: str) -> tuple[str, str, str, str]:
    """`Job`, `v1/Pod`, `batch/v1/Job` or `Pod/status` as group, version, kind and subresource."""
    *parts, last = selector.split("/")
    parts += last.split(".")
    if len(parts) == 1 or parts == ["*", "*"]:
        return "*", "*", parts[0], ""
    if re.fullmatch(_VERSION, parts[0]) and not (len(parts) == 2 and parts[1].islower()):
        parts = ["*", *parts]
    elif len(parts) == 2:
        parts = ["*", "*", *parts]
    group, version, kind, subresource, *_ = (*parts, "")
    return group, version, kind, subresource


def _filter_matches(entry: Fields, resource: TriggerResource) -> Answer:
    description = entry.get("resources") or {}
    names_users = any(map(entry.get, _USER_FIELDS))
    if not any(description.values()) and not names_users:
        return False
    return all_of([all_of(_tests(description, resource)), _WHO_ASKS if names_users else True])


def _tests(description: Fields, resource: TriggerResource) -> Iterator[Answer]:
    metadata, kind = resource.body.get("metadata") or {}, resource.body.get("kind")
    name = metadata.get("name") or metadata.get("generateName") or ""
    if description.get("kinds"):
        yield any_of(_kind_matches(each, resource.body) for each in description["kinds"])
    if description.get("operations"):
        yield resource.operation in description["operations"]
    if description.get("name"):
        yield _one_matches([description["name"]], name)
    if description.get("names"):
        yield _one_matches(description["names"], name)
    if description.get("namespaces"):
        namespace = name if kind == "Namespace" else resource.namespace
        yield _NO_NAMESPACE if namespace is None else _one_matches(description["namespaces"], namespace)
    yield _selects({"matchLabels": description.get("annotations")}, metadata.get("annotations"))
    yield _selects(description.get("selector") or {}, metadata.get("labels"))
    if description.get("namespaceSelector") is not None:
        yield kind != "Namespace" and _selects_namespace(description["namespaceSelector"], resource)


def _kind_matches(selector: str, body: Fields) -> Answer:
    if type(selector) is Placeholder:
        return PLACEHOLDER_GAP
    *wanted, subresource = parse_kind(selector)
    group, _, version = body["apiVersion"].rpartition("/")
    return subresource in ("", "*") and all(map(wildcard_matches, wanted, (group, version, body["kind"])))


def _one_matches(patterns: list[str], text: str) -> Answer:
    return any_of(
        PLACEHOLDER_GAP if Placeholder in (type(each), type(text)) else wildcard_matches(each, text)
        for each in patterns
    )


def _selects_namespace(selector: Fields, resource: TriggerResource) -> Answer:
    labels = resource.namespace_labels
    if not isinstance(labels, Gap):
        return _selects(selector, labels)
    return _selects(selector, {NAMESPACE_NAME: resource.namespace} if resource.namespace else {}, labels)


def _selects(selector: Fields, labels: Any, more: Gap | None = None) -> Answer:
    """A label selector whose `matchLabels` may have wildcards."""
    if type(labels) is Placeholder:
        labels, more = {}, PLACEHOLDER_GAP
    labels = labels or {}
    if Placeholder in map(type, labels):
        more = PLACEHOLDER_GAP
    answers = [selector_matches({"matchExpressions": selector.get("matchExpressions")}, labels, more)]
    for key, wanted in (selector.get("matchLabels") or {}).items():
        values = [value for name, value in labels.items() if wildcard_matches(key, name)]
        answers.append(any_of(_one_matches([wanted], value) for value in values) if values else more or False)
    return all_of(answers)
