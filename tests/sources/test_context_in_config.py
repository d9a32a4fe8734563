"""`context` in the config names the platform's manifests, wherever they are."""

import pytest

from tests.engine.diff.repositories import changed, verdicts
from tests.resolve.objects import cluster_queue, job, queues, said, too_big
from tests.support import check_project, needs, run, write_files

BROKEN_QUEUE = cluster_queue("broken", more="cohrt: labs")


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {"platform/queues.yaml": queues(), "platform/broken.yaml": BROKEN_QUEUE})
    return tmp_path / "research"


@pytest.mark.parametrize("path", ["../platform", "../platform/queues.yaml", "{parent}/platform"])
def test_jobs_are_judged_against_it_and_it_is_not_reported_on(project, path):
    config = f"context: ['{path.format(parent=project.parent)}']\n"
    assert said(check_project(project, {".kqlint.yaml": config, "job.yaml": job(9)})) == [too_big()]


def test_a_folder_inside_the_project_is_not_reported_on_either(tmp_path):
    files = {"vendor/queues.yaml": queues(), "vendor/broken.yaml": BROKEN_QUEUE, "job.yaml": job(9)}
    assert said(check_project(tmp_path, files | {".kqlint.yaml": "context: [vendor]\n"})) == [too_big()]


def test_a_change_in_it_is_seen_by_the_next_run(project):
    write_files(project, {".kqlint.yaml": "context: [../platform]\n", "job.yaml": job(9)})
    assert run("check", folder=project).exit_code == 1
    write_files(project.parent, {"platform/queues.yaml": queues(16)})
    assert run("check", folder=project).exit_code == 0


def test_a_path_that_is_not_there_is_refused_on_its_line(project):
    write_files(project, {".kqlint.yaml": "version: 1\ncontext: [../platfrom]\n"})
    result = run("check", folder=project)
    assert result.exit_code == 2
    assert ".kqlint.yaml:2: there is no file or folder ../platfrom" in result.stderr


@needs("git")
def test_diff_sees_it_on_both_sides(project):
    found = changed(project, {".kqlint.yaml": "context: [../platform]\n", "job.yaml": job(8)}, {"job.yaml": job(9)})
    assert verdicts(found) == [("train", "worse", "unknown", "unadmittable")]
