"""The label values that a pod asks of its node."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef
from kqlint.kube.node_labels import ALIASES
from kqlint.kube.pod import REQUIRED_NODE_TERMS, Pod


class SelectedLabel(NamedTuple):
    """The node must have `key`, under its usual name, with one of `values`."""

    key: str
    values: Sequence[str]
    at: FieldRef


def selected_labels(pod: Pod) -> list[list[SelectedLabel]]:
    """One list for each way of matching a node: the nodeSelector, with each term of the required node affinity."""
    selector = [
        SelectedLabel(ALIASES.get(key, key), (value,), pod.at("spec", "nodeSelector", key))
        for key, value in pod.node_selector.items()
    ]
    ways = []
    for index, term in enumerate(pod.required_node_terms or ()):
        listed = pod.at("spec", *REQUIRED_NODE_TERMS, index, "matchExpressions")
        own = [
            SelectedLabel(ALIASES.get(each.get("key", ""), each.get("key", "")), each["values"], listed.at(position))
            for position, each in enumerate(term.get("matchExpressions") or ())
            if each.get("operator") == "In" and each.get("values")
        ]
        ways.append(selector + own)
    return ways or [selector]


def labels_of_flavor(labels: FieldRef) -> list[SelectedLabel]:
    written: Mapping[str, str] = labels.value or {}
    return [SelectedLabel(ALIASES.get(key, key), (value,), labels.at(key)) for key, value in written.items()]


def single_values(labels: Sequence[SelectedLabel]) -> dict[str, SelectedLabel]:
    """Those that allow one value only, by key."""
    return {label.key: label for label in labels if len(label.values) == 1}
