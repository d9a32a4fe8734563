"""The wording that all formats of `map` share: states, amounts, bars and totals."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.outline import ResourceQuota
from kqlint.engine.map import MapNode, QueueMap, descend
from kqlint.kube.quantity import show_quantity
from kqlint.text.words import listed, plural

_STATES = {"missing": "does not exist", "unseen": "not in view"}
_STYLES = {"ok": "good", "partial": "warning", "unknown": "note", "unseen": "note"}


class Bar(NamedTuple):
    """Parts of 1: own quota that is never lent, own quota that may be, and what can be borrowed."""

    kept: float
    lendable: float
    borrowable: float


Bars = dict[tuple[MapNode, ResourceQuota], Bar]


def state_words(node: MapNode) -> str:
    if node.in_cycle:
        return "its own ancestor"
    if node.role == "ClusterQueue" and node.state == "ok" and not node.admits:
        return "takes no work"
    return _STATES.get(node.state, node.state)


def style_of(node: MapNode) -> str:
    return "error" if node.is_broken else _STYLES[node.state]


def amount(value: int | None, resource: str) -> str:
    return "?" if value is None else show_quantity(value, resource)


def shown_quotas(node: MapNode, flavor: MapNode) -> list[ResourceQuota]:
    """A flavor's quotas, without the zeros that Kueue requires for the other resources of its resource group."""
    return [quota for quota in node.shares if quota.flavor == flavor.name.name and quota.most != 0]


def admission_words(workload: MapNode) -> str:
    """Such as `on a100, borrowing`."""
    pod_sets = workload.verdict.pod_sets if workload.verdict else ()
    flavors = dict.fromkeys(flavor for each in pod_sets for flavor in each.flavors.values())
    borrowing = ", borrowing" if any(each.borrows for each in pod_sets) else ""
    admitted = "admitted " if workload.lacks_only_nodes else ""
    return f"{admitted}on {listed(flavors)}{borrowing}" if flavors else ""


def outcome_words(node: MapNode) -> str:
    """The state and the assigned flavors, such as `ok on a100`."""
    admission = admission_words(node)
    if admission and node.lacks_only_nodes:
        return f"{admission}; nodes unknown"
    if not admission:
        return state_words(node)
    separator = " " if node.state == "ok" else ", "
    return state_words(node) + separator + admission


def bars(queue_map: QueueMap) -> Bars:
    """Within one tree, the bars of a resource have one scale."""
    found = {}
    for root in queue_map.roots:
        shares = [(node, quota) for node in descend([root]) for quota in node.shares]
        longest: dict[str, int] = {}
        for _, quota in shares:
            longest[quota.resource] = max(longest.get(quota.resource, 1), quota.most or quota.own or 0)
        for node, quota in shares:
            own, lendable, borrowable = (
                (each or 0) / longest[quota.resource] for each in (quota.own, quota.lendable, quota.borrowable)
            )
            found[node, quota] = Bar(max(0, own - lendable), min(own, lendable), min(1, borrowable))
    return found


def blocks(bar: Bar, width: int) -> str:
    text, filled = "", 0.0
    for part, block in zip(bar, "█▒░", strict=True):
        filled += part
        text += block * max(round(filled * width) - len(text), 1 if part else 0)
    # A tiny part still gets one block. The longest part is shortened to keep the width.
    return text.replace(max("█▒░", key=text.count), "", max(0, len(text) - width))


def limit_lines(node: MapNode) -> list[str]:
    """Of a Volcano or KAI queue."""
    lines = []
    for quota in node.limits:
        own = "" if quota.own is None else f"{amount(quota.own, quota.resource)} of its own, "
        most = "no limit" if quota.most is None else f"at most {amount(quota.most, quota.resource)}"
        lines.append(f"{quota.resource}: {own}{most} ({quota.flavor})")
    return lines


def totals(queue_map: QueueMap) -> str:
    nodes = [node for node in queue_map.nodes if node.verdict or node.role == "Cohort"]
    if not nodes:
        return "Mapped nothing, as there is no queue or workload here"
    roles = Counter(node.role for node in nodes)
    nouns = {
        "Cohort": "cohort",
        "ClusterQueue": "ClusterQueue",
        "LocalQueue": "LocalQueue",
        "Queue": "Queue",
        "workload": "workload",
    }
    counted = listed(plural(roles[role], noun) for role, noun in nouns.items() if roles[role])
    outcomes = ", ".join(outcome_counts([node for node in nodes if node.role == "workload"]))
    return f"Mapped {counted or plural(len(nodes), 'flavor')}" + (f": {outcomes}" if outcomes else "")


def outcome_counts(nodes: list[MapNode]) -> Iterator[str]:
    return (f"{count} {state}" for state, count in Counter(node.state for node in nodes).most_common())
