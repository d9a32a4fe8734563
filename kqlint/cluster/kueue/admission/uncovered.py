"""The finding for a request that the ClusterQueue has no quota for at all."""

from kqlint.cluster.kueue.admission.assignment import AdmissionRequest
from kqlint.cluster.kueue.admission.requests import PodSetRequests
from kqlint.cluster.kueue.admission.wording import amount_of, never, subject
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import PLACEHOLDER_GAP, Notes, Reason
from kqlint.text.values import Placeholder
from kqlint.text.words import closest, listed, suggesting


def uncovered_notes(request: AdmissionRequest, wanted: dict[str, PodSetRequests]) -> Notes:
    """One reason for all of `wanted`: each uncovered resource, with the first pod set that asks for it."""
    snapshot, queue = request.snapshot, request.snapshot.queue.manifest
    if snapshot.queue.has_unknown_quotas or Placeholder in map(type, (*snapshot.group_by_resource, *wanted)):
        return (PLACEHOLDER_GAP,)
    unused = [
        name
        for name in snapshot.group_by_resource
        if not any(name in requests.charge for requests in request.pod_set_requests)
    ]
    meant = {resource: name for resource in wanted if (name := _meant(resource, unused))}
    first = next(iter(meant or wanted))
    requests = wanted[first]
    asked = listed(amount_of(each.charge[resource], resource) for resource, each in wanted.items())
    why = f"{subject(request, requests)} asks for {asked}, which {queue.title} does not cover"
    refs = [each.ref(resource, request.config) for resource, each in wanted.items() if resource != first]
    at = requests.ref(first, request.config)
    if at.manifest is not request.workload.manifest and at.manifest.known_kind in ("LimitRange", "RuntimeClass"):
        at, refs = requests.pod.at("spec", "containers", 0), [at, *refs]
    related = (*(ref.at(label=_origin(ref)) for ref in refs), *_coverage(request))
    help = f"add {listed(wanted)} to coveredResources and to each flavor, or stop asking for it"
    if meant:
        help = suggesting(meant[first]).followed_by(" The name must be the same in the pod and in the queue")
    reason = Reason("resource-not-covered", never(request, why), at, help, related)
    if request.config.assumed and all(_may_be_transformed(resource, unused) for resource in wanted):
        return (reason.doubted("Kueue's Configuration is not in view, and may transform it into what is covered"),)
    return (reason,)


def pod_sets_left_out(request: AdmissionRequest, requests: PodSetRequests) -> Reason:
    asked, name = listed(requests.charge), requests.pod_set.name
    why = (
        f"pod set {name} asks only for {asked}, which {request.snapshot.queue.manifest.title} does not cover, "
        "and Kueue then gives the pod sets after it no flavor"
    )
    help = f"give pod set {name} a small request for something that is covered, or remove its {asked}"
    at = requests.ref(next(iter(requests.charge)), request.config)
    return Reason("resource-not-covered", never(request, why), at, help, _coverage(request))


def _may_be_transformed(resource: str, covered: list[str]) -> bool:
    """Whether a covered name looks like its transformation, as `nvidia.com/total-gpumem` of `nvidia.com/gpumem`."""
    domain, slash, name = resource.rpartition("/")
    return bool(slash) and any(each.startswith(f"{domain}/") and each.endswith(f"-{name}") for each in covered)


def _meant(resource: str, covered: list[str]) -> str | None:
    """A misspelling, or the same name with its domain left out."""
    bare = resource.rpartition("/")[2].lower()
    same_but_domain = (name for name in covered if name.lower() == bare or name.endswith(f"/{resource.lower()}"))
    return closest(resource, covered) or next(same_but_domain, None)


def _origin(ref: FieldRef) -> str:
    origins = {"LimitRange": "given to every container by default", "RuntimeClass": "added to every pod as overhead"}
    return origins.get(ref.manifest.known_kind, "not covered either")


def _coverage(request: AdmissionRequest) -> tuple[FieldRef, ...]:
    if not request.snapshot.resource_groups:
        return (request.snapshot.queue.manifest.at("spec", "resourceGroups", label="covers nothing"),)
    return tuple(
        resource_group.at.at("coveredResources", label=f"covers {listed(resource_group.resources)}")
        for resource_group in request.snapshot.resource_groups[:3]
    )
