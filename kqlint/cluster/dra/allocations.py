"""Who holds which device while a workload's pods are placed one by one."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from kqlint.cluster.dra.allocator import Aborted, InUse, Picks, Search, Unknowable
from kqlint.cluster.dra.inventory import Device, DeviceInventory, reaches
from kqlint.cluster.dra.requests import Claim
from kqlint.kube.manifest import Manifest
from kqlint.model.nodes import Pool

if TYPE_CHECKING:
    from kqlint.cluster.dra.claims import Host, PodClaims

MOST_PODS_PER_CLAIM = 256


class Allocations:
    def __init__(self, devices: DeviceInventory) -> None:
        self._in_use = InUse(devices.counters)
        self._granted: dict[Manifest, tuple[str, list[Device]]] = {}
        self._users: Counter[Manifest] = Counter()
        self._pods: Counter[PodClaims] = Counter()
        self._risky: dict[PodClaims, list[Host]] = {}

    def allocate(self, pod: PodClaims, pool: Pool, member: int) -> bool:
        """Give one more pod its devices on this node, if it can have them."""
        if pod.allowance and self._pods[pod] >= pod.allowance.pods:
            return False
        shared = [claim.shared for claim in pod.claims if claim.shared]
        if not all(self._can_join(claim, pool, member) for claim in shared) or self.abort(pod):
            return False
        try:
            picks = self._search(pod, pool, member)
        except Aborted:
            return False
        if picks is None:
            return False
        for position, claim in enumerate(self._pending(pod, pool)):
            if claim.shared:
                devices = [pick.device for pick in picks if pick.claim == position]
                self._granted[claim.shared] = (pool.node_name(member), devices)
        self._in_use.add(picks)
        self._users.update(shared)
        self._pods[pod] += 1
        return True

    def abort(self, pod: PodClaims) -> Aborted | None:
        """An error on any node that is tried ends the pod's turn, even if another node has what it needs."""
        if pod not in self._risky:
            self._risky[pod] = [host for host in pod.hosts if _may_abort(pod, host)]
        for host in self._risky[pod]:
            try:
                self._search(pod, *host)
            except Aborted as aborted:
                return aborted
        return None

    def _pending(self, pod: PodClaims, pool: Pool) -> list[Claim]:
        return [claim for claim in pod.on(pool) if claim.shared not in self._granted]

    def _search(self, pod: PodClaims, pool: Pool, member: int) -> Picks | None:
        claims = self._pending(pod, pool)
        reach = pod.reach(pool, member) if claims else None
        if reach is None:
            return ()
        try:
            return Search(claims, pod.classes, reach, self._in_use).run()
        except Unknowable as unknown:
            pod.gaps[unknown.gap] = None
            return ()

    def _can_join(self, claim: Manifest, pool: Pool, member: int) -> bool:
        """A shared claim ties its later pods to the nodes that reach the devices it got."""
        first_node, devices = self._granted.get(claim, ("", []))
        node, labels = pool.node_name(member), pool.node_labels(member)
        return self._users[claim] < MOST_PODS_PER_CLAIM and all(
            node == first_node if device.fields.get("bindsToNode") else reaches(device.place, node, labels)
            for device in devices
        )


def _may_abort(pod: PodClaims, host: Host) -> bool:
    choices = [choice for claim in pod.on(host.pool) for choice in claim.choices]
    reach = pod.reach(*host) if choices else None
    return reach is not None and any(
        choice.size is None
        or any(
            type(each.passes((*pod.classes[choice.class_name], *choice.selectors))) is not bool
            for each in reach.devices
        )
        for choice in choices
    )
