"""A quick proof that a workload runs whichever flavor it gets, which saves admitting it on each in turn."""

from collections.abc import Sequence

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest
from kqlint.cluster.kueue.admission.flavor_matching import mismatch
from kqlint.cluster.kueue.admission.requests import PodSetRequests
from kqlint.cluster.kueue.admission.snapshot import ResourceGroup
from kqlint.cluster.scheduler.pod_requirements import PodRequirements, selection_for
from kqlint.cluster.scheduler.schedule import has_ample_room
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.model.flavors import Flavor, read_flavor
from kqlint.model.nodes import NodePools
from kqlint.model.workload import PodSet


def runs_on_every_flavor(
    requirements: Sequence[PodRequirements], pod_sets: Sequence[PodSet], request: AdmissionRequest, nodes: NodePools
) -> bool:
    """True if every flavor that it may get has nodes for it. False means that the full check must run.

    `requirements` are those of the pods on the flavors that they got.
    """
    choices = [
        resource_group for resource_group in request.snapshot.resource_groups if len(resource_group.flavor_quotas) > 1
    ]
    if len(choices) != 1 or not len(requirements) == len(request.pod_set_requests) == len(pod_sets):
        return not choices
    pods = sum([each.size for each in pod_sets])
    for needs, requests, pod_set in zip(requirements, request.pod_set_requests, pod_sets, strict=True):
        batch = needs.batch
        if not batch.name == pod_set.name == requests.pod_set.name or batch.size != pod_set.size:
            return False
        others = _other_flavors(requests, choices[0], request, batch.flavors)
        if others is None or (len(requirements) > 1 and not has_ample_room(needs, pods)):
            return False
        if not others:
            continue
        if not _only_flavors_steer(pod_set.pod, request):
            return False
        in_group = [quotas.name for quotas in choices[0].flavor_quotas]
        kept = [read_flavor(each) for each in batch.flavors if each.name not in in_group]
        for other in others:
            moved = _on_flavors(needs, pod_set.pod, [*kept, other], nodes)
            if moved is None or not has_ample_room(moved, pods):
                return False
    return True


def _other_flavors(
    requests: PodSetRequests, resource_group: ResourceGroup, request: AdmissionRequest, given: tuple[Manifest, ...]
) -> list[Flavor] | None:
    """The flavors that the pod set may also get. None if one of them is unknown, or places pods by topology."""
    others: list[Flavor] = []
    pod_set = requests.pod_set
    fewest = pod_set.size if pod_set.min_size is None else pod_set.min_size
    least = {name: each * fewest for name, each in requests.charge.items()}
    for quotas in resource_group.flavor_quotas:
        if quotas.topological or not quotas.flavor:
            return None
        if quotas.flavor.manifest in given or mismatch(
            requests, quotas, resource_group, request.config, topology_only=False
        ):
            continue
        if not quotas.lacks(least):
            others.append(quotas.flavor)
    return others


def _only_flavors_steer(pod: Pod, request: AdmissionRequest) -> bool:
    """Whether nothing but its nodeSelector and its flavors decides which nodes the pod may use."""
    name = pod.spec.get("runtimeClassName")
    runtime = request.view.find("RuntimeClass", name, pod.owner) if name else None
    return "affinity" not in pod.spec and not (isinstance(runtime, Manifest) and "scheduling" in runtime.data)


def _on_flavors(
    needs: PodRequirements, written: Pod, flavors: list[Flavor], nodes: NodePools
) -> PodRequirements | None:
    """The pod's requirements on these flavors, with only the tolerations that it is sure of. None if labels clash."""
    selector, tolerations = written.node_selector, written.tolerations
    for flavor in flavors:
        if not selector.items() <= (merged := selector | flavor.labels).items():
            return None
        selector, tolerations = merged, [*tolerations, *flavor.tolerations]
    selection = selection_for(written, selector, needs.profile, nodes)
    return PodRequirements(needs.batch, needs.profile, selection, needs.requests, tolerations, needs.ports)
