import json

import pytest

from tests.resolve.objects import (
    GPU_LINE,
    job,
    queues,
    said,
    together,
    too_big,
)
from tests.support import run, write_files

BASELINE = "--baseline=accepted.json"


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {".kqlint.yaml": "", "jobs/job.yaml": job(9), "q.yaml": queues()})
    assert run("check", "--write-baseline", BASELINE, folder=tmp_path).exit_code == 0
    return tmp_path


def left(folder, *options):
    return said(json.loads(run("check", "--format=json", *options, folder=folder).stdout))


def entries(project):
    return [each["file"] for each in json.loads((project / "accepted.json").read_text())["findings"]]


def test_an_entry_survives_moved_lines_and_changed_numbers(project):
    write_files(project, {"jobs/job.yaml": together(job(name="small"), job(12))})
    assert left(project) == [too_big("jobs/job.yaml", 18 + GPU_LINE)]
    assert left(project, BASELINE) == []


def test_the_same_fault_in_a_new_object_is_reported(project):
    write_files(project, {"jobs/job.yaml": together(job(9, name="new"), job(9))})
    assert left(project, BASELINE) == [too_big("jobs/job.yaml")]


def test_the_config_names_it_and_it_holds_from_any_folder(project):
    write_files(project, {".kqlint.yaml": "baseline: accepted.json"})
    assert left(project) == left(project / "jobs", "job.yaml") == []


def test_writing_it_for_some_paths_keeps_the_other_entries_and_for_all_drops_the_mended(project):
    write_files(project, {"new.yaml": job(9)})
    run("check", "new.yaml", "--write-baseline", BASELINE, folder=project)
    assert entries(project) == ["jobs/job.yaml", "new.yaml"]
    write_files(project, {"jobs/job.yaml": job(1)})
    run("check", "--write-baseline", BASELINE, folder=project)
    assert entries(project) == ["new.yaml"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{\n<<<<<<<", "accepted.json:2: the baseline is not JSON"),
        ("[]", "is not a kqlint baseline"),
        ('{"version": 1, "findings": [7]}', "is not a kqlint baseline"),
        ('{"version": 2}', "for a newer kqlint"),
    ],
)
def test_a_damaged_baseline_stops_the_run(project, content, message):
    (project / "accepted.json").write_text(content)
    result = run("check", BASELINE, folder=project)
    assert (result.exit_code, message in result.stderr) == (2, True)
