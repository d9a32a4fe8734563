"""Volcano's and KAI's queues, in one shape."""

from typing import NamedTuple

from kqlint.kube.kinds import KAI_QUEUE
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.quantity import MILLI, ONE, parse_quantity
from kqlint.kube.unknowns import is_unknown

GPU = "nvidia.com/gpu"

# KAI counts cpu in thousandths and memory in megabytes, and -1 is unlimited.
_KAI_UNITS = {"gpu": (GPU, ONE), "cpu": ("cpu", MILLI), "memory": ("memory", 10**6 * ONE)}


class QueueAmount(NamedTuple):
    amount: int
    at: FieldRef


class SchedulerQueue(NamedTuple):
    """`limits` cap all that runs in it, and `quotas` are its own share. A resource that is left out is unlimited."""

    manifest: Manifest
    scheduler: str
    parent_at: FieldRef
    limits: dict[str, QueueAmount]
    quotas: dict[str, QueueAmount]

    @property
    def parent(self) -> str:
        """Empty at the top of a tree. Every Volcano queue is below `root`, which need not be written."""
        name = self.parent_at.value or ""
        return "" if self.scheduler == "Volcano" and name == "root" else name

    @property
    def title(self) -> str:
        return f"{self.scheduler} queue {self.manifest.name}"


@once_per_manifest
def read_scheduler_queue(manifest: Manifest) -> SchedulerQueue:
    spec = manifest.at("spec")
    if manifest.known_kind == KAI_QUEUE:
        resources = spec.at("resources")
        limits, quotas = _kai_amounts(resources, "limit"), _kai_amounts(resources, "quota")
        return SchedulerQueue(manifest, "KAI", spec.at("parentQueue"), limits, quotas)
    # To Volcano, a capability of 0 cpu or memory means no cap.
    limits = {
        resource: limit
        for resource, limit in listed_amounts(spec.at("capability")).items()
        if limit.amount > 0 or resource not in ("cpu", "memory")
    }
    return SchedulerQueue(manifest, "Volcano", spec.at("parent"), limits, listed_amounts(spec.at("deserved")))


def listed_amounts(resources: FieldRef) -> dict[str, QueueAmount]:
    """A resource list, without its placeholders."""
    parsed = {resource: parse_quantity(written) for resource, written in (resources.value or {}).items()}
    return {name: QueueAmount(amount, resources.at(name)) for name, amount in parsed.items() if amount is not None}


def _kai_amounts(resources: FieldRef, field: str) -> dict[str, QueueAmount]:
    """A number that is left out is 0."""
    found = {}
    for key, (resource, unit) in _KAI_UNITS.items():
        at = resources.at(key, field)
        number = at.value or 0
        if number >= 0 and not is_unknown(at):
            found[resource] = QueueAmount(round(number * unit), at)
    return found
