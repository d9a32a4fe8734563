"""`check` and `explain` as JSON. Fields may be added; none is taken away or changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kqlint.cluster.pipeline.queue_options import QueueOption
from kqlint.engine.session import TargetUsed
from kqlint.findings.finding import Finding, ObjectName
from kqlint.kube.severity import SEVERITIES
from kqlint.kube.target import show_version
from kqlint.kube.versions import unsupported_pair
from kqlint.report.json_text import as_json
from kqlint.report.style import Paint
from kqlint.text.values import Fields

if TYPE_CHECKING:
    from kqlint.engine.check_report import Report
    from kqlint.engine.explain import Explained, Explanation

FORMAT_VERSION = 1


def dumped(document: Fields) -> str:
    return as_json({"version": FORMAT_VERSION, **document})


def render_json(report: Report, paint: Paint) -> str:
    return dumped(report_fields(report))


def render_explanation_json(explanation: Explanation, paint: Paint) -> str:
    return dumped(explanation_fields(explanation))


def report_fields(report: Report) -> Fields:
    counts = {f"{severity}s": len(report.with_severity(severity)) for severity in SEVERITIES}
    checked = {"files": report.files, "objects": report.objects, "workloads": report.workloads}
    checked["passedOver"] = report.passed_over
    return {
        "findings": [finding_fields(finding) for finding in report.findings],
        "notJudged": [{"reason": gap.reason, "count": gap.times, "help": gap.help} for gap in report.not_judged],
        "summary": {**checked, **counts, "ignored": report.ignored, "baselined": report.baselined},
        "targets": target_fields(report.targets),
    }


def explanation_fields(explanation: Explanation) -> Fields:
    return {
        "objects": [explained_fields(each) for each in explanation.objects],
        "unread": [brief_fields(finding) for finding in explanation.unread],
        "notJudged": [{"reason": gap.reason, "count": gap.times, "help": gap.help} for gap in explanation.not_judged],
        "targets": target_fields(explanation.targets),
    }


def name_fields(name: ObjectName) -> Fields:
    return {"kind": name.kind, "name": name.name, "namespace": name.namespace}


def target_fields(targets: Sequence[TargetUsed]) -> list[Fields]:
    return [
        {
            "cluster": used.cluster or None,
            "kueue": {
                "version": show_version(used.target.kueue),
                "patch": used.target.kueue_patch,
                "source": used.kueue_source,
            },
            "kubernetes": {"version": show_version(used.target.kubernetes), "source": used.kubernetes_source},
            "warning": unsupported_pair(used.target),
        }
        for used in targets
    ]


def brief_fields(finding: Finding) -> Fields:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        "file": finding.file,
        "line": finding.line,
        "column": finding.column,
    }


def finding_fields(finding: Finding) -> Fields:
    return brief_fields(finding) | {
        "endLine": finding.place.span.end_line,
        "endColumn": finding.place.span.end_column,
        "label": finding.place.label,
        "details": list(finding.details),
        "object": finding.object and name_fields(finding.object),
        "contexts": list(finding.contexts),
        "affects": [name_fields(name) for name in finding.affects],
        "related": [
            {"file": place.file, "line": place.span.line, "column": place.span.column, "label": place.label}
            for place in finding.related
        ],
        "fixable": bool(finding.edits),
        "fingerprint": finding.fingerprint,
    }


def _option_fields(option: QueueOption) -> Fields:
    return {
        "localQueue": option.local_queue,
        "namespace": option.namespace,
        "clusterQueue": option.cluster_queue,
        "flavors": list(option.flavors),
        "largest": [{"podSet": each.pod_set, "count": each.most} for each in option.largest],
    }


def explained_fields(each: Explained) -> Fields:
    return name_fields(each.object) | {
        "file": each.file,
        "line": each.line,
        "context": each.context or None,
        "outcome": each.outcome,
        "queued": bool(each.queued),
        "queueOptions": None if each.queue_options is None else [*map(_option_fields, each.queue_options)],
        "localQueue": each.local_queue and each.local_queue.name,
        "clusterQueue": each.cluster_queue,
        "schedulerQueue": each.scheduler_queue,
        "podSets": [
            {
                "name": pod_set.name,
                "count": pod_set.size,
                "flavors": pod_set.flavors,
                "resourceUsage": pod_set.resource_usage,
                "borrows": pod_set.borrows,
            }
            for pod_set in each.pod_sets
        ],
        "reasons": [brief_fields(finding) for finding in each.reasons],
        "remarks": [brief_fields(finding) for finding in each.remarks],
        "notJudged": [{"reason": gap.reason, "help": gap.help} for gap in each.gaps],
        "steps": [{"gate": step.gate, "text": step.text, "depth": step.depth} for step in each.steps],
    }
