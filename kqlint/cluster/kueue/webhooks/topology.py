"""What Kueue's webhooks refuse in a pod template's topology annotations."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import refusal
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.model.jobs.topology import MOST_LAYERS, read_layers, requested_topology
from kqlint.model.workload import PodSet, SliceLayer
from kqlint.text.words import plural

_RULE = "invalid-topology-request"
_EXCLUSIONS = (
    (keys.REQUIRED, keys.PREFERRED),
    (keys.REQUIRED, keys.UNCONSTRAINED),
    (keys.PREFERRED, keys.UNCONSTRAINED),
    (keys.SLICE_LEVEL, keys.SLICE_LAYERS),
    (keys.SLICE_SIZE, keys.SLICE_LAYERS),
    (keys.SLICE_LEVEL, keys.TOPOLOGY_GROUP),
    (keys.SLICE_LAYERS, keys.TOPOLOGY_GROUP),
)


def as_release_reads(job: Job, config: KueueConfig) -> Job:
    """The job with the topology requests that the release finds in it."""
    if config.has(changes.SLICE_LAYERS_READ):
        return job
    pod_sets = (
        each._replace(topology=requested_topology(_as_read(each.pod, config)))
        if keys.SLICE_LAYERS in each.pod.annotations
        else each
        for each in job.pod_sets
    )
    return job._replace(pod_sets=tuple(pod_sets))


def _as_read(pod: Pod, config: KueueConfig) -> Pod:
    if config.has(changes.SLICE_LAYERS_READ):
        return pod
    annotations = {key: value for key, value in pod.annotations.items() if key != keys.SLICE_LAYERS}
    return pod._replace(metadata=pod.metadata | {"annotations": annotations})


def job_topology_refusals(job: Job, config: KueueConfig) -> Iterator[Reason]:
    found = [reason for pod_set in job.pod_sets for reason in annotation_refusals(pod_set.pod, config)]
    yield from found or (reason for pod_set in job.pod_sets for reason in _slice_size_refusals(pod_set))
    if job.kind.checks_topology_groups and not found and config.has(changes.TOPOLOGY_GROUPS_CHECKED):
        doubt = config.release.doubt(changes.TOPOLOGY_GROUPS_CHECKED)
        yield from (reason.doubted(doubt) for reason in _group_refusals(job.pod_sets))


def annotation_refusals(pod: Pod, config: KueueConfig) -> Iterator[Reason]:
    pod = _as_read(pod, config)
    given = {key: _at(pod, key) for key in keys.TOPOLOGY_KEYS if key in pod.annotations}
    clash = next(((first, second) for first, second in _EXCLUSIONS if first in given and second in given), None)
    if clash:
        first, second = map(_short, clash)
        yield refusal(_RULE, given[clash[1]], f"it has both {first} and {second}", "keep one", given[clash[0]])
        return
    for key in (keys.REQUIRED, keys.PREFERRED, keys.SLICE_LEVEL):
        if key in given:
            yield from _level_refusals(given[key], pod.annotations[key])
    if keys.UNCONSTRAINED in given and keys.as_boolean(value := pod.annotations[keys.UNCONSTRAINED]) is None:
        yield refusal(_RULE, given[keys.UNCONSTRAINED], f"{value!r} is neither true nor false", 'write "true"')
    for one, other in ((keys.SLICE_LEVEL, keys.SLICE_SIZE), (keys.SLICE_SIZE, keys.SLICE_LEVEL)):
        if one in given and other not in given:
            why = f"it has {_short(one)} and no {_short(other)}"
            yield refusal(_RULE, given[one], why, f"add {other}, or remove this annotation", _at(pod, other))
    if keys.SLICE_SIZE in given and (keys.as_integer(size := pod.annotations[keys.SLICE_SIZE], 32) or 0) < 1:
        why = f"its slice size, {size!r}, is no whole number above 0"
        yield refusal(_RULE, given[keys.SLICE_SIZE], why, 'write a number of pods, such as "4"')
    if group := given.get(keys.TOPOLOGY_GROUP):
        if pod.annotations[keys.TOPOLOGY_GROUP].isdecimal():
            yield refusal(_RULE, group, "the name of a pod set group may not be a number", "use a word")
        if keys.REQUIRED not in given and keys.PREFERRED not in given and config.has(changes.TOPOLOGY_GROUPS_CHECKED):
            reason = refusal(_RULE, group, "a pod set in a group must ask for a level", f"add {keys.REQUIRED}")
            yield reason.doubted(config.release.doubt(changes.TOPOLOGY_GROUPS_CHECKED))
    if keys.SLICE_LAYERS in given:
        yield from _layers_refusals(given[keys.SLICE_LAYERS], read_layers(pod.annotations[keys.SLICE_LAYERS]), config)


def _at(pod: Pod, key: str) -> FieldRef:
    return pod.at("metadata", "annotations", key)


def _short(key: str) -> str:
    return key.removeprefix(keys.PREFIX)


def _level_refusals(at: FieldRef, level: str) -> Iterator[Reason]:
    if fault := qualified_name_fault(level):
        help = "give the node label of one of the Topology's levels, such as kubernetes.io/hostname"
        yield refusal(_RULE, at, f"the topology level {level!r} {fault}", help)


def _layers_refusals(at: FieldRef, layers: Sequence[SliceLayer] | None, config: KueueConfig) -> Iterator[Reason]:
    if not config.feature_enabled("TASMultiLayerTopology"):
        why = "slices in several layers need the feature gate TASMultiLayerTopology"
        yield refusal(_RULE, at, why, f"turn the gate on, or use {keys.SLICE_LEVEL}").doubted(config.doubt)
    elif not layers or len(layers) > MOST_LAYERS:
        why = f"its slice layers must be a JSON list of 1 to {MOST_LAYERS} entries"
        yield refusal(_RULE, at, why, 'write them as in [{"topology": "kubernetes.io/hostname", "size": 4}]')
    elif min(layer.size for layer in layers) < 1:
        yield refusal(_RULE, at, "one of its slice layers has a size below 1", "give each layer a number of pods")
    elif len({layer.level for layer in layers}) < len(layers):
        yield refusal(_RULE, at, "two of its slice layers have the same level", "remove one of the two")
    else:
        yield from (reason for layer in layers for reason in _level_refusals(at, layer.level))
        for outer, inner in pairwise(layers):
            if outer.size % inner.size:
                why = f"a slice of {outer.size} pods cannot be cut into slices of {inner.size}"
                yield refusal(_RULE, at, why, "make each layer's size divide that of the layer before")


def _slice_size_refusals(pod_set: PodSet) -> Iterator[Reason]:
    slices, pod = pod_set.topology.slices if pod_set.topology else (), pod_set.pod
    if slices and slices[0].size > pod_set.size:
        at = _at(pod, keys.SLICE_SIZE if keys.SLICE_SIZE in pod.annotations else keys.SLICE_LAYERS)
        why = f"its slices have {plural(slices[0].size, 'pod')}, and the pod set only {pod_set.size}"
        yield refusal(_RULE, at, why, "make the slices smaller, or run more pods", *pod_set.size_at)


def _group_refusals(pod_sets: Sequence[PodSet]) -> Iterator[Reason]:
    groups: dict[str, list[PodSet]] = {}
    for pod_set in pod_sets:
        if pod_set.topology and pod_set.topology.group is not None:
            groups.setdefault(pod_set.topology.group, []).append(pod_set)
    for name, members in groups.items():
        at, *others = (_at(each.pod, keys.TOPOLOGY_GROUP) for each in members)
        requests = [each.topology for each in members if each.topology]
        if len(members) != 2:
            why = f"the group {name} has {plural(len(members), 'pod set')}, and must have exactly 2"
            yield refusal(_RULE, at, why, "put one leader and one set of workers in the group", *others)
        elif all(each.size != 1 for each in members):
            why = f"the group {name} has sets of {members[0].size} and {members[1].size} pods, and one must be 1 pod"
            sizes = (ref for each in members for ref in each.size_at)
            yield refusal(_RULE, at, why, "make one set a single leader, or remove the group", *others, *sizes)
        elif len({(each.required, each.preferred) for each in requests}) > 1:
            why = f"the two pod sets of the group {name} ask for different topologies"
            yield refusal(_RULE, requests[1].at, why, "give both the same annotation and level", requests[0].at)
