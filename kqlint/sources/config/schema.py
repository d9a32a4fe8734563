"""Checks `.kqlint.yaml` against `schemas/config.json`. jsonschema takes longer to import than a whole run may."""

import json
import os
from collections.abc import Iterator
from typing import Any

from kqlint.bundled import SCHEMAS
from kqlint.text.values import Fields, KeyPath, show_path
from kqlint.text.words import closest, listed

Fault = tuple[KeyPath, str]

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "array": ((list,), "a list"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "object": ((dict,), "a mapping"),
    "string": ((str,), "a string"),
}


def config_faults(data: Any) -> Iterator[Fault]:
    with open(os.path.join(SCHEMAS, "config.json"), "rb") as file:
        schema = json.load(file)
    return _faults(data, schema, (), schema["$defs"])


def suggestion(word: str, choices: Any) -> str:
    meant = closest(word, choices)
    return f"did you mean `{meant}`?" if meant else f"it can be {listed(sorted(choices), 'or', most=20)}"


def _faults(value: Any, schema: Fields, path: KeyPath, shared: Fields) -> Iterator[Fault]:
    schema = shared[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    name = f"`{show_path(path)}`" if path else "the config"
    types = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type", [])
    if types and not any(type(value) in _TYPES[each][0] for each in types):
        yield path, f"{name} must be {listed((_TYPES[each][1] for each in types), 'or')}"
    elif "enum" in schema and not any(type(value) is type(each) and value == each for each in schema["enum"]):
        choices = [str(each) for each in schema["enum"] if each is not False]
        advice = "write it without quotes" if value in choices else suggestion(str(value), choices)
        yield path, f"{name} cannot be `{value}`: {advice}"
    elif "minimum" in schema and value < schema["minimum"]:
        yield path, f"{name} must be at least {schema['minimum']}"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _faults(item, schema["items"], (*path, index), shared)
    elif isinstance(value, dict):
        yield from _field_faults(value, schema, path, shared)
        yield from ((path, f"{name} needs `{key}`") for key in schema.get("required", ()) if value.get(key) is None)


def _field_faults(fields: Fields, schema: Fields, path: KeyPath, shared: Fields) -> Iterator[Fault]:
    known = schema.get("properties", {})
    for key, value in fields.items():
        if key not in known and not schema["additionalProperties"]:
            yield (*path, key), f"there is no key `{key}`: {suggestion(key, known)}"
        elif value is not None or key not in known:
            yield from _faults(value, known.get(key, schema["additionalProperties"]), (*path, key), shared)
