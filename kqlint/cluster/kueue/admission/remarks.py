"""What is worth saying of a Workload that is admitted, but not quite as written."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest, Assignment, PodSetAssignment
from kqlint.cluster.kueue.admission.wording import passed_over, size_refs
from kqlint.kube.reasons import Reason
from kqlint.kube.selectors import may_equal
from kqlint.model.flavors import Flavor
from kqlint.text.words import plural


def shrunk(request: AdmissionRequest, fitted: Assignment) -> Iterator[Reason]:
    for assigned in fitted.pod_sets:
        pod_set = assigned.requests.pod_set
        if assigned.size < pod_set.size:
            message = (
                f"{request.workload.manifest.title} is never admitted at full size: "
                f"it gets at most {assigned.size} of its {plural(pod_set.size, 'pod')}"
            )
            at = next(iter(size_refs(pod_set)), pod_set.pod.at())
            help = f"ask for {plural(assigned.size, 'pod')}, or raise the quota"
            yield Reason("never-at-full-size", message, at.at(), help).as_remark("note")


def copies_left_waiting(request: AdmissionRequest, admitted: int, failed: Assignment) -> Reason:
    workload = request.workload
    message = (
        f"{workload.manifest.title} will run only {admitted} of its {workload.copies} replicas: "
        f"Kueue admits them one by one, and has no {'room' if failed.refusal else 'quota'} for more"
    )
    attempts = failed.failed_attempts or ()
    related = [
        attempt.quotas.available[resource].quota.at.at("nominalQuota", label=f"flavor {attempt.quotas.name} is used up")
        for attempt in attempts
        for resource in attempt.short[:1]
    ]
    details = failed.refusal.details if failed.refusal else tuple(f"for one more, {passed_over(t)}" for t in attempts)
    help = f"lower replicas to {admitted}, or {'add nodes' if failed.refusal else 'raise the quota'}"
    reason = Reason(
        "replicas-not-admitted", message, workload.copies_at or workload.queue_at, help, (*related,), details
    )
    return reason.as_warning().doubted(failed.refusal.doubt if failed.refusal else "")


def label_conflicts(request: AdmissionRequest, assigned: PodSetAssignment) -> Iterator[Reason]:
    """Flavors from different resource groups are chosen apart, and either one's label may end up on the pod."""
    owners: dict[str, Flavor] = {}
    for flavor in (quotas.flavor for quotas in assigned.flavor_quotas.values() if quotas.flavor):
        for key, value in flavor.labels.items():
            other = owners.setdefault(key, flavor)
            if not may_equal(other.labels[key], value):
                first, second = sorted((other, flavor), key=lambda each: each.manifest.name)
                message = (
                    f"{request.snapshot.queue.manifest.title} gives pods both flavor {first.manifest.name} and flavor "
                    f"{second.manifest.name}, which disagree on {key}: either value may become their nodeSelector"
                )
                at, other_at = (each.manifest.at("spec", "nodeLabels", key) for each in (first, second))
                help = "cover these resources in one resource group, or drop the label from one flavor"
                yield Reason(
                    "flavor-labels-conflict", message, at, help, (other_at.at(label="the other value"),)
                ).as_remark()
                return
