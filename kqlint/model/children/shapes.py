"""The pods in a kind that has no adapter: where the config says they are, or whatever is shaped like one."""

from collections.abc import Iterator, Sequence
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.children.child import POD_METADATA, POD_SPEC, Child, mapping_at, mappings_in, replicated
from kqlint.model.children.declared import ANY_ITEM, PodsOfKind
from kqlint.model.jobs.job import number_at
from kqlint.text.values import KeyPath, Placeholder, show_path

# What looks like a pod in these groups is a patch, a pattern, a chart's values or another object's body.
_GROUPS_WITHOUT_PODS = (
    *("argoproj.io/Application", "argoproj.io/ApplicationSet", "crossplane.io", "fluxcd.io", "gatekeeper.sh"),
    *("helm.cattle.io", "kro.run", "kuttl.dev", "kyverno.io", "open-cluster-management.io", "redhatcop.redhat.io"),
    *("kustomize.config.k8s.io", "template.openshift.io", "karmada.io", "skaffold"),
)
# Other objects start from these and override them, so only their own validity can be judged.
_TEMPLATE_ENDINGS = ("Class", "Config", "Default", "Policy", "Profile", "Runtime", "Template")
_GPU_COUNT_FIELDS = frozenset({"gpu", "gpus", "gpuCount", "gpusPerReplica", "numGpus"})
_ACCELERATORS = ("nvidia.com/gpu", "amd.com/gpu", "google.com/tpu", "aws.amazon.com/neuron")
_MAY_ADD = "its controller may add tolerations"
_ONLY_VALIDATED = "an object is a template for the pods of others, so it was only validated"
_COUNT_UNKNOWN = "an object has pods, and is of a kind that kqlint has no adapter for, so one pod of each was judged"


def declared_children(manifest: Manifest, declared: Sequence[PodsOfKind]) -> Iterator[Child]:
    for pods in declared:
        if pods.template is None:
            continue
        for place, items in _matches(manifest.at(), pods.template, ()):
            counts = [manifest.at(*_filled(path, items)) for path in pods.counts]
            size = 1
            for count in counts:
                size *= max(number_at(count), 0)
            child = _child(place, size)
            if child is not None:
                child.point(("spec", "replicas"), counts[0] if counts else place)
                yield child


def shaped_children(manifest: Manifest) -> Iterator[Child]:
    if _has_no_pods(manifest):
        return
    is_template = manifest.kind.endswith(_TEMPLATE_ENDINGS)
    for place in _pod_shapes(manifest.at("spec"), manifest.spec):
        child = _child(place, 0 if is_template else 1)
        if child is not None:
            child.toleration_doubt = _MAY_ADD
            child.unknown = _ONLY_VALIDATED if is_template else _COUNT_UNKNOWN
            yield child


def seems_to_run_pods(manifest: Manifest) -> bool:
    """For an object with nothing shaped like a pod: its kind is some sort of job, or it asks for GPUs its own way."""
    if manifest.group == "template.openshift.io":
        return any(_pod_shapes(manifest.at("objects"), manifest.data.get("objects")))
    if _has_no_pods(manifest) or manifest.kind.endswith(_TEMPLATE_ENDINGS):
        return False
    return manifest.kind.endswith(("Job", "SparkApplication")) or _counts_gpus(manifest.spec)


def _has_no_pods(manifest: Manifest) -> bool:
    return manifest.group.endswith(_GROUPS_WITHOUT_PODS) or f"{manifest.group}/{manifest.kind}" in _GROUPS_WITHOUT_PODS


def _counts_gpus(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_counts_gpus, value))
    if not isinstance(value, dict):
        return False
    if any(isinstance(side, dict) and side.keys() & _ACCELERATORS for side in map(value.get, ("limits", "requests"))):
        return True
    counts = (value[field] for field in _GPU_COUNT_FIELDS & value.keys())
    if any(type(count) in (int, float, Placeholder) or str(count).isdecimal() for count in counts):
        return True
    return any(map(_counts_gpus, value.values()))


def _child(place: FieldRef, size: int) -> Child | None:
    """Of a pod template, a pod spec or a container."""
    fields = mapping_at(place)
    child = replicated("ReplicaSet", place, size, show_path(place.path))
    if _is_pod_spec(fields.get("spec")):
        child.point(POD_METADATA, place.at("metadata"))
        child.take_metadata(POD_METADATA, place.at("metadata"))
        child.take_pod_spec(POD_SPEC, place.at("spec"))
    elif _is_pod_spec(fields):
        child.take_pod_spec(POD_SPEC, place)
    elif "resources" in fields:
        # The pod's own fields lie beside the container, or among its fields.
        for holder in (FieldRef(place.manifest, place.path[:-1]), place):
            child.take_placement(POD_SPEC, holder)
        child.add_container(POD_SPEC, place)
    else:
        return None
    return child


def _pod_shapes(place: FieldRef, value: Any) -> Iterator[FieldRef]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _pod_shapes(place.at(index), item)
    elif not isinstance(value, dict):
        return
    elif _is_pod_spec(value) or _is_pod_spec(value.get("spec")) or _is_container(value):
        yield place
    else:
        for key, inner in value.items():
            yield from _pod_shapes(place.at(key), inner)


def _is_pod_spec(value: Any) -> bool:
    containers = value.get("containers") if isinstance(value, dict) else None
    if not isinstance(containers, list):
        return False
    return any(isinstance(each, dict) and ("image" in each or "resources" in each) for each in containers)


def _is_container(value: dict[str, Any]) -> bool:
    """It has requests or limits, and either an image or an accelerator. A volume claim has neither."""
    resources = value.get("resources")
    if not isinstance(resources, dict):
        return False
    sides = [side for side in (resources.get("requests"), resources.get("limits")) if isinstance(side, dict)]
    names = [name for side in sides for name in side]
    return bool(names) and ("image" in value or any("/" in name for name in names))


def _matches(place: FieldRef, path: KeyPath, items: KeyPath) -> Iterator[tuple[FieldRef, KeyPath]]:
    """The places that a path leads to, each with the index or key that every `*` stood for."""
    if not path:
        yield place, items
    elif path[0] != ANY_ITEM:
        yield from _matches(place.at(path[0]), path[1:], items)
    else:
        steps = [*mapping_at(place), *(item.path[-1] for item in mappings_in(place))]
        for step in steps:
            yield from _matches(place.at(step), path[1:], (*items, step))


def _filled(path: KeyPath, items: KeyPath) -> KeyPath:
    remaining = iter(items)
    return tuple(next(remaining, step) if step == ANY_ITEM else step for step in path)
