"""A ClusterQueue with its flavors, cohort and checks looked up: what it can give, and why it may be inactive."""

from typing import NamedTuple

from kqlint.cluster.kueue.admission.available_quota import AvailableQuota, CohortTree, available_quotas, is_under_cycle
from kqlint.cluster.kueue.admission.checks import queue_checks
from kqlint.cluster.kueue.admission.references import follow
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import UNLIMITED
from kqlint.kube.reasons import PLACEHOLDER_GAP, Note, Notes, Reason
from kqlint.kube.requests import Amounts
from kqlint.model.flavors import Flavor, Reference, read_flavor, reference
from kqlint.model.queues import ClusterQueue, FlavorQuotasSpec, read_cluster_queue, stop_policy
from kqlint.text.values import Placeholder
from kqlint.text.words import listed


class FlavorQuotas(NamedTuple):
    """A flavor in one ClusterQueue, with the quota that is `available` for each resource.

    `topological` says that it has a topologyName. `flavor` and `topology` are None if they are not in view.
    """

    name: str
    at: FieldRef
    available: dict[str, AvailableQuota]
    flavor: Flavor | None
    topological: bool
    topology: Manifest | None

    def lacks(self, needs: Amounts) -> tuple[str, ...]:
        """The resources for which `needs` is more than the queue can ever get."""
        lacking: tuple[str, ...] = ()
        for name, amount in needs.items():
            available = self.available.get(name)
            if available is not None and not available.holds(amount):
                lacking += (name,)
        return lacking


class ResourceGroup(NamedTuple):
    """A resource group, with its flavors in the order that Kueue tries them."""

    resources: tuple[str, ...]
    flavor_quotas: tuple[FlavorQuotas, ...]
    at: FieldRef


class ClusterQueueSnapshot(NamedTuple):
    """A ClusterQueue, which is active unless one of the `notes` stops it.

    If all its flavors have a topology it is `topology_only`, and every pod is placed by topology, asked for or not.
    `elsewhere` are the flavors whose pods are not for the nodes in view. `quotas_in_view` says that all its quotas are
    known, with what it can borrow.
    """

    queue: ClusterQueue
    notes: Notes
    resource_groups: tuple[ResourceGroup, ...]
    group_by_resource: dict[str, ResourceGroup]
    topology_only: bool
    elsewhere: frozenset[str]
    quotas_in_view: bool


class Route(NamedTuple):
    """Where a LocalQueue leads. `notes` are its own and then its ClusterQueue's."""

    notes: Notes
    snapshot: ClusterQueueSnapshot | None = None


def route(local_queue: Manifest, view: View) -> Route:
    notes = _stop_policy_notes(local_queue)
    name = reference(local_queue.at("spec", "clusterQueue"))
    if not name:
        message = f"{local_queue.title} names no ClusterQueue, so nothing that is sent to it is admitted"
        unnamed = Reason(
            "cluster-queue-not-found", message, local_queue.at("spec", "clusterQueue"), "set spec.clusterQueue"
        )
        return Route((*notes, unnamed))
    cluster_queue, problems = follow("ClusterQueue", name, view)
    snapshot = view.remember(snapshot_of, cluster_queue) if cluster_queue else None
    return Route(notes + (snapshot.notes if snapshot else problems), snapshot)


def snapshot_of(cluster_queue: Manifest, view: View) -> ClusterQueueSnapshot:
    queue = read_cluster_queue(cluster_queue)
    available = available_quotas(cluster_queue, view)
    topology_on = kueue_config(cluster_queue, view).feature_enabled("TopologyAwareScheduling")
    notes: list[Note] = [
        *_stop_policy_notes(cluster_queue),
        *(cycle_notes(cluster_queue, view) if queue.parent else ()),
    ]

    def quotas(spec: FlavorQuotasSpec) -> FlavorQuotas:
        manifest, problems = follow("ResourceFlavor", Reference(spec.name, spec.at), view)
        flavor = read_flavor(manifest) if manifest else None
        name = flavor.topology if flavor and topology_on else None
        topology, missing = follow("Topology", name, view) if name else (None, ())
        notes.extend(problems + missing)
        amounts = {resource: available[spec.name, resource] for resource in spec.quotas}
        return FlavorQuotas(spec.name, spec.at, amounts, flavor, name is not None, topology)

    resource_groups = tuple(
        ResourceGroup(group.resources, tuple(map(quotas, group.flavors)), group.at) for group in queue.groups
    )
    flavor_quotas = [each for resource_group in resource_groups for each in resource_group.flavor_quotas]
    elsewhere: frozenset[str] = frozenset()
    if queue.checks:
        check_notes, elsewhere = queue_checks(queue, any(each.topological for each in flavor_quotas), view)
        notes += check_notes
    topology_only = topology_on and not queue.has_unknown_quotas and all(each.topological for each in flavor_quotas)
    group_by_resource = {
        resource: resource_group for resource_group in resource_groups for resource in resource_group.resources
    }
    quotas_in_view = all(map(_has_known_quotas, resource_groups))
    return ClusterQueueSnapshot(
        queue, _once_each(notes), resource_groups, group_by_resource, topology_only, elsewhere, quotas_in_view
    )


def _has_known_quotas(resource_group: ResourceGroup) -> bool:
    amounts = (
        quotas.available.get(resource)
        for quotas in resource_group.flavor_quotas
        for resource in resource_group.resources
    )
    return all(available and available.nominal < UNLIMITED and not available.borrowing_unknown for available in amounts)


def cycle_notes(member: Manifest, view: View) -> Notes:
    return view.cohort(member).derive(_cycle_notes) if view.answer(is_under_cycle, member) else ()


def _cycle_notes(members: Listing) -> Notes:
    cycle = members.derive(CohortTree).cycle
    links = [cohort.parent.at for cohort in cycle if cohort.parent]
    if not links:
        return ()
    message = f"{cycle[0].manifest.title} is its own ancestor, so no ClusterQueue in or under it admits anything"
    related = tuple(link.at(label="part of the cycle") for link in links[1:6])
    details = (f"the cycle goes through {listed(cohort.manifest.name for cohort in cycle)}",)
    return (Reason("cohort-cycle", message, links[0], "remove the parentName of the top cohort", related, details),)


def _stop_policy_notes(queue: Manifest) -> Notes:
    if type(queue.spec.get("stopPolicy")) is Placeholder:
        return (PLACEHOLDER_GAP,)
    if not (policy := stop_policy(queue)):
        return ()
    message = f"{queue.title} admits nothing while its stopPolicy is {policy}"
    held = Reason("queue-stopped", message, queue.at("spec", "stopPolicy"), "remove stopPolicy to let work start")
    return (held.as_warning(),)


def _once_each(notes: list[Note]) -> Notes:
    return tuple(note for index, note in enumerate(notes) if note not in notes[:index])
