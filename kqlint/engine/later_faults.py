"""Finds the faults that an error keeps the gates from reaching, in case that error is silenced.

The object is judged again as a copy in which the error cannot come up.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from kqlint.cluster.verdict import Verdict
from kqlint.kube.labels import POD_GROUP_NAME, QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason, stoppers
from kqlint.resolve.resolver import Resolver
from kqlint.text.values import Fields, Placeholder, copied, dig

_MOST_ROUNDS = 8
_ANY_TAINT: Fields = {"tolerations": [{"operator": "Exists"}]}
_ANY_NODE: Fields = {"nodeSelector": {}, "affinity": {}}
# What to write into each pod spec to get past a rule's error within its own gate.
_POD_FIELDS = {
    "flavor-taint-not-tolerated": _ANY_TAINT,
    "node-taint-not-tolerated": _ANY_TAINT,
    "no-matching-flavor": _ANY_NODE,
    "node-affinity-unmatched": _ANY_NODE,
    "node-selector-unmatched": _ANY_NODE,
}
# The field that these rules point at can be left out.
_OPTIONAL_FIELDS = ("priority-class-not-found", "resource-not-covered", "runtime-class-not-found")


def errors_of(verdict: Verdict) -> list[Reason]:
    return [reason for reason in dict.fromkeys(stoppers(verdict.notes)) if reason.severity == "error"]


def later_faults(manifest: Manifest, verdict: Verdict, resolver: Resolver) -> Iterator[list[Reason]]:
    """What stops it once the verdict's errors are out of the way, then what stops it after that, and so on."""
    if POD_GROUP_NAME in manifest.labels:
        return  # A copy would be no member of the group.
    errors = errors_of(verdict)
    rules = {reason.rule for reason in stoppers(verdict.notes)}
    for _ in range(_MOST_ROUNDS):
        before = verdict.outcome
        copy = _past(errors, manifest, is_admitting=before == "unadmittable")
        resolver.index.place_with(copy, manifest)
        try:
            manifest, verdict = copy, resolver.verdict(copy)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # Later checks rely on what the error has ruled out. If it is silenced, the object is counted.
            return
        found = [reason for reason in dict.fromkeys(stoppers(verdict.notes)) if reason.rule not in rules]
        # A refusal that was not there before is of what the copy was given, as by a policy on tolerations.
        is_refused_anew = verdict.outcome in ("rejected", "uncreatable") and before == "unschedulable"
        if is_refused_anew or (verdict.outcome == "rejected" and before != "rejected"):
            return
        if found:
            yield found
        rules.update(reason.rule for reason in found)
        # A rule may be broken again, in another place.
        passed = {reason.at.path for reason in errors}
        errors = [reason for reason in errors_of(verdict) if reason in found or reason.at.path not in passed]
        if not errors:
            return


def _past(errors: Sequence[Reason], manifest: Manifest, is_admitting: bool) -> Manifest:
    data, unknown_paths = copied(manifest.data), list(manifest.unknown_paths)
    for reason in errors:
        is_own, holder = reason.at.manifest.written is manifest, dig(data, *reason.at.path[:-1])
        if reason.rule in _POD_FIELDS:
            for spec in _mappings_with("containers", data):
                spec.update(copied(_POD_FIELDS[reason.rule]))
        elif reason.rule in _OPTIONAL_FIELDS and is_own and isinstance(holder, dict) and reason.at.path[-1] in holder:
            del holder[reason.at.path[-1]]
        elif is_admitting or not is_own:
            for labels in _mappings_with(QUEUE_NAME, data):
                labels[QUEUE_NAME] = Placeholder("${queue}")
        else:
            unknown_paths.append(reason.at.path)
    copy = Manifest(data, manifest.origin, manifest.namespace)
    copy.unknown_paths = tuple(unknown_paths)
    return copy


def _mappings_with(key: str, value: Any) -> list[Fields]:
    if isinstance(value, dict) and key in value:
        return [value]
    if not isinstance(value, dict | list):
        return []
    items = value.values() if isinstance(value, dict) else value
    return [found for item in items for found in _mappings_with(key, item)]
