"""The findings of topology-aware scheduling."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, PodSetAssignment
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas
from kqlint.cluster.kueue.admission.tas.capacity import DomainsByLevel, PlacementRequest
from kqlint.cluster.kueue.admission.tas.tree import Tree
from kqlint.cluster.kueue.admission.wording import fewer_pods, never, size_refs, subject
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import PLACEHOLDER_GAP, Message, Reason
from kqlint.kube.requests import request_field
from kqlint.kube.selectors import show_labels
from kqlint.model.jobs.keys import SLICE_LAYERS, SLICE_LEVEL
from kqlint.model.workload import TopologyRequest
from kqlint.text.words import listed, plural


def no_requests(request: AdmissionRequest, assigned: PodSetAssignment) -> Reason:
    queue = request.snapshot.queue.manifest
    if not request.snapshot.resource_groups:
        message = f"{queue.title} has no resourceGroups, so it admits nothing"
        return Reason("queue-has-no-quota", message, queue.at("spec", "resourceGroups"), "give it a flavor with quota")
    pods = subject(request, assigned.requests)
    why = f"{pods} requests nothing, and {queue.title} can place pods only by their requests"
    at = assigned.requests.pod.at("spec", "containers", 0, "resources")
    reason = Reason("topology-needs-requests", never(request, why), at, "add a small request, such as `cpu: 100m`")
    return reason.doubted(PLACEHOLDER_GAP.reason if PLACEHOLDER_GAP in assigned.requests.notes else "")


def no_single_flavor(
    request: AdmissionRequest, assigned: PodSetAssignment, flavor_quotas: list[FlavorQuotas]
) -> Reason:
    if not flavor_quotas:
        return no_requests(request, assigned)
    names = listed(quotas.name for quotas in flavor_quotas)
    pods = subject(request, assigned.requests)
    why = f"{pods} would draw on the flavors {names}, and can use only one that has a topology"
    resource = next(resource for resource, quotas in assigned.flavor_quotas.items() if quotas is flavor_quotas[-1])
    related = tuple(quotas.at.at(label="has a topology") for quotas in flavor_quotas)
    help = "cover all of the pods' resources in one resource group"
    return Reason(
        "topology-flavors-conflict", never(request, why), assigned.requests.ref(resource, request.config), help, related
    )


def bad_slices(request: AdmissionRequest, topology_request: TopologyRequest, fault: str) -> Reason:
    help = "go from the widest level to the narrowest, with sizes that divide one another"
    slices = (
        FieldRef(topology_request.at.manifest, (*topology_request.at.path[:-1], key))
        for key in (SLICE_LAYERS, SLICE_LEVEL)
    )
    at = next((ref for ref in slices if ref.value is not None), topology_request.at)
    return Reason("invalid-topology-request", never(request, fault), at, help)


def uneven_slices(request: AdmissionRequest, assigned: PodSetAssignment, unit: int) -> Reason:
    pod_set, running = assigned.requests.pod_set, assigned.size // unit * unit
    message = Message(
        request.workload.manifest.title,
        f"will run only {running} of {plural(assigned.size, 'pod')}",
        f"Kueue places whole slices of {unit}, and charges for the rest without placing them",
    )
    at = request_ref(assigned)
    reason = Reason("topology-slices-uneven", message, at, f"use a multiple of {unit} pods", size_refs(pod_set))
    return reason.as_warning() if running else reason


def less_than_a_slice(request: AdmissionRequest, assigned: PodSetAssignment, unit: int) -> Reason:
    why = f"Kueue places whole slices of {unit}, and admits its pods {assigned.size} at a time"
    return Reason("topology-slices-uneven", never(request, why), request_ref(assigned), "remove the slice annotations")


def no_room(
    request: AdmissionRequest,
    assigned: PodSetAssignment,
    quotas: FlavorQuotas,
    tree: Tree,
    tas_request: PlacementRequest,
    capacity: DomainsByLevel,
    crowded: bool,
) -> Reason:
    """`crowded` says that earlier pod sets have taken some of the nodes."""
    if not tree.rows:
        return _no_nodes(quotas, tree)
    unit, level = tas_request.units[0], tree.levels[tas_request.level]
    domains = capacity.at(tas_request.level)
    if tas_request.required:
        most = unit * max(
            (domain.slices_with_leader for domain in domains if domain.takes_leader or not tas_request.leader),
            default=0,
        )
        needs, has = f" in one {level}", f"the roomiest one in flavor {quotas.name} has room for {most}"
    else:
        costs = [
            domain.slices - domain.slices_with_leader
            for domain in domains
            if domain.takes_leader or not tas_request.leader
        ]
        most = unit * (sum(domain.slices * domain.copies for domain in domains) - min(costs)) if costs else 0
        needs, has = "", f"the nodes of flavor {quotas.name} have room for {most}"
    pods = plural(tas_request.size, "pod") + (" and their leader" if tas_request.leader else "")
    why = f"{subject(request, assigned.requests)} needs room for {pods}{needs}, and {has}"
    details = [*_slicing(assigned), *_left_out(tree, capacity)]
    if crowded:
        details.append("earlier pod sets were placed first, each in the tightest place that held it")
    is_barred = bool(capacity.excluded) and all(exclusion.exclusion for exclusion in capacity.excluded)
    for_one = "match the nodes' labels and tolerate their taints" if is_barred else "ask for less in each pod"
    remedies = [fewer_pods(assigned.requests.pod_set, most) if most else for_one]
    remedies.append(
        "make the level preferred instead of required" if tas_request.required and most else "add nodes that fit"
    )
    related = (*size_refs(assigned.requests.pod_set), quotas.at.at(label="placed by topology"))
    at = request_ref(assigned)
    return Reason("topology-does-not-fit", never(request, why), at, ", or ".join(remedies), related, tuple(details))


def _no_nodes(quotas: FlavorQuotas, tree: Tree) -> Reason:
    flavor = quotas.flavor.manifest if quotas.flavor else quotas.at.manifest
    labels = show_labels(quotas.flavor.labels if quotas.flavor else {})
    why = f"no ready node has {labels} and a label for every level of its Topology"
    message = Message(flavor.title, "admits nothing", why)
    help = f"label the nodes with {listed(tree.levels)}, or correct nodeLabels"
    at = flavor.at("spec", "nodeLabels")
    return Reason("topology-has-no-nodes", message, at, help, details=tuple(_unseen(tree)))


def request_ref(assigned: PodSetAssignment) -> FieldRef:
    requests = assigned.requests
    if requests.pod_set.topology:
        return requests.pod_set.topology.at
    return request_field(requests.pod, max(requests.on_node, key=lambda resource: "/" in resource))


def _slicing(assigned: PodSetAssignment) -> Iterator[str]:
    request = assigned.requests.pod_set.topology
    for layer in request.slices if request else ():
        yield f"each {layer.size} pods must share one {layer.level}"


def _left_out(tree: Tree, capacity: DomainsByLevel) -> Iterator[str]:
    for why, count in capacity.excluded.most_common(4):
        yield f"{plural(count, 'node' if tree.by_host else 'domain')} with {why}"
    yield from _unseen(tree)


def _unseen(tree: Tree) -> Iterator[str]:
    for level, count in tree.unlabelled.items():
        yield f"{plural(count, 'node')} without the label {level}"
    if tree.unavailable:
        yield f"{plural(tree.unavailable, 'node')} cordoned or not ready"
