"""How a function is declared."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kqlint.cel.errors import EvalError
from kqlint.cel.types import Type, read_types
from kqlint.kube.target import Version

Function = Callable[..., Any]

_SIGNATURE = re.compile(r"(?:(.+) \.)?(\S+?)\((.*)\) -> (.+)")


class Overload(NamedTuple):
    """One form of a function. `since` is the first Kubernetes release that takes it in a new expression.

    `cost` gives the steps for a function whose work can be far more than reading its arguments.
    """

    name: str
    signature: str
    is_method: bool
    parameters: tuple[Type, ...]
    result: Type
    function: Function
    since: Version
    cost: Callable[..., int] | None

    def takes(self, kinds: tuple[str, ...]) -> bool:
        return len(kinds) == len(self.parameters) and all(
            wanted.name == kind or wanted.is_dynamic or wanted.is_variable
            for wanted, kind in zip(self.parameters, kinds, strict=True)
        )


def declare(
    functions: dict[str, Function], since: Version = (1, 0), cost: Callable[..., int] | None = None
) -> list[Overload]:
    """Signatures read `size(string) -> int` or, for a method, `list(A) .size() -> int`."""
    overloads = []
    for signature, function in functions.items():
        receiver, name, parameters, result = _SIGNATURE.findall(signature)[0]
        types = read_types(f"{receiver}, {parameters}")
        shown = signature.replace(" .", ".")
        overloads.append(Overload(name, shown, bool(receiver), types, read_types(result)[0], function, since, cost))
    return overloads


def succeeds(function: Function) -> Callable[..., bool]:
    """`isQuantity` from `quantity`, and the like."""

    def test(*arguments: Any) -> bool:
        try:
            function(*arguments)
        except EvalError:
            return False
        return True

    return test


def built_in(*_: Any) -> Any:
    """Stands for an operation that is declared for its types alone: the evaluator carries it out itself."""
    raise NotImplementedError
