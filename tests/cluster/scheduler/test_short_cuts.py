"""The scheduler's short cuts give what placing every pod on every candidate node gives."""

from pathlib import Path

import pytest

from kqlint.engine.check import run_check
from tools.agreement import RECORDED

CASES = sorted((Path(__file__).parents[2] / "cases" / "scheduling").glob("*.yaml"))
LONG_WAYS = {
    "kqlint.model.nodes.NodePools.candidates": lambda node_pools, _labels: range(len(node_pools.pools)),
    "kqlint.cluster.scheduler.pod_counts.contested_pods": lambda _needs, _rules, sizes: sizes,
}


def findings():
    return [run_check(RECORDED._replace(paths=(str(case),))).findings for case in CASES]


@pytest.mark.parametrize("short_cut", LONG_WAYS)
def test_findings_are_the_same_without_it(short_cut, monkeypatch):
    quick = findings()
    monkeypatch.setattr(short_cut, LONG_WAYS[short_cut])
    assert any(quick)
    assert findings() == quick
