"""The tolerations and node selector that a Namespace's annotations give its pods, as on AKS and OpenShift."""

import json

from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Notes
from kqlint.text.values import Fields, Placeholder

_TOLERATIONS = "scheduler.alpha.kubernetes.io/defaultTolerations"
_OPENSHIFT_SELECTOR = "openshift.io/node-selector"
_PLUGIN_SELECTOR = "scheduler.alpha.kubernetes.io/node-selector"
_MAY_SELECT = Gap("a Namespace has a default node selector, which holds only where the PodNodeSelector plugin is on")
_UNREADABLE = Gap("a Namespace's default tolerations are no JSON list of tolerations")
_ANY_TAINT = [{"operator": "Exists"}]


def with_namespace_defaults(pod: Pod, view: View) -> tuple[Pod, Notes]:
    """A stock cluster has neither of the admission plugins that do this."""
    namespace = view.shared(_annotated_namespace, pod.owner)
    if namespace is None or view.settings.closed_world or pod.from_cluster:
        return pod, ()
    annotations = namespace.at("metadata", "annotations")
    notes: Notes = (_MAY_SELECT,) if namespace.annotations.get(_PLUGIN_SELECTOR) else ()
    tolerations = _tolerations(namespace.annotations.get(_TOLERATIONS) or "[]")
    if isinstance(tolerations, Gap):
        notes += (tolerations,)
        tolerations = _ANY_TAINT
    added = [toleration for toleration in tolerations if toleration not in pod.tolerations]
    pod = pod.with_spec(tolerations=pod.tolerations + added)
    selector = annotations.at(_OPENSHIFT_SELECTOR)
    if type(selector.value) is Placeholder:
        return pod, (*notes, PLACEHOLDER_GAP)
    return _with_selector(pod, selector), notes


def _annotated_namespace(referrer: Manifest, view: View) -> Manifest | None:
    namespace = view.peek("Namespace", referrer.namespace, referrer) if referrer.namespace else None
    return namespace if namespace and namespace.annotations else None


def _tolerations(text: str) -> list[Fields] | Gap:
    try:
        listed = json.loads(text)
    except (ValueError, RecursionError):
        return PLACEHOLDER_GAP if type(text) is Placeholder else _UNREADABLE
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        return _UNREADABLE
    return [{key: value for key, value in each.items() if isinstance(value, str)} for each in listed]


def _with_selector(pod: Pod, annotation: FieldRef) -> Pod:
    for entry in (annotation.value or "").split(","):
        key, equals, value = (part.strip() for part in entry.partition("="))
        if equals and key not in pod.node_selector:
            pod = pod.with_spec(nodeSelector=pod.node_selector | {key: value})
            pod = pod.with_source(("spec", "nodeSelector", key), annotation)
    return pod
