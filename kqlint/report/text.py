"""`check` for people: with excerpts, or one line a finding."""

from kqlint.engine.check_report import Report
from kqlint.findings.finding import Finding
from kqlint.report.excerpts import finding_lines
from kqlint.report.style import Paint
from kqlint.report.summary import summary_lines


def render_text(report: Report, paint: Paint) -> str:
    lines = [line for finding in report.findings for line in (*finding_lines(finding, paint), "")]
    return "\n".join([*lines, *summary_lines(report, paint), ""])


def render_concise(report: Report, paint: Paint) -> str:
    return "\n".join([*(concise_line(each, paint) for each in report.findings), *summary_lines(report, paint), ""])


def concise_line(finding: Finding, paint: Paint) -> str:
    place = paint(f"{finding.file}:{finding.line}:{finding.column}:", "bold")
    return f"{place} {paint(f'{finding.severity}[{finding.rule}]', finding.severity)}: {paint(finding.message)}"
