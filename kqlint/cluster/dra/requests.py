"""Finding the claims and DeviceClasses that a pod refers to."""

from collections.abc import Iterator

from kqlint.cluster.view import Absent, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Message, Notes, Reason
from kqlint.model.claims import TEMPLATE, Claim, SubRequest, read_claim

SELECTOR_HELP = "make it match what `kubectl get resourceslices -o yaml` shows"

_REFERENCES = {"resourceClaimTemplateName": TEMPLATE, "resourceClaimName": "ResourceClaim"}


def references(pod: Pod) -> Iterator[tuple[str, str, FieldRef]]:
    """The kind and name behind each of the pod's `resourceClaims`, and where the name is written."""
    for index, entry in enumerate(pod.spec.get("resourceClaims") or ()):
        for field, kind in _REFERENCES.items():
            if entry.get(field):
                yield kind, entry[field], pod.at("spec", "resourceClaims", index, field)


def find_claim(kind: str, name: str, at: FieldRef, pod: Pod, view: View, opening: Message) -> Claim | Notes:
    found = view.find(kind, name, pod.owner)
    if isinstance(found, Absent):
        where = f"namespace {pod.owner.namespace} has" if pod.owner.namespace else "there is"
        return found.reasons(
            "claim-not-found", opening.because(f"{where} no {kind} {name}"), at, "add it, or fix the name"
        )
    claim = found if isinstance(found, Gap) else read_claim(found)
    return (claim,) if isinstance(claim, Gap) else claim


def find_class(choice: SubRequest, referrer: Manifest, view: View, opening: Message) -> Manifest | Notes:
    found = view.find("DeviceClass", choice.class_name, referrer)
    if isinstance(found, Absent):
        message = opening.because(f"there is no DeviceClass {choice.class_name}")
        help = "fix the name, or install the driver that brings the class"
        return found.reasons("device-class-not-found", message, choice.at.at("deviceClassName"), help)
    if isinstance(found, Gap):
        return (found,)
    return (PLACEHOLDER_GAP,) if found.unknown_paths else found


def blame_claim(reason: Reason, opening: Message) -> Reason:
    """Rewords a fault on a claim's own line to name the claim, so that all its users share one finding."""
    claim = reason.at.manifest
    says = opening.because(reason.cause)
    if claim.known_kind not in (TEMPLATE, "ResourceClaim") or reason.says != says:
        return reason
    return reason._replace(says=says._replace(subject=f"a workload with {claim.title}"))
