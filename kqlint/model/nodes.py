"""Nodes, with identical ones folded into pools."""

from typing import NamedTuple

from kqlint.kube.manifest import Spot
from kqlint.kube.requests import Amounts
from kqlint.text.values import Fields


class Pool(NamedTuple):
    """`size` nodes that differ only in their names.

    `labels` lacks the hostname where it is each node's own; `node_names` is empty where the names are not known.
    A `sketched` pool comes from the config or an autoscaler, not from real nodes: the `pods`, `ephemeral-storage` and
    `kubernetes.io` labels that it omits are unknown, not absent.
    """

    name: str
    size: int
    labels: dict[str, str]
    taints: tuple[Fields, ...]
    allocatable: Amounts
    at: Spot
    node_names: tuple[str, ...] = ()
    cordoned: bool = False
    ready: bool = True
    sketched: bool = False


class Fleet(NamedTuple):
    """The nodes in view. `doubt` says why there may be more, such as an autoscaler: doubt every reason with it."""

    pools: tuple[Pool, ...]
    doubt: str = ""
