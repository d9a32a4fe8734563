"""Operators, conversions and optional values."""

import math
import operator
import re
from decimal import Decimal
from functools import partial
from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.library.registry import Function, built_in, declare
from kqlint.cel.values import (
    NOTHING,
    Maybe,
    TypeValue,
    Wrapped,
    checked_int,
    checked_uint,
    comparable,
    equal,
    holds,
    kind_of,
    to_key,
    whole,
)

NUMERIC = ("int", "uint", "double")
ORDERED = (*NUMERIC, "bool", "string", "bytes", "duration", "timestamp")
TYPE_NAMES = {name: name for name in (*NUMERIC, "bool", "string", "bytes", "list", "map", "type")}
TYPE_NAMES |= {"null_type": "null", "optional_type": "optional", "net.IP": "ip", "net.CIDR": "cidr"}
TYPE_NAMES |= {"google.protobuf.Duration": "duration", "google.protobuf.Timestamp": "timestamp"}
# Protobuf's wrappers, such as `google.protobuf.Int64Value{value: 1}`, stand for the value that they wrap.
_ZEROS = {"Bool": False, "Bytes": b"", "Double": 0.0, "Float": 0.0, "Int32": 0, "Int64": 0, "String": "", "": None}
_ZEROS |= {"UInt32": checked_uint(0), "UInt64": checked_uint(0)}
WRAPPERS = {f"google.protobuf.{name}Value": zero for name, zero in _ZEROS.items()}

_BOOLS = dict.fromkeys(("1", "t", "T", "true", "TRUE", "True"), True)
_BOOLS |= dict.fromkeys(("0", "f", "F", "false", "FALSE", "False"), False)


def plain(value: Any) -> Any:
    return value.value if isinstance(value, Wrapped) else value


def show_double(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "+Inf" if number > 0 else "-Inf"
    exact = Decimal(repr(number)).normalize()
    if -4 <= exact.adjusted() < 6:
        return f"{exact:f}"
    return f"{exact.scaleb(-exact.adjusted()):f}e{exact.adjusted():+03}"


def _quotient(dividend: int, divisor: int) -> int:
    """Rounded towards zero."""
    if not divisor:
        raise EvalError("it divides by zero")
    size = abs(dividend) // abs(divisor)
    return size if (dividend < 0) == (divisor < 0) else -size


def _double_quotient(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def _arithmetic() -> dict[str, Function]:
    shared: dict[str, Function] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
    whole_numbers = shared | {"/": _quotient, "%": lambda a, b: a - b * _quotient(a, b)}
    functions = {f"{sign}(double, double) -> double": work for sign, work in (shared | {"/": _double_quotient}).items()}
    for kind, checked in (("int", checked_int), ("uint", checked_uint)):
        for sign, work in whole_numbers.items():
            functions[f"{sign}({kind}, {kind}) -> {kind}"] = _then(work, checked)
    return functions


def _then(first: Function, second: Function) -> Function:
    return lambda *arguments: second(first(*arguments))


def _comparisons() -> dict[str, Function]:
    pairs = [(kind, kind) for kind in ORDERED] + [(a, b) for a in NUMERIC for b in NUMERIC if a != b]
    tests = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
    return {f"{sign}({a}, {b}) -> bool": _on_contents(test) for sign, test in tests.items() for a, b in pairs}


def _on_contents(test: Function) -> Function:
    return lambda first, second: test(*comparable(plain(first), plain(second)))


def _has_key(key: Any, entries: dict[Any, Any]) -> bool:
    return not isinstance(key, list | dict) and (to_key(key) in entries or to_key(key) in whole(entries))


def _integer(value: str | int, digits: str) -> int:
    if isinstance(value, str) and not re.fullmatch(digits, value):
        raise EvalError(f"{value!r} is no whole number")
    return int(value)


def _double_to_int(number: float) -> int:
    if not -(2**63) < number < 2**63:
        raise EvalError(f"{number} does not fit in an int")
    return int(number)


def _double_to_uint(number: float) -> int:
    if not 0 <= number < 2**64:
        raise EvalError(f"{number} does not fit in a uint")
    return checked_uint(int(number))


def _double(text: str) -> float:
    if not re.fullmatch(r"(?i)[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity|nan)", text):
        raise EvalError(f"{text!r} is no number")
    return float(text)


def _bool(text: str) -> bool:
    if text not in _BOOLS:
        raise EvalError(f"{text!r} is neither true nor false")
    return _BOOLS[text]


def _text(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        raise EvalError("the bytes are not UTF-8") from None


def _value(optional: Maybe) -> Any:
    if optional is NOTHING:
        raise EvalError("value() is called on an empty optional")
    return optional.value


def _present(optionals: list[Any]) -> list[Any]:
    if any(type(item) is not Maybe for item in optionals):
        raise EvalError("only a list of optional values can be unwrapped")
    return [item.value for item in optionals if item is not NOTHING]


def _same(value: Any) -> Any:
    return value


_OPERATORS: dict[str, Function] = {
    "?:(bool, A, A) -> A": built_in,
    "[](list(A), int) -> A": built_in,
    "[](map(K, V), K) -> V": built_in,
    "!(bool) -> bool": operator.not_,
    "-(int) -> int": lambda number: checked_int(-number),
    "-(double) -> double": operator.neg,
    "==(A, A) -> bool": equal,
    "!=(A, A) -> bool": lambda first, second: not equal(first, second),
    "+(string, string) -> string": operator.add,
    "+(bytes, bytes) -> bytes": operator.add,
    "+(list(A), list(A)) -> list(A)": lambda first, second: [*whole(first), *whole(second)],
    "in(A, list(A)) -> bool": lambda item, items: holds(items, item),
    "in(K, map(K, V)) -> bool": _has_key,
    **{
        signature: lambda value: len(whole(value))
        for kind in ("string", "bytes", "list(A)", "map(K, V)")
        for signature in (f"size({kind}) -> int", f"{kind} .size() -> int")
    },
}
_CONVERSIONS: dict[str, Function] = {
    **{f"{kind}({kind}) -> {kind}": _same for kind in ORDERED},
    "dyn(A) -> dyn": _same,
    "type(A) -> type": lambda value: TypeValue(kind_of(value)),
    **{
        f"int({kind}) -> int": lambda value: checked_int(_integer(value, "[+-]?[0-9]{1,99}"))
        for kind in ("uint", "string")
    },
    **{
        f"uint({kind}) -> uint": lambda value: checked_uint(_integer(value, "[0-9]{1,99}"))
        for kind in ("int", "string")
    },
    "int(double) -> int": _double_to_int,
    "uint(double) -> uint": _double_to_uint,
    "double(int) -> double": float,
    "double(uint) -> double": float,
    "double(string) -> double": _double,
    "bool(string) -> bool": _bool,
    "bytes(string) -> bytes": lambda text: text.encode(errors="replace"),
    "string(int) -> string": str,
    "string(uint) -> string": str,
    "string(double) -> string": show_double,
    "string(bool) -> string": lambda value: str(value).lower(),
    "string(bytes) -> string": _text,
}
_OPTIONALS: dict[str, Function] = {
    "[](optional(list(A)), int) -> optional(A)": built_in,
    "[](optional(map(K, V)), K) -> optional(V)": built_in,
    "[?](list(A), int) -> optional(A)": built_in,
    "[?](optional(list(A)), int) -> optional(A)": built_in,
    "[?](map(K, V), K) -> optional(V)": built_in,
    "[?](optional(map(K, V)), K) -> optional(V)": built_in,
    "optional(A) .or(optional(A)) -> optional(A)": built_in,
    "optional(A) .orValue(A) -> A": built_in,
    "optional(A) .hasValue() -> bool": lambda optional: optional is not NOTHING,
    "optional(A) .value() -> A": _value,
    "optional.of(A) -> optional(A)": Maybe,
    "optional.ofNonZeroValue(A) -> optional(A)": lambda value: Maybe(value) if plain(value) else NOTHING,
    "optional.none() -> optional(A)": partial(_same, NOTHING),
}
_OPTIONAL_LISTS: dict[str, Function] = {
    "list(A) .first() -> optional(A)": lambda items: Maybe(items[0]) if items else NOTHING,
    "list(A) .last() -> optional(A)": lambda items: Maybe(items[-1]) if items else NOTHING,
    "optional.unwrap(list(optional(A))) -> list(A)": _present,
    "list(optional(A)) .unwrapOpt() -> list(A)": _present,
}

OVERLOADS = [
    *declare(_OPERATORS | _arithmetic() | _comparisons() | _CONVERSIONS | _OPTIONALS),
    *declare(_OPTIONAL_LISTS, since=(1, 33)),
]
