"""A pod template's topology annotations, as the request that Kueue makes of them."""

import json

from kqlint.kube.pod import Pod
from kqlint.model.jobs import keys
from kqlint.model.workload import SliceLayer, TopologyRequest
from kqlint.text.values import Placeholder

MOST_LAYERS = 3
_BY_PRECEDENCE = (keys.REQUIRED, keys.PREFERRED, keys.UNCONSTRAINED, keys.SLICE_LAYERS, keys.SLICE_LEVEL)


def requested_topology(pod: Pod) -> TopologyRequest | None:
    annotations = pod.annotations
    key = next((key for key in _BY_PRECEDENCE if key in annotations), None)
    if key is None:
        return None
    value = annotations[key]
    unconstrained = type(value) is Placeholder or keys.as_boolean(value)
    return TopologyRequest(
        pod.at("metadata", "annotations", key),
        required=value if key == keys.REQUIRED else None,
        preferred=value if key == keys.PREFERRED else None,
        unconstrained=unconstrained if key == keys.UNCONSTRAINED else None,
        slices=tuple(layer for layer in _slices(annotations) if layer.size > 0),
        group=annotations.get(keys.TOPOLOGY_GROUP) if key in (keys.REQUIRED, keys.PREFERRED) else None,
    )


def read_layers(text: str) -> tuple[SliceLayer, ...] | None:
    """The layers in a multi-layer annotation, or None where it is no JSON list of them."""
    try:
        listed = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        return None
    # Kueue's JSON reader ignores the case of keys.
    folded = [{key.lower(): value for key, value in entry.items()} for entry in listed]
    layers = tuple(SliceLayer(entry.get("topology", ""), entry.get("size", 0)) for entry in folded)
    return layers if all(isinstance(level, str) and type(size) is int for level, size in layers) else None


def _slices(annotations: dict[str, str]) -> tuple[SliceLayer, ...]:
    if keys.SLICE_LAYERS in annotations:
        return read_layers(annotations[keys.SLICE_LAYERS]) or ()
    if keys.SLICE_LEVEL in annotations and keys.SLICE_SIZE in annotations:
        return (SliceLayer(annotations[keys.SLICE_LEVEL], keys.as_integer(annotations[keys.SLICE_SIZE]) or 1),)
    return ()
