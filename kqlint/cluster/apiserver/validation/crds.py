"""A CustomResourceDefinition: its names, its versions, and whether its schemas are structural."""

from kqlint.cluster.apiserver.validation.checks import Check, check_choice, entries
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_UNSUPPORTED = ("$ref", "additionalItems", "definitions", "dependencies", "id", "patternProperties")
_UNTYPED = ("x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields")


def check_crd(check: Check) -> None:
    spec = check.spec
    check_choice(spec.get("scope", ""), ("Cluster", "Namespaced"), ("spec", "scope"), check)
    name, plural, group = check.manifest.name, dig(spec, "names", "plural"), spec.get("group")
    if Placeholder not in map(type, (name, plural, group)) and name != f"{plural}.{group}":
        why = "a CRD's name must be its plural and its group"
        check.refuse("invalid-name", ("metadata", "name"), why, f"name it {plural}.{group}")
    versions = list(entries(spec, "versions", ("spec",)))
    check.distinct(((*path, "name"), version.get("name")) for path, version in versions)
    stored = sum(bool(version.get("storage")) for _, version in versions)
    if stored != 1 and not check.manifest.unknown_paths:
        why = f"{stored} of its versions have `storage: true`"
        check.refuse("invalid-value", ("spec", "versions"), why, "set it on exactly one")
    for path, version in versions:
        schema = dig(version, "schema", "openAPIV3Schema")
        if schema is None:
            check.require((*path, "schema", "openAPIV3Schema"))
        else:
            _check_schema(schema, (*path, "schema", "openAPIV3Schema"), check)


def _check_schema(schema: Fields, path: KeyPath, check: Check) -> None:
    kind = schema.get("type")
    if kind:
        check_choice(kind, _TYPES, (*path, "type"), check)
    elif not any(map(schema.get, _UNTYPED)) and "$ref" not in schema:
        check.require((*path, "type"))
    if kind == "array" and "items" not in schema:
        check.require((*path, "items"), "an array")
    for keyword in (*_UNSUPPORTED, "uniqueItems"):
        if schema.get(keyword):
            check.forbid((*path, keyword), "in a CRD")
    properties = schema.get("properties")
    if properties and schema.get("additionalProperties", True) is not True:
        check.forbid((*path, "additionalProperties"), "together with properties")
    inner = {(*path, keyword): schema.get(keyword) for keyword in ("items", "additionalProperties")}
    if isinstance(properties, dict):
        inner |= {(*path, "properties", name): each for name, each in properties.items()}
    for inner_path, each in inner.items():
        if isinstance(each, dict):
            _check_schema(each, inner_path, check)
