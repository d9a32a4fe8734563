"""Write schema files: the newest definitions whole, and every other release as a difference."""

import json
from pathlib import Path
from typing import Any

Schema = dict[str, Any]
Definitions = dict[str, Schema]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_WIDTH = 120


def reference(name: str, shared_file: str = "") -> Schema:
    """Every file sits two folders down, so one relative path reaches the shared ones from anywhere."""
    return {"$ref": f"{shared_file and f'../../shared/types/{shared_file}.json'}#/$defs/{name}"}


def kind_file(api_version: str, kind: str) -> str:
    return f"{api_version if '/' in api_version else f'core/{api_version}'}/{kind}.json"


def schema_file(releases: dict[str, Definitions], root: str = "") -> Schema:
    """Each difference is a JSON merge patch on the release before it in `releases`."""
    first = current = next(iter(releases.values()))
    differences = {}
    for release, definitions in releases.items():
        # A definition that a release does not use is kept, so that a later one need not spell it out again.
        wanted = current | definitions
        differences[release] = _merge_patch(current, wanted)
        current = wanted
    head = {"$schema": _DIALECT} | (reference(root) if root else {})
    return head | {"$defs": dict(sorted(first.items())), "differences": differences}


def write(folder: Path, name: str, content: Schema) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_layout(content, 0, 0) + "\n", encoding="utf-8")


def _merge_patch(old: Schema, new: Schema) -> Schema:
    patch: Schema = {key: None for key in old if key not in new}
    for key, value in new.items():
        if old.get(key) != value:
            both_mappings = isinstance(value, dict) and isinstance(old.get(key), dict)
            patch[key] = _merge_patch(old[key], value) if both_mappings else value
    return patch


def _layout(value: Any, depth: int, used: int) -> str:
    """JSON with a mapping on one line where it fits, so that a new field is a one-line diff."""
    flat = json.dumps(value)
    if not isinstance(value, dict) or depth + used + len(flat) <= _WIDTH or [*value] == ["$ref"]:
        return flat
    indent = " " * (depth + 1)
    lines = (f"{indent}{json.dumps(key)}: {_layout(item, depth + 1, len(key) + 4)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + "\n" + " " * depth + "}"
