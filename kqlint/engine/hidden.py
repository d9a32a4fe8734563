"""A silenced error must not silence what lies behind it: such findings are shown, and the object is counted."""

from collections.abc import Set
from itertools import chain

from kqlint.engine.check_report import FindingKey, NotJudged, Report, key_of

_SILENCED = "an object or file has an error that is silenced, so the checks after that one were made only in part"
_HELP = "mend that error, and check again"


def with_hidden_findings(report: Report, still_hiding: Set[FindingKey] = frozenset()) -> Report:
    """Shows each hidden finding whose errors are no longer reported, unless one of them is `still_hiding`."""
    # An error that the config makes milder no longer fails the run, so it counts as silenced too.
    milder = {key_of(finding) for finding in report.findings if finding.severity != "error"}
    reported = {key_of(finding) for finding in report.findings} - milder.intersection(chain(*report.stopped_by))
    silenced = sum(reported.isdisjoint(errors) for errors in report.stopped_by)
    gaps = [gap for gap in report.not_judged if gap.reason != _SILENCED]
    if silenced:
        gaps.append(NotJudged(_SILENCED, _HELP, silenced))
    findings, hidden = list(report.findings), []
    hiding = reported | still_hiding
    for each in sorted(report.hidden, key=lambda each: min(map(len, each.behind))):
        if any(map(hiding.isdisjoint, each.behind)):
            findings.append(each.finding)
            hiding.add(key_of(each.finding))
        else:
            hidden.append(each)
    return report._replace(
        findings=tuple(sorted(findings, key=lambda finding: (finding.place.path, finding.place.span))),
        not_judged=tuple(sorted(gaps, key=lambda gap: (-gap.times, gap.reason))),
        hidden=tuple(hidden),
    )
