"""The schedule gate's lines of `explain`: the nodes that fit, and why the others do not."""

from collections.abc import Iterator

from kqlint.cluster.scheduler.node_faults import describe
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selection import select
from kqlint.cluster.scheduler.wording import show_nodes
from kqlint.kube.reasons import Step
from kqlint.kube.selectors import show_labels
from kqlint.model.nodes import NodePools
from kqlint.text.words import listed, plural

_MOST_LINES = 8


def steps(needs: PodRequirements, running: int, node_pools: NodePools) -> Iterator[Step]:
    batch, selection = needs.batch, needs.selection
    yield Step("schedule", f"{batch.name}: {running} of {plural(batch.size, 'pod')} can be placed")
    nodes = sorted(selection.by_shape.values(), key=lambda each: not needs.per_node(each.pool))
    for each in nodes[:_MOST_LINES]:
        yield Step("schedule", describe(needs, each), 1)
    if rest := nodes[_MOST_LINES:]:
        fitting = sum(each.size for each in rest if needs.per_node(each.pool))
        yield Step("schedule", f"and {show_nodes(sum(each.size for each in rest))} more, of which {fitting} fit", 1)
    if others := select(node_pools, {}).size - selection.size:
        has_affinity = batch.pod.required_node_terms or needs.profile.added_terms
        constraints = [show_labels(batch.pod.node_selector), "the node affinity" if has_affinity else ""]
        yield Step("schedule", f"{show_nodes(others)}: ruled out by {listed(filter(None, constraints), 'or')}", 1)
    for line in needs.claims.describe() if needs.claims else ():
        yield Step("schedule", line, 1)
