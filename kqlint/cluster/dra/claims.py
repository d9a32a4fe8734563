"""The devices that one pod needs: its claims, and the extended resources that a DeviceClass supplies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.device_quota import Allowance
from kqlint.cluster.dra.inventory import DeviceInventory, NodeDevices
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap
from kqlint.model.claims import Claim, SubRequest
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
    """The claims of one pod.

    `backed` has a request for each extended resource that a DeviceClass supplies on nodes that do not advertise it.
    `gaps` collects what turned out to be unknown. A pod whose devices are unknown is assumed to get them.
    """

    def __init__(self, claims: Sequence[Claim], backed: Mapping[str, SubRequest], devices: DeviceInventory) -> None:
        self.claims, self.backed, self.devices = claims, backed, devices
        self.classes: dict[str, tuple[FieldRef, ...]] = {}
        self.allowance: Allowance | None = None
        self.nodes: list[CandidateNode] = []
        self.gaps: dict[Gap, None] = {}

    def choose_among(self, nodes: Iterable[tuple[NodePool, Sequence[int]]]) -> None:
        """Records the nodes that pass the scheduler's other filters. Only nodes with a known name have devices."""
        self.nodes = [
            CandidateNode(pool, member) for pool, members in nodes for member in members[: len(pool.node_names)]
        ]

    def on(self, pool: NodePool) -> list[Claim]:
        """The claims that the pod makes on a node of this pool."""
        requests = tuple((choice,) for resource, choice in self.backed.items() if not pool.allocatable_of(resource))
        return [*self.claims, Claim(requests)] if requests else list(self.claims)

    def devices_on(self, pool: NodePool, member: int) -> NodeDevices | None:
        """The devices that a node can use. Records a gap and returns None where they are unknown."""
        gap = self.devices.gap or (None if member < len(pool.node_names) else _UNNAMED_NODES)
        if gap:
            self.gaps[gap] = None
            return None
        return self.devices.devices_on(pool.node_name(member), pool.node_labels(member))

    def describe(self) -> Iterator[str]:
        for claim in self.claims:
            who = f"all pods share {claim.shared.title}, with" if claim.shared else "each pod claims"
            for request in claim.requests:
                yield f"{who} {listed((choice.description for choice in request), 'or else')}"
        for resource, choice in self.backed.items():
            yield f"on a node that offers no {resource}, each pod claims {choice.description}"
