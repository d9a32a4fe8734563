"""Feature gates that Kueue does not know, cannot change, or needs together."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Reason
from kqlint.kube.target import show_version
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.release_changes import Change
from kqlint.text.words import closest, listed, suggesting

_RULE = "invalid-feature-gate"
_WHOLESALE = ("AllAlpha", "AllBeta")
_TOPOLOGY = "TopologyAwareScheduling"
_NODE_REPLACEMENT = (
    "TASFailedNodeReplacementFailFast TASReplaceNodeDueToNotReadyOverFixedTime TASReplaceNodeOnPodTermination"
)
# A gate, gates that cannot be on without it, and the change that brought the check if it is newer than they are.
_DEPENDENCIES: tuple[tuple[str, str, Change | None], ...] = (
    (_TOPOLOGY, "ElasticJobsViaWorkloadSlicesWithTAS TASProfileLeastFreeCapacity TASProfileMixed", None),
    (
        _TOPOLOGY,
        f"{_NODE_REPLACEMENT} TASBalancedPlacement TASFailedNodeReplacement TASHandleOverlappingFlavors "
        "TASMultiLayerTopology TASReplaceNodeOnNodeTaints TASRespectNodeAffinityPreferred",
        changes.TOPOLOGY_GATES_CHECKED,
    ),
    (_TOPOLOGY, "TASRecomputeAssignmentWithinSchedulingCycle", changes.RECOMPUTE_GATE_CHECKED),
    ("TASFailedNodeReplacement", _NODE_REPLACEMENT, changes.TOPOLOGY_GATES_CHECKED),
    ("ElasticJobsViaWorkloadSlices", "ElasticJobsViaWorkloadSlicesWithTAS", None),
    ("DynamicResourceAllocation", "DRAExtendedResources", None),
    (
        "KueueDRAIntegration",
        "KueueDRAIntegrationConsumableCapacity KueueDRAIntegrationExtendedResource "
        "KueueDRAIntegrationPartitionableDevices",
        None,
    ),
    ("UnadmittedWorkloadsObservability", "UnadmittedWorkloadsExplicitStatus", None),
    ("FlavorFungibility", "FlavorFungibilityPreserveScanProgress", changes.SCAN_PROGRESS_GATE_CHECKED),
)


def gate_faults(root: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    yield from _unknown_or_locked(root, config)
    for needed, left_on in _left_on(config).items():
        at = root.at("featureGates", needed if needed in config.feature_gates else left_on[0])
        help = f"turn {needed} on, or turn off {listed(left_on, most=len(left_on))}"
        reason = refusal(_RULE, at, f"{needed} is off, and {listed(left_on, most=2)} cannot be on without it", help)
        holds_in_all = all(needed in _left_on(config._replace(release=each)) for each in config.release.alternatives)
        yield reason if holds_in_all else reason.doubted(config.release.uncertainty)


def _unknown_or_locked(root: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    release, version = config.release, show_version(config.version)
    for name, wanted in config.feature_gates.items():
        at = root.at("featureGates", name)
        if name not in release.feature_gates and name not in _WHOLESALE:
            reason = refusal(_RULE, at, f"Kueue {version} has no feature gate {name}", _unknown_gate_help(name, config))
            known_elsewhere = any(name in other.feature_gates for other in release.alternatives)
            yield reason.doubted(release.uncertainty) if known_elsewhere else reason
        elif name in release.locked and wanted != release.feature_gates.get(name):
            yield refusal(_RULE, at, f"the feature gate {name} cannot be changed in Kueue {version}", "remove it")


def _unknown_gate_help(name: str, config: KueueConfig) -> str:
    if name in config.release.graduated:
        return "remove it: the feature is always on"
    meant = closest(name, config.release.feature_gates)
    return suggesting(meant) if meant else "remove it"


def _left_on(config: KueueConfig) -> dict[str, list[str]]:
    """For each gate that is off, the gates that need it and are on."""
    known = config.release.feature_gates
    left_on: dict[str, list[str]] = {}
    for needed, dependants, change in _DEPENDENCIES:
        if needed in known and not config.feature_enabled(needed) and (change is None or config.has(change)):
            for gate in dependants.split():
                if gate in known and config.feature_enabled(gate):
                    left_on.setdefault(needed, []).append(gate)
    return {needed: sorted(gates) for needed, gates in left_on.items()}
