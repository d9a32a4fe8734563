"""Applies the ignore comments of a run, across all its clusters, and finds those that silenced nothing."""

from __future__ import annotations

from collections.abc import Iterable

from kqlint.engine.cluster import ClusterSession
from kqlint.findings.finding import Finding, finding_of
from kqlint.findings.ignores import Ignore, idle_ignore, read_ignores
from kqlint.sources.config.settings import Config
from kqlint.sources.files.listing import is_within


class IgnoreComments:
    def __init__(self) -> None:
        self.silenced: list[Finding] = []
        self._asked: set[Ignore] = set()
        self._used: set[Ignore] = set()
        self._unmade: set[str] = set()
        self._clusters: dict[str, Config] = {}
        self._clusters_run: set[str] = set()
        self._applied_files: dict[str, frozenset[str]] = {}

    def apply(self, findings: list[Finding], judged_files: Iterable[str], cluster: ClusterSession) -> list[Finding]:
        """The findings that no comment silences."""
        project = cluster.project
        self._note_coverage(cluster)
        judged = {*judged_files, *(path for build in project.builds for path in build.inputs)}
        reported = judged & cluster.scope.focus
        wanted = reported | {path for each in findings for path in (each.place.path, each.object_start[0])}
        files = [file for file in (*project.files, *project.inputs) if file.path in wanted and file.has(b"kqlint:")]
        if not files:
            return findings
        by_file = {file.path: [*read_ignores(file.path, file.raw.decode("utf-8-sig", "replace"))] for file in files}
        self._asked.update(ignore for path in reported for ignore in by_file.get(path, ()))
        kept: list[Finding] = []
        for finding in findings:
            nearby = (*by_file.get(finding.place.path, ()), *by_file.get(finding.object_start[0], ()))
            silencing = [ignore for ignore in nearby if ignore.silences(finding)]
            self._used.update(silencing)
            (self.silenced if silencing else kept).append(finding)
        return kept

    def idle(self) -> list[Finding]:
        if not self._asked:
            return []
        faults = ((ignore.file, idle_ignore(ignore)) for ignore in self._asked - self._used)
        return [finding_of(fault) for file, fault in faults if fault.rule != "unused-ignore" or self._saw_all_of(file)]

    def _note_coverage(self, cluster: ClusterSession) -> None:
        self._unmade.update(path for build in cluster.project.builds if not build.made for path in build.inputs)
        self._clusters_run.add(cluster.scope.cluster)
        self._clusters |= cluster.scope.config.clusters
        self._applied_files |= {each.name: each.files for each in cluster.scope.all_assembled if each.name}

    def _saw_all_of(self, file: str) -> bool:
        """A comment may be needed in a build or a cluster that this run left out."""
        if any(file in files for name, files in self._applied_files.items() if name not in self._clusters_run):
            return False
        left_out = (config for name, config in self._clusters.items() if name not in self._clusters_run)
        return file not in self._unmade and not any(is_within(file, path) for each in left_out for path in each.paths)
