"""Whether a ClusterQueue takes work from a namespace."""

from collections.abc import Iterator

from kqlint.cluster.view import View
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Notes, Reason
from kqlint.kube.selectors import meets, selects
from kqlint.model.queues import ClusterQueue
from kqlint.text.values import Fields


def missing_selector(queue: Manifest) -> Reason:
    message = f"{queue.title} has no namespaceSelector, so it admits work from no namespace"
    help = "add `namespaceSelector: {}` to take work from every namespace"
    return Reason("namespace-selector-missing", message, queue.at("spec", "namespaceSelector"), help)


def namespace_notes(queue: ClusterQueue, resident: Manifest, view: View) -> Notes:
    """Why the queue refuses the namespace of `resident`. The reason is equal for all objects in that namespace."""
    if queue.namespace_selector is None:
        return (missing_selector(queue.manifest),)
    if not queue.namespace_selector:
        return ()
    found = view.namespace_labels(resident)
    if not isinstance(found, Gap) and selects(queue.namespace_selector, found):
        return ()
    name = {NAMESPACE_NAME: resident.namespace} if resident.namespace else {}
    labels = name if isinstance(found, Gap) else found
    gaps: Notes = ()
    for requirement, at in _requirements(queue.manifest.at("spec", "namespaceSelector")):
        if isinstance(found, Gap) and requirement.get("key") not in labels:
            gaps = (found,)
        elif not meets(requirement, labels):
            key = requirement.get("key", "")
            namespace = view.peek("Namespace", resident.namespace or "", resident) if key != NAMESPACE_NAME else None
            related = (namespace.at("metadata", "labels", key, label="the namespace"),) if namespace else ()
            doubt = view.may_add_label(namespace, key) if namespace and key not in labels else ""
            return (_not_selected(requirement, at, labels)._replace(related=related).doubted(doubt),)
    return gaps


def _requirements(selector: FieldRef) -> Iterator[tuple[Fields, FieldRef]]:
    for key, value in (selector.at("matchLabels").value or {}).items():
        yield {"key": key, "operator": "In", "values": [value]}, selector.at("matchLabels", key)
    for index, requirement in enumerate(selector.at("matchExpressions").value or ()):
        yield requirement, selector.at("matchExpressions", index)


def _not_selected(requirement: Fields, at: FieldRef, labels: dict[str, str]) -> Reason:
    key, namespace = requirement.get("key", ""), labels.get(NAMESPACE_NAME, "")
    message = f"{at.manifest.title} admits no work from namespace {namespace}: its namespaceSelector does not match"
    if key == NAMESPACE_NAME:
        help = f"add {namespace} to the selector, or use a ClusterQueue that takes it"
        return Reason("namespace-not-selected", message, at, help)
    has = f"has the label {key}={labels[key]}" if key in labels else f"has no label {key}"
    wanted = requirement.get("values") if requirement.get("operator") == "In" else None
    change = f"label the namespace {key}={wanted[0]}" if wanted else f"change the namespace's label {key}"
    details = (f"namespace {namespace} {has}",)
    return Reason("namespace-not-selected", message, at, f"{change}, or widen the selector", details=details)
