"""Kueue picks a flavor by quota alone. This tries the pods on the later flavors, which they get when one is full."""

from collections.abc import Iterator, Sequence

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest
from kqlint.cluster.kueue.admission.reservation import admit_without
from kqlint.cluster.pipeline.apply import admit_pod
from kqlint.cluster.pipeline.every_flavor import runs_on_every_flavor
from kqlint.cluster.pipeline.reconcile import admitted_batches
from kqlint.cluster.pipeline.start_order import schedule_in_order
from kqlint.cluster.scheduler.schedule import Placement
from kqlint.cluster.verdict import Batch
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes, Reason, is_unsure, stoppers
from kqlint.model.flavors import read_flavor
from kqlint.model.jobs.job import Job
from kqlint.model.nodes import NodePools
from kqlint.model.workload import Workload


def with_other_flavors(
    placed: Placement, batches: Sequence[Batch], request: AdmissionRequest, job: Job, nodes: NodePools
) -> Notes:
    """The schedule gate's notes, with help if a later flavor would run the pods, or a warning if one would not."""
    notes, failures = placed.notes, stoppers(placed.notes)
    if not failures and (is_unsure(notes) or runs_on_every_flavor(placed.requirements, job.pod_sets, request, nodes)):
        return notes
    for first, later, placement in _fallbacks(batches, request, job):
        stranded = stoppers(placement.notes)
        if failures and not stranded and not is_unsure(placement.notes):
            others = (note for note in notes if note not in failures)
            return (*others, *(_with_way_out(reason, first, later) for reason in failures))
        if not failures and stranded and not stranded[0].doubt:
            return (*notes, _stranded_on_fallback(request.workload, first, later, stranded[0]))
    return notes


def _fallbacks(
    batches: Sequence[Batch], request: AdmissionRequest, job: Job
) -> Iterator[tuple[Manifest, Manifest, Placement]]:
    """For each later flavor: the first flavor of the job, the later one, and how its pods are scheduled there."""
    chosen = dict.fromkeys(flavor for batch in batches for flavor in batch.flavors)
    for group in request.snapshot.queue.groups:
        names = {flavor.name for flavor in group.flavors}
        full = [flavor for flavor in chosen if flavor.name in names]
        while full and len(full) < len(names):
            admission = admit_without(frozenset(flavor.name for flavor in full), request)
            moved = admitted_batches(admission, job)
            later = [flavor for batch in moved for flavor in batch.flavors if flavor.name in names]
            if not later or admission.elsewhere:
                break
            stored = [batch._replace(pod=admit_pod(batch.pod, request.view, made=True).pod) for batch in moved]
            yield full[0], later[0], schedule_in_order(stored, job, request.view)
            full += dict.fromkeys(later)


def _pinning(flavor: Manifest) -> str:
    labels = read_flavor(flavor).labels
    entries = ", ".join(f'{key}: "{value}"' for key, value in labels.items())
    return f"add `nodeSelector: {{{entries}}}` to the pods"


def _with_way_out(reason: Reason, first: Manifest, later: Manifest) -> Reason:
    if reason.rule == "flavor-matches-no-node":
        # The fault is the flavor's, and stays one finding for all the jobs that get it.
        return reason
    detail = f"Kueue picks flavor {first.name} by quota alone; the nodes of flavor {later.name} could run it"
    steers = any(read_flavor(first).labels.get(key, value) != value for key, value in read_flavor(later).labels.items())
    help = f"{_pinning(later)}, so that Kueue picks flavor {later.name}" if steers else reason.help
    return reason._replace(details=(*reason.details, detail), help=help)


def _stranded_on_fallback(workload: Workload, first: Manifest, later: Manifest, cause: Reason) -> Reason:
    message = (
        f"{workload.manifest.title} runs on flavor {first.name}, but when that is busy Kueue admits it on "
        f"flavor {later.name}, whose nodes cannot run it"
    )
    steers = any(read_flavor(later).labels.get(key, value) != value for key, value in read_flavor(first).labels.items())
    help = f"{_pinning(first)}, so that it waits for flavor {first.name}" if steers else ""
    help = help or f"for flavor {later.name}, {cause.help}"
    at = cause.at if cause.at.manifest is workload.manifest else workload.queue_at
    related = (later.at("metadata", "name", label="the flavor that it falls to"),)
    detail = f"there, {cause.cause}"
    return Reason("stranded-on-fallback-flavor", message, at._replace(label=""), help, related, (detail,)).as_remark()
