"""The admit gate's lines in `explain`."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment, FlavorAttempt
from kqlint.cluster.kueue.admission.retries import MOST_PODS, largest_size
from kqlint.cluster.kueue.admission.wording import amount_of, passed_over, sources
from kqlint.cluster.verdict import Domain
from kqlint.kube.quantity import show_quantity
from kqlint.kube.reasons import Step
from kqlint.kube.selectors import show_labels
from kqlint.text.words import listed, plural

_MOST_PASSES_SHOWN = 6


def steps(request: AdmissionRequest, passes: list[Assignment]) -> Iterator[Step]:
    queue = request.snapshot.queue
    cohort = f", in cohort {queue.parent.name}" if queue.parent else ""
    yield Step("admit", f"LocalQueue {request.workload.queue} leads to {queue.manifest.title}{cohort}")
    for requests in request.pod_set_requests:
        charge = listed((amount_of(amount, name) for name, amount in requests.charge.items()), most=12) or "nothing"
        yield Step(
            "admit", f"pod set {requests.pod_set.name}: {plural(requests.pod_set.size, 'pod')}, each charged {charge}"
        )
    if not passes:
        yield Step("admit", "no flavor is tried, as the queue does not cover all of these resources", 1)
    shown = passes if len(passes) <= _MOST_PASSES_SHOWN else [*passes[: _MOST_PASSES_SHOWN - 1], passes[-1]]
    for assignment in shown:
        if assignment.sizes != request.sizes:
            yield Step("admit", f"partial admission: again with {plural(sum(assignment.sizes), 'pod')}")
        elif assignment is not passes[0]:
            yield Step("admit", "again, from the next flavor")
        yield from _assignment_steps(request, assignment)
    if passes and request.workload.copies == 1:
        yield from _largest_size_steps(request)


def _assignment_steps(request: AdmissionRequest, assignment: Assignment) -> Iterator[Step]:
    for attempt in assignment.attempts:
        names = listed(request.pod_set_requests[index].pod_set.name for index in attempt.members)
        prefix = f"{names}: " if len(request.pod_set_requests) > 1 else ""
        if attempt.mismatch or attempt.short:
            yield Step("admit", prefix + passed_over(attempt), 1)
        elif _lost(assignment, attempt):
            yield Step(
                "admit", f"{prefix}flavor {attempt.quotas.name} fits only by borrowing, and another is preferred", 1
            )
        else:
            yield Step("admit", f"{prefix}flavor {attempt.quotas.name} has the quota", 1)
        if not attempt.mismatch:
            yield from _quota_steps(request, attempt)
    if assignment.refusal:
        yield Step("admit", assignment.refusal.cause, 1)
    for index in sorted(assignment.placement.placed) if assignment.placement else ():
        places = listed(map(_show_domain, assignment.placement.domains(index))) if assignment.placement else ""
        yield Step("admit", f"topology places {request.pod_set_requests[index].pod_set.name}: {places}", 1)


def _lost(assignment: Assignment, attempt: FlavorAttempt) -> bool:
    chosen = [
        quotas
        for index in attempt.members
        if assignment.pod_sets
        for quotas in assignment.pod_sets[index].flavor_quotas.values()
    ]
    return bool(chosen) and not any(quotas is attempt.quotas for quotas in chosen)


def _quota_steps(request: AdmissionRequest, attempt: FlavorAttempt) -> Iterator[Step]:
    for resource, total in attempt.totals.items():
        if (available := attempt.quotas.available.get(resource)) and (not attempt.short or resource in attempt.short):
            borrowed = 0 if attempt.short else total - available.nominal
            borrows = f", and borrows {show_quantity(borrowed, resource)}" if borrowed > 0 else ""
            has = sources(request, available, resource, loan="more to borrow")
            yield Step("admit", f"needs {amount_of(total, resource)}{borrows}; the queue has {has}", 2)


def _show_domain(domain: Domain) -> str:
    return f"{domain.size} on {show_labels(domain.labels) or 'no node'}"


def _largest_size_steps(request: AdmissionRequest) -> Iterator[Step]:
    for index, requests in enumerate(request.pod_set_requests):
        pod_set = requests.pod_set
        if pod_set.size_at and (most := largest_size(request, index, MOST_PODS)):
            what = "parallelism" if len(request.pod_set_requests) == 1 else f"size of pod set {pod_set.name}"
            if most < MOST_PODS:
                yield Step("admit", f"the largest {what} that would be admitted is {most}")
            else:
                yield Step("admit", f"no quota in view limits the {what}")
