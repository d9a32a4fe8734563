"""The work of `check`: judges each cluster, and gathers what is not silenced into a Report."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import cast

from kqlint.cache.run import current_cache
from kqlint.engine.check_report import FindingKey, HiddenFinding, NotJudged, Report, key_of
from kqlint.engine.cluster import ClusterSession, clusters
from kqlint.engine.hidden import with_hidden_findings
from kqlint.engine.incremental import work_on_parts
from kqlint.engine.results import Results, judge_parts, reported_findings, results_of_notes, total
from kqlint.engine.secrets import may_quote_secret
from kqlint.engine.silencing import IgnoreComments
from kqlint.engine.workers import Progress
from kqlint.findings.finding import Finding, Place
from kqlint.findings.fingerprints import with_fingerprints
from kqlint.findings.merging import merged
from kqlint.kube.kinds import GROUP_OF, KUEUE_GROUP
from kqlint.kube.severity import Severity
from kqlint.sources.config.settings import Config
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.options import Options


def make_report(options: Options, select: Sequence[str], ignore: Sequence[str], progress: Progress | None) -> Report:
    if select or ignore:
        options = options._replace(silences=True)
    return report_on(clusters(options), options, select, ignore, progress)


def report_on(
    judged: Iterable[ClusterSession],
    options: Options,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    progress: Progress | None = None,
) -> Report:
    comments = IgnoreComments()
    findings: list[Finding] = []
    hidden: list[Finding] = []
    by_cluster, scopes, targets = [], [], []
    for cluster in judged:
        results = _judge_cluster(cluster, progress)
        found = [_with_kueue_pin(each, cluster) for each in reported_findings(results, cluster.scope.focus)]
        findings += _configured(comments.apply(found, results.files, cluster), cluster.scope.config)
        if results.hidden:
            found = reported_findings(Results(tuple(each for each, _ in results.hidden)), cluster.scope.focus)
            hidden += _configured(comments.apply(found, (), cluster, counted=False), cluster.scope.config)
        by_cluster.append(results)
        scopes.append(cluster.scope)
        targets.append(cluster.target_used)
    if scopes:
        findings += _configured(comments.idle(), scopes[-1].config)
    findings, hidden = (_selected(merged(each), select, ignore) for each in (findings, hidden))
    taken = set(map(key_of, findings))
    hidden = [each for each in hidden if key_of(each) not in taken]
    cache = current_cache()
    if cache is not None and may_quote_secret([*findings, *hidden], options):
        cache.is_repeatable = False
    root = scopes[0].root if scopes else os.getcwd()
    results = total(by_cluster)
    gaps = (NotJudged(gap.reason, gap.help, times) for gap, times in Counter(results.gaps).items())
    behind: dict[FindingKey, list[frozenset[FindingKey]]] = defaultdict(list)
    for occurrence, errors in results.hidden:
        behind[key_of(occurrence.finding)].append(errors)
    named = with_fingerprints([*findings, *hidden], root)
    report = Report(
        tuple(named[: len(findings)]),
        tuple(sorted(gaps, key=lambda gap: (-gap.times, gap.reason))),
        tuple(targets),
        root,
        len(set(results.files)),
        results.objects,
        results.workloads,
        len(merged(comments.silenced)),
        passed_over=results.passed_over,
        stopped_by=results.stopped_by,
        hidden=tuple(HiddenFinding(each, tuple(behind[key_of(each)])) for each in named[len(findings) :]),
        baselines=tuple(dict.fromkeys(scope.config.baseline for scope in scopes if scope.config.baseline)),
    )
    return with_hidden_findings(report)


def _selected(findings: list[Finding], select: Sequence[str], ignore: Sequence[str]) -> list[Finding]:
    return [each for each in findings if (not select or each.rule in select) and each.rule not in ignore]


def _judge_cluster(cluster: ClusterSession, progress: Progress | None) -> Results:
    parts = cluster.affected_parts()
    of_parts = work_on_parts(cluster, "check", judge_parts, parts, progress)
    with_objects = (part for part, results in zip(parts, of_parts, strict=True) if results.objects)
    files = Results(files=tuple(part.path for part in with_objects if isinstance(part, SourceFile)))
    of_policies = results_of_notes(cluster.broken_policies(), asked=True)
    of_project = results_of_notes(cluster.project.notes)
    if cluster.scope.assembled:
        occurrences = (each._replace(context=cluster.scope.cluster) for each in of_project.occurrences)
        of_project = of_project._replace(occurrences=tuple(occurrences))
    return total([of_project, of_policies, files, *of_parts])


def _with_kueue_pin(finding: Finding, cluster: ClusterSession) -> Finding:
    """An API version that Kueue does not serve may be mended where the cluster installs Kueue."""
    pin = cluster.scope.kueue_pin if finding.rule == "api-not-served" else None
    if pin is None or finding.object is None or cluster.target_used.target.kueue != pin.version[:2]:
        return finding
    if not GROUP_OF.get(finding.object.kind, "").endswith(KUEUE_GROUP):
        return finding
    place = Place(pin.path, pin.span, "the release of Kueue that is installed", pin.source)
    return finding._replace(related=(*finding.related, place))


def _configured(findings: Iterable[Finding], config: Config) -> list[Finding]:
    """With the severities that the config's `rules` set."""
    return [
        finding._replace(severity=cast(Severity, severity)) if severity else finding
        for finding in findings
        if (severity := config.rules.get(finding.rule)) != "off"
    ]
