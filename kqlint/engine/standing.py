"""What `diff` compares of one object, as plain data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, get_args

from kqlint.cluster.kueue.admission.outline import (
    COHORT_MEMBERS,
    STOPPED_AT,
    Outline,
    ResourceQuota,
    lacks_only_nodes,
    outline,
    scheduler_quotas,
)
from kqlint.cluster.kueue.admission.preemption import QueuePolicy, local_queue_policy
from kqlint.cluster.kueue.jobframework.workloads import priority_value
from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.engine.cluster import ClusterSession
from kqlint.engine.inventory import errors
from kqlint.findings.finding import Finding, ObjectName
from kqlint.findings.locating import finding_of
from kqlint.kube.kinds import DECLARED_KINDS, SCHEDULER_QUEUE_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Gate, Reason, stoppers
from kqlint.resolve.deletions import Deleted, ResolverAfterChange
from kqlint.resolve.resolver import Resolver

RUNNING, PARTIAL, HELD, BROKEN = range(4)


class AdmittedTo(NamedTuple):
    """Where a workload is admitted. `flavors` pairs each pod set with a flavor. Unqueued, it has no queue."""

    cluster_queue: str | None
    flavors: tuple[tuple[str, str], ...]
    borrows: bool


class Rank(NamedTuple):
    """The priority of a class, or of a queued workload with its class and ClusterQueue. `value` is None if unknown."""

    class_kind: str
    class_name: str
    value: int | None
    cluster_queue: str = ""


class Standing(NamedTuple):
    """An object and its verdict. `severity` starts at RUNNING, and from BROKEN rises the earlier the gate.

    `digest` is of what it holds. `involved` are the files that have a part in its verdict. `deleted` has each deleted
    definition that it names, with a finding on the line that does so.
    """

    name: ObjectName
    group: str
    path: str
    line: int
    digest: bytes
    outcome: Outcome
    queued: bool | None
    severity: int
    lacks_only_nodes: bool
    causes: tuple[Finding, ...]
    gaps: tuple[Gap, ...]
    admitted_to: AdmittedTo | None
    quotas: tuple[ResourceQuota, ...]
    policy: QueuePolicy | None
    rank: Rank | None
    involved: frozenset[str]
    deleted: tuple[tuple[Deleted, Finding], ...]


def standing_of(manifest: Manifest, cluster: ClusterSession) -> Standing:
    resolver = cluster.resolver
    verdict = resolver.verdict(manifest)
    is_member = manifest.known_kind in COHORT_MEMBERS and verdict.outcome != "rejected"
    shape = resolver.ask(outline, verdict.manifest) if is_member else None
    return Standing(
        ObjectName.of(manifest),
        manifest.group,
        manifest.origin.file,
        manifest.origin.line,
        verdict.manifest.digest,
        verdict.outcome,
        verdict.queued,
        _severity(verdict),
        lacks_only_nodes(verdict),
        tuple(map(finding_of, dict.fromkeys(stoppers(verdict.notes)))),
        tuple(dict.fromkeys(note for note in verdict.notes if isinstance(note, Gap))),
        _admitted_to(verdict),
        shape.shares if shape else _scheduler_quotas(verdict),
        shape.policy if shape else _local_policy(verdict, resolver),
        _rank(verdict, resolver),
        frozenset(file for each in _involved(verdict, shape) for file in _files_of(each, cluster)),
        tuple(_deleted(verdict, resolver)) if isinstance(resolver, ResolverAfterChange) else (),
    )


def _scheduler_quotas(verdict: Verdict) -> tuple[ResourceQuota, ...]:
    is_accepted_queue = verdict.manifest.known_kind in SCHEDULER_QUEUE_KINDS and verdict.outcome != "rejected"
    return scheduler_quotas(verdict.manifest) if is_accepted_queue else ()


def _local_policy(verdict: Verdict, resolver: Resolver) -> QueuePolicy | None:
    is_accepted_queue = verdict.manifest.known_kind == "LocalQueue" and verdict.outcome != "rejected"
    return resolver.ask(local_queue_policy, verdict.manifest) if is_accepted_queue else None


def _severity(verdict: Verdict) -> int:
    if verdict.outcome not in STOPPED_AT:
        return PARTIAL if verdict.outcome == "partial" else RUNNING
    if not errors(stoppers(verdict.notes)):
        return HELD
    return BROKEN + get_args(Gate)[::-1].index(STOPPED_AT[verdict.outcome])


def _admitted_to(verdict: Verdict) -> AdmittedTo | None:
    """None where it is not known to run anywhere."""
    if verdict.outcome in STOPPED_AT or verdict.queued is None or (verdict.queued and not verdict.assignments):
        return None
    flavors = {
        (each.pod_set.name, str(flavor.name)) for each in verdict.assignments for flavor in each.flavors.values()
    }
    queue = str(verdict.cluster_queue.name) if verdict.queued and verdict.cluster_queue else None
    return AdmittedTo(queue, tuple(sorted(flavors)), any(each.borrows for each in verdict.assignments))


def _rank(verdict: Verdict, resolver: Resolver) -> Rank | None:
    manifest, priority = verdict.manifest, verdict.priority
    if manifest.known_kind in ("WorkloadPriorityClass", "PriorityClass") and verdict.outcome != "rejected":
        value = None if manifest.unknown_paths else manifest.data.get("value", 0)
        return Rank(manifest.known_kind, str(manifest.name), value if type(value) is int else None)
    if not verdict.queued or verdict.cluster_queue is None:
        return None
    value = resolver.ask(lambda job, view: priority_value(priority, job, view), manifest)
    queue = str(verdict.cluster_queue.name)
    if priority is None:
        # No default class is in view, so there is taken to be none.
        return Rank("", "", value or 0, queue)
    return Rank(priority.kind, str(priority.at.value), value, queue)


def _files_of(manifest: Manifest, cluster: ClusterSession) -> frozenset[str]:
    """A declared pool may take its values from any file of its module, and from its variable files."""
    build = cluster.resolver.index.location(manifest).build if manifest.known_kind in DECLARED_KINDS else None
    return build.inputs if build else frozenset({manifest.origin.file})


def _involved(verdict: Verdict, shape: Outline | None) -> Iterator[Manifest]:
    yield from filter(None, (verdict.local_queue, verdict.cluster_queue, verdict.scheduler_queue))
    yield from (flavor for each in verdict.assignments for flavor in each.flavors.values())
    if shape:
        yield from filter(None, (*shape.tree, shape.configuration))
    for note in verdict.notes:
        if isinstance(note, Reason):
            yield from (ref.manifest for ref in (note.at, *note.related))


def _deleted(verdict: Verdict, resolver: ResolverAfterChange) -> Iterator[tuple[Deleted, Finding]]:
    for note in verdict.notes:
        if isinstance(note, Reason) and (deleted := resolver.deletion_behind(note)):
            yield deleted, finding_of(note)
    if namespace := resolver.deleted_namespace(verdict.manifest):
        deleted, at = namespace
        yield deleted, finding_of(Reason("", "", at, deleted.help))
