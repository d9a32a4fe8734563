"""The last two gates for the pods of one workload: being made, and getting a node."""

from collections.abc import Sequence

from kqlint.cluster.apiserver.plugins.gpus import gpu_name_remarks
from kqlint.cluster.apiserver.plugins.pod import check_pod, mutate_pod
from kqlint.cluster.apiserver.plugins.references import startup_reference_notes
from kqlint.cluster.apiserver.plugins.resource_quota import quota_room
from kqlint.cluster.kueue.admission.assignment import AdmissionRequest
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.cluster.kueue.webhooks.validating import pod_refusals
from kqlint.cluster.pipeline.applied_job import AppliedJob
from kqlint.cluster.pipeline.apply import has_policies
from kqlint.cluster.pipeline.trace import Trace
from kqlint.cluster.scheduler.node_pools import node_pools_in_view
from kqlint.cluster.scheduler.schedule import schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED, Gap, Notes, is_stopped
from kqlint.kube.unknowns import without_guesses
from kqlint.model.jobs.job import Job
from kqlint.model.queues import read_flavor
from kqlint.model.workload import PodSet
from kqlint.text.words import plural

_ANY_TAINT = [{"operator": "Exists"}]


def unadmitted_batches(pod_sets: Sequence[PodSet], copies: int, least: bool = False) -> tuple[Batch, ...]:
    """The pods as they are written. With `least`, as few as partial admission may leave."""
    return tuple(
        Batch(each.name, ((least and each.min_size) or each.size) * copies, each.pod, each.size_at) for each in pod_sets
    )


def make_pods(
    batches: Sequence[Batch], applied: AppliedJob, defaults: WebhookDefaults | None, view: View, trace: Trace
) -> tuple[Batch, ...]:
    """The pods that the API server takes, as it stores them. `defaults` is given where Kueue may gate them."""
    made: list[Batch] = []
    notes: Notes = ()
    is_bare = applied.job.manifest.known_kind == "Pod"
    for batch in batches:
        if batch.size > 0:
            pod, said = stored_pod(batch.pod, applied, defaults, view)
            notes += said
            made += [] if said and is_stopped(said) else [batch._replace(pod=pod)]
    if made and not is_bare:
        room = quota_room(made, view)
        if room.notes:
            notes += without_guesses(room.notes)
            made = [batch._replace(size=size) for batch, size in zip(made, room.sizes, strict=True) if size]
    size = sum([batch.size for batch in made])
    trace.some_pass(tuple(dict.fromkeys(notes)), size, "rejected" if is_bare else "uncreatable")
    if size and view.settings.explain:
        trace.step("apply" if is_bare else "create pods", f"the API server accepts {plural(size, 'pod')}")
    return tuple(made)


def stored_pod(pod: Pod, applied: AppliedJob, defaults: WebhookDefaults | None, view: View) -> tuple[Pod, Notes]:
    job, _, scope = applied
    made = job.manifest.known_kind != "Pod"
    if not job.kind.exact_pods:
        return mutate_pod(pod, view, made=made)
    pod, notes = mutate_pod(pod, view, made=made)
    notes += check_pod(pod, view, made=made)
    if scope.sees_pods and (refusals := tuple(pod_refusals(pod, scope.config, defaults))):
        notes += without_guesses(tuple(each.restated(PODS_REFUSED) if made else each for each in refusals))
    if has_policies(pod.owner, view) and not is_stopped(notes) and not pod.from_cluster:
        from kqlint.cluster.pipeline.policies import pod_policy_notes

        notes += pod_policy_notes(pod, job, applied.defaults, defaults, view)
    return pod, notes


def place_pods(
    batches: Sequence[Batch],
    job: Job,
    view: View,
    trace: Trace,
    *,
    flavors_unknown: bool = False,
    admitted: AdmissionRequest | None = None,
) -> None:
    """`admitted` is the bid whose flavors the batches have."""
    waiting = tuple([note for batch in batches for note in startup_reference_notes(batch.pod, view)])
    if not trace.passes(waiting, "unschedulable") or job.kind.on_every_node:
        return
    if flavors_unknown:
        # Whichever flavor it gets can only narrow its choice of nodes, but may let it past any taint.
        batches = [batch._replace(pod=batch.pod.with_spec(tolerations=_ANY_TAINT)) for batch in batches]
    placement = schedule(batches, view)
    if is_stopped(placement.notes) and (other := [*map(_with_last_flavors_labels, batches)]) != list(batches):
        # Where two flavors disagree on a label either may win, so the pods are stuck only if both ways fail.
        placement = max(placement, schedule(other, view), key=lambda each: each.running)
    notes, nodes = placement.notes, node_pools_in_view(job.manifest, view)
    if isinstance(nodes, Gap):
        notes += () if admitted else tuple(note for batch in batches for note in gpu_name_remarks(batch.pod))
    elif admitted and admitted.workload.copies == 1:
        from kqlint.cluster.pipeline.flavor_fallback import with_other_flavors

        notes = with_other_flavors(placement, batches, admitted, job, nodes)
    trace.some_pass(notes, placement.running, "unschedulable")


def _with_last_flavors_labels(batch: Batch) -> Batch:
    labels = {key: value for flavor in batch.flavors for key, value in read_flavor(flavor).labels.items()}
    if len(batch.flavors) < 2 or labels.items() <= batch.pod.node_selector.items():
        return batch
    return batch._replace(pod=batch.pod.with_spec(nodeSelector=batch.pod.node_selector | labels))
