"""A Workload that was written by hand, in either version."""

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, entries, number_at
from kqlint.model.workload import PodSet, SliceLayer, TopologyRequest

WORKLOAD = Kind("", "itself")
_MODES = ("required", "preferred", "unconstrained")


def read(manifest: Manifest) -> Job:
    active = manifest.at("spec", "active")
    pod_sets = tuple(map(_pod_set, entries(manifest.at("spec", "podSets"))))
    return Job(WORKLOAD, manifest.at(), pod_sets, paused=active if active.value is False else None)


def _pod_set(written: FieldRef) -> PodSet:
    fields, count = written.value, written.at("count")
    topology = _topology(written.at("topologyRequest"))
    pod = Pod.of(written.at("template"))
    return PodSet(fields.get("name") or "main", number_at(count), pod, (count,), fields.get("minCount"), topology)


def _topology(request: FieldRef) -> TopologyRequest | None:
    fields = request.value or {}
    layers = fields.get("podsetSliceRequiredTopologyConstraints") or ()
    slices = tuple(SliceLayer(layer.get("topology", ""), layer.get("size") or 1) for layer in layers)
    if not slices and "podSetSliceRequiredTopology" in fields:
        slices = (SliceLayer(fields["podSetSliceRequiredTopology"], fields.get("podSetSliceSize") or 1),)
    mode = next((mode for mode in _MODES if mode in fields), None)
    if mode is None and not slices:
        return None
    return TopologyRequest(
        request.at(mode) if mode else request,
        fields.get("required"),
        fields.get("preferred"),
        fields.get("unconstrained"),
        slices,
        fields.get("podSetGroupName"),
    )
