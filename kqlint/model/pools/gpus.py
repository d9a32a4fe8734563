"""The resources under which a node advertises its NVIDIA GPUs: whole, as MIG slices, or shared in time."""

from collections.abc import Mapping
from typing import NamedTuple

from kqlint.kube.manifest import Origin
from kqlint.kube.node_labels import DEVICE_PLUGIN_CONFIG, GKE_PARTITION, GKE_SHARED_CLIENTS, MIG_CONFIG
from kqlint.kube.quantity import ONE, UNLIMITED
from kqlint.kube.requests import Amounts
from kqlint.model.gpu_sharing import GpuSetup, Sharing
from kqlint.model.machines import GPU, MIG_PREFIX, SHARED_GPU, Machine, mig_profiles, mig_slices
from kqlint.text.values import Placeholder

GPU_LABELS = (GKE_PARTITION, GKE_SHARED_CLIENTS, MIG_CONFIG, DEVICE_PLUGIN_CONFIG)
_BALANCED = "all-balanced"
_FRACTIONAL_FAMILIES = ("g6f", "gr6f")
_A100_PCIE = "NVIDIA-A100-80GB-PCIe"
_PRODUCTS = {
    "t4": "Tesla-T4",
    "a100-40gb": "NVIDIA-A100-SXM4-40GB",
    "a100-80gb": "NVIDIA-A100-SXM4-80GB",
    "h100-80gb": "NVIDIA-H100-80GB-HBM3",
    **{model: f"NVIDIA-{model.upper()}" for model in ("a10g", "b200", "h100-nvl", "h200", "l4", "l40s")},
}


class AdvertisedGpus(NamedTuple):
    """A node has at most `most` of each resource, and surely `least`. With `any_name` it may have any MIG profile."""

    most: Amounts
    least: Amounts
    any_name: bool = False


UNKNOWN_GPUS = AdvertisedGpus({GPU: UNLIMITED, SHARED_GPU: UNLIMITED}, {}, any_name=True)


def advertised_gpus(
    machine: Machine, labels: Mapping[str, str], setup: GpuSetup, sharing: Sharing | None = None, profile: str = ""
) -> AdvertisedGpus:
    """`sharing` and the MIG `profile` are given where the pool sets them by other means than a label."""
    gpus = machine.count(GPU)
    if any(type(labels.get(key)) is Placeholder for key in GPU_LABELS):
        return UNKNOWN_GPUS
    slices = _slices(machine, labels, setup, profile)
    if slices is None:
        return UNKNOWN_GPUS
    sharing = sharing or _sharing(labels, setup)
    unshared = {name: count * gpus * ONE for name, count in slices.items()}
    if sharing is None:
        shared = {f"{name}.shared": UNLIMITED for name in unshared}
        is_renamed = any(config.renamed for config in setup.configs.values())
        return AdvertisedGpus(dict.fromkeys(unshared, UNLIMITED) | shared, {} if is_renamed else unshared)
    suffix = ".shared" if sharing.renamed else ""
    known = {name + suffix: amount * sharing.replicas for name, amount in unshared.items()}
    return AdvertisedGpus(known, known)


def setup_lines(labels: Mapping[str, str], setup: GpuSetup, is_sliced: bool) -> tuple[Origin, ...]:
    """The device plugin's settings that apply to a node."""
    sharing = _sharing(labels, setup)
    return (*(sharing.lines if sharing else ()), *(setup.strategy_lines if is_sliced else ()))


def product_name(machine: Machine) -> str:
    """What GPU Feature Discovery calls its whole, unshared GPUs. Empty where that is not known."""
    if machine.model == "a100-80gb" and machine.name.startswith("Standard_NC"):
        return _A100_PCIE
    return "" if machine.attributes["family"] in _FRACTIONAL_FAMILIES else _PRODUCTS.get(machine.model, "")


def product_spellings(machine: Machine, product: str) -> list[str]:
    """Older drivers leave the vendor out, and sharing or MIG that is set up out of view adds a suffix."""
    suffixes = ("", "-SHARED", *(f"-MIG-{profile}" for profile in mig_profiles(machine.model) or ()))
    return [name + suffix for name in dict.fromkeys((product, product.removeprefix("NVIDIA-"))) for suffix in suffixes]


def is_product_name(name: str) -> bool:
    return name in (*_PRODUCTS.values(), _A100_PCIE)


def aks_profile(machine: Machine, gpu_instance: str) -> str:
    """AKS names only a slice's compute share, as in `MIG1g`, and takes the smallest profile that has it."""
    start = gpu_instance.lower().removeprefix("mig") + "."
    return next((name for name in mig_profiles(machine.model) or () if name.startswith(start)), gpu_instance)


def labelled_profile(labels: Mapping[str, str]) -> tuple[str, str] | None:
    """The label that cuts every GPU into slices of one profile, and that profile."""
    if GKE_PARTITION in labels:
        return GKE_PARTITION, labels[GKE_PARTITION]
    config = labels.get(MIG_CONFIG, "")
    if config.startswith("all-") and config[4:5].isdecimal():
        return MIG_CONFIG, config.removeprefix("all-")
    return None


def _slices(machine: Machine, labels: Mapping[str, str], setup: GpuSetup, profile: str) -> dict[str, int] | None:
    """What one GPU is advertised as, before any sharing. None where that is not known."""
    key, profile = labelled_profile(labels) or ("", profile)
    config = labels.get(MIG_CONFIG, "all-disabled")
    if config == _BALANCED:
        return _balanced(machine)
    if not profile:
        return {GPU: 1} if config == "all-disabled" else None
    count = mig_slices(machine.model, profile)
    if count is None:
        return None
    if key == GKE_PARTITION:
        return {GPU: count}
    names = {"single": GPU, "mixed": MIG_PREFIX + profile}
    # With no strategy in view, the pods show which one the cluster has.
    return {names[strategy]: count for strategy in sorted(setup.mig_strategies or names)}


def _balanced(machine: Machine) -> dict[str, int] | None:
    """Two of the smallest profile, and one each of those with two and three compute slices."""
    profiles = mig_profiles(machine.model)
    if not profiles:
        return None
    smallest, *larger = profiles
    return {MIG_PREFIX + smallest: 2} | {MIG_PREFIX + name: 1 for name in larger if name.startswith(("2g", "3g"))}


def _sharing(labels: Mapping[str, str], setup: GpuSetup) -> Sharing | None:
    """None where GPUs may be shared in a way that was not read."""
    clients = labels.get(GKE_SHARED_CLIENTS, "")
    if clients.isdecimal() and len(clients) < 10:
        return Sharing(int(clients))
    name = labels.get(DEVICE_PLUGIN_CONFIG) or setup.default
    if name:
        return setup.configs.get(name)
    return None if setup.may_share else Sharing()
