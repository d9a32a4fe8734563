"""The quick proofs that nothing is wrong give what the full reasoning gives."""

from pathlib import Path

import pytest

from kqlint.engine.check import run_check
from tools.agreement import RECORDED

SHORT_CUTS = (
    "kqlint.cluster.pipeline.flavor_fallback.runs_on_every_flavor",
    "kqlint.cluster.scheduler.schedule.has_ample_room",
    "kqlint.cluster.kueue.admission.namespaces.selects",
    "kqlint.cluster.apiserver.validation.resources.are_plainly_fine",
)
FOLDERS = sorted(each for each in Path(__file__).parent.iterdir() if any(each.glob("*.yaml")))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_findings_are_the_same_without_them(folder, monkeypatch):
    def findings():
        return [run_check(RECORDED._replace(paths=(str(case),))).findings for case in sorted(folder.glob("*.yaml"))]

    quick = findings()
    for name in SHORT_CUTS:
        monkeypatch.setattr(name, lambda *_: False)
    assert any(quick)
    assert findings() == quick
