"""What each provider documents that it keeps back from a node's resources, for the kubelet and for evictions."""

import re
from collections.abc import Sequence

from kqlint.kube.quantity import MILLI, ONE
from kqlint.kube.requests import Amounts
from kqlint.model.machines import MIB, Machine

# Each is the size of a bracket and the share of it that is reserved. The last bracket has no end.
Brackets = Sequence[tuple[float, float]]

_ALL = float("inf")
_CORES: Brackets = ((1, 0.06), (1, 0.01), (2, 0.005), (_ALL, 0.0025))
_AKS_CORES: Brackets = ((1, 0.06), (1, 0.04), (2, 0.02), (_ALL, 0.01))
_GKE_MIB: Brackets = ((4096, 0.25), (4096, 0.2), (8192, 0.1), (114_688, 0.06), (_ALL, 0.02))
_EVICTION_MIB = 100
_AKS_PODS = 30
_EKS_PODS = 110
_DISK_EVICTION_SHARE = 0.1
# GKE may put the pods' storage on the SSDs that these come with.
_WITH_LOCAL_SSD = re.compile(r"(?:a2-ultragpu|a3|a4x?|g4|z3)-.*|.*lssd.*")


def allocatable(machine: Machine, platform: str, max_pods: int | None) -> Amounts:
    """The machine's capacity, less the reservation. On an unknown platform only the eviction threshold is kept."""
    cores, mib = machine.capacity["cpu"] / ONE, machine.capacity["memory"] / MIB
    reserved_cores = _reserved(cores, _AKS_CORES if platform == "aks" else _CORES)
    reserved_mib = 0.0
    if platform == "gke":
        reserved_mib = _reserved(mib, _GKE_MIB)
    elif platform == "aks":
        reserved_mib = min(20 * (max_pods or _AKS_PODS) + 50, mib / 4)
    elif platform == "eks":
        reserved_mib = 255 + 11 * (max_pods or min(int(machine.attributes.get("pods", _EKS_PODS)), _EKS_PODS))
    left = {
        "cpu": max(round((cores - reserved_cores) * 1000), 0) * MILLI,
        "memory": max(int(mib - reserved_mib - _EVICTION_MIB), 0) * MIB,
    }
    return machine.capacity | left | ({"pods": max_pods * ONE} if max_pods else {})


def usable_disk(machine: Machine, disk_gib: int) -> int | None:
    """The most of a node's disk that pods can ask for. None where they may get another disk."""
    if _WITH_LOCAL_SSD.fullmatch(machine.name):
        return None
    return int(disk_gib * (1 - _DISK_EVICTION_SHARE)) * 1024 * MIB


def _reserved(amount: float, brackets: Brackets) -> float:
    reserved = 0.0
    for size, share in brackets:
        part = min(amount, size)
        reserved += part * share
        amount -= part
    return reserved
