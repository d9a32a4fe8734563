"""What an unquoted scalar means to kubectl: YAML 1.1 without dates or base 60, and then a trip through JSON."""

import math
import re
from typing import Any

_INFINITY = float("inf")
_WORDS: dict[str, Any] = {
    spelling: value
    for value, words in (
        (True, "y yes true on"),
        (False, "n no false off"),
        (None, "~ null"),
    )
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_WORDS[""] = None
_WORDS |= dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan"))
_WORDS |= {sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")}

_INTEGER = r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]*)"
_FLOAT = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
_NUMBER_CHARACTERS = "0123456789abcdefABCDEFoOxX+-._"


def resolve(text: str) -> Any:
    """The value of a plain scalar, before JSON: a float may still be whole, infinite or not a number."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-." or text.strip(_NUMBER_CHARACTERS):
        return text
    if len(text) < 19 and text.isdigit() and (text[0] != "0" or text == "0"):
        return int(text)
    digits = text.replace("_", "")
    integer = re.fullmatch(_INTEGER, digits) if len(digits) < 100 else None
    if integer:
        number = int(digits, 8 if integer[1] else 0)
        if -(2**63) <= number < 2 ** (63 if digits[0] == "+" else 64):
            return number
    if re.fullmatch(_FLOAT, digits):
        try:
            # After a leading dot an underscore counts only between digits, as it does for Python.
            decimal = float(text if text[0] == "." else digits)
        except ValueError:
            return text
        return decimal if abs(decimal) != _INFINITY else text
    return text


def is_finite(number: float) -> bool:
    return -_INFINITY < number < _INFINITY


def through_json(number: float) -> int | float:
    """JSON writes 2.0 as 2, so the server takes it for an integer where one can hold it."""
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def key_text(value: bool | int | float) -> str:
    """The string that a key which is not one becomes."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if math.isnan(value):
        return ".nan"
    if abs(value) >= 3.4e38:  # A key is written as a 32-bit float.
        return ".inf" if value > 0 else "-.inf"
    return f"{value:g}"
