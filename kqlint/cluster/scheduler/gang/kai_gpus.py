"""KAI's GPU sharing: the annotations that ask for part of a GPU, and what its webhook refuses in them."""

from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.schedule import schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import Notes, Reason, stoppers
from kqlint.kube.requests import pod_total, request_field
from kqlint.model.jobs.keys import as_integer
from kqlint.model.scheduler_queues import GPU

FRACTION = "gpu-fraction"
MEMORY = "gpu-memory"

_DEVICES = "gpu-fraction-num-devices"
_RULE = "invalid-gpu-sharing"


def gpu_share(pod: Pod) -> int:
    """The part of a GPU that a pod counts against its queue. A share by memory depends on the node, and counts as 0."""
    return round((_fraction(pod) or 0) * _devices(pod) * ONE)


def gpu_sharing_refusals(pod: Pod) -> Iterator[Reason]:
    annotations, at = pod.annotations, pod.at("metadata", "annotations")
    shares = [key for key in (FRACTION, MEMORY) if key in annotations]
    if len(shares) == 2:
        yield refusal(_RULE, at.at(MEMORY), f"it has both {FRACTION} and {MEMORY}", "keep one", at.at(FRACTION))
    elif shares and GPU in pod_total(pod.spec, "limits"):
        why, help = f"it asks for both whole GPUs and, with {shares[0]}, part of one", f"remove the {GPU} limit"
        yield refusal(_RULE, request_field(pod, GPU), why, help, at.at(shares[0]))
    elif not shares and (_DEVICES in annotations or annotations.get("mps") == "true"):
        key = _DEVICES if _DEVICES in annotations else "mps"
        yield refusal(_RULE, at.at(key), f"{key} needs {FRACTION} or {MEMORY}", "add one of them, or remove it")
    if FRACTION in annotations and _fraction(pod) is None:
        why = f"its {FRACTION}, {annotations[FRACTION]!r}, is no number between 0 and 1"
        yield refusal(_RULE, at.at(FRACTION), why, f'write one such as "0.5", or ask for whole GPUs as {GPU}')
    for key, example in ((MEMORY, 'MiB with no unit, such as "2000"'), (_DEVICES, 'a count, such as "2"')):
        if key in annotations and (as_integer(annotations[key]) or 0) < 1:
            why = f"its {key}, {annotations[key]!r}, is no whole number above 0"
            yield refusal(_RULE, at.at(key), why, f"write {example}")


def gpu_sharing_notes(batches: Sequence[Batch], view: View) -> Notes:
    """A pod that shares GPUs asks for none in its resources, but still needs a node that has them."""
    for batch in batches:
        key = next((key for key in (FRACTION, MEMORY) if key in batch.pod.annotations), None)
        if key is not None:
            placement = schedule([batch._replace(size=1, pod=_with_whole_gpus(batch.pod, key))], view)
            if not placement.running:
                return stoppers(placement.notes)
    return ()


def _with_whole_gpus(pod: Pod, key: str) -> Pod:
    containers = pod.spec["containers"]
    holder = {"name": "shared-gpus", "resources": {side: {GPU: _devices(pod)} for side in ("requests", "limits")}}
    pod = pod.with_spec(containers=[*containers, holder])
    for side in ("requests", "limits"):
        path = ("spec", "containers", len(containers), "resources", side, GPU)
        pod = pod.with_source(path, pod.at("metadata", "annotations", key))
    return pod


def _fraction(pod: Pod) -> float | None:
    try:
        fraction = float(pod.annotations.get(FRACTION, ""))
    except ValueError:
        return None
    return fraction if 0 < fraction < 1 else None


def _devices(pod: Pod) -> int:
    return as_integer(pod.annotations.get(_DEVICES)) or 1
