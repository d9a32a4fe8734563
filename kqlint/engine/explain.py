"""`explain`: every object's verdict, as plain data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.cluster.pipeline.queue_options import QueueOption, queue_options, wants_a_queue
from kqlint.cluster.verdict import Outcome, PodSetAdmission, Verdict
from kqlint.engine.check_report import NotJudged
from kqlint.engine.cluster import ClusterSession, Part, clusters
from kqlint.engine.incremental import work_on_parts
from kqlint.engine.inventory import errors, not_judged
from kqlint.engine.session import Session, TargetUsed
from kqlint.engine.workers import Progress
from kqlint.findings.finding import Finding, ObjectName, shown_path
from kqlint.findings.locating import finding_of
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import show_quantity
from kqlint.kube.reasons import Gap, Note, Reason, Step
from kqlint.sources.options import Options


class AdmittedSet(NamedTuple):
    """Kueue's admission of a pod set: a flavor for each resource, and totals for all `size` pods."""

    name: str
    size: int
    flavors: dict[str, str]
    resource_usage: dict[str, str]
    borrows: bool


class Explained(NamedTuple):
    """`reasons` decided the outcome; `remarks` stop nothing. `context` is its overlay or cluster, or "".

    `queue_options` are the LocalQueues that would admit a job which is not admitted now, or None if none was tried.
    """

    object: ObjectName
    path: str
    line: int
    context: str
    outcome: Outcome
    queued: bool | None
    local_queue: ObjectName | None
    cluster_queue: str | None
    pod_sets: tuple[AdmittedSet, ...]
    reasons: tuple[Finding, ...]
    remarks: tuple[Finding, ...]
    gaps: tuple[Gap, ...]
    steps: tuple[Step, ...]
    queue_options: tuple[QueueOption, ...] | None = None
    scheduler_queue: str | None = None

    @property
    def file(self) -> str:
        return shown_path(self.path)


class Explanation(NamedTuple):
    """`unread` are the faults of files, whose objects could not be listed. `not_judged` counts files and builds."""

    objects: tuple[Explained, ...]
    unread: tuple[Finding, ...]
    targets: tuple[TargetUsed, ...]
    not_judged: tuple[NotJudged, ...] = ()


def run_explain(options: Options, progress: Progress | None = None) -> Explanation:
    objects: list[Explained] = []
    unread: list[Finding] = []
    notes: list[Note] = []
    targets = []
    with Session(options).run() as recorded:
        for cluster in clusters(recorded, explain=True):
            notes += cluster.project.notes
            for found, faults, gaps in work_on_parts(cluster, "explain", _explain, cluster.asked_parts(), progress):
                objects += found
                unread += faults
                notes += gaps
            targets.append(cluster.target_used)
    unread += map(finding_of, errors(notes))
    counted = not_judged(note for note in notes if isinstance(note, Gap))
    return Explanation(tuple(objects), tuple(dict.fromkeys(unread)), tuple(targets), counted)


def _explain(
    cluster: ClusterSession, parts: Sequence[Part]
) -> Iterator[tuple[tuple[Explained, ...], tuple[Finding, ...], tuple[Gap, ...]]]:
    for contents in map(cluster.read, parts):
        asked = (manifest for manifest in contents.manifests if manifest in contents.asked)
        objects = tuple(_with_options(manifest, cluster, contents.context) for manifest in asked)
        faults = tuple(finding_of(note) for note in contents.notes if isinstance(note, Reason))
        yield objects, faults, tuple(note for note in contents.notes if isinstance(note, Gap))


def _with_options(manifest: Manifest, cluster: ClusterSession, context: str) -> Explained:
    verdict = cluster.resolver.verdict(manifest)
    options = cluster.resolver.ask(queue_options, manifest) if wants_a_queue(verdict) else None
    return explained(verdict, context)._replace(queue_options=options)


def explained(verdict: Verdict, context: str = "") -> Explained:
    manifest = verdict.manifest
    reasons = dict.fromkeys(note for note in verdict.notes if isinstance(note, Reason))
    return Explained(
        ObjectName.of(manifest),
        manifest.origin.file,
        manifest.origin.line,
        context,
        verdict.outcome,
        verdict.queued,
        ObjectName.of(verdict.local_queue) if verdict.local_queue else None,
        str(verdict.cluster_queue.name) if verdict.cluster_queue else None,
        tuple(map(_admitted, verdict.assignments)),
        tuple(finding_of(reason) for reason in reasons if reason.stops),
        tuple(finding_of(reason) for reason in reasons if not reason.stops),
        tuple(dict.fromkeys(note for note in verdict.notes if isinstance(note, Gap))),
        tuple(note for note in verdict.notes if isinstance(note, Step)),
        scheduler_queue=str(verdict.scheduler_queue.name) if verdict.scheduler_queue else None,
    )


def _admitted(assignment: PodSetAdmission) -> AdmittedSet:
    return AdmittedSet(
        assignment.pod_set.name,
        assignment.size,
        {resource: flavor.name for resource, flavor in sorted(assignment.flavors.items())},
        {resource: show_quantity(amount, resource) for resource, amount in sorted(assignment.usage.items())},
        assignment.borrows,
    )
