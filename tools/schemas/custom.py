"""Schemas of Kueue's and the operators' kinds, from their CRDs."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from tools.schemas.builtin import short_name
from tools.schemas.store import Definitions, Schema, kind_file, reference, schema_file

_KEPT = ("type", "format", "enum", "pattern", "default", "minimum", "maximum", "x-kubernetes-list-map-keys")
_SIZES = tuple(f"{end}{what}" for what in ("Length", "Items", "Properties") for end in ("min", "max"))
_QUANTITY_SUFFIXES = "[KMGTPE]i"
_FEWEST_TELLING_FIELDS = 3
# CRDs with fewer embedded types than this keep them in place, so that reading a queue loads one small file.
_FEWEST_SHARED_TYPES = 20

TypeNames = dict[frozenset[str], str]


def read_crds(folder: Path) -> list[Schema]:
    return [yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader) for path in sorted(folder.glob("*.yaml"))]


def served_schemas(crd: Schema) -> Iterator[tuple[str, str, Schema]]:
    spec = crd["spec"]
    for version in spec["versions"]:
        if version["served"]:
            yield f"{spec['group']}/{version['name']}", spec["names"]["kind"], version["schema"]["openAPIV3Schema"]


def custom_files(sources: dict[str, list[Schema]], openapi: dict[str, Definitions]) -> Iterator[tuple[str, Schema]]:
    """`sources` gives the CRDs of each Kueue release, and of each operator's kind."""
    names = _type_names(openapi)
    embedded: dict[str, Definitions] = {}
    kinds: dict[tuple[str, str], dict[str, Definitions]] = defaultdict(dict)
    for release, crds in sources.items():
        shared = embedded[release] = {}
        for api_version, kind, schema in (each for crd in crds for each in served_schemas(crd)):
            root = distil(schema)
            root["properties"]["metadata"] = {"type": "object"}
            found: Definitions = {}
            _share(root, names, found, "")
            if len(found) >= _FEWEST_SHARED_TYPES:
                root = _share(root, names, shared, "embedded")
            kinds[api_version, kind][release] = {kind: root}
    yield "shared/types/embedded.json", schema_file(embedded)
    for (api_version, kind), releases in kinds.items():
        yield kind_file(api_version, kind), schema_file(releases, kind)


def distil(schema: Schema) -> Schema:
    """A structural schema as plain JSON Schema, without its prose and CEL."""
    distilled = {key: schema[key] for key in (*_KEPT, *_SIZES, "required") if key in schema}
    if schema.get("x-kubernetes-int-or-string"):
        distilled = {"type": ["integer", "string"]} | distilled
        if _QUANTITY_SUFFIXES in distilled.get("pattern", ""):
            del distilled["pattern"]
            distilled["format"] = "quantity"
    if distilled.get("pattern", "").startswith("^(?i)"):
        distilled["pattern"] = distilled["pattern"].replace("(?i)", "").replace("a-z", "a-zA-Z")
    if schema.get("x-kubernetes-list-type") == "set":
        distilled["uniqueItems"] = True
    if "properties" in schema:
        distilled["properties"] = {name: distil(field) for name, field in schema["properties"].items()}
    if schema.get("type") == "object" and not schema.get("x-kubernetes-preserve-unknown-fields"):
        distilled["additionalProperties"] = False
    return distilled | {key: distil(schema[key]) for key in ("items", "additionalProperties") if key in schema}


def _type_names(openapi: dict[str, Definitions]) -> TypeNames:
    """A CRD spells out the Kubernetes types that it embeds. Their field names give them away."""
    names: TypeNames = {}
    for definitions in openapi.values():
        for name, definition in definitions.items():
            fields = frozenset(definition.get("properties", ()))
            if len(fields) >= _FEWEST_TELLING_FIELDS and "apiVersion" not in fields and _is_embeddable(name):
                names.setdefault(fields, short_name(name))
    return names


def _is_embeddable(name: str) -> bool:
    return any(package in name for package in (".core.v1.", ".batch.v1.", ".meta.v1."))


def _share(schema: Schema, names: TypeNames, shared: Definitions, file: str) -> Schema:
    """The schema with each embedded type moved to `shared`. One that differs from its namesake stays in place."""
    name = names.get(frozenset(schema.get("properties", ())))
    result = dict(schema)
    if "properties" in schema:
        result["properties"] = {key: _share(field, names, shared, file) for key, field in schema["properties"].items()}
    for key in ("items", "additionalProperties"):
        if schema.get(key):
            result[key] = _share(schema[key], names, shared, file)
    default = {"default": result.pop("default")} if "default" in result else {}
    if name and shared.setdefault(name, result) == result:
        return reference(name, file) | default
    return result | default
