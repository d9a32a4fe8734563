"""One pass over an object that checks it against its schema and returns a copy that is safe to read.

In the copy every value has its schema's type, every required field and default is there, and no null is left.
An unusable value is left out or, where the schema requires one, replaced by a blank such as "" or 0.
Free-form parts, which have no schema, are shared with the input.
"""

from typing import Any, Literal, NamedTuple

from kqlint.kube.quantity import parse_quantity
from kqlint.kube.schema.bounds import broken_bounds, has_format, is_spelt_for_crd
from kqlint.kube.schema.files import SchemaNode
from kqlint.text.values import Fields, KeyPath, Placeholder

# How the server reads the object. `struct`: it decodes a built-in kind into Go structs. `schema`: it holds a custom
# resource to its CRD. `rewritten`: a webhook first writes the resource back from structs, which mends some things.
Reading = Literal["struct", "schema", "rewritten"]

# A path as nested (parent, step) pairs, which cost less to build than a flat tuple.
Trail = tuple[Any, ...]

_GONE = object()
_LARGEST_INTEGER = {"int32": 2**31}


class SchemaFault(NamedTuple):
    """`keyword` is the JSON Schema keyword that is broken. For `unknown` and `required`, `node` is the parent's."""

    keyword: str
    path: KeyPath
    node: SchemaNode
    found: Any = None


class Walk:
    """What a walk has found. `unknown_paths` are where placeholders were left out; `pod_specs` are all that it met."""

    __slots__ = ("faults", "pod_specs", "reading", "unknown_paths")

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.faults: list[SchemaFault] = []
        self.unknown_paths: list[KeyPath] = []
        self.pod_specs: list[tuple[Fields, Trail]] = []

    def mapping(self, written: Fields, node: SchemaNode, trail: Trail) -> Fields:
        value = dict(written)
        fields, values = node.fields, node.values
        gone = []
        for key, item in written.items():
            child = values or (fields[key] if key in fields else node.field(key))
            kind = type(item)
            if child is None:
                self._unknown(key, value, node, trail)
                gone.append(key)
            elif kind is child.plain:
                pass
            elif kind is child.container:
                if kind is dict:
                    value[key] = self.mapping(item, child, (trail, key))
                else:
                    value[key] = self._list(item, child, (trail, key))
            elif kind is int and 0 <= item < child.largest:
                pass
            elif item is None or (item := self._scalar(item, child, (trail, key))) is _GONE:
                gone.append(key)
            else:
                value[key] = item
        if gone:
            self._take_out(value, gone, node)
        for name in node.defaults:
            if name not in value:
                value[name] = _default(node, name)
        for name in node.required:
            if name not in value:
                self._missing(value, name, node, trail)
        # A mapping that holds nothing but placeholders is not empty.
        if node.bounded and (value or not gone or not self.unknown_paths):
            self._bounds(value, node, trail)
        if node.name == "PodSpec":
            self.pod_specs.append((value, trail))
        return value

    def _list(self, written: list[Any], node: SchemaNode, trail: Trail) -> list[Any]:
        value, child = list(written), node.values
        if child is None:
            return value
        before = len(self.faults) + len(self.unknown_paths) if node.bounded else 0
        for index, item in enumerate(written):
            kind = type(item)
            if kind is child.plain:
                continue
            if item is None and self.reading != "schema":
                item = value[index] = {} if child.container is dict else blank(child)
                kind = type(item)
            if kind is dict is child.container:
                value[index] = self.mapping(item, child, (trail, index))
            elif kind is child.container:
                value[index] = self._list(item, child, (trail, index))
            elif (item := self._scalar(item, child, (trail, index))) is _GONE:
                value[index] = blank(child)
            else:
                value[index] = item
        if node.bounded:
            # Blanks are all alike, so a list that may hold some is not searched for repeats.
            self._bounds(value, node, trail, repeats=before == len(self.faults) + len(self.unknown_paths))
        return value

    def _scalar(self, value: Any, node: SchemaNode, trail: Trail) -> Any:
        """The value to keep, or _GONE. A mapping or list where the schema has none is refused here too."""
        kind = type(value)
        if not node.types or (kind is Placeholder and str in node.types):
            return value
        if kind is Placeholder:
            self.unknown_paths.append(flat(trail))
            return _GONE
        if kind is float and value.is_integer() and abs(value) < 2**63 and int in node.types:
            value, kind = int(value), int
        if node.format == "quantity" and kind in (str, int, float):
            return self._quantity(value, node, trail)
        if kind not in node.types:
            return self._refuse("type", trail, node, value)
        if kind is int and float not in node.types:
            largest = _LARGEST_INTEGER.get(node.format, 2**63)
            if not -largest <= value < largest:
                return self._refuse("format", trail, node, value)
        if kind is str and node.format and not has_format(value, node.format):
            return self._refuse("format", trail, node, value)
        if node.bounded and self._bounds(value, node, trail) and "enum" in node.schema:
            return _GONE
        return value

    def _quantity(self, value: str | int | float, node: SchemaNode, trail: Trail) -> Any:
        if parse_quantity(value) is None:
            return self._refuse("quantity", trail, node, value)
        if self.reading == "schema":
            is_text = isinstance(value, str)
            if not (is_spelt_for_crd(str(value)) if is_text else type(value) is int):
                self.faults.append(SchemaFault("quantity" if is_text else "decimal", flat(trail), node, value))
        return value

    def _bounds(self, value: Any, node: SchemaNode, trail: Trail, repeats: bool = True) -> bool:
        broken = False
        for keyword, within, found in broken_bounds(value, node.schema):
            if repeats or keyword != "unique":
                self.faults.append(SchemaFault(keyword, flat(trail) + within, node, found))
                broken = True
        return broken

    def _refuse(self, keyword: str, trail: Trail, node: SchemaNode, found: Any) -> object:
        self.faults.append(SchemaFault(keyword, flat(trail), node, found))
        return _GONE

    def _unknown(self, key: str, holder: Fields, node: SchemaNode, trail: Trail) -> None:
        if type(key) is Placeholder:
            # It may stand for any field that is not written, or for none: those names are placeholders too.
            unwritten = (name for name in node.properties if name not in holder)
            self.unknown_paths += (flat((trail, Placeholder(name))) for name in (key, *unwritten))
        elif holder[key] is not None or key != "creationTimestamp":
            self._refuse("unknown", (trail, key), node, holder[key])

    def _take_out(self, value: Fields, keys: list[str], node: SchemaNode) -> None:
        for key in keys:
            # A required field that was written, but is unusable, is not also missing.
            if value.pop(key) is not None and key in node.required and key not in node.defaults:
                value[key] = blank(node.fields[key])

    def _missing(self, value: Fields, name: str, node: SchemaNode, trail: Trail) -> None:
        child = node.field(name)
        zero = value[name] = blank(child) if child else ""
        if zero == "" and flat((trail, name)) in self.unknown_paths:
            value[name] = Placeholder(f"<{name}>")
        written_as_zero = self.reading == "rewritten" and child and not child.bounded and type(zero) in (str, int)
        if not written_as_zero:
            self._refuse("required", (trail, name), node, None)


def flat(trail: Trail) -> KeyPath:
    steps = []
    while trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))


def trail_of(path: KeyPath) -> Trail:
    trail: Trail = ()
    for step in path:
        trail = (trail, step)
    return trail


def blank(node: SchemaNode) -> Any:
    """The emptiest value that has the node's type."""
    if node.container is dict:
        return Walk("struct").mapping({}, node, ())
    if "enum" in node.schema:
        return node.schema["enum"][0]
    if node.format == "quantity":
        return "0"
    return node.types[0]() if node.types else {}


def _default(parent: SchemaNode, name: str) -> Any:
    default = parent.defaults[name]
    if type(default) is list:
        return list(default)
    child = parent.field(name) if type(default) is dict else None
    if child is None:
        return default
    return Walk("struct").mapping(default, child, ())
