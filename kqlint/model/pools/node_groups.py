"""A DeclaredPool: a GKE or AKS node pool, or an EKS node group, as Terraform or eksctl declares it."""

import re

from kqlint.kube import node_labels as keys
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.machines import (
    GPU,
    TPU,
    Machine,
    attribute_names,
    gke_gpu_counts,
    takes_attached_gpus,
    tpus,
    with_gke_gpus,
)
from kqlint.model.nodes import UNBOUNDED, NodePool
from kqlint.model.pools.builder import Context, PoolBuilder
from kqlint.model.pools.declaration import UNKNOWN_POOL, PoolDeclaration
from kqlint.model.pools.fields import count_at, items_at, mappings_at, text_at
from kqlint.model.pools.gpus import aks_profile, product_name
from kqlint.text.values import Placeholder
from kqlint.text.words import listed

_TEMPLATE_TAGS = tuple(f"{keys.NODE_TEMPLATE_TAG}{part}/" for part in ("label", "resources"))
# What the cluster autoscaler works out for an empty Auto Scaling group without any tag.
_ALWAYS_IN_TEMPLATE = {keys.ARCH, keys.OS, keys.INSTANCE_TYPE, keys.ZONE, keys.REGION, "cpu", "memory", "pods", GPU}
_IMAGES_WITHOUT_DRIVER = r"(?:AL2|AL2023|BOTTLEROCKET)_(?:x86_64|ARM_64)(?:_STANDARD|_FIPS)?"
_IMAGE_ARCHITECTURES = {"_x86_64": "amd64", "_ARM_64": "arm64"}
_NAME_LABELS = {"gke": (keys.GKE_POOL,), "eks": (keys.EKS_POOL,), "aks": (keys.AKS_POOL, "agentpool")}
_GKE_FLAGS = {"spot": keys.GKE_SPOT, "preemptible": keys.GKE_PREEMPTIBLE, "flexStart": keys.GKE_FLEX_START}
_GKE_GPU_LABELS = {"partition": keys.GKE_PARTITION, "sharing": keys.GKE_SHARING, "clients": keys.GKE_SHARED_CLIENTS}


def read_node_group(manifest: Manifest, context: Context) -> list[NodePool]:
    spec = manifest.at("spec")
    unknown = {text_at(each) for each in items_at(spec.at("unknown"))}
    platform = text_at(spec.at("platform"))
    declaration = PoolDeclaration(f"pool {manifest.name}", manifest.at("metadata", "name"), platform)
    builder = PoolBuilder(manifest.name, declaration, context)
    builder.read_labels(spec.at("labels"))
    builder.read_taints(spec.at("taints"))
    builder.max_pods = count_at(spec.at("maxPods"))
    builder.disk_gib, declaration.disk_at = count_at(spec.at("diskGiB")), spec.at("diskGiB")
    declaration.has_unknown_labels |= bool(unknown & {"labels", "accelerators"})
    if unknown & {"exists", "taints", "accelerators"}:
        declaration.gap = UNKNOWN_POOL
    _add_common_labels(builder, spec, unknown)
    if platform == "gke":
        _add_gke(builder, spec, unknown)
    elif platform == "eks":
        _add_eks(builder, spec, unknown)
    elif platform == "aks":
        _add_aks(builder, spec, unknown)
    _add_machines(builder, spec, unknown, _size(declaration, spec, unknown))
    if (declaration.problem and platform == "gke") or (platform == "eks" and _refuse_image(builder, spec.at("image"))):
        # The platform refuses to create it.
        return [pool._replace(size=0) for pool in builder.pools]
    return builder.pools


def _size(declaration: PoolDeclaration, spec: FieldRef, unknown: set[str]) -> int:
    most, least = count_at(spec.at("maxSize")), count_at(spec.at("minSize"))
    declaration.size_at = spec.at("maxSize")
    if spec.at("autoscaled").value is True and least is not None:
        declaration.standing_at = spec.at("minSize")
    declaration.standing_nodes = max(least or 0, count_at(spec.at("desiredSize")) or 0)
    declaration.is_compact = spec.at("compact").value is True
    declaration.scales_from_zero |= least == 0 and spec.at("autoscaled").value is True
    if most is not None and "exists" not in unknown:
        return most
    declaration.least_nodes = count_at(spec.at("maxSizePerZone")) or least or 1
    return UNBOUNDED


def _add_common_labels(builder: PoolBuilder, spec: FieldRef, unknown: set[str]) -> None:
    declaration = builder.declaration
    for key in _NAME_LABELS.get(declaration.platform, ()):
        if spec.at("managed").value is False:
            declaration.decided.add(key)
        elif unknown & {"name", "exists"}:
            builder.labels[key] = Placeholder(builder.name)
        else:
            builder.label(key, builder.name, declaration.at)
    if spec.at("os").value == "windows":
        builder.labels[keys.OS] = "windows"
    if spec.at("region").value:
        builder.labels[keys.REGION] = text_at(spec.at("region"))
    zones = [text_at(zone) for zone in items_at(spec.at("zones"))]
    # AKS numbers its zones, and the label has the region before the number.
    if spec.at("region").value:
        zones = [f"{builder.labels[keys.REGION]}-{zone}" if zone.isdecimal() else zone for zone in zones]
    if zones and "zones" not in unknown and not any(zone.isdecimal() for zone in zones):
        builder.choose(keys.ZONE, zones)
        declaration.labels_at[keys.ZONE] = spec.at("zones")
        if len(zones) == 1:
            builder.labels[keys.ZONE] = zones[0]


def _add_gke(builder: PoolBuilder, spec: FieldRef, unknown: set[str]) -> None:
    declaration = builder.declaration
    for field, key in _GKE_FLAGS.items():
        if spec.at(field).value is True:
            builder.labels[key] = "true"
        if field not in unknown:
            declaration.decided.add(key)
            declaration.labels_at[key] = spec.at(field)
    if not unknown & _GKE_FLAGS.keys() and spec.at("flexStart").value is not True:
        flags = [field for field in ("spot", "preemptible") if spec.at(field).value is True]
        builder.labels[keys.GKE_PROVISIONING] = flags[0] if flags else "standard"
    if spec.at("queuedProvisioning").value is True:
        builder.labels["cloud.google.com/gke-queued"] = "true"
    if spec.at("placementPolicy").value:
        builder.labels["cloud.google.com/placement-policy-name"] = text_at(spec.at("placementPolicy"))
    elif spec.at("compact").value is True and "placementPolicy" not in unknown:
        builder.labels["cloud.google.com/gke-placement-group"] = builder.labels[keys.GKE_POOL]
    if spec.at("sandbox").value:
        builder.labels["sandbox.gke.io/runtime"] = text_at(spec.at("sandbox"))
    if spec.at("tpuTopology").value:
        builder.label(keys.GKE_TPU_TOPOLOGY, text_at(spec.at("tpuTopology")), spec.at("tpuTopology"))
    if "accelerators" in unknown:
        builder.has_unknown_gpus = True
        declaration.machine_labels -= {keys.GKE_GPU, keys.GKE_ACCELERATOR_COUNT}
    else:
        declaration.decided |= set(_GKE_GPU_LABELS.values())
    for accelerator in mappings_at(spec.at("accelerators"))[:1]:
        declaration.devices_at = accelerator.at("count")
        for field, key in (_GKE_GPU_LABELS | {"type": keys.GKE_GPU}).items():
            if accelerator.at(field).value:
                builder.label(key, text_at(accelerator.at(field)), accelerator.at(field))


def _add_eks(builder: PoolBuilder, spec: FieldRef, unknown: set[str]) -> None:
    declaration, is_managed = builder.declaration, spec.at("managed").value is not False
    if is_managed and spec.at("spot").value is True:
        builder.labels[keys.EKS_CAPACITY_TYPE] = "SPOT"
    elif is_managed and "spot" not in unknown:
        builder.choose(keys.EKS_CAPACITY_TYPE, ("ON_DEMAND", "CAPACITY_BLOCK"))
    declaration.labels_at.setdefault(keys.EKS_CAPACITY_TYPE, spec.at("spot"))
    if not declaration.has_unknown_labels:
        # Only the nodes that Karpenter makes have its labels.
        declaration.decided |= {
            keys.CAPACITY_TYPE,
            *(keys.KARPENTER_AWS_PREFIX + name for name in attribute_names("aws")),
        }
    if re.fullmatch(_IMAGES_WITHOUT_DRIVER, text_at(spec.at("image"))) and not builder.context.gpu_setup.has_operator:
        declaration.without_driver_at = spec.at("image")
    if spec.at("efa").value is False:
        declaration.without_efa_at = spec.at("efa")
    tags = spec.at("tags").value if isinstance(spec.at("tags").value, dict) else {}
    has_autoscaler = any(tag.startswith(keys.AUTOSCALER_TAG) for tag in tags)
    if not has_autoscaler or count_at(spec.at("minSize")) != 0 or "tags" in unknown or Placeholder in map(type, tags):
        return
    tagged = {tag.removeprefix(start): tags[tag] for tag in tags for start in _TEMPLATE_TAGS if tag.startswith(start)}
    if is_managed:
        # The autoscaler asks EKS for a managed group's labels.
        if declaration.has_unknown_labels:
            return
        tagged |= dict.fromkeys([*builder.labels, *declaration.chosen], "")
    declaration.scales_from_zero = True
    declaration.template = tagged | dict.fromkeys(_ALWAYS_IN_TEMPLATE, "")
    declaration.template_at = spec.at("tags")


def _refuse_image(builder: PoolBuilder, image: FieldRef) -> bool:
    """Whether the group's AMI type is for another architecture than all of its machines."""
    wanted = next((each for word, each in _IMAGE_ARCHITECTURES.items() if word in text_at(image)), None)
    machines = [pool.machine for pool in builder.pools]
    if not wanted or not machines or not all(each and each.architecture != wanted for each in machines):
        return False
    first = builder.pools[0]
    cause = f"its AMI type {image.value} is for {wanted}, and {first.labels[keys.INSTANCE_TYPE]} is not"
    builder.refuse(cause, image, "make the two agree", (first.at._replace(label="the machine type"),))
    return True


def _add_aks(builder: PoolBuilder, spec: FieldRef, unknown: set[str]) -> None:
    if spec.at("mode").value:
        builder.labels["kubernetes.azure.com/mode"] = text_at(spec.at("mode"))
    builder.has_unknown_gpus = "gpuInstance" in unknown
    if "spot" in unknown:
        builder.declaration.gap = UNKNOWN_POOL
        return
    is_spot = spec.at("spot").value is True
    builder.labels["kubernetes.azure.com/priority"] = "spot" if is_spot else "regular"
    builder.declaration.decided.add(keys.AKS_PRIORITY)
    builder.declaration.labels_at.setdefault(keys.AKS_PRIORITY, spec.at("spot"))
    if is_spot:
        builder.labels[keys.AKS_PRIORITY] = "spot"
        builder.taint(keys.AKS_PRIORITY, "spot", spec.at("spot"))


def _add_machines(builder: PoolBuilder, spec: FieldRef, unknown: set[str], size: int) -> None:
    declaration, named = builder.declaration, items_at(spec.at("machineTypes"))
    machines = []
    for at in named:
        name = text_at(at)
        declaration.tie(keys.INSTANCE_TYPE, name, at)
        machine = None if type(name) is Placeholder else builder.context.catalog.named(name)
        if machine and declaration.platform == "gke":
            machine = _with_guest_accelerator(builder, machine, at, spec.at("accelerators", 0), unknown)
        if machine is None:
            builder.add_unknown(at, size, {keys.INSTANCE_TYPE: name})
            continue
        machines.append(machine)
        declaration.tie(keys.INSTANCE_TYPE, machine.name, at)
        labels = gke_accelerator_labels(builder, machine, at) if declaration.platform == "gke" else {}
        if "tpuTopology" in unknown:
            labels[keys.GKE_TPU_TOPOLOGY] = Placeholder("topology")
        instance = text_at(spec.at("gpuInstance"))
        if instance:
            declaration.devices_at = spec.at("gpuInstance")
        builder.add(machine, at, size, labels, aks_profile(machine, instance) if instance else "")
        if keys.GPU_PRODUCT in builder.pools[-1].discovered:
            declaration.tie(keys.GPU_PRODUCT, product_name(machine), at)
    if not named or "machineTypes" in unknown:
        builder.add_unknown(spec.at("machineTypes"), size)
    else:
        builder.check_mig_profile(machines)


def gke_accelerator_labels(builder: PoolBuilder, machine: Machine, at: FieldRef) -> dict[str, str]:
    """Ties the pool to the machine's accelerator. A TPU host with no topology of its own is a slice by itself."""
    accelerator = machine.attributes.get("accelerator", "")
    if accelerator:
        builder.declaration.tie(keys.GKE_TPU if machine.count(TPU) else keys.GKE_GPU, accelerator, at)
    builder.declaration.machine_labels.add(keys.GKE_TPU_TOPOLOGY)
    topology = tpus()[accelerator].single_host.get(machine.name) if accelerator in tpus() else None
    return {keys.GKE_TPU_TOPOLOGY: topology} if topology else {}


def _with_guest_accelerator(
    builder: PoolBuilder, machine: Machine, machine_at: FieldRef, guest: FieldRef, unknown: set[str]
) -> Machine | None:
    """The machine with the GPUs that the pool attaches, or None where their number is not known."""
    name, count = text_at(guest.at("type")), count_at(guest.at("count"))
    if "accelerators" in unknown or type(name) is Placeholder:
        return None if takes_attached_gpus(machine) else machine
    if not name or not count:
        return machine
    built_in, counts = machine.attributes.get("accelerator"), gke_gpu_counts(name)
    related = (machine_at._replace(label="the machine type"),)
    if built_in and counts and (built_in, machine.count(GPU)) != (name, count):
        has = f"{machine.count(GPU)} {built_in}"
        at = guest.at("count" if built_in == name else "type")
        builder.refuse(f"{machine.name} has {has}, not {count} {name}", at, "make the two agree", related)
    elif counts and not machine.count(GPU):
        if not any(each.attributes["family"] == machine.attributes["family"] for each in _hosts(builder, name)):
            help = f"use a machine type such as {_hosts(builder, name)[0].name}"
            builder.refuse(f"{machine.name} cannot have {name} GPUs", machine_at, help, (guest.at("type"),))
        elif count not in counts:
            help = f"attach {listed(map(str, counts), 'or')}"
            builder.refuse(f"a machine cannot have {count} {name} GPUs", guest.at("count"), help)
    if machine.count(GPU):
        if machine.count(GPU) != count:
            builder.declaration.devices_at = None
        return machine
    return with_gke_gpus(machine, name, count)


def _hosts(builder: PoolBuilder, accelerator: str) -> list[Machine]:
    return builder.context.catalog.with_gke_accelerator(accelerator)
