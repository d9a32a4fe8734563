"""Turns a declaration and a machine type into a NodePool, with what the platform adds to it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kqlint.kube import node_labels as keys
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE, UNLIMITED
from kqlint.kube.reasons import Message, Reason
from kqlint.model.gpu_sharing import GpuSetup, Sharing
from kqlint.model.machines import DISK, EFA, GPU, MIB, TPU, Catalog, Machine, mig_profiles, mig_slices
from kqlint.model.nodes import UNBOUNDED, NodePool
from kqlint.model.pools.declaration import UNKNOWN_POOL, PoolDeclaration
from kqlint.model.pools.fields import entries_at, is_partly_unknown, mappings_at, taint_at, text_at
from kqlint.model.pools.gpus import (
    GPU_LABELS,
    UNKNOWN_GPUS,
    advertised_gpus,
    labelled_profile,
    product_name,
    product_spellings,
    setup_lines,
)
from kqlint.model.pools.reservation import allocatable, usable_disk
from kqlint.text.values import Fields, Placeholder
from kqlint.text.words import listed

# A node has one of these only if its declaration says so, whatever else is unknown of it.
_ALWAYS_DECIDED = {keys.COMPUTE_CLASS, keys.KARPENTER_POOL}
# The EFA driver in EKS's accelerated images sets these aside at boot.
_HUGE_PAGES, _EFA_HUGE_PAGES = "hugepages-2Mi", 5128 * 2 * MIB
_FROM_MACHINE = {
    "gke": {keys.GKE_GPU, keys.GKE_TPU, keys.GKE_ACCELERATOR_COUNT, keys.GKE_FAMILY},
    "aks": {keys.AKS_ACCELERATOR, "accelerator"},
}


class Context(NamedTuple):
    """What every reader needs of the project. GKE taints GPU nodes only in a cluster that has others, too."""

    catalog: Catalog
    gpu_setup: GpuSetup
    taints_gpu_nodes: bool = True
    has_every_node_class: bool = False


class PoolBuilder:
    """Gathers what all of a declaration's nodes share. `add` then makes the NodePool of one machine type."""

    def __init__(self, name: str, declaration: PoolDeclaration, context: Context) -> None:
        self.name, self.declaration, self.context = name, declaration, context
        self.labels: dict[str, str] = {keys.OS: "linux"}
        self.taints: list[Fields] = []
        self.requirements: list[Fields] = []
        self.max_pods: int | None = None
        self.disk_gib: int | None = None
        self.sharing: Sharing | None = None
        self.has_unknown_gpus = False
        self.pools: list[NodePool] = []
        declaration.decided |= _ALWAYS_DECIDED
        declaration.machine_labels |= {keys.INSTANCE_TYPE, keys.ARCH, *_FROM_MACHINE.get(declaration.platform, ())}

    def label(self, key: str, value: str, at: FieldRef) -> None:
        """A label by which pods select this pool in particular."""
        self.labels[key] = value
        self.declaration.tie(key, value, at)

    def taint(self, key: str, value: str, at: FieldRef) -> None:
        """A taint that the platform adds."""
        if key not in self.declaration.taints_at:
            self.taints.append(_no_schedule(key, value))
        self.declaration.taints_at[key] = at

    def read_labels(self, written: FieldRef) -> None:
        self.declaration.has_unknown_labels |= is_partly_unknown(written)
        for key, at in entries_at(written):
            self.label(key, text_at(at), at)

    def read_taints(self, written: FieldRef) -> None:
        if is_partly_unknown(written):
            self.declaration.gap = UNKNOWN_POOL
        for at in mappings_at(written):
            taint = taint_at(at)
            if Placeholder in (type(taint["key"]), type(taint["effect"])):
                self.declaration.gap = UNKNOWN_POOL
            else:
                self.taints.append(taint)
                self.declaration.taints_at[taint["key"]] = at

    def choose(self, key: str, values: Iterable[str]) -> None:
        """The autoscaler gives the label whichever of these values a pod asks for."""
        self.declaration.chosen.add(key)
        self.requirements.append({"key": key, "operator": "In", "values": list(values)})

    def refuse(self, cause: str, at: FieldRef, help: str, related: tuple[FieldRef, ...] = ()) -> None:
        """Records why the pool makes no node, or not the nodes that it says."""
        message = Message(self.declaration.title, "can make no usable node", cause)
        self.declaration.problem = self.declaration.problem or Reason(
            "node-pool-impossible", message, at, help, related
        )

    def add(
        self,
        machine: Machine,
        at: FieldRef,
        size: int = UNBOUNDED,
        labels: Mapping[str, str] | None = None,
        profile: str = "",
    ) -> None:
        """Up to `size` nodes of a machine type that is named at `at`, with further `labels` and a MIG `profile`."""
        declaration = self.declaration
        every_label = self._labels_of(machine) | dict(labels or {}) | self.labels
        resources = allocatable(machine, declaration.platform, self.max_pods)
        least, any_name = {}, False
        if machine.count(GPU):
            gpus = UNKNOWN_GPUS
            if not self.has_unknown_gpus:
                gpus = advertised_gpus(machine, every_label, self.context.gpu_setup, self.sharing, profile)
            del resources[GPU]
            resources |= gpus.most
            least = {name: gpus.least.get(name, 0) for name in gpus.most if gpus.least.get(name) != gpus.most[name]}
            any_name = gpus.any_name
            self._note_gpu_setup(every_label, is_sliced=bool(profile) or keys.MIG_CONFIG in every_label)
        if self.disk_gib and (usable := usable_disk(machine, self.disk_gib)):
            resources[DISK] = usable
        if declaration.platform == "eks" and machine.model and machine.count(EFA):
            resources[_HUGE_PAGES], least[_HUGE_PAGES] = UNLIMITED, _EFA_HUGE_PAGES
        if declaration.without_efa_at:
            resources.pop(EFA, None)
        pool = self._pool(at, size, every_label, self._taints_of(machine))
        pool = pool._replace(
            allocatable=resources, sized=True, machine=machine, at_least=least, any_mig_profile=any_name
        )
        self.pools.append(self._with_discovered_labels(pool, machine) if machine.count(GPU) else pool)

    def add_unknown(self, at: FieldRef, size: int = UNBOUNDED, labels: Mapping[str, str] | None = None) -> None:
        """Nodes of a machine type that is not known, or that the table lacks."""
        self.pools.append(self._pool(at, size, dict(labels or {}) | self.labels, []))

    def check_mig_profile(self, machines: Iterable[Machine]) -> None:
        """Refuses a pool whose label names a MIG profile that none of its GPUs has."""
        key, profile = labelled_profile(self.labels) or ("", "")
        models = sorted({machine.model for machine in machines if machine.count(GPU)})
        if not key or type(self.labels[key]) is Placeholder or not models:
            return
        if all(mig_slices(model, profile) == 0 for model in models):
            profiles = mig_profiles(models[0])
            help = f"use {listed(profiles, 'or')}" if profiles else "use a GPU that has MIG"
            self.refuse(
                f"its {listed(models)} GPUs have no MIG profile {profile}", self.declaration.labels_at[key], help
            )

    def _note_gpu_setup(self, labels: Mapping[str, str], is_sliced: bool) -> None:
        declaration = self.declaration
        if not declaration.gpu_setup_at:
            own = [declaration.labels_at[key] for key in GPU_LABELS if key in labels and key in declaration.labels_at]
            lines = setup_lines(labels, self.context.gpu_setup, is_sliced)
            declaration.gpu_setup_at = [*own, *(Manifest({}, line).at() for line in lines)]

    def _with_discovered_labels(self, pool: NodePool, machine: Machine) -> NodePool:
        """With no such add-on in view, a node may lack these labels, but cannot have other values."""
        setup, values = self.context.gpu_setup, {keys.GPU_PRESENT: ["true"]}
        discovered = {keys.GPU_PRESENT: "true"} if setup.has_operator else {}
        # MIG and time-slicing change the product's name.
        is_whole = pool.allocatable.get(GPU) == machine.count(GPU) * ONE and GPU not in pool.at_least
        if is_whole and not labelled_profile(pool.labels) and (product := product_name(machine)):
            values[keys.GPU_PRODUCT] = product_spellings(machine, product)
            discovered |= {keys.GPU_PRODUCT: product} if setup.has_discovery else {}
        known = [{"key": key, "operator": "In", "values": possible} for key, possible in values.items()]
        added = [each for each in known if each["key"] not in self.declaration.chosen]
        return pool._replace(requirements=(*pool.requirements, *added), discovered=discovered)

    def _pool(self, at: FieldRef, size: int, labels: dict[str, str], added_taints: list[Fields]) -> NodePool:
        return NodePool(
            self.name,
            min(size, UNBOUNDED),
            labels,
            (*self.taints, *(taint for taint in added_taints if taint["key"] not in self.declaration.taints_at)),
            {},
            at,
            partly_known=True,
            sized=False,
            requirements=tuple(self.requirements),
            declaration=self.declaration,
        )

    def _labels_of(self, machine: Machine) -> dict[str, str]:
        labels = {keys.INSTANCE_TYPE: machine.name, keys.ARCH: machine.architecture}
        if self.declaration.platform == "gke":
            labels[keys.GKE_FAMILY] = machine.attributes["family"]
            for resource, key in ((GPU, keys.GKE_GPU), (TPU, keys.GKE_TPU)):
                if machine.count(resource):
                    labels[key] = machine.attributes.get("accelerator", Placeholder("accelerator"))
                    labels[keys.GKE_ACCELERATOR_COUNT] = str(machine.count(resource))
        elif self.declaration.platform == "aks" and machine.count(GPU):
            labels |= dict.fromkeys(_FROM_MACHINE["aks"], "nvidia")
        return labels

    def _taints_of(self, machine: Machine) -> list[Fields]:
        if self.declaration.platform != "gke":
            return []
        taints = []
        if machine.count(GPU) and self.context.taints_gpu_nodes:
            taints.append(_no_schedule(GPU, "present"))
        if machine.count(TPU):
            taints.append(_no_schedule(TPU, "present"))
        if machine.architecture == "arm64":
            taints.append(_no_schedule(keys.ARCH, "arm64"))
        return taints


def _no_schedule(key: str, value: str) -> Fields:
    return {"key": key, "value": value, "effect": "NoSchedule"}
