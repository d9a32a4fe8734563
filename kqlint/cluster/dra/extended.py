"""Extended resources, such as `nvidia.com/gpu`, that a DeviceClass supplies in place of a device plugin."""

from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason
from kqlint.kube.requests import Amounts, add_to, containers_total, request_spot, stated
from kqlint.kube.target import Version
from kqlint.model.configuration import KueueConfig

# Every class can be asked for under this prefix and its own name.
IMPLICIT_PREFIX = "deviceclass.resource.kubernetes.io/"

_ON_BY_DEFAULT_SINCE: Version = (1, 36)


def needs_devices(pod: Pod, view: View) -> bool:
    """Cheap, so that other pods never load the allocator."""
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


def as_charged(pod: Pod, charge: Amounts, config: KueueConfig, view: View) -> tuple[Amounts, Notes]:
    """Kueue charges such a resource under its class's mapped name, whatever is excluded or transformed."""
    backed = backing_classes(pod, view)
    if (
        not backed
        or not config.feature_enabled("KueueDRAIntegration")
        or not config.feature_enabled("KueueDRAIntegrationExtendedResource")
    ):
        return charge, ()
    from kqlint.cluster.kueue.admission.device_count import sources_of

    charge = dict(charge)
    moved: Amounts = {}
    for resource, device_class in backed.items():
        if resource.startswith(IMPLICIT_PREFIX) or not (amount := _kueue_total(pod, resource)):
            continue
        if sources := sources_of(device_class.name, config):
            message = (
                f"{pod.owner.title} can never be admitted: {resource} stands for {device_class.title}, "
                f"which Kueue charges by {sources[0].path[-1]}, and can do so only for a claim"
            )
            at, help = request_spot(pod, resource), "ask for the devices through a ResourceClaimTemplate"
            reason = Reason("claim-not-supported-by-kueue", message, at, help, (sources[0],))
            return charge, (reason.doubted(config.doubt),)
        charge.pop(resource, None)
        add_to(moved, {config.device_resources.get(device_class.name, resource): amount})
    return add_to(charge, moved), ()


def _kueue_total(pod: Pod, resource: str) -> int:
    """Here Kueue takes a sidecar for an ordinary init container."""
    main, init = (
        [stated(each, "requests").get(resource, 0) for each in pod.spec.get(field) or ()]
        for field in ("containers", "initContainers")
    )
    return max([sum(main), *init])
