"""Places all the pod sets of a Workload on their flavors' nodes, in order and with no backtracking."""

from __future__ import annotations

from itertools import pairwise

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment, PodSetAssignment
from kqlint.cluster.kueue.admission.flavor_matching import asks_for_topology
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas
from kqlint.cluster.kueue.admission.tas import refusals
from kqlint.cluster.kueue.admission.tas.capacity import PlacementRequest, count_capacity
from kqlint.cluster.kueue.admission.tas.declared_pools import PoolFit
from kqlint.cluster.kueue.admission.tas.domain_choice import choose
from kqlint.cluster.kueue.admission.tas.topology_placement import LeafAssignment, TopologyPlacement
from kqlint.cluster.kueue.admission.tas.tree import UNDESCRIBED, tree_of
from kqlint.cluster.scheduler.node_pools import node_pools_in_view
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Reason
from kqlint.kube.requests import Amounts, add_to
from kqlint.model import release_changes as changes
from kqlint.model.queues import read_levels
from kqlint.model.workload import TopologyRequest


def with_placement(request: AdmissionRequest, assignment: Assignment) -> Assignment:
    """The assignment with its pods placed, or with the reason why they cannot be."""
    placement = TopologyPlacement(request.nodes_used)
    groups: dict[tuple[str, str | int], tuple[FlavorQuotas, list[int]]] = {}
    for index, assigned in enumerate(assignment.pod_sets):
        topology_request = assigned.requests.pod_set.topology
        if not assigned.size or not (request.snapshot.topology_only or asks_for_topology(topology_request)):
            continue
        flavor_quotas = {
            quotas.name: quotas for quotas in assigned.flavor_quotas.values() if quotas.topological or not quotas.flavor
        }
        if any(not quotas.topology for quotas in flavor_quotas.values()):
            continue
        has_other_flavors = any(quotas.name not in flavor_quotas for quotas in assigned.flavor_quotas.values())
        if has_other_flavors and not request.config.has(changes.TOPOLOGY_BESIDE_OTHER_FLAVORS):
            continue
        if len(flavor_quotas) != 1:
            if not request.config.has(changes.TOPOLOGY_FLAVOR_REQUIRED):
                # Such a release admits the pod set, and leaves its pods to the scheduler.
                continue
            return assignment._replace(
                refusal=refusals.no_single_flavor(request, assigned, list(flavor_quotas.values()))
            )
        (quotas,) = flavor_quotas.values()
        if quotas.name not in request.snapshot.elsewhere:
            group = topology_request.group if topology_request and topology_request.group is not None else index
            groups.setdefault((quotas.name, group), (quotas, []))[1].append(index)
    for quotas, members in sorted(groups.values(), key=lambda group: group[0].name):
        problem = _place(request, assignment.pod_sets, quotas, members[:2], placement)
        if isinstance(problem, Reason):
            return assignment._replace(refusal=problem)
        if problem:
            placement.notes.append(problem)
    return assignment._replace(placement=placement)


def _place(
    request: AdmissionRequest,
    pod_sets: tuple[PodSetAssignment, ...],
    quotas: FlavorQuotas,
    members: list[int],
    placement: TopologyPlacement,
) -> Reason | Gap | None:
    """Adds one pod set, or a leader with its workers, to the placement. Returns what prevents that, if anything."""
    workers, *leaders = sorted(members, key=lambda index: -pod_sets[index].size)
    bare = next((pod_sets[index] for index in members if not pod_sets[index].requests.on_node), None)
    if bare and request.config.has(changes.TOPOLOGY_USES_POD_REQUESTS):
        return refusals.no_requests(request, bare)
    nodes = node_pools_in_view(request.workload.manifest, request.view)
    if isinstance(nodes, Gap):
        return nodes
    if not quotas.flavor or not quotas.topology:
        return PLACEHOLDER_GAP
    tree = tree_of(quotas.flavor, quotas.topology, nodes)
    if isinstance(tree, Gap) and not (tree == UNDESCRIBED and nodes.declarations):
        return tree
    tas_request = _placement_request(
        request, pod_sets[workers], pod_sets[leaders[0]] if leaders else None, quotas, read_levels(quotas.topology)
    )
    if not isinstance(tas_request, PlacementRequest):
        return tas_request
    if pod_sets[workers].requests.pod_set.size < tas_request.units[0]:
        return refusals.less_than_a_slice(request, pod_sets[workers], tas_request.units[0])
    if isinstance(tree, Gap):
        on_pools = PoolFit(request, pod_sets[workers], quotas, quotas.flavor, quotas.topology, nodes)
        problem = on_pools.problem(tas_request, placement.usage)
        if not problem and tas_request.size % tas_request.units[0]:
            placement.notes.append(refusals.uneven_slices(request, pod_sets[workers], tas_request.units[0]))
        return problem
    capacity = count_capacity(tree, tas_request, placement.usage)
    chosen = choose(
        capacity,
        tas_request,
        fullest_first=tas_request.unconstrained and request.config.feature_enabled("TASProfileMixed"),
    )
    if chosen is None:
        return refusals.no_room(
            request, pod_sets[workers], quotas, tree, tas_request, capacity, bool(placement.leaves_assigned)
        ).doubted(nodes.doubt)
    placement.placed.update(members)
    for domain, slices, leads in chosen:
        if domain.leaves and leads and tas_request.leader:
            placement.add(LeafAssignment(leaders[0], tree, domain.leaves, 1, tas_request.leader))
        if domain.leaves and slices:
            placement.add(
                LeafAssignment(workers, tree, domain.leaves, slices * tas_request.units[-1], tas_request.needs)
            )
    if tas_request.size % tas_request.units[0]:
        placement.notes.append(refusals.uneven_slices(request, pod_sets[workers], tas_request.units[0]))
    return None


def _placement_request(
    request: AdmissionRequest,
    workers: PodSetAssignment,
    leader: PodSetAssignment | None,
    quotas: FlavorQuotas,
    levels: tuple[str, ...],
) -> PlacementRequest | Reason | Gap:
    pod = workers.requests.pod
    topology_request = workers.requests.pod_set.topology or TopologyRequest(pod.at())
    main = topology_request.preferred if topology_request.required is None else topology_request.required
    named = [name for name in (main, *(layer.level for layer in topology_request.slices)) if name is not None]
    if any(name not in levels for name in named):
        return PLACEHOLDER_GAP
    lowest = len(levels) - 1
    level = levels.index(main) if main is not None else 0 if topology_request.slices else lowest
    layers = [(levels.index(layer.level), layer.size) for layer in topology_request.slices] or [(lowest, 1)]
    if fault := _slice_fault(level, layers, levels):
        return refusals.bad_slices(request, topology_request, fault)
    if not request.config.has(changes.TOPOLOGY_READS_AFFINITY):
        pod = pod.with_spec(affinity={})
    return PlacementRequest(
        pod,
        workers.size,
        _needs(workers, request),
        _needs(leader, request) if leader else None,
        [*pod.tolerations, *(quotas.flavor.tolerations if quotas.flavor else ())],
        level,
        slice_level=layers[0][0],
        units=tuple(next((size for at, size in layers if at >= each), 1) for each in range(lowest + 1)),
        required=topology_request.required is not None,
        unconstrained=main is None or bool(topology_request.unconstrained),
    )


def _slice_fault(level: int, layers: list[tuple[int, int]], names: tuple[str, ...]) -> str:
    if any(size < 1 for _, size in layers):
        return "its slices have no size"
    if layers[0][0] < level:
        return f"its slices' level {names[layers[0][0]]} is wider than {names[level]}, the level of the whole pod set"
    for (outer, outer_size), (inner, inner_size) in pairwise(layers):
        if inner <= outer:
            return f"the slice layer {names[inner]} must be narrower than {names[outer]}, the layer before it"
        if outer_size % inner_size:
            return f"slices of {outer_size} cannot be cut into slices of {inner_size}"
    return ""


def _needs(assigned: PodSetAssignment, request: AdmissionRequest) -> Amounts:
    requests = assigned.requests
    amounts = requests.on_node if request.config.has(changes.TOPOLOGY_USES_POD_REQUESTS) else requests.charge
    return add_to({"pods": ONE}, amounts)
