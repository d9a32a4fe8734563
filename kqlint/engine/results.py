"""Judges some parts of a cluster, and keeps what `check` reports of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.cluster.pipeline.validation import validate
from kqlint.engine.session import ClusterSession, Contents, Part
from kqlint.findings.clashes import clashes
from kqlint.findings.finding import Finding, ObjectName, finding_of
from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Notes, Reason

_PARTS_AT_ONCE = 64


class Results:
    """`gaps` counts the objects or files that each gap left unjudged, in part or whole."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.gaps: Counter[Gap] = Counter()
        self.files: set[str] = set()
        self.objects = 0
        self.workloads = 0

    def add(self, other: Results) -> None:
        self.findings += other.findings
        self.gaps += other.gaps
        self.files |= other.files
        self.objects += other.objects
        self.workloads += other.workloads


class _Occurrences:
    """The objects that a reason stops, and the contexts in which it came up."""

    def __init__(self) -> None:
        self.asked = False
        self.affects: list[ObjectName] = []
        self.contexts: set[str] = set()


def judge_parts(cluster: ClusterSession, parts: Sequence[Part], notes: Notes = ()) -> Results:
    """`notes` are about the project as a whole."""
    results = Results()
    occurrences: dict[Reason, _Occurrences] = {}
    _note_file(notes, results, occurrences)
    for contents in _read_ahead(cluster, parts):
        if contents.notes:
            _note_file(contents.notes, results, occurrences, asked=True)
        if len(contents.manifests) > 1:
            _note_file(tuple(clashes(contents.manifests)), results, occurrences)
        for manifest in contents.manifests:
            verdict = cluster.resolver.verdict(manifest)
            asked = manifest in contents.asked
            if asked:
                results.objects += 1
                results.workloads += verdict.queued is not None
                results.files.add(manifest.origin.file)
            if verdict.notes:
                _note_object(manifest, verdict.notes, contents.context, asked, results, occurrences)
    for reason, each in occurrences.items():
        finding = finding_of(reason)
        if each.asked or any(place.path in cluster.scope.focus for place in (finding.place, *finding.related)):
            results.findings.append(
                finding._replace(affects=tuple(each.affects), contexts=tuple(sorted(each.contexts)))
            )
    return results


def _read_ahead(cluster: ClusterSession, parts: Sequence[Part]) -> Iterator[Contents]:
    """Reads and validates files in batches. Each stage's code stays in the processor's cache, which saves a fifth."""
    for start in range(0, len(parts), _PARTS_AT_ONCE):
        read = [cluster.read(part) for part in parts[start : start + _PARTS_AT_ONCE]]
        for manifest in (each for contents in read for each in contents.manifests if each.known_kind in WORKLOAD_KINDS):
            validate(manifest, cluster.resolver.target(manifest))
        yield from read


def _occurrences_of(reason: Reason, occurrences: dict[Reason, _Occurrences]) -> _Occurrences:
    if reason not in occurrences:
        occurrences[reason] = _Occurrences()
    return occurrences[reason]


def _note_file(notes: Notes, results: Results, occurrences: dict[Reason, _Occurrences], asked: bool = False) -> None:
    for note in notes:
        if isinstance(note, Gap):
            results.gaps[note] += 1
        elif isinstance(note, Reason):
            _occurrences_of(note, occurrences).asked |= asked


def _note_object(
    manifest: Manifest,
    notes: Notes,
    context: str,
    asked: bool,
    results: Results,
    occurrences: dict[Reason, _Occurrences],
) -> None:
    for note in dict.fromkeys(notes):
        if isinstance(note, Gap):
            results.gaps[note] += asked
        elif isinstance(note, Reason):
            each = _occurrences_of(note, occurrences)
            # What stops an object that was asked about is reported wherever it lies.
            each.asked |= asked and (note.stops or note.at.manifest.written is manifest)
            if note.stops:
                each.affects.append(ObjectName.of(manifest))
            if context:
                each.contexts.add(context)
