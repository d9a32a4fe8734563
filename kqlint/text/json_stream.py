"""JSON objects, one after another."""

import json
import re
from typing import Any, NoReturn

from kqlint.text.document import Document
from kqlint.text.placeholders import marked
from kqlint.text.problems import MAX_DEPTH, SyntaxFault, too_deep
from kqlint.text.scalars import is_finite, through_json
from kqlint.text.values import Fields


class DuplicateKey(Exception):
    """Only the full parser can say where."""


def read_json(text: str, templated: bool) -> tuple[list[Document], SyntaxFault | None]:
    """The objects up to the first fault. One with a key written twice has no data, and is left to the full parser."""
    careful = json.JSONDecoder(object_pairs_hook=_object, parse_float=_decimal, parse_constant=_refuse)
    needs_care = "\\ud" in text.lower() or (templated and re.search(r"[$<]|__|\{[{%]|%\{", text))
    documents: list[Document] = []
    end = counted = 0
    line = 1
    while found := re.compile(r"\S").search(text, end):
        start = found.start()
        line += text.count("\n", counted, start)
        counted = start
        try:
            try:
                data, end = careful.raw_decode(text, start)
            except DuplicateKey:
                data, end = None, json.JSONDecoder().raw_decode(text, start)[1]
            _check_depth(data)
        except RecursionError:
            return documents, too_deep(start)
        except ValueError as error:
            return documents, _describe(text, getattr(error, "pos", start))
        documents.append(Document(_cleaned(data, templated) if needs_care else data, line, start, end, line))
    return documents, None


def _object(pairs: list[tuple[str, Any]]) -> Fields:
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise DuplicateKey
    return fields


def _decimal(text: str) -> int | float:
    number = float(text)
    return through_json(number) if is_finite(number) else _refuse(text)


def _refuse(text: str) -> NoReturn:
    raise ValueError(text)


def _check_depth(data: Any) -> None:
    level = [data] if type(data) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        values = (node.values() if type(node) is dict else node for node in level)
        level = [item for items in values for item in items if type(item) is dict or type(item) is list]
        if not level:
            return
    raise RecursionError


def _cleaned(value: Any, templated: bool) -> Any:
    """With placeholders marked, and no half of a surrogate pair, which could not be printed."""
    if type(value) is dict:
        return {_cleaned(key, templated): _cleaned(item, templated) for key, item in value.items()}
    if type(value) is list:
        return [_cleaned(item, templated) for item in value]
    if type(value) is not str:
        return value
    text = value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return marked(text) if templated else text


def _describe(text: str, offset: int) -> SyntaxFault:
    if not text[offset:].strip():
        return SyntaxFault("the JSON ends before its last bracket is closed", "add what is missing at the end", offset)
    help = "look for a missing comma, quote or bracket here or just above"
    return SyntaxFault("this is not valid JSON", help, offset)
