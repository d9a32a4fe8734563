"""HCL's expressions: references, operators, conditionals, collections, `for` and calls."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol

from tree_sitter import Node

from kqlint.sources.infra.hcl import functions, templates
from kqlint.sources.infra.hcl.syntax import Attribute, children, of_type, text_of
from kqlint.sources.infra.places import ByteRange, InfraPlace, SourceText
from kqlint.sources.infra.values import EvaluationError, Value, to_bool, to_number, to_string, unknown
from kqlint.text.values import Placeholder

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_WRAPPERS = ("literal_value", "collection_value", "template_expr", "for_expr", "operation")
_REFERENCE = re.compile(r"[\w.-]{1,80}")


class HclEnvironment(Protocol):
    """What an expression can reach outside itself."""

    def lookup(self, name: str, place: InfraPlace) -> Value:
        """The first name of a reference, such as `var`."""

    def call(self, name: str, arguments: list[Value], place: InfraPlace) -> Value | None:
        """The result of a function that reads files; None for any other function."""

    def spend(self, steps: int) -> None:
        """Raises PastLimit once too much work has been done."""


class Evaluator:
    """Evaluates the expressions of one file. `names` are those bound by `for`, `for_each` and the like."""

    def __init__(self, source: SourceText, environment: HclEnvironment, names: Mapping[str, Value]) -> None:
        self.source = source
        self.environment = environment
        self.names = names

    def spend(self, steps: int) -> None:
        self.environment.spend(steps)

    def evaluate(self, node: Node) -> Value:
        """Raises EvaluationError where Terraform would report an error."""
        self.spend(1)
        kind = node.type
        if kind == "expression":
            return self._term(children(node))
        if kind in _WRAPPERS:
            return self.evaluate(children(node)[0])
        if kind not in _BY_NODE_TYPE:
            return unknown(self._place(node))
        return _BY_NODE_TYPE[kind](self, node)

    def iterate(self, loop: Node, collection: Value) -> Iterator[Evaluator]:
        """An evaluator for each turn of a `for`."""
        names = [text_of(name) for name in of_type(loop, "identifier")]
        for key, item in keyed_items(collection):
            bound = dict(zip(reversed(names), (item, key), strict=False))
            yield Evaluator(self.source, self.environment, {**self.names, **bound})

    def _place(self, node: Node) -> ByteRange:
        return ByteRange(self.source, node.start_byte, node.end_byte)

    def _place_of_result(self, node: Node, operands: list[Value]) -> InfraPlace:
        """`var.nodes * 2` was set where `var.nodes` was."""
        here = self._place(node)
        scalars = (each.place for each in operands if not isinstance(each.data, list | Mapping))
        return next((place for place in scalars if not here.holds(place)), here)

    def _term(self, parts: list[Node]) -> Value:
        """A value and the attributes, indexes and splats after it, which the grammar lists side by side."""
        parts = [part for part in parts if part.is_named]
        value = self._traverse(self.evaluate(parts[0]), parts[1:])
        if value.unknown and parts[0].type == "variable_expr" and not value.segments:
            written = self.source.data[parts[0].start_byte : parts[-1].end_byte].decode(errors="replace")
            if _REFERENCE.fullmatch(written):
                return value.as_scalar(Placeholder(f"${{{written}}}"))
        return value

    def _traverse(self, value: Value, steps: list[Node]) -> Value:
        for position, step in enumerate(steps):
            inner = [part for part in children(step) if part.is_named]
            if step.type == "get_attr":
                value = functions.item_at(value, Value(text_of(inner[0]), value.place))
            elif step.type == "index":
                value = functions.item_at(value, self._index(inner[0]))
            elif value.unknown:
                return unknown(value.place)
            else:
                each_steps = [part for part in children(inner[0]) if part.is_named]
                if inner[0].type == "full_splat":
                    return self._splat(value, each_steps + steps[position + 1 :])
                # After the older `.*`, a bracketed index applies to the whole list.
                end = next((n for n, each in enumerate(each_steps) if text_of(each)[:1] == "["), len(each_steps))
                value = self._traverse(self._splat(value, each_steps[:end]), each_steps[end:])
        return value

    def _splat(self, value: Value, steps: list[Node]) -> Value:
        if value.data is None:
            return Value([], value.place)
        if not isinstance(value.data, list):
            return Value([self._traverse(value, steps)], value.place)
        self.spend(len(value.data))
        return Value([self._traverse(item, steps) for item in value.data], value.place, partial=value.partial)

    def _index(self, node: Node) -> Value:
        if node.type == "legacy_index":
            return Value(to_number(text_of(node)[1:].strip()), self._place(node))
        return self.evaluate(of_type(node, "expression")[0])

    def _literal(self, node: Node) -> Value:
        words = {"true": True, "false": False, "null": None}
        text = text_of(node)
        return Value(words[text] if text in words else to_number(text), self._place(node))

    def _string(self, node: Node) -> Value:
        return templates.render(node, self, self._place(node))

    def _variable(self, node: Node) -> Value:
        name = text_of(node)
        return self.names[name] if name in self.names else self.environment.lookup(name, self._place(node))

    def _tuple(self, node: Node) -> Value:
        return Value([self.evaluate(item) for item in of_type(node, "expression")], self._place(node))

    def _object(self, node: Node) -> Value:
        entries = {}
        partial = False
        for element in of_type(node, "object_elem"):
            key_node, value_node = of_type(element, "expression")
            place = self._place(element)
            name = text_of(key_node)
            key = Value(name, place) if name.replace("-", "_").isidentifier() else self.evaluate(key_node)
            if key.unknown:
                partial = True
            else:
                entries[to_string(key.data)] = _widened(self.evaluate(value_node), value_node, place)
        return Value(entries, self._place(node), partial=partial)

    def _for(self, node: Node) -> Value:
        intro = of_type(node, "for_intro")[0]
        collection = self.evaluate(of_type(intro, "expression")[0])
        if collection.unknown:
            return unknown(self._place(node))
        conditions = [of_type(each, "expression")[0] for each in of_type(node, "for_cond")]
        expressions = of_type(node, "expression")
        rows = []
        partial = collection.partial
        for inner in self.iterate(intro, collection):
            wanted = [inner.evaluate(condition) for condition in conditions]
            if any(each.unknown for each in wanted):
                partial = True
            elif all(to_bool(each.data) for each in wanted):
                rows.append([inner.evaluate(expression) for expression in expressions])
        if node.type == "for_tuple_expr":
            return Value([row[0] for row in rows], self._place(node), partial=partial)
        groups: dict[str, list[Value]] = {}
        for key, item in rows:
            if key.unknown:
                partial = True
            else:
                groups.setdefault(to_string(key.data), []).append(item)
        if of_type(node, "ellipsis"):
            entries = {key: Value(items, items[0].place) for key, items in groups.items()}
        elif any(len(items) > 1 for items in groups.values()):
            raise EvaluationError("two items have the same key")
        else:
            entries = {key: items[0] for key, items in groups.items()}
        return Value(entries, self._place(node), partial=partial)

    def _conditional(self, node: Node) -> Value:
        *tests, last = _conditional_chain(node)
        for condition, result in zip(tests[::2], tests[1::2], strict=True):
            holds = self.evaluate(condition)
            if holds.unknown:
                return unknown(holds.place)
            if to_bool(holds.data):
                last = result
                break
        chosen, here = self.evaluate(last), self._place(node)
        # `var.spot ? "Spot" : "Regular"` was set where `var.spot` was.
        return chosen.at(holds.place) if here.holds(chosen.place) and not here.holds(holds.place) else chosen

    def _unary(self, node: Node) -> Value:
        sign, *parts = children(node)
        operand = self._term(parts)
        place = self._place_of_result(node, [operand])
        if operand.unknown:
            return unknown(place)
        return Value(not to_bool(operand.data) if sign.type == "!" else -to_number(operand.data), place)

    def _binary(self, node: Node) -> Value:
        parts = children(node)
        middle = next(index for index, part in enumerate(parts) if not part.is_named and part.type not in "()")
        sign = parts[middle].type
        left = self._term(parts[:middle])
        deciding = {"&&": False, "||": True}.get(sign)
        if deciding is not None and not left.unknown and to_bool(left.data) is deciding:
            return Value(deciding, left.place)
        right = self._term(parts[middle + 1 :])
        place = self._place_of_result(node, [left, right])
        if deciding is not None:
            if right.unknown or (left.unknown and to_bool(right.data) is not deciding):
                return unknown(place)
            return Value(to_bool(right.data), place)
        if sign in ("==", "!="):
            self.spend(left.size + right.size)
            same = functions.equal(left, right)
            return unknown(place) if same is None else Value(same == (sign == "=="), place)
        if left.unknown or right.unknown:
            return unknown(place)
        first, second = to_number(left.data), to_number(right.data)
        if sign in _COMPARISONS:
            return Value(_COMPARISONS[sign](first, second), place)
        if sign in "/%" and second == 0:
            return unknown(place)
        return Value(to_number(_ARITHMETIC[sign](first, second)), place)

    def _call(self, node: Node) -> Value:
        name = text_of(children(node)[0])
        lists = of_type(node, "function_arguments")
        expressions = of_type(lists[0], "expression") if lists else []
        if name in ("try", "can"):
            return self._attempt(name, expressions, self._place(node))
        arguments = [self.evaluate(expression) for expression in expressions]
        if lists and of_type(lists[0], "ellipsis"):
            spread = arguments.pop()
            arguments += [item for _, item in spread.entries()]
            if spread.incomplete:
                arguments.append(unknown(spread.place))
        place = self._place_of_result(node, arguments)
        result = self.environment.call(name, arguments, place) or functions.call(name, arguments, place)
        self.spend(0 if name == "lookup" else (result.size + sum(each.size for each in arguments)) // 8)
        return result

    def _attempt(self, name: str, expressions: list[Node], place: InfraPlace) -> Value:
        for expression in expressions:
            try:
                value = self.evaluate(expression)
            except EvaluationError:
                continue
            return value if name == "try" or value.unknown else Value(True, place)
        if name == "try":
            raise EvaluationError("no expression succeeded")
        return Value(False, place)


_BY_NODE_TYPE: dict[str, Callable[[Evaluator, Node], Value]] = {
    **dict.fromkeys(("numeric_lit", "bool_lit", "null_lit"), Evaluator._literal),
    **dict.fromkeys(("string_lit", "quoted_template", "heredoc_template"), Evaluator._string),
    **dict.fromkeys(("for_tuple_expr", "for_object_expr"), Evaluator._for),
    "variable_expr": Evaluator._variable,
    "tuple": Evaluator._tuple,
    "object": Evaluator._object,
    "conditional": Evaluator._conditional,
    "unary_operation": Evaluator._unary,
    "binary_operation": Evaluator._binary,
    "function_call": Evaluator._call,
}


def evaluate_attribute(attribute: Attribute, environment: HclEnvironment, names: Mapping[str, Value]) -> Value:
    """An expression that fails is unknown: to report it is Terraform's job."""
    try:
        value = Evaluator(attribute.place.source, environment, names).evaluate(attribute.expression)
    except EvaluationError:
        return unknown(attribute.place)
    return _widened(value, attribute.expression, attribute.place)


def keyed_items(collection: Value) -> list[tuple[Value, Value]]:
    """The keys and values that `for` and `for_each` go through, in Terraform's order."""
    if isinstance(collection.data, Mapping):
        return [(Value(key, collection.data[key].place), collection.data[key]) for key in sorted(collection.data)]
    if not isinstance(collection.data, list):
        raise EvaluationError("a collection is required")
    if collection.is_set:
        return [(item, item) for item in collection.data]
    if collection.partial:
        return [(unknown(item.place), item) for item in collection.data]
    return [(Value(index, item.place), item) for index, item in enumerate(collection.data)]


def _widened(value: Value, expression: Node, entry: ByteRange) -> Value:
    """A value that is written right here is shown together with its name. Any other is used here."""
    written_here = ByteRange(entry.source, expression.start_byte, expression.end_byte)
    if value.place == written_here:
        return value.at(entry)
    used = value.at(value.place)
    used.used_at = None if written_here.holds(value.place) else entry
    return used


def _conditional_chain(node: Node) -> list[Node]:
    """The operands of `a ? b : c ? d : e`, in order. The grammar groups them from the left, and HCL from the right."""
    first, then, last = of_type(node, "expression")
    head, tail = children(first)[0], children(last)[0]
    before = _conditional_chain(head) if head.type == "conditional" else [first]
    after = _conditional_chain(tail) if tail.type == "conditional" else [last]
    return [*before, then, *after]
