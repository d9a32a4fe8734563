"""The package as users get it: a wheel, a git URL and pre-commit. Dependencies come from this environment."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.support import ROOT, needs, write_files

pytestmark = needs("git")

SHIPPED = ("kqlint", "schemas", "rules", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
QUEUES = """\
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shared}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: training, namespace: research}
spec: {clusterQueue: shared}
"""
JOB = """\
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: research
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "python:3.13", resources: {requests: {cpu: 4}}}]
"""


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("GIT", "PIP_", "FORCE_"))}
    environment = inherited | {
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one as "build isolation: off"
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PRE_COMMIT_HOME": str(home),
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
    }

    def run(*command, folder, status=0):
        done = subprocess.run(command, cwd=folder, env=environment, text=True, capture_output=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="module")
def repository(tmp_path_factory, shell):
    folder = tmp_path_factory.mktemp("kqlint")
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    for command in (("init",), ("add", "."), ("commit", "-m", "Release"), ("tag", "v1")):
        shell("git", *command, folder=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_checks_the_examples(source, repository, shell, tmp_path):
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        shell(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", folder=repository)
        (package,) = (tmp_path / "dist").iterdir()
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    shell(
        programs / "python",
        "-m",
        "pip",
        "install",
        "--no-compile",
        "--force-reinstall",
        "--no-deps",
        package,
        folder=tmp_path,
    )
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    where = shell(programs / "python", "-c", "import kqlint; print(kqlint.__file__)", folder=tmp_path)
    assert where.startswith(str(tmp_path / "env"))
    output = shell(programs / "kqlint", "check", "examples", "--format", "concise", folder=tmp_path, status=1)
    assert "examples/jobs/train.yaml:23:13: error[quota-exceeded]" in output
    assert "## Why" in shell(programs / "kqlint", "rules", "quota-exceeded", folder=tmp_path)


@pytest.fixture
def commit(repository, shell, tmp_path):
    """Commits files to a scratch repository that has one of the hooks."""
    shell("git", "init", folder=tmp_path)

    def commit(hook, files, status):
        config = f"repos:\n- {{repo: '{repository}', rev: v1, hooks: [{{id: {hook}}}]}}\n"
        write_files(tmp_path, files | {".pre-commit-config.yaml": config})
        shell(sys.executable, "-m", "pre_commit", "install", folder=tmp_path)
        shell("git", "add", "-A", folder=tmp_path)
        return shell("git", "commit", "-m", "Change", folder=tmp_path, status=status)

    return commit


@pytest.mark.parametrize("hook", ["kqlint", "kqlint-files"])
def test_hook_refuses_a_misspelt_queue_and_takes_the_mended_one(hook, commit):
    output = commit(hook, {"queues/all.yaml": QUEUES, "jobs/train.yaml": JOB.replace("training", "trainnig")}, 1)
    assert "error[local-queue-not-found]" in output
    assert "jobs/train.yaml:6:12" in output
    assert "Passed" in commit(hook, {"jobs/train.yaml": JOB}, 0)


def test_project_hook_refuses_a_shrunk_queue_and_shows_warnings(commit):
    old = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ResourceFlavor\nmetadata: {name: old}\n"
    assert "warning[deprecated-api]" in commit("kqlint", {"q.yaml": QUEUES, "job.yaml": JOB, "old.yaml": old}, 0)
    assert "error[quota-exceeded]" in commit("kqlint", {"q.yaml": QUEUES.replace("Quota: 8", "Quota: 2")}, 1)


def test_files_hook_passes_a_batch_with_no_kubernetes_object(commit):
    assert "Passed" in commit("kqlint-files", {".github/workflows/ci.yml": "on: push\n", "values.yaml": "a: 1\n"}, 0)


def test_migrate_hook_rewrites_the_file_and_then_passes(commit, tmp_path):
    assert "files were modified" in commit("kqlint-migrate", {"q.yaml": QUEUES.replace("v1beta2", "v1beta1")}, 1)
    assert (tmp_path / "q.yaml").read_text() == QUEUES
    assert "Passed" in commit("kqlint-migrate", {}, 0)
