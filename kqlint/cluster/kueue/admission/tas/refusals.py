"""The findings of topology-aware scheduling."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.assignment import Bid, Grant
from kqlint.cluster.kueue.admission.snapshot import Offer
from kqlint.cluster.kueue.admission.tas.capacity import Survey, Wish
from kqlint.cluster.kueue.admission.tas.tree import Tree
from kqlint.cluster.kueue.admission.wording import fewer_pods, never, size_spots, subject
from kqlint.kube.manifest import Spot
from kqlint.kube.reasons import PLACEHOLDER_GAP, Reason
from kqlint.kube.requests import request_spot
from kqlint.kube.selectors import show_labels
from kqlint.model.jobs.keys import SLICE_LAYERS, SLICE_LEVEL
from kqlint.model.workload import TopologyRequest
from kqlint.text.words import listed, plural


def no_requests(bid: Bid, grant: Grant) -> Reason:
    queue = bid.state.queue.manifest
    if not bid.state.menus:
        message = f"{queue.title} has no resourceGroups, so it admits nothing"
        return Reason("queue-has-no-quota", message, queue.at("spec", "resourceGroups"), "give it a flavor with quota")
    why = f"{subject(bid, grant.demand)} requests nothing, and {queue.title} can place pods only by their requests"
    at = grant.demand.pod.at("spec", "containers", 0, "resources")
    reason = Reason("topology-needs-requests", never(bid, why), at, "add a small request, such as `cpu: 100m`")
    return reason.doubted(PLACEHOLDER_GAP.reason if PLACEHOLDER_GAP in grant.demand.notes else "")


def no_single_flavor(bid: Bid, grant: Grant, offers: list[Offer]) -> Reason:
    if not offers:
        return no_requests(bid, grant)
    names = listed(offer.name for offer in offers)
    why = f"{subject(bid, grant.demand)} would draw on the flavors {names}, and can use only one that has a topology"
    resource = next(resource for resource, offer in grant.offers.items() if offer is offers[-1])
    related = tuple(offer.at.at(label="has a topology") for offer in offers)
    help = "cover all of the pods' resources in one resource group"
    return Reason("topology-flavors-conflict", never(bid, why), grant.demand.spot(resource, bid.config), help, related)


def bad_slices(bid: Bid, request: TopologyRequest, fault: str) -> Reason:
    help = "go from the widest level to the narrowest, with sizes that divide one another"
    slices = (Spot(request.at.manifest, (*request.at.path[:-1], key)) for key in (SLICE_LAYERS, SLICE_LEVEL))
    at = next((spot for spot in slices if spot.value is not None), request.at)
    return Reason("invalid-topology-request", never(bid, fault), at, help)


def uneven_slices(bid: Bid, grant: Grant, unit: int) -> Reason:
    pod_set, running = grant.demand.pod_set, grant.size // unit * unit
    message = (
        f"{bid.workload.manifest.title} will run only {running} of {plural(grant.size, 'pod')}: "
        f"Kueue places whole slices of {unit}, and charges for the rest without placing them"
    )
    at = _request_spot(grant)
    reason = Reason("topology-slices-uneven", message, at, f"use a multiple of {unit} pods", size_spots(pod_set))
    return reason.as_warning() if running else reason


def less_than_a_slice(bid: Bid, grant: Grant, unit: int) -> Reason:
    why = f"Kueue places whole slices of {unit}, and admits its pods {grant.size} at a time"
    return Reason("topology-slices-uneven", never(bid, why), _request_spot(grant), "remove the slice annotations")


def no_room(bid: Bid, grant: Grant, offer: Offer, tree: Tree, wish: Wish, rooms: Survey, crowded: bool) -> Reason:
    """`crowded` says that earlier pod sets have taken some of the nodes."""
    if not tree.rows:
        return _no_nodes(offer, tree)
    unit, level = wish.units[0], tree.levels[wish.level]
    domains = rooms.levels[wish.level]
    if wish.required:
        most = unit * max((room.led_slices for room in domains if room.takes_leader or not wish.leader), default=0)
        needs, has = f" in one {level}", f"the roomiest one in flavor {offer.name} has room for {most}"
    else:
        costs = [room.slices - room.led_slices for room in domains if room.takes_leader or not wish.leader]
        most = unit * (sum(room.slices * room.copies for room in domains) - min(costs)) if costs else 0
        needs, has = "", f"the nodes of flavor {offer.name} have room for {most}"
    pods = plural(wish.size, "pod") + (" and their leader" if wish.leader else "")
    why = f"{subject(bid, grant.demand)} needs room for {pods}{needs}, and {has}"
    details = [*_slicing(grant), *_left_out(tree, rooms)]
    if crowded:
        details.append("earlier pod sets were placed first, each in the tightest place that held it")
    is_barred = bool(rooms.shut) and not any(why.startswith("too little") for why in rooms.shut)
    for_one = "match the nodes' labels and tolerate their taints" if is_barred else "ask for less in each pod"
    remedies = [fewer_pods(grant.demand.pod_set, most) if most else for_one]
    remedies.append("make the level preferred instead of required" if wish.required and most else "add nodes that fit")
    related = (*size_spots(grant.demand.pod_set), offer.at.at(label="placed by topology"))
    at = _request_spot(grant)
    return Reason("topology-does-not-fit", never(bid, why), at, ", or ".join(remedies), related, tuple(details))


def _no_nodes(offer: Offer, tree: Tree) -> Reason:
    flavor = offer.flavor.manifest if offer.flavor else offer.at.manifest
    labels = show_labels(offer.flavor.labels if offer.flavor else {})
    message = f"{flavor.title} admits nothing: no ready node has {labels} and a label for every level of its Topology"
    help = f"label the nodes with {listed(tree.levels)}, or correct nodeLabels"
    at = flavor.at("spec", "nodeLabels")
    return Reason("topology-has-no-nodes", message, at, help, details=tuple(_unseen(tree)))


def _request_spot(grant: Grant) -> Spot:
    demand = grant.demand
    if demand.pod_set.topology:
        return demand.pod_set.topology.at
    return request_spot(demand.pod, max(demand.on_node, key=lambda resource: "/" in resource))


def _slicing(grant: Grant) -> Iterator[str]:
    request = grant.demand.pod_set.topology
    for layer in request.slices if request else ():
        yield f"each {layer.size} pods must share one {layer.level}"


def _left_out(tree: Tree, rooms: Survey) -> Iterator[str]:
    for why, count in rooms.shut.most_common(4):
        yield f"{plural(count, 'node' if tree.by_host else 'domain')} with {why}"
    yield from _unseen(tree)


def _unseen(tree: Tree) -> Iterator[str]:
    for level, count in tree.unlabelled.items():
        yield f"{plural(count, 'node')} without the label {level}"
    if tree.unavailable:
        yield f"{plural(tree.unavailable, 'node')} cordoned or not ready"
