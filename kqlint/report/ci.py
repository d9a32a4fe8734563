"""What the formats for CI systems share: paths from the repository's root, and the worst findings first."""

import os
from collections.abc import Callable

from kqlint.engine.check_report import Report
from kqlint.findings.finding import Finding
from kqlint.kube.severity import SEVERITIES
from kqlint.sources.files.listing import nearest_with
from kqlint.sources.files.provider import DISK, STDIN


def repository_paths(report: Report) -> Callable[[str], str]:
    """A review page knows a file by its path in the repository, wherever kqlint was started."""
    root = nearest_with(".git", report.root, DISK) or os.getcwd()
    return lambda path: path if path == STDIN else os.path.relpath(path, root).replace(os.sep, "/")


def worst_first(report: Report) -> list[Finding]:
    return sorted(report.findings, key=lambda finding: SEVERITIES.index(finding.severity))
