"""Which domains get the pods: the tightest one that holds them all, then level by level down to the leaves."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kqlint.cluster.kueue.admission.tas.capacity import DomainCapacity, DomainsByLevel, PlacementRequest

Order = Callable[[DomainCapacity], Any]


class ChosenDomain(NamedTuple):
    """Each of the domain's copies gets this many slices, and the leader too if it `leads`."""

    domain: DomainCapacity
    slices: int
    leads: bool = False


def choose(
    capacity: DomainsByLevel, tas_request: PlacementRequest, *, fullest_first: bool
) -> list[ChosenDomain] | None:
    """The chosen domains of the lowest level, or None if the pods do not fit.

    With `fullest_first`, the fullest domains are filled first. Otherwise the pods use as few domains as they can.
    """
    wanted, leader = tas_request.size // tas_request.units[tas_request.slice_level], tas_request.leader is not None
    sign = 1 if fullest_first else -1

    def by_slices(domain: DomainCapacity) -> Any:
        return sign * domain.slices, domain.pods, domain.values

    def by_slices_with_leader(domain: DomainCapacity) -> Any:
        return sign * domain.slices_with_leader, domain.pods_with_leader, domain.values

    level, whole = _one_domain(capacity, tas_request, wanted)
    if whole:
        chosen: list[ChosenDomain] | None = [ChosenDomain(whole.part(0, 1), wanted, leader)]
    elif tas_request.required:
        return None
    else:
        chosen = _spread(
            capacity.at(level), wanted, by_slices_with_leader if leader else None, by_slices, not fullest_first
        )
    for lower in range(level + 1, len(capacity.parents) + 1):
        if chosen is None:
            break
        if lower <= tas_request.slice_level:
            children = [child for each in chosen for child in each.domain.children]
            chosen = _spread(children, wanted, by_slices if leader else None, by_slices, not fullest_first)
        else:
            chosen = _inside_slices(chosen, tas_request.units[lower - 1] // tas_request.units[lower], not fullest_first)
    return chosen


def _one_domain(
    capacity: DomainsByLevel, tas_request: PlacementRequest, wanted: int
) -> tuple[int, DomainCapacity | None]:
    """The tightest domain that holds everything, and its level. A preferred level gives way to those above it."""
    level = tas_request.level
    while True:
        whole = [
            domain
            for domain in capacity.at(level)
            if domain.slices_with_leader >= wanted and (domain.takes_leader or not tas_request.leader)
        ]
        if whole or tas_request.required or tas_request.unconstrained or level == 0:
            return level, min(
                whole,
                key=lambda domain: (domain.slices_with_leader, domain.pods_with_leader, domain.values),
                default=None,
            )
        level -= 1


def _inside_slices(chosen: list[ChosenDomain], pieces: int, best_fit: bool) -> list[ChosenDomain] | None:
    """Below the slices' level each domain shares out its own pods, smallest child first."""

    def by_pods(domain: DomainCapacity) -> Any:
        return domain.pods, domain.values

    inner: list[ChosenDomain] = []
    for domain, slices, leads in chosen:
        found = _spread(list(domain.children), slices * pieces, by_pods if leads else None, by_pods, best_fit)
        if found is None:
            return None
        inner += found
    return inner


def _spread(
    domains: list[DomainCapacity], wanted: int, leader_order: Order | None, order: Order, best_fit: bool
) -> list[ChosenDomain] | None:
    """Share `wanted` slices among sibling domains, after the leader where there is a `leader_order`."""
    if not domains or sum(domain.slices * domain.copies for domain in domains) < wanted:
        return None
    chosen = []
    if leader_order:
        host = _leader_host(sorted(domains, key=leader_order), wanted, best_fit)
        if host is None:
            return None
        chosen.append(ChosenDomain(host.part(0, 1), min(wanted, host.slices_with_leader), leads=True))
        wanted -= chosen[0].slices
        domains = [domain if domain is not host else domain.part(1, domain.copies - 1) for domain in domains]
    return [
        *chosen,
        *_fill(sorted((domain for domain in domains if domain.slices and domain.copies), key=order), wanted, best_fit),
    ]


def _leader_host(domains: list[DomainCapacity], wanted: int, best_fit: bool) -> DomainCapacity | None:
    """The first domain where the leader leaves room enough for the workers."""
    spare = sum(domain.slices * domain.copies for domain in domains) - wanted
    hosts = [domain for domain in domains if domain.takes_leader]
    first = next((domain for domain in hosts if domain.slices - domain.slices_with_leader <= spare), None)
    if first and best_fit and first.slices_with_leader >= wanted:
        return min(
            (domain for domain in (first, *hosts) if domain.slices_with_leader >= wanted),
            key=lambda domain: domain.slices_with_leader,
        )
    return first


def _fill(domains: list[DomainCapacity], wanted: int, best_fit: bool) -> Iterator[ChosenDomain]:
    """Whole domains in order, until one can take the rest. With `best_fit` the rest goes to the tightest that can."""
    for position, domain in enumerate(domains):
        if not wanted:
            return
        filled = min(domain.copies, (wanted - 1) // domain.slices)
        if filled:
            yield ChosenDomain(domain.part(0, filled), domain.slices)
            wanted -= filled * domain.slices
        if filled < domain.copies:
            rest = [domain.part(filled, domain.copies - filled), *(domains[position + 1 :] if best_fit else ())]
            last = min((each for each in rest if each.slices >= wanted), key=lambda each: each.slices)
            yield ChosenDomain(last.part(0, 1), wanted)
            return
