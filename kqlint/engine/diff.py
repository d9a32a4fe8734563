"""`diff`: the verdicts that changed since a git revision, as plain data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeVar

from kqlint.cluster.kueue.admission.outline import ResourceQuota
from kqlint.cluster.kueue.admission.preemption_effects import policy_edits
from kqlint.cluster.pipeline.updates import refused_edits
from kqlint.cluster.verdict import Outcome
from kqlint.engine.check_report import NotJudged
from kqlint.engine.inventory import not_judged
from kqlint.engine.priorities import Priorities
from kqlint.engine.session import TargetUsed
from kqlint.engine.sides import Judged, Pair, Side, paired, revision_files, side_after, side_before
from kqlint.engine.standing import HELD, RUNNING, AdmittedTo, Standing
from kqlint.engine.workers import Progress
from kqlint.findings.finding import Finding, ObjectName, shown_path
from kqlint.findings.merging import merged
from kqlint.resolve.deletions import Deleted
from kqlint.sources.files.revision import with_sparse_files
from kqlint.sources.options import Options
from kqlint.sources.scope import project_config, whole_scope
from kqlint.text.values import show_path

Direction = Literal["worse", "better", "neither"]
_ON_NODES = ("unschedulable", "partial")


class Subject(NamedTuple):
    """An object, or one line of it."""

    object: ObjectName
    file: str
    line: int


class VerdictChange(NamedTuple):
    """`before` is None for a new object, and `after` for one that is gone. `reasons` are what stops it now."""

    subject: Subject
    direction: Direction
    before: Outcome | None
    after: Outcome | None
    reasons: tuple[Finding, ...]
    contexts: tuple[str, ...]


class Move(NamedTuple):
    subject: Subject
    before: AdmittedTo
    after: AdmittedTo
    contexts: tuple[str, ...]


class QuotaChange(NamedTuple):
    """A side on which the queue or cohort does not list the flavor and resource has shares of 0."""

    subject: Subject
    before: ResourceQuota
    after: ResourceQuota
    contexts: tuple[str, ...]


class PolicyChange(NamedTuple):
    """A change to preemption, fair sharing, a priority or the order of a queue, with its `effect` in words."""

    subject: Subject
    setting: str
    before: str
    after: str
    effect: str
    contexts: tuple[str, ...]


class DeletedReference(NamedTuple):
    """`subject` is the line that names `deleted`, which was in `deleted_from`."""

    subject: Subject
    deleted: ObjectName
    deleted_from: str
    help: str
    contexts: tuple[str, ...]


class ImmutableEdit(NamedTuple):
    """`changed` is the first difference within `field`. With a `proviso` it may well be applied, so it fails no run."""

    subject: Subject
    field: str
    changed: str
    proviso: str
    contexts: tuple[str, ...]


class Difference(NamedTuple):
    """`file_faults` are new errors in files and builds. `not_judged` counts what is unknown in the working tree."""

    revision: str
    commit: str
    verdicts: tuple[VerdictChange, ...]
    moves: tuple[Move, ...]
    quotas: tuple[QuotaChange, ...]
    policies: tuple[PolicyChange, ...]
    deleted_references: tuple[DeletedReference, ...]
    immutable_edits: tuple[ImmutableEdit, ...]
    file_faults: tuple[Finding, ...]
    objects: int
    added: int
    removed: int
    not_judged: tuple[NotJudged, ...]
    targets: tuple[TargetUsed, ...]

    def going(self, direction: Direction) -> list[VerdictChange]:
        return [change for change in self.verdicts if change.direction == direction]

    @property
    def is_worse(self) -> bool:
        refused = any(not edit.proviso for edit in self.immutable_edits)
        return bool(refused or self.going("worse") or self.deleted_references or self.file_faults)


Change = TypeVar("Change", VerdictChange, Move, QuotaChange, PolicyChange, DeletedReference, ImmutableEdit)


def run_diff(name: str, options: Options, progress: Progress | None = None) -> Difference:
    # Read today's paths and config first, so that a fault in them is not blamed on the revision.
    whole_scope(options, project_config(options))
    revision = revision_files(name, options)
    options = options._replace(provider=with_sparse_files(options.provider, revision.repository))
    focus = whole_scope(options, project_config(options)).focus
    before = side_before(revision, options, progress)
    after = side_after(before, options, progress)
    pairs = [pair for pair in paired(before.objects, after.objects) if any(each and each.touched for each in pair)]
    both = [(old, new) for old, new in pairs if old and new]
    priorities = Priorities(after.objects)
    return Difference(
        name,
        revision.commit,
        _once(change for pair in pairs for change in _verdict_change(pair)),
        _once(move for pair in both for move in _move(*pair)),
        _once(change for pair in pairs for change in _quota_changes(pair)),
        _once(change for pair in both for change in _policy_changes(*pair, priorities)),
        _once(each for _, new in pairs if new for each in _deleted_references(new)),
        _once(edit for pair in both for edit in _immutable_edits(*pair)),
        tuple(each for each in _file_faults(before, after) if each.place.path in focus),
        sum(new is not None for _, new in pairs),
        sum(old is None for old, _ in pairs),
        sum(new is None for _, new in pairs),
        not_judged([*after.gaps, *(gap for _, new in pairs if new for gap in new.standing.gaps)]),
        tuple(after.targets),
    )


def _once(changes: Iterable[Change]) -> tuple[Change, ...]:
    """A change that is the same in several overlays or clusters is one change, in all of them."""
    contexts: dict[Change, set[str]] = {}
    for change in changes:
        contexts.setdefault(change._replace(contexts=()), set()).update(filter(None, change.contexts))
    return tuple(change._replace(contexts=tuple(sorted(names))) for change, names in contexts.items())


def _subject(judged: Judged) -> Subject:
    return Subject(judged.standing.name, shown_path(judged.path), judged.standing.line)


def _direction(old: Standing | None, new: Standing) -> Direction:
    if old is None:
        return "neither" if new.severity in (RUNNING, HELD) else "worse"
    if new.severity > old.severity:
        return "worse"
    # An outcome that merely became unknown is not better.
    is_mended = new.outcome in ("ok", "partial") or (new.lacks_only_nodes and old.outcome not in _ON_NODES)
    return "better" if new.severity < old.severity and is_mended else "neither"


def _verdict_change(pair: Pair) -> Iterator[VerdictChange]:
    old, new = pair
    if new is None:
        if old and old.standing.queued:
            yield VerdictChange(_subject(old), "neither", old.standing.outcome, None, (), (old.context,))
        return
    before, after = old.standing if old else None, new.standing
    if before is None and not after.causes:
        return
    if before and before.outcome == after.outcome and before.severity >= after.severity:
        return
    outcomes = (before.outcome if before else None), after.outcome
    yield VerdictChange(_subject(new), _direction(before, after), *outcomes, after.causes, (new.context,))


def _move(old: Judged, new: Judged) -> Iterator[Move]:
    before, after = old.standing.admitted_to, new.standing.admitted_to
    if before and after and before != after:
        yield Move(_subject(new), before, after, (new.context,))


def _quota_changes(pair: Pair) -> Iterator[QuotaChange]:
    old, new = ({quota[:2]: quota for quota in each.standing.quotas} if each else {} for each in pair)
    judged = pair[1] or pair[0]
    # A rejected edit leaves the cluster's quota as it was.
    if judged is None or any(each and each.standing.outcome == "rejected" for each in pair):
        return
    for key in new | old:
        nothing = ResourceQuota(*key, 0, 0, 0, 0)
        before, after = old.get(key, nothing), new.get(key, nothing)
        if (before.own, before.most) != (after.own, after.most):
            yield QuotaChange(_subject(judged), before, after, (judged.context,))


def _policy_changes(old: Judged, new: Judged, priorities: Priorities) -> Iterator[PolicyChange]:
    if old.standing.policy and new.standing.policy:
        edits = policy_edits(old.standing.policy, new.standing.policy)
    else:
        edits = priorities.edits(old, new)
    return (PolicyChange(_subject(new), *edit, (new.context,)) for edit in edits)


def _deleted_references(new: Judged) -> Iterator[DeletedReference]:
    for deleted, finding in new.standing.deleted:
        subject = Subject(finding.object or new.standing.name, finding.file, finding.line)
        yield DeletedReference(subject, _name_of(deleted), shown_path(deleted.path), deleted.help, (new.context,))


def _name_of(deleted: Deleted) -> ObjectName:
    return ObjectName(deleted.kind, deleted.name, deleted.namespace)


def _immutable_edits(old: Judged, new: Judged) -> Iterator[ImmutableEdit]:
    # One that went from one overlay or cluster to another is a new object there.
    if old.context and new.context and old.context != new.context:
        return
    if old.standing.digest == new.standing.digest:
        return
    manifest = new.manifest()
    if new.resolver.index.location(manifest).outside:
        return
    before, after = old.resolver.verdict(old.manifest()), new.resolver.verdict(manifest)
    for edit in refused_edits(before, after, new.resolver.target(manifest)):
        location = manifest.origin.locate(edit.at.path)
        subject = Subject(new.standing.name, shown_path(location.file), location.span.line)
        yield ImmutableEdit(subject, show_path(edit.field), show_path(edit.at.path), edit.proviso, (new.context,))


def _file_faults(before: Side, after: Side) -> list[Finding]:
    known = {(fault.rule, fault.object_start[0]) for fault in before.faults}
    return merged(fault for fault in after.faults if (fault.rule, fault.object_start[0]) not in known)
