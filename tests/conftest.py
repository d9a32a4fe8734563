import os
import subprocess
from uuid import uuid4

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI has every outside program, so a skip there is a test that was lost."""
    report = yield
    if report.skipped and os.environ.get("KQLINT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped, and KQLINT_NO_SKIPS is set: {report.longrepr[2]}"
    return report


@pytest.fixture
def started(monkeypatch):
    """The name of each program that the test starts, other than git."""
    names = []

    class Recorded(subprocess.Popen):
        def __init__(self, command, *arguments, **keywords):
            if os.path.basename(command[0]) != "git":
                names.append(os.path.basename(command[0]))
            super().__init__(command, *arguments, **keywords)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return names


@pytest.fixture(autouse=True, scope="session")
def not_the_users_cache(tmp_path_factory):
    """For the fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KQLINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("KQLINT_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "caches" / uuid4().hex))
