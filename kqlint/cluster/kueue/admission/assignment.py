"""What goes into an attempt at admission, and what comes out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kqlint.cluster.kueue.admission.available_quota import FlavorResource
from kqlint.cluster.kueue.admission.flavor_matching import Mismatch
from kqlint.cluster.kueue.admission.requests import Demand
from kqlint.cluster.kueue.admission.snapshot import Menu, Offer, QueueState
from kqlint.cluster.view import View
from kqlint.kube.reasons import Reason
from kqlint.kube.requests import Amounts
from kqlint.model.configuration import KueueConfig
from kqlint.model.workload import Workload
from kqlint.records import NamedTuple

if TYPE_CHECKING:
    from kqlint.cluster.kueue.admission.tas.placement import Layout
    from kqlint.cluster.kueue.admission.tas.usage import NodeUsage


class Bid(NamedTuple):
    """A Workload before a ClusterQueue. `used` and `nodes_used` are what its earlier copies took."""

    workload: Workload
    demands: tuple[Demand, ...]
    state: QueueState
    config: KueueConfig
    view: View
    topology_on: bool
    avoid: frozenset[str] = frozenset()
    used: Mapping[FlavorResource, int] = {}
    nodes_used: NodeUsage | None = None

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([demand.pod_set.size for demand in self.demands])


class Trial(NamedTuple):
    """One flavor, tried for the pod sets at `members`. `totals` count what was taken before them too.

    It fits unless there is a `mismatch`, or it is `short` of some resources.
    """

    members: tuple[int, ...]
    menu: Menu
    offer: Offer
    needs: Amounts
    totals: Amounts
    mismatch: Mismatch | None = None
    short: tuple[str, ...] = ()


class Grant(NamedTuple):
    """The flavors that one pod set gets, by resource, and its totals."""

    demand: Demand
    size: int
    offers: dict[str, Offer]
    usage: Amounts
    borrows: bool


class Attempt(NamedTuple):
    """One pass over the pod sets. It succeeded unless it has an `unserved` resource group or a `refusal`.

    `resume` is where the next pass starts, by pod set and resource. `used` is the quota that is then taken in all.
    """

    sizes: tuple[int, ...]
    trials: list[Trial]
    resume: dict[tuple[int, str], int]
    grants: tuple[Grant, ...] = ()
    used: Mapping[FlavorResource, int] = {}
    unserved: tuple[Trial, ...] | None = None
    refusal: Reason | None = None
    layout: Layout | None = None

    @property
    def fits(self) -> bool:
        return self.unserved is None and self.refusal is None
