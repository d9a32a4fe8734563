"""How a project sets up NVIDIA's device plugin, which decides the names and numbers under which GPUs are advertised."""

from collections.abc import Mapping
from typing import NamedTuple

from kqlint.kube.manifest import Origin


class Sharing(NamedTuple):
    """Each GPU is advertised `replicas` times; if `renamed`, as `nvidia.com/gpu.shared`. `lines` say so."""

    replicas: int = 1
    renamed: bool = False
    lines: tuple[Origin, ...] = ()


class GpuSetup(NamedTuple):
    """`configs` are the device plugin's named configurations, and `default` the one for nodes that name none.

    `may_share` is true where the project mentions time-slicing or MPS at all, read or not. `mig_strategies` are those
    that it names: `single` advertises MIG slices as `nvidia.com/gpu`, and `mixed` under their profiles' names.
    `strategy_lines` name them. The GPU Operator installs a driver, and it and GPU Feature Discovery label the nodes.
    """

    configs: Mapping[str, Sharing] = {}
    default: str = ""
    may_share: bool = False
    mig_strategies: frozenset[str] = frozenset()
    strategy_lines: tuple[Origin, ...] = ()
    has_operator: bool = False
    has_discovery: bool = False
