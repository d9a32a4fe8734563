"""`check` as a GitLab Code Quality report."""

from kqlint.engine.check_report import Report
from kqlint.report.ci import repository_paths, worst_first
from kqlint.report.json_text import as_json
from kqlint.report.style import Paint, printable

_SEVERITIES = {"error": "critical", "warning": "minor", "note": "info"}


def render_gitlab(report: Report, paint: Paint) -> str:
    in_repository = repository_paths(report)
    issues = [
        {
            # GitLab shows the description alone, so it carries the rule and the help.
            "description": printable(f"{each.rule}: {each.message}" + (f". Help: {each.help}" if each.help else "")),
            "check_name": each.rule,
            "fingerprint": each.fingerprint,
            "severity": _SEVERITIES[each.severity],
            "location": {
                "path": in_repository(each.place.path),
                "lines": {"begin": each.line, "end": each.place.span.end_line},
            },
        }
        for each in worst_first(report)
    ]
    return as_json(issues)
