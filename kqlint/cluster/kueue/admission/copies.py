"""Copies of a Workload that are admitted one after another, such as a Deployment's pods."""

from typing import NamedTuple

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment
from kqlint.cluster.kueue.admission.retries import try_assignments

# Each group fills a flavor, a cohort's quota or a node, so only topology-aware scheduling on many nodes has this many.
MOST_GROUPS = 256


class AdmittedCopies(NamedTuple):
    """A number of copies that all get the same assignment."""

    assignment: Assignment
    copies: int


def admit_copies(request: AdmissionRequest, first: Assignment) -> tuple[list[AdmittedCopies], Assignment | None]:
    """The copies that are admitted, in groups, and the assignment that fails for the next copy, if one does."""
    found: list[AdmittedCopies] = []
    waiting, current = request.workload.copies, first
    while current.fits:
        copies = min(waiting, _repeats(request, current, waiting))
        found.append(AdmittedCopies(current, copies))
        waiting -= copies
        if not waiting or len(found) == MOST_GROUPS:
            return found, None
        request = _after(request, current, copies)
        passes = try_assignments(request, request.sizes)
        current = passes[-1] if passes[-1].fits else passes[0]
    return found, current


def _repeats(request: AdmissionRequest, fitted: Assignment, most: int) -> int:
    """How many copies get the same flavors and nodes before one is full, or Kueue would prefer another."""
    for assigned in fitted.pod_sets:
        for resource, quotas in assigned.flavor_quotas.items():
            before, after = request.used.get((quotas.name, resource), 0), fitted.used[quotas.name, resource]
            if after > before and (available := quotas.available.get(resource)):
                ceiling = min(
                    [available.potential_available, *(limit for limit in available.within_height if limit >= after)]
                )
                most = min(most, (ceiling - before) // (after - before))
    return fitted.placement.repeats(most) if fitted.placement else most


def _after(request: AdmissionRequest, fitted: Assignment, copies: int) -> AdmissionRequest:
    used = {key: total + (total - request.used.get(key, 0)) * (copies - 1) for key, total in fitted.used.items()}
    return request._replace(
        used=used, nodes_used=fitted.placement.usage_after(copies) if fitted.placement else request.nodes_used
    )
