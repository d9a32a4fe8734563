"""The apply gate for an object that makes pods, after its own validation: Kueue's webhook, policies and quotas."""

from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.resource_quota import object_count_notes
from kqlint.cluster.kueue.jobframework.ignored_metadata import stray_key_remarks
from kqlint.cluster.kueue.jobframework.unmanaged import annotation_to_label, misplaced_queue
from kqlint.cluster.kueue.webhooks.defaulting import (
    ANNOTATION_DROPPED,
    NamespaceScope,
    WebhookDefaults,
    default_job,
    namespace_scope,
)
from kqlint.cluster.kueue.webhooks.rewriting import SILENT_WHEN_UNCHANGED
from kqlint.cluster.kueue.webhooks.validating import gate_refusals, job_refusals
from kqlint.cluster.pipeline.apply import has_policies
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.view import Absent, View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, REJECTED, Message, Notes, Reason
from kqlint.kube.target import show_version
from kqlint.kube.unknowns import without_guesses
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job


class AppliedJob(NamedTuple):
    job: Job
    defaults: WebhookDefaults
    scope: NamespaceScope


def apply_job(job: Job, view: View, trace: Trace) -> AppliedJob | None:
    """None where it, or the Job that it would make, is refused. A bare Pod's turn comes with the other pods."""
    manifest = job.manifest
    scope = namespace_scope(manifest, view)
    defaults = default_job(job, scope)
    if manifest.known_kind == "Pod":
        return AppliedJob(job, defaults._replace(held=False), scope)
    job, notes = _completed(job, view)
    if not trace.passes(notes, "rejected" if defaults.seen else "uncreatable"):
        return None
    refusals = _refusals(job, defaults, scope)
    is_scheduled, is_dump = bool(job.written.path), manifest.from_cluster
    if not is_scheduled and not trace.passes(refusals, "rejected"):
        return None
    policed = has_policies(manifest, view)
    if policed:
        from kqlint.cluster.pipeline import policies

    notes = policies.object_policy_notes(job, defaults, view) if policed and not is_dump else ()
    if not trace.passes(notes + (() if is_dump else object_count_notes(manifest, view)), "rejected"):
        return None
    trace.step("apply", "the API server accepts it")
    if is_scheduled:
        notes = tuple(
            note.restated("will have its Jobs refused") if isinstance(note, Reason) else note for note in refusals
        )
        notes = notes or (policies.scheduled_job_policy_notes(job, defaults, view) if policed else ())
        if not trace.passes(notes, "uncreatable"):
            return None
    if policed and not is_dump and not trace.passes(policies.go_between_policy_notes(job, view), "uncreatable"):
        return None
    if defaults.held:
        trace.add(without_guesses(_remarks(job, defaults)))
    return AppliedJob(job, defaults, scope)


def unmended(faults: Notes, job: Job, view: View) -> Notes:
    """Those faults stand only if Kueue's webhook does not write the job back."""
    scope = namespace_scope(job.manifest, view)
    defaults, config = default_job(job, scope), scope.config
    if defaults.changes(job) or (defaults.seen and defaults.queue and config.version < SILENT_WHEN_UNCHANGED):
        return ()
    doubt = config.doubt if defaults.queue and not job.suspended else ""
    return tuple(fault.doubted(doubt) if isinstance(fault, Reason) else fault for fault in faults)


def _completed(job: Job, view: View) -> tuple[Job, Notes]:
    """With the pod templates that another object has for it."""
    runtime_ref = job.runtime_ref
    if runtime_ref is None:
        return job, ()
    found = view.find(runtime_ref.kind, runtime_ref.name, job.manifest)
    if isinstance(found, Manifest):
        filled = runtime_ref.fill(found)
        return (job, (PLACEHOLDER_GAP,)) if found.unknown_paths and not filled.pod_sets else (filled, ())
    if not isinstance(found, Absent):
        return job, (found,)
    message = Message(job.manifest.title, REJECTED, f"there is no {runtime_ref.kind} {runtime_ref.name}")
    help = f"create the {runtime_ref.kind}, or correct the name or kind in runtimeRef"
    return job, found.reasons("training-runtime-not-found", message, runtime_ref.at, help)


def _refusals(job: Job, defaults: WebhookDefaults, scope: NamespaceScope) -> Notes:
    config = scope.config
    if job.kind.hold == "itself" and config.feature_enabled("AdmissionGatedBy"):
        return without_guesses(tuple(gate_refusals(job.annotation_at(keys.GATED_BY))))
    refusals = tuple(job_refusals(job, defaults, config)) if defaults.seen else ()
    return refusals and without_guesses(refusals)


def _remarks(job: Job, defaults: WebhookDefaults) -> Notes:
    if job.kind.hold == "itself":
        return ()
    remarks = list(stray_key_remarks(job))
    at = defaults.queue_at
    if defaults.defaulted:
        stray = misplaced_queue(job, f"will go to the LocalQueue {defaults.queue}")
        remarks += [stray.as_remark()] if stray and stray.at.value != defaults.queue else []
    elif at == job.annotation_at(QUEUE_NAME):
        message = f"{job.manifest.title} has its queue as an annotation, which Kueue stops reading in "
        remarks.append(annotation_to_label(job, message + show_version(ANNOTATION_DROPPED)).as_remark())
    return tuple(remarks)
