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
    queue = request.state.queue
    cohort = f", in cohort {queue.parent.name}" if queue.parent else ""
    yield Step("admit", f"LocalQueue {request.workload.queue} leads to {queue.manifest.title}{cohort}")
    for demand in request.demands:
        charge = listed((amount_of(amount, name) for name, amount in demand.charge.items()), most=12) or "nothing"
        yield Step(
            "admit", f"pod set {demand.pod_set.name}: {plural(demand.pod_set.size, 'pod')}, each charged {charge}"
        )
    if not passes:
        yield Step("admit", "no flavor is tried, as the queue does not cover all of these resources", 1)
    shown = passes if len(passes) <= _MOST_PASSES_SHOWN else [*passes[: _MOST_PASSES_SHOWN - 1], passes[-1]]
    for attempt in shown:
        if attempt.sizes != request.sizes:
            yield Step("admit", f"partial admission: again with {plural(sum(attempt.sizes), 'pod')}")
        elif attempt is not passes[0]:
            yield Step("admit", "again, from the next flavor")
        yield from _attempt_steps(request, attempt)
    if passes and request.workload.copies == 1:
        yield from _headroom(request)


def _attempt_steps(request: AdmissionRequest, attempt: Assignment) -> Iterator[Step]:
    for trial in attempt.trials:
        names = listed(request.demands[index].pod_set.name for index in trial.members)
        prefix = f"{names}: " if len(request.demands) > 1 else ""
        if trial.mismatch or trial.short:
            yield Step("admit", prefix + passed_over(trial), 1)
        elif _lost(attempt, trial):
            yield Step(
                "admit", f"{prefix}flavor {trial.quotas.name} fits only by borrowing, and another is preferred", 1
            )
        else:
            yield Step("admit", f"{prefix}flavor {trial.quotas.name} has the quota", 1)
        if not trial.mismatch:
            yield from _quota_steps(request, trial)
    if attempt.refusal:
        yield Step("admit", attempt.refusal.cause, 1)
    for index in sorted(attempt.layout.placed) if attempt.layout else ():
        places = listed(map(_show_domain, attempt.layout.domains(index))) if attempt.layout else ""
        yield Step("admit", f"topology places {request.demands[index].pod_set.name}: {places}", 1)


def _lost(attempt: Assignment, trial: FlavorAttempt) -> bool:
    chosen = [
        quotas for index in trial.members if attempt.grants for quotas in attempt.grants[index].flavor_quotas.values()
    ]
    return bool(chosen) and not any(quotas is trial.quotas for quotas in chosen)


def _quota_steps(request: AdmissionRequest, trial: FlavorAttempt) -> Iterator[Step]:
    for resource, total in trial.totals.items():
        if (reach := trial.quotas.reach.get(resource)) and (not trial.short or resource in trial.short):
            borrowed = 0 if trial.short else total - reach.own
            borrows = f", and borrows {show_quantity(borrowed, resource)}" if borrowed > 0 else ""
            has = sources(request, reach, resource, loan="more to borrow")
            yield Step("admit", f"needs {amount_of(total, resource)}{borrows}; the queue has {has}", 2)


def _show_domain(domain: Domain) -> str:
    return f"{domain.size} on {show_labels(domain.labels) or 'no node'}"


def _headroom(request: AdmissionRequest) -> Iterator[Step]:
    for index, demand in enumerate(request.demands):
        pod_set = demand.pod_set
        if pod_set.size_at and (most := largest_size(request, index, MOST_PODS)):
            what = "parallelism" if len(request.demands) == 1 else f"size of pod set {pod_set.name}"
            if most < MOST_PODS:
                yield Step("admit", f"the largest {what} that would be admitted is {most}")
            else:
                yield Step("admit", f"no quota in view limits the {what}")
