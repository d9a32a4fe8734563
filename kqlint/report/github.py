"""`check` under GitHub Actions: the usual text, then workflow commands that put findings on their lines."""

from collections.abc import Callable, Iterator

from kqlint.engine.check_report import Report
from kqlint.findings.finding import Finding
from kqlint.kube.severity import SEVERITIES
from kqlint.report.ci import repository_paths
from kqlint.report.excerpts import footnotes
from kqlint.report.style import Paint, printable
from kqlint.report.text import render_text
from kqlint.sources.files.provider import STDIN
from kqlint.text.words import plural

# GitHub shows this many annotations of each level for a step, and drops the rest without a word.
_MOST_SHOWN = 10
_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render_github(report: Report, paint: Paint) -> str:
    return render_text(report, paint) + "".join(f"{line}\n" for line in _annotations(report))


def _annotations(report: Report) -> Iterator[str]:
    in_repository = repository_paths(report)
    for severity in SEVERITIES:
        findings = sorted(report.with_severity(severity), key=lambda finding: -len(finding.affects))
        shown = findings if len(findings) <= _MOST_SHOWN else findings[: _MOST_SHOWN - 1]
        for finding in shown:
            yield _command(severity, _properties(finding, in_repository), _lines(finding, in_repository))
        if rest := len(findings) - len(shown):
            total = f"{plural(len(findings), severity)} in all; the other {rest} are in this step's log"
            yield _command(severity, {"title": "kqlint"}, [total])


def _properties(finding: Finding, in_repository: Callable[[str], str]) -> dict[str, object]:
    properties: dict[str, object] = {"title": f"kqlint {finding.rule}"}
    path, span = finding.place.path, finding.place.span
    if path != STDIN:
        properties |= {"file": in_repository(path), "line": span.line, "endLine": span.end_line}
        properties |= {"col": span.column, "endColumn": span.end_column} if span.line == span.end_line else {}
    return properties


def _lines(finding: Finding, in_repository: Callable[[str], str]) -> list[str]:
    related = [f"{in_repository(each.path)}:{each.span.line}: {each.label}" for each in finding.related if each.label]
    return [finding.message, *related, *footnotes(finding), *([f"help: {finding.help}"] if finding.help else [])]


def _command(severity: str, properties: dict[str, object], lines: list[str]) -> str:
    written = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    message = "\n".join(map(printable, lines))
    return f"::{_LEVELS[severity]} {printable(written)}::{message.translate(_IN_MESSAGE)}"
