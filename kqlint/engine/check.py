"""`check`: the findings of a run, less those that the project has silenced."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple, cast

from kqlint.engine.results import Results, judge_parts
from kqlint.engine.session import ClusterSession, Session, TargetUsed, weight
from kqlint.engine.silencing import IgnoreComments
from kqlint.engine.workers import Progress, in_parallel
from kqlint.findings.finding import Finding, finding_of
from kqlint.findings.fingerprints import with_fingerprints
from kqlint.findings.merging import merged
from kqlint.findings.rules import require_rules
from kqlint.kube.reasons import Severity
from kqlint.sources.config.settings import Config
from kqlint.sources.options import Options


class NotJudged(NamedTuple):
    reason: str
    help: str
    times: int


class Report(NamedTuple):
    """`root` is the project's folder, and `baselines` the files that its config names."""

    findings: tuple[Finding, ...]
    not_judged: tuple[NotJudged, ...]
    targets: tuple[TargetUsed, ...]
    root: str
    files: int
    objects: int
    workloads: int
    ignored: int = 0
    baselined: int = 0
    baselines: tuple[str, ...] = ()

    def with_severity(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == severity]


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
    total = Results()
    comments = IgnoreComments()
    scopes, targets = [], []
    for cluster in session.clusters():
        results = _judge_cluster(cluster, progress)
        results.findings = _configured(comments.apply(results, cluster), cluster.scope.config)
        total.add(results)
        scopes.append(cluster.scope)
        targets.append(cluster.target_used)
    root = scopes[0].root if scopes else os.getcwd()
    findings = merged([*total.findings, *(_configured(comments.idle(), scopes[-1].config) if scopes else ())])
    findings = [each for each in findings if (not select or each.rule in select) and each.rule not in ignore]
    gaps = (NotJudged(gap.reason, gap.help, times) for gap, times in total.gaps.items() if times)
    return Report(
        tuple(with_fingerprints(findings, root)),
        tuple(sorted(gaps, key=lambda gap: (-gap.times, gap.reason))),
        tuple(targets),
        root,
        len(total.files),
        total.objects,
        total.workloads,
        len(merged(comments.silenced)),
        baselines=tuple(dict.fromkeys(scope.config.baseline for scope in scopes if scope.config.baseline)),
    )


def without_baselined(report: Report, baseline: str | None = None) -> Report:
    """Less the findings in `baseline`, or else in the config's."""
    paths = [baseline] if baseline else report.baselines
    if not paths:
        return report
    from kqlint.findings.baseline import read_baseline

    accepted = {entry["fingerprint"] for path in paths for entry in read_baseline(path)}
    fresh = tuple(finding for finding in report.findings if finding.fingerprint not in accepted)
    return report._replace(findings=fresh, baselined=len(report.findings) - len(fresh))


def _judge_cluster(cluster: ClusterSession, progress: Progress | None) -> Results:
    parts = cluster.affected_parts()
    results = judge_parts(cluster, (), cluster.project.notes)
    results.findings += map(finding_of, cluster.broken_policies())
    for each in in_parallel(partial(judge_parts, cluster), parts, [weight(part) for part in parts], progress):
        results.add(each)
    return results


def _configured(findings: Iterable[Finding], config: Config) -> list[Finding]:
    """With the severities that the config's `rules` set."""
    return [
        finding._replace(severity=cast(Severity, severity)) if severity else finding
        for finding in findings
        if (severity := config.rules.get(finding.rule)) != "off"
    ]
