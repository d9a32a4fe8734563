"""Proves that edited text holds the intended data: kqlint's reader reads all of it, and ruamel.yaml what changed."""

import json
import re
from functools import lru_cache
from typing import Any

from kqlint.text.build import AliasBudget, Builder
from kqlint.text.logic import settle_logic
from kqlint.text.masks import mask, unmasked
from kqlint.text.problems import SyntaxFault
from kqlint.text.read import Document, read_documents

_REFUSED = object()


def holds(old: str, new: str, intended: Any, masked: bool) -> bool:
    """Whether `new`, which was made from the document `old`, reads as `intended`."""
    if not reads_as(new, intended):
        return False
    if masked:
        return _template_holds(old, new, intended)
    if _json(old) is not _REFUSED:
        return bool(_json(new) == intended)
    return _changed_entries_hold(old, new, intended) or bool(_second_reading(new) == intended)


def reads_as(text: str, intended: Any) -> bool:
    found = read_documents(text, templated=True, every_branch=True)
    return len(found) == 1 and isinstance(found[0], Document) and found[0].data == intended


def _template_holds(old: str, new: str, intended: Any) -> bool:
    before, after = mask(old, every_branch=True), mask(new, every_branch=True)
    data = _second_reading(after.source)
    if data is _REFUSED or [each.inserts for each in before.logic] != [each.inserts for each in after.logic]:
        return False
    settle_logic(new, after, data)
    return bool(data == intended)


def _json(text: str) -> Any:
    """JSON has a reader of its own, which also shows that it is still JSON."""
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else _REFUSED
    except ValueError:
        return _REFUSED


def _changed_entries_hold(old: str, new: str, intended: Any) -> bool:
    """True if the block entries that changed read as intended. False means that the whole text must be read.

    This exists because ruamel.yaml is slow.
    """
    if not isinstance(intended, dict) or "&" in new:
        return False
    before, after = _entries(old), _entries(new)
    if len(after) != len(intended):
        return False
    for head, body in after.items():
        if before.get(head) == body:
            continue
        key = re.fullmatch(r" *(\w+):\r?", head)
        if key and head in before and _changed_entries_hold(before[head], body, intended.get(key[1])):
            continue
        read = _second_reading_of_entry(f"{head}\n{body}")
        if not isinstance(read, dict) or len(read) != 1 or any(intended.get(k, _REFUSED) != read[k] for k in read):
            return False
    return True


def _entries(text: str) -> dict[str, str]:
    """The first line of each entry of a block mapping, with the lines below it."""
    first = re.search(r"(?m)^( *)[^\s#]", text)
    if first is None:
        return {}
    parts = re.split(rf"\n({first[1]}[^\s#-].*)", "\n" + text.removesuffix("\n"))
    return {head: body[1:] + "\n" if body else "" for head, body in zip(parts[1::2], parts[2::2], strict=True)}


def _second_reading(text: str) -> Any:
    """ruamel.yaml's parser, with scalars resolved as kubectl resolves them."""
    # Slow to import, and not needed by a run that finds nothing to edit.
    from ruamel.yaml import YAML, error

    try:
        events = YAML(typ="safe", pure=True).parse(text.removesuffix("\n") + "\n")
        return Builder(events, unmasked, AliasBudget(len(text))).build()[0]
    except (error.YAMLError, SyntaxFault):
        return _REFUSED


_second_reading_of_entry = lru_cache(maxsize=4096)(_second_reading)
