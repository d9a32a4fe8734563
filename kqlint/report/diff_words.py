"""`diff` in words, for its text and its Markdown alike."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.engine.diff import DeletedReference, Difference, ImmutableEdit, Move, PolicyChange, Subject, VerdictChange
from kqlint.engine.standing import AdmittedTo
from kqlint.findings.finding import Finding
from kqlint.kube.quantity import show_quantity
from kqlint.text.words import listed, plural

QUOTA_HEADINGS = ("queue", "flavor", "resource", "guaranteed", "reachable")


class DiffEntry(NamedTuple):
    title: str
    says: str
    where: str
    more: tuple[str, ...] = ()


class Section(NamedTuple):
    heading: str
    style: str
    entries: list[DiffEntry]


def sections(difference: Difference) -> list[Section]:
    every = [
        Section("Worse", "error", [*map(_verdict, difference.going("worse"))]),
        Section("References to what was deleted", "error", [*map(_reference, difference.deleted_references)]),
        Section(
            "Edits that apply will refuse", "error", [_edit(e) for e in difference.immutable_edits if not e.proviso]
        ),
        Section("Files that broke", "error", [*map(_fault, difference.file_faults)]),
        Section("Edits that apply may refuse", "warning", [_edit(e) for e in difference.immutable_edits if e.proviso]),
        Section("Better", "good", [*map(_verdict, difference.going("better"))]),
        Section("Moved", "warning", [*map(_move, difference.moves)]),
        Section("Preemption and order", "warning", [*map(_policy, difference.policies)]),
        Section("Otherwise changed", "note", [*map(_verdict, difference.going("neither"))]),
    ]
    return [section for section in every if section.entries]


def quota_rows(difference: Difference) -> Iterator[tuple[str, ...]]:
    same_name = Counter(subject.object for subject in {each.subject for each in difference.quotas})
    for subject, before, after, contexts in difference.quotas:
        name = subject.object.name if subject.object.kind == "ClusterQueue" else subject.object.title
        place = listed(contexts) or (subject.file if same_name[subject.object] > 1 else "")
        guaranteed, reachable = (
            _from_to(*amounts, after.resource) for amounts in ((before.own, after.own), (before.most, after.most))
        )
        yield f"{name} ({place})" if place else name, after.flavor, after.resource, guaranteed, reachable


def headline(difference: Difference) -> str:
    counts = [
        (len(difference.going("worse")), "object worse off", "objects worse off"),
        (len(difference.deleted_references), "reference to what was deleted", "references to what was deleted"),
        (len(difference.immutable_edits), "edit to an immutable field", "edits to immutable fields"),
        (len(difference.file_faults), "new fault in a file", "new faults in files"),
        (len(difference.going("better")), "object better off", "objects better off"),
        (len(difference.moves), "workload moved", "workloads moved"),
        (len(difference.going("neither")), "other change", "other changes"),
        (len(difference.quotas), "quota changed", "quotas changed"),
        (len(difference.policies), "change to preemption or order", "changes to preemption or order"),
    ]
    return ", ".join(plural(*each) for each in counts if each[0]) or "no verdict or quota changed"


def compared(difference: Difference) -> str:
    came_and_went = [(difference.added, "added"), (difference.removed, "removed")]
    aside = ", ".join(f"{count} {what}" for count, what in came_and_went if count)
    objects = plural(difference.objects, "object") + (f" ({aside})" if aside else "")
    commit, name = difference.commit[:7], difference.revision
    revision = commit if difference.commit.startswith(name) else f"{name} ({commit})"
    return f"Compared {objects} with {revision}"


def _from_to(before: int | None, after: int | None, resource: str) -> str:
    was, now = ("unknown" if each is None else show_quantity(each, resource) for each in (before, after))
    return now if was == now else f"{was} -> {now}"


def _entry(subject: Subject, says: str, contexts: tuple[str, ...], *more: str) -> DiffEntry:
    where = f"{subject.file}:{subject.line}" + (f", in {listed(contexts)}" if contexts else "")
    return DiffEntry(subject.object.title, says, where, more)


def _verdict(change: VerdictChange) -> DiffEntry:
    says = f"{change.before or 'new'} -> {change.after or 'removed'}"
    if change.direction == "better" and change.after == "unknown":
        says = f"{change.before} -> gets as far as the scheduler, whose nodes are not in view"
    return _entry(change.subject, says, change.contexts, *(line for each in change.reasons for line in _cause(each)))


def _cause(finding: Finding) -> Iterator[str]:
    yield f"{finding.message} [{finding.rule}]"
    yield f"{finding.file}:{finding.line}" + (f": {finding.help}" if finding.help else "")


def _fault(finding: Finding) -> DiffEntry:
    return DiffEntry(finding.file, f"{finding.message} [{finding.rule}]", f"line {finding.line}", (finding.help,))


def _reference(each: DeletedReference) -> DiffEntry:
    says = f"names {each.deleted.title}, which is gone from {each.deleted_from}"
    return _entry(each.subject, says, each.contexts, each.help)


def _edit(edit: ImmutableEdit) -> DiffEntry:
    says = f"{edit.field} cannot be changed {edit.proviso}".rstrip()
    within = [f"the first difference is at {edit.changed}"] if edit.changed != edit.field else []
    help = f"if the cluster has this {edit.subject.object.kind}, delete it before applying, or give it a new name"
    return _entry(edit.subject, says, edit.contexts, *within, help)


def _policy(change: PolicyChange) -> DiffEntry:
    return _entry(change.subject, f"{change.setting} {change.before} -> {change.after}", change.contexts, change.effect)


def _move(move: Move) -> DiffEntry:
    return _entry(move.subject, "; ".join(_differences(move.before, move.after)), move.contexts)


def _differences(before: AdmittedTo, after: AdmittedTo) -> Iterator[str]:
    if after.cluster_queue is None:
        yield f"leaves ClusterQueue {before.cluster_queue}, and Kueue no longer manages it"
        return
    if before.cluster_queue is None:
        yield f"is now queued, in ClusterQueue {after.cluster_queue}"
    elif before.cluster_queue != after.cluster_queue:
        yield f"ClusterQueue {before.cluster_queue} -> {after.cluster_queue}"
    if before.cluster_queue and before.flavors != after.flavors:
        yield f"flavor {_flavors(before)} -> {_flavors(after)}"
    if before.borrows != after.borrows:
        yield "now depends on borrowing" if after.borrows else "no longer borrows"


def _flavors(admission: AdmittedTo) -> str:
    is_one_set = len({pod_set for pod_set, _ in admission.flavors}) == 1
    return (
        listed(flavor if is_one_set else f"{flavor} for {pod_set}" for pod_set, flavor in admission.flavors) or "none"
    )
