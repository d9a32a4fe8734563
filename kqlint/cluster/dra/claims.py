"""The devices that one pod needs: its claims, and the extended resources that a DeviceClass supplies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.device_quota import Allowance, allowance
from kqlint.cluster.dra.allocations import Allocations
from kqlint.cluster.dra.extended import backing_classes
from kqlint.cluster.dra.inventory import DeviceInventory, NodeDevices, inventory
from kqlint.cluster.dra.requests import Claim, SubRequest, blame_claim, find_claim, find_class, references, selectors_of
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import Gap, Note, Notes, Reason
from kqlint.kube.requests import containers_total, request_spot
from kqlint.model.nodes import NodePool
from kqlint.text.words import listed

_UNNAMED_NODES = Gap("the devices of nodes that are only described, or still to be added, are unknown")


class CandidateNode(NamedTuple):
    """A node that would take the pod, but for its devices."""

    pool: NodePool
    member: int

    @property
    def name(self) -> str:
        return self.pool.node_name(self.member)


class PodClaims:
    """`backed` has a request for each extended resource that a class supplies on the nodes that do not offer it.

    `gaps` gathers what turned out to be unknown. A pod whose devices are unknown is taken to get them.
    """

    def __init__(self, claims: Sequence[Claim], backed: Mapping[str, SubRequest], devices: DeviceInventory) -> None:
        self.claims, self.backed, self.devices = claims, backed, devices
        self.classes: dict[str, tuple[FieldRef, ...]] = {}
        self.allowance: Allowance | None = None
        self.nodes: list[CandidateNode] = []
        self.gaps: dict[Gap, None] = {}

    def choose_among(self, nodes: Iterable[tuple[NodePool, Sequence[int]]]) -> None:
        """Say which nodes pass the scheduler's other tests. Only those that have a name can have devices."""
        self.nodes = [
            CandidateNode(pool, member) for pool, members in nodes for member in members[: len(pool.node_names)]
        ]

    def on(self, pool: NodePool) -> list[Claim]:
        requests = tuple((choice,) for resource, choice in self.backed.items() if not pool.allocatable_of(resource))
        return [*self.claims, Claim(requests)] if requests else list(self.claims)

    def devices_on(self, pool: NodePool, member: int) -> NodeDevices | None:
        """None, with a gap, where the node's devices are unknown."""
        gap = self.devices.gap or (None if member < len(pool.node_names) else _UNNAMED_NODES)
        if gap:
            self.gaps[gap] = None
            return None
        return self.devices.devices_on(pool.node_name(member), pool.node_labels(member))

    def new_ledger(self) -> Allocations:
        return Allocations(self.devices)

    def describe(self) -> Iterator[str]:
        for claim in self.claims:
            who = f"all pods share {claim.shared.title}, with" if claim.shared else "each pod claims"
            for request in claim.requests:
                yield f"{who} {listed((choice.description for choice in request), 'or else')}"
        for resource, choice in self.backed.items():
            yield f"on a node that offers no {resource}, each pod claims {choice.description}"


def claims_of(pod: Pod, view: View, opening: str) -> PodClaims | Notes:
    """The notes say why no node need be tried."""
    claims: list[Claim] = []
    notes: list[Note] = []
    for kind, name, at in references(pod):
        found = find_claim(kind, name, at, pod, view, opening)
        if not isinstance(found, Claim):
            notes += found
        elif not found.shared or found not in claims:
            claims.append(found)
    needed = PodClaims(claims, _backed(pod, view), inventory(pod.owner, view))
    for choice in (*(choice for claim in claims for choice in claim.choices), *needed.backed.values()):
        device_class = find_class(choice, pod.owner, view, opening)
        if isinstance(device_class, Manifest):
            needed.classes[choice.class_name] = selectors_of(device_class.at("spec"))
        else:
            notes += device_class
    needed.allowance = allowance(claims, pod.owner, view)
    notes = [blame_claim(note, opening, "scheduled") if isinstance(note, Reason) else note for note in notes]
    return tuple(notes) or needed


def _backed(pod: Pod, view: View) -> dict[str, SubRequest]:
    total = containers_total(pod.spec)
    return {
        resource: SubRequest(resource, resource, each.name, -(-total[resource] // ONE), request_spot(pod, resource))
        for resource, each in backing_classes(pod, view).items()
    }
