"""Validation of the pod that a template becomes, leaving out what was checked when the object was applied."""

from kqlint.cluster.apiserver.validation.checks import Check, refused
from kqlint.cluster.apiserver.validation.pods import check_real_pod, check_template
from kqlint.cluster.apiserver.validation.resources import check_all_resources
from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest
from kqlint.kube.names import LONGEST_LABEL
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason

_CHECKED_ON_APPLY = frozenset(("Pod", "Job", "CronJob", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"))
_LONGEST_STATEFUL_NAME = LONGEST_LABEL - len("-0123456789")


def validation_notes(pod: Pod, view: View, made: bool, got_defaults: bool) -> Notes:
    """`got_defaults` says that a LimitRange may have changed its requests and limits."""
    kind = pod.written.manifest.known_kind
    check = Check(pod, view.target(pod.owner).kubernetes, made)
    if kind not in _CHECKED_ON_APPLY:
        check_template(check)
    elif got_defaults or kind == "Pod" or "resources" in pod.spec:
        check_all_resources(check)
        check.reasons = [reason for reason in check.reasons if reason.stops]
    check_real_pod(check)
    if kind == "StatefulSet" and len(pod.owner.name) > _LONGEST_STATEFUL_NAME:
        check.reasons.append(_revision_label_too_long(pod.owner))
    return tuple(dict.fromkeys(check.reasons))


def _revision_label_too_long(owner: Manifest) -> Reason:
    why = f"its name has {len(owner.name)} characters, too many for the label that holds each pod's revision"
    help = f"shorten the name to {_LONGEST_STATEFUL_NAME} characters"
    return Reason("invalid-name", refused(owner, why, made=True), owner.at("metadata", "name"), help)
