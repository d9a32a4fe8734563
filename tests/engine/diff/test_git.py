import tempfile

import pytest

from tests.engine.diff.repositories import (
    changed,
    commit,
    diff,
    from_examples,
    git,
    halve_the_a100_quota,
    is_empty,
    verdicts,
)
from tests.engine.map.projects import job, node, queues
from tests.support import needs, run, write_files

pytestmark = needs("git")

WORSE = [("train", "worse", "unknown", "unadmittable")]


def refusal(folder, *arguments, **how):
    result = run("diff", *arguments, folder=folder, **how)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_nothing_in_the_repository_is_touched_and_no_scratch_is_left(tmp_path, monkeypatch):
    def state():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}

    folder = from_examples(tmp_path / "repository")
    halve_the_a100_quota(folder)
    git(folder, "add", "queues")
    write_files(folder, {"jobs/untracked.yaml": job(), "../scratch/.keep": ""})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    before = state()
    assert diff(folder, ".", "jobs/untracked.yaml")["worse"]
    assert state() == before
    assert [path.name for path in (tmp_path / "scratch").iterdir()] == [".keep"]


def test_it_works_from_a_subfolder_from_outside_and_within_a_hook(tmp_path, monkeypatch):
    before = {"deploy/.kqlint.yaml": "", "deploy/q.yaml": queues(), "deploy/jobs/j.yaml": job(gpus=6)}
    folder = commit(tmp_path / "repository", before | {"other/q.yaml": queues(1)})
    write_files(folder, {"deploy/q.yaml": queues(4)})
    monkeypatch.setenv("GIT_DIR", "../../.git")
    inside, outside = diff(folder / "deploy" / "jobs"), diff(tmp_path, "repository/deploy")
    assert verdicts(inside) == verdicts(outside) == WORSE
    assert (inside["verdicts"][0]["file"], inside["quotas"][0]["file"]) == ("j.yaml", "../q.yaml")
    assert outside["verdicts"][0]["file"] == "repository/deploy/jobs/j.yaml"


def test_three_dots_compare_with_where_the_branch_began(tmp_path):
    commit(tmp_path, {"q.yaml": queues(4), "j.yaml": job(gpus=6)})
    git(tmp_path, "branch", "topic")
    commit(tmp_path, {"q.yaml": queues(8)})
    git(tmp_path, "switch", "topic")
    assert verdicts(diff(tmp_path, revision="main")) == WORSE
    assert is_empty(diff(tmp_path, revision="main..."))


def test_a_shallow_clone_is_told_what_to_fetch(tmp_path):
    origin = commit(commit(tmp_path / "origin", {"q.yaml": queues()}))
    git(tmp_path, "clone", "--depth=1", origin.as_uri(), "clone")
    said = refusal(tmp_path / "clone", "HEAD~1")
    assert "git fetch --unshallow" in said and "fetch-depth: 0" in said
    assert is_empty(diff(tmp_path / "clone"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["mian"], "git knows no revision mian: check the name"),
        (["main..HEAD"], "name one revision"),
        (["--", "--all"], "git knows no revision --all"),
        (["HEAD", "-"], "cannot read stdin"),
        (["HEAD", "nowhere"], "kqlint: cannot read nowhere"),
        (["HEAD", "--cluster", "prod"], "kqlint: the config has no cluster named prod"),
    ],
)
def test_a_question_that_cannot_be_answered_says_what_to_do(tmp_path, arguments, said):
    assert said in refusal(commit(tmp_path, {"q.yaml": queues()}), *arguments)


def test_no_repository_no_commit_and_no_git_each_get_their_message(tmp_path):
    assert "is not in a git repository" in refusal(tmp_path, "HEAD")
    git(tmp_path, "init")
    assert "has no commit yet" in refusal(tmp_path, "HEAD")
    assert "diff needs git on PATH" in refusal(tmp_path, "HEAD", env={"PATH": str(tmp_path)})


def test_a_fault_in_the_old_config_is_said_to_be_there(tmp_path):
    commit(tmp_path, {"deploy/.kqlint.yaml": "version: 1\nkueueVersion: soon"})
    write_files(tmp_path, {"deploy/.kqlint.yaml": ""})
    assert refusal(tmp_path, "HEAD", "deploy").startswith("kqlint: at HEAD: deploy/.kqlint.yaml:2: ")


def test_context_is_read_at_the_revision_too(tmp_path):
    before = {"jobs/j.yaml": job(gpus=6), "site/q.yaml": queues(), "site/node.yaml": node()}
    found = changed(tmp_path, before, {"site/q.yaml": queues(4)}, "jobs", "--closed-world", "--context", "site")
    assert verdicts(found) == [("train", "worse", "ok", "unadmittable")]


def test_an_ignored_snapshot_serves_both_sides(tmp_path):
    files = {".gitignore": "local/", ".kqlint.yaml": "snapshot: local/cluster.yaml", "j.yaml": job(parallelism=2)}
    files["local/cluster.yaml"] = "apiVersion: kqlint/v1\nkind: Snapshot\n" + queues()
    assert verdicts(changed(tmp_path, files, {"j.yaml": job(parallelism=9)})) == WORSE


def test_a_link_leads_to_the_file_as_it_was_and_export_rules_hide_nothing(tmp_path):
    write_files(tmp_path, {".shared/q.yaml": queues(), "é \n.yaml": job(gpus=6), ".gitattributes": "* export-ignore"})
    (tmp_path / "q.yaml").symlink_to(".shared/q.yaml")
    assert verdicts(changed(tmp_path, {}, {".shared/q.yaml": queues(4)})) == WORSE


def test_a_submodule_is_read_at_the_commit_that_the_revision_pins(tmp_path):
    platform = commit(tmp_path / "platform", {"q.yaml": queues()})
    folder = commit(tmp_path / "team", {"j.yaml": job(gpus=6)})
    git(folder, "submodule", "add", platform.as_uri(), "platform")
    commit(folder)
    commit(folder / "platform", {"q.yaml": queues(4)})
    assert verdicts(diff(folder)) == WORSE


@needs("helm")
def test_a_chart_is_rendered_with_all_its_old_files(tmp_path):
    before = {
        "chart/Chart.yaml": "apiVersion: v2\nname: train\nversion: 1.0.0",
        "chart/templates/_size.tpl": '{{ define "size" }}2{{ end }}',
        "chart/templates/job.yaml": job(parallelism=777).replace("777", '{{ include "size" . }}'),
        "q.yaml": queues(),
    }
    assert verdicts(changed(tmp_path, before, {"chart/templates/_size.tpl": '{{ define "size" }}9{{ end }}'})) == WORSE
