"""`check` as SARIF 2.1.0, within what GitHub's code scanning reads."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

import kqlint
from kqlint.bundled import rule_ids
from kqlint.engine.check_report import Report
from kqlint.findings.finding import Finding, Place
from kqlint.findings.rules import Rule, read_rule
from kqlint.report.ci import repository_paths, worst_first
from kqlint.report.excerpts import footnotes
from kqlint.report.json_text import as_json
from kqlint.report.line_hashes import line_hashes
from kqlint.report.style import Paint, printable
from kqlint.sources.files.provider import DISK
from kqlint.text.problems import Unreadable
from kqlint.text.values import Fields
from kqlint.text.words import plural

# GitHub refuses a file with more.
MOST_RESULTS = 25_000
_LONGEST_DESCRIPTION = 1024
# In a message, brackets make links and braces make arguments.
_AS_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render_sarif(report: Report, paint: Paint) -> str:
    in_repository = repository_paths(report)
    findings = worst_first(report)[:MOST_RESULTS]
    rules = [read_rule(rule) for rule in sorted({finding.rule for finding in findings}.intersection(rule_ids()))]
    notices = [f"Not judged, {plural(gap.times, 'time')}: {gap.reason}" for gap in report.not_judged]
    if left_out := len(report.findings) - len(findings):
        notices.append(f"Left out: the mildest {left_out} of {len(report.findings)} findings")
    notifications = [{"level": "note", "message": {"text": _text(notice)}} for notice in notices]
    hashes = _line_hashes(findings)
    run = {
        "tool": {"driver": {"name": "kqlint", "version": kqlint.__version__, "rules": [*map(_rule, rules)]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, in_repository, hashes.get((each.place.path, each.line))) for each in findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return as_json(log)


def _line_hashes(findings: list[Finding]) -> dict[tuple[str, int], str]:
    """By file and line. Stdin and folders have none."""
    lines: dict[str, set[int]] = {}
    for finding in findings:
        lines.setdefault(finding.place.path, set()).add(finding.line)
    hashes: dict[tuple[str, int], str] = {}
    for path in filter(DISK.is_file, lines):
        with suppress(OSError, Unreadable):
            hashes |= {(path, line): each for line, each in line_hashes(DISK.read(path), lines[path]).items()}
    return hashes


def _text(text: str) -> str:
    return printable(text).translate(_AS_TEXT)


def _rule(rule: Rule) -> Fields:
    effect = re.search(r"(?ms)^## What happens\n(.+?)^## ", rule.page)
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(effect[1].split())[:_LONGEST_DESCRIPTION] if effect else rule.summary},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, in_repository: Callable[[str], str], line_hash: str | None) -> Fields:
    related = list(enumerate(finding.related, 1))
    lines = [
        _text(finding.message),
        # GitHub shows a related location only where the message links to it.
        *(f"[{_text(place.label or 'see also')}]({number})" for number, place in related),
        *map(_text, footnotes(finding)),
        *([_text(f"help: {finding.help}")] if finding.help else []),
    ]
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": "\n".join(lines)},
        "locations": [_location(finding.place, in_repository)],
        "relatedLocations": [{"id": number, **_location(place, in_repository)} for number, place in related],
        "partialFingerprints": {
            "primaryLocationLineHash": line_hash or finding.fingerprint,
            "kqlint/v1": finding.fingerprint,
        },
    }


def _location(place: Place, in_repository: Callable[[str], str]) -> Fields:
    line, column, end_line, end_column = place.span
    physical = {
        "artifactLocation": {"uri": quote(os.fsencode(in_repository(place.path))), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    }
    return {"physicalLocation": physical} | ({"message": {"text": _text(place.label)}} if place.label else {})
