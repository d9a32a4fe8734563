"""What `check` gives, as plain data."""

from typing import NamedTuple

from kqlint.engine.session import TargetUsed
from kqlint.findings.finding import Finding
from kqlint.kube.severity import Severity
from kqlint.text.values import Span

# The same for findings that are merged into one.
FindingKey = tuple[str, str, Span]


def key_of(finding: Finding) -> FindingKey:
    return finding.rule, finding.place.path, finding.place.span


class HiddenFinding(NamedTuple):
    """One that is shown only if all the errors of one of the sets in `behind` are silenced."""

    finding: Finding
    behind: tuple[frozenset[FindingKey], ...]


class NotJudged(NamedTuple):
    reason: str
    help: str
    times: int


class Report(NamedTuple):
    """`root` is the project's folder, and `baselines` the files that its config names.

    Of the `objects`, those that were `passed_over` are of kinds that have no part in running a job.
    `stopped_by` has the errors of each object or file that has any, silenced or not.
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
    stopped_by: tuple[frozenset[FindingKey], ...] = ()
    hidden: tuple[HiddenFinding, ...] = ()

    def with_severity(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == severity]
