"""What `check` gives, as plain data."""

from typing import NamedTuple

from kqlint.engine.session import TargetUsed
from kqlint.findings.finding import Finding
from kqlint.kube.reasons import Severity


class NotJudged(NamedTuple):
    reason: str
    help: str
    times: int


class Report(NamedTuple):
    """`root` is the project's folder, and `baselines` the files that its config names.

    Of the `objects`, those that were `passed_over` are of kinds that have no part in running a job.
    """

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
    passed_over: int = 0

    def with_severity(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == severity]
