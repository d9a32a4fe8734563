"""Whether a policy or a binding applies to a request. The answer is yes, no, or a Gap."""

from kqlint.cluster.apiserver.policy.answers import Answer, all_of, selector_matches
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap
from kqlint.text.values import Fields, dig


def matched_version(match: Fields, request: Request) -> str | None:
    """The API version in which the rules see the object: its own, or else another that the cluster serves it in."""
    versions = request.versions if match.get("matchPolicy", "Equivalent") == "Equivalent" else request.versions[:1]
    if _first_covered(match.get("excludeResourceRules") or [], versions, request):
        return None
    return _first_covered(match["resourceRules"], versions, request) if match.get("resourceRules") else versions[0]


def is_derived_for(policy: Manifest, request: Request) -> bool:
    """Whether Kyverno derives a policy for this controller's template, as it does from one on all Pods and no more."""
    match = policy.spec.get("matchConstraints") or {}
    rules = match.get("resourceRules") or []
    if len(rules) != 1 or match.get("excludeResourceRules") or any((match.get("objectSelector") or {}).values()):
        return False
    scope = [rules[0].get(field) or [] for field in ("apiGroups", "apiVersions", "resources", "resourceNames")]
    controllers = dig(policy.written.spec, "autogen", "podControllers", "controllers")
    return scope == [[""], ["v1"], ["pods"], []] and (
        not isinstance(controllers, list) or request.resource in controllers
    )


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
