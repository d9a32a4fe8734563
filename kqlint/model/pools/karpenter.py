"""A Karpenter NodePool, as a pool for each machine type that it allows. EKS Auto Mode has the same kind."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kqlint.kube import node_labels as keys
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE, counted, parse_quantity
from kqlint.kube.requests import Amounts
from kqlint.kube.selectors import meets
from kqlint.model.gpu_sharing import Sharing
from kqlint.model.machines import GPU, MIB, PLATFORMS, Machine, attribute_names, cloud_of
from kqlint.model.nodes import UNBOUNDED, NodePool
from kqlint.model.pools.builder import Context, PoolBuilder
from kqlint.model.pools.declaration import UNKNOWN_POOL, PoolDeclaration
from kqlint.model.pools.fields import count_at, entries_at, is_partly_unknown, items_at, mappings_at, text_at
from kqlint.text.near_miss import is_near_miss
from kqlint.text.values import Fields, Placeholder
from kqlint.text.words import listed

_PREFIX_OF_NODE_CLASS = {
    "EC2NodeClass": keys.KARPENTER_AWS_PREFIX,
    "NodeClass": "eks.amazonaws.com/instance-",
    "AKSNodeClass": "karpenter.azure.com/sku-",
    "GCENodeClass": "karpenter.k8s.gcp/instance-",
}
# Attributes whose values are names. A name that the table lacks may be that of a newer machine.
_NAMING_ATTRIBUTES = ("name", "family", "category", "gpu-name", "accelerator-name")
_GENERIC_LABELS = (keys.ARCH, keys.OS, keys.ZONE, keys.REGION, keys.CAPACITY_TYPE)
_DEFAULT_DISK_GIB = 20
_MADE_WITH_THE_CLUSTER = "what creates the cluster and its IAM roles may create the class too"
_INCLUSIVE = {"Gte": ("Gt", -1), "Lte": ("Lt", 1)}


class _Requirement(NamedTuple):
    fields: Fields
    at: FieldRef

    @property
    def key(self) -> str:
        return str(self.fields["key"])

    @property
    def values_at(self) -> FieldRef:
        """A chart or a patch often sets only these."""
        values = items_at(self.at.at("values"))
        return values[0] if len(values) == 1 else self.at.at("values") if values else self.at

    @property
    def listed(self) -> Sequence[str]:
        return self.fields["values"] if self.fields["operator"] == "In" else ()


def read_node_pool(manifest: Manifest, node_classes: Mapping[str, Manifest], context: Context) -> list[NodePool]:
    """Startup taints are left out: they go once the node is up."""
    template = manifest.at("spec", "template")
    written = template.at("spec", "requirements")
    requirements = [_Requirement(_requirement(each), each) for each in mappings_at(written)]
    prefix = _attribute_prefix(template.at("spec", "nodeClassRef"), requirements)
    platform = PLATFORMS.get(keys.ATTRIBUTE_PREFIXES.get(prefix, ""), "")
    declaration = PoolDeclaration(f"pool {manifest.name}", manifest.at("metadata", "name"), platform)
    builder = PoolBuilder(manifest.name, declaration, context)
    builder.label(keys.KARPENTER_POOL, manifest.name, declaration.at)
    builder.read_labels(template.at("metadata", "labels"))
    builder.read_taints(template.at("spec", "taints"))
    if is_partly_unknown(written) or is_partly_unknown(manifest.at("spec", "limits")):
        declaration.gap = UNKNOWN_POOL
    reference = template.at("spec", "nodeClassRef")
    node_class = node_classes.get(text_at(reference.at("name")))
    if node_class:
        _read_node_class(builder, node_class)
    _add_allowed_machines(builder, prefix, requirements, written)
    if not node_class and _refuse_node_class(builder, reference, node_classes):
        return [pool._replace(size=0) for pool in builder.pools]
    pools = [_limited(pool, manifest) for pool in builder.pools]
    declaration.scales_from_zero = "replicas" not in manifest.spec
    declaration.standing_nodes = count_at(manifest.at("spec", "replicas")) or 0
    declaration.size_at = manifest.at("spec", "limits" if declaration.scales_from_zero else "replicas")
    return [_as_karpenter_sees_it(pool) for pool in pools] if declaration.scales_from_zero else pools


def read_auto_mode_pool(cluster: Manifest, context: Context) -> list[NodePool]:
    """The `general-purpose` pool that EKS Auto Mode brings."""
    at, prefix = cluster.at("spec", "autoMode"), _PREFIX_OF_NODE_CLASS["NodeClass"]
    builder = PoolBuilder("general-purpose", PoolDeclaration("pool general-purpose", at, "eks"), context)
    builder.label(keys.KARPENTER_POOL, builder.name, at)
    requirements = [
        (keys.ARCH, "In", ["amd64"]),
        (keys.CAPACITY_TYPE, "In", ["on-demand"]),
        (f"{prefix}category", "In", ["c", "m", "r"]),
        (f"{prefix}generation", "Gt", ["4"]),
    ]
    fields = [dict(zip(("key", "operator", "values"), each, strict=True)) for each in requirements]
    _add_allowed_machines(builder, prefix, [_Requirement(each, at) for each in fields], at)
    return builder.pools


def _add_allowed_machines(builder: PoolBuilder, prefix: str, requirements: list[_Requirement], at: FieldRef) -> None:
    declaration, cloud = builder.declaration, keys.ATTRIBUTE_PREFIXES.get(prefix)
    attributes = attribute_names(cloud) if cloud else frozenset()
    declaration.machine_labels |= {prefix + name for name in attributes}
    declaration.decided |= {keys.EKS_POOL, keys.GKE_POOL}
    if prefix == _PREFIX_OF_NODE_CLASS["EC2NodeClass"] and not declaration.has_unknown_labels:
        declaration.decided.add(keys.EKS_CAPACITY_TYPE)
    on_machine = [each for each in requirements if each.key in declaration.machine_labels]
    _add_other_requirements(builder, prefix, [each for each in requirements if each not in on_machine])
    by_name = [each for each in on_machine if each.listed and each.key in (keys.INSTANCE_TYPE, f"{prefix}name")]
    declaration.open_ended = not by_name
    for requirement in on_machine:
        declaration.labels_at.setdefault(requirement.key, requirement.values_at)
        if requirement.key not in _GENERIC_LABELS:
            declaration.ties |= {(requirement.key, value) for value in requirement.listed}
    machine_at = next((each.values_at for each in (*by_name, *on_machine) if each.key != keys.ARCH), at)
    declaration.labels_at.setdefault(keys.INSTANCE_TYPE, machine_at)
    declaration.requirements_at = [each.values_at for each in on_machine if each.key != keys.ARCH]
    catalog = builder.context.catalog
    if by_name:
        candidates = [machine for name in by_name[0].listed if (machine := catalog.named(name))]
    else:
        candidates = catalog.of_cloud(cloud) if cloud else []
    labelled = [(machine, _labels(machine, prefix)) for machine in candidates]
    allowed = [each for each in labelled if all(meets(requirement.fields, each[1]) for requirement in on_machine)]
    for machine, labels in allowed:
        builder.add(machine, machine_at, labels=labels)
    builder.requirements += (each.fields for each in on_machine)
    if not cloud and not by_name:
        builder.add_unknown(machine_at)
    for requirement in by_name[:1] or on_machine:
        _add_unlisted(builder, requirement, prefix, [labels for _, labels in labelled])
    if builder.pools:
        builder.check_mig_profile(machine for machine, _ in allowed)
    else:
        _refuse_requirements(builder, on_machine, [labels for _, labels in labelled])
        builder.add_unknown(machine_at, size=0)


def _requirement(written: FieldRef) -> Fields:
    """As Kubernetes would write it: with the label's usual name, and with no Gte or Lte."""
    key, operator = text_at(written.at("key")), text_at(written.at("operator"))
    values = [text_at(each) for each in items_at(written.at("values"))]
    if is_partly_unknown(written.at("values")) and Placeholder not in map(type, values):
        values.append(Placeholder("values"))
    if operator in _INCLUSIVE:
        operator, step = _INCLUSIVE[operator]
        values = [str(int(value) + step) if re.fullmatch(r"-?[0-9]{1,18}", value) else value for value in values]
    return {"key": keys.ALIASES.get(key, key), "operator": operator, "values": values}


def _attribute_prefix(node_class: FieldRef, requirements: Sequence[_Requirement]) -> str:
    """Which provider runs the pool: by its node class, else by the labels or machine types that it names."""
    kind = text_at(node_class.at("kind"))
    if kind:
        return _PREFIX_OF_NODE_CLASS.get(kind, "")
    for requirement in requirements:
        for prefix, cloud in keys.ATTRIBUTE_PREFIXES.items():
            names = requirement.listed if requirement.key == keys.INSTANCE_TYPE else ()
            if requirement.key.startswith(prefix) or any(cloud_of(name) == cloud for name in names):
                return prefix
    return ""


def _labels(machine: Machine, prefix: str) -> dict[str, str]:
    attributes = {prefix + name: value for name, value in machine.attributes.items()} if prefix else {}
    return attributes | {keys.INSTANCE_TYPE: machine.name, keys.ARCH: machine.architecture}


def _add_other_requirements(builder: PoolBuilder, prefix: str, requirements: Sequence[_Requirement]) -> None:
    declaration = builder.declaration
    declaration.chosen |= {keys.ZONE, keys.REGION, keys.CAPACITY_TYPE, "topology.k8s.aws/zone-id", keys.AKS_PRIORITY}
    builder.choose(keys.CAPACITY_TYPE, ("on-demand", "spot", "reserved"))
    for requirement in requirements:
        key = requirement.key
        if type(requirement.fields["key"]) is Placeholder:
            declaration.has_unknown_labels = True
        if declaration.has_unknown_labels or (prefix and key.startswith(prefix)):
            # It narrows the machines by something that the table does not have.
            declaration.gap = UNKNOWN_POOL
        builder.requirements.append(requirement.fields)
        declaration.chosen.add(key)
        declaration.labels_at.setdefault(key, requirement.values_at)
        if key not in _GENERIC_LABELS:
            declaration.ties |= {(key, value) for value in requirement.listed}
        if len(requirement.listed) == 1:
            builder.labels[key] = requirement.listed[0]
        elif key == keys.OS:
            builder.labels.pop(key, None)


def _add_unlisted(builder: PoolBuilder, requirement: _Requirement, prefix: str, known: list[dict[str, str]]) -> None:
    """Adds nodes of unknown size for each name that the requirement allows and the table lacks."""
    key = requirement.key
    if any(type(value) is Placeholder for value in requirement.fields["values"]):
        builder.declaration.gap = UNKNOWN_POOL
    if key != keys.INSTANCE_TYPE and key.removeprefix(prefix) not in _NAMING_ATTRIBUTES:
        return
    known_values = {labels.get(key) for labels in known}
    unlisted = [value for value in requirement.listed if value not in known_values]
    if unlisted and key != keys.INSTANCE_TYPE and Placeholder not in map(type, unlisted):
        known_types = [labels[keys.INSTANCE_TYPE] for labels in known]
        builder.requirements.append({"key": keys.INSTANCE_TYPE, "operator": "NotIn", "values": known_types})
    for value in unlisted:
        builder.add_unknown(requirement.at, labels={key: value})


def _refuse_requirements(
    builder: PoolBuilder, requirements: list[_Requirement], machines: list[dict[str, str]]
) -> None:
    """Blames the first requirement that leaves no machine."""
    for index, requirement in enumerate(requirements):
        machines = [labels for labels in machines if meets(requirement.fields, labels)]
        if not machines:
            related = tuple(each.values_at._replace(label="also required") for each in requirements[:index])
            cause = f"no machine type meets its requirement on {requirement.key}"
            if related:
                cause += " along with those before it"
            builder.refuse(cause, requirement.values_at, "loosen or remove the requirement", related)
            return


def _limited(pool: NodePool, manifest: Manifest) -> NodePool:
    """Karpenter starts a node only if its whole capacity is within what is left of every limit."""
    limits: Amounts = {}
    for resource, at in entries_at(manifest.at("spec", "limits")):
        amount = parse_quantity(text_at(at)) if not isinstance(at.value, float) else parse_quantity(at.value)
        if amount is not None:
            limits[resource] = max(counted(resource, amount), 0)
        elif pool.declaration:
            pool.declaration.least_nodes = 1
    replicas = count_at(manifest.at("spec", "replicas"))
    size, limit_at = min(pool.size, UNBOUNDED if replicas is None else replicas), None
    # Whatever an unknown machine has, it has some cpu and memory.
    capacity = pool.machine.capacity if pool.machine else {"cpu": 1, "memory": 1}
    for resource, amount in (capacity | {"nodes": ONE}).items():
        if resource in limits and amount:
            allowed = limits[resource] // amount if amount > 1 or not limits[resource] else UNBOUNDED
            if allowed < size:
                size, limit_at = allowed, manifest.at("spec", "limits", resource)
    return pool._replace(size=size, limit_at=limit_at, limits=() if pool.machine else tuple(limits.items()))


def _as_karpenter_sees_it(pool: NodePool) -> NodePool:
    """Karpenter starts a node for whole GPUs only, unless a NodeOverlay, which is not read, tells it of more."""
    if not pool.machine or not pool.machine.count(GPU):
        return pool
    others = {name: 0 for name in pool.allocatable if name.startswith("nvidia.com/") and name != GPU}
    return pool._replace(at_least={**pool.at_least, **others}) if others else pool


def _refuse_node_class(builder: PoolBuilder, reference: FieldRef, node_classes: Mapping[str, Manifest]) -> bool:
    """Whether the pool names an EC2NodeClass that the cluster plainly lacks."""
    name = text_at(reference.at("name"))
    if reference.at("kind").value != "EC2NodeClass" or Placeholder in map(type, (name, *node_classes)):
        return False
    similar = [each for each in node_classes if is_near_miss(name, each)]
    others = similar or (list(node_classes) if builder.context.has_every_node_class else [])
    if others:
        related = tuple(node_classes[each].at("metadata", "name", label="an EC2NodeClass") for each in others[:3])
        help = f"add it, or name {listed(others, 'or', most=3)}"
        builder.refuse(f"there is no EC2NodeClass {name}", reference.at("name"), help, related)
        if not similar and builder.declaration.problem:
            builder.declaration.problem = builder.declaration.problem.doubted(_MADE_WITH_THE_CLUSTER)
    return bool(others)


def _read_disk(builder: PoolBuilder, spec: FieldRef) -> None:
    """Pods get the largest volume at most, unless the instance's own disks are set up for them."""
    mappings = spec.at("blockDeviceMappings")
    if spec.at("instanceStorePolicy").value or spec.manifest.unknown_paths or is_partly_unknown(mappings):
        return
    if re.search(r"local-?disks|localStorage|ephemeral-storage|nvme|mdadm", text_at(spec.at("userData")), re.I):
        return
    volumes = [(each.at("ebs", "volumeSize"), text_at(each.at("ebs", "volumeSize"))) for each in mappings_at(mappings)]
    sizes = [(parse_quantity(text) or 0, at) for at, text in volumes]
    if all(size for size, _ in sizes):
        size, at = max(sizes, key=lambda each: each[0], default=(0, mappings))
        builder.disk_gib, builder.declaration.disk_at = max(size // (1024 * MIB), _DEFAULT_DISK_GIB), at


def _read_node_class(builder: PoolBuilder, node_class: Manifest) -> None:
    """Bottlerocket's own device plugin is set up in the node class's user data."""
    builder.max_pods = count_at(node_class.at("spec", "kubelet", "maxPods"))
    _read_disk(builder, node_class.at("spec"))
    at = node_class.at("spec", "userData")
    settings = dict(re.findall(r"""(?m)^[ \t]*(?:[\w.-]+\.)?([\w-]+)[ \t]*=[ \t]*["']?([\w-]+)""", text_at(at)))
    strategy, replicas = settings.get("device-sharing-strategy", "none"), settings.get("replicas", "2")
    if settings.get("device-partitioning-strategy") == "mig" or not re.fullmatch(r"[0-9]{1,9}", replicas):
        builder.has_unknown_gpus = True
    elif strategy != "none":
        builder.sharing = Sharing(int(replicas), settings.get("rename-by-default") != "false")
        builder.declaration.devices_at = at
