"""The scheduler's DynamicResources plugin. Only pods that need devices load it, as it brings in CEL."""

from __future__ import annotations

from kqlint.cluster.apiserver.plugins.device_quota import allowance
from kqlint.cluster.dra.allocations import Allocations
from kqlint.cluster.dra.claims import PodClaims
from kqlint.cluster.dra.extended import backing_classes
from kqlint.cluster.dra.faults import device_fault
from kqlint.cluster.dra.inventory import inventory
from kqlint.cluster.dra.requests import blame_claim, find_claim, find_class, references
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import Message, Note, Notes, Reason
from kqlint.kube.requests import containers_total, request_field
from kqlint.model.claims import Claim, SubRequest, selectors_of


class DynamicResources(PodClaims):
    """A pod's claims, with what the scheduler does about them."""

    def new_allocations(self) -> Allocations:
        return Allocations(self.devices)

    def fault(self, batch: Batch, running: int, opening: Message) -> Reason:
        return device_fault(self, batch, running, opening)


def claims_of(pod: Pod, view: View, opening: Message) -> DynamicResources | Notes:
    """The pod's claims, or the reasons and gaps that make it pointless to try any node."""
    claims: list[Claim] = []
    notes: list[Note] = []
    for kind, name, at in references(pod):
        found = find_claim(kind, name, at, pod, view, opening)
        if not isinstance(found, Claim):
            notes += found
        elif not found.shared or found not in claims:
            claims.append(found)
    needed = DynamicResources(claims, _backed(pod, view), inventory(pod.owner, view))
    for choice in (*(choice for claim in claims for choice in claim.choices), *needed.backed.values()):
        device_class = find_class(choice, pod.owner, view, opening)
        if isinstance(device_class, Manifest):
            needed.classes[choice.class_name] = selectors_of(device_class.at("spec"))
        else:
            notes += device_class
    needed.allowance = allowance(claims, pod.owner, view)
    notes = [blame_claim(note, opening) if isinstance(note, Reason) else note for note in notes]
    return tuple(notes) or needed


def _backed(pod: Pod, view: View) -> dict[str, SubRequest]:
    total = containers_total(pod.spec)
    return {
        resource: SubRequest(resource, resource, each.name, -(-total[resource] // ONE), request_field(pod, resource))
        for resource, each in backing_classes(pod, view).items()
    }
