"""The verdict on any object."""

from kqlint.cluster.apiserver.plugins.resource_quota import object_count_notes
from kqlint.cluster.pipeline.jobs import job_stages
from kqlint.cluster.pipeline.stages import Stages, finished
from kqlint.cluster.pipeline.unread_kinds import unread_kind_notes
from kqlint.cluster.scheduler.gang import registry as gang_schedulers
from kqlint.cluster.verdict import Verdict
from kqlint.cluster.view import View
from kqlint.kube.kinds import KUEUE_GROUP, SCHEDULER_QUEUE_KINDS, VOLCANO_POD_GROUP, WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.partial import FRAGMENT, may_be_merged
from kqlint.kube.reasons import is_stopped, is_unsure, stoppers, without_guesses
from kqlint.kube.served import is_builtin

_WRONG_IN_ANY_OBJECT = ("unknown-field", "wrong-type", "invalid-quantity")


def judge(manifest: Manifest, view: View) -> Verdict:
    return finished(judge_in_stages(manifest, view))


def judge_in_stages(manifest: Manifest, view: View) -> Stages[Verdict]:
    """No check needs to mind placeholders: a reason that points at one is replaced with a gap here."""
    if manifest.known_kind in WORKLOAD_KINDS:
        view.validated(manifest)  # Its result is kept, so this makes validation a stage of its own.
        yield
        verdict = yield from job_stages(manifest, view)
    else:
        verdict = _judge_definition(manifest, view)
    if verdict.outcome == "rejected" and not view.settings.closed_world and may_be_merged(manifest):
        verdict = _as_part_of_an_object(verdict)
    return verdict._replace(notes=without_guesses(verdict.notes)) if verdict.notes else verdict


def _as_part_of_an_object(verdict: Verdict) -> Verdict:
    """If it lacks a field, the object that it is merged into may have that. Only what is written can be wrong."""
    if all(reason.rule != "missing-field" for reason in stoppers(verdict.notes)):
        return verdict
    wrong = tuple(reason for reason in stoppers(verdict.notes) if reason.rule in _WRONG_IN_ANY_OBJECT)
    return verdict._replace(outcome="rejected" if wrong else "unknown", notes=(*wrong, FRAGMENT))


def _judge_definition(manifest: Manifest, view: View) -> Verdict:
    """An object that makes no pods is only applied. One of Kueue's may then turn out to be inactive."""
    manifest, notes, _ = view.applied(manifest)
    if not is_stopped(notes) and not manifest.from_cluster:
        notes += object_count_notes(manifest, view)
    if is_stopped(notes):
        return Verdict(manifest, "rejected", notes)
    notes += unread_kind_notes(manifest)
    if not manifest.known_kind and not is_builtin(manifest.group):
        # Only a project with custom resources of other kinds needs their adapters.
        from kqlint.cluster.pipeline.children import with_children

        return with_children(Verdict(manifest, "unknown" if is_unsure(notes) else "ok", notes), view)
    verdict = Verdict(manifest, "ok")
    if manifest.known_kind in (*SCHEDULER_QUEUE_KINDS, VOLCANO_POD_GROUP):
        verdict = gang_schedulers.judge_definition(manifest, view)
    if (manifest.group == KUEUE_GROUP and manifest.known_kind) or manifest.known_kind in ("NodePool", "ComputeClass"):
        # A run on jobs alone loads neither the queues' rules nor the pools'.
        from kqlint.cluster.pipeline.queues import judge_queue_or_pool

        verdict, remarks = judge_queue_or_pool(manifest, view)
        notes += remarks
    if verdict.outcome == "ok" and is_unsure(notes):
        verdict = verdict._replace(outcome="unknown")
    return verdict._replace(notes=notes + verdict.notes)
