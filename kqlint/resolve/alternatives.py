"""One verdict from an object's verdicts under each alternative: a finding stands only if it holds under all."""

from collections.abc import Iterator

from kqlint.cluster.verdict import Verdict
from kqlint.kube.reasons import Gap, Note, Reason, stoppers

MOST_ALTERNATIVES = 256
# Where one name alone has more, no fault can be shown under all. A few are tried, in case one of them has none.
_FEW = 16

_TOO_MANY = Gap(
    f"names have more than {MOST_ALTERNATIVES} combinations of equally near definitions",
    "say what belongs together with `clusters` in .kqlint.yaml",
)
_DIFFERENT_FAULTS = Gap(
    "a workload has a different fault under each of several equally near definitions", _TOO_MANY.help
)


def least_severe(first: Verdict, others: Iterator[Verdict], widest: int) -> Verdict:
    """Stops at the first verdict with no reason, as none can be less severe. One name has `widest` alternatives."""
    seen, most = [first], MOST_ALTERNATIVES if widest <= MOST_ALTERNATIVES else _FEW
    while any(isinstance(note, Reason) for note in seen[-1].notes) and len(seen) < most:
        following = next(others, None)
        if following is None:
            return _merged(seen)
        seen.append(following)
    best = _merged(seen)
    if stoppers(best.notes) and best.outcome != "rejected" and next(others, None) is not None:
        kept = tuple(note for note in best.notes if not (isinstance(note, Reason) and note.stops))
        return best._replace(outcome="unknown", notes=(*kept, _TOO_MANY))
    return best


def _severity(verdict: Verdict) -> tuple[bool, bool, bool]:
    causes = stoppers(verdict.notes)
    return any(cause.severity == "error" for cause in causes), bool(causes), verdict.outcome != "ok"


def _merged(verdicts: list[Verdict]) -> Verdict:
    best = min(verdicts, key=_severity)
    if len(verdicts) == 1:
        return best
    rules = [{note.rule for note in verdict.notes if isinstance(note, Reason)} for verdict in verdicts]
    everywhere = set.intersection(*rules)
    notes: list[Note] = []
    for note in best.notes:
        if not isinstance(note, Reason):
            notes.append(note)
        elif note.stops and note.at.manifest.written is best.manifest.written and best.outcome != "rejected":
            detail = "its names have several equally near definitions, and it fails with each"
            notes.append(note._replace(details=(*note.details, detail)))
        elif note.stops or note.rule in everywhere:
            notes.append(note)
    if all(rules) and not any(isinstance(note, Reason) for note in notes):
        notes.append(_DIFFERENT_FAULTS)
    return best._replace(notes=tuple(notes))
