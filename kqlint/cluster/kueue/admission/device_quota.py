"""What Kueue charges to a queue for a pod's claims, and the claims that it will not admit."""

from collections.abc import Iterator

from kqlint.cluster.dra.requests import blame_claim, find_claim, references
from kqlint.cluster.kueue.admission.device_count import DeviceCount
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Message, Note, Notes, Reason
from kqlint.kube.requests import Amounts, add_to
from kqlint.model import release_changes as changes
from kqlint.model.claims import TEMPLATE, Claim, SubRequest, devices_field
from kqlint.model.configuration import KueueConfig
from kqlint.text.values import Placeholder

_MAPPINGS_UNKNOWN = Gap(
    "Kueue's Configuration is not in view, so the quota that a DeviceClass is charged to is unknown",
    "add it with `--context`, or commit the output of `kqlint snapshot`",
)
_UNSUPPORTED = "claim-not-supported-by-kueue"


def device_requests(pod: Pod, config: KueueConfig, view: View) -> tuple[Amounts, Notes]:
    opening = Message(pod.owner.title, "can never be admitted")
    if not config.feature_enabled("KueueDRAIntegration") and not config.feature_enabled("DynamicResourceAllocation"):
        return {}, _switched_off(pod, config, opening)
    charge: Amounts = {}
    notes: list[Note] = []
    for kind, name, at in references(pod):
        if kind != TEMPLATE:
            message = opening.because("Kueue cannot count the devices of a ResourceClaim, which pods share")
            notes.append(Reason(_UNSUPPORTED, message, at, f"make {name} a {TEMPLATE}, and name that"))
        elif isinstance(claim := find_claim(kind, name, at, pod, view, opening), Claim):
            notes += _charge_claim(claim, charge, DeviceCount(pod.owner, view, config, opening), at)
        else:
            notes += claim
    notes = [blame_claim(note, opening) if isinstance(note, Reason) else note for note in notes]
    return charge, tuple(dict.fromkeys(notes))


def _switched_off(pod: Pod, config: KueueConfig, opening: Message) -> Notes:
    """Releases before the gate that refuses claims admit them free of charge."""
    if not config.feature_enabled("KueueDRARejectWorkloadsWhenDRADisabled"):
        return ()
    message = opening.because("it has device claims, and Kueue's support for them is switched off")
    help = "switch the feature gate KueueDRAIntegration on"
    at = pod.at("spec", "resourceClaims")
    return (Reason(_UNSUPPORTED, message, at, help, config.refs("featureGates")).doubted(config.doubt),)


def _charge_claim(claim: Claim, charge: Amounts, device_count: DeviceCount, named_at: FieldRef) -> Notes:
    config, opening = device_count.config, device_count.opening
    choices = [each for each in claim.choices if not _is_free(each, config)]
    if config.has(changes.CLAIMS_CHECKED):
        for at, what, help in _unsupported(choices, config):
            message = opening.because(f"its claim asks for {what}, which Kueue cannot count")
            return (Reason(_UNSUPPORTED, message, at, help, (named_at.at(label="used here"),)),)
    if config.has(changes.CLAIM_SELECTORS_SUPPORTED) and (notes := device_count.check_selectors(claim)):
        return notes
    for choice in choices:
        resource = config.device_resources.get(choice.class_name)
        if not resource:
            if config.manifest and (config.manifest.unknown_paths or Placeholder in map(type, config.device_resources)):
                return (PLACEHOLDER_GAP,)
            return (_MAPPINGS_UNKNOWN if config.assumed else _unmapped(choice, config, opening),)
        metered = device_count.metered(choice)
        if isinstance(metered, tuple):
            return metered
        add_to(charge, {resource: (choice.size or 0) * (ONE if metered is None else metered)})
    return ()


def _is_free(choice: SubRequest, config: KueueConfig) -> bool:
    if not config.has(changes.CLAIMS_CHECKED):
        return choice.name != choice.request
    return choice.admin and config.has(changes.ADMIN_ACCESS_FREE)


def _unsupported(choices: list[SubRequest], config: KueueConfig) -> Iterator[tuple[FieldRef, str, str]]:
    """What the release cannot count: where it is written, what it is, and the help."""
    if choices and not config.has(changes.CLAIM_CONSTRAINTS_SUPPORTED):
        for field in ("constraints", "config"):
            at = devices_field(choices[0].at.manifest).at(field)
            if at.value:
                yield at, f"devices with {field}", "remove it, or upgrade Kueue"
    for choice in choices:
        if choice.name != choice.request:
            at = FieldRef(choice.at.manifest, choice.at.path[:-1])
            yield at, "a choice of devices (firstAvailable)", "pick one, and write it under `exactly`"
        elif choice.selectors and not config.has(changes.CLAIM_SELECTORS_SUPPORTED):
            yield choice.at.at("selectors"), "devices by a selector", "move it to a DeviceClass, or upgrade Kueue"
        elif choice.admin:
            yield choice.at.at("adminAccess"), "adminAccess", "run it without a queue"
        elif choice.size is None:
            yield choice.at.at("allocationMode"), "all of a node's devices", "ask for a `count` instead"


def _unmapped(choice: SubRequest, config: KueueConfig, opening: Message) -> Reason:
    return Reason(
        "device-class-not-mapped",
        opening.because(f"Kueue's Configuration maps DeviceClass {choice.class_name} to no quota resource"),
        choice.at.at("deviceClassName"),
        "list the class under resources.deviceClassMappings, and give the ClusterQueue quota under that entry's name",
        config.refs("resources", "deviceClassMappings"),
    ).doubted(config.doubt)
