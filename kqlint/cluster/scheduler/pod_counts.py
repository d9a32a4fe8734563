"""How many pods of each batch run: in closed form where that is exact, else by placing them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.upper_bounds import ceiling
from kqlint.model.nodes import NodePools


class PodCount(NamedTuple):
    """One batch's running pods, and what holds back the rest.

    `company` means the pods of other batches. `rule` belongs to the batch at `rule_owner`. Unless `exact`, `running`
    is only an upper bound.
    """

    running: int
    limit: Literal["room", "company", "rule", "devices"] = "room"
    rule: InterPodRule | None = None
    rule_owner: int = 0
    exact: bool = True


def tally(
    demands: Sequence[PodRequirements], rules: Sequence[Sequence[InterPodRule]], node_pools: NodePools
) -> list[PodCount]:
    alone = [_alone(position, demand, rules[position], node_pools) for position, demand in enumerate(demands)]
    if len(demands) == 1 and not rules[0] and not demands[0].claims:
        return alone
    sizes = _contested(demands, rules, [each.running for each in alone])
    return _placed(demands, rules, node_pools, alone, sizes) if any(sizes) else alone


def _alone(position: int, demand: PodRequirements, rules: Sequence[InterPodRule], node_pools: NodePools) -> PodCount:
    result = PodCount(demand.room(demand.batch.size))
    for rule in rules:
        most = ceiling(position, demand, rule, rules, node_pools)
        if most < result.running:
            result = PodCount(most, "rule", rule, position)
    return result


def _contested(
    demands: Sequence[PodRequirements], rules: Sequence[Sequence[InterPodRule]], sizes: list[int]
) -> list[int]:
    """The pods that must be placed to know whether they run."""
    every = [rule for own in rules for rule in own]
    if len(demands) == 1 and len(every) == 1 and every[0].kind != "together" and not demands[0].claims:
        return [0]
    if every:
        return sizes
    # A batch with a node for every pod of the workload finds an empty one whatever the others do.
    contested = [
        size if demand.claims or demand.nodes_that_fit(sum(sizes)) < sum(sizes) else 0
        for demand, size in zip(demands, sizes, strict=True)
    ]
    rivals = [demand for demand, size in zip(demands, contested, strict=True) if size]
    return contested if len(rivals) > 1 or any(demand.claims for demand in rivals) else [0]


def _placed(
    demands: Sequence[PodRequirements],
    rules: Sequence[Sequence[InterPodRule]],
    node_pools: NodePools,
    alone: list[PodCount],
    sizes: list[int],
) -> list[PodCount]:
    """Controllers make the pods of all batches at once, so the order is a race: the better of two orders counts."""
    from kqlint.cluster.scheduler.simulation import Simulation, TooMuchWork

    as_written = list(range(len(demands)))
    try:
        best = Simulation(demands, rules, node_pools).run(sizes, as_written)
        if best.running != sizes and len(demands) > 1:
            hardest_first = sorted(as_written, key=lambda position: demands[position].room(sum(sizes) ** 2))
            other = Simulation(demands, rules, node_pools).run(sizes, hardest_first)
            best = max(best, other, key=lambda simulation: sum(simulation.running))
    except TooMuchWork:
        return [each._replace(exact=False) for each in alone]
    tallies = list(alone)
    for position, running in enumerate(best.running):
        if running >= sizes[position]:
            continue
        if position in best.short_of_devices:
            tallies[position] = PodCount(running, "devices")
        elif position in best.obstacles:
            owner, rule = best.obstacles[position]
            tallies[position] = PodCount(running, "rule", rule, owner)
        else:
            tallies[position] = PodCount(running, "company")
    return tallies
