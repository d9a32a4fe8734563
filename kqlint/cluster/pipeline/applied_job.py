"""The apply gate for an object that makes pods, after its own validation: Kueue's webhook, policies and quotas."""

from kqlint.cluster.apiserver.plugins.resource_quota import object_count_notes
from kqlint.cluster.kueue.jobframework.ignored_metadata import stray_key_remarks
from kqlint.cluster.kueue.jobframework.unmanaged import annotation_to_label, misplaced_queue
from kqlint.cluster.kueue.webhooks.defaulting import ANNOTATION_DROPPED, Reception, Setting, receive_job, setting_of
from kqlint.cluster.kueue.webhooks.rewriting import SILENT_WHEN_UNCHANGED
from kqlint.cluster.kueue.webhooks.validating import gate_refusals, job_refusals
from kqlint.cluster.pipeline.apply import has_policies
from kqlint.cluster.pipeline.trace import Progress
from kqlint.cluster.view import Absent, View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import restated
from kqlint.kube.reasons import PLACEHOLDER_GAP, Notes, Reason
from kqlint.kube.target import show_version
from kqlint.kube.unknowns import without_guesses
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.records import NamedTuple


class Arrival(NamedTuple):
    job: Job
    reception: Reception
    setting: Setting


def arrive(job: Job, view: View, progress: Progress) -> Arrival | None:
    """None where it, or the Job that it would make, is refused. A bare Pod's turn comes with the other pods."""
    manifest = job.manifest
    setting = setting_of(manifest, view)
    reception = receive_job(job, setting)
    if manifest.role == "Pod":
        return Arrival(job, reception._replace(held=False), setting)
    job, notes = _completed(job, view)
    if not progress.passes(notes, "rejected" if reception.seen else "uncreatable"):
        return None
    refusals = _refusals(job, reception, setting)
    is_scheduled, is_dump = bool(job.written.path), "uid" in manifest.metadata
    if not is_scheduled and not progress.passes(refusals, "rejected"):
        return None
    policed = has_policies(manifest, view)
    if policed:
        from kqlint.cluster.pipeline import policies

    notes = policies.object_policy_notes(job, reception, view) if policed and not is_dump else ()
    if not progress.passes(notes + (() if is_dump else object_count_notes(manifest, view)), "rejected"):
        return None
    progress.step("apply", "the API server accepts it")
    if is_scheduled:
        notes = tuple(
            restated(note, "will have its Jobs refused") if isinstance(note, Reason) else note for note in refusals
        )
        notes = notes or (policies.scheduled_job_policy_notes(job, reception, view) if policed else ())
        if not progress.passes(notes, "uncreatable"):
            return None
    if policed and not is_dump and not progress.passes(policies.go_between_policy_notes(job, view), "uncreatable"):
        return None
    if reception.held:
        progress.add(without_guesses(_remarks(job, reception)))
    return Arrival(job, reception, setting)


def unmended(faults: Notes, job: Job, view: View) -> Notes:
    """Those faults stand only if Kueue's webhook does not write the job back."""
    setting = setting_of(job.manifest, view)
    reception, config = receive_job(job, setting), setting.config
    if reception.changes(job) or (reception.seen and reception.queue and config.version < SILENT_WHEN_UNCHANGED):
        return ()
    doubt = config.doubt if reception.queue and not job.suspended else ""
    return tuple(fault.doubted(doubt) if isinstance(fault, Reason) else fault for fault in faults)


def _completed(job: Job, view: View) -> tuple[Job, Notes]:
    """With the pod templates that another object has for it."""
    blueprint = job.blueprint
    if blueprint is None:
        return job, ()
    found = view.find(blueprint.kind, blueprint.name, job.manifest)
    if isinstance(found, Manifest):
        filled = blueprint.fill(found)
        return (job, (PLACEHOLDER_GAP,)) if found.holes and not filled.pod_sets else (filled, ())
    if not isinstance(found, Absent):
        return job, (found,)
    message = f"{job.manifest.title} will be rejected: there is no {blueprint.kind} {blueprint.name}"
    help = f"create the {blueprint.kind}, or correct the name or kind in runtimeRef"
    return job, found.reasons("training-runtime-not-found", message, blueprint.at, help)


def _refusals(job: Job, reception: Reception, setting: Setting) -> Notes:
    config = setting.config
    if job.kind.hold == "itself" and config.gate("AdmissionGatedBy"):
        return without_guesses(tuple(gate_refusals(job.annotation_at(keys.GATED_BY))))
    refusals = tuple(job_refusals(job, reception, config)) if reception.seen else ()
    return refusals and without_guesses(refusals)


def _remarks(job: Job, reception: Reception) -> Notes:
    if job.kind.hold == "itself":
        return ()
    remarks = list(stray_key_remarks(job))
    at = reception.queue_at
    if reception.defaulted:
        stray = misplaced_queue(job, f"will go to the LocalQueue {reception.queue}")
        remarks += [stray.as_remark()] if stray and stray.at.value != reception.queue else []
    elif at == job.annotation_at(QUEUE_NAME):
        message = f"{job.manifest.title} has its queue as an annotation, which Kueue stops reading in "
        remarks.append(annotation_to_label(job, message + show_version(ANNOTATION_DROPPED)).as_remark())
    return tuple(remarks)
