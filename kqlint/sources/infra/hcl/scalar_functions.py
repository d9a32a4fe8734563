"""Terraform's functions on strings and numbers, which need every argument to be known.

A function raises NotImplementedError for a use of it that is not modelled, and the result is then unknown.
"""

import base64
import json
import math
import posixpath
import re
from collections.abc import Callable
from typing import Any

import re2  # type: ignore[import-untyped]

from kqlint.sources.infra.values import EvaluationError, check_size, to_bool, to_number, to_string

_MAX_RANGE = 1024  # Terraform's own limit
_VERB = re.compile(r"%([-+0 ]?\d{0,3}(?:\.\d{1,2})?)(.?)", re.DOTALL)
_GROUP_REFERENCE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise EvaluationError("a list is required")
    return value


def _format(template: Any, *arguments: Any) -> str:
    remaining = list(reversed(arguments))

    def fill(verb: re.Match[str]) -> str:
        flags, letter = verb.groups()
        if letter == "%":
            return "%"
        if letter not in ("s", "v", "d", "f", "q", "t"):
            raise NotImplementedError
        if not remaining:
            raise EvaluationError("too few arguments")
        argument = remaining.pop()
        if letter in "df":
            return f"%{flags}{letter}" % to_number(argument)
        if letter == "v" and not isinstance(argument, str | int):
            raise NotImplementedError
        text = to_string(argument)
        return f"%{flags}s" % (json.dumps(text) if letter == "q" else text)

    return _VERB.sub(fill, to_string(template))


def _formatlist(template: Any, *arguments: Any) -> list[str]:
    lengths = {len(each) for each in arguments if isinstance(each, list)} or {1}
    if len(lengths) > 1:
        raise EvaluationError("the lists differ in length")
    count = lengths.pop()
    check_size(count * len(repr([template, *(each for each in arguments if not isinstance(each, list))])) // 16)
    columns = [each if isinstance(each, list) else [each] * count for each in arguments]
    return [_format(template, *row) for row in zip(*columns, strict=True)]


def _matches(pattern: Any, text: Any) -> list[Any]:
    options = re2.Options()
    options.log_errors = False
    try:
        return list(re2.compile(to_string(pattern), options).finditer(to_string(text)))
    except re2.error as error:
        raise EvaluationError("the pattern is invalid") from error


def _regexall(pattern: Any, text: Any) -> list[Any]:
    return [found.groupdict() or list(found.groups()) or found[0] for found in _matches(pattern, text)]


def _regex(pattern: Any, text: Any) -> Any:
    found = _regexall(pattern, text)
    if not found:
        raise EvaluationError("the pattern does not match")
    return found[0]


def _replace(text: Any, old: Any, new: Any) -> str:
    text, old, new = to_string(text), to_string(old), to_string(new)
    if len(old) < 2 or old[0] != "/" or old[-1] != "/":
        check_size(text.count(old) * len(new) // 16)
        return str(text.replace(old, new))
    parts = []
    reached = size = 0
    for found in _matches(old[1:-1], text):
        size += len(new) + new.count("$") * len(found[0])
        check_size(size // 16)
        parts += [text[reached : found.start()], _with_groups(new, found)]
        reached = found.end()
    return "".join([*parts, text[reached:]])


def _with_groups(replacement: str, found: Any) -> str:
    groups = {str(number): group for number, group in enumerate((found[0], *found.groups()))} | found.groupdict()
    return _GROUP_REFERENCE.sub(lambda name: groups.get(name[1] or name[2]) or "", replacement)


def _join(separator: Any, *lists: Any) -> str:
    items = [to_string(item) for each in lists for item in _list(each)]
    check_size(len(items) * len(to_string(separator)) // 16)
    return to_string(separator).join(items)


def _split(separator: Any, text: Any) -> list[str]:
    return to_string(text).split(to_string(separator)) if separator != "" else list(to_string(text))


def _substr(text: Any, offset: Any, length: Any) -> str:
    rest = to_string(text)[int(to_number(offset)) :]
    return rest if to_number(length) < 0 else rest[: int(to_number(length))]


def _range(first: Any, limit: Any = None, step: Any = None) -> list[int]:
    start, stop = (0, to_number(first)) if limit is None else (to_number(first), to_number(limit))
    if step is None:
        step = 1 if start <= stop else -1
    if not (isinstance(start, int) and isinstance(stop, int) and type(step) is int and step):
        raise NotImplementedError
    numbers = range(start, stop, step)
    if numbers[_MAX_RANGE:]:
        raise EvaluationError("the range is too long")
    return list(numbers)


def _base64decode(text: Any) -> str:
    try:
        return base64.b64decode(to_string(text), validate=True).decode()
    except ValueError as error:
        raise EvaluationError("it is not base64 of UTF-8") from error


SCALAR_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda number: abs(to_number(number)),
    "alltrue": lambda items: all(map(to_bool, _list(items))),
    "anytrue": lambda items: any(map(to_bool, _list(items))),
    "base64decode": _base64decode,
    "basename": lambda path: posixpath.basename(to_string(path).rstrip("/")),
    "ceil": lambda number: math.ceil(to_number(number)),
    "chomp": lambda text: to_string(text).rstrip("\r\n"),
    "dirname": lambda path: posixpath.dirname(to_string(path)) or ".",
    "endswith": lambda text, end: to_string(text).endswith(to_string(end)),
    "floor": lambda number: math.floor(to_number(number)),
    "format": _format,
    "formatlist": _formatlist,
    "join": _join,
    "lower": lambda text: to_string(text).lower(),
    "max": lambda first, *others: max(map(to_number, (first, *others))),
    "min": lambda first, *others: min(map(to_number, (first, *others))),
    "range": _range,
    "regex": _regex,
    "regexall": _regexall,
    "replace": _replace,
    "split": _split,
    "startswith": lambda text, start: to_string(text).startswith(to_string(start)),
    "strcontains": lambda text, part: to_string(part) in to_string(text),
    "substr": _substr,
    "sum": lambda items: to_number(sum(map(to_number, _list(items)))),
    "title": lambda text: re.sub(r"\b\w", lambda letter: letter[0].upper(), to_string(text)),
    "tobool": lambda value: None if value is None else to_bool(value),
    "tonumber": lambda value: None if value is None else to_number(value),
    "tostring": lambda value: None if value is None else to_string(value),
    "trim": lambda text, characters: to_string(text).strip(to_string(characters)),
    "trimprefix": lambda text, start: to_string(text).removeprefix(to_string(start)),
    "trimspace": lambda text: to_string(text).strip(),
    "trimsuffix": lambda text, end: to_string(text).removesuffix(to_string(end)),
    "upper": lambda text: to_string(text).upper(),
}
