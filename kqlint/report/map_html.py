"""`map` as one HTML page that needs nothing else. Its script draws it from JSON, so names are never markup."""

import json
import os
import re
from base64 import b64encode
from collections import Counter
from hashlib import sha256
from typing import get_args

from kqlint.cluster.kueue.admission.outline import STOPPED_AT, ResourceQuota
from kqlint.engine.explain import Explained
from kqlint.engine.map import MapNode, QueueMap
from kqlint.findings.finding import Finding
from kqlint.kube.reasons import Gate
from kqlint.kube.requests import is_extended
from kqlint.report.excerpts import finding_lines
from kqlint.report.map_words import (
    Bar,
    Bars,
    admission_words,
    amount,
    bars,
    limit_lines,
    shown_quotas,
    state_words,
    style_of,
)
from kqlint.report.style import Paint, printable
from kqlint.report.summary import target_lines
from kqlint.text.values import Fields

_PAGE = os.path.join(os.path.dirname(__file__), "page")


def render_map_html(queue_map: QueueMap, paint: Paint) -> str:
    style, script = _read("map.css"), _read("map.js")
    parts = {
        "policy": f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
        "style": style,
        "script": script,
        # Without `<`, nothing in it can end its element.
        "data": json.dumps(_data(queue_map), separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _read("map.html"))


def _read(name: str) -> str:
    with open(os.path.join(_PAGE, name), encoding="utf-8") as file:
        return file.read()


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _data(queue_map: QueueMap) -> Fields:
    ids = {node: number for number, node in enumerate(queue_map.nodes)}
    drawn = bars(queue_map)
    resources = Counter(quota.resource for _, quota in drawn if quota.most != 0)
    return {
        "nodes": [_node(node, ids, drawn) for node in ids],
        "resources": [*map(printable, sorted(resources, key=lambda each: (not is_extended(each), -resources[each])))],
        "unread": [*map(_finding, queue_map.unread)],
        "notJudged": [[gap.times, printable(gap.reason), printable(gap.help)] for gap in queue_map.not_judged],
        "targets": list(target_lines(queue_map.targets, Paint())),
    }


def _node(node: MapNode, ids: dict[MapNode, int], drawn: Bars) -> Fields:
    kind, name, namespace = (printable(each or "") for each in node.name)
    flavors = [
        {"id": ids[flavor], "shares": [_quota(quota, drawn[node, quota]) for quota in shown_quotas(node, flavor)]}
        for flavor in node.flavors
    ]
    return {
        "parent": ids[node.parent] if node.parent else None,
        "role": node.role,
        "kind": kind,
        "name": name,
        "namespace": namespace,
        "place": printable(node.place),
        "state": state_words(node),
        "tone": style_of(node),
        "seat": printable(admission_words(node)),
        "admits": node.admits,
        "untroubled": node.is_untroubled,
        "flavors": flavors,
        "limits": [printable(line) for line in limit_lines(node)],
        "pools": [printable(pool) for pool in node.pools],
        "preemption": [printable(f"{each.effect} ({each.setting}: {each.value})") for each in node.effects],
        "labels": [printable(f"{key}={value}") for key, value in node.node_labels.items()],
        "verdict": _verdict(node, node.verdict) if node.verdict else None,
    }


def _quota(quota: ResourceQuota, bar: Bar) -> Fields:
    amounts = {name: amount(getattr(quota, name), quota.resource) for name in ("own", "lendable", "borrowable", "most")}
    return {"resource": printable(quota.resource), **amounts, "bar": [round(part, 4) for part in bar]}


def _verdict(node: MapNode, verdict: Explained) -> Fields:
    return {
        "where": printable(f"{verdict.file}:{verdict.line}"),
        "gates": _gates(verdict, node.lacks_only_nodes) if node.role == "workload" else [],
        "findings": [*map(_finding, verdict.reasons + verdict.remarks)],
        "gaps": [[printable(gap.reason), printable(gap.help)] for gap in verdict.gaps],
    }


def _gates(verdict: Explained, lacks_only_nodes: bool) -> list[Fields]:
    """The gates in the order that the object reached them. Pods that Kueue gates are created before admission."""
    stop = STOPPED_AT.get(verdict.outcome)
    reached = [*dict.fromkeys([*(step.gate for step in verdict.steps), *filter(None, [stop])])]
    if lacks_only_nodes:
        passed = reached = [gate for gate in reached if gate != "schedule"]
    elif stop:
        passed = reached[: reached.index(stop)]
    else:
        passed = reached if verdict.outcome == "ok" else ["apply"]

    def result(gate: str) -> str:
        if gate == stop:
            return "stopped"
        if gate not in reached:
            return "skipped"
        return "passed" if gate in passed else "open"

    return [
        {
            "name": gate,
            "result": result(gate),
            "steps": [[step.depth, printable(step.text)] for step in verdict.steps if step.gate == gate],
        }
        for gate in dict.fromkeys([*reached, *get_args(Gate)])
        if gate in reached or (gate, verdict.object.kind) != ("create pods", "Pod")
    ]


def _finding(finding: Finding) -> Fields:
    _, *excerpt = finding_lines(finding._replace(help="", details=()), Paint())
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": printable(finding.message),
        "excerpt": "\n".join(excerpt),
        "details": [*map(printable, finding.details)],
        "help": printable(finding.help),
    }
