"""Merges the findings that have one cause, across objects, overlays and clusters."""

from collections.abc import Iterable, Iterator

from kqlint.findings.finding import Finding
from kqlint.kube.severity import SEVERITIES


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each cause, sorted by file and line."""
    by_place: dict[tuple[object, ...], dict[str, list[Finding]]] = {}
    for finding in sorted(findings, key=_order):
        same_place = by_place.setdefault((finding.place.path, finding.place.span, finding.rule), {})
        same_place.setdefault(finding.message, []).append(finding)
    at_each_place = (_across_objects(map(_one, same_place.values())) for same_place in by_place.values())
    return [finding for at_one in at_each_place for finding in _across_contexts(at_one)]


def _order(finding: Finding) -> tuple[object, ...]:
    place = finding.place
    severity = SEVERITIES.index(finding.severity)
    return place.path, place.span, finding.rule, severity, finding.contexts, finding.message, finding.details


def _one(same: list[Finding]) -> Finding:
    affected = {name for finding in same for name in finding.affects}
    return same[0]._replace(
        contexts=tuple(sorted({context for finding in same for context in finding.contexts})),
        affects=tuple(sorted(affected, key=lambda name: (name.kind, name.namespace or "", name.name))),
    )


def _across_objects(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One line of a template, of values or of a patch can stop many objects in the same way."""
    by_cause: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        cause = (finding.cause, finding.help) if finding.cause and finding.affects else (finding.message,)
        by_cause.setdefault(cause, []).append(finding)
    return map(_one, by_cause.values())


def _across_contexts(findings: Iterable[Finding]) -> list[Finding]:
    """Merges one line's findings from different overlays, whose messages may differ in names and numbers."""
    kept: list[Finding] = []
    for finding in findings:
        for index, earlier in enumerate(kept):
            if finding.contexts and earlier.contexts and set(earlier.contexts).isdisjoint(finding.contexts):
                kept[index] = _one([earlier, finding])
                break
        else:
            kept.append(finding)
    return kept
