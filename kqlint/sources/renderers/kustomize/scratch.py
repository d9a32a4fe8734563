"""The scratch copy that kustomize is run on.

Each kustomization is written anew from the fields known to be harmless, and names only files that are written beside
it. So whatever the original says, the copy holds no URL, no plugin, no link and no path that leads elsewhere.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kqlint.kube.manifest import Origin
from kqlint.sources.renderers.kustomize.edits import Edit, Patch, Replacement, Transformer
from kqlint.sources.renderers.kustomize.layers import GENERATORS, Layer, entries, env_files, generator_files
from kqlint.sources.renderers.kustomize.marks import MARK, marked_text
from kqlint.sources.renderers.kustomize.parts import Part, Parts
from kqlint.sources.traced import FieldOrigin
from kqlint.text.values import Fields, dig

_SAFE_FIELDS = (
    "commonAnnotations commonLabels generatorOptions images imageTags labels namePrefix nameSuffix namespace replicas "
    "vars"
)
_TRANSFORMER_SETTINGS = "annotations fieldSpecs imageTag labels prefix replica setRoleBindingSubjects suffix unsetOnly"


class Scratch:
    """`files` is the copy, `leaf` the folder to build, and `generators` the ConfigMap generators by their marks.

    The copy numbers its own marks, so that it stays the same whatever else is built. `numbers` has each mark's.
    """

    def __init__(self, layers: Sequence[Layer], edits: Mapping[Layer, list[Edit]], parts: Parts) -> None:
        self.files: dict[str, bytes] = {}
        self.generators: dict[int, tuple[Layer, Part]] = {}
        self.numbers: dict[int, int] = {}
        self._parts = parts
        self._folders = {layer: f"layer{number}" for number, layer in enumerate(layers)}
        self._originals: dict[str, str | Origin] = {folder: layer.folder for layer, folder in self._folders.items()}
        # With a base left out, what refers to its objects must find nothing rather than fail the build.
        self._incomplete = any(layer.opaque for layer in layers)
        self._present_in = {layer: self._defined_by(layer) for layer in layers}
        for layer in layers:
            self._write(layer, edits[layer])
        self.leaf = self._folders[layers[-1]]

    def with_project_paths(self, complaint: str, root: str) -> str:
        """The cause at the end of kustomize's chain of errors, with the project's paths for the copy's."""
        cause = re.split(r"accumulation of path '[^']*': |accumulating (?:resources|components): ", complaint)[-1]
        cause = re.sub(r"(?:\.\./)?(layer\d+(?:/file\d+)?)", lambda found: self._original(found[1]), cause)
        return cause.replace(root.rstrip("/") + "/", "")[:300]

    def _original(self, name: str) -> str:
        """Finding the file of an inline patch is slow, so it is left until a complaint names it."""
        original = self._originals.get(name, name)
        return original if isinstance(original, str) else original.file

    def _number(self, part: Part) -> int:
        return self.numbers.setdefault(part.mark, len(self.numbers))

    def _marked(self, part: Part) -> str:
        return marked_text(part, self._number(part), self._parts)

    def _defined_by(self, layer: Layer) -> set[tuple[str, str]]:
        objects = (part.data for file in layer.object_files() for part in self._parts.objects(file))
        return {(data["kind"], str(dig(data, "metadata", "name"))) for data in objects}

    def _write(self, layer: Layer, edits: Iterable[Edit]) -> None:
        fields = _only(layer.fields, _SAFE_FIELDS)
        fields["kind"] = "Component" if layer.is_component else "Kustomization"
        # An empty kustomization is refused, and one may be empty once its remote base is left out.
        fields["sortOptions"] = {"order": "fifo"}
        fields["resources"] = [self._resource(layer, entry) for entry in (*layer.resources, *layer.rendered)]
        fields["components"] = [f"../{self._folders[component]}" for component in layer.components]
        for field in ("configurations", "crds"):
            fields[field] = self._copies(layer, (entry for _, entry in layer.entries(field, str)))
        for schema in self._copies(layer, [str(dig(layer.fields, "openapi", "path"))]):
            fields["openapi"] = {"path": schema}
        for field in GENERATORS:
            fields[field] = [self._generator(layer, field, *entry) for entry in layer.entries(field, dict)]
        for edit in edits:
            self._add_edit(layer, edit, fields)
        self.files[f"{self._folders[layer]}/kustomization.yaml"] = _json(fields)

    def _add(self, layer: Layer, content: bytes, original: str | Origin = "") -> str:
        name = f"file{len(self.files)}"
        self.files[f"{self._folders[layer]}/{name}"] = content
        self._originals[f"{self._folders[layer]}/{name}"] = original or layer.origin.file
        return name

    def _copies(self, layer: Layer, names: Iterable[str]) -> list[str]:
        files = (layer.files[name] for name in names if name in layer.files)
        return [self._add(layer, self._parts.inputs.read(file) or b"", file) for file in files]

    def _resource(self, layer: Layer, entry: str | Layer) -> str:
        if isinstance(entry, Layer):
            return f"../{self._folders[entry]}"
        text = "---\n".join(self._marked(part) for part in self._parts.objects(entry))
        return self._add(layer, text.encode(errors="replace"), entry)

    def _generator(self, layer: Layer, field: str, path: tuple[str | int, ...], written: Fields) -> Fields:
        """A Secret is generated empty: its files are never read."""
        kind = "ConfigMap" if field == "configMapGenerator" else "Secret"
        generator = _only(written, "name namespace behavior")
        if self._incomplete and not self._has(layer, kind, str(written.get("name"))):
            generator.pop("behavior", None)
        self._present_in[layer].add((kind, str(written.get("name"))))
        part = Part(next(self._parts.marks), written, FieldOrigin(layer.origin, path))
        self.generators[part.mark] = (layer, part)
        options = _only(written.get("options"), "labels annotations disableNameSuffixHash immutable")
        annotations = options.get("annotations")
        options["annotations"] = (annotations if isinstance(annotations, dict) else {}) | {
            f"{MARK}{self._number(part)}": "1"
        }
        generator["options"] = options
        if kind == "ConfigMap":
            generator["literals"] = [literal for _, literal in entries(written, "literals", str)]
            generator["envs"] = self._copies(layer, env_files(written))
            named = ((key, self._copies(layer, [name])) for key, name in generator_files(written))
            generator["files"] = [f"{key}={copy}" for key, copies in named for copy in copies]
        return generator

    def _has(self, layer: Layer, kind: Any, name: Any) -> bool:
        """Whether the layer may find such an object. A component acts on the objects of whatever uses it."""
        reach = self._present_in if layer.is_component else layer.closure()
        return any(
            kind in (None, found_kind) and (name is None or found_name in str(name))
            for each in reach
            for found_kind, found_name in self._present_in[each]
        )

    def _add_edit(self, layer: Layer, edit: Edit, fields: Fields) -> None:
        if isinstance(edit, Patch):
            entry, field = self._patch(layer, edit), edit.field
            transformer = {"kind": "PatchTransformer", **entry}
        elif isinstance(edit, Replacement) and not self._misses_its_objects(layer, edit.rule):
            entry, field = _only(edit.rule, "source sourceValue targets"), edit.field
            transformer = {"kind": "ReplacementTransformer", "replacements": [entry]}
        elif isinstance(edit, Transformer):
            entry, field = {}, "transformers"
            metadata = _only(edit.settings.get("metadata"), "namespace")
            transformer = _only(edit.settings, f"kind {_TRANSFORMER_SETTINGS}") | {"metadata": metadata}
        else:
            return
        if field != "transformers":
            fields.setdefault(field, []).append(entry)
            return
        transformer["metadata"] = transformer.get("metadata", {}) | {"name": f"transformer{len(self.files)}"}
        fields.setdefault(field, []).append(self._add(layer, _json({"apiVersion": "builtin", **transformer})))

    def _patch(self, layer: Layer, patch: Patch) -> Fields:
        text = self._marked(patch.part)
        entry = {"path": self._add(layer, text.encode(errors="replace"), patch.part.origin)}
        target = patch.target
        if not target and self._incomplete:
            name = re.escape(str(dig(patch.part.data, "metadata", "name")))
            target = {"kind": dig(patch.part.data, "kind"), "name": name}
            target |= _only(dig(patch.part.data, "metadata"), "namespace")
        return entry | _only({"target": target, "options": patch.options}, "target options")

    def _misses_its_objects(self, layer: Layer, rule: Fields) -> bool:
        """Whether it only copies to objects of a base that was left out."""
        selectors = (target.get("select") for _, target in entries(rule, "targets", dict))
        return self._incomplete and not any(self._has(layer, dig(each, "kind"), None) for each in selectors)


def _only(fields: Any, keys: str) -> Fields:
    return {key: fields[key] for key in keys.split() if dig(fields, key) is not None}


def _json(fields: Fields) -> bytes:
    return json.dumps(fields, ensure_ascii=False).encode(errors="replace")
