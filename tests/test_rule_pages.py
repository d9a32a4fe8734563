import json
import re
import shlex
import shutil

import pytest

from kqlint.bundled import rule_ids
from kqlint.rules.registry import read_rule
from tests.support import ROOT, run, write_files

MARK = "# <- here"


def section(page, heading):
    found = re.search(rf"(?ms)^## {heading}\n(.*?)(?=^## |\Z)", page)
    return found[1] if found else ""


def example_files(page, heading):
    files = {}
    for name, text in re.findall(
        r'(?ms)^```\w+(?: title="(.+?)")?\n(.*?)^```$', section(page, "Given") + section(page, heading)
    ):
        name = name or "example.yaml"
        files[name] = f"{files[name]}---\n{text}" if name in files else text
    return files


def findings_for(rule, heading, folder):
    files = example_files(rule.page, heading)
    for name, program in (("kustomization.yaml", "kustomize"), ("Chart.yaml", "helm")):
        if any(path.endswith(name) for path in files) and not shutil.which(program):
            pytest.skip(f"needs {program} on PATH")
    write_files(folder, {name: text.replace("<NUL>", "\0").encode() for name, text in files.items()})
    options = re.search(r"(?m)^- Options: `(.+)`", rule.page)
    result = run("check", ".", "--format", "json", *shlex.split(options[1] if options else ""), folder=folder)
    assert result.exit_code in (0, 1), result.stderr
    return files, json.loads(result.stdout)["findings"]


@pytest.mark.parametrize("rule_id", rule_ids())
def test_page_has_the_fixed_shape(rule_id):
    rule = read_rule(rule_id)
    assert rule.page.startswith(f"# {rule_id}\n\n")
    assert rule.severity in ("error", "warning", "note")
    assert rule.gate in ("apply", "admit", "create pods", "schedule", "none")
    headings = [each for each in re.findall(r"(?m)^## (.+)$", rule.page) if each != "Given"]
    assert headings == ["What happens", "Why", "Bad", "Good"]


@pytest.mark.parametrize("rule_id", rule_ids())
def test_bad_example_gets_the_finding_on_the_marked_line(rule_id, tmp_path):
    rule = read_rule(rule_id)
    files, findings = findings_for(rule, "Bad", tmp_path)
    marked = {
        (name, number, rule.severity)
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if line.endswith(MARK)
    }
    assert marked
    assert {(each["file"], each["line"], each["severity"]) for each in findings if each["rule"] == rule_id} == marked


@pytest.mark.parametrize("rule_id", rule_ids())
def test_good_example_is_clean(rule_id, tmp_path):
    files, findings = findings_for(read_rule(rule_id), "Good", tmp_path)
    assert files
    assert [each["message"] for each in findings if each["rule"] == rule_id or each["severity"] == "error"] == []


def test_every_page_belongs_to_a_rule_in_the_source():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "kqlint").rglob("*.py"))
    assert [rule_id for rule_id in rule_ids() if f'"{rule_id}"' not in source] == []
