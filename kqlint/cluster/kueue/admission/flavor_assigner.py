"""One pass of Kueue's flavor assigner: pod sets in order, each resource group by itself, with no backtracking."""

from collections.abc import Mapping

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment, FlavorAttempt, PodSetAssignment
from kqlint.cluster.kueue.admission.available_quota import FlavorResource
from kqlint.cluster.kueue.admission.flavor_matching import asks_for_topology, mismatch
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas, ResourceGroup
from kqlint.cluster.kueue.admission.uncovered import pod_sets_left_out
from kqlint.kube.quantity import ONE
from kqlint.kube.requests import Amounts, add_to
from kqlint.model import release_changes as changes

Starts = Mapping[tuple[int, str], int]


def assign_flavors(request: AdmissionRequest, sizes: tuple[int, ...], starts: Starts) -> Assignment:
    """Tries the pod sets at these sizes. `starts` is where an earlier pass left off in each list of flavors."""
    used = dict(request.used)
    tried: list[FlavorAttempt] = []
    resume: dict[tuple[int, str], int] = {}
    pod_sets: dict[int, PodSetAssignment] = {}
    is_topological = request.topology_on and request.snapshot.topology_only
    # Kueue stops, even before topology, after a pod set that asks only for resources that the queue ignores.
    stopped_at: PodSetAssignment | None = None
    shares_flavor = request.config.has(changes.GROUP_SHARES_TOPOLOGY_FLAVOR)
    for members in _pod_set_groups(request):
        if stopped_at:
            return Assignment(sizes, tried, {}, (), used, refusal=pod_sets_left_out(request, stopped_at.requests))
        needs = {index: needs_of(request, index, sizes[index]) for index in members}
        chosen: dict[str, tuple[FlavorQuotas, int]] = {}
        for resource, resource_group, wanted in _needs_by_group(request, needs):
            attempts, best, following = _find_flavor(
                request, members, resource_group, wanted, used, starts.get((members[0], resource), 0)
            )
            tried += attempts
            if best is None:
                return Assignment(sizes, tried, resume, (), used, tuple(attempts))
            chosen |= dict.fromkeys(wanted, (best, following))
        for index in members:
            flavor_quotas = {}
            for resource, (quotas, following) in chosen.items():
                # A pod set that asks for nothing follows its group's topology flavor.
                is_used = resource in needs[index] if needs[index] else quotas.topological and shares_flavor
                if is_used:
                    flavor_quotas[resource] = quotas
                    if following:
                        resume[index, resource] = following
            pod_sets[index] = _assign_pod_set(request, index, sizes[index], flavor_quotas, needs[index], used)
            if needs[index] and not flavor_quotas:
                stopped_at = pod_sets[index]
            is_topological |= request.topology_on and asks_for_topology(
                request.pod_set_requests[index].pod_set.topology
            )
    result = Assignment(sizes, tried, resume, tuple(map(pod_sets.__getitem__, range(len(sizes)))), used)
    if is_topological and stopped_at is None:
        # Loaded here because most queues have no topology.
        from kqlint.cluster.kueue.admission.tas.placement import with_placement

        return with_placement(request, result)
    return result


def needs_of(request: AdmissionRequest, index: int, size: int) -> Amounts:
    needs = {resource: amount * size for resource, amount in request.pod_set_requests[index].charge.items()}
    if "pods" in request.snapshot.group_by_resource:
        needs["pods"] = size * ONE
    return needs


def _pod_set_groups(request: AdmissionRequest) -> list[tuple[int, ...]]:
    """Pod sets of one topology group share their flavors; any other stands alone."""
    groups: dict[str | int, tuple[int, ...]] = {}
    for index, requests in enumerate(request.pod_set_requests):
        topology_request = requests.pod_set.topology
        key = topology_request.group if topology_request and topology_request.group is not None else index
        groups[key] = (*groups.get(key, ()), index)
    return list(groups.values())


def _needs_by_group(request: AdmissionRequest, needs: dict[int, Amounts]) -> list[tuple[str, ResourceGroup, Amounts]]:
    """Each resource group that is needed: the first of its resources in Kueue's order, the group, and the amounts."""
    total, *others = map(dict, needs.values())
    for amounts in others:
        add_to(total, amounts)
    wanted: dict[int, tuple[str, ResourceGroup, Amounts]] = {}
    for resource in sorted(total, key=_kueue_order) if others else total:
        if resource_group := request.snapshot.group_by_resource.get(resource):
            wanted.setdefault(id(resource_group), (resource, resource_group, {}))[2][resource] = total[resource]
    return list(wanted.values())


def _kueue_order(resource: str) -> int:
    """Kueue takes resources in the order of their FNV-1a hashes.

    The order matters for a pod set group, which moves on to its next flavor only if its first pod set asks for the
    first resource.
    """
    digest = 0xCBF29CE484222325
    for byte in resource.encode(errors="replace"):
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return digest


def _find_flavor(
    request: AdmissionRequest,
    members: tuple[int, ...],
    resource_group: ResourceGroup,
    needs: Amounts,
    used: Mapping[FlavorResource, int],
    start: int,
) -> tuple[list[FlavorAttempt], FlavorQuotas | None, int]:
    """The flavors tried, the one chosen, and where the next pass would start."""
    attempts = []
    best: tuple[int, FlavorQuotas] | None = None
    compares_borrowing = request.snapshot.queue.avoids_borrowing and request.config.feature_enabled("FlavorFungibility")
    for position in range(start, len(resource_group.flavor_quotas)):
        quotas = resource_group.flavor_quotas[position]
        if quotas.name in request.avoid:
            continue
        attempt = _try_flavor(request, members, resource_group, quotas, needs, used)
        attempts.append(attempt)
        if attempt.mismatch or attempt.short:
            continue
        distance = _distance(attempt) if compares_borrowing else 0
        if not distance:
            return attempts, quotas, (position + 1) % len(resource_group.flavor_quotas)
        if best is None or distance < best[0]:
            best = distance, quotas
    return attempts, best[1] if best else None, 0


def _try_flavor(
    request: AdmissionRequest,
    members: tuple[int, ...],
    resource_group: ResourceGroup,
    quotas: FlavorQuotas,
    needs: Amounts,
    used: Mapping[FlavorResource, int],
) -> FlavorAttempt:
    totals = {name: amount + used.get((quotas.name, name), 0) for name, amount in needs.items()} if used else needs
    for index in () if request.quota_only else members:
        requests = request.pod_set_requests[index]
        if found := mismatch(
            requests,
            quotas,
            resource_group,
            request.config,
            topology_only=request.snapshot.topology_only,
        ):
            return FlavorAttempt(members, resource_group, quotas, needs, totals, found)
    return FlavorAttempt(members, resource_group, quotas, needs, totals, None, quotas.lacks(totals))


def _distance(attempt: FlavorAttempt) -> int:
    available = attempt.quotas.available
    return max(
        (available[name].distance(amount) for name, amount in attempt.totals.items() if name in available), default=0
    )


def _assign_pod_set(
    request: AdmissionRequest,
    index: int,
    size: int,
    flavor_quotas: dict[str, FlavorQuotas],
    needs: Amounts,
    used: dict[FlavorResource, int],
) -> PodSetAssignment:
    """Adds the pod set's usage to `used`."""
    usage = {}
    borrows = False
    for resource, quotas in flavor_quotas.items():
        amount = usage[resource] = needs.get(resource, 0)
        total = used[quotas.name, resource] = used.get((quotas.name, resource), 0) + amount
        borrows = borrows or (resource in quotas.available and total > quotas.available[resource].nominal)
    return PodSetAssignment(request.pod_set_requests[index], size, flavor_quotas, usage, borrows)
