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
    pod_set_requests: tuple[PodSetRequests, ...]
    snapshot: ClusterQueueSnapshot
    config: KueueConfig
    view: View
    topology_on: bool
    avoid: frozenset[str] = frozenset()
    used: Mapping[FlavorResource, int] = {}
    nodes_used: NodeUsage | None = None

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([requests.pod_set.size for requests in self.pod_set_requests])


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

    requests: PodSetRequests
    size: int
    flavor_quotas: dict[str, FlavorQuotas]
    usage: Amounts
    borrows: bool


class Assignment(NamedTuple):
    """One pass over the pod sets. It succeeded unless it has an `failed_attempts` resource group or a `refusal`.

    `resume` is where the next pass starts, by pod set and resource. `used` is the quota that is then taken in all.
    """

    sizes: tuple[int, ...]
    attempts: list[FlavorAttempt]
    resume: dict[tuple[int, str], int]
    pod_sets: tuple[PodSetAssignment, ...] = ()
    used: Mapping[FlavorResource, int] = {}
    failed_attempts: tuple[FlavorAttempt, ...] | None = None
    refusal: Reason | None = None
    placement: TopologyPlacement | None = None

    @property
    def fits(self) -> bool:
        return self.failed_attempts is None and self.refusal is None
