"""Quantities and semantic versions."""

import re
from typing import Any

from kqlint.cel.errors import EvalError
from kqlint.cel.library.registry import Function, declare, succeeds
from kqlint.cel.values import LARGEST_INT, Wrapped
from kqlint.kube.quantity import ONE, parse_quantity

_NUMBER = "0|[1-9][0-9]{0,18}"
_SEMVER = rf"({_NUMBER})\.({_NUMBER})\.({_NUMBER})(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"


class Quantity(Wrapped):
    """Billionths. The cluster calls one that is written with a fraction or in thousandths no integer, even `2000m`."""

    kind = "quantity"

    def __init__(self, value: int, fractional: bool = False) -> None:
        self.value = value
        self.fractional = fractional or value % ONE != 0 or abs(value) > LARGEST_INT * ONE


class Semver(Wrapped):
    """A tuple that sorts by precedence: major, minor, patch, whether it is a release, then the pre-release's parts."""

    kind = "semver"


def _quantity(text: str) -> Quantity:
    amount = parse_quantity(text) if text == text.strip() else None
    if amount is None:
        raise EvalError(f"{text!r} is no quantity")
    decimals, suffix = re.findall(r"^[+-]?[0-9]*\.?([0-9]*)(.*)", text)[0]
    power = 0 if suffix.endswith("i") else len(str(parse_quantity(f"1{suffix}"))) - len(str(ONE))
    return Quantity(amount, len(decimals) > power)


def _integer(amount: Quantity) -> int:
    if amount.fractional:
        raise EvalError("asInteger() is called on a quantity that is not written as a whole number")
    return int(amount.value // ONE)


def _add(first: Quantity, second: Quantity | int, sign: int) -> Quantity:
    second = Quantity(second * ONE) if isinstance(second, int) else second
    return Quantity(first.value + sign * second.value, any(part.fractional and part.value for part in (first, second)))


def semver(text: str, normalize: bool = False) -> Semver:
    found = re.fullmatch(_SEMVER, _normalized(text) if normalize else text)
    parts = found[4].split(".") if found and found[4] else []
    if not found or any(not part or (part.isdigit() and not re.fullmatch(_NUMBER, part)) for part in parts):
        raise EvalError(f"{text!r} is no semantic version")
    ranks = tuple((0, int(part)) if part.isdigit() else (1, part) for part in parts)
    return Semver((int(found[1]), int(found[2]), int(found[3]), not parts, ranks))


def _normalized(text: str) -> str:
    """Without a `v` or leading zeros, and with all three numbers."""
    parts = [re.sub("^0+(?=[0-9])", "", part) for part in text.removeprefix("v").split(".", 2)]
    return ".".join([*parts, "0", "0"][:3]) if parts[-1].isdigit() else ".".join(parts)


def _compare(first: Any, second: Any) -> int:
    return int(first > second) - int(first < second)


def _ordering(kind: str) -> dict[str, Function]:
    return {
        f"{kind} .isGreaterThan({kind}) -> bool": lambda a, b: a.value > b.value,
        f"{kind} .isLessThan({kind}) -> bool": lambda a, b: a.value < b.value,
        f"{kind} .compareTo({kind}) -> int": lambda a, b: _compare(a.value, b.value),
    }


_QUANTITIES: dict[str, Function] = {
    "quantity(string) -> quantity": _quantity,
    "isQuantity(string) -> bool": succeeds(_quantity),
    "sign(quantity) -> int": lambda amount: _compare(amount.value, 0),
    "quantity .isInteger() -> bool": succeeds(_integer),
    "quantity .asInteger() -> int": _integer,
    "quantity .asApproximateFloat() -> double": lambda amount: amount.value / ONE,
    **{f"quantity .add({kind}) -> quantity": lambda a, b: _add(a, b, 1) for kind in ("quantity", "int")},
    **{f"quantity .sub({kind}) -> quantity": lambda a, b: _add(a, b, -1) for kind in ("quantity", "int")},
}
_VERSIONS: dict[str, Function] = {
    "semver(string) -> semver": semver,
    "semver(string, bool) -> semver": semver,
    "isSemver(string) -> bool": succeeds(semver),
    "isSemver(string, bool) -> bool": succeeds(semver),
    "semver .major() -> int": lambda version: version.value[0],
    "semver .minor() -> int": lambda version: version.value[1],
    "semver .patch() -> int": lambda version: version.value[2],
}

OVERLOADS = [*declare(_QUANTITIES | _ordering("quantity")), *declare(_VERSIONS | _ordering("semver"), (1, 34))]
