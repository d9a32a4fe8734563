"""Phrases that the admit gate's findings and steps share."""

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, FlavorAttempt
from kqlint.cluster.kueue.admission.available_quota import AvailableQuota
from kqlint.cluster.kueue.admission.flavor_matching import Mismatch
from kqlint.cluster.kueue.admission.requests import PodSetRequests
from kqlint.cluster.kueue.admission.snapshot import FlavorQuotas
from kqlint.kube.manifest import FieldRef
from kqlint.kube.quantity import UNLIMITED, show_quantity
from kqlint.kube.reasons import Message
from kqlint.kube.taints import show_taint
from kqlint.kube.unknowns import is_unknown
from kqlint.model.workload import PodSet
from kqlint.text.words import listed, plural


def never(request: AdmissionRequest, why: str) -> Message:
    return Message(request.workload.manifest.title, "can never be admitted", why)


def subject(request: AdmissionRequest, requests: PodSetRequests) -> str:
    """What a sentence about the Workload calls one of its pod sets."""
    return "it" if len(request.pod_set_requests) == 1 else f"its pod set {requests.pod_set.name}"


def amount_of(amount: int, resource: str) -> str:
    return f"{show_quantity(amount, resource)} {resource}"


def size_refs(pod_set: PodSet) -> tuple[FieldRef, ...]:
    """The fields that make the pod set this large, where they are written and known."""
    refs = [ref for ref in pod_set.size_at if ref.value not in (None, 1) and not is_unknown(ref)]
    return tuple(ref.at(label=f"{plural(pod_set.size, 'pod')} at once") for ref in refs)


def fewer_pods(pod_set: PodSet, size: int) -> str:
    """`lower parallelism to 3`, where one field gives the number of pods."""
    refs = size_refs(pod_set)
    if len(refs) == 1 and refs[0].value == pod_set.size:
        return f"lower {refs[0].path[-1]} to {size}"
    return f"run at most {plural(size, 'pod')} at once" + (f" in pod set {pod_set.name}" if pod_set.name_at else "")


def sources(request: AdmissionRequest, available: AvailableQuota, resource: str, loan: str = "borrowed") -> str:
    """`8 of its own, 4 borrowed from cohort labs`. `loan` is the word for what the cohort gives."""
    own = "a templated amount" if available.nominal >= UNLIMITED else show_quantity(available.nominal, resource)
    cohort = request.snapshot.queue.parent
    if not cohort:
        return f"{own} of its own, and no cohort to borrow from"
    if available.borrowable >= UNLIMITED:
        return f"{own} of its own, and an unknown amount from cohort {cohort.name}"
    borrowed = show_quantity(available.borrowable, resource)
    if available.borrowable == available.quota.borrowing_limit:
        return f"{own} of its own, and a borrowingLimit of {borrowed} in cohort {cohort.name}"
    if not available.borrowable:
        return f"{own} of its own, and none to borrow from cohort {cohort.name}"
    return f"{own} of its own, {borrowed} {loan} from cohort {cohort.name}"


def passed_over(attempt: FlavorAttempt) -> str:
    """Why the flavor does not fit."""
    quotas = attempt.quotas
    if attempt.mismatch:
        return f"flavor {quotas.name} {_misfit(attempt.mismatch, quotas)}"
    if absent := [resource for resource in attempt.short if not quotas.available[resource].potential_available]:
        return f"flavor {quotas.name} has no quota for {listed(absent, 'or')}"
    lacks = []
    for resource in attempt.short:
        most = quotas.available[resource].potential_available
        lacks.append(f"{amount_of(most, resource)} of the {show_quantity(attempt.totals[resource], resource)}")
    return f"flavor {quotas.name} has only {' and '.join(lacks)} needed"


def _misfit(mismatch: Mismatch, quotas: FlavorQuotas) -> str:
    key = mismatch.subject
    match mismatch.misfit:
        case "topology only":
            return "is only for pods that ask for a topology"
        case "no topology":
            return "has no topologyName, and the pods ask for a topology"
        case "level":
            return f"has no topology level {key}" if key else "needs a topology level, and the pods name none"
        case "selector" | "affinity" if quotas.flavor and key not in quotas.flavor.labels:
            return f"lacks the label {key}, which the pods select and another flavor of its group has"
        case "selector":
            return f"is ruled out by nodeSelector {key}={mismatch.requests.pod.node_selector[key]}"
        case "affinity":
            value = quotas.flavor.labels[key] if quotas.flavor else ""
            return f"is ruled out by the node affinity, as it has {key}={value}"
        case "taint":
            return f"has the taint {show_taint(mismatch.taint or {})}, which the pods do not tolerate"
