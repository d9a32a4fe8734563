"""Building a folder as a GitOps controller does: with fields of the controller's own added to its kustomization."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kqlint.kube.manifest import Manifest, Origin
from kqlint.kube.reasons import Note
from kqlint.sources.renderers.build import Build
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kustomize.build import layer_notes, leaf_of
from kqlint.sources.renderers.kustomize.layers import Layer, Layers
from kqlint.sources.renderers.kustomize.overlays import build_each
from kqlint.sources.renderers.kustomize.parts import Parts
from kqlint.sources.traced import FieldOrigin, PatchedOrigin, SetBy, is_namespaced, with_fields
from kqlint.text.values import Fields, KeyPath, copied

_LISTS = ("components", "images", "labels", "patches", "patchesJson6902", "patchesStrategicMerge", "replicas")
_ONLY_LISTING = {"apiVersion", "kind", "metadata", "resources", "bases", "namespace"}
# Kustomize reads these as strings, and kubectl as booleans.
_OLD_BOOLEAN = re.compile(rb"(?im)[-:,\[] *(?:y|n|yes|no|on|off) *(?:[,\]}#]|\r?$)")


class Addition(NamedTuple):
    """A field of a kustomization, or one more item of a field that is a list, and where it is written."""

    field: str
    value: Any
    origin: Origin


class FolderBuilder:
    def __init__(self, inputs: Inputs) -> None:
        self.layers = Layers(inputs)
        self.parts = Parts(inputs, templated=True)
        self._inputs = inputs

    def amended(
        self, folder: str, owner: Origin, additions: Sequence[Addition], resources: Sequence[str] | None = None
    ) -> Layer:
        """The folder's own kustomization, or else one of these `resources`, with the additions."""
        own = self.layers.in_folder(folder) if resources is None else None
        if own and not additions:
            return own
        fields: Fields = copied(own.fields) if own else {"resources": list(resources or ())}
        written: dict[KeyPath, SetBy] = {}
        for field, value, origin in additions:
            if field in _LISTS:
                fields[field] = [*fields[field], value] if isinstance(fields.get(field), list) else [value]
                written[field, len(fields[field]) - 1] = SetBy(origin)
            else:
                fields[field] = value
                written[(field,)] = SetBy(origin)
        layer = Layer(PatchedOrigin(own.origin if own else owner, written), fields, folder)
        layer.named = set(own.named) if own else set()
        layer.is_generated = own is None
        self.layers.link(layer)
        return layer

    def over_rendered(self, manifests: Sequence[Manifest], owner: Origin, additions: Sequence[Addition]) -> Layer:
        """A kustomization whose resources are objects that have been rendered already."""
        layer = self.amended(os.path.dirname(owner.file), owner, additions, ())
        layer.resources.append(self.parts.add_rendered(manifests))
        return layer

    def build(self, leaves: Sequence[Layer]) -> list[tuple[Build, list[Note]]]:
        """Kustomize is not run for those that only list files and set a namespace."""
        planned = {layer: leaf_of(layer, self._inputs) for layer in leaves}
        hard = [leaf for leaf in planned.values() if not self._only_lists(leaf.layers)]
        results = build_each([(leaf.layers, leaf.build) for leaf in hard], self.parts, None)
        made = dict(zip((leaf.layers[-1] for leaf in hard), results, strict=True))
        built = []
        for layer in leaves:
            leaf = planned[layer]
            build, notes = made.get(layer) or (leaf.build._replace(manifests=tuple(self._listed(layer)), made=True), [])
            built.append((build, [*layer_notes(leaf.layers, self.parts), *notes]))
        return built

    def _only_lists(self, layers: Sequence[Layer]) -> bool:
        listed = [entry for layer in layers for entry in layer.resources]
        bases = [entry for entry in listed if isinstance(entry, Layer)]
        files = (self._inputs.read(entry) or b"" for entry in listed if isinstance(entry, str))
        return (
            all(layer.fields.keys() <= _ONLY_LISTING for layer in layers)
            and len(bases) == len(set(bases))
            and not any(_OLD_BOOLEAN.search(raw) or b"/local-config" in raw for raw in files)
        )

    def _listed(self, layer: Layer) -> Iterator[Manifest]:
        namespace = layer.fields.get("namespace")
        for entry in layer.resources:
            for manifest in self._listed(entry) if isinstance(entry, Layer) else self.parts.manifests(entry):
                field = "name" if manifest.known_kind == "Namespace" else "namespace"
                if namespace and isinstance(namespace, str) and (field == "name" or is_namespaced(manifest)):
                    origin = FieldOrigin(layer.origin, ("namespace",))
                    yield with_fields(manifest, {("metadata", field): (namespace, origin)})
                else:
                    yield manifest
