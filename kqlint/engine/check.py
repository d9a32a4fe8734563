"""`check`: the findings of a run, less those that the project has silenced."""

from __future__ import annotations

from collections.abc import Sequence

from kqlint.engine.check_report import Report, key_of
from kqlint.engine.hidden import with_hidden_findings
from kqlint.engine.last_run import unless_unchanged
from kqlint.engine.session import Session
from kqlint.engine.workers import Progress
from kqlint.findings.rules import require_rules
from kqlint.sources.options import Options


def run_check(
    options: Options, select: Sequence[str] = (), ignore: Sequence[str] = (), progress: Progress | None = None
) -> Report:
    return check_session(Session(options), select, ignore, progress)


def check_session(
    session: Session, select: Sequence[str] = (), ignore: Sequence[str] = (), progress: Progress | None = None
) -> Report:
    """No baseline is applied yet: see `without_baselined`."""
    if select or ignore:
        require_rules([*select, *ignore])

    def run() -> Report:
        # A run that finds nothing changed loads neither the readers nor the gates.
        from kqlint.engine.judging import make_report

        return make_report(options, select, ignore, progress)

    with session.run() as options:
        return unless_unchanged(run, options, "check", tuple(select), tuple(ignore))


def without_baselined(report: Report, baseline: str | None = None) -> Report:
    """Less the findings in `baseline`, or else in the config's."""
    paths = [baseline] if baseline else report.baselines
    if not paths:
        return report

    from kqlint.findings.baseline import WITH_LATER_FAULTS, accepted_by, read_baseline

    entries = [entry for path in paths for entry in read_baseline(path)]
    findings = [*report.findings, *(each.finding for each in report.hidden)]
    accepted = accepted_by(entries, findings, report.root)
    fresh = tuple(finding for finding in report.findings if finding.fingerprint not in accepted)
    # A baseline of kqlint 0.1.0 could not take in the faults behind its errors, so those stay hidden.
    seen_past = {entry["fingerprint"] for entry in entries if entry.get(WITH_LATER_FAULTS)}
    still_hiding = {key_of(each) for each in report.findings if each.fingerprint not in seen_past}
    hidden = tuple(each for each in report.hidden if each.finding.fingerprint not in accepted)
    remaining = report._replace(findings=fresh, hidden=hidden, baselined=len(report.findings) - len(fresh))
    return with_hidden_findings(remaining, still_hiding)
