"""One line of the plain YAML that nearly all manifests are written in. Anything else raises NotPlain."""

import re
from collections.abc import Callable
from typing import Any

from kqlint.text.scalars import is_finite, resolve, through_json

Mark = Callable[[str], str]

# What a line's value is.
SCALAR, OPEN, FLAT, NESTED, UNFINISHED, UNKNOWN = range(6)
BLANK = -1

# (level, level of the mapping that starts after a dash or 0, key or None, value, what the value is)
Line = tuple[int, int, str | None, Any, int]

_INDICATORS = "-?:,[]{}#&*!|>'\"%@` "
_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"\\]|\\["\\nt])*\""""
_FLOW_TOKEN = rf" *({_QUOTED}|: |[^ ,\[\]{{}}:#?](?:[^,\[\]{{}}:#?]|:(?=[\w/]))*|#.*|.)"
# Too long to be `false` or `null`, and with nothing that YAML or a template gives a meaning.
_is_simple_string = re.compile(r"[a-zA-Z][a-zA-Z0-9./:@=-]{4,}[a-zA-Z0-9]").fullmatch
_MAX_KEY = 500
_MAX_FLOW_DEPTH = 20


class NotPlain(Exception):
    """The text needs the full parser, which also says what is wrong with it, if anything is."""


class Lines(dict[str, Line]):
    """Parsed lines by their text. Manifests repeat most of theirs.

    A mapping's level is twice the column of its keys and a list's is one more than twice the column of its dashes,
    so a list that is not indented under its key still ranks below it.
    """

    def __init__(self, mark: Mark) -> None:
        self.mark = mark
        self._starts: dict[str, tuple[int, int, str]] = {}

    def __missing__(self, text: str) -> Line:
        if not text.isprintable():
            raise NotPlain
        if len(self) > 50_000:
            self.clear()
            self._starts.clear()
        # A new line is nearly always a known key with a new name, image or address as its value.
        start, _, value = text.partition(": ")
        if start in self._starts and _is_simple_string(value):
            line: Line = (*self._starts[start], value, SCALAR)
        else:
            line = _parse_line(text, self.mark)
            if line[2] and line[3] == value and line[4] == SCALAR and start.endswith(line[2]):
                self._starts[start] = line[0], line[1], line[2]
        self[text] = line
        return line


def _parse_line(text: str, mark: Mark) -> Line:
    rest = text.lstrip(" ")
    if not rest or rest[0] == "#":
        return BLANK, 0, None, None, SCALAR
    level = 2 * (len(text) - len(rest))
    dash = rest[0] == "-" and rest[1:2] in ("", " ")
    if dash:
        rest = rest[1:].lstrip(" ")
    key, written = split_key(rest)
    if key is None and not dash:
        return level, 0, None, None, UNKNOWN
    inner = 2 * (len(text) - len(rest)) if dash and key is not None else 0
    if not written or written[0] == "#":
        value, shape = None, OPEN
    else:
        try:
            value = parse_value(written, mark)
            shape = _shape(value)
        except NotPlain:
            value, shape = written, UNFINISHED
    return level + dash, inner, key and mark(key), value, shape


def split_key(text: str) -> tuple[str | None, str]:
    """The string key that the text starts with, if any, and the rest."""
    if text[:1] in _INDICATORS:
        quoted = re.match(_QUOTED, text)
        if quoted and quoted.end() < _MAX_KEY and text[quoted.end() : quoted.end() + 2] in (":", ": "):
            return _unquote(quoted[0]), text[quoted.end() + 1 :].lstrip(" ")
        return None, text
    key, colon, rest = (text + " ").partition(": ")
    if not colon or " #" in key or key[-1] == " " or not _is_plain_key(key):
        return None, text
    return key, rest[:-1].lstrip(" ")


def parse_value(text: str, mark: Mark) -> Any:
    """A scalar or flow collection that ends on its line."""
    if text[0] in "[{":
        tokens = re.findall(_FLOW_TOKEN, text.rstrip(" "))
        if tokens[-1][0] == "#" and text.rstrip(" ").endswith(" " + tokens[-1]):
            tokens.pop()
        tokens.reverse()
        try:
            value = _flow_value(tokens, mark, 0)
        except IndexError:
            raise NotPlain from None
        if tokens:
            raise NotPlain
        return value
    if text[0] in "'\"":
        quoted = re.match(_QUOTED, text)
        if not quoted or text[quoted.end() :].partition(" #")[0].strip(" "):
            raise NotPlain
        return mark(_unquote(quoted[0]))
    text = text.partition(" #")[0].rstrip(" ")
    if ": " in text or text[-1] == ":":
        raise NotPlain
    return _plain_scalar(text, mark)


def _is_plain_key(key: str) -> bool:
    return len(key) < _MAX_KEY and key != "<<" and resolve(key) is key and not key.startswith("...")


def _shape(value: Any) -> int:
    if type(value) is not dict and type(value) is not list:
        return SCALAR
    items = value.values() if type(value) is dict else value
    return NESTED if any(type(item) in (dict, list) for item in items) else FLAT


def _plain_scalar(text: str, mark: Mark) -> Any:
    if text[0] in _INDICATORS and (text[0] != "-" or text[1:2] in ("", " ")):
        raise NotPlain
    value = resolve(text)
    if value is text:
        return mark(text)
    if type(value) is float:
        if not is_finite(value):
            raise NotPlain
        return through_json(value)
    return value


def _unquote(text: str) -> str:
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    if "\\" not in text:
        return text[1:-1]
    return text[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")


def _flow_value(tokens: list[str], mark: Mark, depth: int) -> Any:
    """Takes one value off the end of the reversed tokens."""
    token = tokens.pop()
    if token not in ("[", "{"):
        return mark(_unquote(token)) if _is_quoted(token) else _plain_scalar(token.rstrip(" "), mark)
    if depth > _MAX_FLOW_DEPTH:
        raise NotPlain
    closer = "]" if token == "[" else "}"
    items: Any = [] if token == "[" else {}
    while tokens[-1] != closer:
        if token == "[":
            items.append(_flow_value(tokens, mark, depth + 1))
        else:
            name, colon = tokens.pop(), tokens.pop()
            key, rest = split_key(name + colon)
            if key is None or rest or key in items or (colon == ":" and not _is_quoted(name)):
                raise NotPlain
            items[mark(key)] = _flow_value(tokens, mark, depth + 1)
        if tokens[-1] != closer and tokens.pop() != ",":
            raise NotPlain
    tokens.pop()
    return items


def _is_quoted(token: str) -> bool:
    quoted = re.match(_QUOTED, token)
    return quoted is not None and quoted.end() == len(token)
