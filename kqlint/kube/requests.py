"""What a pod asks for in all: containers, init containers, sidecars, pod-level resources and overhead."""

from typing import Literal

from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import amounts
from kqlint.text.values import Fields, dig

Amounts = dict[str, int]
Side = Literal["requests", "limits"]


def is_extended(resource: str) -> bool:
    """Whether a device plugin or an administrator supplies it, as with `nvidia.com/gpu`."""
    return "/" in resource and "kubernetes.io/" not in resource and not resource.startswith("requests.")


def is_pod_level(resource: str) -> bool:
    return resource in ("cpu", "memory") or resource.startswith("hugepages-")


def is_sidecar(init_container: Fields) -> bool:
    return init_container.get("restartPolicy") == "Always"


def stated(holder: Fields, side: Side) -> Amounts:
    """The requests or limits that a container, or a pod spec itself, states."""
    resources = holder.get("resources")
    return amounts(resources.get(side)) if resources else {}


def add_to(total: Amounts, more: Amounts) -> Amounts:
    for resource, amount in more.items():
        total[resource] = total.get(resource, 0) + amount
    return total


def containers_total(spec: Fields, side: Side = "requests") -> Amounts:
    """The peak over the pod's life: each init container runs beside the sidecars that started before it."""
    total: Amounts = {}
    for container in spec.get("containers") or ():
        total = add_to(total, stated(container, side)) if total else stated(container, side)
    if "initContainers" not in spec:
        return total
    sidecars: Amounts = {}
    peaks = []
    for container in spec.get("initContainers") or ():
        if is_sidecar(container):
            add_to(sidecars, stated(container, side))
        else:
            peaks.append(add_to(stated(container, side), sidecars))
    add_to(total, sidecars)
    for peak in peaks:
        for resource, amount in peak.items():
            total[resource] = max(total.get(resource, 0), amount)
    return total


def pod_total(spec: Fields, side: Side = "requests") -> Amounts:
    """The total of what is stated. Limits are not copied to requests here: the API server and Kueue differ on that."""
    total = containers_total(spec, side)
    if "resources" in spec:
        total |= {resource: amount for resource, amount in stated(spec, side).items() if is_pod_level(resource)}
    if "overhead" in spec:
        overhead = amounts(spec["overhead"])
        add_to(total, overhead if side == "requests" else {r: amount for r, amount in overhead.items() if total.get(r)})
    return total


def request_field(pod: Pod, resource: str, label: str = "") -> FieldRef:
    """The line to change to ask for less of a resource: the largest amount of it that is written down."""
    holders = [(("spec",), pod.spec), *pod.containers()]
    sides: tuple[Side, ...] = ("requests", "limits")
    candidates = [
        (stated(holder, side)[resource], pod.at(*path, "resources", side, resource, label=label))
        for path, holder in holders
        for side in sides
        if dig(holder, "resources", side, resource) is not None
    ]
    candidates.sort(key=lambda candidate: (candidate[1].value is None, -candidate[0]))
    return candidates[0][1] if candidates else pod.at("spec", "containers", 0, "resources", label=label)
