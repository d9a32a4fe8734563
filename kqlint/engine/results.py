"""Judges some parts of a survey, and keeps what `check` reports of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.cluster.pipeline.validation import validate
from kqlint.engine.session import Contents, Part, Session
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


class _Met:
    """The objects that a reason stops, and the contexts in which it came up."""

    def __init__(self) -> None:
        self.asked = False
        self.affects: list[ObjectName] = []
        self.contexts: set[str] = set()


def tally_parts(session: Session, parts: Sequence[Part], notes: Notes = ()) -> Results:
    """`notes` are about the project as a whole."""
    tally = Results()
    met: dict[Reason, _Met] = {}
    _note_file(notes, tally, met)
    for contents in _read_ahead(session, parts):
        if contents.notes:
            _note_file(contents.notes, tally, met, asked=True)
        if len(contents.manifests) > 1:
            _note_file(tuple(clashes(contents.manifests)), tally, met)
        for manifest in contents.manifests:
            verdict = session.resolver.verdict(manifest)
            asked = manifest in contents.asked
            if asked:
                tally.objects += 1
                tally.workloads += verdict.queued is not None
                tally.files.add(manifest.origin.file)
            if verdict.notes:
                _note_object(manifest, verdict.notes, contents.context, asked, tally, met)
    for reason, each in met.items():
        finding = finding_of(reason)
        if each.asked or any(place.path in session.scope.focus for place in (finding.place, *finding.related)):
            tally.findings.append(finding._replace(affects=tuple(each.affects), contexts=tuple(sorted(each.contexts))))
    return tally


def _read_ahead(session: Session, parts: Sequence[Part]) -> Iterator[Contents]:
    """Doing one stage for several files before the next keeps its code in the processor's cache, and saves a fifth."""
    for start in range(0, len(parts), _PARTS_AT_ONCE):
        read = [session.read(part) for part in parts[start : start + _PARTS_AT_ONCE]]
        for manifest in (each for contents in read for each in contents.manifests if each.known_kind in WORKLOAD_KINDS):
            validate(manifest, session.resolver.target(manifest))
        yield from read


def _meet(reason: Reason, met: dict[Reason, _Met]) -> _Met:
    if reason not in met:
        met[reason] = _Met()
    return met[reason]


def _note_file(notes: Notes, tally: Results, met: dict[Reason, _Met], asked: bool = False) -> None:
    for note in notes:
        if isinstance(note, Gap):
            tally.gaps[note] += 1
        elif isinstance(note, Reason):
            _meet(note, met).asked |= asked


def _note_object(
    manifest: Manifest, notes: Notes, context: str, asked: bool, tally: Results, met: dict[Reason, _Met]
) -> None:
    for note in dict.fromkeys(notes):
        if isinstance(note, Gap):
            tally.gaps[note] += asked
        elif isinstance(note, Reason):
            each = _meet(note, met)
            # What stops an object that was asked about is reported wherever it lies.
            each.asked |= asked and (note.stops or note.at.manifest is manifest)
            each.affects += [ObjectName.of(manifest)] if note.stops else []
            each.contexts |= {context} if context else set()
