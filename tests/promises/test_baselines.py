"""A baseline that 0.1.0 wrote keeps silencing the same faults, however their findings are moved or reworded.

That release wrote everything in `baselines/`, with `check --write-baseline`. Never write it again.
"""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, needs_programs_for, run, write_files

BASELINES = Path(__file__).with_name("baselines")
# The Bad example of each rule page of that release, then some charts and policies: each with its baseline.
EXAMPLES = yaml.load((BASELINES / "rule-examples.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
# Faults that the first release did not find, by file and rule.
FOUND_SINCE = {("ray-start-params.yaml", "reference-not-found")}
RECORDED = ("--closed-world", "--kueue-version=0.19", "--kubernetes-version=1.36")


def reported_again(folder, baseline, *arguments):
    """The errors, and the findings of a rule that the baseline holds for that file."""
    (folder / ".git").mkdir(exist_ok=True)
    accepted = {(entry["rule"], entry["file"]) for entry in json.loads(baseline.read_text())["findings"]}
    result = run("check", "--format=json", f"--baseline={baseline}", *arguments, folder=folder)
    assert result.exit_code in (0, 1), result.stderr
    return [
        f"{each['file']}:{each['line']}: {each['rule']}: {each['message']}"
        for each in json.loads(result.stdout)["findings"]
        if (each["severity"] == "error" and (each["file"], each["rule"]) not in FOUND_SINCE)
        or any((each["rule"], place["file"]) in accepted for place in (each, *each["related"]))
    ]


@pytest.mark.parametrize(
    "rule", [pytest.param(rule, marks=needs_programs_for(example["files"])) for rule, example in EXAMPLES.items()]
)
def test_the_example_of_each_rule_stays_silenced(rule, tmp_path):
    example, baseline = EXAMPLES[rule], tmp_path / "baseline.json"
    baseline.write_text(example["baseline"])
    write_files(tmp_path / "project", {name: text.encode() for name, text in example["files"].items()})
    assert reported_again(tmp_path / "project", baseline, ".", *example["options"]) == []


def layout(baseline):
    project = ROOT / "tests" / "layouts" / "projects" / baseline.stem
    return pytest.param(project, baseline, id=baseline.stem, marks=needs_programs_for(project.rglob("*")))


@pytest.mark.parametrize(("project", "baseline"), [layout(each) for each in sorted(BASELINES.glob("layouts/*.json"))])
def test_overlays_charts_and_clusters_stay_silenced(project, baseline, tmp_path):
    root = shutil.copytree(project, tmp_path / "project")
    arguments = (root / "args").read_text().split() if (root / "args").exists() else []
    assert reported_again(root, baseline, *arguments) == []


@pytest.mark.parametrize("baseline", sorted(BASELINES.glob("cases/*.json")), ids=lambda path: path.stem)
def test_recorded_cases_stay_silenced(baseline, tmp_path):
    root = shutil.copytree(ROOT / "tests" / "cases" / baseline.stem, tmp_path / "project")
    files = sorted({entry["file"] for entry in json.loads(baseline.read_text())["findings"]})
    assert [line for file in files for line in reported_again(root, baseline, file, *RECORDED)] == []
