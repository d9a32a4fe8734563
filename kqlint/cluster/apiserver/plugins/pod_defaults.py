"""What the API server adds to a real pod, and never to a template."""

from kqlint.kube.pod import Pod
from kqlint.kube.quantity import show_quantity
from kqlint.kube.requests import containers_total, is_extended, is_pod_level
from kqlint.text.values import Fields

_WAIT_FOR_NODE = [
    {"key": f"node.kubernetes.io/{trouble}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
    for trouble in ("not-ready", "unreachable")
]


def defaulted_spec(spec: Fields) -> Fields:
    """A copy in which limits stand in for missing requests, and ports on the host's network are host ports."""
    spec = dict(spec)
    on_host = bool(spec.get("hostNetwork"))
    for field in ("containers", "initContainers"):
        if field in spec:
            spec[field] = [_defaulted_container(container, on_host) for container in spec[field]]
    if spec.get("resources"):
        spec["resources"] = _defaulted_pod_resources(spec)
    return spec


def _defaulted_container(container: Fields, on_host: bool) -> Fields:
    resources = container.get("resources")
    if resources and (limits := resources.get("limits")):
        container = container | {"resources": resources | {"requests": limits | (resources.get("requests") or {})}}
    if on_host and "ports" in container:
        ports = [
            port | {"hostPort": port.get("hostPort") or port.get("containerPort", 0)} for port in container["ports"]
        ]
        container = container | {"ports": ports}
    return container


def _defaulted_pod_resources(spec: Fields) -> Fields:
    """With a pod-level limit, a missing request is what the containers ask for in all, or else the limit."""
    resources: Fields = spec["resources"]
    requests, limits = resources.get("requests") or {}, resources.get("limits") or {}
    if requests or limits:
        pages = {name: size for name, size in containers_total(spec, "limits").items() if name.startswith("hugepages-")}
        limits = {name: show_quantity(size, name) for name, size in pages.items() if name not in requests} | limits
    if not limits:
        return resources
    summed = {
        name: show_quantity(size, name) for name, size in containers_total(spec).items() if name in ("cpu", "memory")
    }
    from_limits = {name: written for name, written in limits.items() if is_pod_level(name)}
    return resources | {"limits": limits, "requests": from_limits | summed | requests}


def with_default_tolerations(pod: Pod, extended_resources: bool) -> Pod:
    """Adds what DefaultTolerationSeconds adds and, with `extended_resources`, what ExtendedResourceToleration does."""
    own = pod.tolerations
    added = _WAIT_FOR_NODE
    for each in own:
        if each.get("effect") in ("NoExecute", "", None):
            added = [wait for wait in added if each.get("key") not in (wait["key"], "", None)]
    if extended_resources:
        devices = sorted(filter(is_extended, containers_total(pod.spec)))
        wanted: list[Fields] = [{"key": device, "operator": "Exists", "effect": "NoSchedule"} for device in devices]
        added = added + [toleration for toleration in wanted if toleration not in own]
    return pod.with_spec(tolerations=own + added)
