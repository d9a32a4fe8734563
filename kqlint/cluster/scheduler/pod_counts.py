"""How many pods of each batch run: in closed form where that is exact, else by placing them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.simulation import Simulation, TooMuchWork
from kqlint.cluster.scheduler.upper_bounds import upper_bound
from kqlint.model.nodes import NodePools


class PodCount(NamedTuple):
    """How many pods of one batch run, and the `limit` that holds back the rest.

    `rule` belongs to the batch at position `rule_owner`. Unless `exact`, `running` is only an upper bound.
    """

    running: int
    limit: Literal["room", "other batches", "rule", "devices"] = "room"
    rule: InterPodRule | None = None
    rule_owner: int = 0
    exact: bool = True


def count_pods(
    all_needs: Sequence[PodRequirements], rules: Sequence[Sequence[InterPodRule]], node_pools: NodePools
) -> list[PodCount]:
    alone = [_alone(position, needs, rules[position], node_pools) for position, needs in enumerate(all_needs)]
    if len(all_needs) == 1 and not rules[0] and not all_needs[0].claims:
        return alone
    if node_pools.declarations and not any(rules):
        # A simulation would give each machine type the whole of its pool's limits.
        pods = sum(needs.batch.size for needs in all_needs)
        all_needs = [needs.on_best_nodes(pods) for needs in all_needs]
    sizes = contested_pods(all_needs, rules, [each.running for each in alone])
    return _placed(all_needs, rules, node_pools, alone, sizes) if any(sizes) else alone


def _alone(position: int, needs: PodRequirements, rules: Sequence[InterPodRule], node_pools: NodePools) -> PodCount:
    result = PodCount(needs.room(needs.batch.size))
    for rule in rules:
        most = upper_bound(position, needs, rule, rules, node_pools)
        if most < result.running:
            result = PodCount(most, "rule", rule, position)
    return result


def contested_pods(
    all_needs: Sequence[PodRequirements], rules: Sequence[Sequence[InterPodRule]], sizes: list[int]
) -> list[int]:
    """For each batch, how many pods must be simulated because they compete with others."""
    every = [rule for own in rules for rule in own]
    if len(all_needs) == 1 and len(every) == 1 and every[0].kind != "affinity" and not all_needs[0].claims:
        return [0]
    if every:
        return sizes
    # A batch with a node for every pod of the workload finds an empty one whatever the others do.
    contested = [
        size if needs.claims or needs.nodes_that_fit(sum(sizes)) < sum(sizes) else 0
        for needs, size in zip(all_needs, sizes, strict=True)
    ]
    competing = [needs for needs, size in zip(all_needs, contested, strict=True) if size]
    return contested if len(competing) > 1 or any(needs.claims for needs in competing) else [0]


def _placed(
    all_needs: Sequence[PodRequirements],
    rules: Sequence[Sequence[InterPodRule]],
    node_pools: NodePools,
    alone: list[PodCount],
    sizes: list[int],
) -> list[PodCount]:
    """Simulates the placement.

    Controllers create the pods of all batches at once, so their order is a race. Two orders are tried, and the better
    result counts.
    """
    as_written = list(range(len(all_needs)))
    try:
        best = Simulation(all_needs, rules, node_pools).run(sizes, as_written)
        if best.running != sizes and len(all_needs) > 1:
            hardest_first = sorted(as_written, key=lambda position: all_needs[position].room(sum(sizes) ** 2))
            other = Simulation(all_needs, rules, node_pools).run(sizes, hardest_first)
            best = max(best, other, key=lambda simulation: sum(simulation.running))
    except TooMuchWork:
        return [each._replace(exact=False) for each in alone]
    counts = list(alone)
    for position, running in enumerate(best.running):
        if running >= sizes[position]:
            continue
        if position in best.short_of_devices:
            counts[position] = PodCount(running, "devices")
        elif position in best.obstacles:
            owner, rule = best.obstacles[position]
            counts[position] = PodCount(running, "rule", rule, owner)
        else:
            counts[position] = PodCount(running, "other batches")
    return counts
