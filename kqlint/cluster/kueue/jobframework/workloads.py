"""The Workload that Kueue's controller makes for a job or pod that its webhook holds, or why it makes none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.classes import SYSTEM_PRIORITIES, global_default
from kqlint.cluster.kueue.jobframework.unmanaged import integration_off, unwatched_namespace
from kqlint.cluster.kueue.validation.workloads import check_pod_set_template
from kqlint.cluster.kueue.webhooks.defaulting import NamespaceScope, WebhookDefaults
from kqlint.cluster.kueue.webhooks.validating import identifier
from kqlint.cluster.verdict import Priority
from kqlint.cluster.view import Absent, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.names import dns_label_fault
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Note, Notes, Reason, is_stopped
from kqlint.kube.unknowns import has_placeholder
from kqlint.model import release_changes as changes
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.model.releases import Release
from kqlint.model.workload import PodSet, Workload

HELD = "will wait for ever, and never enter its queue"
_PREBUILT = Gap("a job names a prebuilt Workload, which decides its admission")
_HELM_DIFFERS = "where Kueue was installed by Helm, its webhook skips the namespace and the job runs outside the quota"


class CreatedWorkload(NamedTuple):
    """If `workload` is None, the notes say why there is none or why that is unknown. Else they may hold it."""

    workload: Workload | None
    notes: Notes = ()
    priority: Priority | None = None


class JobMetadata(NamedTuple):
    """The labels and annotations that Kueue reads, and the priority class label, which may come from an owner."""

    labels: FieldRef
    annotations: FieldRef
    priority: FieldRef


def workload_for_job(job: Job, defaults: WebhookDefaults, scope: NamespaceScope, view: View) -> CreatedWorkload:
    """For a job that is queued as a whole."""
    pod_sets = job.pod_sets
    if not scope.config.feature_enabled("PartialAdmission"):
        pod_sets = tuple(each._replace(min_size=None) for each in pod_sets)
    workload = Workload(job.manifest, defaults.queue, defaults.queue_at, pod_sets, job.copies, job.copies_at)
    if job.runtime_ref and not pod_sets:
        workload = workload._replace(known_pods=job.runtime_ref.known_pods)
    labels_at = job.labels_at
    metadata = JobMetadata(labels_at, job.written.at("metadata", "annotations"), labels_at.at(keys.PRIORITY_CLASS))
    if job.kind.hold == "itself":
        return CreatedWorkload(workload, tuple(_holds(job, metadata, scope)))
    notes = tuple(_pod_set_faults(job, scope.config.release, view)) if job.kind.operator else ()
    return (
        CreatedWorkload(None, notes)
        if is_stopped(notes)
        else _create_workload(job, workload, metadata, scope, view, notes)
    )


def workload_for_pods(
    job: Job, workload: Workload, parent: WebhookDefaults, scope: NamespaceScope, view: View
) -> CreatedWorkload:
    """For pods that are queued by themselves or as a group. `parent` is what the webhook did to their owner."""
    pod = job.pod_sets[0].pod
    labels, own = pod.at("metadata", "labels"), job.labels_at.at(keys.PRIORITY_CLASS)
    priority = own if parent.held and own.value else labels.at(keys.PRIORITY_CLASS)
    if not parent.held and "pod" not in scope.config.frameworks:
        return CreatedWorkload(None, (integration_off(job, "pod", workload.queue_at, scope, HELD),))
    return _create_workload(
        job, workload, JobMetadata(labels, pod.at("metadata", "annotations"), priority), scope, view, ()
    )


def _create_workload(
    job: Job, workload: Workload, metadata: JobMetadata, scope: NamespaceScope, view: View, notes: Notes
) -> CreatedWorkload:
    config = scope.config
    if not scope.watched and config.feature_enabled("ManagedJobsNamespaceSelectorAlwaysRespected"):
        reason = unwatched_namespace(job, workload.queue_at, scope, HELD)
        if not view.settings.closed_world and config.has(changes.SYSTEM_NAMESPACES_SKIPPED):
            reason = reason.doubted(_HELM_DIFFERS)
        return CreatedWorkload(None, (reason,))
    if prebuilt := identifier(keys.PREBUILT_WORKLOAD, metadata.labels, metadata.annotations, config):
        return CreatedWorkload(None, _prebuilt_notes(job, prebuilt, view))
    if priority := _priority(job, workload.pod_sets, _priority_label(job, metadata.priority, scope, view)):
        notes += _priority_notes(job, priority, view)
    if is_stopped(notes):
        return CreatedWorkload(None, notes)
    notes += (*_holds(job, metadata, scope), *([scope.unsure] if scope.unsure else ()))
    return CreatedWorkload(workload, notes, priority)


def _holds(job: Job, metadata: JobMetadata, scope: NamespaceScope) -> Iterator[Reason]:
    gates = metadata.annotations.at(keys.GATED_BY)
    if gates.value and scope.config.feature_enabled("AdmissionGatedBy"):
        message = f"{job.manifest.title} will not be admitted until {gates.value} is removed from this annotation"
        help = "make sure that a controller removes it, or remove it yourself"
        yield Reason("admission-gated", message, gates, help).as_warning()
    if job.paused and job.kind.hold == "itself":
        message = f"{job.manifest.title} will not be admitted while it is inactive"
        reason = Reason("workload-inactive", message, job.paused, "set `active: true`, or remove the line")
        yield reason.as_warning() if job.manifest.from_cluster else reason


def _prebuilt_notes(job: Job, at: FieldRef, view: View) -> Notes:
    if not view.settings.closed_world or view.has_workload(at.value, job.manifest):
        return (_PREBUILT,)
    message = f"{job.manifest.title} will wait for ever: there is no Workload {at.value} for it to use"
    return (Reason("prebuilt-workload-not-found", message, at, "create the Workload, or let Kueue make one"),)


def _priority_label(job: Job, label: FieldRef, scope: NamespaceScope, view: View) -> FieldRef:
    """With WorkloadPriorityClassDefaulting on, a job with no label gets the WorkloadPriorityClass named `default`."""
    if label.value or not scope.config.feature_enabled("WorkloadPriorityClassDefaulting"):
        return label
    default = view.peek("WorkloadPriorityClass", "default", job.manifest)
    return default.at("metadata", "name") if default else label


def _priority(job: Job, pod_sets: Sequence[PodSet], label: FieldRef) -> Priority | None:
    """With the label, Kueue does not look at the pods' own class."""
    if label.value:
        return Priority("WorkloadPriorityClass", label)
    named = (_class_of(each.pod) for each in pod_sets if each.pod.spec.get("priorityClassName"))
    at = job.priority_class or next(named, None)
    return Priority("PriorityClass", at) if at and at.value else None


def priority_value(priority: Priority | None, referrer: Manifest, view: View) -> int | None:
    """None where the class is not in view."""
    if priority is None:
        classes = view.every("PriorityClass", referrer)
        found = classes.derive(global_default)
        if found is None:
            return 0 if classes.complete else None
    elif priority.kind == "PriorityClass" and priority.at.value in SYSTEM_PRIORITIES:
        return SYSTEM_PRIORITIES[priority.at.value]
    else:
        found = view.peek(priority.kind, priority.at.value, referrer)
    return int(found.data.get("value", 0)) if found and not found.unknown_paths else None


def _priority_notes(job: Job, priority: Priority, view: View) -> Notes:
    kind, at = priority
    if kind == "PriorityClass" and at.value in SYSTEM_PRIORITIES:
        return ()
    found = view.find(kind, at.value, job.manifest)
    if not isinstance(found, Absent):
        return () if isinstance(found, Manifest) else (found,)
    help = f"create the {kind}, or correct the name"
    if kind == "WorkloadPriorityClass" and view.peek("PriorityClass", at.value, job.manifest):
        help = "this label takes a WorkloadPriorityClass; a PriorityClass goes in the pod's priorityClassName"
    message = f"{job.manifest.title} {HELD}: there is no {kind} {at.value}"
    return found.reasons("priority-class-not-found", message, at, help)


def _class_of(pod: Pod) -> FieldRef:
    return pod.at("spec", "priorityClassName")


def _pod_set_faults(job: Job, release: Release, view: View) -> Iterator[Note]:
    """What an operator's CRD accepts, and a Workload may not hold."""
    manifest, pod_sets = job.manifest, job.pod_sets

    def held(rule: str, at: FieldRef, why: str, help: str) -> Reason:
        return Reason(rule, f"{manifest.title} {HELD}: {why}", at, help)

    if job.ignored:
        why = "Kueue suspends a RayJob that runs on an existing cluster, and then passes it over"
        yield held(
            "ray-job-not-queueable", job.ignored, why, "remove the queue label, and queue the RayCluster instead"
        )
    elif len(pod_sets) > release.most_pod_sets:
        why = f"it has {len(pod_sets)} pod sets, and a Workload takes at most {release.most_pod_sets}"
        reason = held("too-many-pod-sets", manifest.at("spec"), why, "merge the pod sets that are alike")
        yield reason.doubted(release.pod_sets_doubt(len(pod_sets)))
    elif not pod_sets and has_placeholder(manifest.at("spec")):
        yield PLACEHOLDER_GAP
    elif not pod_sets and not job.runtime_ref:
        yield held("invalid-pod-set", manifest.at("spec"), "Kueue finds no pods in it", "add a pod template")
    for index, pod_set in enumerate(pod_sets[: release.most_pod_sets]):
        at = pod_set.name_at or manifest.at("metadata", "name")
        if fault := dns_label_fault(pod_set.name):
            yield held("invalid-pod-set", at, f"the name of its pod set {pod_set.name!r} {fault}", "rename it")
        elif any(each.name == pod_set.name for each in pod_sets[:index]):
            at = next((each.name_at for each in pod_sets[index::-1] if each.name == pod_set.name and each.name_at), at)
            yield held("invalid-pod-set", at, f"two of its pod sets are named {pod_set.name}", "rename one")
        if pod_set.size < 0:
            why = f"its pod set {pod_set.name} has {pod_set.size} pods"
            yield held("invalid-pod-set", pod_set.size_at[0], why, "give a number of 0 or more")
        pod = pod_set.charged_pod(release) if pod_set.charged_pod else pod_set.pod
        yield from (reason.restated(HELD) for reason in check_pod_set_template(pod, view.target(manifest)))
    yield from (reason.restated(HELD) for reason in job.faults)
