"""`map` as a tree for a terminal."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.outline import ResourceQuota
from kqlint.engine.map import MapNode, QueueMap
from kqlint.report.map_words import (
    Bars,
    amount,
    bars,
    blocks,
    limit_lines,
    outcome_counts,
    outcome_words,
    shown_quotas,
    state_words,
    style_of,
    totals,
)
from kqlint.report.style import Paint, printable
from kqlint.report.summary import not_judged_lines, target_lines
from kqlint.report.text import concise_line

_BAR_WIDTH = 16
_MOST_UNTROUBLED = 12
_HEADINGS = ("own", "lendable", "borrowable", "largest job")
_MARKS = {"good": "✓", "error": "✗", "warning": "!", "note": "?"}
_LEGEND = "█ own, never lent   ▒ own, lendable   ░ borrowable   ? not in view"


def render_map(queue_map: QueueMap, paint: Paint) -> str:
    drawn = bars(queue_map)
    lines = []
    for root in queue_map.roots:
        if root.role != "workload":
            lines += [*_tree(root, drawn, paint), ""]
    if unqueued := [root for root in queue_map.roots if root.role == "workload"]:
        lines += [paint("In no queue", "bold"), *_branches(unqueued, drawn, paint), ""]
    if queue_map.flavors:
        lines += [paint("Flavors", "bold"), *_branches(queue_map.flavors, drawn, paint), ""]
    lines += [concise_line(finding, paint) for finding in queue_map.unread]
    lines += [paint(_LEGEND, "dim")] if drawn else []
    lines += [*target_lines(queue_map.targets, paint), totals(queue_map)]
    return "\n".join([*lines, *not_judged_lines(queue_map.not_judged, paint), ""])


def _tree(root: MapNode, drawn: Bars, paint: Paint) -> list[str]:
    return [*_own_lines(root, "", "", drawn, paint), *_branches(root.children, drawn, paint)]


def _branches(children: list[MapNode], drawn: Bars, paint: Paint) -> Iterator[str]:
    pending = _child_rows(children, "")
    while pending:
        node, lead, margin = pending.pop()
        if isinstance(node, str):
            yield paint(lead + node, "dim")
        else:
            yield from _own_lines(node, lead, margin, drawn, paint)
            pending += _child_rows(node.children, margin)


def _child_rows(children: list[MapNode], margin: str) -> list[tuple[MapNode | str, str, str]]:
    """Each child with its tree prefixes, the last first. Only workloads that have no problem may be left out."""
    cut = set([node for node in children if node.role == "workload" and node.is_untroubled][_MOST_UNTROUBLED:])
    shown: list[MapNode | str] = [node for node in children if node not in cut]
    shown += [f"and {len(cut)} more: {', '.join(sorted(outcome_counts(list(cut))))}"] if cut else []
    return [
        (node, margin + ("├─ " if number else "└─ "), margin + ("│  " if number else "   "))
        for number, node in enumerate(reversed(shown))
    ]


def _own_lines(node: MapNode, lead: str, margin: str, drawn: Bars, paint: Paint) -> Iterator[str]:
    style = style_of(node)
    is_plain = node.role != "workload" and state_words(node) == "ok"
    title_style = "" if node.role == "workload" else "bold"
    title = paint(node.name.title, "error" if node.is_broken else title_style)
    parts = [title if is_plain else f"{paint(_MARKS[style], style)} {title}: {paint(outcome_words(node), style)}"]
    asides = [", ".join(f"{key}={value}" for key, value in node.node_labels.items()), node.place and f"({node.place})"]
    yield paint(lead, "dim") + " ".join([*parts, *(paint(aside, "dim") for aside in asides if aside)])
    pools = (paint(pool, "dim") for pool in node.pools)
    inner = paint(margin + ("│  " if node.children else "   "), "dim")
    yield from (
        inner + line
        for line in (
            *_causes(node, paint),
            *pools,
            *map(paint, limit_lines(node)),
            *_table(node, drawn, paint),
            *_effects(node, paint),
        )
    )


def _effects(node: MapNode, paint: Paint) -> Iterator[str]:
    for setting, value, effect in node.effects:
        yield f"{paint(effect)} {paint(f'({setting}: {value})', 'dim')}"


def _causes(node: MapNode, paint: Paint) -> Iterator[str]:
    """The node's reasons, without those that its parent already shows."""
    above = node.parent.verdict.reasons if node.parent and node.parent.verdict else ()
    for reason in node.verdict.reasons if node.verdict else ():
        if reason not in above:
            yield f"{paint(reason.message)} {paint(f'({reason.file}:{reason.line})', 'dim')}"


def _table(node: MapNode, drawn: Bars, paint: Paint) -> Iterator[str]:
    rows = []
    for flavor in node.flavors:
        name = flavor.name.name if flavor.state == "ok" else f"{flavor.name.name} ({state_words(flavor)})"
        for number, quota in enumerate(shown_quotas(node, flavor)):
            rows.append((printable("" if number else name), flavor.is_broken, printable(quota.resource), quota))
    if not rows:
        return
    names, resources = max(len(row[0]) for row in rows), max(len(row[2]) for row in rows)
    headings = _HEADINGS if node.role == "ClusterQueue" else _HEADINGS[:1]
    cells = [_numbers(node, row[3])[: len(headings)] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    yield " " * (names + resources + _BAR_WIDTH + 6) + paint("  ".join(map(str.rjust, headings, widths)), "dim")
    for (name, is_broken, resource, quota), numbers in zip(rows, cells, strict=True):
        flavor_cell = paint(name.ljust(names), "error" if is_broken else "")
        bar = paint(blocks(drawn[node, quota], _BAR_WIDTH).ljust(_BAR_WIDTH), "frame")
        yield "  ".join([flavor_cell, resource.ljust(resources), bar, *map(str.rjust, numbers, widths)])


def _numbers(node: MapNode, quota: ResourceQuota) -> list[str]:
    amounts = [amount(each, quota.resource) for each in (quota.own, quota.lendable, quota.borrowable, quota.most)]
    return amounts if node.admits else [*amounts[:3], "none"]
