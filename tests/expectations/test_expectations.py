"""Runs `check` on every small repository below this folder, and compares it with a stated expectation.

A fault is a folder with an `EXPECT` file. A project is a `repo/` that must be quiet and wholly judged, beside
`mistakes/*.patch`, each of which starts like an `EXPECT` file:

    Expect: error | N errors | warning | no error | quiet     "warning" means at least a warning
    Args: more arguments for `check`                          optional
    Before: a shell command, run in the copy first            optional; the folder's bin/ is first on PATH
    Says: a regular expression                                optional; must match a finding or a gap
    A sentence on what the cluster does.

A finding, or one of its related places, must be in a document marked `# expect:`, or in a file that the patch changes.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, needs, needs_programs_for, run

HERE = Path(__file__).parent


def case(path, files):
    marks = [needs("git", "sh"), needs_programs_for(files.rglob("*"))]
    return pytest.param(path, id=path.relative_to(HERE).as_posix(), marks=marks)


FAULTS = [case(path.parent, path.parent) for path in sorted(HERE.rglob("EXPECT"))]
PROJECTS = [case(path.parent, path.parent) for path in sorted(HERE.rglob("mistakes"))]
MISTAKES = [case(path, path.parent.parent) for path in sorted(HERE.rglob("mistakes/*.patch"))]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    def copy(source):
        root = shutil.copytree(source, tmp_path / "repo")
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
        monkeypatch.setenv("PATH", os.pathsep.join([str(root / "bin"), os.environ["PATH"]]))
        return root

    return copy


def headers(text):
    return dict(re.findall(r"(?m)^(Expect|Args|Before|Says): (.*)$", text.split("\ndiff ")[0]))


def printed(root, *arguments):
    result = run(*arguments, "--format=json", folder=root)
    assert result.exit_code in (0, 1), result.stderr
    return json.loads(result.stdout)


def run_shell(root, command):
    script = f'kqlint() {{ {shlex.quote(sys.executable)} -m kqlint "$@"; }}; {command}'
    subprocess.run(["sh", "-c", script], cwd=root, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)


def places(finding):
    return [(place["file"], place["line"]) for place in (finding, *finding["related"])]


def document_at(root, file, line):
    path = root / file
    lines = path.read_text(errors="replace").splitlines()[:line] if path.is_file() else []
    return file, sum(text.startswith("---") for text in lines)


def marked_documents(root):
    return {
        document_at(root, path.relative_to(root).as_posix(), number)
        for path in root.rglob("*")
        if path.is_file() and ".git" not in path.parts
        for number, text in enumerate(path.read_text(errors="replace").splitlines(), 1)
        if "# expect:" in text
    }


def assert_as_expected(wanted, report, is_on_cause):
    expect = wanted["Expect"]
    severities = ("error", "warning") if expect in ("quiet", "warning") else ("error",)
    findings = [each for each in report["findings"] if each["severity"] in severities]
    if expect in ("quiet", "no error"):
        assert [each["message"] for each in findings] == []
    else:
        assert len(findings) >= (int(expect.split()[0]) if expect[0].isdigit() else 1)
        assert any(map(is_on_cause, findings)), [places(each) for each in findings]
    assert re.search(wanted.get("Says", ""), json.dumps([report["findings"], report["notJudged"]]), re.IGNORECASE)


@pytest.mark.parametrize("folder", FAULTS)
def test_a_fault_gets_the_expected_verdict(folder, checkout):
    root, wanted = checkout(folder), headers((folder / "EXPECT").read_text())
    marked = marked_documents(root)
    if "Before" in wanted:
        run_shell(root, wanted["Before"])

    def is_on_cause(finding):
        return not marked or any(document_at(root, *place) in marked for place in places(finding))

    assert_as_expected(wanted, printed(root, "check", *shlex.split(wanted.get("Args", ""))), is_on_cause)


@pytest.mark.parametrize("project", PROJECTS)
def test_a_working_project_is_quiet_and_wholly_judged(project, checkout):
    root = checkout(project / "repo")
    assert [each["message"] for each in printed(root, "check")["findings"] if each["severity"] != "note"] == []
    assert [each["name"] for each in printed(root, "explain")["objects"] if each["outcome"] == "unknown"] == []


@pytest.mark.parametrize("patch", MISTAKES)
def test_a_mistake_is_found_in_the_file_that_it_changes(patch, checkout):
    root, text = checkout(patch.parent.parent / "repo"), patch.read_text()
    changed = set(re.findall(r"(?m)^\+\+\+ b/(\S+)", text))
    before = {(each["rule"], each["message"]) for each in printed(root, "check")["findings"]}
    subprocess.run(["git", "apply", patch], cwd=root, check=True)
    report = printed(root, "check")
    report["findings"] = [each for each in report["findings"] if (each["rule"], each["message"]) not in before]
    assert_as_expected(headers(text), report, lambda finding: any(file in changed for file, _ in places(finding)))
