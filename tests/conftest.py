import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI has every outside program, so a skip there is a test that was lost."""
    report = yield
    if report.skipped and os.environ.get("KQLINT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped, and KQLINT_NO_SKIPS is set: {report.longrepr[2]}"
    return report
