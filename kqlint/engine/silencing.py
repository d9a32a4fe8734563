"""Applies the ignore comments of a run, across all its clusters, and finds those that silenced nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kqlint.engine.survey import Survey
from kqlint.engine.tally import Tally
from kqlint.rules.findings import Finding, finding_of

if TYPE_CHECKING:
    from kqlint.rules.ignores import Ignore


class IgnoreComments:
    def __init__(self) -> None:
        self.silenced: list[Finding] = []
        self._asked: set[Ignore] = set()
        self._used: set[Ignore] = set()

    def apply(self, tally: Tally, survey: Survey) -> list[Finding]:
        """The findings that no comment silences."""
        project = survey.project
        judged = tally.files | {path for build in project.builds for path in build.inputs}
        reported = judged & survey.scope.focus
        wanted = reported | {path for each in tally.findings for path in (each.place.path, each.object_start[0])}
        files = [file for file in (*project.files, *project.inputs) if file.path in wanted and b"kqlint:" in file.raw]
        if not files:
            return tally.findings
        from kqlint.rules.ignores import read_ignores

        by_file = {file.path: [*read_ignores(file.path, file.raw.decode("utf-8-sig", "replace"))] for file in files}
        self._asked.update(ignore for path in reported for ignore in by_file.get(path, ()))
        kept = []
        for finding in tally.findings:
            nearby = (*by_file.get(finding.place.path, ()), *by_file.get(finding.object_start[0], ()))
            silencing = [ignore for ignore in nearby if ignore.silences(finding)]
            self._used.update(silencing)
            (self.silenced if silencing else kept).append(finding)
        return kept

    def idle(self) -> list[Finding]:
        if not self._asked:
            return []
        from kqlint.rules.ignores import idle_ignore

        return [finding_of(idle_ignore(ignore)) for ignore in self._asked - self._used]
