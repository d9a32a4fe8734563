"""`'%s has %d'.format([name, count])`."""

import math
import re
from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.library.core import TYPE_NAMES, show_double
from kqlint.cel.library.registry import declare
from kqlint.cel.library.strings import quote
from kqlint.cel.library.times import show_duration, show_timestamp
from kqlint.cel.values import from_key, kind_of, whole
from kqlint.text.words import plural

_CLAUSE = re.compile(r"%%|%(?:\.([0-9]{1,3}))?(.?)", re.DOTALL)
_TAKES = {
    "d": ("int", "uint"),
    "o": ("int", "uint"),
    "b": ("int", "uint", "bool"),
    "x": ("int", "uint", "string", "bytes"),
    "X": ("int", "uint", "string", "bytes"),
    "f": ("double", "string"),
    "e": ("double", "string"),
    "s": ("bool", "bytes", "double", "duration", "int", "list", "map", "null", "string", "timestamp", "type", "uint"),
}
_SPECIAL_DOUBLES = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
_SUPERSCRIPTS = str.maketrans("-0123456789", "\u207b\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079", "+")
_FULL_TYPE_NAMES = {kind: name for name, kind in TYPE_NAMES.items()}
_FULL_TYPE_NAMES |= {"quantity": "kubernetes.Quantity", "url": "kubernetes.URL", "semver": "kubernetes.Semver"}


def clause_verbs(template: str) -> list[str]:
    return [clause[2] for clause in _CLAUSE.finditer(template) if clause[0] != "%%"]


def verb_takes(verb: str, kind: str) -> bool:
    return verb not in _TAKES or kind in _TAKES[verb]


def check_format(template: str, given: int, spare: bool = False) -> None:
    """`spare` allows more values than clauses, as the cluster does once the expression is stored."""
    verbs = clause_verbs(template)
    for verb in verbs:
        if verb not in _TAKES:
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
    if verb in "fe":
        return _decimal(verb, int(precision or 6), _SPECIAL_DOUBLES.get(value, value))
    if isinstance(value, str | bytes):
        digits = (value.encode(errors="replace") if isinstance(value, str) else value).hex()
        return digits.upper() if verb == "X" else digits
    return format(value, verb)


def _decimal(verb: str, precision: int, number: float | str) -> str:
    """The server prints in the en-US locale, and takes the precision of `%e` for a width."""
    if isinstance(number, str):
        raise EvalError(f"%{verb} cannot show a string")
    if not math.isfinite(number):
        text = "NaN" if math.isnan(number) else str(number).replace("inf", "\u221e")
    elif verb == "f":
        text = f"{number:,.{precision}f}"
    else:
        digits, _, exponent = f"{number:e}".partition("e")
        text = f"{digits}\u00d710{exponent.translate(_SUPERSCRIPTS)}"
    return text.rjust(precision) if verb == "e" else text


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
            if not nested:
                return show_double(value)
            return f"{value:f}" if math.isfinite(value) else quote(show_double(value))
        case "duration":
            return f'duration("{show_duration(value)}")' if nested else show_duration(value)
        case "timestamp":
            return f'timestamp("{show_timestamp(value)}")' if nested else show_timestamp(value)
        case "type":
            return _FULL_TYPE_NAMES.get(value.value) or str(value.value)
        case "list":
            return f"[{', '.join(_show(item, True) for item in whole(value))}]"
        case "map":
            entries = sorted(f"{_show(from_key(key), True)}:{_show(item, True)}" for key, item in whole(value).items())
            return f"{{{', '.join(entries)}}}"
    raise EvalError(f"%s cannot show a {kind_of(value)}")


OVERLOADS = declare({"string .format(list(dyn)) -> string": _format})
