"""Answers that may be unknown: yes, no, or the Gap that keeps kqlint from telling."""

from collections.abc import Iterable, Mapping
from typing import Any

from kqlint.cel.values import Unknown
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.selectors import meets
from kqlint.text.values import Fields, Placeholder

Answer = bool | Gap


def all_of(answers: Iterable[Answer]) -> Answer:
    result: Answer = True
    for answer in answers:
        if answer is False:
            return False
        result = result if answer is True else answer
    return result


def any_of(answers: Iterable[Answer]) -> Answer:
    return negated(all_of(map(negated, answers)))


def negated(answer: Answer) -> Answer:
    return answer if isinstance(answer, Gap) else not answer


def selector_matches(selector: Fields | None, labels: Mapping[str, str], more: Gap | None = None) -> Answer:
    """With `more`, there may be labels that are not listed."""
    selector = selector or {}
    exact = (selector.get("matchLabels") or {}).items()
    requirements = [{"key": key, "operator": "In", "values": [value]} for key, value in exact]
    return all_of(_meets(each, labels, more) for each in (*requirements, *(selector.get("matchExpressions") or ())))


def _meets(requirement: Fields, labels: Mapping[str, Any], more: Gap | None) -> Answer:
    key, values = requirement.get("key", ""), requirement.get("values") or ()
    if more and key not in labels:
        return more
    if values and isinstance(value := labels.get(key), Unknown):
        return value.gap
    compared = (key, requirement.get("operator"), *values, labels.get(key) if values else None)
    return PLACEHOLDER_GAP if Placeholder in map(type, compared) else meets(requirement, labels)
