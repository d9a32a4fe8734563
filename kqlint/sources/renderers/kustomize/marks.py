"""Marking the documents of a scratch copy.

A mark is a top-level field that kustomize carries along like any other. So each built object says which document it
came from and which patches reached it, and nothing here has to repeat kustomize's matching.
"""

import json
import re
from functools import cache
from typing import Any

import yaml

from kqlint.sources.renderers.kustomize.parts import Part, Parts

MARK = "kqlint-mark-"

_MARK_LINE = re.compile(rf"\n *{MARK}(\d+): .*")
_UNNUMBERED = f"{MARK}unnumbered"
_BLOCK_MAPPING = re.compile(r"(?: *(?:#[^\n]*)?\n)*[A-Za-z]+:\s")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def marked_text(part: Part, number: int, parts: Parts) -> str:
    """The document, with the mark that has this number."""
    if part.mark not in parts.marked_texts:
        parts.marked_texts[part.mark] = _block_with_mark(part) or _with_mark(_as_written(part))
    return parts.marked_texts[part.mark].replace(_UNNUMBERED, f"{MARK}{number}")


def without_marks(built: str) -> tuple[str, list[str]]:
    """A document of kustomize's output, and the numbers of the marks that were on it."""
    pieces = _MARK_LINE.split("\n" + built)
    return "".join(pieces[::2])[1:], pieces[1::2]


def _block_with_mark(part: Part) -> str:
    """Most documents are a block mapping in the first column, and need only one more line. "" for any other."""
    if part.written is None or part.written.prefix or not isinstance(part.data, dict):
        return ""
    document = part.written.document
    text = part.written.text[document.start : document.end]
    if document.duplicates or document.masked or not _BLOCK_MAPPING.match(text) or not text.endswith("\n"):
        return ""
    return "" if "\n..." in text else f"{_UNNUMBERED}: 1\n{text}"


def _as_written(part: Part) -> yaml.Node:
    """Scalars keep their spelling, since kustomize takes `yes` for a string where kubectl does not."""
    if part.written is None:
        return _node(part.data)
    document = part.written.document
    text = part.written.text[document.start : document.end]
    if not (part.written.prefix or document.duplicates or document.masked):
        try:
            node = yaml.compose(text, _LOADER)
            if isinstance(node, yaml.CollectionNode):
                return node
        except yaml.YAMLError:
            pass
    return _node(part.data)


def _node(data: Any) -> yaml.Node:
    node = yaml.compose(yaml.dump(json.loads(json.dumps(data)), Dumper=_DUMPER, sort_keys=False), _LOADER)
    assert node is not None
    return node


@cache
def _mark_node(is_json_patch: bool) -> yaml.Node:
    return _node([{"op": "add", "path": f"/{_UNNUMBERED}", "value": 1}] if is_json_patch else {_UNNUMBERED: 1})


def _with_mark(node: yaml.Node) -> str:
    assert isinstance(node, yaml.CollectionNode)
    node.value += _mark_node(isinstance(node, yaml.SequenceNode)).value
    node.flow_style = False
    return str(yaml.serialize(node, Dumper=_DUMPER, allow_unicode=True, width=2**20))
