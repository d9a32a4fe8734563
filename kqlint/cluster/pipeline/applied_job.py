"""The apply gate for an object that makes pods: mutation, validation, Kueue's webhooks, policies and quotas."""

from typing import NamedTuple

from kqlint.cluster.apiserver.crd.validation import settled_by_crd
from kqlint.cluster.apiserver.plugins.resource_quota import object_count_notes
from kqlint.cluster.kueue.jobframework.ignored_metadata import stray_key_remarks
from kqlint.cluster.kueue.jobframework.unmanaged import annotation_to_label, misplaced_queue
from kqlint.cluster.kueue.webhooks.defaulting import (
    ANNOTATION_DROPPED_IN,
    NamespaceScope,
    WebhookDefaults,
    default_job,
    namespace_scope,
)
from kqlint.cluster.kueue.webhooks.topology import as_release_reads
from kqlint.cluster.kueue.webhooks.validating import gate_refusals, job_refusals
from kqlint.cluster.operators.registry import check_with_runtime
from kqlint.cluster.pipeline.apply import admission_policies
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.pipeline.validation import validate
from kqlint.cluster.scheduler.gang import registry as gang_schedulers
from kqlint.cluster.view import Absent, Decoded, View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, REJECTED, Gap, Message, Notes, Reason, is_stopped
from kqlint.model import release_changes as changes
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.model.jobs.registry import read_job

_OWNED = Gap("an object was read from a cluster, where its owner runs it")


class AppliedJob(NamedTuple):
    """A job that the API server has stored, with what Kueue's mutating webhook did to it."""

    job: Job
    defaults: WebhookDefaults
    scope: NamespaceScope


def apply_job(written: Manifest, view: View, trace: Trace) -> AppliedJob | None:
    """None if the object, or the Job that a CronJob makes, is refused, or if another object in the cluster owns it."""
    # The object by itself, after the mutating policies.
    policies = admission_policies(written, view)
    decoded = policies.mutate(written) if policies else validate(written, view.target(written))
    manifest = trace.manifest = decoded.manifest
    trace.record(_validation_notes(decoded, view), "rejected")
    if trace.ended:
        return None
    if _is_owned_in_cluster(manifest):
        trace.add((_OWNED,))
        return None

    # Kueue's mutating webhook. A bare Pod meets the webhooks at the create pods gate, as other pods do.
    job, scope = read_job(manifest), namespace_scope(manifest, view)
    defaults = default_job(job, scope)
    if manifest.known_kind == "Pod":
        return AppliedJob(job, defaults._replace(held=False), scope)
    job, notes = _with_runtime(job, view)
    job = as_release_reads(job, scope.config)
    trace.record(notes, "rejected" if defaults.seen else "uncreatable")
    if trace.ended:
        return None

    # Validating admission: webhooks, then policies and quotas. Kueue has no webhook for a CronJob, only for its Jobs.
    refusals = gang_schedulers.job_refusals(manifest, view) + _webhook_refusals(job, defaults, scope)
    if job.runtime:
        refusals += check_with_runtime(job, view.target(manifest))
    is_cron_job = bool(job.written.path)
    if not is_cron_job:
        trace.record(refusals, "rejected")
    if not trace.ended and not manifest.from_cluster:
        policy_notes = policies.on_object(job, defaults) if policies else ()
        trace.record(policy_notes + object_count_notes(manifest, view), "rejected")
    if trace.ended:
        return None
    trace.step("apply", "the API server accepts it")

    # The objects that controllers make on the way to the pods.
    if is_cron_job:
        trace.record(_scheduled_job_notes(job, defaults, refusals, view), "uncreatable")
    if not trace.ended and not manifest.from_cluster and policies:
        trace.record(policies.on_owned_objects(job), "uncreatable")
    if trace.ended:
        return None
    if defaults.held:
        trace.add(_remarks(job, defaults))
    return AppliedJob(job, defaults, scope)


def _validation_notes(decoded: Decoded, view: View) -> Notes:
    manifest, notes, mendable = decoded
    if "." not in manifest.group:
        return notes
    if mendable and not is_stopped(notes):
        notes += _unless_webhook_rewrites(mendable, read_job(manifest), view)
    return settled_by_crd(notes, manifest, view) if notes else ()


def _unless_webhook_rewrites(faults: Notes, job: Job, view: View) -> Notes:
    """Schema faults that go away if Kueue's webhook writes the job back from its Go type."""
    scope = namespace_scope(job.manifest, view)
    defaults, config = default_job(job, scope), scope.config
    always_rewrites = not config.has(changes.SILENT_WHEN_UNCHANGED)
    if defaults.changes(job) or (defaults.seen and defaults.queue and always_rewrites):
        return ()
    doubt = config.doubt if defaults.queue and not job.suspended else ""
    return tuple(fault.doubted(doubt) if isinstance(fault, Reason) else fault for fault in faults)


def _is_owned_in_cluster(manifest: Manifest) -> bool:
    if not manifest.from_cluster or manifest.known_kind == "Workload":
        return False
    return any(owner.get("controller") for owner in manifest.metadata.get("ownerReferences") or ())


def _scheduled_job_notes(job: Job, defaults: WebhookDefaults, refusals: Notes, view: View) -> Notes:
    """What the API server says of the Jobs that a CronJob makes. `refusals` are those of Kueue's webhook."""
    notes = tuple(
        note.restated("will have its Jobs refused") if isinstance(note, Reason) else note for note in refusals
    )
    policies = admission_policies(job.manifest, view)
    if notes or not policies:
        return notes
    return policies.on_scheduled_job(job, defaults)


def _with_runtime(job: Job, view: View) -> tuple[Job, Notes]:
    """A TrainJob with the pod templates of its runtime."""
    runtime_ref = job.runtime_ref
    if runtime_ref is None:
        return job, ()
    found = view.find(runtime_ref.kind, runtime_ref.name, job.manifest)
    if isinstance(found, Manifest):
        filled = runtime_ref.fill(found, view.target(job.manifest))
        return (job, (PLACEHOLDER_GAP,)) if found.unknown_paths and not filled.pod_sets else (filled, ())
    if not isinstance(found, Absent):
        return job, (found,)
    message = Message(job.manifest.title, REJECTED, f"there is no {runtime_ref.kind} {runtime_ref.name}")
    help = f"create the {runtime_ref.kind}, or correct the name or kind in runtimeRef"
    return job, found.reasons("training-runtime-not-found", message, runtime_ref.at, help)


def _webhook_refusals(job: Job, defaults: WebhookDefaults, scope: NamespaceScope) -> Notes:
    config = scope.config
    if job.kind.hold == "itself" and config.feature_enabled("AdmissionGatedBy"):
        return tuple(gate_refusals(job.annotation_at(keys.GATED_BY)))
    return tuple(job_refusals(job, defaults, config)) if defaults.seen else ()


def _remarks(job: Job, defaults: WebhookDefaults) -> Notes:
    """On Kueue's labels and annotations that are misplaced, misspelt or on their way out."""
    if job.kind.hold == "itself":
        return ()
    remarks = list(stray_key_remarks(job))
    if defaults.defaulted:
        stray = misplaced_queue(job, f"will go to the LocalQueue {defaults.queue}")
        if stray and stray.at.value != defaults.queue:
            remarks.append(stray.as_remark())
    elif defaults.queue_at == job.annotation_at(QUEUE_NAME):
        message = f"{job.manifest.title} has its queue as an annotation, which Kueue stops reading in "
        remarks.append(annotation_to_label(job, message + ANNOTATION_DROPPED_IN).as_remark())
    return tuple(remarks)
