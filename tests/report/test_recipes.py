"""Runs the action's steps and the recipes of docs/ci.md. Installing needs a registry: set KQLINT_TEST_INSTALL=1."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml
from sarif_pydantic import Sarif

from tests.engine.diff.repositories import commit, from_examples, git, halve_the_a100_quota
from tests.engine.map.projects import job, queues
from tests.support import ROOT, needs, write_files

pytestmark = needs("bash", "git")
installs = pytest.mark.skipif(not os.environ.get("KQLINT_TEST_INSTALL"), reason="needs KQLINT_TEST_INSTALL=1")

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
INSTALL, RUN = ACTION["runs"]["steps"]
RECIPES = dict(re.findall(r'(?ms)^```\w+ title="(.+?)"\n(.*?)^```$', (ROOT / "docs" / "ci.md").read_text()))
WORKFLOW = ".github/workflows/kqlint.yml"
PROGRAMS = Path(sys.executable).parent


def bash(script, folder, *flags, programs=PROGRAMS, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("GIT", "FORCE_COLOR"))}
    environment = kept | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"} | variables
    return subprocess.run(
        ["bash", "-e", *flags, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )


def run_action(workspace, temp, inputs, install=False):
    """As the runner does. Gives the step's result and the job summary."""
    values = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs

    def filled(text):
        return re.sub(r"\$\{\{ inputs\.([\w-]+) \}\}", lambda found: values[found[1]], text)

    write_files(temp, {"summary": ""})
    runner = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(temp / "summary"), "RUNNER_TEMP": str(temp)}
    if install:
        done = bash(INSTALL["run"], workspace, GITHUB_ACTION_PATH=str(ROOT), **runner)
        assert done.returncode == 0, done.stderr
    elif not (temp / "kqlint").exists():
        (temp / "kqlint").symlink_to(PROGRAMS.parent)
    variables = {name: filled(value) for name, value in RUN["env"].items()}
    done = bash(RUN["run"], workspace / filled(RUN["working-directory"]), "-o", "pipefail", **runner, **variables)
    return done, (temp / "summary").read_text()


@pytest.mark.parametrize("install", [False, pytest.param(True, marks=installs)])
def test_the_github_recipe_annotates_a_pull_request_and_fills_the_summary(tmp_path, install):
    first, _, step = yaml.safe_load(RECIPES[WORKFLOW])["jobs"]["kqlint"]["steps"]
    origin = from_examples(tmp_path / "origin")
    halve_the_a100_quota(origin)
    git(tmp_path, "clone", f"--depth={first['with']['fetch-depth']}", commit(origin).as_uri(), "workspace")
    inputs = {name: str(value).lower() if value is True else value for name, value in step["with"].items()}
    done, summary = run_action(tmp_path / "workspace", tmp_path / "temp", inputs, install)
    assert done.returncode == 1, done.stderr
    assert "::error title=kqlint quota-exceeded,file=jobs/finetune.yaml,line=23," in done.stdout
    assert "Job research/finetune" in summary and "\n\n```mermaid\n" in summary
    assert len(Sarif.model_validate_json((tmp_path / "workspace" / "kqlint.sarif").read_text()).runs[0].results) == 3


def test_the_action_hands_its_inputs_over_as_text(tmp_path):
    name = "-a b $(touch made) `touch made` *.yaml"
    files = {"in here/queues.yaml": queues(), f"in here/{name}": job(), "in here/large.yaml": job("large", 9)}
    workspace = commit(tmp_path / "workspace", files)
    inputs = {"paths": f"{name}\n\n", "options": "--kueue-version=0.18\n", "working-directory": "in here"}
    done, summary = run_action(workspace, tmp_path / "temp", inputs)
    assert done.returncode == 0, done.stderr
    assert "Kueue 0.18" in done.stdout and "Checked 1 object " in done.stdout and summary == ""
    assert list(tmp_path.rglob("made")) == []
    assert [step["name"] for step in (INSTALL, RUN) if "${{" in step["run"]] == []


def test_the_action_ends_with_the_worst_status(tmp_path):
    workspace = commit(tmp_path / "workspace", {"queues.yaml": queues(), "job.yaml": job(gpus=9)})
    done, summary = run_action(workspace, tmp_path / "temp", {"diff": "HEAD^1", "map": "true"})
    assert done.returncode == 2 and "git knows no revision HEAD^1" in done.stderr
    assert "```mermaid" in summary


@needs("actionlint")
def test_actionlint_accepts_the_action_its_steps_and_the_recipe(tmp_path):
    # actionlint reads the steps of workflows only, so the action's are given to it as one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    steps = {
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"a": {"runs-on": "ubuntu-latest", "steps": [INSTALL, RUN]}},
    }
    files = {WORKFLOW: RECIPES[WORKFLOW], ".github/workflows/steps.yml": yaml.safe_dump(steps)}
    commit(tmp_path, files | {".kqlint-action/action.yml": (ROOT / "action.yml").read_bytes()})
    done = bash("actionlint", tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    write_files(tmp_path, {WORKFLOW: RECIPES[WORKFLOW].replace("sarif-file", "sarif")})
    assert 'input "sarif" is not defined' in bash("actionlint", tmp_path).stdout


def test_the_docs_list_every_input():
    listed = re.findall(r"(?m)^\| `([\w-]+)` \|", (ROOT / "docs" / "ci.md").read_text().split("## GitLab")[0])
    assert listed == list(ACTION["inputs"])


@pytest.mark.parametrize("install", [False, pytest.param(True, marks=installs)])
def test_the_gitlab_recipe_fails_and_leaves_both_reports(tmp_path, install):
    recipe = yaml.safe_load(RECIPES[".gitlab-ci.yml"])["kqlint"]
    workspace, lines, programs = from_examples(tmp_path / "workspace"), recipe["script"], PROGRAMS
    if install:
        subprocess.run([sys.executable, "-m", "venv", tmp_path / "image"], check=True)
        lines, programs = recipe["before_script"] + lines, tmp_path / "image" / "bin"
    done = bash("\n".join(lines), workspace, programs=programs, KQLINT_REPOSITORY=ROOT.as_uri())
    assert done.returncode == 1 and "error[quota-exceeded]" in done.stdout, done.stderr
    reports = recipe["artifacts"]["reports"]
    issues = json.loads((workspace / reports["codequality"]).read_text())
    assert [each["location"]["path"] for each in issues] == ["jobs/evaluate.yaml", "jobs/train.yaml"]
    assert JUnitXml.fromfile(str(workspace / reports["junit"])).failures == 2


@needs("kustomize")
def test_the_pipeline_recipe_judges_the_build_and_fails_with_it(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "base")

    def status(*jobs):
        resources = ["queues/flavors.yaml", "queues/research.yaml", "queues/vision.yaml", *jobs]
        write_files(tmp_path, {"base/kustomization.yaml": json.dumps({"resources": resources})})
        write_files(tmp_path, {"overlays/prod/kustomization.yaml": "resources: [../../base]"})
        done = bash(RECIPES["pipeline"], tmp_path)
        return done.returncode, re.findall(r"error\[(.+?)\].*\n *--> (.+?):", done.stdout)

    assert status("jobs/finetune.yaml") == (0, [])
    assert status("jobs/train.yaml") == (1, [("quota-exceeded", "<stdin>")])
    assert status("jobs/missing.yaml") == (1, [])
