"""Beside each case is what a real control plane and a real Kueue did with its objects."""

from pathlib import Path

import pytest

from tools.agreement import compare

CASES = sorted(Path(__file__).parent.glob("*/*.yaml"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_every_verdict_is_the_clusters(case):
    assert compare(case).disagreements == []


def test_a_verdict_that_differs_is_noticed(tmp_path):
    case = Path(__file__).parent / "basics" / "one-gpu-quota.yaml"
    (tmp_path / "case.yaml").write_text(case.read_text())
    (tmp_path / "case.json").write_text(case.with_suffix(".json").read_text().replace("unadmittable", "rejected", 1))
    [disagreement] = compare(tmp_path / "case.yaml").disagreements
    assert "is rejected; kqlint says unadmittable" in disagreement
