"""A Workload's priority class and status in v1beta2."""

from itertools import takewhile
from typing import Any

from kqlint.migrate.plan import ObjectPlan
from kqlint.text.values import Fields, KeyPath, dig

_CLASS_KINDS = {
    "kueue.x-k8s.io/workloadpriorityclass": "WorkloadPriorityClass",
    "scheduling.k8s.io/priorityclass": "PriorityClass",
}


def convert_workload(plan: ObjectPlan, top: KeyPath) -> None:
    _priority_class(plan, (*top, "spec"))
    plan.rename((*top, "status", "accumulatedPastExexcutionTimeSeconds"), "accumulatedPastExecutionTimeSeconds")
    path = (*top, "status", "admission", "podSetAssignments")
    assignments = plan.known(*path)
    for index in range(len(assignments)) if isinstance(assignments, list) else ():
        if "domains" in plan.fields(*path, index, "topologyAssignment"):
            _topology_assignment(plan, (*path, index, "topologyAssignment"))


def _priority_class(plan: ObjectPlan, spec: KeyPath) -> None:
    name, source = (*spec, "priorityClassName"), (*spec, "priorityClassSource")
    if not plan.fields(*spec).keys() & {name[-1], source[-1]}:
        return
    plan.require_fixed(*spec)
    written = str(plan.known(*source) or "")
    if not written and plan.partial:
        raise plan.refusal(name, "the patch names a priority class but not its kind", "patch `priorityClassRef.name`")
    if written not in ("", *_CLASS_KINDS):
        raise plan.refusal(source, f"`{written}` is no source of priority classes", "write `priorityClassRef` by hand")
    if written and plan.get(*name):
        plan.rename(name, "name")
        plan.wrap((*spec, "name"), "priorityClassRef")
        plan.set((*spec, "priorityClassRef", "group"), written.partition("/")[0])
        plan.set((*spec, "priorityClassRef", "kind"), _CLASS_KINDS[written])
    else:
        plan.drop(name, "Kueue's conversion keeps it only beside a `priorityClassSource`")
    plan.drop(source)


def _topology_assignment(plan: ObjectPlan, path: KeyPath) -> None:
    """A row for each domain becomes one slice, with a column for each level."""
    levels, domains = plan.get(*path, "levels"), plan.known(*path, "domains") or []
    if not isinstance(levels, list) or not isinstance(domains, list) or not all(_fits(d, levels) for d in domains):
        raise plan.refusal(path, "its topology assignment is incomplete", "delete `status`, which Kueue writes itself")
    counts = [domain["count"] for domain in domains]
    one_slice = {
        "domainCount": len(domains),
        "podCounts": {"universal": counts[0]} if len(set(counts)) == 1 else {"individual": counts},
        "valuesPerLevel": [_column(list(values)) for values in zip(*(d["values"] for d in domains), strict=True)],
    }
    plan.set((*path, "slices"), [one_slice] if domains else [])
    plan.drop((*path, "domains"))


def _fits(domain: Any, levels: list[Any]) -> bool:
    values = dig(domain, "values")
    has_values = isinstance(values, list) and len(values) == len(levels) and all(isinstance(v, str) for v in values)
    return has_values and isinstance(domain.get("count"), int)


def _column(values: list[str]) -> Fields:
    if len(set(values)) == 1:
        return {"universal": values[0]}
    suffix = _shared_start([value[::-1] for value in values])[::-1]
    stems = [value.removesuffix(suffix) for value in values]
    prefix = _shared_start(stems)
    parts = {"prefix": prefix, "roots": [stem.removeprefix(prefix) for stem in stems], "suffix": suffix}
    return {"individual": {key: part for key, part in parts.items() if part}}


def _shared_start(texts: list[str]) -> str:
    same = takewhile(lambda pair: pair[0] == pair[1], zip(min(texts), max(texts), strict=False))
    return "".join(character for character, _ in same)
