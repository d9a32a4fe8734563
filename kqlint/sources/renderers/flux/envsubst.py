"""Flux's `${variable}` expressions. They look like the shell's, but a bare `$name` is text and `$$` is one `$`."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

# Given a variable's name and whether the expression has a default: its value, or None if that cannot be known.
Lookup = Callable[[str, bool], str | None]

_START = re.compile(r"\$\$|\$\{")
_BRACE = re.compile(r"\$\{|\}")
_DEFAULTS = (":=", ":-", ":?", ":+", "=")
_EXPRESSION = re.compile(r"(#?)(\w+)(:[-=?+]|=|:|,,?|\^\^?|##?|%%?|/[/#%]?|$)(.*)", re.DOTALL)
_DEEPEST = 20


class BadSubstitution(ValueError):
    """An expression that Flux cannot parse. The argument is its text."""


def substitute(text: str, lookup: Lookup) -> tuple[str, bool]:
    """The text with its variables filled in, and whether all were known. An unknown one stays as it is written."""
    pieces, known = [], True
    for piece, is_expression in _pieces(text):
        value = _evaluate(piece, lookup) if is_expression else piece
        known = known and value is not None
        pieces.append(piece if value is None else value)
    return "".join(pieces), known


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    position = 0
    while start := _START.search(text, position):
        yield text[position : start.start()], False
        if start[0] == "$$":
            position = start.end()
            yield "$", False
        else:
            position = _end_of_expression(text, start.start())
            yield text[start.start() : position], True
    yield text[position:], False


def _end_of_expression(text: str, start: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += -1 if brace[0] == "}" else 1
        if depth == 0:
            return brace.end()
        if depth > _DEEPEST:
            break
    raise BadSubstitution(text[start : start + 40].partition("\n")[0])


def _evaluate(expression: str, lookup: Lookup) -> str | None:
    parsed = _EXPRESSION.fullmatch(expression[2:-1])
    if parsed is None:
        raise BadSubstitution(expression[:40].partition("\n")[0])
    length, name, operator, written = parsed.groups()
    value = lookup(name, operator in _DEFAULTS)
    if value is None or (value and operator in _DEFAULTS):
        return value
    argument, known = substitute(written, lookup)
    if not known:
        return None
    return str(len(value.encode())) if length else _apply(value, operator, argument)


def _apply(value: str, operator: str, argument: str) -> str:
    if operator in _DEFAULTS:
        return argument
    if operator == ":":
        return _substring(value, argument)
    if operator.startswith("/"):
        return _replace(value, operator, argument)
    if operator.startswith(("#", "%")):
        return _trim(value, operator, argument)
    if operator:
        size = len(value) if len(operator) == 2 else 1
        return (value[:size].upper() if "^" in operator else value[:size].lower()) + value[size:]
    return value


def _substring(value: str, argument: str) -> str:
    bounds = re.fullmatch(r"(-?[0-9]{1,9})(?::([0-9]{1,9}))?", argument)
    if bounds is None:
        return value
    rest = value[int(bounds[1]) :]
    return rest[: int(bounds[2])] if bounds[2] else rest


def _replace(value: str, operator: str, argument: str) -> str:
    """The pattern is plain text."""
    old, *new = (re.sub(r"\\([/\\])", r"\1", part) for part in re.split(r"(?<!\\)/", argument, maxsplit=1))
    replacement = "".join(new)
    if operator == "/#":
        return replacement + value.removeprefix(old) if replacement and value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + replacement if replacement and value.endswith(old) else value
    return value.replace(old, replacement, -1 if operator == "//" else 1)


def _trim(value: str, operator: str, pattern: str) -> str:
    """Without the shortest start or end that matches; with a doubled operator, the longest."""
    sizes = range(1, len(value) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        if "#" in operator and fnmatchcase(value[:size], pattern):
            return value[size:]
        if "%" in operator and fnmatchcase(value[-size:], pattern):
            return value[:-size]
    return value
