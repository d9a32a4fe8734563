"""Small repositories, each with its faults marked `# expect: error` or `# expect: warning`.

A file `args` holds the arguments of the command. There must be no other error, and no other warning
unless an error is marked or there is a file `warnings-allowed`.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import needs_programs_for, run

PROJECTS = Path(__file__).with_name("projects")


def with_its_programs(project):
    return pytest.param(project, id=project.name, marks=needs_programs_for(project.rglob("*")))


def marked(project, severity):
    return {
        (path.relative_to(project).as_posix(), number)
        for path in project.rglob("*")
        if path.is_file()
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if re.search(f"# expect: {severity}", line)
    }


@pytest.mark.parametrize("project", [with_its_programs(each) for each in sorted(PROJECTS.iterdir())])
def test_findings_are_on_the_marked_lines(project, tmp_path):
    root = shutil.copytree(project, tmp_path / "project")
    (root / ".git").mkdir()
    arguments = (root / "args").read_text().split() if (root / "args").exists() else []
    result = run("check", "--format=json", *arguments, folder=root)
    findings = json.loads(result.stdout)["findings"]
    errors, warnings = marked(project, "error"), marked(project, "warning")
    assert sorted((each["file"], each["line"]) for each in findings if each["severity"] == "error") == sorted(errors)
    assert result.exit_code == bool(errors)
    warned = {(each["file"], each["line"]) for each in findings if each["severity"] == "warning"}
    assert warned >= warnings if errors or (root / "warnings-allowed").exists() else warned == warnings
