"""Quota reservation: what the ClusterQueue behind a LocalQueue gives a Workload, or why it gives nothing."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment
from kqlint.cluster.kueue.admission.copies import admit_copies
from kqlint.cluster.kueue.admission.namespaces import namespace_notes
from kqlint.cluster.kueue.admission.refusals import nearness, refusal
from kqlint.cluster.kueue.admission.remarks import copies_left_waiting, label_conflicts, shrunk
from kqlint.cluster.kueue.admission.requests import PodSetRequests, requests_of
from kqlint.cluster.kueue.admission.resource_bounds import checked_requests
from kqlint.cluster.kueue.admission.result import Admission, Round, all_doubted
from kqlint.cluster.kueue.admission.retries import MOST_PASSES, try_assignments
from kqlint.cluster.kueue.admission.snapshot import ClusterQueueSnapshot, FlavorQuotas, ResourceGroup, route
from kqlint.cluster.kueue.admission.steps import steps
from kqlint.cluster.kueue.admission.uncovered import uncovered_notes
from kqlint.cluster.verdict import PodSetAdmission
from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import UNLIMITED
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Note, Notes, is_lost, stoppers
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.workload import KnownPods, Workload

LENDERS_UNKNOWN = Gap(
    "a workload must borrow from a cohort whose other members are not in view",
    "bring their ClusterQueues in with --context, or add ClusterQueue to `complete` in .kqlint.yaml",
)
TOO_MANY_STEPS = Gap("a workload takes Kueue too many separate decisions to follow")
_CONCURRENT = Gap("a ClusterQueue admits on several flavors at once (concurrentAdmissionPolicy), which is not followed")
_MAY_REQUEST_LESS = "its runtime is not in view, and may request less than this limit"


def reserve_quota(local_queue: Manifest, workload: Workload, config: KueueConfig, view: View) -> Admission:
    """Follows the Workload to its ClusterQueue, works out what it is charged, and assigns flavors."""
    manifest = workload.manifest
    notes, snapshot = view.remember(route, local_queue)
    cluster_queue = snapshot.queue.manifest if snapshot else None
    if snapshot:
        notes += namespace_notes(snapshot.queue, manifest if manifest.namespace else local_queue, view)
    if snapshot and workload.known_pods and not is_lost(notes):
        notes += _known_pods_refusal(workload, workload.known_pods, snapshot, config, view)
    if is_lost(notes) or not workload.pod_sets:
        return Admission(notes, (), local_queue, cluster_queue)

    pod_set_requests, request_notes = checked_requests(workload, config, view)
    notes += request_notes
    if not snapshot or is_lost(notes):
        return Admission(notes, (), local_queue, cluster_queue)

    topology_on = config.feature_enabled("TopologyAwareScheduling")
    request = AdmissionRequest(workload, pod_set_requests, snapshot, config, view, topology_on)
    assignment_notes, rounds, passes = _assign(request)
    if config.feature_enabled("ConcurrentAdmission") and "concurrentAdmissionPolicy" in snapshot.queue.manifest.spec:
        notes += (_CONCURRENT,)
    if stoppers(notes):
        return Admission(notes + assignment_notes, (), local_queue, cluster_queue)
    elsewhere = _is_elsewhere(request, rounds)
    return Admission(
        notes + assignment_notes,
        rounds,
        local_queue,
        cluster_queue,
        elsewhere,
        request,
        0 if rounds else nearness(passes),
    )


def _known_pods_refusal(
    workload: Workload, known: KnownPods, snapshot: ClusterQueueSnapshot, config: KueueConfig, view: View
) -> Notes:
    """Why the queue has no quota for what the job itself asks, whatever else its pod templates hold."""
    for pod_set, doubt in ((known.certain, ""), (known.likely, _MAY_REQUEST_LESS)):
        requests = (requests_of(pod_set, None, config, view),)
        partial = workload._replace(pod_sets=(pod_set,))
        request = AdmissionRequest(partial, requests, snapshot, config, view, topology_on=False, quota_only=True)
        if reasons := stoppers(_assign(request)[0]):
            return all_doubted(reasons, doubt)
    return ()


def admit_without(full: frozenset[str], request: AdmissionRequest) -> Admission:
    """The admission that the request gets while these flavors are full. A refusal comes without its reason."""
    notes, rounds, _ = _assign(request._replace(avoid=full))
    return Admission(notes, rounds, elsewhere=_is_elsewhere(request, rounds))


def _is_elsewhere(request: AdmissionRequest, rounds: tuple[Round, ...]) -> bool:
    """Whether the pods go to another cluster, or to nodes that are yet to be added."""
    elsewhere = request.snapshot.elsewhere
    return bool(elsewhere) and any(
        flavor.name in elsewhere for each in rounds for given in each.assignments for flavor in given.flavors.values()
    )


def _assign(request: AdmissionRequest) -> tuple[Notes, tuple[Round, ...], list[Assignment]]:
    uncovered = _uncovered(request)
    passes = [] if uncovered else try_assignments(request, request.sizes, shrink=True)
    notes: list[Note] = []
    if request.view.settings.explain and not request.avoid:
        notes += steps(request, passes)
    rounds: tuple[Round, ...] = ()
    if passes and passes[-1].fits:
        rounds = _rounds(request, passes[-1], notes)
    elif not request.avoid:
        notes += _refused(request, uncovered, passes)
    return tuple(notes), rounds, passes


def _uncovered(request: AdmissionRequest) -> dict[str, PodSetRequests]:
    """Each resource that the ClusterQueue does not cover, with the first pod set that asks for it."""
    uncovered: dict[str, PodSetRequests] = {}
    if request.config.ignores_undeclared:
        return uncovered
    covered, ignores_zero = request.snapshot.group_by_resource, request.config.has(changes.ZERO_REQUESTS_IGNORED)
    for requests in request.pod_set_requests:
        for resource, amount in requests.charge.items():
            if resource not in covered and (amount * requests.pod_set.size or not ignores_zero):
                uncovered.setdefault(resource, requests)
    return uncovered


def _refused(request: AdmissionRequest, uncovered: dict[str, PodSetRequests], passes: list[Assignment]) -> Notes:
    """Why no pass fitted, or a gap if that may be down to something that is not in view."""
    if len(passes) >= MOST_PASSES:
        return (TOO_MANY_STEPS,)
    if request.snapshot.queue.has_unknown_quotas or (passes and passes[0].failed_attempts == ()):
        return (PLACEHOLDER_GAP,)
    if _rests_on_unseen_flavor(request, passes):
        return ()
    notes = uncovered_notes(request, uncovered) if uncovered else (refusal(request, passes),)
    doubt = (
        request.config.doubt
        if any(requests.charge != requests.on_node for requests in request.pod_set_requests)
        else ""
    )
    return all_doubted(notes, doubt)


def _rests_on_unseen_flavor(request: AdmissionRequest, passes: list[Assignment]) -> bool:
    """Whether the refusal might not hold if a flavor that is out of view were known.

    Such a flavor may reject the pod set that used up its quota, or leave the queue with only topology flavors.
    """
    attempts = [attempt for each in passes for attempt in each.attempts]
    if len(request.pod_set_requests) > 1 and any(
        not attempt.quotas.flavor and not attempt.short for attempt in attempts
    ):
        return True
    may_be_topology_only = all(
        each.topological or not each.flavor
        for resource_group in request.snapshot.resource_groups
        for each in resource_group.flavor_quotas
    )
    return may_be_topology_only and any(each.mismatch and each.mismatch.misfit == "topology only" for each in attempts)


def _is_guessed(quotas: FlavorQuotas, resource_group: ResourceGroup) -> bool:
    """Without its Topology, there is no telling whether the pods fit a flavor or go on to another."""
    return not quotas.flavor or (quotas.topological and not quotas.topology and len(resource_group.flavor_quotas) > 1)


def _rounds(request: AdmissionRequest, first: Assignment, notes: list[Note]) -> tuple[Round, ...]:
    """The admitted copies of the Workload, or none if their flavors are unknown. Adds its remarks to `notes`."""
    copies = request.workload.copies
    fitted = [(first, copies)]
    if copies > 1:
        found, failed = admit_copies(request, first)
        fitted = [*found]
        admitted = sum(group.copies for group in found)
        if admitted < copies:
            notes.append(copies_left_waiting(request, admitted, failed) if failed else TOO_MANY_STEPS)
    for assignment, times in fitted:
        for note in _remarks(request, assignment, times):
            if note not in notes:
                notes.append(note)
    flavor_quotas = (
        entry for each, _ in fitted for assigned in each.pod_sets for entry in assigned.flavor_quotas.items()
    )
    if any(_is_guessed(quotas, request.snapshot.group_by_resource[name]) for name, quotas in flavor_quotas):
        return ()
    return tuple([Round(_assignments(assignment), times) for assignment, times in fitted])


def _remarks(request: AdmissionRequest, fitted: Assignment, copies: int) -> list[Note]:
    notes: list[Note] = list(fitted.placement.notes) if fitted.placement else []
    if not request.snapshot.quotas_in_view:
        notes += _quota_gaps(fitted, copies)
    if len(request.snapshot.resource_groups) > 1 or fitted.sizes != request.sizes:
        notes += shrunk(request, fitted)
        notes += (reason for assigned in fitted.pod_sets for reason in label_conflicts(request, assigned))
    return notes


def _quota_gaps(fitted: Assignment, copies: int) -> Iterator[Gap]:
    """Where the assignment relies on quota that is templated, or lent by queues that are not in view."""
    for assigned in fitted.pod_sets:
        for resource, quotas in assigned.flavor_quotas.items():
            available = quotas.available.get(resource)
            if available is None or available.nominal >= UNLIMITED:
                yield PLACEHOLDER_GAP
                continue
            borrows = assigned.borrows or assigned.usage[resource] * copies > available.nominal
            if borrows and available.borrowing_unknown:
                yield LENDERS_UNKNOWN


def _assignments(fitted: Assignment) -> tuple[PodSetAdmission, ...]:
    return tuple(
        [
            PodSetAdmission(
                assigned.requests.pod_set,
                assigned.size,
                {
                    resource: quotas.flavor.manifest
                    for resource, quotas in assigned.flavor_quotas.items()
                    if quotas.flavor
                },
                assigned.usage,
                assigned.borrows,
                fitted.placement.domains(index) if fitted.placement else (),
            )
            for index, assigned in enumerate(fitted.pod_sets)
        ]
    )
