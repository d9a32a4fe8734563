"""Machine types and accelerators, from `schemas/machines/`. Each table is read when it is first asked for."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from kqlint.bundled import SCHEMAS
from kqlint.kube import node_labels as keys
from kqlint.kube.quantity import ONE
from kqlint.kube.requests import Amounts
from kqlint.text.values import Placeholder

GPU = "nvidia.com/gpu"
SHARED_GPU = "nvidia.com/gpu.shared"
MIG_PREFIX = "nvidia.com/mig-"
TPU = "google.com/tpu"
EFA = "vpc.amazonaws.com/efa"
DISK = "ephemeral-storage"
MIB = 2**20 * ONE

PLATFORMS = {"aws": "eks", "azure": "aks", "gcp": "gke"}

# The table says how many of these each machine has, so a machine that lists none has none.
DEVICES = (GPU, TPU, "amd.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore", EFA)
_ACCELERATORS = (GPU, MIG_PREFIX, TPU, "amd.com/gpu", "aws.amazon.com/neuron")


class Machine(NamedTuple):
    """One machine type. `capacity` has its cpu, its memory and its devices, by resource name.

    `model` is its accelerator, such as `a100-80gb`. `attributes` are what Karpenter selects on, such as `gpu-name`.
    """

    name: str
    capacity: Amounts
    architecture: str = "amd64"
    model: str = ""
    attributes: Mapping[str, str] = {}

    def count(self, resource: str) -> int:
        return self.capacity.get(resource, 0) // ONE


class Tpu(NamedTuple):
    """One TPU type. `chips` and `single_host` (the topology of a slice of one host) are by machine type.

    `topologies` is empty unless the type comes in a fixed list of them.
    """

    chips: Mapping[str, int]
    single_host: Mapping[str, str]
    topologies: Sequence[str]


class Catalog(NamedTuple):
    """The bundled machine types, and those that the config adds or replaces."""

    added: tuple[Machine, ...] = ()

    def named(self, name: str) -> Machine | None:
        for machine in self.added:
            if machine.name == name:
                return machine
        cloud = cloud_of(name)
        # SageMaker HyperPod puts `ml.` before EC2's names, and Azure takes a size in any case.
        return _machines(cloud).get(name.lower().removeprefix("ml.")) or _custom_gcp_type(name)

    def of_cloud(self, cloud: str) -> list[Machine]:
        added = {machine.name.lower(): machine for machine in self.added if cloud_of(machine.name) == cloud}
        return list((_machines(cloud) | added).values())

    def with_label(self, key: str, value: str) -> list[Machine]:
        """The machines that a label names. None does if the label names no machine, or one that the table lacks."""
        if type(value) is Placeholder:
            return []
        if key == keys.INSTANCE_TYPE:
            machine = self.named(value)
            return [machine] if machine else []
        if key in (keys.GKE_GPU, keys.GKE_TPU):
            return self.with_gke_accelerator(value)
        if key == keys.GKE_FAMILY:
            return [machine for machine in self.of_cloud("gcp") if machine.attributes["family"] == value]
        for prefix, cloud in keys.ATTRIBUTE_PREFIXES.items():
            if key.startswith(prefix) and key in keys.NAMING_A_MACHINE:
                name = key.removeprefix(prefix)
                return [machine for machine in self.of_cloud(cloud) if machine.attributes.get(name) == value]
        return []

    def with_gke_accelerator(self, accelerator: str) -> list[Machine]:
        """The machines that come with it, or else the N1 machines to which it can be attached, in each number."""
        machines = self.of_cloud("gcp")
        built_in = [machine for machine in machines if machine.attributes.get("accelerator") == accelerator]
        return built_in or [
            with_gke_gpus(machine, accelerator, count)
            for count, most_cpu in gke_gpu_counts(accelerator).items()
            for machine in machines
            if takes_attached_gpus(machine) and machine.count("cpu") <= most_cpu
        ]


def cloud_of(machine_type: str) -> str:
    """By the form of the name: `Standard_D4s_v5`, `m6i.large` or `n2-standard-4`."""
    if machine_type.lower().startswith("standard_"):
        return "azure"
    return "aws" if "." in machine_type else "gcp"


def is_accelerator(resource: str) -> bool:
    return resource.startswith(_ACCELERATORS)


def takes_attached_gpus(machine: Machine) -> bool:
    return machine.name.startswith(("n1-", "custom-"))


def with_gke_gpus(machine: Machine, accelerator: str, count: int) -> Machine:
    return machine._replace(
        capacity=machine.capacity | {GPU: count * ONE},
        model=gke_gpu_model(accelerator),
        attributes={**machine.attributes, "accelerator": accelerator},
    )


def gke_gpus() -> Sequence[str]:
    return list(_table("accelerators")["gkeGpus"])


def gke_gpu_model(accelerator: str) -> str:
    return str(_table("accelerators")["gkeGpus"].get(accelerator, {}).get("model", ""))


def gke_gpu_counts(accelerator: str) -> dict[int, int]:
    """The numbers of this GPU that one machine can have, each with the most vCPUs of such a machine."""
    most_cpu = _table("accelerators")["gkeGpus"].get(accelerator, {}).get("mostCpu", {})
    return {int(count): cpu for count, cpu in most_cpu.items()}


@cache
def tpus() -> Mapping[str, Tpu]:
    return {
        name: Tpu(facts["chips"], facts["singleHost"], facts["topologies"])
        for name, facts in _table("accelerators")["tpus"].items()
    }


def mig_profiles(model: str) -> Mapping[str, int] | None:
    """How many of each profile fit on one GPU. Empty for a model with no MIG, and None for one that is not known."""
    profiles: Mapping[str, int] | None = _table("accelerators")["migProfiles"].get(model)
    return profiles


def mig_slices(model: str, profile: str) -> int | None:
    """How many of a profile fit on one GPU: 0 where the model lacks it, and None where that is not known."""
    profiles = mig_profiles(model)
    if profiles is None:
        return None
    size = re.search(r"\d+g\.\d+gb", profile)
    count = profiles.get(size[0], 0) if size else 0
    # Only one slice of a GPU can have its media engines.
    return min(count, 1) if re.search(r"gb[.+]me", profile) else count


def attribute_names(cloud: str) -> frozenset[str]:
    return frozenset({"cpu", "memory", "family", "name", *_table(cloud)["attributes"]})


@cache
def _table(name: str) -> dict[str, Any]:
    with open(os.path.join(SCHEMAS, "machines", f"{name}.json"), "rb") as file:
        table: dict[str, Any] = json.load(file)
    return table


@cache
def _machines(cloud: str) -> dict[str, Machine]:
    table = _table(cloud)
    machines = {}
    for name, (cpu, memory, architecture, model, devices, *values) in table["machines"].items():
        capacity = {"cpu": cpu * ONE, "memory": memory * MIB} | {each: devices[each] * ONE for each in devices}
        attributes = {
            key: str(value) for key, value in zip(table["attributes"], values, strict=True) if value is not None
        }
        machines[name.lower()] = new_machine(name, capacity, architecture, model, attributes)
    return machines


def new_machine(name: str, capacity: Amounts, architecture: str, model: str, attributes: Mapping[str, str]) -> Machine:
    """A machine, with the attributes that follow from its name and size."""
    family = name.partition("." if "." in name else "-")[0]
    implied = {"name": name, "family": family, "cpu": str(capacity["cpu"] // ONE)}
    return Machine(
        name, capacity, architecture, model, {**implied, "memory": str(capacity["memory"] // MIB), **attributes}
    )


def _custom_gcp_type(name: str) -> Machine | None:
    """`n2-custom-8-32768` has 8 vCPUs and 32768 MiB."""
    size = re.fullmatch(r"(?:(\w+)-)?custom-([1-9]\d{0,3})-([1-9]\d{0,7})(?:-ext)?", name)
    if not size:
        return None
    architecture = "arm64" if size[1] == "n4a" else "amd64"
    capacity = {"cpu": int(size[2]) * ONE, "memory": int(size[3]) * MIB}
    return new_machine(name, capacity, architecture, "", {"family": size[1] or "n1"})
