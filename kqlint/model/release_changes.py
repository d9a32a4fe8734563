"""Each behaviour of Kueue that differs by release, from its changelogs and source. 0.20 is read from its main branch.

Feature gates, integrations and schemas differ too. Those are generated, and are in `schemas/`.
"""

from typing import NamedTuple


class Change(NamedTuple):
    """A behaviour, with the first patch that has it in each minor release. Later minor releases have it throughout.

    `until` is, in the same way, where a behaviour was taken out again.
    """

    behaviour: str
    since: str
    until: str = ""

    def is_in(self, minor: int, patch: int) -> bool:
        return _has_reached(self.since, minor, patch) and not _has_reached(self.until, minor, patch)


def _has_reached(releases: str, minor: int, patch: int) -> bool:
    first_patches = {int(each.split(".")[1]): int(each.split(".")[2]) for each in releases.split()}
    if minor in first_patches:
        return patch >= first_patches[minor]
    return bool(first_patches) and minor > max(first_patches)


# Kueue's own objects
V1BETA2_CONVERSION = Change("`admissionChecks` replaces `admissionChecksStrategy`, rather than conflict", "0.15.0")
ON_FLAVORS_CHECKED = Change("`onFlavors` must name flavors of the queue", "0.16.6 0.17.1")
MULTIKUEUE_WITH_TOPOLOGY = Change("A queue may have both MultiKueue and a topology flavor", "0.15.0")
MULTIKUEUE_WITHOUT_PROVISIONING = Change("A queue with MultiKueue and a ProvisioningRequest is inactive", "0.16.0")
TEN_POD_SETS = Change("A Workload takes 10 pod sets, not 8", "0.18.0")
EIGHTEEN_POD_SETS = Change("A Workload takes 18 pod sets", "0.19.0")
POD_SETS_CHECKED = Change("A Workload's labels, signs of amounts and slice sizes are checked", "0.18.5 0.19.1")
SUB_GROUP_COUNT_CHECKED = Change("A negative `subGroupCount` is refused", "0.20.0")

# Configuration
POD_INTEGRATION_IMPLIED = Change("Deployment, StatefulSet and LeaderWorkerSet turn on the pod integration", "0.15.0")
TOPOLOGY_GATES_CHECKED = Change("Most topology feature gates need `TopologyAwareScheduling`", "0.16.9 0.17.4")
RECOMPUTE_GATE_CHECKED = Change("`TASRecomputeAssignmentWithinSchedulingCycle` needs it too", "0.18.5 0.19.1")
SCAN_PROGRESS_GATE_CHECKED = Change("`FlavorFungibilityPreserveScanProgress` needs `FlavorFungibility`", "0.20.0")

# Webhooks for jobs
QUEUE_ANNOTATION_DROPPED = Change("The queue name is no longer read from an annotation", "0.15.0")
SILENT_WHEN_UNCHANGED = Change("A webhook that changes nothing does not write the object back", "0.17.0")
SYSTEM_NAMESPACES_SKIPPED = Change("Every webhook skips `kube-system` and Kueue's own namespace", "0.18.0")
DEFAULT_QUEUE_ONLY_IF_MANAGED = Change("The `default` LocalQueue applies only in managed namespaces", "0.18.5 0.19.1")
ELASTIC_TOPOLOGY_REFUSED = Change("An elastic Job may not require or prefer a topology level", "0.17.0")
ELASTIC_JOBS_CHECKED = Change("Only some kinds may be elastic, and not with partial admission", "0.18.0")

# Ray
RAY_CLUSTER_SELECTOR_SKIPPED = Change("A queued RayJob with `clusterSelector` is skipped, not refused", "0.14.2")
RAY_JOB_AUTOSCALES = Change("A queued RayJob may autoscale if it is elastic", "0.14.7 0.15.2")
RAY_JOB_AUTOSCALES_ONLY_IF_ELASTIC = Change(
    "Even with no queue, a RayJob that autoscales must be elastic and not suspended",
    since="0.14.7 0.15.2",
    until="0.15.4 0.16.1",
)
RAY_MULTIKUEUE_AUTOSCALING_REFUSED = Change("A RayCluster under MultiKueue may not autoscale", "0.18.5 0.19.1")
RAY_REDIS_CLEANUP_CHARGED = Change("Ray's Redis clean-up is charged to the head", "0.17.6 0.18.2")
RAY_SUBMITTER_SIDECAR_CHARGED = Change("Ray's submitter sidecar is charged", "0.17.7 0.18.3")
RAY_AUTOSCALER_CHARGED = Change("Ray's autoscaler sidecar is charged", "0.19.0")

# Quota and flavors
ZERO_REQUESTS_IGNORED = Change("A request of 0 needs no quota for its resource", "0.16.0")
SELECTOR_BY_FLAVOR_KEYS = Change("A selector is held against a flavor's label keys, not its group's", "0.17.6 0.18.2")
POD_LEVEL_DEFAULTS = Change("Pod-level limits and LimitRange defaults stand in for requests", "0.17.7 0.18.3")
EXACT_TRANSFORMATIONS = Change("Resource transformations do not round their input up", "0.17.7 0.18.3")
RETAINED_INPUT_NOT_MULTIPLIED = Change("`multiplyBy` leaves a retained input as it is", "0.18.5 0.19.1")

# Topology-aware scheduling
TOPOLOGY_GROUPS_CHECKED = Change("A pod set group must be a leader and workers, with a level", "0.14.2")
TOPOLOGY_READS_AFFINITY = Change("Placement honours required node affinity", "0.14.5")
TOPOLOGY_USES_POD_REQUESTS = Change("Placement uses the pods' requests, not what they are charged", "0.15.4 0.16.1")
TOPOLOGY_BESIDE_OTHER_FLAVORS = Change("A topology flavor may be used beside one for other resources", "0.15.6 0.16.3")
SLICE_LAYERS_READ = Change("The annotation for slices in several layers is read", "0.17.0")
TOPOLOGY_FLAVOR_REQUIRED = Change("A pod set without exactly one topology flavor is not admitted", "0.17.5 0.18.1")
GROUP_SHARES_TOPOLOGY_FLAVOR = Change("A pod set with no requests gets its group's topology flavor", "0.18.5 0.19.1")

# Device claims
CLAIMS_CHECKED = Change("A claim that Kueue cannot count is not admitted", "0.15.0")
CLAIM_SELECTORS_SUPPORTED = Change("A claim may have CEL selectors, which are held against the devices", "0.18.0")
CLAIM_CONSTRAINTS_SUPPORTED = Change("A claim may have constraints and config", "0.18.2")
ADMIN_ACCESS_FREE = Change("A request with `adminAccess` is admitted, free of charge", "0.20.0")

CHANGES = tuple(each for each in list(globals().values()) if isinstance(each, Change))
