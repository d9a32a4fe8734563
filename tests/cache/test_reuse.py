"""A warm run does again only the work that an edit concerns."""

import re
import subprocess
import sys
from collections import Counter

import pytest

import kqlint
from benchmarks.builds import write_builds
from benchmarks.flux import write_flux
from benchmarks.repository import CHANGED_JOB, Shape, write_repository
from kqlint.resolve.resolver import Resolver
from kqlint.sources.infra import render
from tests.cache.editing import commit
from tests.support import inside, needs, run, write_files


@pytest.fixture
def judged(monkeypatch):
    """The objects that the test has judged."""
    manifests, verdicts = [], Resolver.verdicts
    monkeypatch.setattr(Resolver, "verdicts", lambda self, some: manifests.extend(some) or verdicts(self, some))
    return manifests


@pytest.fixture
def project(tmp_path, judged):
    write_repository(tmp_path, Shape(60, teams=3))
    run("check", folder=tmp_path)
    assert len(judged) >= 60
    judged.clear()
    return tmp_path


def edit(file, pattern, replacement):
    file.write_text(re.sub(pattern, replacement, file.read_text(), count=1))


def test_with_no_edit_nothing_is_judged_and_the_engine_is_not_even_loaded(project):
    script = "import sys\nfrom kqlint.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    first, second = (
        subprocess.run([sys.executable, "-c", script, "check"], cwd=project, capture_output=True, text=True).stdout
        for _ in range(2)
    )
    assert first.splitlines()[:-1] == second.splitlines()[:-1]
    assert "Checked " in second
    assert {"kqlint.resolve.resolver", "kqlint.kube.manifest"}.isdisjoint(second.split())


def test_after_a_job_is_edited_only_that_job_is_judged(project, judged):
    edit(project / CHANGED_JOB, "command:", "comand:")
    assert f"{CHANGED_JOB}:" in run("check", folder=project).stdout
    assert {each.origin.file for each in judged} == {str(project / CHANGED_JOB)}


def test_after_a_quota_is_edited_other_teams_jobs_within_their_own_quota_are_not_judged(project, judged):
    edit(project / "teams/team-001/queues.yaml", "nominalQuota: 96", "nominalQuota: 97")
    run("check", folder=project)
    jobs = [each.namespace for each in judged if each.kind == "Job"]
    assert set(jobs) == {"team-001"}


def test_a_name_that_was_missing_is_found_once_it_is_added(project):
    edit(project / CHANGED_JOB, r"queue-name: \w+", "queue-name: urgent")
    assert "there is no LocalQueue urgent" in run("check", folder=project).stdout
    queue = """\
        apiVersion: kueue.x-k8s.io/v1beta2
        kind: LocalQueue
        metadata: {name: urgent, namespace: team-000}
        spec: {clusterQueue: team-000}
        """
    write_files(project, {"urgent.yaml": queue})
    assert "there is no LocalQueue urgent" not in run("check", folder=project).stdout


def test_a_job_that_borrows_is_judged_again_when_the_lenders_quota_shrinks(project):
    edit(project / CHANGED_JOB, r"parallelism: \d+\n  completions: \d+", "parallelism: 20\n  completions: 20")
    edit(project / CHANGED_JOB, r"(?s)resources:.*?limits:\n( {12}.*?\n)+", "resources: {requests: {cpu: 10}}\n")
    assert f"{CHANGED_JOB}:" not in run("check", folder=project).stdout
    queues = project / "teams/team-002/queues.yaml"
    queues.write_text(queues.read_text().replace("nominalQuota: 96\n", "nominalQuota: 0\n"))
    findings = run("check", "--format=concise", folder=project).stdout.splitlines()
    assert ["quota-exceeded" in line for line in findings if line.startswith(CHANGED_JOB)] == [True]


def test_no_cache_judges_everything_and_writes_nothing(project, judged, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unused")
    run("check", "--no-cache", folder=project)
    run("check", "--no-cache", folder=project, env={"KQLINT_CACHE_DIR": str(folder)})
    assert len(judged) >= 120
    assert list(folder.iterdir()) == []


def test_the_python_api_sees_the_files_as_they_are_now(project):
    with inside(project):
        before = len(kqlint.check()["findings"])
        edit(project / CHANGED_JOB, "command:", "comand:")
        assert len(kqlint.check()["findings"]) == before + 1


@needs("kustomize", "helm")
def test_only_the_overlay_that_was_edited_is_built_again(tmp_path, started):
    write_builds(tmp_path, overlays=3, charts=0)
    run("check", folder=tmp_path)
    # One of them asks for the version.
    assert started == ["kustomize"] * 4
    edit(tmp_path / "services/s0/dev/patch.yaml", "stage: dev", "stage: test")
    run("check", folder=tmp_path)
    assert started == ["kustomize"] * 6


@needs("kustomize")
def test_an_overlay_with_a_secret_is_not_built_again_after_another_file_is_edited(project, started):
    files = {
        "overlay/kustomization.yaml": "resources: [all.yaml]\n",
        "overlay/all.yaml": """\
            {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}
            ---
            {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: spare}}
            """,
    }
    write_files(project, files)
    run("check", folder=project)
    assert started == ["kustomize"] * 2
    edit(project / CHANGED_JOB, "command:", "comand:")
    warm = run("check", folder=project).stdout
    assert started == ["kustomize"] * 3
    assert warm == run("check", "--no-cache", folder=project).stdout


@needs("kustomize", "helm")
def test_terraform_is_evaluated_again_only_after_it_is_edited(tmp_path, monkeypatch):
    write_flux(tmp_path, clusters=1, teams=2)
    times, evaluate = [], render.read_terraform
    monkeypatch.setattr(render, "read_terraform", lambda *arguments: times.append(1) or evaluate(*arguments))
    counts = []
    for pattern in ("*.yaml", "*.yaml", "*.tf"):
        edit(max(tmp_path.rglob(pattern)), "$", "\n# edited")
        run("check", folder=tmp_path)
        counts.append(len(times))
    assert counts == [1, 1, 2]


@pytest.mark.parametrize("command", ["explain", "map"])
def test_explain_and_map_judge_only_the_job_that_was_edited(project, judged, command):
    run(command, folder=project)
    judged.clear()
    edit(project / CHANGED_JOB, "command:", "comand:")
    assert "rejected" in run(command, "--format=json", folder=project).stdout
    assert [each.origin.file for each in judged if each.kind == "Job"] == [str(project / CHANGED_JOB)]


@needs("git")
def test_diff_judges_a_job_that_is_the_same_on_both_sides_once(project, judged):
    commit(project)
    edit(project / CHANGED_JOB, "command:", "comand:")
    assert run("diff", "HEAD", folder=project).exit_code == 1
    times = Counter(each.origin.file for each in judged if each.kind == "Job")
    assert [file for file, count in times.items() if count > 1] == [str(project / CHANGED_JOB)]
