"""Nodes, with identical ones folded into pools."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.node_labels import ALIASES
from kqlint.kube.quantity import UNLIMITED
from kqlint.kube.requests import Amounts
from kqlint.model.machines import DEVICES, DISK, MIG_PREFIX, SHARED_GPU, Catalog, Machine
from kqlint.model.pools.declaration import PoolDeclaration
from kqlint.text.values import Fields, Placeholder

T = TypeVar("T")

UNBOUNDED = 10**12

_ON_EVERY_NODE = ("cpu", "memory", "pods", "ephemeral-storage")


class NodePool(NamedTuple):
    """`size` nodes that differ only in their names. The size is UNBOUNDED where an autoscaler has no stated limit.

    `labels` lacks the hostname label where each node has its own value; `own_hostnames` says so. `node_names` is empty
    where the names are not known, and `hostnames` where they equal the names.

    A `partly_known` pool comes from the config or a declaration, not from real nodes: the `pods`, `ephemeral-storage`
    and `kubernetes.io` labels that it omits are unknown, not absent. Unless `sized`, all of `allocatable` is unknown.
    An autoscaler picks each node's further labels within `requirements`, and stops at the totals in `limits`.

    A `declaration` makes one NodePool for each `machine` type that it allows, and `at` is the line that allows it.
    Where it is not known how GPUs are advertised, `allocatable` is the most that a node may have, `at_least` what it
    surely has, and it may have `any_mig_profile`. `limit_at` is the limit that gives this machine type its `size`.
    An add-on in the project gives a node the `discovered` labels once it is up. `requirements` has their spellings.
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
    declaration: PoolDeclaration | None = None
    machine: Machine | None = None
    at_least: Mapping[str, int] = {}
    any_mig_profile: bool = False
    limit_at: FieldRef | None = None
    discovered: Mapping[str, str] = {}

    @property
    def size_at(self) -> FieldRef:
        return self.limit_at or (self.declaration.size_at if self.declaration else self.at)

    def allocatable_of(self, resource: str) -> int:
        """How much of a resource each node has; UNLIMITED where that is unknown."""
        if resource in self.allocatable:
            return self.allocatable[resource]
        if self.machine:
            if resource.startswith(MIG_PREFIX):
                return UNLIMITED if self.any_mig_profile else 0
            return 0 if resource in DEVICES or resource == SHARED_GPU else UNLIMITED
        return UNLIMITED if not self.sized or (self.partly_known and resource in _ON_EVERY_NODE) else 0

    def at_worst(self) -> "NodePool":
        """With only as much of each resource as its nodes surely have."""
        return self._replace(allocatable={**self.allocatable, **self.at_least}) if self.at_least else self

    def unreserved(self) -> "NodePool":
        """With all but the last unit of its machine's cpu and memory, and any disk, as a script may set one up."""
        nearly_all = {name: self.machine.capacity[name] - 1 for name in ("cpu", "memory")} if self.machine else {}
        return self._replace(allocatable=self.allocatable | nearly_all | {DISK: UNLIMITED})

    def label_is_unknown(self, key: str) -> bool:
        """Whether its nodes may have this label, although `labels` does not say so."""
        if not self.partly_known or key in self.labels:
            return False
        if self.declaration is None:
            return key.rpartition("/")[0].endswith("kubernetes.io")
        vendor = key.partition("/")[0]
        # A device vendor's operator labels the nodes that have its devices.
        if vendor in ("nvidia.com", "amd.com") and (not self.machine or self.machine.count(f"{vendor}/gpu")):
            return True
        return key in ALIASES or self.declaration.may_set(key, is_machine_known=self.machine is not None)

    def node_name(self, index: int) -> str:
        """A Placeholder where the name is not known."""
        return self.node_names[index] if index < len(self.node_names) else Placeholder(f"{self.name}-{index + 1}")

    def node_labels(self, index: int) -> dict[str, str]:
        """The labels of one node, with its hostname."""
        if not self.own_hostnames:
            return self.labels
        return self.labels | {HOSTNAME: self.hostnames[index] if self.hostnames else self.node_name(index)}


class NodePools:
    """The nodes in view. `empty` are declared pools that can have no node.

    `doubt` says why there may be more, such as an autoscaler: pass it to `Reason.doubted`. They are `incomplete` where
    they were found in the project's files, and nothing says that they are all the nodes.

    `own_declarations` are those known to be this cluster's. It `has_every_pool` where the cluster is declared along
    with them, and `has_every_node_pool` where Flux or Argo CD apply Karpenter's. `autopilot` is the line that makes it
    a GKE Autopilot cluster, and `auto_provisions` says that GKE makes pools on demand, there or in a standard cluster.
    """

    def __init__(self, pools: Sequence[NodePool], doubt: str = "", incomplete: bool = False) -> None:
        self.pools = tuple(pool for pool in pools if pool.size > 0)
        self.empty = tuple(pool for pool in pools if pool.size == 0 and pool.declaration)
        self.doubt = doubt
        self.incomplete = incomplete
        self.declarations = tuple(dict.fromkeys(pool.declaration for pool in pools if pool.declaration))
        self.own_declarations = self.declarations
        self.platforms = frozenset(each.platform for each in self.declarations) - {""}
        self.catalog = Catalog()
        self.has_every_pool = False
        self.has_every_node_pool = False
        self.autopilot: FieldRef | None = None
        self.auto_provisions = False
        self._derived: dict[Any, Any] = {}

    def derive(self, read: Callable[["NodePools"], T]) -> T:
        """`read(self)`, computed once for all objects that see these nodes."""
        if read not in self._derived:
            self._derived[read] = read(self)
        result: T = self._derived[read]
        return result

    def candidates(self, labels: Mapping[str, str]) -> Sequence[int]:
        """The positions of the pools that may have these labels. It can include pools that do not."""
        lists = [
            self._with_label(key, value)
            for key, value in labels.items()
            if key != HOSTNAME and Placeholder not in (type(key), type(value))
        ]
        return min(lists, key=len) if lists else range(len(self.pools))

    def _with_label(self, key: str, value: str) -> list[int]:
        indexes = self.derive(_label_indexes)
        if key not in indexes:
            indexes[key] = _index_label(self.pools, key)
        return [*indexes[key].get(value, ()), *indexes[key].get(None, ())]


def _label_indexes(_node_pools: NodePools) -> dict[str, dict[str | None, list[int]]]:
    return {}


def _index_label(pools: Sequence[NodePool], key: str) -> dict[str | None, list[int]]:
    """The positions of the pools by their value of a label, with None for an unknown value."""
    by_value: dict[str | None, list[int]] = {}
    for position, pool in enumerate(pools):
        value = pool.labels.get(ALIASES.get(key, key) if pool.declaration else key)
        if type(value) is Placeholder or (value is None and pool.label_is_unknown(key)):
            by_value.setdefault(None, []).append(position)
        elif value is not None:
            by_value.setdefault(value, []).append(position)
    return by_value
