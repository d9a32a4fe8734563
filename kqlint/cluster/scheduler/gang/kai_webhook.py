"""What KAI's webhook does to each pod that names its scheduler."""

from kqlint.cluster.scheduler.gang.kai_gpus import FRACTION, MEMORY, gpu_sharing_refusals
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED, Notes
from kqlint.kube.requests import pod_total
from kqlint.model.scheduler_queues import GPU

_RUNTIME_CLASS = "nvidia"


def admit_pod(pod: Pod) -> tuple[Pod, Notes]:
    """A pod that uses GPUs gets a RuntimeClass, unless it names one."""
    shares_gpus = FRACTION in pod.annotations or MEMORY in pod.annotations
    if (shares_gpus or pod_total(pod.spec, "limits").get(GPU)) and not pod.spec.get("runtimeClassName"):
        pod = pod.with_spec(runtimeClassName=_RUNTIME_CLASS)
        added_by = pod.at("spec", "schedulerName", label=f"KAI's webhook adds runtimeClassName: {_RUNTIME_CLASS}")
        pod = pod.with_source(("spec", "runtimeClassName"), added_by)
    refusals = tuple(gpu_sharing_refusals(pod))
    if pod.owner.known_kind != "Pod":
        refusals = tuple(each.restated(PODS_REFUSED) for each in refusals)
    return pod, refusals
