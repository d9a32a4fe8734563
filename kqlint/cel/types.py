"""CEL's static types, and the inference that decides whether one fits another."""

from __future__ import annotations

import re
from typing import NamedTuple


class Type(NamedTuple):
    """A name such as `int` or `list`, with its parameters. A single capital letter starts the name of a variable."""

    name: str
    parameters: tuple[Type, ...] = ()
    fields: tuple[tuple[str, Type], ...] | None = None

    def __str__(self) -> str:
        name = "dyn" if self.is_variable else self.name
        return f"{name}({', '.join(map(str, self.parameters))})" if self.parameters else name

    @property
    def is_variable(self) -> bool:
        return self.name[0].isupper()

    @property
    def is_struct(self) -> bool:
        return self.name.startswith("struct ")

    @property
    def is_dynamic(self) -> bool:
        return self.name in ("dyn", "any")


DYN, ANY, NULL = Type("dyn"), Type("any"), Type("null")
BOOL, INT, STRING = Type("bool"), Type("int"), Type("string")

_NEVER_NULL = frozenset({"bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"})


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def map_of(key: Type, value: Type) -> Type:
    return Type("map", (key, value))


def optional_of(value: Type) -> Type:
    return Type("optional", (value,))


def struct(name: str) -> Type:
    """The type of `Object{...}` and the like, whose fields are not declared."""
    return Type(f"struct {name}")


def record(name: str, /, **fields: Type) -> Type:
    return Type(name, (), tuple(fields.items()))


def read_types(text: str) -> tuple[Type, ...]:
    """The types in a list such as `int, map(K, list(V))`."""
    levels: list[list[Type]] = [[]]
    for token in re.findall(r"\w+|[()]", text):
        if token == "(":
            levels.append([])
        elif token == ")":
            parameters = tuple(levels.pop())
            levels[-1][-1] = Type(levels[-1][-1].name, parameters)
        else:
            levels[-1].append(Type(token))
    return tuple(levels[0])


def more_general(first: Type, second: Type) -> Type:
    return first if _covers(first, second) else second


def _covers(first: Type, second: Type) -> bool:
    if first.is_dynamic or first.is_variable:
        return True
    return first.name == second.name and all(map(_covers, first.parameters, second.parameters))


class Inference:
    """What the type variables of one expression have turned out to be."""

    def __init__(self) -> None:
        self._bound: dict[str, Type] = {}
        self._made = 0

    def fresh(self, *types: Type) -> tuple[Type, ...]:
        """The types with their variables replaced by ones that nothing else uses."""
        self._made += 1
        return tuple(map(self._renamed, types))

    def _renamed(self, old: Type) -> Type:
        if old.is_variable:
            return Type(f"{old.name}{self._made}")
        return old._replace(parameters=tuple(map(self._renamed, old.parameters))) if old.parameters else old

    def resolve(self, given: Type, unbound: Type | None = None) -> Type:
        if given.name in self._bound:
            return self.resolve(self._bound[given.name], unbound)
        if given.parameters:
            return given._replace(parameters=tuple(self.resolve(inner, unbound) for inner in given.parameters))
        return unbound if unbound and given.is_variable else given

    def fit(self, given: tuple[Type, ...], wanted: tuple[Type, ...]) -> bool:
        """Whether each fits its counterpart. Variables are bound only if all do."""
        before = dict(self._bound)
        if len(given) == len(wanted) and all(map(self._fits, given, wanted)):
            return True
        self._bound = before
        return False

    def _fits(self, given: Type, wanted: Type) -> bool:
        if wanted.is_variable:
            if self._bind(wanted, given):
                return True
            if wanted.name in self._bound:
                return False
        if given.is_variable:
            return self._bind(given, wanted)
        if given.is_dynamic or wanted.is_dynamic:
            return True
        if NULL in (given, wanted):
            return not {given.name, wanted.name} & _NEVER_NULL
        return given.name == wanted.name and all(map(self._fits, given.parameters, wanted.parameters))

    def _bind(self, variable: Type, value: Type) -> bool:
        earlier = self._bound.get(variable.name)
        if value in (variable, earlier):
            return True
        if earlier:
            if not self._fits(value, earlier):
                return False
            value = more_general(value, earlier)
        if self._mentions(value, variable):
            return earlier is not None
        self._bound[variable.name] = value
        return True

    def _mentions(self, outer: Type, variable: Type) -> bool:
        inner = (self._bound[outer.name],) if outer.name in self._bound else outer.parameters
        return outer == variable or any(self._mentions(part, variable) for part in inner)
