"""Fitting pods to nodes where room may be short, or the pods have rules among themselves."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.inter_pod import InterPodRule, read_rules
from kqlint.cluster.scheduler.pod_counts import PodCount, tally
from kqlint.cluster.scheduler.pod_requirements import PodRequirements, has_rules
from kqlint.cluster.view import View
from kqlint.kube.reasons import Gap, Note, Notes, Step, stoppers
from kqlint.kube.requests import is_extended
from kqlint.kube.unknowns import without_guesses
from kqlint.model.nodes import NodePools

_TOO_MANY = Gap("a workload has too many pods, with too many rules among them, to place one by one")
_MAYBE_TOLERATED = (
    "many clusters add this toleration to pods that ask for the resource; "
    "set `extendedResourceToleration` in .kqlint.yaml to say whether yours does"
)


def fit(demands: list[PodRequirements], several: bool, nodes: NodePools, view: View) -> tuple[int, Notes]:
    """How many of the pods run, and what there is to say of them."""
    settings = view.settings
    wanted = sum([demand.batch.size for demand in demands])
    rules: list[Sequence[InterPodRule]] = [()] * len(demands)
    notes: list[Note] = []
    for position, demand in enumerate(demands):
        if has_rules(demand.batch.pod):
            rules[position], gaps = read_rules(demand, demands, view)
            notes += gaps
    if settings.extended_resource_toleration:
        demands = [_tolerating_its_resources(demand) for demand in demands]
    tallies = tally(demands, rules, nodes)
    running = _running(tallies)
    if running < wanted:
        from kqlint.cluster.scheduler.faults import faults

        doubt = ""
        if settings.extended_resource_toleration is None and not settings.closed_world:
            lenient = [_tolerating_its_resources(demand) for demand in demands]
            at_best = tally(lenient, rules, nodes)
            if _running(at_best) == wanted:
                doubt = _MAYBE_TOLERATED
            else:
                demands, tallies, running = lenient, at_best, _running(at_best)
        found = without_guesses(tuple(each.doubted(doubt) for each in faults(demands, rules, tallies, several, nodes)))
        notes += found
        running = running if stoppers(found) else wanted
    notes += (gap for demand in demands if demand.claims for gap in demand.claims.gaps)
    if not all(each.exact for each in tallies):
        notes.append(_TOO_MANY)
    if settings.explain:
        notes += _steps(demands, tallies, nodes)
    return running, tuple(notes)


def _running(tallies: Sequence[PodCount]) -> int:
    return sum(each.running for each in tallies)


def _tolerating_its_resources(demand: PodRequirements) -> PodRequirements:
    """What the ExtendedResourceToleration admission plugin makes of a pod."""
    added = [
        {"key": name, "operator": "Exists", "effect": "NoSchedule"} for name in demand.requests if is_extended(name)
    ]
    return demand._replace(tolerations=[*demand.tolerations, *added]) if added else demand


def _steps(demands: Sequence[PodRequirements], tallies: Sequence[PodCount], nodes: NodePools) -> list[Step]:
    from kqlint.cluster.scheduler.steps import steps

    return [step for demand, each in zip(demands, tallies, strict=True) for step in steps(demand, each.running, nodes)]
