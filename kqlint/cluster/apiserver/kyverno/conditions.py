"""A rule's `preconditions`, and the conditions of `deny`."""

import json
import operator
from typing import Any

from kqlint.cluster.apiserver.kyverno.matching import wildcard_matches
from kqlint.cluster.apiserver.kyverno.patterns import as_numbers, as_text, scalar_matches
from kqlint.cluster.apiserver.kyverno.variables import UNKNOWN_VARIABLE, Variables
from kqlint.cluster.apiserver.policy.answers import Answer, all_of, any_of
from kqlint.text.values import Fields, Placeholder

_ORDERINGS = {
    "greaterthan": operator.gt,
    "greaterthanorequals": operator.ge,
    "lessthan": operator.lt,
    "lessthanorequals": operator.le,
}
# Whether any or all of the key's items must be in the value, or must not be.
_MEMBERSHIPS = {
    "anyin": (any, True),
    "allin": (all, True),
    "in": (all, True),
    "anynotin": (any, False),
    "allnotin": (all, False),
    "notin": (any, False),
}


def conditions_hold(conditions: Fields | list[Fields] | None, variables: Variables) -> Answer:
    """Raises EvalError. A plain list stands for `all`."""
    block = {"all": conditions} if isinstance(conditions, list) else conditions or {}
    one_holds = True if block.get("any") is None else any_of(_holds(each, variables) for each in block["any"])
    return all_of([one_holds, all_of(_holds(each, variables) for each in block.get("all") or ())])


def _holds(condition: Fields, variables: Variables) -> Answer:
    key, value = variables.substituted(condition.get("key")), variables.substituted(condition.get("value"))
    name = condition["operator"].lower().removeprefix("duration")
    if Placeholder in map(type, (*_as_list(key), *_as_list(value))):
        return UNKNOWN_VARIABLE
    if name in ("equal", "equals"):
        return _is_equal(key, value)
    if name in ("notequal", "notequals"):
        return key is not None and not _is_equal(key, value)
    if name in _MEMBERSHIPS:
        quantifier, wanted = _MEMBERSHIPS[name]
        return key is not None and quantifier(_is_in(as_text(item), value) == wanted for item in _as_list(key))
    numbers = as_numbers(key, value)
    if name in _ORDERINGS and numbers:
        return bool(_ORDERINGS[name](*numbers))
    return False if name in _ORDERINGS and key in (None, "") else UNKNOWN_VARIABLE


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_equal(key: Any, value: Any) -> bool:
    if isinstance(key, bool | list | dict | None):
        return key is not None and type(key) is type(value) and key == value
    if isinstance(key, str) and not isinstance(value, str):
        return False
    numbers = as_numbers(key, value)
    if numbers:
        return numbers[0] == numbers[1]
    return isinstance(key, str) and wildcard_matches(value, key)


def _is_in(item: str, value: Any) -> bool:
    """`value` is a list, a list in JSON, or one pattern such as `1-8`."""
    if isinstance(value, str) and value.startswith("["):
        value = json.loads(value)
    if isinstance(value, str):
        return scalar_matches(item, value)
    choices = [as_text(each) for each in _as_list(value) if each is not None]
    return any(wildcard_matches(each, item) or wildcard_matches(item, each) for each in choices)
