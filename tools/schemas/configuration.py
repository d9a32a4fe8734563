"""The schema of Kueue's Configuration. It has no CRD, so the field names and types are read from its Go structs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tools.schemas.corrections import GO_TYPES
from tools.schemas.store import Definitions, Schema, kind_file, schema_file

_STRUCT = re.compile(r"^type (\w+) struct \{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_ALIAS = re.compile(r"^type (\w+) (?:= )?([\w.]+)$", re.MULTILINE)
_FIELD = re.compile(r'^\s*(?:\w+\s+)?([\w.*\[\]]+)\s+`json:"(\w*)[^-]', re.MULTILINE)


def configuration_files(releases: dict[str, Path]) -> Iterator[tuple[str, Schema]]:
    versions: dict[str, dict[str, Definitions]] = defaultdict(dict)
    for release, folder in releases.items():
        for package in sorted(folder.glob("apis/config/v*")):
            source = "\n".join(path.read_text(encoding="utf-8") for path in sorted(package.glob("*_types.go")))
            versions[package.name][release] = {"Configuration": go_schema("Configuration", source)}
    for version, found in versions.items():
        yield kind_file(f"config.kueue.x-k8s.io/{version}", "Configuration"), schema_file(found, "Configuration")


def go_schema(go_type: str, source: str) -> Schema:
    if go_type in GO_TYPES:
        return GO_TYPES[go_type]
    if go_type.startswith("*"):
        return go_schema(go_type[1:], source)
    if go_type.startswith("[]"):
        return {"type": "array", "items": go_schema(go_type[2:], source)}
    if go_type.startswith("map["):
        return {"type": "object", "additionalProperties": go_schema(go_type.partition("]")[2], source)}
    if alias := dict(_ALIAS.findall(source)).get(go_type):
        return go_schema(alias, source)
    fields: Definitions = {}
    for field_type, name in _FIELD.findall(dict(_STRUCT.findall(source))[go_type]):
        schema = go_schema(field_type, source)
        fields |= {name: schema} if name else schema["properties"]
    return {"type": "object", "properties": fields, "additionalProperties": False}
