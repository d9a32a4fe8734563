"""A pod against the bounds of its namespace's LimitRanges."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.limit_ranges import LimitRanges, Limits, LimitValue
from kqlint.cluster.apiserver.validation.checks import refused
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import MILLI, ONE, round_up, show_quantity
from kqlint.kube.reasons import Reason
from kqlint.kube.requests import Amounts, Side, pod_total, request_field, stated
from kqlint.text.values import Fields, KeyPath, Placeholder, dig


class _LimitViolation(NamedTuple):
    resource: str
    side: Side
    bound: LimitValue
    found: str
    allowed: str
    help: str


def limit_range_faults(pod: Pod, ranges: LimitRanges, made: bool) -> Iterator[Reason]:
    unknown: set[str] = set()
    for path, container in [(("spec",), pod.spec), *pod.containers()]:
        written = [
            *(dig(container, "resources", "requests") or {}).items(),
            *(dig(container, "resources", "limits") or {}).items(),
        ]
        unknown.update(resource for resource, amount in written if type(amount) is Placeholder)
        if path != ("spec",):
            for violation in _violations(stated(container, "requests"), stated(container, "limits"), ranges.container):
                if violation.resource not in unknown:
                    yield _reason(
                        pod,
                        made,
                        f"container {container.get('name')}",
                        violation,
                        _field_to_change(pod, path, violation),
                    )
    spec: Fields = pod.spec | {"overhead": {}}
    for violation in _violations(pod_total(spec, "requests"), pod_total(spec, "limits"), ranges.pod):
        if violation.resource not in unknown:
            at = _field_to_change(pod, ("spec",), violation)
            yield _reason(
                pod, made, "the pod as a whole", violation, at if at.value else request_field(pod, violation.resource)
            )


def _violations(requests: Amounts, limits: Amounts, bounds: Limits) -> Iterator[_LimitViolation]:
    """At most one for each resource."""
    for resource in dict.fromkeys((*bounds.min, *bounds.max, *bounds.ratio)):
        request, limit = (round_up(side[resource], MILLI) if resource in side else None for side in (requests, limits))
        violation = _below_min(resource, request, limit, bounds) or _above_max(resource, request, limit, bounds)
        violation = violation or _above_ratio(resource, request, limit, bounds)
        if violation:
            yield violation


def _has(side: Side, resource: str, amount: int | None) -> str:
    noun = side.removesuffix("s")
    return f"no {resource} {noun}" if amount is None else f"a {resource} {noun} of {show_quantity(amount, resource)}"


def _below_min(resource: str, request: int | None, limit: int | None, bounds: Limits) -> _LimitViolation | None:
    least = bounds.min.get(resource)
    sides: tuple[tuple[Side, int | None], ...] = (("requests", request), ("limits", limit))
    for side, amount in sides:
        if least and (side == "requests" if amount is None else amount < least.amount):
            shown = show_quantity(least.amount, resource)
            help = f"set the {resource} {side[:-1]} to at least {shown}"
            return _LimitViolation(
                resource, side, least, _has(side, resource, amount), f"requires at least {shown}", help
            )
    return None


def _above_max(resource: str, request: int | None, limit: int | None, bounds: Limits) -> _LimitViolation | None:
    most = bounds.max.get(resource)
    sides: tuple[tuple[Side, int | None], ...] = (("limits", limit), ("requests", request))
    for side, amount in sides:
        if most and (side == "limits" if amount is None else amount > most.amount):
            shown = show_quantity(most.amount, resource)
            help = f"set the {resource} {side[:-1]} to at most {shown}"
            return _LimitViolation(resource, side, most, _has(side, resource, amount), f"allows at most {shown}", help)
    return None


def _above_ratio(resource: str, request: int | None, limit: int | None, bounds: Limits) -> _LimitViolation | None:
    ratio = bounds.ratio.get(resource)
    if not ratio or (request and limit and limit * ONE <= ratio.amount * request):
        return None
    found = f"{_has('requests', resource, request)} and {_has('limits', resource, limit)}"
    allowed = f"allows a limit of at most {ratio.amount / ONE:g} times the request"
    if not request or not limit:
        help = f"state both a request and a limit of {resource} above 0"
        return _LimitViolation(resource, "limits" if request else "requests", ratio, found, allowed, help)
    highest = show_quantity(ratio.amount * request // ONE // MILLI * MILLI, resource)
    return _LimitViolation(
        resource, "limits", ratio, found, allowed, f"lower the limit to {highest}, or raise the request"
    )


def _field_to_change(pod: Pod, holder: KeyPath, violation: _LimitViolation) -> FieldRef:
    """The amount where the pod itself states it. A request may be a copy of the limit, and either may be a default."""
    refs = [pod.at(*holder, "resources", side, violation.resource) for side in (violation.side, "limits", "requests")]
    own = (ref for ref in refs if ref.manifest.known_kind != "LimitRange" and ref.value is not None)
    return next(own, pod.at(*holder, "resources", violation.side))


def _reason(pod: Pod, made: bool, subject: str, violation: _LimitViolation, at: FieldRef) -> Reason:
    why = f"{subject} has {violation.found}, and {violation.bound.at.manifest.title} {violation.allowed}"
    message = refused(pod.written.manifest, why, made)
    return Reason(
        "limit-range-violated", message, at, violation.help, (violation.bound.at.at(label=violation.allowed),)
    )
