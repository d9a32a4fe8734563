"""How the schedule gate's messages name pods and nodes."""

from kqlint.cluster.verdict import Batch
from kqlint.kube.manifest import FieldRef
from kqlint.kube.quantity import UNLIMITED, show_quantity
from kqlint.kube.reasons import Message
from kqlint.model.machines import DISK, EFA, GPU, MIG_PREFIX, is_accelerator
from kqlint.model.nodes import UNBOUNDED, NodePool
from kqlint.text.words import plural


def subject(batch: Batch, several: bool) -> str:
    """The workload, or one of its pod sets where it has several."""
    owner = batch.pod.owner
    return f"pod set {batch.name} of {owner.title}" if several and owner.known_kind != "Pod" else owner.title


def scheduling_outcome(who: str, running: int, wanted: int) -> Message:
    """The subject and effect of a message, still without its cause."""
    if running:
        return Message(f"only {running} of the {wanted} pods of {who}", "can be scheduled at once")
    return Message(who, "can never be scheduled")


def show_nodes(size: int) -> str:
    return "any number of nodes" if size >= UNBOUNDED else plural(size, "node")


def show_pool(pool: NodePool, index: int = 0) -> str:
    if pool.declaration:
        return f"{pool.declaration.title} ({pool.machine.name})" if pool.machine else pool.declaration.title
    return f"node {pool.node_names[index]}" if index < len(pool.node_names) else f"pool {pool.name}"


def show_amount(amount: int, resource: str) -> str:
    return f"{show_quantity(amount, resource)} {resource}"


def allocatable_field(pool: NodePool, resource: str) -> FieldRef:
    if pool.declaration:
        at = (pool.declaration.devices_at if is_accelerator(resource) else None) or pool.at
        if resource == DISK and DISK in pool.allocatable:
            at = pool.declaration.disk_at or at
        if resource == EFA and pool.declaration.without_efa_at:
            return pool.declaration.without_efa_at._replace(label=f"{show_pool(pool)} does not turn EFA on")
        amount = pool.allocatable_of(resource)
        has = show_amount(amount, resource) if amount else f"no {resource}"
        return at._replace(label=f"{show_pool(pool)} has {has} on each node" if amount < UNLIMITED else "")
    holder = pool.at.at("status") if pool.at.manifest.known_kind == "Node" else pool.at
    return holder.at(
        "allocatable", resource, label=f"{show_amount(pool.allocatable_of(resource), resource)} on each node"
    )


def allocatable_fields(pool: NodePool, resource: str) -> tuple[FieldRef, ...]:
    """With the other lines that decide how much of it a declared pool's nodes have."""
    first = allocatable_field(pool, resource)
    if not pool.declaration or resource == DISK:
        return (first,)
    choosing = pool.declaration.requirements_at or [pool.at]
    others = [at._replace(label="this chooses its machine type") for at in choosing if at[:2] != first[:2]]
    return (first, *others, *gpu_setup_fields(pool, resource))


def gpu_setup_fields(pool: NodePool, resource: str) -> list[FieldRef]:
    if not pool.declaration or not resource.startswith((GPU, MIG_PREFIX)):
        return []
    return [at._replace(label="this sets how its GPUs are advertised") for at in pool.declaration.gpu_setup_at]


def taint_fields(pool: NodePool, key: str, part: str, shown: str) -> tuple[FieldRef, ...]:
    """A declared taint's `part`, such as its value, may come from a variable or a patch, and so may its being there."""
    label = f"the taints of {shown}"
    if not pool.declaration:
        return (pool.at.at(*(() if pool.at.path == ("spec",) else ("spec",)), "taints", label=label),)
    at = pool.declaration.taints_at.get(key, pool.at)
    fields = at.value if isinstance(at.value, dict) else {}
    written = at.at(part, label=label) if fields.get(part) else at._replace(label=label)
    return (written, at.at("cause", label="this gives it the taint")) if "cause" in fields else (written,)


def label_field(pool: NodePool, key: str) -> FieldRef:
    if pool.declaration:
        return pool.declaration.labels_at.get(key, pool.at)._replace(label=f"{pool.declaration.title} sets {key} here")
    holder = pool.at if pool.at.path == ("spec",) else pool.at.at("metadata")
    return holder.at("labels", key, label=f"{show_pool(pool)} has {key}={pool.labels.get(key)}")
