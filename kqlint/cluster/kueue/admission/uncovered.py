"""The finding for a request that the ClusterQueue has no quota for at all."""

from kqlint.cluster.kueue.admission.assignment import Bid
from kqlint.cluster.kueue.admission.requests import Demand
from kqlint.cluster.kueue.admission.wording import amount_of, never, subject
from kqlint.kube.manifest import Spot
from kqlint.kube.reasons import PLACEHOLDER_GAP, Notes, Reason
from kqlint.text.values import Placeholder
from kqlint.text.words import closest, listed


def uncovered_notes(bid: Bid, wanted: dict[str, Demand]) -> Notes:
    """One reason for all of `wanted`: each uncovered resource, with the first pod set that asks for it."""
    state, queue = bid.state, bid.state.queue.manifest
    if state.queue.has_unknown_quotas or Placeholder in map(type, (*state.menu_of, *wanted)):
        return (PLACEHOLDER_GAP,)
    unused = [name for name in state.menu_of if not any(name in demand.charge for demand in bid.demands)]
    meant = {resource: name for resource in wanted if (name := _meant(resource, unused))}
    first = next(iter(meant or wanted))
    demand = wanted[first]
    asked = listed(amount_of(each.charge[resource], resource) for resource, each in wanted.items())
    why = f"{subject(bid, demand)} asks for {asked}, which {queue.title} does not cover"
    spots = [each.spot(resource, bid.config) for resource, each in wanted.items() if resource != first]
    at = demand.spot(first, bid.config)
    if at.manifest is not bid.workload.manifest and at.manifest.role in ("LimitRange", "RuntimeClass"):
        at, spots = demand.pod.at("spec", "containers", 0), [at, *spots]
    related = (*(spot.at(label=_origin(spot)) for spot in spots), *_coverage(bid))
    help = f"add {listed(wanted)} to coveredResources and to each flavor, or stop asking for it"
    if meant:
        help = f"did you mean {meant[first]}? The name must be the same in the pod and in the queue"
    reason = Reason("resource-not-covered", never(bid, why), at, help, related)
    if bid.config.assumed and all(_may_be_transformed(resource, unused) for resource in wanted):
        return (reason.doubted("Kueue's Configuration is not in view, and may transform it into what is covered"),)
    return (reason,)


def pod_sets_left_out(bid: Bid, demand: Demand) -> Reason:
    asked, name = listed(demand.charge), demand.pod_set.name
    why = (
        f"pod set {name} asks only for {asked}, which {bid.state.queue.manifest.title} does not cover, "
        "and Kueue then gives the pod sets after it no flavor"
    )
    help = f"give pod set {name} a small request for something that is covered, or remove its {asked}"
    at = demand.spot(next(iter(demand.charge)), bid.config)
    return Reason("resource-not-covered", never(bid, why), at, help, _coverage(bid))


def _may_be_transformed(resource: str, covered: list[str]) -> bool:
    """As `nvidia.com/gpumem` into `nvidia.com/total-gpumem`, which no node offers."""
    domain, slash, name = resource.rpartition("/")
    return bool(slash) and any(each.startswith(f"{domain}/") and each.endswith(f"-{name}") for each in covered)


def _meant(resource: str, covered: list[str]) -> str | None:
    """A misspelling, or the same name with its domain left out."""
    bare = resource.rpartition("/")[2].lower()
    same_but_domain = (name for name in covered if name.lower() == bare or name.endswith(f"/{resource.lower()}"))
    return closest(resource, covered) or next(same_but_domain, None)


def _origin(spot: Spot) -> str:
    origins = {"LimitRange": "given to every container by default", "RuntimeClass": "added to every pod as overhead"}
    return origins.get(spot.manifest.role, "not covered either")


def _coverage(bid: Bid) -> tuple[Spot, ...]:
    if not bid.state.menus:
        return (bid.state.queue.manifest.at("spec", "resourceGroups", label="covers nothing"),)
    return tuple(
        menu.at.at("coveredResources", label=f"covers {listed(menu.resources)}") for menu in bid.state.menus[:3]
    )
