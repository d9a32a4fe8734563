"""Selectors that no node could ever meet, whichever nodes there are."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.selector_requirements import as_requirements, can_all_hold, show_requirement
from kqlint.cluster.scheduler.wording import scheduling_outcome
from kqlint.cluster.verdict import Batch
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import REQUIRED_NODE_TERMS, Pod
from kqlint.kube.reasons import Reason
from kqlint.text.values import Fields
from kqlint.text.words import listed

_RULE = "node-selector-contradiction"


def contradiction(batch: Batch, who: str) -> Reason | None:
    """Every term of the pod's node affinity rules itself out, or is ruled out by its nodeSelector."""
    pod = batch.pod
    terms = pod.required_node_terms
    if not terms:
        return None
    faults = []
    for index, term in enumerate(terms):
        fault = _term_fault(pod, term, ("spec", *REQUIRED_NODE_TERMS, index))
        if fault is None:
            return None
        faults.append(fault)
    (cause, at, related), *others = faults
    return Reason(
        _RULE,
        scheduling_outcome(who, 0, batch.size).because(cause),
        at,
        "change or remove this term of the required node affinity",
        related,
        tuple(f"nor does term {number} match: {other[0]}" for number, other in enumerate(others, 2)),
    )


def _term_fault(
    pod: Pod, term: Fields, path: tuple[str | int, ...]
) -> tuple[str, FieldRef, tuple[FieldRef, ...]] | None:
    expressions: Sequence[Fields] = term.get("matchExpressions") or ()
    if not expressions and not term.get("matchFields"):
        return "an empty node affinity term matches no node", pod.at(*path), ()
    selector = as_requirements(pod.node_selector)
    for index, expression in enumerate(expressions):
        key = expression.get("key", "")
        earlier = [each for each in (*selector, *expressions[:index]) if each.get("key") == key]
        if can_all_hold(key, [*earlier, expression]):
            continue
        at = pod.at(*path, "matchExpressions", index)
        if not can_all_hold(key, [expression]):
            return f"{show_requirement(expression)} matches no node, as it needs one whole number", at, ()
        related = (pod.at("spec", "nodeSelector", key, label="also required"),) if key in pod.node_selector else ()
        return f"no node can have both {listed(map(show_requirement, [*earlier, expression]))}", at, related
    return None
