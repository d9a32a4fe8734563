"""What a pool's declaration settles about a node label that a Topology has as a level."""

import re

from kqlint.kube import node_labels as keys
from kqlint.kube.labels import HOSTNAME
from kqlint.model.nodes import NodePool
from kqlint.text.near_miss import is_near_miss
from kqlint.text.values import Placeholder

_GCE_LEVELS = tuple(f"cloud.google.com/gce-topology-{part}" for part in ("block", "subblock", "host"))
_EC2_LEVELS = tuple(f"topology.k8s.aws/network-node-layer-{number}" for number in (1, 2, 3))
_ZONES = (keys.ZONE, "topology.k8s.aws/zone-id")
# These are always placed densely. Other GKE nodes need compact placement to be sure of the labels.
_GCE_MACHINES = r"a3-ultragpu|a4x?-"
_EC2_MACHINES = r"p[4-6]|trn|hpc"


def shared_value(pool: NodePool, level: str) -> str | None:
    """A value that stands for the one that all of the pool's nodes have. None if they may differ, or lack it."""
    key = keys.ALIASES.get(level, level)
    value = pool.labels.get(key)
    if value is not None and type(value) is not Placeholder:
        return value
    is_compact = pool.declaration is not None and pool.declaration.is_compact
    is_shared = value is not None or key == keys.REGION or (key in _ZONES and is_compact)
    return Placeholder(pool.name) if is_shared else None


def has_level(pool: NodePool, level: str) -> bool:
    """Whether each of its nodes surely has the label."""
    declaration, machine = pool.declaration, pool.machine.name if pool.machine else ""
    if shared_value(pool, level) is not None or keys.ALIASES.get(level, level) == keys.ZONE:
        return True
    if declaration and declaration.platform == "gke" and level in _GCE_LEVELS:
        return declaration.is_compact or bool(re.match(_GCE_MACHINES, machine))
    is_eks = declaration is not None and declaration.platform == "eks"
    return is_eks and (level in _ZONES or (level in _EC2_LEVELS and bool(re.match(_EC2_MACHINES, machine))))


def lacks_level(pool: NodePool, level: str) -> bool:
    """Whether neither the pool, its platform nor NVIDIA's add-ons give its nodes the label."""
    if has_level(pool, level) or level.partition("/")[0].endswith("nvidia.com"):
        return False
    return not pool.label_is_unknown(level) or bool(level_meant(pool, level))


def level_meant(pool: NodePool, level: str) -> str:
    """The label of which this one is a slip, or another cloud's counterpart. Empty if there is none."""
    platform = pool.declaration.platform if pool.declaration else ""
    own = {"gke": _GCE_LEVELS, "eks": _EC2_LEVELS}.get(platform, ())
    if level in own:
        return ""
    for levels in (_GCE_LEVELS, _EC2_LEVELS):
        if platform and level in levels:
            return own[levels.index(level)] if own else keys.ZONE
    return next((each for each in (*own, keys.ZONE, HOSTNAME, *pool.labels) if is_near_miss(level, each)), "")
