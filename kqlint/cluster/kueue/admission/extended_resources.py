"""How Kueue charges an extended resource that a DeviceClass supplies."""

from kqlint.cluster.dra.extended import IMPLICIT_PREFIX, backing_classes
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason
from kqlint.kube.requests import Amounts, add_to, request_field, stated
from kqlint.model.claims import entries
from kqlint.model.configuration import KueueConfig

_SOURCE_FEATURES = {
    "counter": "KueueDRAIntegrationPartitionableDevices",
    "capacity": "KueueDRAIntegrationConsumableCapacity",
}


def sources_of(class_name: str, config: KueueConfig) -> list[FieldRef]:
    """The counters and capacities by which a class is charged, where it is not charged by the device."""
    mappings = config.at("resources", "deviceClassMappings")
    return [
        source.at(kind)
        for mapping in (entries(mappings) if mappings else ())
        if class_name in (mapping.value.get("deviceClassNames") or ())
        for source in entries(mapping.at("sources"))
        for kind, feature in _SOURCE_FEATURES.items()
        if kind in source.value and config.feature_enabled(feature)
    ]


def as_charged(pod: Pod, charge: Amounts, config: KueueConfig, view: View) -> tuple[Amounts, Notes]:
    """Kueue charges such a resource under its class's mapped name, whatever is excluded or transformed."""
    backed = backing_classes(pod, view)
    if (
        not backed
        or not config.feature_enabled("KueueDRAIntegration")
        or not config.feature_enabled("KueueDRAIntegrationExtendedResource")
    ):
        return charge, ()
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
            at, help = request_field(pod, resource), "ask for the devices through a ResourceClaimTemplate"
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
