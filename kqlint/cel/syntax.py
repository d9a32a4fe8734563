"""An expression's syntax tree, from cel-python's parser.

That parser knows no `.?`, `[?` or trailing comma, and misreads some strings. So it is given a masked copy of the same
length, and whatever the mask hid is read from the original by its offset.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kqlint.cache.run import cached
from kqlint.cel.errors import CompileError
from kqlint.cel.library.catalog import FUNCTIONS
from kqlint.cel.library.core import TYPE_NAMES
from kqlint.cel.literals import QUOTED, RESERVED, number_value, quoted_value


class Expr(NamedTuple):
    """`form` is literal, name, select, has, call, method, macro, list, map, struct or maybe (a `?` entry).

    Operators are calls. A macro's `value` is its variables, and its first part is what they range over. A struct's
    `value` is the names of its fields.
    """

    form: str
    name: str = ""
    parts: tuple[Expr, ...] = ()
    value: Any = None

    def walk(self) -> Iterator[Expr]:
        yield self
        for part in self.parts:
            yield from part.walk()


# By name and number of arguments: how many of those are variables.
_MACROS = {
    **{(name, 2): 1 for name in ("all", "exists", "exists_one", "existsOne", "map", "filter", "sortBy")},
    **{(name, 2): 1 for name in ("optMap", "optFlatMap")},
    ("map", 3): 1,
    **{(name, 3): 2 for name in ("all", "exists", "exists_one", "existsOne")},
    **{(name, size): 2 for name in ("transformList", "transformMap", "transformMapEntry") for size in (3, 4)},
}
_OPERATORS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "in": "in"}
_OPERATORS |= {"add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "%"}
_PASSES_THROUGH = re.compile("expr|conditional.*|relation|addition|multiplication|unary|member|primary|paren_expr")
_LONGEST = 100_000


@lru_cache(maxsize=1024)
def parse(text: str) -> Expr:
    if len(text) > _LONGEST:
        raise CompileError(f"is longer than {_LONGEST} characters")
    return cached(_TreeReader(text).read, "cel", text)


class _TreeReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._optional: set[int] = set()

    def read(self) -> Expr:
        # Loading it takes longer than most runs, and an expression that is in the cache does without.
        from celpy.celparser import CELParseError, CELParser

        masked = re.sub(rf"//.*|{QUOTED}|['\"]", self._mask_text, self._text)
        masked = re.sub(r"([.\[{,]\s*)\?(\s*)", self._mask_question, masked)
        # The parser loses the position of a bool, so it is shown a name instead.
        masked = re.sub(r"\b(true|false)\b", lambda found: found[0].upper(), masked)
        masked = re.sub(r",(?=\s*[\]}])", " ", masked).replace("\n", " ")
        try:
            return self._node(CELParser().parse(masked))
        except CELParseError as problem:
            raise self._syntax_error(masked, problem.column or 1) from None

    def _mask_text(self, found: re.Match[str]) -> str:
        if found[0].startswith("//"):
            return " " * len(found[0])
        if len(found[0]) == 1:
            raise CompileError(f"has a string that never ends: {self._excerpt(found.start())}")
        return f'"{"_" * (len(found[0]) - 2)}"'

    def _mask_question(self, found: re.Match[str]) -> str:
        self._optional.add(found.end())
        return f"{found[1]} {found[2]}"

    def _excerpt(self, start: int) -> str:
        return f"`{' '.join(self._text[start : start + 24].split())}`"

    def _syntax_error(self, masked: str, column: int) -> CompileError:
        for opening, closing in ("()", "[]", "{}"):
            if masked.count(opening) > masked.count(closing):
                return CompileError(f"has a `{opening}` that is never closed")
        return CompileError(f"has a syntax error at {self._excerpt(column - 1)}")

    def _node(self, tree: Any) -> Expr:
        while len(tree.children) == 1 and _PASSES_THROUGH.fullmatch(tree.data):
            tree = tree.children[0]
        children = tree.children
        match tree.data:
            case "expr":
                return Expr("call", "?:", tuple(map(self._node, children)))
            case "conditionalor" | "conditionaland":
                return self._chain(tree)
            case "relation" | "addition" | "multiplication":
                operator = _OPERATORS[children[0].data.rpartition("_")[2]]
                return Expr("call", operator, (self._node(children[0].children[0]), self._node(children[1])))
            case "unary":
                return self._unary(tree)
            case "member_dot":
                optional = children[1].start_pos in self._optional
                select = Expr("select", self._field(children[1]), (self._node(children[0]),), optional)
                return Expr("name", _dotted(select)) if _dotted(select) in TYPE_NAMES else select
            case "member_object":
                return self._struct(tree)
            case "member_dot_arg" if children[1].start_pos not in self._optional:
                return _method(self._node(children[0]), self._field(children[1]), self._arguments(children[2:]))
            case "member_index":
                operator = "[?]" if children[1].meta.start_pos in self._optional else "[]"
                return Expr("call", operator, tuple(map(self._node, children)))
            case "ident" if self._written(children[0]) in ("true", "false"):
                return Expr("literal", value=self._written(children[0]) == "true")
            case "ident" | "dot_ident":
                return Expr("name", self._name(children[0]))
            case "ident_arg" | "dot_ident_arg":
                return _function(self._name(children[0]), self._arguments(children[1:]))
            case "list_lit" | "map_lit":
                entries = children[0].children if children else ()
                return Expr(tree.data.removesuffix("_lit"), "", tuple(map(self._entry, entries)))
            case "literal":
                return Expr("literal", value=self._literal(children[0]))
        raise CompileError(f"has a syntax error at {self._excerpt(tree.meta.start_pos)}")

    def _struct(self, tree: Any) -> Expr:
        name = _dotted(self._node(tree.children[0]))
        if not name:
            raise CompileError(f"has a syntax error at {self._excerpt(tree.meta.start_pos)}")
        entries = tree.children[1].children if len(tree.children) > 1 else []
        fields, values = [], []
        for token, value in zip(entries[::2], entries[1::2], strict=True):
            fields.append(self._field(token))
            node = self._node(value)
            values.append(Expr("maybe", "", (node,)) if token.start_pos in self._optional else node)
        return Expr("struct", name, tuple(values), tuple(fields))

    def _written(self, token: Any) -> str:
        return self._text[token.start_pos : token.end_pos]

    def _chain(self, tree: Any) -> Expr:
        """`a || b || c` as one call, so that a long chain is not a deep tree."""
        operands = []
        while len(tree.children) == 2:
            tree, last = tree.children
            operands.append(last)
        operator = "||" if tree.data == "conditionalor" else "&&"
        return Expr("call", operator, tuple(map(self._node, [tree, *reversed(operands)])))

    def _unary(self, tree: Any) -> Expr:
        sign, operand = tree.children
        if len(operand.children) == 2 and operand.children[0].data == sign.data:
            # The API server drops a doubled sign before it looks at types.
            return self._node(operand.children[1])
        return Expr("call", "!" if sign.data == "unary_not" else "-", (self._node(operand),))

    def _entry(self, tree: Any) -> Expr:
        node = self._node(tree)
        return Expr("maybe", "", (node,)) if tree.meta.start_pos in self._optional else node

    def _arguments(self, lists: list[Any]) -> tuple[Expr, ...]:
        return tuple(map(self._node, lists[0].children)) if lists else ()

    def _field(self, token: Any) -> str:
        name = self._written(token)
        if name in ("in", "null", "true", "false"):
            raise CompileError(f"uses the keyword `{name}` as a field", f"write ['{name}'] instead")
        return name

    def _name(self, token: Any) -> str:
        if token in RESERVED:
            raise CompileError(f"uses the reserved word `{token}` as a name")
        return str(token)

    def _literal(self, token: Any) -> Any:
        if token.type == "NULL_LIT":
            return None
        written = self._written(token)
        return quoted_value(written) if token.endswith('"') else number_value(written, token.type)


def _dotted(node: Expr) -> str:
    """`a.b.c` for a name and its plain selections, else ""."""
    if node.form == "name":
        return node.name
    start = _dotted(node.parts[0]) if node.form == "select" and not node.value else ""
    return f"{start}.{node.name}" if start else ""


def _function(name: str, arguments: tuple[Expr, ...]) -> Expr:
    if name != "has" or len(arguments) != 1:
        return Expr("call", name, arguments)
    if arguments[0].form != "select" or arguments[0].value:
        raise CompileError("gives has() something other than a field", "for a key of a map, write 'key' in map")
    return arguments[0]._replace(form="has")


def _method(target: Expr, name: str, arguments: tuple[Expr, ...]) -> Expr:
    qualified = f"{target.name}.{name}" if target.form == "name" else ""
    if qualified in FUNCTIONS:
        return Expr("call", qualified, arguments)
    if qualified == "cel.bind" and len(arguments) == 3:
        return Expr("macro", qualified, arguments[1:], _variables(qualified, arguments[:1]))
    if count := _MACROS.get((name, len(arguments))):
        return Expr("macro", name, (target, *arguments[count:]), _variables(name, arguments[:count]))
    return Expr("method", name, (target, *arguments))


def _variables(macro: str, arguments: tuple[Expr, ...]) -> tuple[str, ...]:
    names = tuple(argument.name for argument in arguments if argument.form == "name")
    if len(set(names)) != len(arguments):
        raise CompileError(
            f"does not start {macro}() with {'a name' if len(arguments) == 1 else 'two different names'}"
        )
    return names
