"""The last lines of a run: the targets, what was checked, and what was not."""

from collections.abc import Iterator, Sequence

from kqlint.engine.check_report import NotJudged, Report
from kqlint.engine.session import TargetUsed
from kqlint.kube.severity import SEVERITIES
from kqlint.kube.target import show_version
from kqlint.kube.versions import unsupported_pair
from kqlint.report.style import Paint
from kqlint.text.words import listed, plural

_MOST_GAPS = 12


def target_lines(targets: Sequence[TargetUsed], paint: Paint) -> Iterator[str]:
    clusters: dict[str, list[str]] = {}
    for used in targets:
        kueue = f"Kueue {used.target.kueue_release} ({used.kueue_source})"
        kubernetes = f"Kubernetes {show_version(used.target.kubernetes)} ({used.kubernetes_source})"
        clusters.setdefault(f"{kueue}, {kubernetes}", []).append(used.cluster or "the other files")
    for versions, names in clusters.items():
        yield paint(f"Target for {listed(names)}: {versions}" if len(clusters) > 1 else f"Target: {versions}")
    for warning in dict.fromkeys(unsupported_pair(used.target) for used in targets):
        if warning:
            yield f"{paint('warning', 'warning')}: {paint(warning)}"


def summary_lines(report: Report, paint: Paint) -> Iterator[str]:
    yield from target_lines(report.targets, paint)
    yield _totals(report, paint)
    yield from not_judged_lines(report.not_judged, paint)


def not_judged_lines(not_judged: Sequence[NotJudged], paint: Paint) -> Iterator[str]:
    if not_judged:
        yield paint("Not judged:", "bold")
    shown = not_judged[:_MOST_GAPS]
    for help in dict.fromkeys(gap.help for gap in shown):
        yield from (f"{gap.times:>5}  {paint(gap.reason)}" for gap in shown if gap.help == help)
        if help:
            yield f"       {paint(f'-> {help}', 'dim')}"
    if rest := len(not_judged) - len(shown):
        yield f"       and {plural(rest, 'other reason')}, which `--format json` lists"


def _totals(report: Report, paint: Paint) -> str:
    counts = [(severity, len(report.with_severity(severity))) for severity in SEVERITIES]
    found = [paint(plural(count, severity), severity) for severity, count in counts if count]
    hidden = [(report.ignored, "ignored by a comment"), (report.baselined, "in the baseline")]
    aside = ", ".join(f"{count} {why}" for count, why in hidden if count)
    result = (", ".join(found) or paint("no findings", "good")) + (f" ({aside})" if aside else "")
    if not report.objects and any(finding.affects for finding in report.findings):
        return f"Checked the objects that depend on these files: {result}"
    if not report.objects:
        return f"Checked nothing, as there is no Kubernetes object here{f': {result}' if found or aside else ''}"
    checked = f"{plural(report.objects - report.passed_over, 'object')} ({plural(report.workloads, 'workload')})"
    others = f", and passed over {report.passed_over} of other kinds," if report.passed_over else ""
    return f"Checked {checked}{others} in {plural(report.files, 'file')}: {result}"
