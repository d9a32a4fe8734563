"""Advice that can be followed as it is written, and what `explain` must show."""

import re

import pytest
import yaml

from kqlint.findings.rules import read_rule
from tests.rule_examples import example_files
from tests.support import ROOT, check_project, run


def findings_of(rule, folder, *changes):
    """For the bad example of a rule's page, with some text replaced."""
    files = example_files(read_rule(rule).page, "Bad")
    for old, new in changes:
        assert any(old in text for text in files.values())
        files = {name: text.replace(old, new) for name, text in files.items()}
    return [each for each in check_project(folder, files)["findings"] if each["rule"] == rule]


def test_a_suggested_toleration_has_its_value_as_a_string(tmp_path):
    (finding,) = findings_of("flavor-taint-not-tolerated", tmp_path, ("key: spot,", "key: spot, value: 'true',"))
    assert yaml.safe_load(re.search("{.*}", finding["help"])[0]) == {"key": "spot", "value": "true"}


def test_a_suggested_node_selector_has_its_values_as_strings(tmp_path):
    (finding,) = findings_of("stranded-on-fallback-flavor", tmp_path, ("accelerator: a100", "accelerator: '100'"))
    assert yaml.safe_load(re.search("`(.*)`", finding["help"])[1]) == {"nodeSelector": {"accelerator": "100"}}


def test_a_flavor_with_no_nodes_is_mended_in_the_flavor_though_a_later_one_would_do(tmp_path):
    files = example_files(read_rule("stranded-on-fallback-flavor").page, "Bad")
    files["example.yaml"] = files["example.yaml"].replace("accelerator: a100", "accelerator: a10").replace("16", "4")
    (finding,) = check_project(tmp_path, files)["findings"]
    assert (finding["rule"], finding["help"]) == ("flavor-matches-no-node", "did you mean accelerator=a100?")


@pytest.mark.parametrize(
    "line",
    [
        "pod set main: 3 pods, each charged 4 nvidia.com/gpu, 8 cpu and 64Gi memory",
        "flavor cpu has no quota for nvidia.com/gpu",
        "flavor a100 has the quota",
        "needs 12 nvidia.com/gpu, and borrows 4; the queue has 8 of its own, 4 more to borrow from cohort labs",
        "the largest parallelism that would be admitted is 3",
        "pool a100 (4 nodes): room for 1 pod each",
        "12 nodes: ruled out by accelerator=a100",
    ],
)
def test_explain_shows_pod_sets_flavors_quota_nodes_and_headroom(line):
    assert (
        f"{line}\n"
        in run("explain", "examples/jobs/finetune.yaml", "--config", "examples/.kqlint.yaml", folder=ROOT).stdout
    )
