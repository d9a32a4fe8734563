"""Functions on strings, regular expressions among them."""

import string
from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.library.registry import Function, declare
from kqlint.cel.regex import find_all, matches, search_cost

_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_ESCAPES = str.maketrans({raw: f"\\{letter}" for raw, letter in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)})


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def _position(text: str, index: int) -> int:
    if not 0 <= index <= len(text):
        raise EvalError(f"a string of {len(text)} characters has no position {index}")
    return index


def _substring(text: str, start: int, end: int | None = None) -> str:
    end = len(text) if end is None else end
    if _position(text, start) > _position(text, end):
        raise EvalError(f"a substring cannot run from {start} back to {end}")
    return text[start:end]


def _offset(text: str, index: int) -> int:
    """Where a search starts. Past the end, it finds nothing."""
    return index if index > len(text) else _position(text, index)


def _last_index(text: str, part: str, start: int) -> int:
    return -1 if part and start >= len(text) else text.rfind(part, 0, _offset(text, start) + len(part))


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if most == 0:
        return []
    if separator:
        return text.split(separator, most - 1 if most > 0 else -1)
    return [*text[: most - 1], text[most - 1 :]] if 0 < most < len(text) else list(text)


def _join(items: list[Any], separator: str = "") -> str:
    if any(type(item) is not str for item in items):
        raise EvalError("join() takes a list of strings")
    return separator.join(items)


_STRINGS: dict[str, Function] = {
    "string .contains(string) -> bool": str.__contains__,
    "string .startsWith(string) -> bool": str.startswith,
    "string .endsWith(string) -> bool": str.endswith,
    "string .charAt(int) -> string": lambda text, index: text[_position(text, index) : index + 1],
    "string .indexOf(string) -> int": str.find,
    "string .indexOf(string, int) -> int": lambda text, part, start: text.find(part, _offset(text, start)),
    "string .lastIndexOf(string) -> int": str.rfind,
    "string .lastIndexOf(string, int) -> int": _last_index,
    "string .lowerAscii() -> string": lambda text: text.translate(_LOWER),
    "string .upperAscii() -> string": lambda text: text.translate(_UPPER),
    "string .split(string) -> list(string)": _split,
    "string .split(string, int) -> list(string)": _split,
    "string .substring(int) -> string": _substring,
    "string .substring(int, int) -> string": _substring,
    "string .trim() -> string": str.strip,
    "strings.quote(string) -> string": quote,
    "list(string) .join() -> string": _join,
}
_REPLACING: dict[str, Function] = {
    "string .replace(string, string) -> string": str.replace,
    "string .replace(string, string, int) -> string": str.replace,
}
_SEARCHING: dict[str, Function] = {
    "matches(string, string) -> bool": matches,
    "string .matches(string) -> bool": matches,
    "string .find(string) -> string": lambda text, pattern: "".join(find_all(text, pattern, 1)),
}
_SEARCHING_ALL: dict[str, Function] = {
    "string .findAll(string) -> list(string)": find_all,
    "string .findAll(string, int) -> list(string)": find_all,
}

OVERLOADS = [
    *declare(_STRINGS),
    *declare({"jsonpatch.escapeKey(string) -> string": lambda key: key.replace("~", "~0").replace("/", "~1")}),
    *declare({"list(string) .join(string) -> string": _join}, cost=lambda items, glue: len(items) * len(glue) // 10),
    *declare(_REPLACING, cost=lambda text, old, new, *_: text.count(old) * len(new) // 10),
    *declare(_SEARCHING, cost=search_cost),
    *declare(_SEARCHING_ALL, cost=lambda text, *rest: len(text) + search_cost(text, *rest)),
]
