import ast
import json
import os
import re
import shlex
import shutil

import pytest

from kqlint.bundled import rule_ids
from kqlint.findings.rules import read_rule
from tests.rule_examples import example_files
from tests.support import ROOT, run, write_files

MARK = "# <- here"
RULE_HOLDERS = ("rule", "_RULE", "_IDS")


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


def assert_as_recorded(rule_id, findings):
    """Holds the whole wording. After a deliberate change, run with KQLINT_UPDATE_SNAPSHOTS=1 and read the diff."""
    lines = [line for each in findings for line in (each["message"], *each["details"], f"help: {each['help']}")]
    said, snapshot = "\n".join(lines) + "\n", ROOT / "tests" / "messages" / f"{rule_id}.txt"
    if os.environ.get("KQLINT_UPDATE_SNAPSHOTS"):
        snapshot.write_text(said, encoding="utf-8")
    assert said == snapshot.read_text(encoding="utf-8")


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
    assert_as_recorded(rule_id, [each for each in findings if each["rule"] == rule_id])


@pytest.mark.parametrize("rule_id", rule_ids())
def test_good_example_is_clean(rule_id, tmp_path):
    files, findings = findings_for(read_rule(rule_id), "Good", tmp_path)
    assert files
    assert [each["message"] for each in findings if each["rule"] == rule_id or each["severity"] == "error"] == []


def emitted_rule_ids():
    """Each kebab-case string that is given to a parameter named `rule`, or kept where the gates keep rule ids."""
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "kqlint").rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    positions = {}
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names = [each.arg for each in node.args.args if each.arg != "self"]
        elif isinstance(node, ast.ClassDef):
            names = [each.target.id for each in node.body if isinstance(each, ast.AnnAssign)]
        else:
            continue
        if "rule" in names:
            positions.setdefault(node.name, set()).add(names.index("rule"))
    holders = []
    for node in nodes:
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            holders += [each for index, each in enumerate(node.args) if index in positions.get(name, ())]
            holders += [each.value for each in node.keywords if each.arg == "rule"]
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).strip("(").split(",")[0] in RULE_HOLDERS:
            holders.append(node.value)
        elif isinstance(node, ast.FunctionDef) and node.name == "_remedy":
            holders += [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
    constants = (each.value for holder in holders for each in ast.walk(holder) if isinstance(each, ast.Constant))
    return {each for each in constants if isinstance(each, str) and re.fullmatch(r"[a-z]+(-[a-z]+)+", each)}


def test_the_rules_in_the_source_are_exactly_those_with_a_page():
    assert emitted_rule_ids() == set(rule_ids())
