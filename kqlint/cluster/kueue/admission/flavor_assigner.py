"""One pass of Kueue's flavor assignment: the pod sets in order, each resource group by itself, with no going back."""

from collections.abc import Mapping

from kqlint.cluster.kueue.admission.assignment import Attempt, Bid, Grant, Trial
from kqlint.cluster.kueue.admission.available_quota import FlavorResource
from kqlint.cluster.kueue.admission.flavor_matching import asks_for_topology, mismatch
from kqlint.cluster.kueue.admission.snapshot import Menu, Offer
from kqlint.kube.quantity import ONE
from kqlint.kube.requests import Amounts, add_to

Starts = Mapping[tuple[int, str], int]


def attempt(bid: Bid, sizes: tuple[int, ...], starts: Starts) -> Attempt:
    """`starts` is where an earlier pass left off in each list of flavors."""
    used = dict(bid.used)
    tried: list[Trial] = []
    resume: dict[tuple[int, str], int] = {}
    grants: dict[int, Grant] = {}
    is_topological = bid.topology_on and bid.state.topology_only
    # Kueue goes no further than a pod set that asks only for what the queue passes over, not even to topology.
    stopped_at: Grant | None = None
    for members in _together(bid):
        if stopped_at:
            from kqlint.cluster.kueue.admission.uncovered import pod_sets_left_out

            return Attempt(sizes, tried, {}, (), used, refusal=pod_sets_left_out(bid, stopped_at.demand))
        needs = {index: needs_of(bid, index, sizes[index]) for index in members}
        chosen: dict[str, tuple[Offer, int]] = {}
        for resource, menu, wanted in _wanted(bid, needs):
            trials, best, following = _scan(bid, members, menu, wanted, used, starts.get((members[0], resource), 0))
            tried += trials
            if best is None:
                return Attempt(sizes, tried, resume, (), used, tuple(trials))
            chosen |= dict.fromkeys(wanted, (best, following))
        for index in members:
            offers = {}
            for resource, (offer, following) in chosen.items():
                # A pod set that asks for nothing follows its group's topology flavor.
                if resource in needs[index] if needs[index] else offer.topological:
                    offers[resource] = offer
                    if following:
                        resume[index, resource] = following
            grants[index] = _grant(bid, index, sizes[index], offers, needs[index], used)
            stopped_at = grants[index] if needs[index] and not offers else stopped_at
            is_topological |= bid.topology_on and asks_for_topology(bid.demands[index].pod_set.topology)
    result = Attempt(sizes, tried, resume, tuple(map(grants.__getitem__, range(len(sizes)))), used)
    if is_topological and stopped_at is None:
        from kqlint.cluster.kueue.admission.tas.placement import with_layout

        return with_layout(bid, result)
    return result


def needs_of(bid: Bid, index: int, size: int) -> Amounts:
    needs = {resource: amount * size for resource, amount in bid.demands[index].charge.items()}
    if "pods" in bid.state.menu_of:
        needs["pods"] = size * ONE
    return needs


def _together(bid: Bid) -> list[tuple[int, ...]]:
    """Pod sets of one topology group share their flavors; any other stands alone."""
    groups: dict[str | int, tuple[int, ...]] = {}
    for index, demand in enumerate(bid.demands):
        request = demand.pod_set.topology
        key = request.group if request and request.group is not None else index
        groups[key] = (*groups.get(key, ()), index)
    return list(groups.values())


def _wanted(bid: Bid, needs: dict[int, Amounts]) -> list[tuple[str, Menu, Amounts]]:
    """Each resource group that is drawn on, with the resource by which Kueue comes to it, and the amounts."""
    total, *others = map(dict, needs.values())
    for amounts in others:
        add_to(total, amounts)
    menus = bid.state.menus
    if total and not others and len(menus) == 1 and total.keys() <= bid.state.menu_of.keys():
        return [(next(iter(total)), menus[0], total)]
    wanted: dict[int, tuple[str, Menu, Amounts]] = {}
    for resource in sorted(total, key=_kueue_order) if others else total:
        if menu := bid.state.menu_of.get(resource):
            wanted.setdefault(id(menu), (resource, menu, {}))[2][resource] = total[resource]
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
    bid: Bid, members: tuple[int, ...], menu: Menu, needs: Amounts, used: Mapping[FlavorResource, int], start: int
) -> tuple[list[Trial], Offer | None, int]:
    """The flavors tried, the one chosen, and where the next pass would start."""
    trials = []
    best: tuple[int, Offer] | None = None
    for position in range(start, len(menu.offers)):
        offer = menu.offers[position]
        if offer.name in bid.avoid:
            continue
        trial = _try(bid, members, menu, offer, needs, used)
        trials.append(trial)
        if trial.mismatch or trial.short:
            continue
        distance = _distance(trial) if bid.state.queue.shuns_borrowing and bid.config.gate("FlavorFungibility") else 0
        if not distance:
            return trials, offer, (position + 1) % len(menu.offers)
        if best is None or distance < best[0]:
            best = distance, offer
    return trials, best[1] if best else None, 0


def _try(
    bid: Bid, members: tuple[int, ...], menu: Menu, offer: Offer, needs: Amounts, used: Mapping[FlavorResource, int]
) -> Trial:
    totals = {name: amount + used.get((offer.name, name), 0) for name, amount in needs.items()} if used else needs
    for index in members:
        demand = bid.demands[index]
        if found := mismatch(demand, offer, menu, topology_on=bid.topology_on, topology_only=bid.state.topology_only):
            return Trial(members, menu, offer, needs, totals, found)
    return Trial(members, menu, offer, needs, totals, None, offer.lacks(totals))


def _distance(trial: Trial) -> int:
    reach = trial.offer.reach
    return max((reach[name].distance(amount) for name, amount in trial.totals.items() if name in reach), default=0)


def _grant(
    bid: Bid, index: int, size: int, offers: dict[str, Offer], needs: Amounts, used: dict[FlavorResource, int]
) -> Grant:
    """Adds the pod set's usage to `used`."""
    usage = {}
    borrows = False
    for resource, offer in offers.items():
        amount = usage[resource] = needs.get(resource, 0)
        total = used[offer.name, resource] = used.get((offer.name, resource), 0) + amount
        borrows = borrows or (resource in offer.reach and total > offer.reach[resource].own)
    return Grant(bid.demands[index], size, offers, usage, borrows)
