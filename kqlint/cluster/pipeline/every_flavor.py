"""A quick proof that a workload runs whichever flavor it gets, which spares it an admission for each."""

from collections.abc import Sequence

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest
from kqlint.cluster.kueue.admission.flavor_matching import mismatch
from kqlint.cluster.kueue.admission.requests import PodSetRequests as Charge
from kqlint.cluster.kueue.admission.snapshot import ResourceGroup
from kqlint.cluster.scheduler.pod_requirements import PodRequirements, selection_for
from kqlint.cluster.scheduler.schedule import has_ample_room
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.model.nodes import NodePools
from kqlint.model.queues import Flavor, read_flavor
from kqlint.model.workload import PodSet


def runs_on_every_flavor(
    demands: Sequence[PodRequirements], pod_sets: Sequence[PodSet], request: AdmissionRequest, nodes: NodePools
) -> bool:
    """`demands` are those of the pods on the flavors that they got. A no settles nothing."""
    choices = [
        resource_group for resource_group in request.state.resource_groups if len(resource_group.flavor_quotas) > 1
    ]
    if len(choices) != 1 or not len(demands) == len(request.demands) == len(pod_sets):
        return not choices
    pods = sum([each.size for each in pod_sets])
    for demand, charge, pod_set in zip(demands, request.demands, pod_sets, strict=True):
        batch = demand.batch
        if not batch.name == pod_set.name == charge.pod_set.name or batch.size != pod_set.size:
            return False
        others = _other_flavors(charge, choices[0], request, batch.flavors)
        if others is None or (len(demands) > 1 and not has_ample_room(demand, pods)):
            return False
        if not others:
            continue
        if not _only_flavors_steer(pod_set.pod, request):
            return False
        in_menu = [quotas.name for quotas in choices[0].flavor_quotas]
        kept = [read_flavor(each) for each in batch.flavors if each.name not in in_menu]
        for other in others:
            moved = _on_flavors(demand, pod_set.pod, [*kept, other], nodes)
            if moved is None or not has_ample_room(moved, pods):
                return False
    return True


def _other_flavors(
    charge: Charge, resource_group: ResourceGroup, request: AdmissionRequest, given: tuple[Manifest, ...]
) -> list[Flavor] | None:
    """Those that it may also get. None where one is unknown, or places pods by topology."""
    others: list[Flavor] = []
    pod_set = charge.pod_set
    fewest = pod_set.size if pod_set.min_size is None else pod_set.min_size
    least = {name: each * fewest for name, each in charge.charge.items()}
    for quotas in resource_group.flavor_quotas:
        if quotas.topological or not quotas.flavor:
            return None
        if quotas.flavor.manifest in given or quotas.lacks(least):
            continue
        if not mismatch(charge, quotas, resource_group, topology_on=request.topology_on, topology_only=False):
            others.append(quotas.flavor)
    return others


def _only_flavors_steer(pod: Pod, request: AdmissionRequest) -> bool:
    name = pod.spec.get("runtimeClassName")
    runtime = request.view.find("RuntimeClass", name, pod.owner) if name else None
    return "affinity" not in pod.spec and not (isinstance(runtime, Manifest) and "scheduling" in runtime.data)


def _on_flavors(
    demand: PodRequirements, written: Pod, flavors: list[Flavor], nodes: NodePools
) -> PodRequirements | None:
    """With no more tolerations than it will have. None where two labels are at odds."""
    selector, tolerations = written.node_selector, written.tolerations
    for flavor in flavors:
        if not selector.items() <= (merged := selector | flavor.labels).items():
            return None
        selector, tolerations = merged, [*tolerations, *flavor.tolerations]
    selection = selection_for(written, selector, demand.profile, nodes)
    return PodRequirements(demand.batch, demand.profile, selection, demand.requests, tolerations, demand.ports)
