"""Copies of a Workload that are admitted one after another, such as a Deployment's pods."""

from typing import NamedTuple

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment
from kqlint.cluster.kueue.admission.retries import settle

# A wave fills a flavor, a borrowing ring or a node, so only topology-aware scheduling on a large fleet has this many.
MOST_WAVES = 256


class AdmittedCopies(NamedTuple):
    """`copies` that are admitted just as `attempt` was."""

    attempt: Assignment
    copies: int


def waves(request: AdmissionRequest, first: Assignment) -> tuple[list[AdmittedCopies], Assignment | None]:
    """The copies that get in, and the attempt that fails for the next, if the count stops at one."""
    found: list[AdmittedCopies] = []
    waiting, current = request.workload.copies, first
    while current.fits:
        copies = min(waiting, _repeats(request, current, waiting))
        found.append(AdmittedCopies(current, copies))
        waiting -= copies
        if not waiting or len(found) == MOST_WAVES:
            return found, None
        request = _after(request, current, copies)
        passes = settle(request, request.sizes)
        current = passes[-1] if passes[-1].fits else passes[0]
    return found, current


def _repeats(request: AdmissionRequest, fitted: Assignment, most: int) -> int:
    """How often the same flavors and nodes serve before one is full, or Kueue would prefer another."""
    for grant in fitted.grants:
        for resource, quotas in grant.flavor_quotas.items():
            before, after = request.used.get((quotas.name, resource), 0), fitted.used[quotas.name, resource]
            if after > before and (reach := quotas.reach.get(resource)):
                ceiling = min([reach.total, *(ring for ring in reach.rings if ring >= after)])
                most = min(most, (ceiling - before) // (after - before))
    return fitted.layout.repeats(most) if fitted.layout else most


def _after(request: AdmissionRequest, fitted: Assignment, copies: int) -> AdmissionRequest:
    used = {key: total + (total - request.used.get(key, 0)) * (copies - 1) for key, total in fitted.used.items()}
    return request._replace(
        used=used, nodes_used=fitted.layout.usage_after(copies) if fitted.layout else request.nodes_used
    )
