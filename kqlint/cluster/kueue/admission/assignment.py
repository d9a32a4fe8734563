"""What goes into flavor assignment, and what comes out."""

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
    from kqlint.cluster.kueue.admission.tas.topology_placement import TopologyPlacement
    from kqlint.cluster.kueue.admission.tas.usage import NodeUsage


class AdmissionRequest(NamedTuple):
    """A Workload in its ClusterQueue.

    `avoid` are flavors to treat as full. `used` and `nodes_used` are the quota and the nodes that earlier copies of the
    Workload took. With `quota_only`, nothing is known of the pods but their requests, so any flavor may suit them.
    """

    workload: Workload
    pod_set_requests: tuple[PodSetRequests, ...]
    snapshot: ClusterQueueSnapshot
    config: KueueConfig
    view: View
    topology_on: bool
    avoid: frozenset[str] = frozenset()
    used: Mapping[FlavorResource, int] = {}
    nodes_used: NodeUsage | None = None
    quota_only: bool = False

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([requests.pod_set.size for requests in self.pod_set_requests])


class FlavorAttempt(NamedTuple):
    """One flavor, tried for the pod sets whose indexes are `members`.

    `needs` is what they ask for, and `totals` adds what earlier pod sets took. The flavor fits unless there is a
    `mismatch`, or it is `short` of some resources.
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
    """One pass of the flavor assigner over the pod sets.

    It failed if a resource group had no flavor for them (`failed_attempts` are that group's), or for another reason
    (`refusal`). `resume` is the flavor at which the next pass starts, by pod set and resource. `used` is all the quota
    that is taken after this pass.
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
