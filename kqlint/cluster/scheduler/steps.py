"""The schedule gate's lines of `explain`: the nodes that fit, and why the others do not."""

from collections.abc import Iterator

from kqlint.cluster.scheduler.node_faults import describe
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selection import Selection, select
from kqlint.cluster.scheduler.wording import show_nodes
from kqlint.kube.reasons import Step
from kqlint.kube.selectors import show_labels
from kqlint.model.nodes import NodePools
from kqlint.text.words import listed, plural

_MOST_LINES = 8


def steps(needs: PodRequirements, running: int, node_pools: NodePools) -> Iterator[Step]:
    batch, selection = needs.batch, needs.selection
    yield Step("schedule", f"{batch.name}: {running} of {plural(batch.size, 'pod')} can be placed")
    nodes = sorted(needs.best_nodes(), key=lambda each: not needs.per_node(each.pool))
    # The priorities of a ComputeClass often differ only in how the machine is paid for.
    nodes = list({describe(needs, each): each for each in nodes}.values())
    for each in nodes[:_MOST_LINES]:
        yield Step("schedule", describe(needs, each), 1)
    rest = nodes[_MOST_LINES:]
    if rest and node_pools.declarations:
        fitting = sum(1 for each in rest if needs.per_node(each.pool))
        yield Step("schedule", f"and {plural(len(rest), 'pool')} more, of which {fitting} fit", 1)
    elif rest:
        fitting = sum(each.size for each in rest if needs.per_node(each.pool))
        yield Step("schedule", f"and {show_nodes(sum(each.size for each in rest))} more, of which {fitting} fit", 1)
    has_affinity = batch.pod.required_node_terms or needs.profile.added_terms
    constraints = [show_labels(batch.pod.node_selector), "the node affinity" if has_affinity else ""]
    ruled_out = f"ruled out by {listed(filter(None, constraints), 'or')}" if any(constraints) else "not selected"
    if others := _undeclared_nodes(select(node_pools, {})) - _undeclared_nodes(selection):
        yield Step("schedule", f"{show_nodes(others)}: {ruled_out}", 1)
    selected = {each.pool.declaration.title for each in nodes if each.pool.declaration}
    titles = dict.fromkeys(pool.declaration.title for pool in node_pools.pools if pool.declaration)
    if other_pools := [title for title in titles if title not in selected]:
        yield Step("schedule", f"{listed(other_pools)}: {ruled_out}", 1)
    for line in needs.claims.describe() if needs.claims else ():
        yield Step("schedule", line, 1)


def _undeclared_nodes(selection: Selection) -> int:
    return sum(each.size for each in selection.by_shape.values() if not each.pool.declaration)
