"""What GKE Autopilot refuses in a pod's choice of nodes, and in its requests."""

from collections.abc import Mapping

from kqlint.cluster.scheduler.selected_labels import SelectedLabel, selected_labels
from kqlint.cluster.scheduler.wording import show_amount
from kqlint.kube.manifest import FieldRef
from kqlint.kube.node_labels import (
    BUILT_IN_CLASSES,
    COMPUTE_CLASS,
    GKE_GPU,
    GKE_POOL,
    GKE_TPU,
    GKE_TPU_TOPOLOGY,
    NAMING_A_MACHINE,
)
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import PODS_REFUSED, REJECTED, Message, Notes, Reason
from kqlint.kube.requests import Amounts, containers_total, request_field
from kqlint.kube.unknowns import is_unknown
from kqlint.model.machines import DISK, GPU, MIB, gke_gpu_counts
from kqlint.text.values import Placeholder
from kqlint.text.words import listed

_GENERAL_PURPOSE_LIMITS = {"cpu": 30 * ONE, "memory": 110 * 1024 * MIB, DISK: 10 * 1024 * MIB}
_NEEDED_LABELS = {"nvidia.com/gpu": (GKE_GPU,), "google.com/tpu": (GKE_TPU, GKE_TPU_TOPOLOGY)}


def autopilot_refusals(pod: Pod, autopilot: FieldRef) -> Notes:
    """`autopilot` is the line that makes the cluster an Autopilot one."""
    labels = {label.key: label for way in selected_labels(pod) for label in way}
    if Placeholder in map(type, labels) or any(
        is_unknown(pod.at("spec", each)) for each in ("nodeSelector", "affinity")
    ):
        return ()
    opening = Message(pod.owner.title, REJECTED if pod.owner.known_kind == "Pod" else PODS_REFUSED)
    related = (autopilot._replace(label="the cluster is an Autopilot one"),)
    if GKE_POOL in labels:
        message = opening.because("GKE Autopilot lets no pod select a node pool")
        help = f"select an accelerator with {GKE_GPU}, or a ComputeClass with {COMPUTE_CLASS}"
        return (Reason("autopilot-refuses-pod", message, labels[GKE_POOL].at, help, related),)
    if COMPUTE_CLASS in labels and not set(labels[COMPUTE_CLASS].values) <= set(BUILT_IN_CLASSES):
        return ()
    requests = containers_total(pod.spec)
    for resource, needed in _NEEDED_LABELS.items():
        missing = [key for key in needed if key not in labels]
        if missing and requests.get(resource):
            message = opening.because(f"GKE Autopilot takes a pod that asks for {resource} only if it says which kind")
            help = f"add {listed(missing)} to its nodeSelector, or select a ComputeClass of your own"
            return (Reason("autopilot-refuses-pod", message, request_field(pod, resource), help, related),)
    found = _unsupported_request(requests, labels)
    if not found:
        return ()
    resource, cause, help = found
    reason = Reason("autopilot-refuses-pod", opening.because(cause), request_field(pod, resource), help, related)
    return (reason.doubted("Autopilot's limits change with its version, and with a default ComputeClass"),)


def _unsupported_request(requests: Amounts, labels: Mapping[str, SelectedLabel]) -> tuple[str, str, str] | None:
    """The resource, the cause and the help."""
    if GKE_GPU in labels and len(labels[GKE_GPU].values) == 1 and requests.get(GPU):
        name, asked = labels[GKE_GPU].values[0], requests[GPU] // ONE
        counts = sorted(gke_gpu_counts(name))
        # Every supported number is a power of two.
        if counts and asked < counts[-1] and asked.bit_count() > 1:
            return GPU, f"GKE Autopilot gives no pod {asked} {name} GPUs", f"ask for {listed(map(str, counts), 'or')}"
    if NAMING_A_MACHINE.isdisjoint(labels):
        for resource, most in _GENERAL_PURPOSE_LIMITS.items():
            if requests.get(resource, 0) > most:
                cause = f"GKE Autopilot gives a pod that selects no class at most {show_amount(most, resource)}"
                return resource, cause, f"ask for less, or select a class with {COMPUTE_CLASS}"
    return None
