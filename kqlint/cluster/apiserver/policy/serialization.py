"""An object as the API server writes it out for a policy: quantities in one spelling, and no empty fields."""

import re
from typing import Any

from kqlint.kube.quantity import ONE, parse_quantity
from kqlint.kube.schema.files import SchemaNode
from kqlint.kube.schema.validate import schema_of
from kqlint.kube.served import group_of, is_builtin
from kqlint.kube.target import Target
from kqlint.text.values import Fields

_DECIMAL_SUFFIXES = ("n", "u", "m", "", "k", "M", "G", "T", "P", "E")
_BINARY_SUFFIXES = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
# The server cannot tell these fields' false or 0 from their absence.
_DROPPED_WHEN_ZERO = frozenset(
    (
        *("hostIPC", "hostNetwork", "hostPID", "hostPort", "initialDelaySeconds", "minReadySeconds", "paused"),
        *("readOnly", "stdin", "stdinOnce", "tty", "unschedulable"),
    )
)
_KEPT_WHEN_EMPTY = frozenset({"runtimeClassName", "service", "storageClassName", "type"})


def as_serialized(body: Fields, target: Target, rewritten: bool = False) -> Fields:
    """A custom resource stays as it is, but for the quantities and containers of one that a webhook has `rewritten`."""
    api_version, kind = body.get("apiVersion", ""), body.get("kind", "")
    schema, is_struct = schema_of(api_version, kind, target), is_builtin(group_of(api_version))
    if schema is None or not (is_struct or rewritten):
        return body
    fields: Fields = _written(body, schema.root, is_struct)
    return {"status": {}} | fields if is_struct and "status" in schema.root.properties else fields


def canonical_quantity(written: str | float) -> str | float:
    """The fewest digits without a fraction, in the family of suffixes that it was written in."""
    amount = parse_quantity(written)
    if amount is None:
        return written
    if not amount:
        return "0"
    if str(written).endswith("i") and not amount % ONE and abs(amount) >= 1024 * ONE:
        digits, power = _reduced(amount // ONE, 1024, len(_BINARY_SUFFIXES))
        return f"{digits}{_BINARY_SUFFIXES[power]}"
    digits, power = _reduced(amount, 1000, len(_DECIMAL_SUFFIXES))
    if isinstance(written, str) and re.search(r"[eE][-+]?[0-9]+$", written) and _DECIMAL_SUFFIXES[power]:
        return f"{digits}e{3 * power - 9}"
    return f"{digits}{_DECIMAL_SUFFIXES[power]}"


def _reduced(number: int, base: int, powers: int) -> tuple[int, int]:
    power = max(power for power in range(powers) if not number % base**power)
    return number // base**power, power


def _written(value: Any, node: SchemaNode | None, drops_empty: bool) -> Any:
    if node is None:
        return value
    if isinstance(value, list):
        return [_written(item, node.values, drops_empty) for item in value]
    if not isinstance(value, dict):
        return canonical_quantity(value) if node.format == "quantity" and type(value) in (str, int, float) else value
    return ({"resources": {}} if node.name == "Container" else {}) | {
        key: _written(item, node.values or node.field(key), drops_empty)
        for key, item in value.items()
        if not (drops_empty and _is_omitted(key, item, node))
    }


def _is_omitted(key: str, value: Any, holder: SchemaNode) -> bool:
    field = holder.field(key)
    if field is None or value or key in holder.required or field.format == "quantity":
        return False
    if isinstance(value, str):
        return key not in _KEPT_WHEN_EMPTY
    return field.values is not None if isinstance(value, list | dict) else key in _DROPPED_WHEN_ZERO
