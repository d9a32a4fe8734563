"""Schemas of the built-in kinds, from Kubernetes' OpenAPI definitions."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kqlint.kube.kinds import known_kind
from tools.schemas.corrections import NOT_REQUIRED
from tools.schemas.store import Definitions, Schema, kind_file, reference, schema_file

_POD = "io.k8s.api.core.v1.PodTemplateSpec"
_MACHINERY = "io.k8s.apimachinery."
_TIME = {"type": "string", "format": "date-time"}
_SCALARS: dict[str, Schema] = {
    "Quantity": {"type": ["number", "string"], "format": "quantity"},
    "IntOrString": {"type": ["integer", "string"], "format": "int32"},
    "Time": _TIME,
    "MicroTime": _TIME,
    "FieldsV1": {"type": "object"},
    "RawExtension": {},
}


def read_openapi(folder: Path) -> dict[str, Definitions]:
    """The definitions of each release in a `kubernetes-json-schema` folder, newest first."""
    releases = {}
    for path in sorted(folder.glob("v1.*-local/_definitions.json"), reverse=True):
        release = path.parent.name.removeprefix("v").rpartition(".")[0]
        releases[release] = json.loads(path.read_text(encoding="utf-8"))["$defs"]
    return releases


def kinds_in(definitions: Definitions) -> Iterator[tuple[str, str, str]]:
    """The API version, kind and definition of every kind that can be written in a manifest."""
    for name, definition in definitions.items():
        owners = definition.get("x-kubernetes-group-version-kind", ())
        if len(owners) == 1 and not name.startswith(_MACHINERY) and not name.endswith("List"):
            yield f"{owners[0]['group']}/{owners[0]['version']}".lstrip("/"), owners[0]["kind"], name


def builtin_files(openapi: dict[str, Definitions]) -> Iterator[tuple[str, Schema]]:
    shared: dict[str, dict[str, Definitions]] = {"meta": {}, "pod": {}}
    kinds: dict[tuple[str, str], dict[str, Definitions]] = defaultdict(dict)
    for release, definitions in openapi.items():
        homes = {name: "meta" if name.startswith(_MACHINERY) else "pod" for name in _closure(_POD, definitions)}
        for file, releases in shared.items():
            releases[release] = _distil_all([name for name in homes if homes[name] == file], definitions, homes, file)
        for api_version, kind, root in kinds_in(definitions):
            if known_kind(api_version.rpartition("/")[0], kind):
                own = [name for name in _closure(root, definitions) if name not in homes]
                kinds[api_version, kind][release] = _distil_all(own, definitions, homes, "")
    for file, releases in shared.items():
        yield f"shared/types/{file}.json", schema_file(releases)
    for (api_version, kind), releases in kinds.items():
        yield kind_file(api_version, kind), schema_file(releases, kind)


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


def _closure(root: str, definitions: Definitions) -> list[str]:
    names = [root]
    for name in names:
        for field in definitions[name].get("properties", {}).values():
            target = _referred(field.get("items") or field.get("additionalProperties") or field)
            if target and target not in names and short_name(target) not in _SCALARS:
                names.append(target)
    return names


def _referred(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _distil_all(names: list[str], definitions: Definitions, homes: dict[str, str], file: str) -> Definitions:
    elsewhere = {name: home for name, home in homes.items() if home != file}
    distilled = {short_name(name): _distil_definition(name, definitions[name], elsewhere) for name in names}
    if len(distilled) != len(names):
        raise ValueError(f"two definitions share a name among {names}")
    return distilled


def _distil_definition(name: str, definition: Schema, homes: dict[str, str]) -> Schema:
    if "type" not in definition:
        return {}
    fields = {field: _distil(schema, homes) for field, schema in definition.get("properties", {}).items()}
    for field, schema in fields.items():
        if (default := NOT_REQUIRED.get(f"{short_name(name)}.{field}")) is not None:
            fields[field] = schema | {"default": default}
    required = [field for field in definition.get("required", ()) if f"{short_name(name)}.{field}" not in NOT_REQUIRED]
    closed = {"type": "object", "properties": fields, "additionalProperties": False}
    return closed | ({"required": sorted(required)} if required else {})


def _distil(schema: Schema, homes: dict[str, str]) -> Schema:
    """Types alone: the server decodes built-in kinds into structs, and checks their values in code."""
    if target := _referred(schema):
        name = short_name(target)
        return _SCALARS[name] if name in _SCALARS else reference(name, homes.get(target, ""))
    distilled = {"type": schema["type"] if isinstance(schema["type"], str) else schema["type"][0]}
    if schema.get("format", "double") != "double":
        distilled["format"] = schema["format"]
    return distilled | {key: _distil(schema[key], homes) for key in ("items", "additionalProperties") if key in schema}
