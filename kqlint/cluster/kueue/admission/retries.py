"""Kueue's repeated attempts at one Workload: on later flavors, and with fewer pods."""

from bisect import bisect_left
from collections.abc import Callable

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment
from kqlint.cluster.kueue.admission.flavor_assigner import Starts, assign_flavors

MOST_PODS = 2**31 - 1
MOST_PASSES = 2000


def try_assignments(request: AdmissionRequest, sizes: tuple[int, ...], *, shrink: bool = False) -> list[Assignment]:
    """Every pass at full size, and last the one that fits, if any does. `shrink` allows partial admission.

    After a failure, each pod set that had got a flavor moves on to its next one. As in Kueue, this is no full search:
    it ends when the passes repeat, though another combination might fit.
    """
    passes: list[Assignment] = []
    seen: set[frozenset[tuple[tuple[int, str], int]]] = set()
    starts: Starts = {}
    while len(passes) < MOST_PASSES:
        passes.append(full := assign_flavors(request, sizes, starts))
        if full.fits:
            break
        if shrink and (smaller := _shrunk(request, starts)):
            return [*passes, smaller]
        starts = full.resume
        position = frozenset(starts.items())
        if not starts or position in seen or not request.config.feature_enabled("FlavorFungibility"):
            break
        seen.add(position)
    return passes


def largest_size(request: AdmissionRequest, index: int, most: int) -> int:
    """The most pods, up to `most`, that one pod set can have for the Workload to be admitted. It may be 0."""

    def too_many(size: int) -> bool:
        return (
            size > 0
            and not try_assignments(request, (*request.sizes[:index], size, *request.sizes[index + 1 :]))[-1].fits
        )

    return _first(most + 1, too_many) - 1


def _shrunk(request: AdmissionRequest, starts: Starts) -> Assignment | None:
    """Partial admission: all pod sets shrink together, each in proportion to how far it is above its minimum."""
    sizes = request.sizes
    pod_sets = [each.pod_set for each in request.pod_set_requests]
    slack = [0 if each.min_size is None else max(0, each.size - each.min_size) for each in pod_sets]
    steps = sum(slack)
    if not steps or not request.config.feature_enabled("PartialAdmission"):
        return None

    def at_step(step: int) -> Assignment:
        return assign_flavors(
            request, tuple(size - give * step // steps for size, give in zip(sizes, slack, strict=True)), starts
        )

    step = _first(steps + 1, lambda step: at_step(step).fits)
    return at_step(step) if step <= steps else None


def _first(count: int, holds: Callable[[int], bool]) -> int:
    """The first number below `count` for which it holds, by halving; `count` where there is none."""
    return bisect_left(range(count), True, key=holds)
