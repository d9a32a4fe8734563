"""Applies the ignore comments of a run, across all its clusters, and finds those that silenced nothing."""

from __future__ import annotations

from collections.abc import Iterable

from kqlint.engine.cluster import ClusterSession
from kqlint.findings.finding import Finding
from kqlint.findings.ignores import FileIgnores, idle_ignore
from kqlint.findings.locating import finding_of
from kqlint.sources.config.settings import Config
from kqlint.sources.files.listing import is_within


class IgnoreComments:
    def __init__(self) -> None:
        self.silenced: list[Finding] = []
        self._files: dict[str, FileIgnores] = {}
        self._reported: set[str] = set()
        self._unmade: set[str] = set()
        self._clusters: dict[str, Config] = {}
        self._clusters_run: set[str] = set()
        self._applied_files: dict[str, frozenset[str]] = {}

    def apply(
        self, findings: list[Finding], judged_files: Iterable[str], cluster: ClusterSession, counted: bool = True
    ) -> list[Finding]:
        """The findings that no comment silences. If they are `counted`, the others are added to `silenced`."""
        project = cluster.project
        self._note_coverage(cluster)
        judged = {*judged_files, *(path for build in project.builds for path in build.inputs)}
        reported = judged & cluster.scope.focus
        wanted = reported | {path for each in findings for path in (each.place.path, each.object_start[0])}
        self._reported |= reported
        for file in (*project.files, *project.inputs):
            if file.path in wanted and file.path not in self._files and file.has(b"kqlint:"):
                self._files[file.path] = FileIgnores(file.path, file.raw.decode("utf-8-sig", "replace"))
        kept: list[Finding] = []
        for finding in findings:
            own_files = {finding.place.path, finding.object_start[0]} & self._files.keys()
            silencing = [path for path in own_files if self._files[path].silences(finding)]
            if not silencing:
                kept.append(finding)
            elif counted:
                self.silenced.append(finding)
        return kept

    def idle(self) -> list[Finding]:
        unused = (ignore for path in self._reported & self._files.keys() for ignore in self._files[path].unused())
        faults = ((ignore.file, idle_ignore(ignore)) for ignore in unused)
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
