"""The bundled schemas, each read on first use. A field's node is built when the walk first meets it."""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any

from kqlint.bundled import SCHEMAS
from kqlint.text.values import Fields, KeyPath

META_TYPES = "shared/types/meta.json"
POD_TYPES = "shared/types/pod.json"

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "array": (list,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "object": (dict,),
    "string": (str,),
}
_BITS = {"int32": 31, "int64": 63}
_BOUNDS = frozenset(
    (
        *("enum", "pattern", "minimum", "maximum", "uniqueItems", "x-kubernetes-list-map-keys"),
        *(f"{end}{what}" for what in ("Length", "Items", "Properties") for end in ("min", "max")),
    )
)


class SchemaNode:
    """One place in a schema. `name` is the definition that it refers to, if any, such as `PodSpec`.

    `types` is empty where anything goes. A value of type `plain` needs no further look, nor does an integer whose
    size is below `largest`. `standard` marks Kubernetes' own types and all that is in them.
    """

    __slots__ = (
        *("_file", "_release", "bounded", "container", "defaults", "fields", "format", "largest", "name", "plain"),
        *("properties", "required", "schema", "standard", "types", "values"),
    )

    def __init__(self, schema: Fields, file: str, release: str, standard: bool = False) -> None:
        self.name = ""
        if "$ref" in schema:
            shared, _, self.name = schema["$ref"].partition("#/$defs/")
            file = shared.removeprefix("../../") or file
            schema = definitions(file, release)[self.name]
            standard = standard or bool(shared)
        self.schema, self._file, self._release, self.standard = schema, file, release, standard
        written = schema.get("type", ())
        self.types = (
            _PYTHON_TYPES[written] if type(written) is str else sum(map(_PYTHON_TYPES.__getitem__, written), ())
        )
        self.format: str = schema.get("format", "")
        self.bounded = not _BOUNDS.isdisjoint(schema)
        self.plain = (
            self.types[0] if written in ("string", "boolean") and not self.bounded and not self.format else None
        )
        self.largest: int = 2 ** _BITS[self.format] if self.format in _BITS and not self.bounded else 0
        self.container: type | None = None
        if written == "array":
            self.container = list
        elif "additionalProperties" in schema:
            self.container = dict
        self.properties: Fields = schema.get("properties", {})
        self.required: list[str] = schema.get("required", [])
        self.defaults = {name: field["default"] for name, field in self.properties.items() if "default" in field}
        self.fields: dict[str, SchemaNode] = {}
        inner = schema.get("items") or schema.get("additionalProperties")
        self.values = SchemaNode(inner, file, release, standard) if inner else None

    def field(self, name: str) -> SchemaNode | None:
        """The node of a field of this object; `values` is that of a list's items or a map's values."""
        if name not in self.fields:
            if name not in self.properties:
                return None
            self.fields[name] = SchemaNode(self.properties[name], self._file, self._release, self.standard)
        return self.fields[name]

    def at(self, path: KeyPath) -> SchemaNode | None:
        node: SchemaNode | None = self
        for step in path:
            node = node and (node.values or node.field(str(step)))
        return node


def kind_file(api_version: str, kind: str) -> str:
    return f"{api_version if '/' in api_version else f'core/{api_version}'}/{kind}.json"


@cache
def read_json(file: str) -> Any:
    """A file of `schemas/`, or None where there is none."""
    try:
        with open(os.path.join(SCHEMAS, file), "rb") as stream:
            return json.load(stream)
    except FileNotFoundError:
        return None


def releases_of(file: str) -> list[str]:
    """The releases that a file describes, newest first. An operator's usual one is named after the kind."""
    content = read_json(file)
    return list(content["differences"]) if content else []


@cache
def definitions(file: str, release: str) -> Fields:
    content = read_json(file)
    current: Fields = content["$defs"]
    for name, difference in content["differences"].items():
        current = _patched(current, difference)
        if name == release:
            break
    return current


@cache
def node_of(file: str, name: str, release: str) -> SchemaNode:
    return SchemaNode({"$ref": f"#/$defs/{name}"}, file, release)


def _patched(old: Fields, patch: Fields) -> Fields:
    new = dict(old)
    for key, value in patch.items():
        if value is None:
            del new[key]
        else:
            new[key] = _patched(old[key], value) if type(value) is dict and type(old.get(key)) is dict else value
    return new
