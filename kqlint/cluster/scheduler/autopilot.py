"""What GKE Autopilot refuses in a pod's choice of nodes."""

from kqlint.cluster.scheduler.selected_labels import selected_labels
from kqlint.kube.manifest import FieldRef
from kqlint.kube.node_labels import BUILT_IN_CLASSES, COMPUTE_CLASS, GKE_GPU, GKE_POOL, GKE_TPU, GKE_TPU_TOPOLOGY
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED, REJECTED, Message, Notes, Reason
from kqlint.kube.requests import containers_total, request_field
from kqlint.kube.unknowns import is_unknown
from kqlint.text.values import Placeholder
from kqlint.text.words import listed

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
    return ()
