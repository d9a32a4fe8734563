"""For a job that has no queue, or that its queue cannot admit: the LocalQueues that would admit it."""

from typing import NamedTuple

from kqlint.cluster.kueue.admission.admit import admit_to
from kqlint.cluster.kueue.admission.assignment import AdmissionRequest
from kqlint.cluster.kueue.admission.copies import admit_copies
from kqlint.cluster.kueue.admission.retries import MOST_PODS, largest_size, try_assignments
from kqlint.cluster.pipeline.applied_job import apply_job
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.verdict import Verdict
from kqlint.cluster.view import View
from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import stoppers
from kqlint.model.jobs.job import Job
from kqlint.model.workload import Workload


class LargestSize(NamedTuple):
    """The most pods of a pod set that a queue admits, or the most replicas where `pod_set` is None.

    `most` is None where no quota in view limits it.
    """

    pod_set: str | None
    most: int | None


class QueueOption(NamedTuple):
    local_queue: str
    namespace: str | None
    cluster_queue: str
    flavors: tuple[str, ...]
    largest: tuple[LargestSize, ...]


def wants_a_queue(verdict: Verdict) -> bool:
    if verdict.manifest.known_kind not in WORKLOAD_KINDS or verdict.outcome == "rejected":
        return False
    if not verdict.queued or verdict.outcome == "unadmittable":
        return True
    return verdict.local_queue is None


def queue_options(manifest: Manifest, view: View) -> tuple[QueueOption, ...] | None:
    """None if there is nothing to choose from: no LocalQueue is in view, or Kueue would not queue such a job here."""
    local_queues = view.every("LocalQueue", manifest).items
    applied = apply_job(manifest, view, Trace(manifest, explain=False)) if local_queues else None
    if applied is None:
        return None
    job, defaults, scope = applied
    if not job.pod_sets or not scope.watched:
        return None
    if job.kind.hold != "itself" and job.kind.integration not in scope.config.frameworks:
        return None
    options = []
    for local_queue in sorted(local_queues, key=lambda each: (each.namespace or "", each.name)):
        workload = _workload(job, local_queue.name)._replace(queue_at=defaults.queue_at)
        admission = admit_to(local_queue, workload, view)
        if admission.rounds and admission.request and admission.cluster_queue and not stoppers(admission.notes):
            assigned = (
                flavor for each in admission.rounds for pods in each.assignments for flavor in pods.flavors.values()
            )
            flavors = tuple(dict.fromkeys(str(each.name) for each in assigned))
            names = str(local_queue.name), local_queue.namespace, str(admission.cluster_queue.name)
            options.append(QueueOption(*names, flavors, _largest(admission.request)))
    return tuple(options)


def _workload(job: Job, queue: str) -> Workload:
    if job.kind.hold != "each pod":
        return Workload(job.manifest, queue, job.labels_at, job.pod_sets, job.copies, job.copies_at)
    pods = job.pod_sets[0]
    one_pod = pods._replace(size=1, size_at=())
    return Workload(job.manifest, queue, job.labels_at, (one_pod,), pods.size, next(iter(pods.size_at), None))


def _largest(request: AdmissionRequest) -> tuple[LargestSize, ...]:
    workload = request.workload
    if workload.copies_at:
        endless = request._replace(workload=workload._replace(copies=MOST_PODS))
        groups, failed = admit_copies(endless, try_assignments(request, request.sizes)[-1])
        return (LargestSize(None, sum(each.copies for each in groups) if failed else None),)
    sizes = []
    for index, pod_set in enumerate(workload.pod_sets):
        if pod_set.size_at:
            most = largest_size(request, index, MOST_PODS)
            sizes.append(LargestSize(str(pod_set.name), most if most < MOST_PODS else None))
    return tuple(sizes)
