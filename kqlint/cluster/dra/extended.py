"""Extended resources, such as `nvidia.com/gpu`, that a DeviceClass supplies in place of a device plugin."""

from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.requests import containers_total
from kqlint.kube.target import Version

# Every class can be asked for under this prefix and its own name.
IMPLICIT_PREFIX = "deviceclass.resource.kubernetes.io/"

_ON_BY_DEFAULT_SINCE: Version = (1, 36)


def needs_devices(pod: Pod, view: View) -> bool:
    """Whether the pod needs DRA. This is cheap, so that other pods never load the allocator."""
    return bool(pod.spec.get("resourceClaims") or backing_classes(pod, view))


def backing_classes(pod: Pod, view: View) -> dict[str, Manifest]:
    """The class behind each resource that the pod requests, where there is one."""
    classes = view.every("DeviceClass", pod.owner)
    if not classes.items:
        return {}
    target = view.target(pod.owner)
    if target.stock and target.kubernetes < _ON_BY_DEFAULT_SINCE:
        return {}
    by_resource = classes.derive(_by_resource)
    requested = containers_total(pod.spec)
    return {name: by_resource[name] for name, amount in requested.items() if amount > 0 and name in by_resource}


def _by_resource(classes: Listing) -> dict[str, Manifest]:
    """Of two classes for one resource the newer counts, and of two equally new ones the first by name."""
    ordered = sorted(classes.items, key=lambda each: each.name, reverse=True)
    ordered.sort(key=lambda each: str(each.metadata.get("creationTimestamp", "")))
    named = {each.spec["extendedResourceName"]: each for each in ordered if each.spec.get("extendedResourceName")}
    return named | {IMPLICIT_PREFIX + each.name: each for each in ordered}
