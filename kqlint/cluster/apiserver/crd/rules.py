"""A custom resource against its CRD's `x-kubernetes-validations`."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from kqlint.cel.checker import Environment
from kqlint.cel.errors import CompileError, EvalError
from kqlint.cel.inputs import as_value, mark_holes
from kqlint.cel.library.times import duration, timestamp
from kqlint.cel.literals import RESERVED
from kqlint.cel.run import Run
from kqlint.cel.types import DYN
from kqlint.cel.values import NOTHING, Items, Record, Unknown
from kqlint.cluster.apiserver.crd.schema import check_schema, field_schema
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Gap, Note, stoppers
from kqlint.text.values import Fields, KeyPath

_UNREADABLE = Gap("a CRD has a validation rule that kqlint cannot evaluate")
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
_STRING_FORMATS: dict[str, Any] = {
    "byte": b64decode,
    "date": lambda text: timestamp(f"{text}T00:00:00Z"),
    "date-time": timestamp,
    "duration": duration,
}

# A schema node that has rules, with a value that it describes and that value's place.
_Ruled = tuple[FieldRef, Any, KeyPath]


def check_schema_and_rules(written: Manifest, schema: FieldRef, ignored: tuple[str, ...]) -> Decoded:
    """The server runs the rules only on an object that fits the schema."""
    manifest, notes, _ = check_schema(written, schema, ignored)
    return Decoded(manifest, notes if stoppers(notes) else (*notes, *_check_rules(manifest, schema)))


def _check_rules(manifest: Manifest, schema: FieldRef) -> Iterator[Note]:
    def locate(path: KeyPath) -> FieldRef:
        ref = manifest.at(*path)
        holder = manifest.at(*path[:-1])
        if path and ref.value is None and isinstance(holder.value, dict):
            return next((holder.at(key) for key in holder.value if _escaped(key) == path[-1]), ref)
        return ref

    ruled: list[_Ruled] = []
    _typed(mark_holes(as_value(manifest.data, locate), locate), schema, (), ruled)
    run = Run({})
    for node, value, path in ruled:
        run.names = {"self": value, "oldSelf": NOTHING}
        rules = node.at("x-kubernetes-validations")
        for index in range(len(rules.value)):
            yield from _check_rule(rules.at(index), run, locate(path))


def _typed(value: Any, node: FieldRef, path: KeyPath, ruled: list[_Ruled]) -> Any:
    """The value with the CEL types and field names that its schema gives it. Collects the rules on the way."""
    schema = node.value
    if value is None or not isinstance(schema, dict):
        return value
    if isinstance(value, Items):
        value[:] = [_typed(item, node.at("items"), (*path, index), ruled) for index, item in enumerate(value)]
        value.unordered = schema.get("x-kubernetes-list-type") in ("set", "map")
    elif isinstance(value, Record):
        _type_fields(value, node, path, ruled)
    else:
        value = _scalar(value, schema)
    if isinstance(schema.get("x-kubernetes-validations"), list):
        ruled.append((node, value, path))
    return value


def _type_fields(value: Record, node: FieldRef, path: KeyPath, ruled: list[_Ruled]) -> None:
    properties = node.value.get("properties") or {}
    for key in [key for key in value if field_schema(node.value, key)]:
        inner = node.at("properties", key) if key in properties else node.at("additionalProperties")
        item = value[key] = _typed(value[key], inner, (*path, key), ruled)
        if key in properties and item is None:
            del value[key]
        elif key in properties:
            value[_escaped(key)] = item


def _escaped(field: str) -> str:
    """How a rule spells a field whose name is no CEL identifier."""
    return f"__{field}__" if field in RESERVED else re.sub(r"__|[./-]", lambda found: _ESCAPES[found[0]], field)


def _scalar(value: Any, schema: Fields) -> Any:
    if type(value) in (int, float) and schema.get("type") in ("integer", "number"):
        return int(value) if schema["type"] == "integer" else float(value)
    try:
        return _STRING_FORMATS.get(str(schema.get("format")), str)(value) if type(value) is str else value
    except (EvalError, ValueError):
        return Unknown(_UNREADABLE)


def _check_rule(rule: FieldRef, run: Run, subject: FieldRef) -> Iterator[Note]:
    result = _evaluate(rule.at("rule"), run, sees_old=bool(rule.at("optionalOldSelf").value))
    if isinstance(result, Gap):
        yield result
    elif result is False or isinstance(result, EvalError):
        read = run.last_field_read()
        field_path = re.findall(r"\.([^.\[]+)|\['(.*?)'\]", str(rule.at("fieldPath").value))
        at = subject.at(*map("".join, field_path)) if field_path else read or subject
        why = _message(rule, run) if result is False else f"a rule of its CRD fails, as {result.message}"
        source = rule.at("rule", label="this must be true")
        yield refusal("crd-rule-failed", at, why, "change the object to meet its CRD's rule", source)


def _evaluate(expression: FieldRef, run: Run, sees_old: bool = True) -> Any:
    # Imported here, so that a CRD with no rules never loads cel-python.
    from kqlint.cel.program import compile_expression

    if not isinstance(expression.value, str):
        return None
    try:
        program = compile_expression(expression.value, Environment((("self", DYN), ("oldSelf", DYN))))
    except CompileError:
        return _UNREADABLE
    # A rule that compares with the old value runs only on an update.
    return True if "oldSelf" in program.names and not sees_old else program.evaluate(run)


def _message(rule: FieldRef, run: Run) -> str:
    made = _evaluate(rule.at("messageExpression"), run)
    message = (made.strip() if isinstance(made, str) else "") or rule.at("message").value
    return " ".join(str(message or f"its CRD requires `{rule.at('rule').value}`").split()).rstrip(".")
