"""One cause, one finding: however many objects, overlays and clusters met it."""

from collections.abc import Iterable

from kqlint.findings.finding import SEVERITIES, Finding


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """In the order of their files and lines, whatever order they came in."""
    by_place: dict[tuple[object, ...], dict[str, list[Finding]]] = {}
    for finding in sorted(findings, key=_order):
        same_place = by_place.setdefault((finding.place.path, finding.place.span, finding.rule), {})
        same_place.setdefault(finding.message, []).append(finding)
    return [finding for same_place in by_place.values() for finding in _across_contexts(map(_one, same_place.values()))]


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


def _across_contexts(findings: Iterable[Finding]) -> list[Finding]:
    """Overlays rename things and change numbers, so one line's fault may be worded differently in each."""
    kept: list[Finding] = []
    for finding in findings:
        twins = (i for i, each in enumerate(kept) if each.contexts and set(each.contexts).isdisjoint(finding.contexts))
        twin = next(twins, None) if finding.contexts else None
        if twin is None:
            kept.append(finding)
        else:
            kept[twin] = _one([kept[twin], finding])
    return kept
