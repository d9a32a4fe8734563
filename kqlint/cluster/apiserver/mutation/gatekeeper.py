"""Gatekeeper's mutators are not run. The field that one names is unknown in each object that it may match."""

import re
from collections.abc import Iterator
from typing import Any

from kqlint.cluster.apiserver.kyverno.matching import MALFORMED_ERRORS, rule_matches
from kqlint.cluster.apiserver.kyverno.rules import resource_of
from kqlint.cluster.apiserver.mutation.subject import MutatedObject
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy
from kqlint.kube.reasons import Gap
from kqlint.text.values import Fields, KeyPath, dig

_NOT_RUN = Gap("kqlint does not run Gatekeeper")
# A step of a `location`, such as `spec`, `"example.com/team"` or `containers[name:*]`.
_STEP = re.compile(r"""(?:"([^"]*)"|([^.\[\]]+))(\[[^\]]*\])?""")


def run_gatekeeper_mutator(bound: BoundPolicy, subject: MutatedObject) -> None:
    spec, request = bound.policy.spec, subject.request
    try:
        if rule_matches(_as_kyverno_rule(spec), resource_of(request)) is False:
            return
        paths = list(_paths(_STEP.findall(spec["location"]), request.as_json, ()))
    except MALFORMED_ERRORS:
        subject.notes.append(_NOT_RUN)
        return
    subject.leave_unknown(request, paths, bound.policy.title, _NOT_RUN)


def _as_kyverno_rule(spec: Fields) -> Fields:
    """Gatekeeper's `applyTo` and `match` select by the same things."""
    match = spec.get("match") or {}
    selection = {
        "kinds": [kind for entry in match.get("kinds") or () for kind in entry.get("kinds") or "*"] or ["*"],
        "name": match.get("name"),
        "namespaces": match.get("namespaces"),
        "namespaceSelector": match.get("namespaceSelector"),
        "selector": match.get("labelSelector"),
    }
    applies_to = {"kinds": [kind for entry in spec.get("applyTo") or () for kind in entry["kinds"]] or ["*"]}
    return {
        "match": {"all": [{"resources": applies_to}, {"resources": selection}]},
        "exclude": {"resources": {"namespaces": match.get("excludedNamespaces")}},
    }


def _paths(steps: list[tuple[str, str, str]], body: Any, path: KeyPath) -> Iterator[KeyPath]:
    """A step into a list stands for each of its items or, if it is the last step, for the list."""
    if not steps:
        yield path
        return
    (quoted, plain, item_filter), *rest = steps
    path = (*path, quoted or plain)
    if not item_filter or not rest:
        yield from _paths(rest, body, path)
        return
    items = dig(body, *path)
    if not items:
        yield path
    for index in range(len(items or ())):
        yield from _paths(rest, body, (*path, index))
