"""The nodes that GKE makes on demand: for a ComputeClass, under node auto-provisioning, and in Autopilot."""

from collections.abc import Iterator

from kqlint.kube import node_labels as keys
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE
from kqlint.model.machines import GPU, MIB, TPU, Catalog, Machine, gke_gpu_model, gke_gpus, mig_profiles, tpus
from kqlint.model.nodes import UNBOUNDED, NodePool
from kqlint.model.pools.builder import Context, PoolBuilder
from kqlint.model.pools.declaration import UNKNOWN_POOL, PoolDeclaration
from kqlint.model.pools.fields import count_at, entries_at, is_partly_unknown, mappings_at, text_at
from kqlint.model.pools.node_groups import gke_accelerator_labels
from kqlint.text.values import Placeholder

# GKE sets these on a pool that it makes, to suit the pod that asked for them.
_SET_TO_SUIT = {
    keys.ZONE,
    keys.GKE_SPOT,
    keys.GKE_FLEX_START,
    keys.GKE_PROVISIONING,
    "cloud.google.com/gke-gpu-driver-version",
    "cloud.google.com/gke-ephemeral-storage-local-ssd",
    "iam.gke.io/gke-metadata-server-enabled",
}
_SHARING_STRATEGIES = {"TIME_SHARING": "time-sharing", "MPS": "mps"}
# The class that pods get when they select none. Its nodes are not tainted.
_DEFAULT_CLASS = "default"


def read_compute_class(
    manifest: Manifest, context: Context, *, is_autopilot: bool, has_no_pool: bool
) -> list[NodePool]:
    """The nodes of each of its priorities. Unless GKE makes pools for it, they only bound the pools made by hand.

    It `has_no_pool` if all the cluster's pools are in view, and none has its label.
    """
    spec = manifest.at("spec")
    creates_pools = is_autopilot or any(
        spec.at(field, "enabled").value is True for field in ("nodePoolAutoCreation", "autopilot")
    )
    priorities = mappings_at(spec.at("priorities"))
    if spec.at("whenUnsatisfiable").value == "ScaleUpAnyway":
        priorities.append(spec.at("whenUnsatisfiable"))
    switch = spec.at("nodePoolAutoCreation", "enabled")
    is_surely_off = not creates_pools and switch.value in (None, False) and not manifest.unknown_paths
    if has_no_pool and is_surely_off and spec.at("whenUnsatisfiable").value != "ScaleUpAnyway":
        builder = _class_builder(manifest, spec.at("priorities"), context)
        help = f"turn nodePoolAutoCreation on, or give a pool the label and the taint {keys.COMPUTE_CLASS}"
        builder.refuse("it creates no pools, and no pool of the cluster has its label", switch, help)
        builder.add_unknown(switch, size=0)
        return builder.pools
    pools: list[NodePool] = []
    for priority in priorities:
        builder = _class_builder(manifest, priority, context)
        _add_priority(builder, priority)
        # Only pods that select the class reach these nodes, so no other label ties a pod to them.
        builder.declaration.ties = {(keys.COMPUTE_CLASS, manifest.name)}
        if not creates_pools:
            builder.declaration.gap = UNKNOWN_POOL
        pools += builder.pools
    if not priorities or is_partly_unknown(spec.at("priorities")):
        builder = _class_builder(manifest, spec.at("priorities"), context)
        builder.add_unknown(spec.at("priorities"))
        pools += builder.pools
    return pools


def read_auto_provisioning(cluster: Manifest, context: Context) -> list[NodePool]:
    """Any machine type within the cluster's limits. Auto-provisioning makes only accelerators that have a limit."""
    spec = cluster.at("spec")
    is_autopilot = spec.at("autopilot").value is True
    at = spec.at("autopilot" if is_autopilot else "autoProvisioning")
    title = "Autopilot" if is_autopilot else "node auto-provisioning"
    declaration = PoolDeclaration(title, at, "gke")
    builder = PoolBuilder(title, declaration, context)
    declaration.open_ended = True
    declaration.size_at = spec.at("limits")
    declaration.chosen |= {*_SET_TO_SUIT, keys.GKE_TPU_TOPOLOGY}
    declaration.decided |= {keys.GKE_POOL, keys.GKE_PARTITION}
    builder.choose(keys.COMPUTE_CLASS, keys.BUILT_IN_CLASSES)
    has_unknown_limits = "limits" in (spec.at("unknown").value or ())
    if has_unknown_limits:
        declaration.gap = UNKNOWN_POOL
    limits = {name: count_at(limit) for name, limit in entries_at(spec.at("limits"))}
    for machine in _provisionable(context.catalog):
        accelerator = machine.attributes.get("accelerator", "")
        if accelerator and not (is_autopilot or has_unknown_limits or accelerator in limits):
            continue
        needed = {
            "cpu": machine.count("cpu"),
            "memory": machine.capacity["memory"] // (1024 * MIB),
            accelerator: machine.count(GPU) + machine.count(TPU),
        }
        sizes = [limit // needed[name] for name, limit in limits.items() if limit is not None and needed.get(name)]
        size = min(sizes, default=UNBOUNDED)
        builder.add(machine, at, size)
        for profile in mig_profiles(machine.model) or ():
            builder.add(machine, at, size, {keys.GKE_PARTITION: profile})
    return builder.pools


def _provisionable(catalog: Catalog) -> Iterator[Machine]:
    yield from (machine for machine in catalog.of_cloud("gcp") if not machine.count(GPU))
    for accelerator in gke_gpus():
        yield from catalog.with_gke_accelerator(accelerator)


def _class_builder(manifest: Manifest, priority: FieldRef, context: Context) -> PoolBuilder:
    declaration = PoolDeclaration(manifest.title, manifest.at("metadata", "name"), "gke")
    builder = PoolBuilder(manifest.name, declaration, context)
    builder.label(keys.COMPUTE_CLASS, manifest.name, declaration.at)
    if manifest.name != _DEFAULT_CLASS:
        builder.taint(keys.COMPUTE_CLASS, manifest.name, declaration.at)
    for holder in (manifest.at("spec", "nodePoolConfig"), priority):
        builder.read_labels(holder.at("nodeLabels"))
        builder.read_taints(holder.at("taints"))
    declaration.chosen |= _SET_TO_SUIT
    return builder


def _add_priority(builder: PoolBuilder, priority: FieldRef) -> None:
    declaration, gpu, tpu = builder.declaration, priority.at("gpu"), priority.at("tpu")
    device = gpu if gpu.value else tpu
    name, family = text_at(priority.at("machineType")), text_at(priority.at("machineFamily"))
    accelerator, count = text_at(device.at("type")), count_at(device.at("count"))
    at = next((each for each in (priority.at("machineType"), device.at("type")) if each.value), priority)
    if count and not name:
        declaration.devices_at = device.at("count")
    _add_sharing(builder, gpu.at("gpuSharing"))
    if tpu.at("topology").value:
        builder.labels[keys.GKE_TPU_TOPOLOGY] = text_at(tpu.at("topology"))
        declaration.labels_at[keys.GKE_TPU_TOPOLOGY] = tpu.at("topology")
    machines = _machines(builder.context.catalog, name, accelerator)
    is_templated = Placeholder in map(type, (name, family, accelerator, device.at("count").value))
    is_known = bool(machines) and (not accelerator or bool(gke_gpu_model(accelerator)) or accelerator in tpus())
    if family:
        machines = [machine for machine in machines if machine.attributes["family"] == family]
    if priority.at("nodepools").value or is_templated or not is_known or (not machines and not accelerator):
        builder.add_unknown(at)
        return
    least_cpu, least_gib = count_at(priority.at("minCores")) or 0, count_at(priority.at("minMemoryGb")) or 0
    for machine in machines:
        has_devices = not accelerator or machine.attributes.get("accelerator") == accelerator
        is_large_enough = (
            machine.capacity["cpu"] >= least_cpu * ONE and machine.capacity["memory"] >= least_gib * 1024 * MIB
        )
        if has_devices and is_large_enough and count in (None, machine.count(GPU) + machine.count(TPU)):
            builder.add(machine, at, labels=gke_accelerator_labels(builder, machine, at))
    declaration.open_ended = not name and not accelerator
    if not builder.pools:
        wanted = " ".join(filter(None, [name or family, "with", str(count or ""), accelerator or "that size"]))
        builder.refuse(
            f"there is no machine {wanted}", device.at("count") if count else at, "correct or remove this priority"
        )
        builder.add_unknown(at, size=0)


def _machines(catalog: Catalog, name: str, accelerator: str) -> list[Machine]:
    if not name:
        return catalog.with_gke_accelerator(accelerator) if accelerator else list(_provisionable(catalog))
    machine = catalog.named(name)
    if machine is None:
        return []
    attached = [each for each in catalog.with_gke_accelerator(accelerator) if each.name == name] if accelerator else []
    return attached or [machine]


def _add_sharing(builder: PoolBuilder, sharing: FieldRef) -> None:
    fields = {
        keys.GKE_PARTITION: "gpuPartitionSize",
        keys.GKE_SHARED_CLIENTS: "maxSharedClientsPerGPU",
        keys.GKE_SHARING: "sharingStrategy",
    }
    for key, field in fields.items():
        value = text_at(sharing.at(field))
        if value:
            builder.labels[key] = _SHARING_STRATEGIES.get(value, value)
            builder.declaration.labels_at[key] = sharing.at(field)
