"""New values, written in the style of the text around them."""

import json
import re
from typing import Any

from kqlint.text.scalars import resolve
from kqlint.text.values import Placeholder

# No digit first, unless it is a quantity: other YAML readers take more such words for numbers or dates than kubectl.
_PLAIN = r"(?:[A-Za-z/]|[0-9]+(?:\.[0-9]+)?(?=[a-zA-Z]))(?:[\w./-])*"


def scalar_text(value: Any, quote: str = "") -> str:
    """In the given quotes if there are any; else plain where that reads back the same."""
    if isinstance(value, str) and quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, str) and not quote and (isinstance(value, Placeholder) or _is_plain(value)):
        return value
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.replace("\n", "").isprintable())


def _is_plain(text: str) -> bool:
    return re.fullmatch(_PLAIN, text) is not None and resolve(text) is text


def flow_text(value: Any, quote: str = "") -> str:
    """On one line. With double quotes it is JSON."""
    if isinstance(value, dict):
        entries = (f"{scalar_text(key, quote)}: {flow_text(item, quote)}" for key, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(flow_text(item, quote) for item in value) + "]"
    return scalar_text(value, quote)


def block_lines(key: str, value: Any, step: str) -> list[str]:
    """One entry in block style, with lists not indented, as kubectl writes them."""
    head = scalar_text(key) + ":"
    if not isinstance(value, dict | list) or not value:
        return [f"{head} {flow_text(value)}"]
    if isinstance(value, dict):
        return [head, *(step + line for line in _mapping_lines(value, step))]
    lines = [head]
    for item in value:
        first, *rest = _mapping_lines(item, step) if isinstance(item, dict) and item else [flow_text(item)]
        lines += [f"- {first}", *(f"  {line}" for line in rest)]
    return lines


def _mapping_lines(fields: dict[str, Any], step: str) -> list[str]:
    return [line for key, item in fields.items() for line in block_lines(key, item, step)]
