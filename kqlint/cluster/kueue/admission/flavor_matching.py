"""Whether a pod set may use a flavor at all, quota aside."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from kqlint.cluster.kueue.admission.requests import PodSetRequests
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas, ResourceGroup
from kqlint.kube.pod import Pod
from kqlint.kube.selectors import may_equal, meets
from kqlint.kube.taints import untolerated
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.flavors import Flavor
from kqlint.model.queues import read_levels
from kqlint.model.workload import TopologyRequest
from kqlint.text.values import Fields

# Why a flavor does not suit a pod set, from the furthest miss to the nearest.
Misfit = Literal["topology only", "no topology", "level", "selector", "affinity", "taint"]


class Mismatch(NamedTuple):
    """`subject` is the level or label key at fault, or the taint."""

    requests: PodSetRequests
    misfit: Misfit
    subject: str = ""
    taint: Fields | None = None


def asks_for_topology(request: TopologyRequest | None) -> bool:
    """A group name alone is no topology request, while `unconstrained: false` is one."""
    return request is not None and (
        bool(request.slices) or (request.required, request.preferred, request.unconstrained) != (None, None, None)
    )


def mismatch(
    requests: PodSetRequests,
    quotas: FlavorQuotas,
    resource_group: ResourceGroup,
    config: KueueConfig,
    *,
    topology_only: bool,
) -> Mismatch | None:
    """A flavor that is not in view may be anything, so it matches."""
    flavor = quotas.flavor
    if flavor is None:
        return None
    request = requests.pod_set.topology
    if request and asks_for_topology(request) and config.feature_enabled("TopologyAwareScheduling"):
        if found := _topology_mismatch(requests, request, quotas, resource_group, config):
            return found
    elif quotas.topological and not topology_only:
        return Mismatch(requests, "topology only")
    spec = requests.pod.spec
    if "nodeSelector" in spec or "affinity" in spec:
        compared = flavor.labels if config.has(changes.SELECTOR_BY_FLAVOR_KEYS) else _label_keys(resource_group)
        if found := _label_mismatch(requests, flavor, compared):
            return found
    if flavor.taints and (taints := untolerated(flavor.taints, [*requests.pod.tolerations, *flavor.tolerations])):
        return Mismatch(requests, "taint", taint=taints[0])
    return None


def _topology_mismatch(
    requests: PodSetRequests,
    request: TopologyRequest,
    quotas: FlavorQuotas,
    resource_group: ResourceGroup,
    config: KueueConfig,
) -> Mismatch | None:
    if not quotas.topological:
        is_only_for_quota = requests.on_node.keys().isdisjoint(resource_group.resources)
        if is_only_for_quota and config.has(changes.TOPOLOGY_BESIDE_OTHER_FLAVORS):
            return None
        return Mismatch(requests, "no topology")
    main = request.preferred if request.required is None else request.required
    if main is None and not request.slices and not request.unconstrained:
        return Mismatch(requests, "level")
    for level in (main, *(layer.level for layer in request.slices)):
        if level is None or not quotas.topology:
            continue
        if not any(may_equal(level, known) for known in read_levels(quotas.topology)):
            return Mismatch(requests, "level", level)
    return None


def _label_keys(resource_group: ResourceGroup) -> set[str]:
    return {key for quotas in resource_group.flavor_quotas if quotas.flavor for key in quotas.flavor.labels}


def _label_mismatch(requests: PodSetRequests, flavor: Flavor, compared: Collection[str]) -> Mismatch | None:
    """What the pod asks of other label keys than the `compared` ones is left to the scheduler."""
    for key, value in requests.pod.node_selector.items():
        if key in compared and (key not in flavor.labels or not may_equal(value, flavor.labels[key])):
            return Mismatch(requests, "selector", key)
    key = _key_against_affinity(requests.pod, flavor.labels, compared) if "affinity" in requests.pod.spec else ""
    return Mismatch(requests, "affinity", key) if key else None


def _key_against_affinity(pod: Pod, labels: dict[str, str], compared: Collection[str]) -> str:
    """A label key that the first term refuses, if every term refuses one."""
    refused = [
        [
            each["key"]
            for each in term.get("matchExpressions") or ()
            if each.get("key") in compared and not meets(each, labels)
        ]
        for term in pod.required_node_terms or ()
    ]
    return refused[0][0] if refused and all(refused) else ""
