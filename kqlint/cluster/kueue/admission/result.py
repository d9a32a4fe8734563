"""The result of the admit gate, and the pods that it releases."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kqlint.cluster.verdict import Batch, PodSetAdmission
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason
from kqlint.kube.selectors import may_equal
from kqlint.model.flavors import Flavor, read_flavor
from kqlint.model.workload import PodSet

if TYPE_CHECKING:
    from kqlint.cluster.kueue.admission.assignment import AdmissionRequest


class Round(NamedTuple):
    """`copies` Workloads that are admitted alike. Each assignment is for one of them."""

    assignments: tuple[PodSetAdmission, ...]
    copies: int = 1


class Admission(NamedTuple):
    """What Kueue decided.

    With no `rounds`, the Workload is unadmittable if a note stops it, and otherwise unknown. With rounds, such a note
    says why only some copies are admitted. `elsewhere` means that the pods are not for the nodes in view: MultiKueue
    sends them away, or a ProvisioningRequest adds nodes for them. `request` is kept so that other flavors can be tried.
    `nearness` is higher the nearer a refused Workload came to being admitted.
    """

    notes: Notes = ()
    rounds: tuple[Round, ...] = ()
    local_queue: Manifest | None = None
    cluster_queue: Manifest | None = None
    elsewhere: bool = False
    request: "AdmissionRequest | None" = None
    nearness: float = 0

    @property
    def admitted_copies(self) -> int:
        return sum([each.copies for each in self.rounds])


def batches_of(admission: Admission, pod_sets: Sequence[PodSet]) -> tuple[Batch, ...]:
    """The admitted pods of these pod sets, with what Kueue adds. A pod that no topology domain takes is in no batch."""
    batches = []
    pods = {each.name: each.pod for each in pod_sets}
    for assignments, copies in admission.rounds:
        for assignment in assignments:
            pod_set = assignment.pod_set
            flavors = tuple(dict.fromkeys(assignment.flavors.values()))
            pod = pods.get(pod_set.name)
            if pod is None:
                continue
            for flavor in flavors:
                pod = _on_flavor(pod, read_flavor(flavor))
            for labels, size in assignment.domains or (({}, assignment.size),):
                placed = pod.with_spec(nodeSelector={**pod.node_selector, **labels}) if labels else pod
                stuck = _selector_overruled(pod, labels) if labels else None
                batches.append(Batch(pod_set.name, size * copies, placed, pod_set.size_at, flavors, stuck))
    return tuple(batches)


def _selector_overruled(pod: Pod, domain: Mapping[str, str]) -> Reason | None:
    """With no hostname level, Kueue picks a domain without reading the nodeSelector, and then cannot change it."""
    key = next((key for key, value in domain.items() if not may_equal(pod.node_selector.get(key, value), value)), None)
    if key is None:
        return None
    message = (
        f"pods of {pod.owner.title} will stay gated for ever: Kueue sends them to {key}={domain[key]}, "
        f"and their nodeSelector has {key}={pod.node_selector[key]}"
    )
    help = f"remove {key} from the nodeSelector, or end the Topology with {HOSTNAME}, which makes Kueue honour it"
    return Reason("topology-overrules-selector", message, pod.at("spec", "nodeSelector", key), help)


def _on_flavor(pod: Pod, flavor: Flavor) -> Pod:
    if labels := {key: value for key, value in flavor.labels.items() if key not in pod.node_selector}:
        pod = pod.with_spec(nodeSelector=pod.node_selector | labels)
        for key in labels:
            pod = pod.with_source(("spec", "nodeSelector", key), flavor.manifest.at("spec", "nodeLabels", key))
    for index, toleration in enumerate(flavor.tolerations):
        if toleration not in pod.tolerations:
            source = flavor.manifest.at("spec", "tolerations", index)
            pod = pod.with_source(("spec", "tolerations", len(pod.tolerations)), source)
            pod = pod.with_spec(tolerations=[*pod.tolerations, toleration])
    return pod


def all_doubted(notes: Notes, doubt: str) -> Notes:
    """The notes, with that doubt on each reason that stops the object."""
    return tuple(note.doubted(doubt) if isinstance(note, Reason) and note.stops else note for note in notes)
