"""What each kustomization does to the objects below it, as far as is needed to find the line that did it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.kube.manifest import Origin
from kqlint.sources.renderers.kustomize.layers import Layer, entries, is_inline
from kqlint.sources.renderers.kustomize.parts import Part, Parts
from kqlint.sources.traced import FieldOrigin
from kqlint.text.values import Fields, KeyPath, dig

# The built-in transformers that read no file. Any other may be a plugin, and is left out.
_PLAIN_TRANSFORMERS = frozenset(
    f"{name}Transformer"
    for name in ["Annotations", "ImageTag", "Label", "Namespace", "Prefix", "PrefixSuffix", "ReplicaCount", "Suffix"]
)
_PATCH_TRANSFORMERS = ("PatchTransformer", "PatchJson6902Transformer")


class Patch(NamedTuple):
    """`field` is the list of the kustomization that it goes in, which decides when it acts."""

    part: Part
    field: str
    target: Any = None
    options: Any = None
    entry: Origin | None = None


class Setting(NamedTuple):
    """`namespace`, `labels`, `annotations`, `replicas` or `images`, with its value and where that is written."""

    name: str
    value: Any
    origin: Origin
    path: KeyPath


class Replacement(NamedTuple):
    rule: Fields
    origin: Origin
    path: KeyPath
    field: str = "replacements"


class Transformer(NamedTuple):
    settings: Fields


class Refused(NamedTuple):
    """A transformer or validator that is not run."""


Edit = Patch | Setting | Replacement | Transformer | Refused


def edits_of(layer: Layer, parts: Parts) -> list[Edit]:
    """In the order in which kustomize makes them."""
    return [
        *_old_patches(layer, parts),
        *_patches(layer, parts, "patches"),
        *_settings(layer),
        *_patches(layer, parts, "patchesJson6902"),
        *_replacements(layer.fields, layer.origin, layer, parts, "replacements"),
        *_transformers(layer, parts),
        *(Refused() for _ in layer.entries("validators", str)),
    ]


def _documents(entry: str, path: KeyPath, layer: Layer, parts: Parts) -> Iterator[Part]:
    if is_inline(entry):
        yield from parts.inline(entry, layer.origin, path)
    elif entry in layer.files:
        yield from parts.documents(layer.files[entry])


def _old_patches(layer: Layer, parts: Parts) -> Iterator[Patch]:
    for field in ("patchesStrategicMerge", "patches"):
        for path, entry in layer.entries(field, str):
            yield from (Patch(part, "patches") for part in _documents(entry, path, layer, parts))


def _patches(layer: Layer, parts: Parts, field: str) -> Iterator[Patch]:
    for path, entry in layer.entries(field, dict):
        yield from _patch(entry, layer.origin, path, layer, parts, field)


def _patch(entry: Fields, origin: Origin, path: KeyPath, layer: Layer, parts: Parts, field: str) -> Iterator[Patch]:
    key = "jsonOp" if "jsonOp" in entry else "patch"
    if isinstance(entry.get(key), str):
        found = parts.inline(entry[key], origin, (*path, key))
    else:
        found = _documents(str(entry.get("path")), path, layer, parts)
    return (Patch(part, field, entry.get("target"), entry.get("options"), FieldOrigin(origin, path)) for part in found)


def _settings(layer: Layer) -> Iterator[Setting]:
    written: list[tuple[str, KeyPath]] = [
        ("namespace", ("namespace",)),
        *(("labels", (*path, "pairs")) for path, _ in layer.entries("labels", dict)),
        ("labels", ("commonLabels",)),
        ("annotations", ("commonAnnotations",)),
        *((field, path) for field in ("replicas", "images") for path, _ in layer.entries(field, dict)),
    ]
    return (Setting(name, value, layer.origin, path) for name, path in written if (value := dig(layer.fields, *path)))


def _replacements(holder: Fields, origin: Origin, layer: Layer, parts: Parts, field: str) -> Iterator[Replacement]:
    for path, entry in entries(holder, "replacements", dict):
        if "path" not in entry:
            yield Replacement(entry, origin, path, field)
            continue
        for part in _documents(str(entry["path"]), path, layer, parts):
            rules = enumerate(part.data) if isinstance(part.data, list) else [(None, part.data)]
            for index, rule in rules:
                if isinstance(rule, dict):
                    yield Replacement(rule, part.origin, () if index is None else (index,), field)


def _transformers(layer: Layer, parts: Parts) -> Iterator[Edit]:
    for path, entry in layer.entries("transformers", str):
        found = list(_documents(entry, path, layer, parts))
        if not found:
            yield Refused()
        for part in found:
            kind = str(dig(part.data, "kind")) if dig(part.data, "apiVersion") == "builtin" else ""
            if kind in _PATCH_TRANSFORMERS:
                yield from _patch(part.data, part.origin, (), layer, parts, "transformers")
            elif kind == "ReplacementTransformer":
                yield from _replacements(part.data, part.origin, layer, parts, "transformers")
            elif kind in _PLAIN_TRANSFORMERS:
                yield Transformer(part.data)
                yield from _transformer_settings(part)
            else:
                yield Refused()


def _transformer_settings(part: Part) -> Iterator[Setting]:
    paths = {
        "LabelTransformer": ("labels", ("labels",)),
        "AnnotationsTransformer": ("annotations", ("annotations",)),
        "NamespaceTransformer": ("namespace", ("metadata", "namespace")),
        "ReplicaCountTransformer": ("replicas", ("replica",)),
        "ImageTagTransformer": ("images", ("imageTag",)),
    }
    if part.data["kind"] in paths:
        name, path = paths[part.data["kind"]]
        yield Setting(name, dig(part.data, *path), part.origin, path)
