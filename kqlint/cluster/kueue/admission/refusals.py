"""The finding for a Workload that no pass of the flavor assigner could admit."""

from typing import get_args

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment, FlavorAttempt
from kqlint.cluster.kueue.admission.flavor_assigner import needs_of
from kqlint.cluster.kueue.admission.flavor_matching import Misfit, Mismatch
from kqlint.cluster.kueue.admission.retries import largest_size
from kqlint.cluster.kueue.admission.wording import (
    amount_of,
    fewer_pods,
    never,
    passed_over,
    size_refs,
    sources,
    subject,
)
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import REQUIRED_NODE_TERMS, Pod
from kqlint.kube.quantity import ONE, show_quantity
from kqlint.kube.reasons import PLACEHOLDER_GAP, Reason
from kqlint.kube.unknowns import is_unknown
from kqlint.model.jobs.keys import TOPOLOGY_KEYS
from kqlint.model.queues import read_levels
from kqlint.text.words import closest, listed

_MOST_DETAILS = 8


def refusal(request: AdmissionRequest, passes: list[Assignment]) -> Reason:
    """The reason of one pass, with what the other passes tried as details."""
    reported = _pass_to_report(passes)
    reason = reported.refusal or _nearest_miss(request, reported, reported.failed_attempts or ())
    if reason.at.manifest.known_kind in ("ResourceFlavor", "ClusterQueue"):
        # Such a fault is one finding for all the jobs that it stops, so it says nothing of this one.
        return reason
    details = [*reason.details, *_also_tried(reported, passes)]
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS - 1 :] = [f"and {len(details) - _MOST_DETAILS + 1} more; `kqlint explain` lists them all"]
    if request.snapshot.queue.manifest.spec.get("queueingStrategy") == "StrictFIFO":
        details.append("the queue is StrictFIFO, so it also holds up all the work behind it")
    return reason._replace(details=tuple(details))


def _pass_to_report(passes: list[Assignment]) -> Assignment:
    """The first pass, unless its flavor has no nodes at all and a later one got as far as placing pods."""
    for each in passes:
        if each.refusal is None:
            break
        if each.refusal.at.manifest.known_kind != "ResourceFlavor":
            return each
    return passes[0]


def _also_tried(reported: Assignment, passes: list[Assignment]) -> list[str]:
    if not reported.refusal:
        return ["other flavors for its earlier pod sets do not help either"] if passes[1:] else []
    lines = [passed_over(attempt) for each in passes for attempt in each.attempts if attempt.mismatch or attempt.short]
    for each in passes:
        if each is not reported and each.refusal:
            flavors = dict.fromkeys(
                quotas.name for assigned in each.pod_sets for quotas in assigned.flavor_quotas.values()
            )
            lines.append(f"the pods do not fit on the nodes of flavor {listed(flavors)} either")
    return list(dict.fromkeys(lines))


def _nearest_miss(request: AdmissionRequest, assignment: Assignment, attempts: tuple[FlavorAttempt, ...]) -> Reason:
    """The reason for the flavor that came nearest to fitting. The other flavors are its details."""
    if short := [attempt for attempt in attempts if attempt.short]:
        nearest = max(short, key=lambda attempt: min(_share_held(attempt, resource) for resource in attempt.short))
        reason = _quota_exceeded(request, assignment, nearest)
    else:
        misfits = [(attempt, attempt.mismatch) for attempt in attempts if attempt.mismatch]
        nearest, mismatch = max(misfits, key=lambda each: get_args(Misfit).index(each[1].misfit))
        reason = _no_matching_flavor(request, nearest, mismatch, attempts)
    return reason._replace(details=(*reason.details, *(passed_over(each) for each in attempts if each is not nearest)))


def nearness(passes: list[Assignment]) -> float:
    """Ranks refusals: higher with a flavor that suits the pods, with more of the quota, and with all of it."""
    if any(each.refusal for each in passes):
        return 3
    attempts = [attempt for each in passes for attempt in each.failed_attempts or ()]
    shares = [min(_share_held(each, resource) for resource in each.short) for each in attempts if each.short]
    if shares:
        return 2 + max(shares)
    return 1 if attempts else 0.5


def _share_held(attempt: FlavorAttempt, resource: str) -> float:
    return attempt.quotas.available[resource].potential_available / attempt.totals[resource]


def _quota_exceeded(request: AdmissionRequest, assignment: Assignment, attempt: FlavorAttempt) -> Reason:
    resource = min(attempt.short, key=lambda name: (_share_held(attempt, name), name))
    available, total = attempt.quotas.available[resource], attempt.totals[resource]
    index = max(
        attempt.members, key=lambda member: needs_of(request, member, assignment.sizes[member]).get(resource, 0)
    )
    requests = request.pod_set_requests[index]
    pod_set, each = requests.pod_set, requests.charge.get(resource, ONE)
    most = show_quantity(available.potential_available, resource)
    why = f"it needs {amount_of(total, resource)}, and at most {most} can be had"
    at = requests.ref(resource, request.config, f"{show_quantity(each, resource)} each" if pod_set.size > 1 else "")
    quota_at = available.quota.at.at(
        "nominalQuota", label=f"flavor {attempt.quotas.name}: {sources(request, available, resource)}"
    )
    related = [*(size_refs(pod_set) if resource != "pods" else ()), quota_at]
    if at.manifest.known_kind in ("LimitRange", "RuntimeClass"):
        related.append(at)
        at = requests.pod.at("spec", "containers", 0)
    own_size = next((each for each in size_refs(pod_set) if each.manifest is request.workload.manifest), None)
    if own_size and at.manifest is not request.workload.manifest and each <= available.potential_available:
        # The pods come from a runtime that others share, and their number is this job's own choice.
        related = [at, *(ref for ref in related if ref != own_size)]
        at = own_size
    details = [passed_over(attempt._replace(short=(name,))) for name in attempt.short if name != resource]
    if others := total - each * pod_set.size:
        mine = show_quantity(total - others, resource)
        details.insert(
            0, f"pod set {pod_set.name} needs {mine}, after {show_quantity(others, resource)} for other pod sets"
        )
        larger = (other for other in request.pod_set_requests if other.charge.get(resource, 0) > each)
        related += (other.ref(resource, request.config, "a pod of this set needs more") for other in larger)
    if pod_set.min_size is not None and request.config.feature_enabled("PartialAdmission"):
        details.append(f"even its minimum of {pod_set.min_size} pods does not fit")
    help = _quota_help(request, attempt, index, resource, available.potential_available - others)
    return Reason("quota-exceeded", never(request, why), at, help, tuple(related), tuple(details))


def _quota_help(request: AdmissionRequest, attempt: FlavorAttempt, index: int, resource: str, left: int) -> str:
    pod_set, available = request.pod_set_requests[index].pod_set, attempt.quotas.available
    quotas = {
        name: available[name].nominal + attempt.totals[name] - available[name].potential_available
        for name in attempt.short
    }
    # Part of what can be had may be borrowed, so the help says that it means the queue's own quota.
    borrows = any(available[name].borrowable for name in quotas)
    if len(quotas) > 1:
        amounts = listed(amount_of(amount, name) for name, amount in quotas.items())
        more = f"raise the queue's own quotas to {amounts}" if borrows else f"raise the quotas to {amounts}"
    elif borrows:
        now, needed = (show_quantity(each, resource) for each in (available[resource].nominal, quotas[resource]))
        more = f"raise the queue's own quota from {now} to {needed}"
    else:
        more = f"raise the quota to {show_quantity(quotas[resource], resource)}"
    if size := largest_size(request, index, pod_set.size - 1) if pod_set.size > 1 else 0:
        return f"{fewer_pods(pod_set, size)}, or {more}"
    if pod_set.size == 1 and left > 0 and len(quotas) == 1:
        return f"ask for at most {amount_of(left, resource)}, or {more}"
    return more


def _no_matching_flavor(
    request: AdmissionRequest, attempt: FlavorAttempt, mismatch: Mismatch, attempts: tuple[FlavorAttempt, ...]
) -> Reason:
    queue = request.snapshot.queue.manifest
    why = f"no flavor of {queue.title} suits {subject(request, mismatch.requests)}; {passed_over(attempt)}"
    rule, at, help, cause = _remedy(attempt, mismatch, attempts)
    reason = Reason(rule, never(request, why), at, help, (cause,))
    templated = (each.quotas.flavor for each in attempts if each.mismatch and each.mismatch.misfit == "no topology")
    is_guess = any(flavor and is_unknown(flavor.manifest.at("spec", "topologyName")) for flavor in templated)
    return reason.doubted(PLACEHOLDER_GAP.reason if is_guess else "")


def _level_ref(pod: Pod, level: str) -> FieldRef | None:
    """The annotation that names a level: the pod set's own, or that of its slices."""
    names = (key for key, value in pod.annotations.items() if key in TOPOLOGY_KEYS and value == level)
    return next((pod.at("metadata", "annotations", key) for key in names), None)


def _remedy(
    attempt: FlavorAttempt, mismatch: Mismatch, attempts: tuple[FlavorAttempt, ...]
) -> tuple[str, FieldRef, str, FieldRef]:
    """The rule, the line to change, the help, and the line of the flavor that conflicts with it."""
    pod, key, quotas = mismatch.requests.pod, mismatch.subject, attempt.quotas
    flavor = quotas.flavor.manifest if quotas.flavor else quotas.at.manifest
    request = mismatch.requests.pod_set.topology
    request_at = request.at if request else pod.at("metadata", "annotations")
    if taint := mismatch.taint:
        fields = f'value: "{taint["value"]}"' if taint.get("value") else "operator: Exists"
        help = f"add the toleration {{key: {taint.get('key')}, {fields}}} to the pods, or to the flavor for every pod"
        cause = flavor.at("spec", "nodeTaints", flavor.spec["nodeTaints"].index(taint), label="the taint")
        return "flavor-taint-not-tolerated", pod.at("spec", "tolerations"), help, cause
    if mismatch.misfit in ("selector", "affinity"):
        ruled_out = [t.quotas.flavor for t in attempts if t.mismatch and t.mismatch.misfit in ("selector", "affinity")]
        values = dict.fromkeys(each.labels[key] for each in ruled_out if each and key in each.labels)
        at = (
            pod.at("spec", "nodeSelector", key)
            if mismatch.misfit == "selector"
            else pod.at("spec", *REQUIRED_NODE_TERMS)
        )
        help = f"ask for {key}={listed(values, 'or')}, or give the queue a flavor for the nodes that you mean"
        if quotas.flavor and key not in quotas.flavor.labels:
            help = f"add {key} to the flavor's nodeLabels, or drop it from the pods; newer releases of Kueue allow this"
            return "no-matching-flavor", at, help, flavor.at("spec", "nodeLabels", label=f"has no {key}")
        return "no-matching-flavor", at, help, flavor.at("spec", "nodeLabels", key, label="the flavor's label")
    if mismatch.misfit == "level":
        levels = read_levels(quotas.topology) if quotas.topology else ()
        help = f"name one of its levels in full: {listed(levels, 'or')}"
        cause = quotas.topology.at("spec", "levels", label="the levels") if quotas.topology else quotas.at
        if quotas.topology and (meant := closest(key, levels)):
            cause = quotas.topology.at("spec", "levels", levels.index(meant), "nodeLabel", label="the most alike level")
        return "topology-level-not-found", _level_ref(pod, key) or request_at, help, cause
    if mismatch.misfit == "no topology":
        help = "remove the topology annotation, or set topologyName on a flavor that covers all of the pods' resources"
        return "topology-not-offered", request_at, help, flavor.at("spec", "topologyName", label="has no topologyName")
    help = 'annotate the pod template with `kueue.x-k8s.io/podset-unconstrained-topology: "true"`, or with a level'
    return "topology-request-missing", request_at, help, flavor.at("spec", "topologyName", label="has a topology")
