"""One pass of Kueue's flavor assignment: the pod sets in order, each resource group by itself, with no going back."""

from collections.abc import Mapping

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment, FlavorAttempt, PodSetAssignment
from kqlint.cluster.kueue.admission.available_quota import FlavorResource
from kqlint.cluster.kueue.admission.flavor_matching import asks_for_topology, mismatch
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas, ResourceGroup
from kqlint.kube.quantity import ONE
from kqlint.kube.requests import Amounts, add_to

Starts = Mapping[tuple[int, str], int]


def attempt(request: AdmissionRequest, sizes: tuple[int, ...], starts: Starts) -> Assignment:
    """`starts` is where an earlier pass left off in each list of flavors."""
    used = dict(request.used)
    tried: list[FlavorAttempt] = []
    resume: dict[tuple[int, str], int] = {}
    grants: dict[int, PodSetAssignment] = {}
    is_topological = request.topology_on and request.state.topology_only
    # Kueue goes no further than a pod set that asks only for what the queue passes over, not even to topology.
    stopped_at: PodSetAssignment | None = None
    for members in _together(request):
        if stopped_at:
            from kqlint.cluster.kueue.admission.uncovered import pod_sets_left_out

            return Assignment(sizes, tried, {}, (), used, refusal=pod_sets_left_out(request, stopped_at.demand))
        needs = {index: needs_of(request, index, sizes[index]) for index in members}
        chosen: dict[str, tuple[FlavorQuotas, int]] = {}
        for resource, resource_group, wanted in _wanted(request, needs):
            trials, best, following = _scan(
                request, members, resource_group, wanted, used, starts.get((members[0], resource), 0)
            )
            tried += trials
            if best is None:
                return Assignment(sizes, tried, resume, (), used, tuple(trials))
            chosen |= dict.fromkeys(wanted, (best, following))
        for index in members:
            flavor_quotas = {}
            for resource, (quotas, following) in chosen.items():
                # A pod set that asks for nothing follows its group's topology flavor.
                if resource in needs[index] if needs[index] else quotas.topological:
                    flavor_quotas[resource] = quotas
                    if following:
                        resume[index, resource] = following
            grants[index] = _grant(request, index, sizes[index], flavor_quotas, needs[index], used)
            stopped_at = grants[index] if needs[index] and not flavor_quotas else stopped_at
            is_topological |= request.topology_on and asks_for_topology(request.demands[index].pod_set.topology)
    result = Assignment(sizes, tried, resume, tuple(map(grants.__getitem__, range(len(sizes)))), used)
    if is_topological and stopped_at is None:
        from kqlint.cluster.kueue.admission.tas.placement import with_layout

        return with_layout(request, result)
    return result


def needs_of(request: AdmissionRequest, index: int, size: int) -> Amounts:
    needs = {resource: amount * size for resource, amount in request.demands[index].charge.items()}
    if "pods" in request.state.menu_of:
        needs["pods"] = size * ONE
    return needs


def _together(request: AdmissionRequest) -> list[tuple[int, ...]]:
    """Pod sets of one topology group share their flavors; any other stands alone."""
    groups: dict[str | int, tuple[int, ...]] = {}
    for index, demand in enumerate(request.demands):
        topology_request = demand.pod_set.topology
        key = topology_request.group if topology_request and topology_request.group is not None else index
        groups[key] = (*groups.get(key, ()), index)
    return list(groups.values())


def _wanted(request: AdmissionRequest, needs: dict[int, Amounts]) -> list[tuple[str, ResourceGroup, Amounts]]:
    """Each resource group that is drawn on, with the resource by which Kueue comes to it, and the amounts."""
    total, *others = map(dict, needs.values())
    for amounts in others:
        add_to(total, amounts)
    resource_groups = request.state.resource_groups
    if total and not others and len(resource_groups) == 1 and total.keys() <= request.state.menu_of.keys():
        return [(next(iter(total)), resource_groups[0], total)]
    wanted: dict[int, tuple[str, ResourceGroup, Amounts]] = {}
    for resource in sorted(total, key=_kueue_order) if others else total:
        if resource_group := request.state.menu_of.get(resource):
            wanted.setdefault(id(resource_group), (resource, resource_group, {}))[2][resource] = total[resource]
    return list(wanted.values())


def _kueue_order(resource: str) -> int:
    """Kueue takes resources in the order of their FNV-1a hashes.

    That shows in a group, which only moves on to its next flavor if its first pod set asks for the first resource.
    """
    digest = 0xCBF29CE484222325
    for byte in resource.encode(errors="replace"):
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return digest


def _scan(
    request: AdmissionRequest,
    members: tuple[int, ...],
    resource_group: ResourceGroup,
    needs: Amounts,
    used: Mapping[FlavorResource, int],
    start: int,
) -> tuple[list[FlavorAttempt], FlavorQuotas | None, int]:
    """The flavors tried, the one chosen, and where the next pass would start."""
    trials = []
    best: tuple[int, FlavorQuotas] | None = None
    for position in range(start, len(resource_group.flavor_quotas)):
        quotas = resource_group.flavor_quotas[position]
        if quotas.name in request.avoid:
            continue
        trial = _try(request, members, resource_group, quotas, needs, used)
        trials.append(trial)
        if trial.mismatch or trial.short:
            continue
        distance = (
            _distance(trial)
            if request.state.queue.avoids_borrowing and request.config.feature_enabled("FlavorFungibility")
            else 0
        )
        if not distance:
            return trials, quotas, (position + 1) % len(resource_group.flavor_quotas)
        if best is None or distance < best[0]:
            best = distance, quotas
    return trials, best[1] if best else None, 0


def _try(
    request: AdmissionRequest,
    members: tuple[int, ...],
    resource_group: ResourceGroup,
    quotas: FlavorQuotas,
    needs: Amounts,
    used: Mapping[FlavorResource, int],
) -> FlavorAttempt:
    totals = {name: amount + used.get((quotas.name, name), 0) for name, amount in needs.items()} if used else needs
    for index in members:
        demand = request.demands[index]
        if found := mismatch(
            demand, quotas, resource_group, topology_on=request.topology_on, topology_only=request.state.topology_only
        ):
            return FlavorAttempt(members, resource_group, quotas, needs, totals, found)
    return FlavorAttempt(members, resource_group, quotas, needs, totals, None, quotas.lacks(totals))


def _distance(trial: FlavorAttempt) -> int:
    reach = trial.quotas.reach
    return max((reach[name].distance(amount) for name, amount in trial.totals.items() if name in reach), default=0)


def _grant(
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
        borrows = borrows or (resource in quotas.reach and total > quotas.reach[resource].own)
    return PodSetAssignment(request.demands[index], size, flavor_quotas, usage, borrows)
