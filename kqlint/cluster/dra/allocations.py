"""Who holds which device while a workload's pods are placed one by one."""

from __future__ import annotations

from collections import Counter

from kqlint.cluster.dra.allocator import Aborted, Allocated, Allocator, InUse, Undecidable
from kqlint.cluster.dra.claims import CandidateNode, PodClaims
from kqlint.cluster.dra.inventory import Device, DeviceInventory, is_accessible
from kqlint.kube.manifest import Manifest
from kqlint.model.claims import Claim
from kqlint.model.nodes import NodePool

MOST_PODS_PER_CLAIM = 256


class Allocations:
    def __init__(self, devices: DeviceInventory) -> None:
        self._in_use = InUse(devices.counters)
        self._shared_claims: dict[Manifest, tuple[str, list[Device]]] = {}
        self._users: Counter[Manifest] = Counter()
        self._pods: Counter[PodClaims] = Counter()
        self._may_abort_on: dict[PodClaims, list[CandidateNode]] = {}

    def allocate(self, pod: PodClaims, pool: NodePool, member: int) -> bool:
        """Give one more pod its devices on this node, if it can have them."""
        if pod.allowance and self._pods[pod] >= pod.allowance.pods:
            return False
        shared = [claim.shared for claim in pod.claims if claim.shared]
        if not all(self._can_join(claim, pool, member) for claim in shared) or self.abort(pod):
            return False
        try:
            allocated = self._search(pod, pool, member)
        except Aborted:
            return False
        if allocated is None:
            return False
        for position, claim in enumerate(self._pending(pod, pool)):
            if claim.shared:
                devices = [allocation.device for allocation in allocated if allocation.claim == position]
                self._shared_claims[claim.shared] = (pool.node_name(member), devices)
        self._in_use.add(allocated)
        self._users.update(shared)
        self._pods[pod] += 1
        return True

    def abort(self, pod: PodClaims) -> Aborted | None:
        """The error that ends the pod's scheduling cycle, if any: one failing node is enough, even if another fits."""
        if pod not in self._may_abort_on:
            self._may_abort_on[pod] = [candidate for candidate in pod.nodes if _may_abort(pod, candidate)]
        for candidate in self._may_abort_on[pod]:
            try:
                self._search(pod, *candidate)
            except Aborted as aborted:
                return aborted
        return None

    def _pending(self, pod: PodClaims, pool: NodePool) -> list[Claim]:
        return [claim for claim in pod.on(pool) if claim.shared not in self._shared_claims]

    def _search(self, pod: PodClaims, pool: NodePool, member: int) -> Allocated | None:
        claims = self._pending(pod, pool)
        accessible = pod.devices_on(pool, member) if claims else None
        if accessible is None:
            return ()
        try:
            return Allocator(claims, pod.classes, accessible, self._in_use).run()
        except Undecidable as unknown:
            pod.gaps[unknown.gap] = None
            return ()

    def _can_join(self, claim: Manifest, pool: NodePool, member: int) -> bool:
        """A shared claim ties its later pods to the nodes that reach the devices it got."""
        first_node, devices = self._shared_claims.get(claim, ("", []))
        node, labels = pool.node_name(member), pool.node_labels(member)
        return self._users[claim] < MOST_PODS_PER_CLAIM and all(
            node == first_node
            if device.fields.get("bindsToNode")
            else is_accessible(device.node_selection, node, labels)
            for device in devices
        )


def _may_abort(pod: PodClaims, candidate: CandidateNode) -> bool:
    choices = [choice for claim in pod.on(candidate.pool) for choice in claim.choices]
    accessible = pod.devices_on(*candidate) if choices else None
    return accessible is not None and any(
        choice.size is None
        or any(
            type(each.passes((*pod.classes[choice.class_name], *choice.selectors))) is not bool
            for each in accessible.devices
        )
        for choice in choices
    )
