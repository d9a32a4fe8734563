"""Where the cache lives, what it may hold, and that nothing which befalls it changes a result."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.builds import write_builds
from benchmarks.repository import CHANGED_JOB, Shape, write_repository
from kqlint.cache import store
from kqlint.cache.store import Store, cache_folder
from tests.support import ROOT, needs, run, write_files

PASSWORD = "hunter2-hunter2"
SECRET = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: Login}}\nstringData: {{password: {PASSWORD}}}\n"
QUEUE = "apiVersion: kueue.x-k8s.io/v1beta2\nkind: ResourceFlavor\nmetadata: {name: a}\n"


@pytest.fixture
def project(tmp_path):
    write_repository(tmp_path, Shape(20, teams=2))
    job = tmp_path / CHANGED_JOB
    job.write_text(job.read_text().replace("command:", "comand:"))
    return tmp_path


def in_terraform(name, text):
    return f'resource "kubectl_manifest" "{name}" {{\n  yaml_body = <<EOT\n{text}EOT\n}}\n'


def entries():
    return [path for path in Path(cache_folder()).rglob("*") if path.is_file()]


def printed(project, *arguments, **keywords):
    result = run("check", *arguments, folder=project, **keywords)
    return result.exit_code, result.stdout, result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
@pytest.mark.parametrize(("variable", "folder"), [("{home}/xdg", "xdg"), ("relative", ".cache"), ("", ".cache")])
def test_it_lives_in_the_users_cache_folder_and_never_in_the_project(project, tmp_path_factory, variable, folder):
    home, before = tmp_path_factory.mktemp("home"), set(project.rglob("*"))
    printed(project, env={"KQLINT_CACHE_DIR": None, "HOME": str(home), "XDG_CACHE_HOME": variable.format(home=home)})
    assert (home / folder / "kqlint").stat().st_mode & 0o777 == 0o700
    assert set(project.rglob("*")) == before


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[: len(old) // 2], lambda old: old.replace(b"comand", b"cOmand")]
)
def test_a_damaged_cache_changes_no_result(project, damage):
    cold = printed(project)
    assert any(b"comand" in path.read_bytes() for path in entries())
    for path in entries():
        path.write_bytes(damage(path.read_bytes()))
    assert printed(project) == cold


def test_a_cache_that_cannot_be_written_changes_no_result(project):
    assert printed(project, env={"KQLINT_CACHE_DIR": str(project / CHANGED_JOB)}) == printed(project, "--no-cache")


def test_a_full_disk_changes_no_result_and_leaves_no_draft(project, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", fail)
    assert printed(project) == printed(project, "--no-cache")
    assert entries() == []


def test_runs_at_the_same_time_agree(project):
    command = [sys.executable, "-m", "kqlint", "check"]
    processes = [subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert {process.communicate()[0] for process in processes} == {printed(project, "--no-cache")[1]}
    assert printed(project) == printed(project, "--no-cache")


def test_it_keeps_to_its_size_by_removing_only_its_own_oldest_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 160_000)
    others = [tmp_path / shard / "notes.txt" for shard in "0123456789abcdef"]
    write_files(tmp_path, dict.fromkeys(others, "mine"))
    kept = Store(str(tmp_path))
    for number in range(400):
        kept.put(number, bytes(2000))
    for path in tmp_path.rglob("*"):
        os.utime(path, (1, 1))
    assert kept.get(0) == bytes(2000)
    kept.trim()
    assert 100_000 < sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= 160_000
    assert kept.get(0) == bytes(2000)
    assert all(path.exists() for path in others)


def test_an_entry_that_is_not_plain_data_is_not_read(tmp_path):
    kept = Store(str(tmp_path))
    kept.put("path", Path("a"))
    kept.put("store", pickle.loads(pickle.dumps(kept)))
    assert (kept.get("path"), kept.get("store")) == (None, None)


@needs("kustomize", "helm")
@pytest.mark.parametrize(
    "files",
    [
        {"secret.yaml": SECRET.replace("stringData", "data"), "flavor.yaml": QUEUE},
        {"all.yaml": f"{SECRET}---\n{QUEUE}", "kustomization.yaml": "resources: [all.yaml]\n"},
        {
            "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
            "values.yaml": f"password: {PASSWORD}\n",
            "templates/all.yaml": f"{SECRET.replace(PASSWORD, '{{ .Values.password }}')}---\n{QUEUE}",
        },
        {
            "all.yaml": f"{SECRET}---\n{QUEUE}",
            "kustomization.yaml": """\
                resources: [all.yaml]
                replacements:
                  - source: {kind: Secret, fieldPath: stringData.password}
                    targets:
                      - select: {kind: ResourceFlavor}
                        fieldPaths: [metadata.annotations.login]
                        options: {create: true}
                """,
        },
        {"main.tf": "".join(map(in_terraform, "ab", (SECRET, QUEUE)))},
        {"broken.yaml": SECRET.replace("}\n", "\n"), "flavor.yaml": QUEUE},
    ],
)
def test_it_holds_no_secrets_data(tmp_path, files):
    write_files(tmp_path, {".kqlint.yaml": "version: 1\n", "other.yaml": QUEUE.replace("name: a", "name: b"), **files})
    assert printed(tmp_path) == printed(tmp_path) == printed(tmp_path, "--no-cache")
    assert entries()
    assert not [path for path in entries() if PASSWORD.encode() in path.read_bytes()]


@needs("kustomize")
def test_another_version_of_a_program_builds_again(tmp_path, tmp_path_factory, started):
    write_builds(tmp_path, overlays=3, charts=0)
    shim = tmp_path_factory.mktemp("bin") / "kustomize"
    shim.write_text(f'#!/bin/sh\n[ "$1" = version ] && echo "$VERSION" || exec {shutil.which("kustomize")} "$@"\n')
    shim.chmod(0o755)
    counts = []
    for version in ("5.7", "5.7", "5.8"):
        started.clear()
        printed(tmp_path, env={"PATH": f"{shim.parent}{os.pathsep}{os.environ['PATH']}", "VERSION": version})
        counts.append(len(started))
    assert counts == [4, 1, 4]


def test_a_change_to_kqlint_itself_starts_anew(project, tmp_path_factory):
    copy = tmp_path_factory.mktemp("kqlint")
    for folder in ("kqlint", "rules", "schemas"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))

    def check():
        command, environment = [sys.executable, "-B", "-m", "kqlint", "check"], os.environ | {"PYTHONPATH": str(copy)}
        return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True).stdout

    assert "did you mean" in check()
    for path in (copy / "kqlint").rglob("*.py"):
        path.write_text(path.read_text().replace("did you mean", "DID YOU MEAN"))
    assert "DID YOU MEAN" in check()
