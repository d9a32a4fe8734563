"""A custom resource against its CRD's OpenAPI schema. Kubernetes' own additions come first, then jsonschema."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from typing import Any

from jsonschema import Draft4Validator, ValidationError, validators

from kqlint.cel.errors import EvalError
from kqlint.cel.library.formats import FORMATS
from kqlint.cel.regex import matches
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Gap, Reason
from kqlint.text.values import Fields, Placeholder, copied, show_path
from kqlint.text.words import closest, listed

_OBJECT_FIELDS = ("apiVersion", "kind", "metadata")
_FORMAT_NAMES = {"date-time": "datetime", "date": "date", "byte": "byte", "uuid": "uuid", "uri": "uri"}
_BOUNDS = {"minimum": "at least {}", "maximum": "at most {}", "multipleOf": "a multiple of {}"}
_BOUNDS |= {"minLength": "at least {} characters long", "maxLength": "at most {} characters long"}
_BOUNDS |= dict.fromkeys(("minItems", "minProperties"), "given at least {} entries")
_BOUNDS |= dict.fromkeys(("maxItems", "maxProperties"), "given at most {} entries")
_BOUNDS |= {"pattern": "a match for {}", "format": "in the format {}"}
_BROKEN_SCHEMA = Gap("a CRD's schema is malformed, so its objects are not checked")


def check_schema(written: Manifest, schema: FieldRef, ignored: tuple[str, ...]) -> Decoded:
    """A copy with the schema's defaults and without the `ignored` top-level fields, and its faults."""
    manifest = written.with_data({key: copied(value) for key, value in written.data.items() if key not in ignored})
    try:
        unknown = tuple(_prepare(manifest.data, manifest.at(), schema.value, is_object=True))
        errors = _validator()(schema.value).iter_errors(manifest.data)
        reasons = (*unknown, *(_describe(error, manifest, schema) for error in errors))
    except (AttributeError, EvalError, LookupError, TypeError, ZeroDivisionError):
        return Decoded(manifest, (_BROKEN_SCHEMA,))
    return Decoded(manifest, tuple(dict.fromkeys(reasons)))


def field_schema(schema: Fields, key: str) -> Fields | None:
    found = (schema.get("properties") or {}).get(key, schema.get("additionalProperties"))
    return {"x-kubernetes-preserve-unknown-fields": True, "nullable": True} if found is True else found or None


def _prepare(value: Any, at: FieldRef, schema: Fields, is_object: bool = False) -> Iterator[Reason]:
    """Drop nulls and fill in defaults, in place, and report the fields that the schema does not have."""
    if isinstance(value, list) and isinstance(schema.get("items"), dict):
        for index, item in enumerate(value):
            yield from _prepare(item, at.at(index), schema["items"])
    if not isinstance(value, dict) or schema.get("type", "object") != "object":
        return
    for key, inner in ((key, field_schema(schema, key)) for key in list(value)):
        if value[key] is None and inner and not inner.get("nullable"):
            del value[key]
    for key, inner in (schema.get("properties") or {}).items():
        if key not in value and "default" in inner:
            value[key] = deepcopy(inner["default"])
    for key, item in value.items():
        if key in _OBJECT_FIELDS and (is_object or schema.get("x-kubernetes-embedded-resource")):
            continue
        if inner := field_schema(schema, key):
            yield from _prepare(item, at.at(key), inner)
        elif Placeholder in map(type, schema.get("properties") or ()):
            continue
        elif item is not None and not schema.get("x-kubernetes-preserve-unknown-fields"):
            guess = closest(key, schema.get("properties") or ())
            why = f"its CRD has no field {show_path((*at.path, key))}"
            yield refusal("unknown-field", at.at(key), why, f"did you mean {guess}?" if guess else "remove it")


@cache
def _validator() -> Any:
    """OpenAPI's dialect of JSON Schema. A reference is never followed: a CRD may have none."""
    own: dict[str, Any] = {"type": _type, "pattern": _pattern, "format": _format}
    own |= {"x-kubernetes-list-type": _unique, "x-kubernetes-int-or-string": _int_or_string}
    unused = ("$ref", "patternProperties", "dependencies")
    keywords = {name: check for name, check in Draft4Validator.VALIDATORS.items() if name not in unused} | own
    lenient = {name: _unless_open(check) for name, check in keywords.items()}
    return validators.create(meta_schema={}, validators=lenient, type_checker=Draft4Validator.TYPE_CHECKER)


def _unless_open(check: Any) -> Any:
    """A placeholder may become anything, and a null that is allowed meets every bound."""

    def checked(validator: Any, wanted: Any, value: Any, schema: Fields) -> Any:
        is_open = type(value) is Placeholder or (value is None and schema.get("nullable"))
        return () if is_open else check(validator, wanted, value, schema)

    return checked


def _type(validator: Any, wanted: str, value: Any, schema: Fields) -> Iterator[ValidationError]:
    types = {"object": dict, "array": list, "string": str, "boolean": bool, "integer": int, "number": float}
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    if wanted and type(value) is not types[wanted] and not (is_whole and wanted in ("integer", "number")):
        yield ValidationError(f"of type {wanted}")


def _int_or_string(validator: Any, wanted: bool, value: Any, schema: Fields) -> Iterator[ValidationError]:
    if wanted and type(value) not in (int, str):
        yield ValidationError("a whole number or a string")


def _pattern(validator: Any, pattern: str, value: Any, schema: Fields) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(value, pattern):
        yield ValidationError("")


def _format(validator: Any, name: str, value: Any, schema: Fields) -> Iterator[ValidationError]:
    if isinstance(value, str) and name in _FORMAT_NAMES and value and FORMATS[_FORMAT_NAMES[name]](value):
        yield ValidationError("")
    if name == "int32" and type(value) is int and not -(2**31) <= value < 2**31:
        yield ValidationError("")


def _unique(validator: Any, list_type: str, value: Any, schema: Fields) -> Iterator[ValidationError]:
    if list_type == "atomic" or not isinstance(value, list):
        return
    keys, seen = schema.get("x-kubernetes-list-map-keys") or (), set()
    for index, item in enumerate(value):
        parts = [item.get(key) for key in keys] if keys and isinstance(item, dict) else [item]
        if repr(parts) in seen and Placeholder not in map(type, parts):
            yield ValidationError(f"different from the others{' in ' + listed(keys) if keys else ''}", path=[index])
        seen.add(repr(parts))


def _describe(error: Any, manifest: Manifest, schema: FieldRef) -> Reason:
    at, keyword, wanted = manifest.at(*error.absolute_path), error.validator, error.validator_value
    name = show_path(at.path) or "it"
    source = schema.at(*error.absolute_schema_path, label="the CRD's rule")
    if keyword == "required":
        missing = listed(key for key in wanted if key not in error.instance)
        return refusal("missing-field", at, f"{name} has no {missing}", f"add {missing}", source)
    if keyword == "enum":
        must_be = listed(map(str, wanted), "or", most=10)
    elif keyword in _BOUNDS:
        exclusive = error.schema.get(f"exclusive{keyword.title()}")
        must_be = _BOUNDS[keyword].format(wanted) + (f", but not {wanted}" if exclusive else "")
    else:
        must_be = error.message if keyword == "type" or keyword.startswith("x-") else f"as the CRD's {keyword} says"
    rules = {
        "type": "wrong-type",
        "x-kubernetes-int-or-string": "wrong-type",
        "x-kubernetes-list-type": "duplicate-entry",
    }
    return refusal(rules.get(keyword, "invalid-value"), at, f"{name} must be {must_be}", f"make it {must_be}", source)
