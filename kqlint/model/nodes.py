"""Nodes, with identical ones folded into pools."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.quantity import UNLIMITED
from kqlint.kube.requests import Amounts
from kqlint.text.values import Fields, Placeholder

T = TypeVar("T")

UNBOUNDED = 10**12
KARPENTER_POOL = "karpenter.sh/nodepool"

_ON_EVERY_NODE = ("cpu", "memory", "pods", "ephemeral-storage")
_CLOUD_DOMAINS = ("karpenter.", "k8s.aws", "eks.amazonaws.com", "kubernetes.azure.com")


class NodePool(NamedTuple):
    """`size` nodes that differ only in their names. The size is UNBOUNDED where an autoscaler has no stated limit.

    `labels` lacks the hostname label where each node has its own value; `own_hostnames` says so. `node_names` is empty
    where the names are not known, and `hostnames` where they equal the names.

    A `partly_known` pool comes from the config or an autoscaler, not from real nodes: the `pods`, `ephemeral-storage`
    and `kubernetes.io` labels that it omits are unknown, not absent. Unless `sized`, all of `allocatable` is unknown.
    Karpenter picks each node's further labels within `requirements`, and stops at the totals in `limits`.
    """

    name: str
    size: int
    labels: dict[str, str]
    taints: tuple[Fields, ...]
    allocatable: Amounts
    at: FieldRef
    node_names: tuple[str, ...] = ()
    cordoned: bool = False
    ready: bool = True
    partly_known: bool = False
    own_hostnames: bool = True
    hostnames: tuple[str, ...] = ()
    sized: bool = True
    requirements: tuple[Fields, ...] = ()
    limits: tuple[tuple[str, int], ...] = ()

    def allocatable_of(self, resource: str) -> int:
        """How much of a resource each node has; UNLIMITED where that is unknown."""
        if resource in self.allocatable:
            return self.allocatable[resource]
        return UNLIMITED if not self.sized or (self.partly_known and resource in _ON_EVERY_NODE) else 0

    def label_is_unknown(self, key: str) -> bool:
        """Whether its nodes may have this label, although `labels` does not say so."""
        if not self.partly_known or key in self.labels:
            return False
        domain = key.rpartition("/")[0]
        if domain.endswith("kubernetes.io") or any(each.get("key") == key for each in self.requirements):
            return True
        return KARPENTER_POOL in self.labels and any(cloud in domain for cloud in _CLOUD_DOMAINS)

    def node_name(self, index: int) -> str:
        """A Placeholder where the name is not known."""
        return self.node_names[index] if index < len(self.node_names) else Placeholder(f"{self.name}-{index + 1}")

    def node_labels(self, index: int) -> dict[str, str]:
        """The labels of one node, with its hostname."""
        if not self.own_hostnames:
            return self.labels
        return self.labels | {HOSTNAME: self.hostnames[index] if self.hostnames else self.node_name(index)}


class NodePools:
    """The nodes in view.

    `doubt` says why there may be more, such as an autoscaler: pass it to `Reason.doubted`. They are `incomplete` where
    they were found in manifests, and nothing says that they are all the nodes.
    """

    __slots__ = ("_derived", "doubt", "incomplete", "pools")

    def __init__(self, pools: tuple[NodePool, ...], doubt: str = "", incomplete: bool = False) -> None:
        self.pools = pools
        self.doubt = doubt
        self.incomplete = incomplete
        self._derived: dict[Any, Any] = {}

    def derive(self, read: Callable[["NodePools"], T]) -> T:
        """`read(self)`, computed once for all objects that see these nodes."""
        if read not in self._derived:
            self._derived[read] = read(self)
        result: T = self._derived[read]
        return result

    def candidates(self, labels: Mapping[str, str]) -> Sequence[int]:
        """The positions of the pools that may have these labels. It can include pools that do not."""
        by_label, partly_known = self.derive(_index_labels)
        lists = [
            by_label.get((key, value), ())
            for key, value in labels.items()
            if key != HOSTNAME and Placeholder not in (type(key), type(value))
        ]
        return [*min(lists, key=len), *partly_known] if lists else range(len(self.pools))


def _index_labels(node_pools: NodePools) -> tuple[dict[tuple[str, str], list[int]], list[int]]:
    """Pools by label, and apart from them the pools whose labels are not all known."""
    by_label: dict[tuple[str, str], list[int]] = {}
    partly_known = []
    for position, pool in enumerate(node_pools.pools):
        if pool.partly_known or Placeholder in map(type, pool.labels.values()):
            partly_known.append(position)
        else:
            for label in pool.labels.items():
                by_label.setdefault(label, []).append(position)
    return by_label, partly_known
