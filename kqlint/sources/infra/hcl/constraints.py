"""A variable's type constraint: it converts the value, and fills in the defaults of `optional` attributes."""

from collections.abc import Mapping

from tree_sitter import Node

from kqlint.sources.infra.hcl.expressions import Evaluator
from kqlint.sources.infra.hcl.functions import as_set
from kqlint.sources.infra.hcl.syntax import children, of_type, text_of
from kqlint.sources.infra.values import Value, to_bool, to_number, to_string, unknown

_PRIMITIVES = {"string": to_string, "number": to_number, "bool": to_bool}


def converted(value: Value, constraint: Node, evaluator: Evaluator) -> Value:
    """Raises EvaluationError for a scalar that does not convert."""
    evaluator.spend(1)
    name, arguments = _constructor(constraint)
    if value.unknown or value.data is None:
        return value
    if name in _PRIMITIVES:
        data = _PRIMITIVES[name](value.data)
        return value if data is value.data else Value(data, value.place)
    if not arguments:
        return value
    if name in ("list", "set") and isinstance(value.data, list):
        items = [converted(item, arguments[0], evaluator) for item in value.data]
        result = Value(items, value.place, partial=value.partial)
        return as_set(result) if name == "set" else result
    if name == "map" and isinstance(value.data, Mapping):
        entries = {key: converted(item, arguments[0], evaluator) for key, item in value.data.items()}
        return Value(entries, value.place, partial=value.partial)
    if name == "object" and isinstance(value.data, Mapping):
        return _object(value, arguments[0], evaluator)
    return value


def _constructor(constraint: Node) -> tuple[str, list[Node]]:
    """`map(string)` is "map" with one argument."""
    call = children(constraint)[0]
    if call.type != "function_call":
        return text_of(call), []
    arguments = [each for holder in of_type(call, "function_arguments") for each in of_type(holder, "expression")]
    return text_of(children(call)[0]), arguments


def _object(value: Value, attributes: Node, evaluator: Evaluator) -> Value:
    entries = {}
    objects = [each for holder in of_type(attributes, "collection_value") for each in of_type(holder, "object")]
    for element in (element for each in objects for element in of_type(each, "object_elem")):
        key, constraint = of_type(element, "expression")
        name = text_of(key).strip('"')
        item = value.data.get(name) or (unknown(value.place) if value.partial else Value(None, value.place))
        wrapper, arguments = _constructor(constraint)
        if wrapper == "optional" and arguments:
            constraint = arguments[0]
            if item.data is None and len(arguments) > 1:
                item = evaluator.evaluate(arguments[1])
        entries[name] = converted(item, constraint, evaluator)
    return Value(entries, value.place)
