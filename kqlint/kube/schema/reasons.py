"""What the schema walk found, in words."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import refusal
from kqlint.kube.names import dns_label_fault, dns_subdomain_fault, qualified_name_fault
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.schema.bounds import LIST_KEYS
from kqlint.kube.schema.hints import Hint, hint_for, operator_doubt
from kqlint.kube.schema.validate import Schema
from kqlint.kube.schema.walk import SchemaFault
from kqlint.kube.served import is_builtin
from kqlint.kube.target import Target
from kqlint.text.values import Fix, KeyPath, show_path
from kqlint.text.words import listed, suggesting

_TYPE_NAMES = {
    bool: "true or false",
    dict: "a mapping",
    float: "a number",
    int: "a whole number",
    list: "a list",
    str: "a string",
}
_FORMATS = {
    "byte": ("base64", "encode it with `base64`, or put plain text under stringData or a ConfigMap's data"),
    "date-time": ("a time", "write it like 2026-01-31T09:00:00Z"),
    "duration": ("a duration", "write it like 90s, 5m or 1h30m; there is no unit for days"),
}
_NAME_RULES = (dns_label_fault, dns_subdomain_fault, qualified_name_fault)
_UNITS = {"Length": "characters", "Items": "entries", "Properties": "entries"}
_LONGEST_SHOWN = 60


def describe(faults: Sequence[SchemaFault], schema: Schema, root: FieldRef, target: Target) -> list[Reason]:
    """`root` is where the object that was walked sits in its manifest."""
    if not faults:
        return []
    missing = {fault.path for fault in faults if fault.keyword == "required"}
    hints = [hint_for(fault, schema, root.path, missing) for fault in faults]
    meant = {hint.meant for hint in hints}
    reasons: list[Reason] = []
    duplicates: dict[object, int] = {}
    for fault, hint in zip(faults, hints, strict=True):
        if fault.keyword == "unique":
            # A third entry of one name joins the finding for the second.
            index = duplicates.setdefault((fault.path[:-1], fault.found[0]), len(reasons))
            if index < len(reasons):
                again = _duplicate(fault, FieldRef(root.manifest, fault.path)).at.at(label="and here")
                reasons[index] = reasons[index]._replace(related=(*reasons[index].related, again))
                continue
        # A misspelt or misplaced field is one fault, not an unknown field and a missing one.
        if fault.keyword != "required" or fault.path not in meant:
            reason = _reason(fault, FieldRef(root.manifest, fault.path), hint, hint.meant in missing)
            reasons.append(reason if target.stock else reason.doubted(operator_doubt(fault, hint, schema)))
    return reasons


def _reason(fault: SchemaFault, at: FieldRef, hint: Hint, meant_is_missing: bool) -> Reason:
    name = _name(fault.path)
    match fault.keyword:
        case "unknown":
            return _unknown_field(fault, at, hint, meant_is_missing)
        case "required":
            parent = FieldRef(at.manifest, fault.path[:-1])
            why = f"{_name(parent.path) or 'it'} has no {fault.path[-1]}"
            return refusal("missing-field", parent, why, f"add {show_path(fault.path)}")
        case "type":
            return _wrong_type(fault, at)
        case "quantity" | "decimal":
            return _invalid_quantity(fault, at)
        case "enum":
            allowed = listed((str(each) for each in fault.node.schema["enum"] if each != ""), "or", most=10)
            why = f"{name} cannot be {_shown(fault.found)}{hint.remark}"
            return refusal("invalid-value", at, why, hint.help or f"use {allowed}")
        case "unique":
            return _duplicate(fault, at)
        case "pattern":
            rule = "invalid-name" if name.lower().endswith("name") else "invalid-value"
            why = f"{name} {_shown(fault.found)} {_pattern_fault(fault.found, fault.node.schema['pattern'])}"
            help = "use only the characters allowed" if fault.found else "give it a value, or remove the line"
            return refusal(rule, at, why, help)
    return refusal("invalid-value", at, *_out_of_bounds(fault, name))


def _unknown_field(fault: SchemaFault, at: FieldRef, hint: Hint, meant_is_missing: bool) -> Reason:
    parent = _name(fault.path[:-1])
    why = f"{parent or at.manifest.kind} has no field {fault.path[-1]}{hint.remark}"
    known = sorted(fault.node.properties)
    help = hint.help or (f"remove it; the fields here are {listed(known, most=8)}" if known else "remove it")
    reason = refusal("unknown-field", at, why, help)
    if fault.found is None and not meant_is_missing:
        says = Message(at.manifest.title, "", f"{why}, and only some tools drop an empty one")
        return reason._replace(says=says).as_remark()
    if at.manifest.origin.file.endswith((".tf", ".tftpl")) and is_builtin(at.manifest.group):
        return reason.doubted("Terraform's `kubernetes_manifest` may drop the field instead")
    return reason


def _wrong_type(fault: SchemaFault, at: FieldRef) -> Reason:
    types, found = fault.node.types, fault.found
    names = (_TYPE_NAMES[each] for each in types if each is not int or float not in types)
    wanted = "a quantity" if fault.node.format == "quantity" else listed(names, "or")
    if found is None:
        return refusal("wrong-type", at, f"{_name(fault.path)} is empty, and must be {wanted}", "remove the entry")
    is_scalar = not isinstance(found, list | dict)
    read_as = {str: "the string", bool: "the boolean"}.get(type(found), "the number")
    described = f"{read_as} {_shown(found)}" if is_scalar else _TYPE_NAMES[type(found)]
    why = f"{_name(fault.path)} must be {wanted}, and is {described}"
    if is_scalar and types == (str,):
        return refusal("wrong-type", at, why, "put the value in quotes")._replace(fixes=(Fix("quote", fault.path),))
    if fault.path[-1] in ("command", "args") and isinstance(found, str) and " " in found:
        return refusal("wrong-type", at, why, 'write a list with an entry for each word, as in ["python", "train.py"]')
    if types == (dict,) and len(fault.node.required) == 1 and isinstance(found, str):
        return refusal("wrong-type", at, why, f"write `{fault.node.required[0]}: {_shown(found)}`")
    return refusal("wrong-type", at, why, _retyping(found, types) or f"write {wanted}")


def _retyping(found: Any, types: tuple[type, ...]) -> str:
    if list in types:
        return "start each entry with `- `" if isinstance(found, dict) else f"write it as a list: [{_shown(found)}]"
    if dict in types and isinstance(found, list):
        return "remove the `- ` before its entries"
    spelling = "-?[0-9]+" if int in types else None
    if bool in types:
        spelling = "true|false"
    return "remove the quotes" if spelling and isinstance(found, str) and re.fullmatch(spelling, found) else ""


def _invalid_quantity(fault: SchemaFault, at: FieldRef) -> Reason:
    name = _name(fault.path)
    if fault.keyword == "decimal":
        why = f"{name} is the bare decimal {fault.found}, and this kind takes a decimal only as a string"
        reason = refusal("invalid-quantity", at, why, f'write "{fault.found}", in quotes')
        return reason._replace(fixes=(Fix("quote", fault.path),))
    meant = _quantity_meant(str(fault.found))
    help = suggesting(meant) if meant else "write a number with an optional suffix, such as 2, 500m or 16Gi"
    return refusal("invalid-quantity", at, f"{name} is {_shown(fault.found)}, which is no quantity", help)


def _quantity_meant(written: str) -> str | None:
    found = re.fullmatch(r"([0-9.]+)(?:([KMGTPE])(i)?B?)?", re.sub(r"[\s_]", "", written), re.IGNORECASE)
    if not found:
        return None
    number, letter, binary = found.groups("")
    suffix = f"{letter.upper()}i" if binary else letter.upper().replace("K", "k")
    return number + suffix if parse_quantity(number + suffix) is not None else None


def _duplicate(fault: SchemaFault, at: FieldRef) -> Reason:
    first, identity = fault.found
    keys = fault.node.schema.get(LIST_KEYS, ())
    shown = ", ".join(f"{key} {value}" for key, value in zip(keys, identity, strict=True)) if keys else identity[0]
    why = f"{_name(fault.path[:-1])} has {shown} twice"
    within = keys[:1]
    earlier = FieldRef(at.manifest, (*fault.path[:-1], first, *within), "first here")
    return refusal("duplicate-entry", at.at(*within), why, "remove or rename one of the two", earlier)


def _pattern_fault(text: str, pattern: str) -> str:
    """Most patterns are one of the usual rules for names, which have better words than a regular expression."""
    takes_dots, takes_slash = bool(re.search(pattern, "a.b")), bool(re.search(pattern, "a/b"))
    is_name_rule = "[-a-z0-9]" in pattern
    return (_NAME_RULES[takes_dots + takes_slash](text) if is_name_rule else None) or f"does not match {pattern}"


def _out_of_bounds(fault: SchemaFault, name: str) -> tuple[str, str]:
    if fault.keyword == "format":
        if fault.node.format in _FORMATS:
            wanted, help = _FORMATS[fault.node.format]
            # The value is not shown: it may be a Secret's.
            return f"{name} is not {wanted}", help
        bits = 32 if fault.node.format == "int32" else 64
        return f"{name} is {fault.found}, too large for {bits} bits", f"keep it within {2 ** (bits - 1) - 1} of zero"
    bound = fault.node.schema[fault.keyword]
    limit = f"at {'least' if fault.keyword.startswith('min') else 'most'} {bound}"
    unit = _UNITS.get(fault.keyword[3:])
    if unit is None:
        return f"{name} is {fault.found}, and must be {limit}", f"make it {limit}"
    if fault.found == 0:
        return f"{name} is empty", "fill it in, or remove it if it is optional"
    return f"{name} has {fault.found} {unit}, and may have {limit}", f"give it {limit}"


def _name(path: KeyPath) -> str:
    """The end of a path, enough to tell the field: the excerpt shows the rest."""
    named = [index for index, step in enumerate(path) if isinstance(step, str) and step.isidentifier()]
    return show_path(path[named[-2] :] if len(named) > 3 else path)


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
