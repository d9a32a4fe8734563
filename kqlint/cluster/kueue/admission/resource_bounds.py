"""What Kueue checks of a pod's amounts before it looks at quota: its own limits, and the namespace's LimitRanges."""

from collections.abc import Iterator

from kqlint.cluster.apiserver.plugins.limit_ranges import LimitRanges, Limits, LimitValue, limit_ranges
from kqlint.cluster.kueue.admission.requests import PodSetRequests, requests_of
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import counted, parse_quantity, show_quantity
from kqlint.kube.reasons import Notes, Reason
from kqlint.kube.requests import request_field
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.workload import Workload
from kqlint.text.values import Fields, KeyPath


def checked_requests(workload: Workload, config: KueueConfig, view: View) -> tuple[tuple[PodSetRequests, ...], Notes]:
    """What each pod set is charged, and what is wrong with that in any queue."""
    ranges = limit_ranges(workload.manifest, view)
    pod_set_requests = tuple([requests_of(pod_set, ranges, config, view) for pod_set in workload.pod_sets])
    notes: Notes = ()
    for requests in pod_set_requests:
        notes += (*requests.notes, *bound_reasons(requests, ranges, config))
    return pod_set_requests, notes


def bound_reasons(requests: PodSetRequests, ranges: LimitRanges | None, config: KueueConfig) -> Iterator[Reason]:
    pod = requests.pod
    pod_level = [(("spec",), pod.spec)] if config.has(changes.POD_LEVEL_DEFAULTS) else []
    for path, holder in (*pod_level, *pod.containers()):
        if resources := holder.get("resources"):
            yield from _requests_over_limits(pod, path, resources)
            if ranges and holder is not pod.spec:
                yield from _container_out_of_range(pod, path, resources, ranges.container)
    if ranges:
        for resource, amount in requests.on_node.items():
            if broken := _broken_bound(resource, amount, ranges.pod):
                yield _out_of_range(pod, "pod", resource, amount, request_field(pod, resource), broken)


def _amount(resource: str, written: str | int | float | None) -> int | None:
    amount = None if written is None else parse_quantity(written)
    return None if amount is None else counted(resource, amount)


def _requests_over_limits(pod: Pod, path: KeyPath, resources: Fields) -> Iterator[Reason]:
    requests = resources.get("requests") or {}
    for resource, written in (resources.get("limits") or {}).items():
        if requests.get(resource, written) == written:
            continue
        request, limit = _amount(resource, requests[resource]), _amount(resource, written)
        if request is not None and limit is not None and request > limit:
            yield _request_over_limit(pod, (*path, "resources"), resource, request, limit)


def _request_over_limit(pod: Pod, path: KeyPath, resource: str, request: int, limit: int) -> Reason:
    asked, allowed = show_quantity(request, resource), show_quantity(limit, resource)
    request_at, limit_at = pod.at(*path, "requests", resource), pod.at(*path, "limits", resource)
    message = (
        f"{pod.owner.title} can never be admitted: its {_origin(request_at)}request of {asked} {resource} "
        f"is above its {_origin(limit_at)}limit of {allowed}"
    )
    if _origin(request_at):
        help = f"state a request of at most {allowed} beside the limit"
        return Reason("request-above-limit", message, limit_at, help, (request_at.at(label="the default request"),))
    help = f"state a limit of at least {asked}, or lower the request to {allowed}"
    return Reason("request-above-limit", message, request_at, help, (limit_at.at(label="the limit"),))


def _origin(ref: FieldRef) -> str:
    return "default " if ref.manifest.known_kind == "LimitRange" else ""


def _container_out_of_range(pod: Pod, path: KeyPath, resources: Fields, limits: Limits) -> Iterator[Reason]:
    reported = set()
    for side in ("requests", "limits"):
        for resource, written in (resources.get(side) or {}).items():
            amount = _amount(resource, written)
            if amount is not None and resource not in reported and (broken := _broken_bound(resource, amount, limits)):
                reported.add(resource)
                yield _out_of_range(
                    pod, "container", resource, amount, pod.at(*path, "resources", side, resource), broken
                )


def _broken_bound(resource: str, amount: int, limits: Limits) -> LimitValue | None:
    most, least = limits.max.get(resource), limits.min.get(resource)
    if most and amount > counted(resource, most.amount):
        return most
    return least if least and amount < counted(resource, least.amount) else None


def _out_of_range(pod: Pod, unit: str, resource: str, amount: int, at: FieldRef, bound: LimitValue) -> Reason:
    too_much, allowed = amount > bound.amount, show_quantity(bound.amount, resource)
    message = (
        f"{pod.owner.title} can never be admitted: a {unit} has {show_quantity(amount, resource)} {resource}, "
        f"and {bound.at.manifest.title} {'allows at most' if too_much else 'demands at least'} {allowed}"
    )
    help = f"{'lower' if too_much else 'raise'} it to {allowed}, or change the LimitRange"
    return Reason("limit-range-violated", message, at, help, (bound.at.at(label=f"the bound for each {unit}"),))
