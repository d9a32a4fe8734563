"""Copies of a Workload that are admitted one after another, such as a Deployment's pods."""

from kqlint.cluster.kueue.admission.assignment import Attempt, Bid
from kqlint.cluster.kueue.admission.retries import settle
from kqlint.records import NamedTuple

# A wave fills a flavor, a borrowing ring or a node, so only topology-aware scheduling on a large fleet has this many.
MOST_WAVES = 256


class Wave(NamedTuple):
    """`copies` that are admitted just as `attempt` was."""

    attempt: Attempt
    copies: int


def waves(bid: Bid, first: Attempt) -> tuple[list[Wave], Attempt | None]:
    """The copies that get in, and the attempt that fails for the next, if the count stops at one."""
    found: list[Wave] = []
    waiting, current = bid.workload.copies, first
    while current.fits:
        copies = min(waiting, _repeats(bid, current, waiting))
        found.append(Wave(current, copies))
        waiting -= copies
        if not waiting or len(found) == MOST_WAVES:
            return found, None
        bid = _after(bid, current, copies)
        passes = settle(bid, bid.sizes)
        current = passes[-1] if passes[-1].fits else passes[0]
    return found, current


def _repeats(bid: Bid, fitted: Attempt, most: int) -> int:
    """How often the same flavors and nodes serve before one is full, or Kueue would prefer another."""
    for grant in fitted.grants:
        for resource, offer in grant.offers.items():
            before, after = bid.used.get((offer.name, resource), 0), fitted.used[offer.name, resource]
            if after > before and (reach := offer.reach.get(resource)):
                ceiling = min([reach.total, *(ring for ring in reach.rings if ring >= after)])
                most = min(most, (ceiling - before) // (after - before))
    return fitted.layout.repeats(most) if fitted.layout else most


def _after(bid: Bid, fitted: Attempt, copies: int) -> Bid:
    used = {key: total + (total - bid.used.get(key, 0)) * (copies - 1) for key, total in fitted.used.items()}
    return bid._replace(used=used, nodes_used=fitted.layout.usage_after(copies) if fitted.layout else bid.nodes_used)
