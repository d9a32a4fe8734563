"""Feature gates that Kueue does not know, cannot change, or needs together."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Reason
from kqlint.kube.target import show_version
from kqlint.model.configuration import KueueConfig
from kqlint.text.words import closest, listed

_RULE = "invalid-feature-gate"
_WHOLESALE = ("AllAlpha", "AllBeta")
_DEPENDENCIES_CHECKED = (0, 19)
_NEEDED_BY = {
    "TopologyAwareScheduling": "ElasticJobsViaWorkloadSlicesWithTAS TASBalancedPlacement TASFailedNodeReplacement "
    "TASFailedNodeReplacementFailFast TASHandleOverlappingFlavors TASMultiLayerTopology TASProfileMixed "
    "TASRecomputeAssignmentWithinSchedulingCycle TASReplaceNodeDueToNotReadyOverFixedTime TASReplaceNodeOnNodeTaints "
    "TASReplaceNodeOnPodTermination TASRespectNodeAffinityPreferred",
    "TASFailedNodeReplacement": "TASFailedNodeReplacementFailFast TASReplaceNodeDueToNotReadyOverFixedTime "
    "TASReplaceNodeOnPodTermination",
    "ElasticJobsViaWorkloadSlices": "ElasticJobsViaWorkloadSlicesWithTAS",
    "KueueDRAIntegration": "KueueDRAIntegrationConsumableCapacity KueueDRAIntegrationExtendedResource "
    "KueueDRAIntegrationPartitionableDevices",
    "UnadmittedWorkloadsObservability": "UnadmittedWorkloadsExplicitStatus",
}


def gate_faults(root: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    release, version = config.release, show_version(config.version)
    for name, wanted in config.feature_gates.items():
        at = root.at("featureGates", name)
        if name not in release.feature_gates and name not in _WHOLESALE:
            meant = closest(name, release.feature_gates)
            help = "remove it: the feature is always on" if name in release.graduated else "remove it"
            why = f"Kueue {version} has no feature gate {name}"
            yield refusal(_RULE, at, why, f"did you mean {meant}?" if meant and name not in release.graduated else help)
        elif name in release.locked and wanted != release.feature_gates[name]:
            yield refusal(_RULE, at, f"the feature gate {name} cannot be changed in Kueue {version}", "remove it")
    for needed, dependants in _NEEDED_BY.items() if config.version >= _DEPENDENCIES_CHECKED else ():
        if not config.feature_enabled(needed) and (left_on := list(filter(config.feature_enabled, dependants.split()))):
            at = root.at("featureGates", needed if needed in config.feature_gates else left_on[0])
            help = f"turn {needed} on, or turn off {listed(left_on, most=len(left_on))}"
            yield refusal(_RULE, at, f"{needed} is off, and {listed(left_on, most=2)} cannot be on without it", help)
