"""What the controllers have in common: a pod template, and a selector that must match it."""

from kqlint.cluster.apiserver.validation.checks import Check, shared
from kqlint.cluster.apiserver.validation.pods import check_template
from kqlint.kube.metadata import check_label_selector
from kqlint.kube.pod import Pod
from kqlint.kube.selectors import Labels, has_labels, meets
from kqlint.text.values import Fields, KeyPath

SELECTOR = shared(check_label_selector)


def check_pod_template(pod: Pod, check: Check) -> None:
    """Validate a template, adding to the reasons of the object that holds it."""
    inner = Check(pod, check.version, check.made)
    inner.reasons = check.reasons
    check_template(inner)


def unmet_by(selector: Fields, labels: Labels) -> tuple[KeyPath, str] | None:
    """The first part of a selector that the labels do not meet: its path in the selector, and its words."""
    for key, value in (selector.get("matchLabels") or {}).items():
        if not has_labels({key: value}, labels):
            return ("matchLabels", key), f"{key}={value}"
    for index, requirement in enumerate(selector.get("matchExpressions") or ()):
        if not meets(requirement, labels):
            words = [requirement.get("key", ""), requirement.get("operator", ""), *(requirement.get("values") or ())]
            return ("matchExpressions", index), " ".join(words)
    return None


def check_selects_own_pods(spec: Fields, path: KeyPath, labels: Labels, check: Check) -> None:
    before = len(check.reasons)
    SELECTOR(spec["selector"], (*path, "selector"), check)
    if len(check.reasons) == before and (unmet := unmet_by(spec["selector"], labels)):
        why = f"its selector wants {unmet[1]}, which the labels of its pod template do not meet"
        related = check.at(*path, "template", "metadata", "labels", label="the pods' labels")
        help = "give the pod template every label that the selector asks for"
        check.refuse("selector-mismatch", (*path, "selector", *unmet[0]), why, help, related)
