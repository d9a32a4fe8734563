"""TPU slices on GKE: a topology that the type comes in, and pods whose chips make up whole slices."""

import math
import re
from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.selected_labels import SelectedLabel, selected_labels, single_values
from kqlint.cluster.verdict import Batch
from kqlint.kube.node_labels import GKE_TPU, GKE_TPU_TOPOLOGY
from kqlint.kube.quantity import ONE
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.requests import containers_total, request_field
from kqlint.model.machines import TPU, Tpu, tpus
from kqlint.text.values import Placeholder
from kqlint.text.words import listed, plural

_RULE = "tpu-slice-mismatch"
_CHIPS_OF_A_HOST_IN_A_SLICE = 4
# A pod with one of these asks for a part of a slice, or for one that is put together for it.
_PARTIAL_SLICES = ("cloud.google.com/gke-tpu-slice", "kueue.x-k8s.io/podset-")


def topology_fault(labels: Sequence[SelectedLabel], opening: Message) -> Reason | None:
    slice_labels = _slice_labels(labels)
    if slice_labels is None:
        return None
    accelerator, topology = slice_labels
    tpu, shape = tpus()[accelerator.values[0]], topology.values[0]
    examples = tpu.topologies or list(dict.fromkeys(tpu.single_host.values()))
    if not examples or shape in examples:
        return None
    if not tpu.topologies and _chips(shape) and shape.count("x") == examples[0].count("x"):
        return None
    help = f"use {listed(examples, 'or', most=8)}" if tpu.topologies else f"write it as in {examples[-1]}"
    cause = f"{accelerator.values[0]} comes in no topology {shape}"
    related = (accelerator.at._replace(label="the TPU type"),)
    return Reason("no-such-machine", opening.because(cause), topology.at, help, related)


def slice_notes(batches: Sequence[Batch]) -> Iterator[Reason]:
    """A slice runs only with a pod on each of its hosts, which takes all of that host's chips."""
    by_slice: dict[tuple[str, str], list[tuple[Batch, SelectedLabel]]] = {}
    for batch in batches:
        ways = selected_labels(batch.pod)
        found = _slice_labels(ways[0]) if len(ways) == 1 else None
        is_partial = any(key.startswith(_PARTIAL_SLICES) for key in batch.pod.annotations)
        if found and not is_partial and _chips_of_pod(batch) and _chips(found[1].values[0]):
            by_slice.setdefault((found[0].values[0], found[1].values[0]), []).append((batch, found[1]))
    for (accelerator, shape), members in by_slice.items():
        batch, topology = max(members, key=lambda member: member[0].size)
        fault = _slice_fault(tpus()[accelerator], shape, batch, sum(each.size for each, _ in members), topology)
        if fault:
            yield fault


def _slice_fault(tpu: Tpu, shape: str, batch: Batch, pods: int, topology: SelectedLabel) -> Reason | None:
    owner, chips, each = batch.pod.owner, _chips(shape), _chips_of_pod(batch)
    host_sizes = {tpu.chips[name] for name, own in tpu.single_host.items() if own == shape}
    if chips > _CHIPS_OF_A_HOST_IN_A_SLICE:
        host_sizes.add(_CHIPS_OF_A_HOST_IN_A_SLICE)
    if not host_sizes:
        return None
    related = (topology.at._replace(label=f"a slice of {plural(chips, 'chip')}"),)
    if each not in host_sizes:
        sizes = listed(map(str, sorted(host_sizes)), "or")
        cause = f"a pod asks for {plural(each, 'TPU chip')}, and must take all {sizes} of a host of a {shape} slice"
        message = Message(owner.title, "will not get its TPUs", cause)
        reason = Reason(_RULE, message, request_field(batch.pod, TPU), f"ask for {sizes} in each pod", related)
        return reason if each > max(host_sizes) else reason.as_remark()
    hosts = chips // each
    # Bare Pods may make up a slice between them.
    if pods % hosts == 0 or owner.known_kind == "Pod" or not batch.size_at:
        return None
    cause = f"a {shape} slice has {hosts} hosts of {each} chips, and it brings {plural(pods, 'pod')}"
    message = Message(owner.title, "will wait for hosts of its TPU slice that never join", cause)
    help = f"run {hosts} pods for each slice, or select a topology of {plural(pods * each, 'chip')}"
    return Reason(_RULE, message, batch.size_at[-1], help, (*related, *batch.size_at[:-1])).as_remark()


def _slice_labels(labels: Sequence[SelectedLabel]) -> tuple[SelectedLabel, SelectedLabel] | None:
    single = single_values(labels)
    accelerator, topology = single.get(GKE_TPU), single.get(GKE_TPU_TOPOLOGY)
    if not accelerator or not topology or accelerator.values[0] not in tpus():
        return None
    return None if type(topology.values[0]) is Placeholder else (accelerator, topology)


def _chips(shape: str) -> int:
    """0 where it is no topology."""
    return math.prod(map(int, shape.split("x"))) if re.fullmatch(r"[0-9]{1,3}(x[0-9]{1,3}){1,2}", shape) else 0


def _chips_of_pod(batch: Batch) -> int:
    return containers_total(batch.pod.spec).get(TPU, 0) // ONE
