"""What a batch of pods needs of a node, and how many of them idle nodes hold."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kqlint.cluster.scheduler.profiles import Profile
from kqlint.cluster.scheduler.selection import IdenticalNodes, Selection, Terms, select
from kqlint.cluster.verdict import Batch
from kqlint.kube.node_labels import COMPUTE_CLASS
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE, UNLIMITED, counted
from kqlint.kube.requests import Amounts, is_extended, is_sidecar, pod_total
from kqlint.kube.taints import untolerated
from kqlint.model.nodes import UNBOUNDED, NodePool, NodePools
from kqlint.text.values import Fields, KeyPath

if TYPE_CHECKING:
    from kqlint.cluster.dra.plugin import DynamicResources

CORDON: Fields = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}

_EVERY_ADDRESS = "0.0.0.0"


class HostPort(NamedTuple):
    number: int
    protocol: str
    address: str
    path: KeyPath

    def clashes(self, other: "HostPort") -> bool:
        addresses = (self.address, other.address)
        return self[:2] == other[:2] and (self.address == other.address or _EVERY_ADDRESS in addresses)


class PodRequirements(NamedTuple):
    """What each pod of a batch needs of a node. `requests` include one of the node's `pods`."""

    batch: Batch
    profile: Profile
    selection: Selection
    requests: Amounts
    tolerations: list[Fields]
    ports: tuple[HostPort, ...]
    claims: "DynamicResources | None" = None

    def untolerated_taints(self, pool: NodePool) -> list[Fields]:
        """The taints that keep the pods off these nodes, with CORDON for a cordon."""
        taints = () if "TaintToleration" in self.profile.disabled else pool.taints
        if pool.cordoned and "NodeUnschedulable" not in self.profile.disabled:
            taints = (CORDON, *(taint for taint in taints if taint.get("key") != CORDON["key"]))
        return untolerated(taints, self.tolerations) if taints else []

    def requests_of(self, pool: NodePool) -> Amounts:
        """The requests that the node's allocatable must cover: all but those that a DeviceClass supplies."""
        if self.claims is None:
            return self.requests
        backed = self.claims.backed
        return {
            name: amount for name, amount in self.requests.items() if name not in backed or pool.allocatable_of(name)
        }

    def space_on(self, pool: NodePool) -> int:
        """How many pods one idle node has the resources for."""
        space = UNLIMITED if self.requests else UNBOUNDED
        allocatable = pool.allocatable
        for name, amount in (self.requests_of(pool) if self.claims else self.requests).items():
            if (fitting := (allocatable.get(name) or pool.allocatable_of(name)) // amount) < space:
                space = fitting
        return space

    def per_node(self, pool: NodePool) -> int:
        """How many pods one idle node takes."""
        space = min(self.space_on(pool), 1 if self.ports else UNBOUNDED)
        space = min(space, self.within_limits(pool)) if pool.limits else space
        return space if space > 0 and not self.untolerated_taints(pool) else 0

    def within_limits(self, pool: NodePool) -> int:
        """How many pods an autoscaler's limits allow in the whole pool."""
        allowed = UNBOUNDED
        for resource, limit in pool.limits:
            if resource in self.requests:
                allowed = min(allowed, limit // self.requests[resource])
        return allowed

    def room_in(self, nodes: IdenticalNodes) -> int:
        room = nodes.size * self.per_node(nodes.pool)
        return min(room, self.within_limits(nodes.pool) if nodes.pool.limits else UNBOUNDED)

    def room(self, enough: int) -> int:
        """How many pods the idle nodes take, counted no further than `enough`."""
        return min(self._total(self.room_in, enough), enough)

    def nodes_that_fit(self, enough: int = UNLIMITED) -> int:
        """Counted only until there are `enough`."""
        return self._total(lambda nodes: nodes.size if self.per_node(nodes.pool) else 0, enough)

    def best_nodes(self, enough: int = 0) -> list[IdenticalNodes]:
        """The selected nodes, with only one machine type of each declaration: the smallest that takes the most pods.

        Pods are counted up to `enough`, or else to the size of the batch.
        """

        def merit(nodes: IdenticalNodes) -> tuple[int, int, int]:
            room, cpu = min(self.room_in(nodes), enough or self.batch.size), nodes.pool.allocatable_of("cpu")
            lacking = sum(nodes.pool.allocatable_of(name) < amount for name, amount in self.requests.items())
            return room, -lacking, cpu if lacking else -cpu

        groups: dict[object, list[IdenticalNodes]] = {}
        for shape, nodes in self.selection.by_shape.items():
            if not self.is_of_another_class(nodes.pool):
                groups.setdefault(nodes.pool.declaration or shape, []).append(nodes)
        return [max(group, key=merit) for group in groups.values()]

    def on_best_nodes(self, enough: int) -> "PodRequirements":
        kept = {id(nodes.pool) for nodes in self.best_nodes(enough)}
        subsets = [each for each in self.selection.subsets if not each.pool.declaration or id(each.pool) in kept]
        return self._replace(selection=Selection(subsets))

    def is_of_another_class(self, pool: NodePool) -> bool:
        """A declared ComputeClass that the pod does not select is no place for it, however large its machines are."""
        return bool(pool.declaration) and any(
            each.get("key") == COMPUTE_CLASS for each in self.untolerated_taints(pool)
        )

    def _total(self, count: Callable[[IdenticalNodes], int], enough: int) -> int:
        """The machine types of one declaration share its limits, so only the best of them counts."""
        total = 0
        counted_for: dict[object, int] = {}
        for nodes in self.selection.by_shape.values():
            more, declaration = count(nodes), nodes.pool.declaration
            if declaration:
                more = max(more - counted_for.get(declaration, 0), 0)
                counted_for[declaration] = counted_for.get(declaration, 0) + more
            total += more
            if total >= enough:
                break
        return total


def requirements_of(batch: Batch, profile: Profile, node_pools: NodePools) -> PodRequirements:
    pod = batch.pod
    selection = selection_for(pod, pod.node_selector, profile, node_pools)
    ports = () if "NodePorts" in profile.disabled else tuple(_host_ports(pod))
    return PodRequirements(batch, profile, selection, _requests(pod, profile), pod.tolerations, ports)


def has_inter_pod_rules(pod: Pod) -> bool:
    """Whether the pod has pod affinity, anti-affinity or topology spread constraints."""
    affinity = pod.spec.get("affinity") or ()
    return "topologySpreadConstraints" in pod.spec or "podAffinity" in affinity or "podAntiAffinity" in affinity


def selection_for(pod: Pod, selector: dict[str, str], profile: Profile, node_pools: NodePools) -> Selection:
    """The nodes that the pod may use, if that is its nodeSelector."""
    if "NodeAffinity" in profile.disabled:
        return select(node_pools, {})
    affinities: list[Terms] = [profile.added_terms.value] if profile.added_terms else []
    if "affinity" in pod.spec and (terms := pod.required_node_terms):
        affinities.append(terms)
    return select(node_pools, selector, *affinities)


def _requests(pod: Pod, profile: Profile) -> Amounts:
    if "NodeResourcesFit" in profile.disabled:
        return {}
    requests = {name: counted(name, amount) for name, amount in pod_total(pod.spec).items() if amount > 0}
    if profile.ignored:
        ignored = [name for name in requests if is_extended(name) and profile.ignored & {name, name.split("/")[0]}]
        requests = {name: amount for name, amount in requests.items() if name not in ignored}
    requests["pods"] = ONE
    return requests


def _host_ports(pod: Pod) -> Iterator[HostPort]:
    """An ordinary init container has ended by the time that another pod wants its port."""
    for path, container in pod.containers():
        if "ports" not in container or (path[1] == "initContainers" and not is_sidecar(container)):
            continue
        for index, port in enumerate(container["ports"]):
            field = "containerPort" if pod.spec.get("hostNetwork") and not port.get("hostPort") else "hostPort"
            if port.get(field):
                protocol, address = port.get("protocol") or "TCP", port.get("hostIP") or _EVERY_ADDRESS
                yield HostPort(port[field], protocol, address, (*path, "ports", index, field))
