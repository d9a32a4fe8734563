"""`'%s has %d'.format([name, count])`."""

import re
from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.library.core import show_double
from kqlint.cel.library.registry import declare
from kqlint.cel.library.strings import quote
from kqlint.cel.library.times import show_duration, show_timestamp
from kqlint.cel.values import kind_of, whole
from kqlint.text.words import plural

_CLAUSE = re.compile(r"%%|%(?:\.([0-9]{1,3}))?(.?)", re.DOTALL)
_TAKES = {
    "d": ("int", "uint"),
    "o": ("int", "uint"),
    "b": ("int", "uint", "bool"),
    "x": ("int", "uint", "string", "bytes"),
    "X": ("int", "uint", "string", "bytes"),
    "f": ("double",),
    "e": ("double",),
}


def check_format(template: str, given: int, spare: bool = False) -> None:
    """`spare` allows more values than clauses, as the cluster does once the expression is stored."""
    verbs = [clause[2] for clause in _CLAUSE.finditer(template) if clause[0] != "%%"]
    for verb in verbs:
        if verb != "s" and verb not in _TAKES:
            raise EvalError(f"format() has no clause %{verb}")
    if len(verbs) > given or (len(verbs) < given and not spare):
        raise EvalError(f"format() has {plural(len(verbs), 'clause')} for {plural(given, 'value')}")


def _format(template: str, values: list[Any]) -> str:
    check_format(template, len(values), spare=True)
    waiting = iter(values)
    return _CLAUSE.sub(lambda found: "%" if found[0] == "%%" else _clause(found[2], found[1], next(waiting)), template)


def _clause(verb: str, precision: str | None, value: Any) -> str:
    if verb == "s":
        return _show(value)
    if kind_of(value) not in _TAKES[verb]:
        raise EvalError(f"%{verb} cannot show a {kind_of(value)}")
    if isinstance(value, str | bytes):
        digits = (value.encode(errors="replace") if isinstance(value, str) else value).hex()
        return digits.upper() if verb == "X" else digits
    if isinstance(value, float):
        return f"{value:,.{precision or 6}{verb}}"
    return format(value, verb)


def _show(value: Any, nested: bool = False) -> str:
    match kind_of(value):
        case "string":
            return quote(value) if nested else value
        case "bytes":
            return f"b{quote(value.decode(errors='replace'))}" if nested else value.decode(errors="replace")
        case "null":
            return "null"
        case "bool" | "int" | "uint":
            return str(value).lower()
        case "double":
            return f"{value:f}" if nested else show_double(value)
        case "duration":
            return show_duration(value)
        case "timestamp":
            return show_timestamp(value)
        case "type":
            return str(value.value)
        case "list":
            return f"[{', '.join(_show(item, True) for item in whole(value))}]"
        case "map":
            entries = sorted(f"{_show(key, True)}:{_show(item, True)}" for key, item in whole(value).items())
            return f"{{{', '.join(entries)}}}"
    raise EvalError(f"%s cannot show a {kind_of(value)}")


OVERLOADS = declare({"string .format(list(dyn)) -> string": _format})
