"""Turns a syntax tree into nested functions, so that a policy is read once however many objects it judges."""

from collections.abc import Iterable
from typing import Any

from kqlint.cel import macros
from kqlint.cel.errors import EvalError, Undecided
from kqlint.cel.library.catalog import FUNCTIONS
from kqlint.cel.library.core import TYPE_NAMES, WRAPPERS
from kqlint.cel.library.registry import Overload
from kqlint.cel.run import Compiled, Lazy, Run
from kqlint.cel.syntax import Expr
from kqlint.cel.values import NOTHING, Maybe, Struct, TypeValue, Unknown, kind_of, known, weight, whole
from kqlint.kube.reasons import Gap

_PROTOBUF = Gap("a CEL expression makes a protobuf message, which kqlint cannot evaluate")
_SMALL = frozenset({"null", "bool", "int", "uint", "double"})
# These look at a list's items one at a time, or not at all, so an unknown item need not decide the result.
_TAKE_UNKNOWN_ITEMS = frozenset({"==", "!=", "in", "size", "+", "dyn", "type", "optional.of"})


def build(node: Expr) -> Compiled:
    if node.form == "literal":
        value = node.value
        return lambda run: value
    if node.form == "name":
        return _name(node.name)
    parts = [build(part) for part in node.parts]
    name, optional = node.name, bool(node.value)
    match node.form:
        case "select":
            return lambda run: run.select(parts[0](run), name, optional)
        case "has":
            return lambda run: run.has(parts[0](run), name)
        case "maybe":
            return parts[0]
        case "list":
            return _list(node, parts)
        case "map":
            return _map(node, parts)
        case "struct":
            return _struct(node, parts)
        case "macro":
            return macros.build(node, parts)
    return _special_call(name, parts) or _call(name, node.form == "method", parts)


def _name(name: str) -> Compiled:
    otherwise = TypeValue(TYPE_NAMES.get(name))

    def read(run: Run) -> Any:
        value = run.names.get(name, otherwise)
        return value.value(run) if type(value) is Lazy else known(value)

    return read


def _present(value: Any, optional: bool) -> Iterable[Any]:
    if not optional:
        return (value,)
    return () if macros.as_optional(value) is NOTHING else (value.value,)


def _list(node: Expr, parts: list[Compiled]) -> Compiled:
    entries = [(part, written.form == "maybe") for part, written in zip(parts, node.parts, strict=True)]
    return lambda run: [item for part, optional in entries for item in _present(part(run), optional)]


def _map(node: Expr, parts: list[Compiled]) -> Compiled:
    entries = list(zip(parts[::2], parts[1::2], (key.form == "maybe" for key in node.parts[::2]), strict=True))
    return lambda run: {
        macros.as_key(key(run)): item for key, value, optional in entries for item in _entry(value, run, optional)
    }


def _entry(value: Compiled, run: Run, optional: bool) -> Iterable[Any]:
    """The value of a map's or struct's entry, if it has one. An unknown value leaves the other entries known."""
    try:
        return _present(value(run), optional)
    except Undecided as undecided:
        if optional:
            raise
        return (Unknown(undecided.gap),)


def _struct(node: Expr, parts: list[Compiled]) -> Compiled:
    entries = list(zip(node.value, parts, (part.form == "maybe" for part in node.parts), strict=True))

    def make(run: Run) -> Any:
        made = Struct((name, item) for name, value, optional in entries for item in _entry(value, run, optional))
        made.type_name = node.name
        if node.name in WRAPPERS:
            return known(made.get("value", WRAPPERS[node.name]))
        if node.name.startswith("google.protobuf."):
            raise Undecided(_PROTOBUF)
        return made

    return make


def _special_call(name: str, parts: list[Compiled]) -> Compiled | None:
    """The operations that do not evaluate every argument, or that read a field."""
    match name:
        case "&&" | "||":
            return lambda run: macros.decide(run, parts, name == "||")
        case "?:":
            return lambda run: parts[1 if macros.as_bool(parts[0](run)) else 2](run)
        case "[]" | "[?]":
            return lambda run: run.select(parts[0](run), parts[1](run), name == "[?]")
        case "or" | "orValue":
            return lambda run: _or_else(run, parts, unwrap=name == "orValue")
    return None


def _or_else(run: Run, parts: list[Compiled], unwrap: bool) -> Any:
    """A value that is no optional at all is returned as it is."""
    first = parts[0](run)
    if first is NOTHING:
        return parts[1](run)
    return first.value if unwrap and type(first) is Maybe else first


def _call(name: str, is_method: bool, parts: list[Compiled]) -> Compiled:
    chosen: dict[tuple[str, ...], Overload] = {}

    def call(run: Run) -> Any:
        arguments = [part(run) for part in parts]
        kinds = tuple(map(kind_of, arguments))
        overload = chosen.get(kinds) or chosen.setdefault(kinds, _choose(name, is_method, kinds))
        if name == "in" and kinds[1] == "map":
            run.note_read(arguments[1], arguments[0])
        elif not _SMALL.issuperset(kinds):
            run.spend(weight(arguments, run.budget))
        if "list" in kinds and name not in _TAKE_UNKNOWN_ITEMS:
            _require_known_items(arguments)
        if overload.cost:
            run.spend(overload.cost(*arguments))
        return overload.function(*arguments)

    return call


def _choose(name: str, is_method: bool, kinds: tuple[str, ...]) -> Overload:
    for overload in FUNCTIONS[name]:
        if overload.is_method == is_method and overload.takes(kinds):
            return overload
    raise EvalError(f"`{name}` does not take {' and '.join(kinds)}")


def _require_known_items(arguments: list[Any]) -> None:
    for argument in arguments:
        if isinstance(argument, list):
            for item in whole(argument):
                known(item)
