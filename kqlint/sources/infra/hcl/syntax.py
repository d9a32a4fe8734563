"""HCL text as blocks and attributes. Expressions stay tree-sitter's nodes until they are evaluated."""

from __future__ import annotations

from typing import NamedTuple

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

from kqlint.sources.infra.places import ByteRange, SourceText

MAX_HCL_BYTES = 2**20
_LANGUAGE = Language(tree_sitter_hcl.language())
_TEMPLATE_MARKER = "END_OF_KQLINT_TEMPLATE"


class HclSyntaxError(Exception):
    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause


class Attribute(NamedTuple):
    """`place` takes in the name and the expression."""

    expression: Node
    place: ByteRange


class Block(NamedTuple):
    """A whole file is a block with no type. `place` is the block's header."""

    type: str
    labels: tuple[str, ...]
    attributes: dict[str, Attribute]
    blocks: list[Block]
    place: ByteRange

    @property
    def name(self) -> str:
        """Its type, or the type of the blocks that a `dynamic` block makes."""
        return self.labels[0] if self.type == "dynamic" and self.labels else self.type

    def of_type(self, block_type: str) -> list[Block]:
        return [block for block in self.blocks if block.type == block_type]

    def literal(self, name: str) -> str:
        """An attribute that must be a constant, such as `source`, without its quotes. Empty if it is not set."""
        return text_of(self.attributes[name].expression).strip('"') if name in self.attributes else ""


def parse_file(file: str, text: str) -> Block:
    source, root = parse_text(file, text, "", "\n")
    try:
        return _block("", (), children(root), ByteRange(source, 0, 0))
    except RecursionError:
        raise HclSyntaxError(file, 1, "it is nested too deeply") from None


def parse_template(file: str, text: str) -> tuple[SourceText, Node]:
    """The grammar has no rule for a template file, so it is read as a heredoc."""
    source, root = parse_text(file, text, f"template = <<{_TEMPLATE_MARKER}\n", f"\n{_TEMPLATE_MARKER}\n")
    return source, root


def children(node: Node) -> list[Node]:
    return [child for child in node.children if child.type != "comment"]


def of_type(node: Node, node_type: str) -> list[Node]:
    return [child for child in node.children if child.type == node_type]


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def parse_text(file: str, text: str, before: str, after: str) -> tuple[SourceText, Node]:
    """The text is parsed with `before` and `after` around it."""
    text = text.replace("\r\n", "\n")
    source = SourceText(file, text, (before + text + after).encode(), len(before))
    if len(source.data) > MAX_HCL_BYTES:
        raise HclSyntaxError(file, 1, f"it is larger than {MAX_HCL_BYTES // 2**20} MiB")
    root = Parser(_LANGUAGE).parse(source.data).root_node
    if root.has_error:
        line = text.count("\n", 0, source.characters_before(_first_error(root).start_byte)) + 1
        raise HclSyntaxError(file, line, "it is not valid HCL")
    return source, root


def _first_error(node: Node) -> Node:
    while True:
        broken = [child for child in node.children if child.has_error]
        if not broken:
            return node
        node = broken[0]


def _block(block_type: str, labels: tuple[str, ...], parts: list[Node], place: ByteRange) -> Block:
    block = Block(block_type, labels, {}, [], place)
    for node in (node for body in parts if body.type == "body" for node in children(body)):
        inner = children(node)
        name = text_of(inner[0])
        if node.type == "attribute":
            block.attributes[name] = Attribute(inner[-1], ByteRange(place.source, node.start_byte, node.end_byte))
        else:
            header = [each for each in inner if each.type in ("identifier", "string_lit")]
            inner_labels = tuple(text_of(label).strip('"') for label in header[1:])
            inner_place = ByteRange(place.source, node.start_byte, header[-1].end_byte)
            block.blocks.append(_block(name, inner_labels, inner, inner_place))
    return block
