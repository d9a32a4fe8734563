"""Quoted strings, heredocs and template files, rendered so that each part can be traced back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from tree_sitter import Node

from kqlint.sources.infra.hcl.syntax import of_type, text_of
from kqlint.sources.infra.places import ByteRange, Segment, SourceText
from kqlint.sources.infra.values import Value, check_size, to_bool, to_string, unknown
from kqlint.text.values import Placeholder

_OPENING = ("template_if_intro", "template_for_start")
_CLOSING = ("template_if_end", "template_for_end")
_ELSE = "template_else_intro"
_INTERPOLATION = "template_interpolation"
_TAGS = (*_OPENING, *_CLOSING, _ELSE, _INTERPOLATION)
_ESCAPE = re.compile(r'\\(?:[nrt"\\]|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})')


class TemplateScope(Protocol):
    """What a template needs of the evaluator."""

    @property
    def source(self) -> SourceText: ...

    def evaluate(self, node: Node) -> Value: ...

    def iterate(self, loop: Node, collection: Value) -> Iterator[TemplateScope]: ...

    def spend(self, steps: int) -> None: ...


class _Token(NamedTuple):
    """A tag, or else literal text of at most a line, which begins at the byte `start`."""

    tag: Node | None
    text: str = ""
    start: int = 0


class _UnknownDirective(Exception):
    """Not even the shape of the text is known."""


def render(node: Node, scope: TemplateScope, place: ByteRange) -> Value:
    """A quoted string or a heredoc. One that is a single interpolation is that value, whatever its type."""
    if node.type != "heredoc_template":
        tokens = _tokens(node, scope.source, node.start_byte + 1, node.end_byte - 1)
        if len(tokens) == 1 and tokens[0].tag and tokens[0].tag.type == _INTERPOLATION:
            return _expression(tokens[0].tag, scope)
        return _rendered([token._replace(text=_unescaped(token.text)) for token in tokens], scope, place)
    data = scope.source.data
    start = data.index(b"\n", node.start_byte) + 1
    tokens = _tokens(node, scope.source, start, data.rindex(b"\n", 0, node.end_byte) + 1)
    return _rendered(_unindented(tokens) if data.startswith(b"<<-", node.start_byte) else tokens, scope, place)


def render_file(root: Node, scope: TemplateScope) -> Value:
    source = scope.source
    end = source.lead + len(source.text.encode())
    return _rendered(_tokens(root, source, source.lead, end), scope, ByteRange(source, source.lead, source.lead))


def _tags(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.type in _TAGS:
            yield child
        else:
            yield from _tags(child)


def _tokens(node: Node, source: SourceText, start: int, end: int) -> list[_Token]:
    """Literal text is taken from between the tags, as the grammar leaves white space out of its nodes."""
    tokens: list[_Token] = []
    for tag in _tags(node):
        written = tag.text or b""
        tag_start = tag.start_byte + len(written) - len(written.lstrip())
        tokens += _lines(source, start, tag_start)
        tokens.append(_Token(tag))
        start = tag.end_byte
    tokens += _lines(source, start, end)
    for index, token in enumerate(tokens):
        written_tag = text_of(token.tag).strip() if token.tag else ""
        if written_tag[2:3] == "~" and index > 0:
            tokens[index - 1] = tokens[index - 1]._replace(text=tokens[index - 1].text.rstrip())
        if written_tag.endswith("~}") and index + 1 < len(tokens):
            following = tokens[index + 1]
            tokens[index + 1] = _without_first(following, _indent(following.text))
    return tokens


def _lines(source: SourceText, start: int, end: int) -> Iterator[_Token]:
    for line in source.data[start:end].splitlines(keepends=True):
        yield _Token(None, line.decode(errors="replace").replace("$${", "${").replace("%%{", "%{"), start)
        start += len(line)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _without_first(token: _Token, count: int) -> _Token:
    return _Token(token.tag, token.text[count:], token.start + count)


def _unindented(tokens: list[_Token]) -> list[_Token]:
    """`<<-` removes the indent that all lines share. Blank lines do not count."""
    line_starts = [
        index
        for index, token in enumerate(tokens)
        if (index == 0 or tokens[index - 1].text.endswith("\n")) and not (token.text.isspace() and "\n" in token.text)
    ]
    shared = min((_indent(tokens[index].text) for index in line_starts), default=0)
    for index in line_starts:
        tokens[index] = _without_first(tokens[index], shared)
    return tokens


def _unescaped(text: str) -> str:
    unescaped = _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), text)
    return unescaped.encode(errors="replace").decode()  # half of a surrogate pair is no character


def _expression(tag: Node, scope: TemplateScope) -> Value:
    expressions = of_type(tag, "expression")
    if not expressions:
        return unknown(ByteRange(scope.source, tag.start_byte, tag.end_byte))
    return scope.evaluate(expressions[0])


def _rendered(tokens: list[_Token], scope: TemplateScope, place: ByteRange) -> Value:
    texts: list[str] = []
    segments: list[Segment] = []
    length = 0
    try:
        for text, parts in _pieces(tokens, scope):
            texts.append(text)
            segments += [part._replace(offset=part.offset + length) for part in parts]
            length += len(text)
            check_size(length // 16 + len(segments))
    except _UnknownDirective:
        return unknown(place)
    whole = "".join(texts)
    has_unknowns = Placeholder in map(type, texts)
    return Value(Placeholder(whole) if has_unknowns else whole, place, segments=tuple(segments))


def _pieces(tokens: list[_Token], scope: TemplateScope) -> Iterator[tuple[str, tuple[Segment, ...]]]:
    scope.spend(len(tokens))
    index = 0
    while index < len(tokens):
        tag, text, start = tokens[index]
        if tag is None:
            end = start + len(text.rstrip("\n").encode())
            yield text, (Segment(0, ByteRange(scope.source, start, end), True),)
        elif tag.type == _INTERPOLATION:
            value = _expression(tag, scope)
            place = ByteRange(scope.source, tag.start_byte, tag.end_byte) if value.unknown else value.place
            text = to_string(value.data)
            yield text, value.segments if value.segments and "\n" in text else (Segment(0, place, False),)
        else:
            middle, last = _extent(tokens, index)
            yield from _directive(tag, tokens[index + 1 : middle], tokens[middle + 1 : last], scope)
            index = last
        index += 1


def _extent(tokens: list[_Token], first: int) -> tuple[int, int]:
    """The indexes of a directive's `else` (or its end, if it has none) and of its end."""
    depth = 0
    middle = None
    for index in range(first, len(tokens)):
        tag = tokens[index].tag
        kind = tag.type if tag else ""
        depth += (kind in _OPENING) - (kind in _CLOSING)
        if kind == _ELSE and depth == 1:
            middle = index
        if depth == 0:
            return middle or index, index
    raise _UnknownDirective


def _directive(
    tag: Node, body: list[_Token], otherwise: list[_Token], scope: TemplateScope
) -> Iterator[tuple[str, tuple[Segment, ...]]]:
    subject = _expression(tag, scope)
    if subject.incomplete:
        raise _UnknownDirective
    if tag.type == "template_if_intro":
        yield from _pieces(body if to_bool(subject.data) else otherwise, scope)
    else:
        for inner in scope.iterate(tag, subject):
            yield from _pieces(body, inner)
