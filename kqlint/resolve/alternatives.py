"""One verdict from an object's verdicts under each alternative: a finding stands only if it holds under all."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.kube.reasons import Gap, Note, Reason, stoppers
from kqlint.resolve.choices import Choice
from kqlint.resolve.source_locations import SourceLocation
from kqlint.text.values import KeyPath
from kqlint.text.words import listed

_MOST_NAMED = 3
_BY_PROGRESS: tuple[Outcome, ...] = ("rejected", "inactive", "unadmittable", "uncreatable", "unschedulable")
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


class Alternative(NamedTuple):
    """A verdict, and its choices: among locations with their namespaces, or among clusters' node pools."""

    verdict: Verdict
    choices: Mapping[Choice, int]


def least_severe(first: Alternative, others: Iterator[Alternative], widest: int) -> Verdict:
    """Stops at the first verdict with no reason, as none can be less severe. One name has `widest` alternatives."""
    seen, most = [first], MOST_ALTERNATIVES if widest <= MOST_ALTERNATIVES else _FEW
    while any(isinstance(note, Reason) for note in seen[-1].verdict.notes) and len(seen) < most:
        following = next(others, None)
        if following is None:
            return _merged(seen)
        seen.append(following)
    best = _merged(seen)
    if stoppers(best.notes) and best.outcome != "rejected" and next(others, None) is not None:
        kept = tuple(note for note in best.notes if not (isinstance(note, Reason) and note.stops))
        return best._replace(outcome="unknown", notes=(*kept, _TOO_MANY))
    return best


def _severity(alternative: Alternative) -> tuple[bool, bool, bool, int, float]:
    """Among failures, the nearest miss is the one that gets to the latest gate, and nearest to admission."""
    verdict = alternative.verdict
    causes = stoppers(verdict.notes)
    progress = _BY_PROGRESS.index(verdict.outcome) if verdict.outcome in _BY_PROGRESS else len(_BY_PROGRESS)
    has_error = any(cause.severity == "error" for cause in causes)
    return has_error, bool(causes), verdict.outcome != "ok", -progress, -verdict.nearness


def _merged(alternatives: list[Alternative]) -> Verdict:
    nearest = min(alternatives, key=_severity)
    best = nearest.verdict
    if len(alternatives) == 1:
        return best
    rules = [{note.rule for note in each.verdict.notes if isinstance(note, Reason)} for each in alternatives]
    everywhere = set.intersection(*rules)
    notes: list[Note] = []
    for note in best.notes:
        if not isinstance(note, Reason):
            notes.append(note)
        elif note.stops and note.at.manifest is best.manifest and best.outcome != "rejected":
            details = (*note.details, *_comparison(note, nearest, alternatives))
            notes.append(note._replace(details=details, stands_for=_own_faults(alternatives)))
        elif note.stops or note.rule in everywhere:
            notes.append(note)
    if all(rules) and not any(isinstance(note, Reason) for note in notes):
        notes.append(_DIFFERENT_FAULTS)
    return best._replace(notes=tuple(notes))


def _own_faults(alternatives: list[Alternative]) -> tuple[tuple[str, KeyPath], ...]:
    reasons = ((each.verdict, reason) for each in alternatives for reason in stoppers(each.verdict.notes))
    own = [(reason.rule, reason.at.path) for verdict, reason in reasons if reason.at.manifest is verdict.manifest]
    return tuple(dict.fromkeys(own))


def _comparison(reason: Reason, nearest: Alternative, alternatives: list[Alternative]) -> Iterator[str]:
    """Details that say which alternative the reason is about, and what stops the object under the others."""
    folder = os.path.dirname(nearest.verdict.manifest.origin.file)
    by_cause: dict[str, dict[str, None]] = {reason.cause: {_name(nearest, folder): None}}
    for each in sorted(alternatives, key=_severity):
        causes = [cause.cause for cause in stoppers(each.verdict.notes)]
        if causes:
            by_cause.setdefault(reason.cause if reason.cause in causes else causes[0], {})[_name(each, folder)] = None
    (_, own), *others = by_cause.items()
    if not others:
        yield f"it fails in the same way {listed(own, most=_MOST_NAMED)}"
        return
    yield f"this is the nearest miss, {listed(own, most=_MOST_NAMED)}"
    for cause, names in others[:_MOST_NAMED]:
        yield f"it also fails {listed(names, most=_MOST_NAMED)}: {cause}"
    if len(others) > _MOST_NAMED:
        yield f"it fails in {len(others) - _MOST_NAMED} more ways with other definitions"


def _name(alternative: Alternative, folder: str) -> str:
    """Such as `in namespace speech`, or `with prod/queues.yaml`."""
    namespaces: dict[str, None] = {}
    sources: dict[str, None] = {}
    for choice, index in alternative.choices.items():
        chosen = choice.alternatives[index]
        if not isinstance(chosen, tuple):
            sources[str(chosen)] = None
            continue
        places = cast("tuple[tuple[SourceLocation, str | None], ...]", choice.alternatives)
        location, namespace = chosen
        if namespace and len({each[1] for each in places}) > 1:
            namespaces[namespace] = None
        if len({each[0] for each in places}) > 1:
            sources[_shown(location, folder)] = None
    parts = [f"in namespace {listed(namespaces)}"] if namespaces else []
    parts += [f"with {listed(sources)}"] if sources else []
    return " ".join(parts) or "with no namespace"


def _shown(location: SourceLocation, folder: str) -> str:
    """Its path from the folder that it shares with the object, so that it does not depend on where kqlint is run."""
    if location.outside:
        return "the snapshot"
    path = location.build.folder if location.build else location.file or os.sep.join(location.folder)
    if not os.path.isabs(path) or not os.path.isabs(folder):
        return os.path.basename(path)
    shared = os.path.commonpath([os.path.dirname(path), folder])
    return os.path.relpath(path, shared).replace(os.sep, "/")
