"""Whether a policy or a binding applies to a request. The answer is yes, no, or a Gap."""

from collections.abc import Iterable, Mapping
from typing import Any

from kqlint.cel.values import Unknown
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.selectors import meets
from kqlint.text.values import Fields, Placeholder

Answer = bool | Gap


def all_of(answers: Iterable[Answer]) -> Answer:
    result: Answer = True
    for answer in answers:
        if answer is False:
            return False
        result = result if answer is True else answer
    return result


def matched_version(match: Fields, request: Request) -> str | None:
    """The API version in which the rules see the object: its own, or else another that the cluster serves it in."""
    versions = request.versions if match.get("matchPolicy", "Equivalent") == "Equivalent" else request.versions[:1]
    if _first_covered(match.get("excludeResourceRules") or [], versions, request):
        return None
    return _first_covered(match["resourceRules"], versions, request) if match.get("resourceRules") else versions[0]


def selectors_match(match: Fields, request: Request) -> Answer:
    by_object = selector_matches(match.get("objectSelector"), request.labels, request.more_labels)
    selector = match.get("namespaceSelector")
    if not selector or not (request.is_namespaced or request.kind == "Namespace"):
        return by_object
    if request.kind == "Namespace":
        labels = {**request.labels, NAMESPACE_NAME: request.name}
        return all_of([by_object, selector_matches(selector, labels, request.more_labels)])
    found = request.view.namespace_labels(request.referrer)
    if not isinstance(found, Gap):
        return all_of([by_object, selector_matches(selector, found)])
    name_alone = {NAMESPACE_NAME: request.namespace} if request.namespace else {}
    return all_of([by_object, selector_matches(selector, name_alone, found)])


def selector_matches(selector: Fields | None, labels: Mapping[str, str], more: Gap | None = None) -> Answer:
    """With `more`, there may be labels that are not listed."""
    selector = selector or {}
    exact = (selector.get("matchLabels") or {}).items()
    requirements = [{"key": key, "operator": "In", "values": [value]} for key, value in exact]
    return all_of(_meets(each, labels, more) for each in (*requirements, *(selector.get("matchExpressions") or ())))


def _meets(requirement: Fields, labels: Mapping[str, Any], more: Gap | None) -> Answer:
    key, values = requirement.get("key", ""), requirement.get("values") or ()
    if more and key not in labels:
        return more
    if values and isinstance(value := labels.get(key), Unknown):
        return value.gap
    compared = (key, requirement.get("operator"), *values, labels.get(key) if values else None)
    return PLACEHOLDER_GAP if Placeholder in map(type, compared) else meets(requirement, labels)


def _first_covered(rules: list[Fields], versions: tuple[str, ...], request: Request) -> str | None:
    return next((version for version in versions for rule in rules if _covers(rule, version, request)), None)


def _covers(rule: Fields, version: str, request: Request) -> bool:
    wanted = {"apiGroups": request.group, "apiVersions": version, "operations": request.operation}
    resources = {"*", "*/*", request.resource, f"{request.resource}/*"}
    return (
        not resources.isdisjoint(rule.get("resources") or ())
        and all(not {"*", value}.isdisjoint(rule.get(field) or ()) for field, value in wanted.items())
        and rule.get("scope", "*") in ("*", "Namespaced" if request.is_namespaced else "Cluster")
        and request.name in (rule.get("resourceNames") or (request.name,))
    )
