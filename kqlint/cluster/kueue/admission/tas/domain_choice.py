"""Which domains get the pods: the tightest one that holds them all, then level by level down to the leaves."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kqlint.cluster.kueue.admission.tas.capacity import DomainCapacity, DomainsByLevel, PlacementRequest

Order = Callable[[DomainCapacity], Any]


class ChosenDomain(NamedTuple):
    """Each of the room's copies gets this many slices, and the leader where it `leads`."""

    room: DomainCapacity
    slices: int
    leads: bool = False


def choose(survey: DomainsByLevel, wish: PlacementRequest, *, fullest_first: bool) -> list[ChosenDomain] | None:
    """Takes at the lowest level, or None where the pods do not fit.

    Pods that may go anywhere fill the fullest domains first; the others use as few domains as they can.
    """
    wanted, leader = wish.size // wish.units[wish.slice_level], wish.leader is not None
    sign = 1 if fullest_first else -1

    def by_slices(room: DomainCapacity) -> Any:
        return sign * room.slices, room.pods, room.values

    def by_led_slices(room: DomainCapacity) -> Any:
        return sign * room.led_slices, room.led_pods, room.values

    level, whole = _one_domain(survey, wish, wanted)
    if whole:
        takes: list[ChosenDomain] | None = [ChosenDomain(whole.part(0, 1), wanted, leader)]
    elif wish.required:
        return None
    else:
        takes = _spread(survey.levels[level], wanted, by_led_slices if leader else None, by_slices, not fullest_first)
    for lower in range(level + 1, len(survey.levels)):
        if takes is None:
            break
        if lower <= wish.slice_level:
            children = [child for take in takes for child in take.room.children]
            takes = _spread(children, wanted, by_slices if leader else None, by_slices, not fullest_first)
        else:
            takes = _inside_slices(takes, wish.units[lower - 1] // wish.units[lower], not fullest_first)
    return takes


def _one_domain(survey: DomainsByLevel, wish: PlacementRequest, wanted: int) -> tuple[int, DomainCapacity | None]:
    """The tightest domain that holds everything, and its level. A preferred level gives way to those above it."""
    level = wish.level
    while True:
        whole = [
            room
            for room in survey.levels[level]
            if room.led_slices >= wanted and (room.takes_leader or not wish.leader)
        ]
        if whole or wish.required or wish.unconstrained or level == 0:
            return level, min(whole, key=lambda room: (room.led_slices, room.led_pods, room.values), default=None)
        level -= 1


def _inside_slices(takes: list[ChosenDomain], pieces: int, best_fit: bool) -> list[ChosenDomain] | None:
    """Below the slices' level each domain shares out its own pods, smallest child first."""

    def by_pods(room: DomainCapacity) -> Any:
        return room.pods, room.values

    inner: list[ChosenDomain] = []
    for room, slices, leads in takes:
        found = _spread(list(room.children), slices * pieces, by_pods if leads else None, by_pods, best_fit)
        if found is None:
            return None
        inner += found
    return inner


def _spread(
    rooms: list[DomainCapacity], wanted: int, leader_order: Order | None, order: Order, best_fit: bool
) -> list[ChosenDomain] | None:
    """Share `wanted` slices among sibling domains, after the leader where there is a `leader_order`."""
    if not rooms or sum(room.slices * room.copies for room in rooms) < wanted:
        return None
    takes = []
    if leader_order:
        host = _leader_host(sorted(rooms, key=leader_order), wanted, best_fit)
        if host is None:
            return None
        takes.append(ChosenDomain(host.part(0, 1), min(wanted, host.led_slices), leads=True))
        wanted -= takes[0].slices
        rooms = [room if room is not host else room.part(1, room.copies - 1) for room in rooms]
    return [
        *takes,
        *_fill(sorted((room for room in rooms if room.slices and room.copies), key=order), wanted, best_fit),
    ]


def _leader_host(rooms: list[DomainCapacity], wanted: int, best_fit: bool) -> DomainCapacity | None:
    """The first domain where the leader leaves room enough for the workers."""
    spare = sum(room.slices * room.copies for room in rooms) - wanted
    hosts = [room for room in rooms if room.takes_leader]
    first = next((room for room in hosts if room.slices - room.led_slices <= spare), None)
    if first and best_fit and first.led_slices >= wanted:
        return min((room for room in (first, *hosts) if room.led_slices >= wanted), key=lambda room: room.led_slices)
    return first


def _fill(rooms: list[DomainCapacity], wanted: int, best_fit: bool) -> Iterator[ChosenDomain]:
    """Whole domains in order, until one can take the rest. With `best_fit` the rest goes to the tightest that can."""
    for position, room in enumerate(rooms):
        if not wanted:
            return
        filled = min(room.copies, (wanted - 1) // room.slices)
        if filled:
            yield ChosenDomain(room.part(0, filled), room.slices)
            wanted -= filled * room.slices
        if filled < room.copies:
            rest = [room.part(filled, room.copies - filled), *(rooms[position + 1 :] if best_fit else ())]
            last = min((each for each in rest if each.slices >= wanted), key=lambda each: each.slices)
            yield ChosenDomain(last.part(0, 1), wanted)
            return
