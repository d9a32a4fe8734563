"""Kyverno's patterns: a partial object whose keys may have anchors, and whose values wildcards and operators."""

import operator
import re
from typing import Any, NamedTuple

from kqlint.cel.errors import Undecided
from kqlint.cluster.apiserver.kyverno.matching import wildcard_matches
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import PLACEHOLDER_GAP
from kqlint.text.values import Fields, KeyPath, Placeholder

CONDITIONAL, GLOBAL, ADD_IF_ABSENT = "(", "<(", "+("
_EQUALITY, _EXISTENCE, _NEGATION = "=(", "^(", "X("

_ANCHOR = re.compile(r"([+<=X^]?\()(.+)\)")
_RANGE = re.compile(r"([-+]?[\d.]+[A-Za-z]*)(!?)-([-+]?[\d.]+[A-Za-z]*)")
_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "!": operator.ne}
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = r"(\d+(?:\.\d+)?)(ns|us|ms|s|m|h)"


class PatternMismatch(NamedTuple):
    """Where a value does not fit. If it is `skipped`, a condition failed, and the pattern does not apply."""

    path: KeyPath
    skipped: bool = False


def split_anchor(key: str) -> tuple[str, str]:
    """`+(name)` is ADD_IF_ABSENT and `name`. A plain key has the anchor ""."""
    found = _ANCHOR.fullmatch(key.strip())
    if not found:
        return "", key
    return found[1], type(key)(found[2])


def mismatch(value: Any, pattern: Any, path: KeyPath = ()) -> PatternMismatch | None:
    """Raises Undecided where it depends on a placeholder."""
    if type(pattern) is Placeholder or (type(value) is Placeholder and pattern not in ("*", "?*")):
        raise Undecided(PLACEHOLDER_GAP)
    if isinstance(pattern, dict):
        return _map_mismatch(value, pattern, path) if isinstance(value, dict) else PatternMismatch(path)
    if isinstance(pattern, list):
        if not isinstance(value, list) or not pattern:
            return PatternMismatch(path)
        return _combined([mismatch(item, pattern[0], (*path, index)) for index, item in enumerate(value)])
    if isinstance(value, list):
        return _combined([mismatch(item, pattern, path) for item in value])
    return None if scalar_matches(value, pattern) else PatternMismatch(path)


def _combined(results: list[PatternMismatch | None]) -> PatternMismatch | None:
    """The first failure. The whole is skipped only if every part is."""
    failed = [each for each in results if each and not each.skipped]
    if failed:
        return failed[0]
    return results[0] if results and all(results) else None


def _map_mismatch(value: Fields, pattern: Fields, path: KeyPath) -> PatternMismatch | None:
    entries = []
    for key, inner in pattern.items():
        anchor, name = split_anchor(key)
        if path[-1:] in (("labels",), ("annotations",)):
            name = next((each for each in value if wildcard_matches(name, each)), name)
        if name not in value and Placeholder in map(type, (name, *value)):
            raise Undecided(PLACEHOLDER_GAP)
        entries.append((anchor, name, inner))
    for anchor, name, inner in entries:
        is_condition = anchor == CONDITIONAL or (anchor == GLOBAL and name in value)
        if is_condition and (name not in value or mismatch(value[name], inner, (*path, name))):
            return PatternMismatch((*path, name), skipped=True)
    anchored = [_anchor_mismatch(value, *entry, path) for entry in entries if entry[0]]
    plain = [_field_mismatch(value, name, inner, path) for anchor, name, inner in entries if not anchor]
    # A condition further down is tried before the fields beside it.
    skipped = next((each for each in plain if each and each.skipped), None)
    return _combined(anchored) or skipped or _combined(plain)


def _anchor_mismatch(value: Fields, anchor: str, name: str, inner: Any, path: KeyPath) -> PatternMismatch | None:
    if name not in value:
        return None
    if anchor == _EQUALITY:
        return mismatch(value[name], inner, (*path, name))
    if anchor == _EXISTENCE and all(any(not mismatch(item, each) for item in value[name]) for each in inner):
        return None
    return PatternMismatch((*path, name)) if anchor in (_EXISTENCE, _NEGATION) else None


def _field_mismatch(value: Fields, name: str, inner: Any, path: KeyPath) -> PatternMismatch | None:
    if inner == "*":
        return PatternMismatch((*path, name)) if value.get(name) is None else None
    return mismatch(value.get(name), inner, (*path, name))


def scalar_matches(value: Any, pattern: Any) -> bool:
    if pattern is None:
        return not value and not isinstance(value, dict)
    if isinstance(pattern, bool):
        return value is pattern
    if not isinstance(pattern, str):
        return not isinstance(value, bool) and (value == pattern or value == str(pattern))
    return value == pattern or any(
        all(_meets(value, term.strip()) for term in choice.split("&")) for choice in pattern.split("|")
    )


def _meets(value: Any, term: str) -> bool:
    bounds = _RANGE.fullmatch(term)
    if bounds:
        low, is_negated, high = bounds.groups()
        if is_negated:
            return _meets(value, f"<{low}") or _meets(value, f">{high}")
        return _meets(value, f">={low}") and _meets(value, f"<={high}")
    sign = next((sign for sign in _OPERATORS if term.startswith(sign)), "")
    wanted = term.removeprefix(sign).strip()
    numbers = as_numbers(0 if value is None else value, wanted)
    if numbers:
        return bool(_OPERATORS.get(sign, operator.eq)(*numbers))
    if sign not in ("", "!") or not isinstance(value, str | int | float):
        return False
    return wildcard_matches(wanted, as_text(value)) != (sign == "!")


def as_numbers(first: Any, second: Any) -> tuple[float, float] | None:
    """Both as durations, or else both as quantities, if they can be read so."""
    for read in (_seconds, _quantity):
        left, right = read(as_text(first)), read(as_text(second))
        if left is not None and right is not None:
            return left, right
    return None


def as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _seconds(text: str) -> float | None:
    if not re.fullmatch(f"(?:{_DURATION_PART})+", text):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_DURATION_PART, text))


def _quantity(text: str) -> int | None:
    return parse_quantity(text) if any(map(str.isdigit, text)) else None
