"""What goes into an attempt at admission, and what comes out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from kqlint.cluster.kueue.admission.available_quota import FlavorResource
from kqlint.cluster.kueue.admission.flavor_matching import Mismatch
from kqlint.cluster.kueue.admission.requests import PodSetRequests
from kqlint.cluster.kueue.admission.snapshot import ClusterQueueSnapshot, FlavorQuotas, ResourceGroup
from kqlint.cluster.view import View
from kqlint.kube.reasons import Reason
from kqlint.kube.requests import Amounts
from kqlint.model.configuration import KueueConfig
from kqlint.model.workload import Workload

if TYPE_CHECKING:
    from kqlint.cluster.kueue.admission.tas.placement import TopologyPlacement
    from kqlint.cluster.kueue.admission.tas.usage import NodeUsage


class AdmissionRequest(NamedTuple):
    """A Workload before a ClusterQueue. `used` and `nodes_used` are what its earlier copies took."""

    workload: Workload
    demands: tuple[PodSetRequests, ...]
    state: ClusterQueueSnapshot
    config: KueueConfig
    view: View
    topology_on: bool
    avoid: frozenset[str] = frozenset()
    used: Mapping[FlavorResource, int] = {}
    nodes_used: NodeUsage | None = None

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([demand.pod_set.size for demand in self.demands])


class FlavorAttempt(NamedTuple):
    """One flavor, tried for the pod sets at `members`. `totals` count what was taken before them too.

    It fits unless there is a `mismatch`, or it is `short` of some resources.
    """

    members: tuple[int, ...]
    resource_group: ResourceGroup
    quotas: FlavorQuotas
    needs: Amounts
    totals: Amounts
    mismatch: Mismatch | None = None
    short: tuple[str, ...] = ()


class PodSetAssignment(NamedTuple):
    """The flavors that one pod set gets, by resource, and its totals."""

    demand: PodSetRequests
    size: int
    flavor_quotas: dict[str, FlavorQuotas]
    usage: Amounts
    borrows: bool


class Assignment(NamedTuple):
    """One pass over the pod sets. It succeeded unless it has an `unserved` resource group or a `refusal`.

    `resume` is where the next pass starts, by pod set and resource. `used` is the quota that is then taken in all.
    """

    sizes: tuple[int, ...]
    trials: list[FlavorAttempt]
    resume: dict[tuple[int, str], int]
    grants: tuple[PodSetAssignment, ...] = ()
    used: Mapping[FlavorResource, int] = {}
    unserved: tuple[FlavorAttempt, ...] | None = None
    refusal: Reason | None = None
    layout: TopologyPlacement | None = None

    @property
    def fits(self) -> bool:
        return self.unserved is None and self.refusal is None
