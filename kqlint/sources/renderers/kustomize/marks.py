"""Marking the documents of a scratch copy.

A mark is a top-level field that kustomize carries along like any other. So each built object says which document it
came from and which patches reached it, and nothing here has to repeat kustomize's matching.
"""

import json
import re
from typing import Any

import yaml

from kqlint.sources.renderers.kustomize.parts import Part, Parts

MARK = "kqlint-mark-"
MARK_LINE = re.compile(rf"(?m)^ *{MARK}(\d+): .*\n")

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def marked_text(part: Part, parts: Parts) -> str:
    if part.mark not in parts.marked_texts:
        parts.marked_texts[part.mark] = _with_mark(_as_written(part), f"{MARK}{part.mark}")
    return parts.marked_texts[part.mark]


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


def _with_mark(node: yaml.Node, mark: str) -> str:
    assert isinstance(node, yaml.CollectionNode)
    is_json_patch = isinstance(node, yaml.SequenceNode)
    node.value += _node([{"op": "add", "path": f"/{mark}", "value": 1}] if is_json_patch else {mark: 1}).value
    node.flow_style = False
    return str(yaml.serialize(node, Dumper=_DUMPER, allow_unicode=True, width=2**20))
