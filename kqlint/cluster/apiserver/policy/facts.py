"""The `kqlint.*` variables of a local policy: one view of a workload, whatever its kind."""

from collections.abc import Sequence
from typing import Any

from kqlint.cel.inputs import TEMPLATED, as_value, mark_holes
from kqlint.cel.values import Locate, Record, Unknown
from kqlint.cluster.apiserver.policy.serialization import as_serialized
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.requests import Amounts, pod_total, request_field
from kqlint.kube.target import Target
from kqlint.kube.unknowns import is_unknown
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_NO_QUEUE = Unknown(Gap("a policy reads kqlint.clusterQueue, and a workload's ClusterQueue is not in view"))


def workload_facts(pod_sets: Sequence[PodSet], cluster_queue: Manifest | None, queued: bool = False) -> Fields:
    """A `queued` workload with no ClusterQueue in view has an unknown one; any other has none."""
    queue = cluster_queue and mark_holes(as_value(cluster_queue.data), lambda path: cluster_queue.at(*path))
    return {
        "podSets": [_pod_set(pod_set) for pod_set in pod_sets],
        "requests": _requests([(pod_set, _size(pod_set)) for pod_set in pod_sets]),
        "clusterQueue": _NO_QUEUE if queued and queue is None else queue,
    }


def _size(pod_set: PodSet) -> int | None:
    return None if any(map(is_unknown, pod_set.size_at)) else pod_set.size


def _pod_set(pod_set: PodSet) -> Record:
    pod, size = pod_set.pod, _size(pod_set)

    def in_pod(path: KeyPath) -> FieldRef:
        return pod.at(*path)

    spec = as_serialized({"apiVersion": "v1", "kind": "Pod", "spec": pod.spec}, Target())["spec"]
    template = mark_holes(as_value({"metadata": pod.metadata, "spec": spec}, in_pod), in_pod)
    fields = {"name": as_value(pod_set.name), "count": TEMPLATED if size is None else size, "template": template}
    fields["requests"] = _requests([(pod_set, 1)])
    return _record(fields, lambda path: pod_set.size_at[0] if path == ("count",) and pod_set.size_at else pod.written)


def _requests(sized: list[tuple[PodSet, int | None]]) -> Record:
    """Totals as plain numbers: cores, bytes, devices. What is not asked for reads as 0."""
    each = [(pod_set, size, _pod_requests(pod_set)) for pod_set, size in sized]
    totals: Fields = {}
    for resource in dict.fromkeys(resource for _, _, amounts in each for resource in amounts):
        asking = [(pod_set, size, amounts[resource]) for pod_set, size, amounts in each if resource in amounts]
        total = sum((size or 0) * amount for _, size, amount in asking)
        is_known = all(size is not None and not _is_templated(pod_set, resource) for pod_set, size, _ in asking)
        number = total / ONE if total % ONE else total // ONE
        totals[resource] = number if is_known else TEMPLATED

    def largest_request(path: KeyPath) -> FieldRef:
        resource = str(path[0])
        pod_set = max(each, key=lambda entry: (entry[1] or 0) * entry[2].get(resource, 0))[0]
        return request_field(pod_set.pod, resource)

    requests = _record(totals, largest_request if each else None)
    requests.default = 0
    if Placeholder in map(type, totals) or any(_has_open_resources(pod_set) for pod_set, _ in sized):
        requests.more = PLACEHOLDER_GAP
    return requests


def _pod_requests(pod_set: PodSet) -> Amounts:
    """A limit stands in for a missing request, as it will in the pod."""
    spec = dict(pod_set.pod.spec)
    for field in ("containers", "initContainers"):
        spec[field] = [
            container | {"resources": {"requests": _stated(container)}} for container in spec.get(field) or ()
        ]
    return pod_total(spec)


def _stated(holder: Fields) -> Fields:
    return {**(dig(holder, "resources", "limits") or {}), **(dig(holder, "resources", "requests") or {})}


def _is_templated(pod_set: PodSet, resource: str) -> bool:
    holders = [pod_set.pod.spec, *(container for _, container in pod_set.pod.containers())]
    return _has_open_resources(pod_set) or any(type(_stated(each).get(resource)) is Placeholder for each in holders)


def _has_open_resources(pod_set: PodSet) -> bool:
    pod = pod_set.pod
    refs = [pod.at(*path, "resources") for path, _ in pod.containers()] or [pod.at("spec", "containers")]
    return any(
        all(a == b for a, b in zip(ref.path, unknown, strict=False))
        for ref in refs
        for unknown in ref.manifest.unknown_paths
    )


def _record(fields: dict[str, Any], locate: Locate | None) -> Record:
    located = Record(fields)
    located.locate = locate
    return located
