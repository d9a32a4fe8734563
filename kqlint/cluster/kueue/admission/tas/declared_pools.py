"""Topology-aware scheduling on declared pools, whose racks and present size are not known.

Pods are refused if they do not fit the best nodes that the pools can have, and admitted if they fit the worst.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, PodSetAssignment
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas
from kqlint.cluster.kueue.admission.tas import refusals
from kqlint.cluster.kueue.admission.tas.capacity import PlacementRequest, count_capacity
from kqlint.cluster.kueue.admission.tas.domain_choice import choose
from kqlint.cluster.kueue.admission.tas.tree import UNDESCRIBED, Leaves, Tree
from kqlint.cluster.kueue.admission.tas.usage import NodeUsage
from kqlint.cluster.kueue.admission.wording import never, subject
from kqlint.cluster.scheduler.evidence import is_tied
from kqlint.cluster.scheduler.selected_labels import labels_of_flavor, selected_labels
from kqlint.cluster.scheduler.selection import select
from kqlint.cluster.scheduler.wording import allocatable_fields, show_amount, show_nodes, show_pool, taint_fields
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.node_labels import ARCH, COMPUTE_CLASS
from kqlint.kube.reasons import Gap, Message, Reason
from kqlint.kube.requests import is_extended, request_field
from kqlint.kube.taints import show_taint, untolerated
from kqlint.model.flavors import Flavor
from kqlint.model.nodes import NodePool, NodePools
from kqlint.model.pools.declaration import PoolDeclaration
from kqlint.model.pools.levels import has_level, lacks_level, level_meant, shared_value
from kqlint.model.queues import read_levels
from kqlint.text.words import listed

_MOST_COPIES = 256
# Kueue makes their Workloads from pods, which already have the tolerations that the platform adds.
_QUEUED_AS_PODS = ("Pod", "Deployment", "StatefulSet")
_NO_TOLERATION_YET = "the platform adds this toleration to pods, but only after Kueue has looked for nodes"

Pools = dict[PoolDeclaration, list[NodePool]]


class PoolFit(NamedTuple):
    """One pod set, on a flavor with a topology."""

    request: AdmissionRequest
    assigned: PodSetAssignment
    quotas: FlavorQuotas
    flavor: Flavor
    topology: Manifest
    nodes: NodePools

    @property
    def levels(self) -> tuple[str, ...]:
        return read_levels(self.topology)

    def problem(self, wanted: PlacementRequest, usage: NodeUsage) -> Reason | Gap | None:
        """Adds the pods to `usage` if they surely fit. They get no domain, so the schedule gate still fits them."""
        pod, pools = wanted.pod, Pools()
        selector, terms = (pod.node_selector, pod.required_node_terms) if self.levels[-1] == HOSTNAME else ({}, None)
        for subset in select(self.nodes, selector | self.flavor.labels, *([terms] if terms else [])).subsets:
            if subset.pool.declaration is None:
                return UNDESCRIBED
            pools.setdefault(subset.pool.declaration, []).append(subset.pool)
        own = labels_of_flavor(self.flavor.manifest.at("spec", "nodeLabels"))
        ways = [own + way for way in selected_labels(pod)] if selector or terms else [own]
        are_all_its_nodes = not self.nodes.doubt or all(any(is_tied(each, self.nodes) for each in way) for way in ways)
        keys = (*filter(is_extended, wanted.needs), ARCH, COMPUTE_CLASS)
        wanted = wanted._replace(pod=pod.with_spec(nodeSelector={}, affinity={}))
        lenient = wanted._replace(tolerations=[*wanted.tolerations, *({"key": k, "operator": "Exists"} for k in keys)])
        if self.request.workload.manifest.known_kind in _QUEUED_AS_PODS:
            wanted = lenient
        if pools and self._surely_fits(pools, wanted, usage):
            return None
        if not pools or not are_all_its_nodes:
            return UNDESCRIBED
        return self._missing_level(pools) or self._misfit(pools, wanted, lenient) or UNDESCRIBED

    def _surely_fits(self, pools: Pools, wanted: PlacementRequest, usage: NodeUsage) -> bool:
        levels, copies = self.levels, self.request.workload.copies
        above = [level for level in levels if level != HOSTNAME]
        worst = [
            _bound([each.at_worst() for each in types], wanted, min, declaration.standing_nodes)
            for declaration, types in pools.items()
            if not declaration.gap and all(has_level(each, level) for each in types for level in above)
        ]
        # With no hostname level, Kueue may pick a domain whose nodes do not take the pods.
        if copies > _MOST_COPIES or (len(pools) > 1 and levels[-1] != HOSTNAME):
            return False
        sliced = [index for index, unit in enumerate(wanted.units) if unit > (*wanted.units, 1)[index + 1]]
        binding = [index for index in (*sliced, *[wanted.level] * wanted.required) if index < len(above)]
        if any(shared_value(pool, level) is None for pool in worst for level in above[: max(binding, default=-1) + 1]):
            if wanted.slice_level < len(above):
                return False
            # Pods on one node share every level.
            wanted = wanted._replace(level=len(above))
        tree = _tree(levels, worst, lambda pool, level: shared_value(pool, level) or pool.name)
        for _ in range(copies):
            chosen = choose(count_capacity(tree, wanted, usage), wanted, fullest_first=False)
            if chosen is None:
                return False
            for domain, slices, leads in chosen:
                for needs, pods in ((wanted.needs, slices * wanted.units[-1]), (wanted.leader or {}, leads)):
                    if domain.leaves and pods:
                        load = {name: amount * pods for name, amount in needs.items()}
                        usage.add(domain.leaves.row, domain.leaves.start, domain.leaves.stop, load)
        return True

    def _missing_level(self, pools: Pools) -> Reason | None:
        every = [pool for types in pools.values() for pool in types]
        for index, level in enumerate(self.levels):
            if level != HOSTNAME and all(lacks_level(pool, level) for pool in every):
                names, meant = listed((each.title for each in pools), most=3), level_meant(every[0], level)
                cause = f"its Topology has the level {level}, and the nodes of {names} have no such label"
                reason = Reason(
                    "topology-has-no-nodes",
                    Message(self.flavor.manifest.title, "admits nothing", cause),
                    self.topology.at("spec", "levels", index, "nodeLabel"),
                    f"did you mean {meant}?" if meant else "give the pool that label, or remove the level",
                    tuple(each.at._replace(label=f"{each.title} does not set {level}") for each in pools)[:3],
                )
                return reason if meant else reason.doubted(self.nodes.doubt and "something else may label the nodes")
        return None

    def _misfit(self, pools: Pools, wanted: PlacementRequest, lenient: PlacementRequest) -> Reason | None:
        # How much a node keeps back varies, and is for the schedule gate to warn of.
        best = [_bound([each.unreserved() for each in types], wanted, max, None) for types in pools.values()]
        if reason := self._no_room(best, lenient):
            return self._with_cause(reason, pools, best, lenient)
        if reason := self._no_room(best, wanted):
            return self._with_cause(reason, pools, best, wanted).doubted(_NO_TOLERATION_YET)
        idle = [
            pool._replace(size=min(pool.size, each.standing_nodes), limit_at=each.standing_at)
            if each.standing_at or each.scales_from_zero
            else pool
            for each, pool in zip(pools, best, strict=True)
        ]
        if self._no_room(idle, wanted):
            cause = "Kueue places pods by topology only on nodes that exist, and no autoscaler sees a suspended job"
            says = Message(self.request.workload.manifest.title, f"will wait for {show_pool(idle[0])} to grow", cause)
            help = "give the ClusterQueue a ProvisioningRequest admission check, or keep enough nodes running"
            related = tuple(each.size_at._replace(label=f"it can shrink to {show_nodes(each.size)}") for each in idle)
            reason = Reason("pool-not-scaled-from-zero", says, refusals.request_ref(self.assigned), help, related[:3])
            return reason.doubted("the pool may have nodes for another reason")
        return None

    def _no_room(self, pools: Sequence[NodePool], wanted: PlacementRequest) -> Reason | None:
        """At best, all the nodes share a domain of each level for which some pool has no known value."""
        known = {level for level in self.levels if all(type(shared_value(pool, level)) is str for pool in pools)}
        tree = _tree(self.levels, pools, lambda pool, level: (level in known and shared_value(pool, level)) or "")
        capacity = count_capacity(tree, wanted, NodeUsage({}))
        if choose(capacity, wanted, fullest_first=False) is not None:
            return None
        return refusals.no_room(self.request, self.assigned, self.quotas, tree, wanted, capacity, crowded=False)

    def _with_cause(self, reason: Reason, pools: Pools, best: Sequence[NodePool], wanted: PlacementRequest) -> Reason:
        """With the lines that limit each pool. Where no node takes even one pod, it says why instead."""
        lines: list[FieldRef] = []
        barred = []
        for types, pool in zip(pools.values(), best, strict=True):
            pods, resource = min((pool.allocatable[name] // each, name) for name, each in wanted.needs.items() if each)
            largest = max(types, key=lambda each: each.allocatable_of(resource))
            shown, asked = show_pool(largest), request_field(self.assigned.requests.pod, resource)
            if taints := untolerated(pool.taints, wanted.tolerations):
                lines += taint_fields(largest, taints[0]["key"], "key", shown)
                cause = f"does not tolerate {show_taint(taints[0])} on {shown}"
                barred.append((cause, self.flavor.manifest.at("spec", "tolerations"), "add that toleration"))
                continue
            lines += allocatable_fields(largest, resource)
            if pods:
                lines += (asked, pool.size_at._replace(label=f"{shown} can have {show_nodes(pool.size)}"))
            else:
                cause = f"needs {show_amount(wanted.needs[resource], resource)} in one pod, more than {shown} has"
                barred.append((cause, asked, "ask for less in each pod, or use a larger machine type"))
        if len(barred) < len(best):
            return reason._replace(related=(*reason.related, *lines))
        cause, at, help = barred[0]
        says = never(self.request, f"{subject(self.request, self.assigned.requests)} {cause}")
        return Reason(reason.rule, says, at, help, tuple(lines))


def _bound(
    types: Sequence[NodePool], wanted: PlacementRequest, pick: Callable[[Iterable[int]], int], size: int | None
) -> NodePool:
    """One pool for all of a declaration's machine types, with the most or the least of each resource."""
    resources = (*wanted.needs, *(wanted.leader or ()))
    first = types[0]
    return first._replace(
        allocatable={name: pick(each.allocatable_of(name) for each in types) for name in resources},
        size=max(each.size for each in types) if size is None else size,
        labels={
            key: value for key, value in first.labels.items() if all(each.labels.get(key) == value for each in types)
        },
        taints=tuple(taint for taint in first.taints if all(taint in each.taints for each in types)),
    )


def _tree(levels: tuple[str, ...], pools: Sequence[NodePool], value_of: Callable[[NodePool, str], str]) -> Tree:
    members: dict[tuple[str, ...], list[NodePool]] = {}
    for pool in pools:
        if pool.size:
            members.setdefault(tuple(value_of(pool, each) for each in levels if each != HOSTNAME), []).append(pool)
    rows: dict[tuple[str, ...], list[Leaves]] = {}
    for values, alike in members.items():
        if len(values) < len(levels):
            rows[values] = [Leaves(values, each.declaration, 0, each.size, (each,), range(each.size)) for each in alike]
        else:
            rows.setdefault(values[:-1], []).append(Leaves(values, values, 0, 1, tuple(alike)))
    return Tree(levels, rows, {}, 0, {})
