"""Warnings for a GPU pod that will be made, and will probably get no GPU."""

from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Message, Notes, Reason
from kqlint.kube.requests import containers_total, request_field
from kqlint.text.values import Placeholder
from kqlint.text.words import edits_between

_WELL_KNOWN = ("nvidia.com/gpu", "amd.com/gpu", "google.com/tpu", "aws.amazon.com/neuron", "habana.ai/gaudi")


def is_nvidia_gpu(resource: str) -> bool:
    return resource.startswith(("nvidia.com/gpu", "nvidia.com/mig-"))


def gpu_runtime_remarks(pod: Pod, view: View) -> Notes:
    """For a pod with no runtimeClassName, where something shows that GPU pods need one here."""
    settings = view.settings
    name, defined = settings.gpu_runtime_class, None
    if not name and not settings.closed_world:
        defined = view.every("RuntimeClass", pod.owner).derive(_nvidia_class)
        name = defined.name if defined else settings.gpu_runtime_hint
    if not name:
        return ()
    gpu = next((each for each, amount in containers_total(pod.spec).items() if amount and is_nvidia_gpu(each)), None)
    # On GKE, EKS and AKS, the GPU nodes' default runtime is NVIDIA's.
    if not gpu or (not settings.gpu_runtime_class and view.infrastructure(pod.owner).manifests):
        return ()
    if defined:
        evidence = f"the project defines {defined.title} for GPU pods"
    elif settings.gpu_runtime_class:
        evidence = f"the config says that GPU pods need {name}"
    else:
        evidence = f"the project's other GPU workloads use {name}"
    message = Message(
        pod.written.manifest.title, "may start with no GPU in sight", f"it has no runtimeClassName, and {evidence}"
    )
    related = (defined.at("handler", label="the GPU runtime"),) if defined else ()
    help = f"add `runtimeClassName: {name}` to the pod's spec"
    return (Reason("gpu-runtime-class-missing", message, request_field(pod, gpu), help, related).as_remark(),)


def _nvidia_class(listing: Listing) -> Manifest | None:
    classes = [each for each in listing.items if each.data.get("handler", "").startswith("nvidia")]
    return min(classes, key=lambda each: (len(each.name), each.name), default=None)


def gpu_name_remarks(pod: Pod) -> Notes:
    """Near misses of well-known accelerator names, for when no queue or node is in view to settle it."""
    remarks = []
    for resource in containers_total(pod.spec):
        if "/" not in resource or resource in _WELL_KNOWN or type(resource) is Placeholder:
            continue
        meant = next((name for name in _WELL_KNOWN if _is_typo(resource.lower(), name)), None)
        if meant:
            message = Message(pod.written.manifest.title, f"asks for {resource}, which probably no node offers")
            at = request_field(pod, resource)
            remarks.append(Reason("gpu-name-misspelt", message, at, f"did you mean {meant}?").as_remark())
    return tuple(remarks)


def _is_typo(resource: str, name: str) -> bool:
    """Vendors tell real resources apart by one letter (`pgpu`, `vgpu`, `npu`), so only some changes count there."""
    (domain, _, unit), (known_domain, _, known_unit) = resource.partition("/"), name.partition("/")
    if unit == known_unit:
        return edits_between(domain, known_domain, 1) <= 1 or domain.partition(".")[0] == known_domain.partition(".")[0]
    return domain == known_domain and (unit == f"{known_unit}s" or sorted(unit) == sorted(known_unit))
