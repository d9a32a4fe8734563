"""Node selectors as requirements, against nodes whose labels may not be settled yet."""

from collections.abc import Mapping, Sequence

from kqlint.kube.node_labels import ALIASES
from kqlint.kube.selectors import Labels, meets
from kqlint.model.nodes import NodePool
from kqlint.text.values import Fields

_ANY_OTHER_VALUE = "?"


def as_requirements(selector: Mapping[str, str]) -> list[Fields]:
    return [{"key": key, "operator": "In", "values": [value]} for key, value in selector.items()]


def can_all_hold(key: str, requirements: Sequence[Fields]) -> bool:
    """Whether some value of the label, or its absence, meets all the requirements on that key."""
    on_key = [each for each in requirements if each.get("key") == key]
    listing = [each for each in on_key if each.get("operator") == "In"]
    named = [value for each in listing or on_key for value in each.get("values") or ()]
    numbers = [int(value) for value in named if len(value) < 19 and value.removeprefix("-").isdecimal()]
    tries = [*named, *(str(number + step) for number in numbers for step in (-1, 1)), _ANY_OTHER_VALUE]
    choices: list[Labels] = [{}, *({key: value} for value in tries)]
    return any(all(meets(each, labels) for each in on_key) for labels in choices)


def node_meets(requirements: Sequence[Fields], pool: NodePool, index: int) -> bool:
    labels = pool.node_labels(index)
    if pool.declaration and any(each.get("key") in ALIASES for each in requirements):
        requirements = [each | {"key": ALIASES.get(each.get("key", ""), each.get("key"))} for each in requirements]
    for requirement in requirements:
        key = requirement.get("key", "")
        if pool.label_is_unknown(key) and key not in labels:
            if not can_all_hold(key, [*requirements, *pool.requirements]):
                return False
        elif not meets(requirement, labels):
            return False
    return True


def node_in_terms(terms: Sequence[Fields], pool: NodePool, index: int) -> bool:
    """Whether one of `nodeSelectorTerms` matches the node. An empty term matches none."""
    for term in terms:
        expressions, fields = term.get("matchExpressions") or (), term.get("matchFields") or ()
        if (
            (expressions or fields)
            and node_meets(expressions, pool, index)
            and all(meets(each, {"metadata.name": pool.node_name(index)}) for each in fields)
        ):
            return True
    return False


def show_requirement(requirement: Fields) -> str:
    key, operator, values = requirement.get("key"), requirement.get("operator"), requirement.get("values") or []
    if operator == "In" and len(values) == 1:
        return f"{key}={values[0]}"
    if operator in ("Gt", "Lt") and len(values) == 1:
        return f"{key} {'>' if operator == 'Gt' else '<'} {values[0]}"
    return f"{key} {operator} [{', '.join(values)}]" if values else f"{key} {operator}"
