"""Placing all the pod sets of a Workload on their flavors' nodes, in order and with no going back."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from kqlint.cluster.kueue.admission.assignment import Attempt, Bid, Grant
from kqlint.cluster.kueue.admission.flavor_matching import asks_for_topology
from kqlint.cluster.kueue.admission.snapshot import Offer
from kqlint.cluster.kueue.admission.tas import refusals
from kqlint.cluster.kueue.admission.tas.capacity import Wish, survey
from kqlint.cluster.kueue.admission.tas.domain_choice import choose
from kqlint.cluster.kueue.admission.tas.tree import Leaves, Tree, tree_of
from kqlint.cluster.kueue.admission.tas.usage import NodeUsage
from kqlint.cluster.scheduler.node_pools import fleet
from kqlint.cluster.verdict import Domain
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Note, Reason
from kqlint.kube.requests import Amounts, add_to
from kqlint.model.workload import TopologyRequest
from kqlint.records import NamedTuple
from kqlint.text.values import Placeholder

# Pods on a longer run of like nodes are sent to its pool rather than to each node, which spares the scheduler's model.
_MOST_PINNED = 64


class Share(NamedTuple):
    """Each of these leaves gets `pods` pods of the pod set at `owner`, and each pod takes `needs`."""

    owner: int
    tree: Tree
    leaves: Leaves
    pods: int
    needs: Amounts

    def load(self, times: int = 1) -> Amounts:
        return {resource: amount * self.pods * times for resource, amount in self.needs.items()}


class Layout:
    """Where the pods of one Workload go. `placed` are the pod sets that topology-aware scheduling decides on."""

    def __init__(self, before: NodeUsage | None) -> None:
        self._before = before or NodeUsage({})
        self.usage = self._before.copy()
        self.shares: list[Share] = []
        self.placed: set[int] = set()
        self.notes: list[Note] = []

    def add(self, share: Share) -> None:
        self.shares.append(share)
        self.usage.add(share.leaves.row, share.leaves.start, share.leaves.stop, share.load())

    def domains(self, index: int) -> tuple[Domain, ...]:
        found = tuple(domain for share in self.shares if share.owner == index for domain in _domains(share))
        return found or ((Domain({}, 0),) if index in self.placed else ())

    def repeats(self, most: int) -> int:
        """How many copies of the Workload fit on the very same nodes, this one included."""
        for share in self.shares:
            leaves = share.leaves
            for start, stop, before in self._before.within(leaves.row, leaves.start, leaves.stop):
                for _, _, after in self.usage.within(leaves.row, start, stop):
                    for resource, amount in after.items():
                        if added := amount - before.get(resource, 0):
                            most = min(most, 1 + (leaves.offers(resource) - amount) // added)
        return most

    def usage_after(self, copies: int) -> NodeUsage:
        usage = self._before.copy()
        for share in self.shares:
            usage.add(share.leaves.row, share.leaves.start, share.leaves.stop, share.load(copies))
        return usage


def with_layout(bid: Bid, granted: Attempt) -> Attempt:
    """The attempt with its pods placed, or with the reason why they cannot be."""
    layout = Layout(bid.nodes_used)
    groups: dict[tuple[str, str | int], tuple[Offer, list[int]]] = {}
    for index, grant in enumerate(granted.grants):
        request = grant.demand.pod_set.topology
        if not grant.size or not (bid.state.topology_only or asks_for_topology(request)):
            continue
        offers = {offer.name: offer for offer in grant.offers.values() if offer.topological or not offer.flavor}
        if any(not offer.topology for offer in offers.values()):
            continue
        if len(offers) != 1:
            return granted._replace(refusal=refusals.no_single_flavor(bid, grant, list(offers.values())))
        (offer,) = offers.values()
        if offer.name not in bid.state.elsewhere:
            group = request.group if request and request.group is not None else index
            groups.setdefault((offer.name, group), (offer, []))[1].append(index)
    for offer, members in sorted(groups.values(), key=lambda group: group[0].name):
        trouble = _place(bid, granted.grants, offer, members[:2], layout)
        if isinstance(trouble, Reason):
            return granted._replace(refusal=trouble)
        if trouble:
            layout.notes.append(trouble)
    return granted._replace(layout=layout)


def _place(
    bid: Bid, grants: tuple[Grant, ...], offer: Offer, members: list[int], layout: Layout
) -> Reason | Gap | None:
    """Add one pod set, or a leader with its workers, to the layout."""
    workers, *leaders = sorted(members, key=lambda index: -grants[index].size)
    if bare := next((grants[index] for index in members if not grants[index].demand.on_node), None):
        return refusals.no_requests(bid, bare)
    nodes = fleet(bid.workload.manifest, bid.view)
    if isinstance(nodes, Gap):
        return nodes
    tree = tree_of(offer.flavor, offer.topology, nodes) if offer.flavor and offer.topology else PLACEHOLDER_GAP
    if isinstance(tree, Gap):
        return tree
    wish = _wish(bid, grants[workers], grants[leaders[0]] if leaders else None, offer, tree)
    if not isinstance(wish, Wish):
        return wish
    if grants[workers].demand.pod_set.size < wish.units[0]:
        return refusals.less_than_a_slice(bid, grants[workers], wish.units[0])
    rooms = survey(tree, wish, layout.usage)
    takes = choose(rooms, wish, fullest_first=wish.unconstrained and bid.config.gate("TASProfileMixed"))
    if takes is None:
        return refusals.no_room(bid, grants[workers], offer, tree, wish, rooms, bool(layout.shares)).doubted(
            nodes.doubt
        )
    layout.placed.update(members)
    for room, slices, leads in takes:
        if room.leaves and leads and wish.leader:
            layout.add(Share(leaders[0], tree, room.leaves, 1, wish.leader))
        if room.leaves and slices:
            layout.add(Share(workers, tree, room.leaves, slices * wish.units[-1], wish.needs))
    if wish.size % wish.units[0]:
        layout.notes.append(refusals.uneven_slices(bid, grants[workers], wish.units[0]))
    return None


def _wish(bid: Bid, workers: Grant, leader: Grant | None, offer: Offer, tree: Tree) -> Wish | Reason | Gap:
    pod = workers.demand.pod
    request = workers.demand.pod_set.topology or TopologyRequest(pod.at())
    main = request.preferred if request.required is None else request.required
    named = [name for name in (main, *(layer.level for layer in request.slices)) if name is not None]
    if any(name not in tree.levels for name in named):
        return PLACEHOLDER_GAP
    lowest = len(tree.levels) - 1
    level = tree.levels.index(main) if main is not None else 0 if request.slices else lowest
    layers = [(tree.levels.index(layer.level), layer.size) for layer in request.slices] or [(lowest, 1)]
    if fault := _slice_fault(level, layers, tree.levels):
        return refusals.bad_slices(bid, request, fault)
    return Wish(
        pod,
        workers.size,
        _needs(workers),
        _needs(leader) if leader else None,
        [*pod.tolerations, *(offer.flavor.tolerations if offer.flavor else ())],
        level,
        slice_level=layers[0][0],
        units=tuple(next((size for at, size in layers if at >= each), 1) for each in range(lowest + 1)),
        required=request.required is not None,
        unconstrained=main is None or bool(request.unconstrained),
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


def _needs(grant: Grant) -> Amounts:
    return add_to({"pods": ONE}, grant.demand.on_node)


def _domains(share: Share) -> Iterator[Domain]:
    leaves, count = share.leaves, share.leaves.stop - share.leaves.start
    if not share.tree.by_host:
        yield Domain(dict(zip(share.tree.levels, leaves.values, strict=True)), share.pods)
    elif leaves.order is None:
        yield Domain({HOSTNAME: leaves.values[-1]}, share.pods)
    elif count > _MOST_PINNED or type(leaves.hostname(leaves.start)) is Placeholder:
        yield Domain(leaves.pools[0].labels, share.pods * count)
    else:
        for number in range(leaves.start, leaves.stop):
            yield Domain({HOSTNAME: leaves.hostname(number)}, share.pods)
