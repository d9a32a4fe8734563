"""The API server's rules for labels, annotations and label selectors, wherever they appear.

Each check takes a FieldRef to the mapping itself, such as `manifest.at("metadata", "labels")`, after the schema walk.
"""

from collections.abc import Iterable, Iterator

from kqlint.kube.manifest import FieldRef
from kqlint.kube.names import label_value_fault, qualified_name_fault
from kqlint.kube.reasons import REJECTED, Message, Reason
from kqlint.text.values import Fields, Placeholder
from kqlint.text.words import closest, listed, suggesting

_MOST_ANNOTATION_BYTES = 256 * 1024
_SELECTOR_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
_KEY_HELP = "write a key such as `team` or `example.com/team`"
_VALUE_HELP = "use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"


def refusal(rule: str, at: FieldRef, why: str, help: str, *related: FieldRef) -> Reason:
    """The API server will not take the object that `at` is in. A Configuration is read by Kueue instead."""
    if at.manifest.known_kind == "Configuration":
        return Reason(rule, Message("Kueue", "will not start with this Configuration", why), at, help, related)
    return Reason(rule, Message(at.manifest.title, REJECTED, why), at, help, related)


def check_unique(what: str, refs: Iterable[FieldRef]) -> Iterator[Reason]:
    """One refusal for each value that several fields have."""
    for first, second, *rest in repeated(refs):
        times, help = (f"{len(rest) + 2} times", "keep only one") if rest else ("twice", "remove one of the two")
        related = (first._replace(label="first here"), *(each._replace(label="and here") for each in rest))
        yield refusal("duplicate-entry", second, f"it lists the {what} {second.value} {times}", help, *related)


def repeated(refs: Iterable[FieldRef]) -> list[list[FieldRef]]:
    """For each value that several fields have, those fields."""
    by_value: dict[object, list[FieldRef]] = {}
    for ref in refs:
        by_value.setdefault(ref.value, []).append(ref)
    return [same for same in by_value.values() if len(same) > 1]


def check_labels(ref: FieldRef) -> Iterator[Reason]:
    """Also for a `nodeSelector` or `matchLabels`."""
    for key, value in (ref.value or {}).items():
        if fault := qualified_name_fault(key):
            yield refusal("invalid-label", ref.at(key), f"the label key {key!r} {fault}", _KEY_HELP)
        if fault := label_value_fault(value):
            help = "move it to `annotations`" if key.startswith("kueue.x-k8s.io/podset-") else _VALUE_HELP
            yield refusal("invalid-label", ref.at(key), f"the value {value!r} of label {key} {fault}", help)


def check_annotations(ref: FieldRef) -> Iterator[Reason]:
    size = 0
    for key, value in (ref.value or {}).items():
        size += len(f"{key}{value}".encode(errors="replace"))
        if type(key) is not Placeholder and (fault := qualified_name_fault(key.lower())):
            yield refusal("invalid-label", ref.at(key), f"the annotation key {key!r} {fault}", _KEY_HELP)
    if size > _MOST_ANNOTATION_BYTES:
        why = f"its annotations come to {size} bytes, and at most {_MOST_ANNOTATION_BYTES} are allowed"
        yield refusal("invalid-value", ref, why, "move the large values to a ConfigMap")


def check_label_selector(ref: FieldRef) -> Iterator[Reason]:
    selector = ref.value or {}
    if "matchLabels" in selector:
        yield from check_labels(ref.at("matchLabels"))
    for index, requirement in enumerate(selector.get("matchExpressions") or ()):
        yield from _check_requirement(requirement, ref.at("matchExpressions", index))


def _check_requirement(requirement: Fields, ref: FieldRef) -> Iterator[Reason]:
    key, operator, values = requirement.get("key", ""), requirement.get("operator", ""), requirement.get("values") or ()
    if fault := qualified_name_fault(key):
        yield refusal("invalid-selector", ref.at("key"), f"the selector key {key!r} {fault}", _KEY_HELP)
    if operator not in _SELECTOR_OPERATORS and type(operator) is not Placeholder:
        meant = closest(operator, _SELECTOR_OPERATORS)
        help = suggesting(meant) if meant else f"use {listed(_SELECTOR_OPERATORS, 'or')}"
        yield refusal("invalid-selector", ref.at("operator"), f"{operator!r} is no selector operator", help)
    elif operator in ("In", "NotIn") and not values:
        why = f"the selector on {key} has operator {operator} and no values"
        yield refusal("invalid-selector", ref.at("values"), why, "list the values, or use Exists or DoesNotExist")
    elif operator in ("Exists", "DoesNotExist") and values:
        why = f"the selector on {key} has values, and operator {operator} takes none"
        yield refusal("invalid-selector", ref.at("values"), why, "remove the values, or use In or NotIn")
    for index, value in enumerate(values):
        if fault := label_value_fault(value):
            why = f"the selector value {value!r} {fault}"
            yield refusal("invalid-selector", ref.at("values", index), why, _VALUE_HELP)
