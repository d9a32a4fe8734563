"""Judges some parts of a cluster, and keeps what `check` reports of each as plain data."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from kqlint.cluster.verdict import Verdict
from kqlint.engine.check_report import FindingKey, key_of
from kqlint.engine.cluster import ClusterSession, Contents, Part
from kqlint.engine.later_faults import errors_of, later_faults
from kqlint.findings.clashes import clashes
from kqlint.findings.finding import Finding, ObjectName
from kqlint.findings.locating import finding_of
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note, Reason
from kqlint.resolve.resolver import JUDGED_AT_ONCE
from kqlint.sources.files.source_file import SourceFile

_LEAVES_TEXT_UNREAD = ("invalid-yaml", "missing-field", "unreadable-file")
_PAST_AN_ERROR = "it was found past an earlier error, which is silenced"


class Occurrence(NamedTuple):
    """A finding, as one file or object met it. If `asked`, it is reported wherever it lies."""

    finding: Finding
    asked: bool = False
    affects: ObjectName | None = None
    context: str = ""


class Results(NamedTuple):
    """Each field is a count or a tuple, so that results add up. A gap is there once for each object or file.

    `files` are those that a build's objects were written in.
    """

    occurrences: tuple[Occurrence, ...] = ()
    gaps: tuple[Gap, ...] = ()
    files: tuple[str, ...] = ()
    objects: int = 0
    workloads: int = 0
    passed_over: int = 0
    # The errors of each object or file that has any, and the faults behind them, each with the errors in its way.
    stopped_by: tuple[frozenset[FindingKey], ...] = ()
    hidden: tuple[tuple[Occurrence, frozenset[FindingKey]], ...] = ()


def total(results: Iterable[Results]) -> Results:
    columns = zip(Results(), *results, strict=True)
    return Results._make(
        sum(each) if isinstance(each[0], int) else tuple(chain.from_iterable(each)) for each in columns
    )


def reported_findings(results: Results, focus: frozenset[str]) -> list[Finding]:
    """Each finding once, with all that it affects, if it was asked about or has a place in the focus."""
    by_finding: dict[Finding, list[Occurrence]] = {}
    for occurrence in results.occurrences:
        by_finding.setdefault(occurrence.finding, []).append(occurrence)
    findings = []
    for finding, same in by_finding.items():
        if any(each.asked for each in same) or any(place.path in focus for place in (finding.place, *finding.related)):
            affects = tuple(each.affects for each in same if each.affects)
            contexts = tuple(sorted({each.context for each in same if each.context}))
            findings.append(finding._replace(affects=affects, contexts=contexts))
    return findings


def results_of_notes(notes: Sequence[Note], asked: bool = False) -> Results:
    """For notes about files or about the project, rather than about an object."""
    occurrences = tuple(Occurrence(finding_of(note), asked) for note in notes if isinstance(note, Reason))
    unread = (each.finding for each in occurrences if asked and each.finding.rule in _LEAVES_TEXT_UNREAD)
    stopped_by = tuple(frozenset([key_of(finding)]) for finding in unread if finding.severity == "error")
    return Results(occurrences, tuple(note for note in notes if isinstance(note, Gap)), stopped_by=stopped_by)


def judge_parts(cluster: ClusterSession, parts: Sequence[Part]) -> Iterator[Results]:
    # Many objects meet the same reason, and finding its lines is costly.
    locate = cache(finding_of)
    # Most parts have only counts to show. Equal results are one object, which makes them quick to store and to load.
    distinct: dict[Results, Results] = {}
    for contents, verdicts in _judged(cluster, parts):
        found = [
            _results_of(*each, contents, cluster, locate) for each in zip(contents.manifests, verdicts, strict=True)
        ]
        if len(contents.manifests) > 1:
            found.insert(0, results_of_notes(tuple(clashes(contents.manifests))))
        if contents.notes:
            found.insert(0, results_of_notes(contents.notes, asked=True))
        if contents.is_build:
            found.append(Results(files=tuple(sorted({manifest.origin.file for manifest in contents.asked}))))
        results = found[0] if len(found) == 1 else total(found)
        yield results if results.occurrences else distinct.setdefault(results, results)


def _judged(cluster: ClusterSession, parts: Sequence[Part]) -> Iterator[tuple[Contents, Iterator[Verdict]]]:
    """Each part's contents, with the verdicts on its objects. Parts are read in batches, to be judged together."""
    for start in range(0, len(parts), JUDGED_AT_ONCE):
        batch = parts[start : start + JUDGED_AT_ONCE]
        read = [cluster.read(part) for part in batch]
        verdicts = cluster.resolver.verdicts([each for contents in read for each in contents.manifests])
        for part, contents in zip(batch, read, strict=True):
            yield contents, islice(verdicts, len(contents.manifests))
            if isinstance(part, SourceFile) and not part.defines_names:
                _release(contents.manifests)


def _release(manifests: Iterable[Manifest]) -> None:
    """A manifest and its decoded copy refer to each other. Parted, they are freed now, not at the next collection."""
    for manifest in manifests:
        manifest.derived.clear()


def _results_of(
    manifest: Manifest,
    verdict: Verdict,
    contents: Contents,
    cluster: ClusterSession,
    locate: Callable[[Reason], Finding],
) -> Results:
    asked = manifest in contents.asked
    occurrences, gaps = [], []
    for note in dict.fromkeys(verdict.notes):
        if isinstance(note, Gap):
            gaps.append(note)
        elif isinstance(note, Reason):
            # What stops an object that was asked about is reported wherever it lies.
            is_asked = asked and (note.stops or note.at.manifest.written is manifest)
            affects = ObjectName.of(manifest) if note.stops else None
            occurrences.append(Occurrence(locate(note), is_asked, affects, contents.context))
    if not asked:
        return Results(tuple(occurrences))
    is_workload = verdict.queued is not None
    is_passed_over = not manifest.known_kind and not is_workload and not gaps and not occurrences
    results = Results(tuple(occurrences), tuple(gaps), (), 1, int(is_workload), int(is_passed_over))
    has_more_gates = is_workload or verdict.outcome == "rejected"
    if not (cluster.options.silences and occurrences and has_more_gates and errors_of(verdict)):
        return results
    behind = frozenset(key_of(locate(reason)) for reason in errors_of(verdict))
    stopped_by, hidden = (behind,), []
    for errors in later_faults(manifest, verdict, cluster.resolver):
        found = [locate(reason.doubted(_PAST_AN_ERROR)) for reason in errors]
        hidden += [(Occurrence(each, True, ObjectName.of(manifest), contents.context), behind) for each in found]
        behind = behind.union(map(key_of, found))
    return results._replace(stopped_by=stopped_by, hidden=tuple(hidden))
