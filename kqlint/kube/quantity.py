"""Kubernetes quantities, exactly. An amount is an integer number of billionths, the finest that Kubernetes keeps."""

import re
from functools import lru_cache

ONE = 10**9
MILLI = 10**6
# Kubernetes caps binary amounts at 2^63 - 1. Decimal ones are capped far above that, so `1e999999999` costs nothing.
_LARGEST_BINARY = (2**63 - 1) * ONE
UNLIMITED = 10**60

_QUANTITY = re.compile(r"([+-]?)([0-9]*)(?:\.([0-9]*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?[0-9]{1,18}))?")
_POWERS = {"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_BINARY = {f"{letter}i": 1024**power for power, letter in enumerate("KMGTPE", 1)}
_MOST_DIGITS = 200


@lru_cache(maxsize=4096)
def parse_quantity(written: str | int | float) -> int | None:
    """The amount, rounded away from zero, or None where it is no quantity (a placeholder is none)."""
    text = str(written).strip()
    found = _QUANTITY.fullmatch(text)
    if not text or not found or len(text) > _MOST_DIGITS:
        return None
    sign, whole, fraction, binary, decimal, exponent = found.groups("")
    digits = int(whole + fraction or 0) * _BINARY.get(binary, 1)
    power = 9 - len(fraction) + (_POWERS[decimal] if decimal else int(exponent or 0))
    power = max(-2 * _MOST_DIGITS, min(power, _MOST_DIGITS))
    size: int = digits * 10**power if power >= 0 else -(-digits // 10**-power)
    size = min(size, _LARGEST_BINARY if binary else UNLIMITED)
    return -size if sign == "-" else size


def amounts(written: dict[str, str | int | float] | None, unknown: int = 0) -> dict[str, int]:
    """A resource list as amounts. A placeholder counts as `unknown`: pass UNLIMITED for a quota."""
    if not written:
        return {}
    return {name: unknown if (size := parse_quantity(value)) is None else size for name, value in written.items()}


def round_up(amount: int, unit: int) -> int:
    return -(-amount // unit) * unit


def counted(resource: str, amount: int) -> int:
    """The amount as Kueue and the scheduler count it: cpu in whole thousandths, all else in whole units."""
    unit = MILLI if resource == "cpu" else ONE
    return amount if amount % unit == 0 else round_up(amount, unit)


def is_bytes(resource: str) -> bool:
    return resource.endswith(("memory", "storage")) or "hugepages-" in resource


def show_quantity(amount: int, resource: str = "") -> str:
    """The shortest exact spelling that Kubernetes reads back: `8`, `500m`, `32Gi`."""
    if amount % ONE:
        suffix = next(suffix for suffix in "mun" if amount % 10 ** (9 + _POWERS[suffix]) == 0)
        return f"{amount // 10 ** (9 + _POWERS[suffix])}{suffix}"
    whole = amount // ONE
    if not whole or not is_bytes(resource):
        return str(whole)
    units = [*_BINARY.items(), *((suffix, 10 ** _POWERS[suffix]) for suffix in "kMGTPE"), ("", 1)]
    return min((f"{whole // size}{suffix}" for suffix, size in units if whole % size == 0), key=len)
