"""A module in Terraform's JSON syntax. JSON is an HCL expression as it stands, with its strings as templates."""

import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from kqlint.sources.infra.hcl.syntax import Attribute, Block, HclSyntaxError, children, of_type, parse_text, text_of
from kqlint.sources.infra.places import ByteRange, SourceText

_LABEL_COUNTS = {"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "dynamic": 1}
# Only a provider's schema tells blocks from objects. An object can stand for any block but these, which may be
# repeated or hold one that is.
_NESTED_BLOCKS = frozenset(
    {"cluster_autoscaling", "content", "dynamic", "guest_accelerator", "node_config", "node_pool", "resource_limits"}
    | {"set", "set_list", "set_sensitive", "tag", "taint"}
)
_INTERPOLATION = re.compile(r'\$\{(?:[^"{}\\\n]|\\"[^"\\\n]*\\")*\}')


def parse_json_file(file: str, text: str) -> Block:
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HclSyntaxError(file, getattr(error, "lineno", 1), "it is not valid JSON") from None
    source, root = parse_text(file, _INTERPOLATION.sub(_unescaped, text), "file = ", "\n")
    source = source._replace(text=text.replace("\r\n", "\n"))
    expression = children(children(children(root)[0])[0])[-1]
    blocks: list[Block] = []
    try:
        for name, value, place in _properties(expression, source):
            blocks += _blocks(name, (), value, place, is_resource=name in ("resource", "data"))
    except RecursionError:
        raise HclSyntaxError(file, 1, "it is nested too deeply") from None
    return Block("", (), {}, blocks, ByteRange(source, 0, 0))


def _unescaped(interpolation: re.Match[str]) -> str:
    """HCL has no backslash before a quote there. Spaces take their place, so that every offset stays."""
    return re.sub(r'\\"([^"\\]*)\\"', r' "\1" ', interpolation[0])


def _blocks(name: str, labels: tuple[str, ...], node: Node, place: ByteRange, *, is_resource: bool) -> Iterator[Block]:
    """An array stands for a block for each of its items."""
    for item in of_type(_unwrapped(node), "expression") if _unwrapped(node).type == "tuple" else [node]:
        properties = list(_properties(item, place.source))
        if len(labels) < _LABEL_COUNTS.get(name, 0):
            for label, value, at in properties:
                yield from _blocks(name, (*labels, label), value, at, is_resource=is_resource)
            continue
        block = Block(name, labels, {}, [], place)
        for key, value, at in properties:
            if is_resource and key in _NESTED_BLOCKS and _unwrapped(value).type in ("object", "tuple"):
                block.blocks.extend(_blocks(key, (), value, at, is_resource=True))
            elif (name, key) != ("variable", "type"):  # it is a string here, and no expression
                block.attributes[key] = Attribute(value, at)
        yield block


def _properties(node: Node, source: SourceText) -> Iterator[tuple[str, Node, ByteRange]]:
    for element in of_type(_unwrapped(node), "object_elem"):
        key, value = of_type(element, "expression")
        if text_of(key) != '"//"':
            yield text_of(key).strip('"'), value, ByteRange(source, element.start_byte, element.end_byte)


def _unwrapped(node: Node) -> Node:
    while node.type in ("expression", "collection_value"):
        node = children(node)[0]
    return node
