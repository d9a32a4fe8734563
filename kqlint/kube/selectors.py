"""Label and node selectors. A placeholder on either side may be anything, so it is taken to match."""

import re
from collections.abc import Mapping, Sequence

from kqlint.text.values import Fields, Placeholder

Labels = Mapping[str, str]

_INTEGER = r"[+-]?[0-9]{1,18}"


def may_equal(first: str | None, second: str | None) -> bool:
    return first == second or type(first) is Placeholder or type(second) is Placeholder


def has_labels(wanted: Labels, labels: Labels) -> bool:
    """Whether a `nodeSelector` or `matchLabels` holds."""
    return all(
        may_equal(value, labels[key]) if key in labels else type(key) is Placeholder for key, value in wanted.items()
    )


def meets(requirement: Fields, labels: Labels) -> bool:
    """Whether one entry of `matchExpressions` holds."""
    key, operator = requirement.get("key", ""), requirement.get("operator")
    values: Sequence[str] = requirement.get("values") or ()
    actual = labels.get(key)
    if Placeholder in (type(key), type(operator)):
        return True
    if actual is None:
        return operator in ("NotIn", "DoesNotExist")
    if operator in ("Exists", "DoesNotExist"):
        return bool(operator == "Exists")
    if type(actual) is Placeholder:
        return True
    if operator == "NotIn":
        return actual not in values
    if any(type(value) is Placeholder for value in values):
        return True
    if operator == "In":
        return actual in values
    if len(values) != 1 or not re.fullmatch(_INTEGER, actual) or not re.fullmatch(_INTEGER, values[0]):
        return False
    return int(actual) > int(values[0]) if operator == "Gt" else operator == "Lt" and int(actual) < int(values[0])


def selects(selector: Fields | None, labels: Labels) -> bool:
    """Whether a LabelSelector matches. An absent one matches nothing, and an empty one everything."""
    if selector is None:
        return False
    return has_labels(selector.get("matchLabels") or {}, labels) and all(
        meets(requirement, labels) for requirement in selector.get("matchExpressions") or ()
    )


def term_selects(term: Fields, labels: Labels, node_name: str) -> bool:
    """Whether one of `nodeSelectorTerms` matches a node. An empty term matches none."""
    expressions, fields = term.get("matchExpressions") or (), term.get("matchFields") or ()
    return (
        bool(expressions or fields)
        and all(meets(requirement, labels) for requirement in expressions)
        and all(meets(requirement, {"metadata.name": node_name}) for requirement in fields)
    )


def show_labels(labels: Labels) -> str:
    return ", ".join(f"{key}={value}" for key, value in labels.items())
