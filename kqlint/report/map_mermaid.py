"""`map` as a Mermaid flowchart."""

import re
from collections.abc import Iterator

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

# Mermaid draws nothing beyond these.
MOST_EDGES, MOST_CHARACTERS = 500, 50_000
# From the most detail to the least: which roles are drawn, and whether with their quota.
_DETAILS = (
    (("Cohort", "ClusterQueue", "Queue", "LocalQueue", "ResourceFlavor", "workload"), True),
    (("Cohort", "ClusterQueue", "Queue", "LocalQueue", "ResourceFlavor"), True),
    (("Cohort", "ClusterQueue", "Queue"), True),
    (("Cohort", "ClusterQueue", "Queue"), False),
    (("Cohort",), False),
)
_SHAPES = {"Cohort": "([{}])", "ResourceFlavor": "{{{{{}}}}}", "workload": "({})"}
_OPENING = "---\nconfig: {flowchart: {wrappingWidth: 480}}\n---\nflowchart LR"
_BAR_WIDTH = 10
_NEEDS_ESCAPE = r"[^A-Za-z0-9 ,./()?:█▒░-]|:(?! )"
_RED = "stroke:#d1242f,stroke-width:2px"
_CLASSES = {
    "error": f"fill:#ffebe9,color:#82071e,{_RED}",
    "warning": "fill:#fff8c5,color:#633c01,stroke:#bf8700",
    "note": "stroke-dasharray:4 3",
}


def render_map_mermaid(queue_map: QueueMap, paint: Paint) -> str:
    for roles, with_quota in _DETAILS:
        lines = list(_chart(queue_map, roles, bars(queue_map) if with_quota else {}))
        text = "\n  ".join([_OPENING, *lines]) + "\n"
        if len(text) <= MOST_CHARACTERS and text.count("-> n") <= MOST_EDGES:
            break
    return text


def render_map_markdown(queue_map: QueueMap, paint: Paint) -> str:
    return f"```mermaid\n{render_map_mermaid(queue_map, paint)}```\n\n{totals(queue_map)}\n"


def _chart(queue_map: QueueMap, roles: tuple[str, ...], drawn: Bars) -> Iterator[str]:
    ids = {node: f"n{number}" for number, node in enumerate(queue_map.nodes) if node.role in roles}
    left_out: dict[MapNode | None, list[MapNode]] = {}
    for node in queue_map.nodes:
        if node.role == "workload" and node not in ids:
            above = node.parent
            while above and above not in ids:
                above = above.parent
            left_out.setdefault(above, []).append(node)
    for node, name in ids.items():
        lines = [*_label(node, drawn), *_counted(left_out.get(node, []))]
        style = f":::{style_of(node)}" if style_of(node) in _CLASSES else ""
        yield name + _SHAPES.get(node.role, "[{}]").format(_quoted(lines)) + style
    if None in left_out or not ids:
        yield f"rest({_quoted(['Elsewhere', *_counted(left_out[None])] if left_out else [totals(queue_map)])})"
    edges = [(node.parent, "-->", node) for node in ids if node.parent in ids]
    edges += [(node, "-.->", flavor) for node in ids for flavor in node.flavors if flavor in ids]
    yield from (f"{ids[start]} {arrow} {ids[end]}" for start, arrow, end in edges if start)
    if broken := [str(n) for n, (start, _, end) in enumerate(edges) if end.is_broken or (start and start.is_broken)]:
        yield f"linkStyle {','.join(broken)} {_RED}"
    yield from (f"classDef {name} {style}" for name, style in _CLASSES.items())


def _label(node: MapNode, drawn: Bars) -> Iterator[str]:
    yield node.name.title + (f" ({node.place})" if node.place else "")
    if node.role == "workload" or state_words(node) != "ok":
        yield outcome_words(node)
    for flavor in node.flavors if drawn else ():
        if shares := shown_quotas(node, flavor):
            first = shares[0]
            bar = blocks(drawn[node, first], _BAR_WIDTH)
            yield f"{flavor.name.name}: {bar} {amount(first.own, first.resource)} {first.resource} of its own"
            if node.admits:
                yield "largest job: " + ", ".join(f"{amount(e.most, e.resource)} {e.resource}" for e in shares)
    if drawn:
        yield from (each.effect for each in node.effects)
        yield from limit_lines(node)


def _counted(workloads: list[MapNode]) -> list[str]:
    return [f"workloads: {', '.join(outcome_counts(workloads))}"] if workloads else []


def _quoted(lines: list[str]) -> str:
    """All but the plainest characters are written as entities, so that no name is read as Mermaid, Markdown or HTML."""
    escaped = (re.sub(_NEEDS_ESCAPE, lambda found: f"#{ord(found[0])};", printable(line)) for line in lines)
    # Even as entities, `$`, `:` and `\` can start a formula, an icon or a new line. A zero-width space stops that.
    return '"' + re.sub("#(?:36|58|92);", r"\g<0>#8203;", "<br>".join(escaped)) + '"'
