"""What is read, and what the project is."""

import json
import os
from stat import S_ISFIFO

import pytest
import yaml

from tests.resolve.objects import (
    QUEUE_LINE,
    errors,
    gaps,
    job,
    queues,
    said,
    together,
    too_big,
)
from tests.support import check_project, run, write_files

BIG = {"jobs/job.yaml": job(9), "queues/queues.yaml": queues()}


def lines_of(result):
    return said(json.loads(result.stdout))


def test_one_path_sees_the_rest_of_the_git_repository(tmp_path):
    report = check_project(tmp_path, BIG | {"jobs/other.yaml": job(9)}, "jobs/job.yaml")
    assert said(report) == [too_big("jobs/job.yaml")]


def test_the_config_bounds_the_project_before_the_git_root_does(tmp_path):
    assert said(check_project(tmp_path, BIG | {"jobs/.kqlint.yaml": ""}, "jobs")) == []


def test_outside_any_project_only_the_paths_given_are_seen(tmp_path):
    write_files(tmp_path, BIG)
    assert lines_of(run("check", "--format=json", "jobs", folder=tmp_path)) == []
    assert lines_of(run("check", "--format=json", "jobs", "queues", folder=tmp_path)) == [too_big("jobs/job.yaml")]
    assert lines_of(run("check", "--format=json", folder=tmp_path)) == [too_big("jobs/job.yaml")]


def test_a_queue_file_gets_the_findings_that_point_into_it(tmp_path):
    files = BIG | {"jobs/typo.yaml": job(pod="restartPolcy: Never")}
    assert said(check_project(tmp_path, files, "queues/queues.yaml")) == [too_big("jobs/job.yaml")]


def test_context_is_seen_but_not_reported_on(tmp_path):
    write_files(tmp_path, {"platform/queues.yaml": queues(), "platform/big.yaml": job(9)})
    report = check_project(tmp_path / "team", {"job.yaml": job(9)}, context=("../platform",))
    assert said(report) == [too_big()]


def test_stdin_sees_the_working_directorys_project(tmp_path):
    assert said(check_project(tmp_path, BIG, "-", stdin=job(9).encode())) == [too_big("<stdin>")]


def test_stdin_sees_its_own_objects_first(tmp_path):
    piped = together(job(9), queues(gpus=16)).encode()
    assert said(check_project(tmp_path, {"queues.yaml": queues()}, "-", stdin=piped)) == []


def test_a_closed_world_reads_nothing_else(tmp_path):
    report = check_project(tmp_path, BIG, "jobs", closed_world=True)
    assert errors(report) == [("local-queue-not-found", "jobs/job.yaml", QUEUE_LINE)]


def test_in_a_closed_world_no_namespace_means_default(tmp_path):
    files = {"job.yaml": job(namespace=None), "queues.yaml": queues()}
    assert errors(check_project(tmp_path, files, closed_world=True)) == [
        ("local-queue-not-found", "job.yaml", QUEUE_LINE)
    ]


@pytest.mark.parametrize("name", ["q.yml", "q.YML", "q.yaml.tftpl", "q.tmpl", "q.yaml.j2", "q.yamltpl"])
def test_queues_are_read_from_each_kind_of_file(tmp_path, name):
    assert said(check_project(tmp_path, {"job.yaml": job(9), name: queues()})) == [too_big()]


def test_a_template_with_no_job_queue_or_accelerator_is_not_read(tmp_path):
    report = check_project(tmp_path, {"service.yaml.j2": "apiVersion: v1\nkind: Service\nspek: {}\n"})
    assert (said(report), report["summary"]["objects"]) == ([], 0)


@pytest.mark.parametrize(
    ("folder", "setting"),
    [(".fixtures", {}), ("out", {".gitignore": "out/\n"}), ("vendor", {".kqlint.yaml": "exclude: [vendor/]\n"})],
)
def test_hidden_ignored_and_excluded_paths_are_left_out_unless_named(tmp_path, folder, setting):
    path = f"{folder}/job.yaml"
    assert said(check_project(tmp_path, {path: job(9), "queues.yaml": queues()} | setting)) == []
    assert said(check_project(tmp_path, {}, path)) == said(check_project(tmp_path, {}, folder)) == [too_big(path)]


@pytest.mark.parametrize("folder", [".k8s", "app/.helm/jobs"])
def test_a_hidden_folder_that_is_named_for_what_is_deployed_is_read(tmp_path, folder):
    path = f"{folder}/job.yaml"
    assert said(check_project(tmp_path, {path: job(9), ".k8s/queues.yaml": queues()})) == [too_big(path)]
    assert said(check_project(tmp_path, {}, path)) == [too_big(path)]


def hidden_count(report):
    return [each["count"] for each in report["notJudged"] if "hidden" in each["reason"]]


def test_jobs_and_queues_in_other_hidden_places_are_counted_once(tmp_path):
    files = {".ci/test/job.yaml": job(9), ".ci/queues.yaml": queues(), ".job.yaml": job(9)}
    files |= {"a/job.yaml": job(1), "b/job.yaml": job(1), ".github/workflows/ci.yml": "on: push\nkind: Job\n"}
    report = check_project(tmp_path, files | {".kqlint.yaml": "clusters: {a: {paths: [a]}, b: {paths: [b]}}\n"})
    assert (said(report), hidden_count(report)) == ([], [3])
    assert hidden_count(check_project(tmp_path, {}, "a")) == []
    assert hidden_count(check_project(tmp_path, {}, ".", ".ci")) == [1]


@pytest.mark.parametrize(
    ("folder", "setting"),
    [
        (".git", {}),
        (".venv", {}),
        (".ci/.terraform", {}),
        (".ruff_cache", {}),
        (".env", {".env/pyvenv.cfg": ""}),
        (".other-checkout", {".other-checkout/.git/HEAD": ""}),
        (".out", {".gitignore": ".out/\n"}),
        (".fixtures", {".kqlint.yaml": "exclude: [.fixtures/]\n"}),
    ],
)
def test_the_hidden_folders_of_tools_and_those_left_out_on_purpose_are_not_counted(tmp_path, folder, setting):
    report = check_project(tmp_path, {f"{folder}/job.yaml": job(9), "queues.yaml": queues()} | setting)
    assert (said(report), hidden_count(report)) == ([], [])


def test_a_loop_of_links_is_harmless(tmp_path):
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "self.yaml").symlink_to("self.yaml")
    report = check_project(tmp_path, {"queues.yaml": queues(), "job.yaml": job(9)})
    assert said(report) == [too_big(), ("warning", "unreadable-file", "self.yaml", 1)]


def test_yaml_that_is_not_kubernetes_is_passed_over(tmp_path):
    files = {
        "ci.yaml": "kind: pipeline\nsteps: []\n",
        "cloud.yaml": "A: !Ref B\n",
        "broken.yaml": "a: [\n",
        "l.json": "[1]",
    }
    assert said(check_project(tmp_path, files)) == []


@pytest.mark.parametrize("value", ["${X}", "$X", "<x>", "__X__", "{{ x }}", "QUEUE_NAME"])
def test_a_placeholder_is_unknown_and_the_rest_is_still_checked(tmp_path, value):
    files = {
        "amount.yaml": job(gpus=value),
        "name.yaml": job(9, name=value, namespace=value),
        "queue.yaml": job(9, queue=value),
        "queues.yaml": queues(),
    }
    report = check_project(tmp_path, files)
    assert said(report) == [too_big("name.yaml")]
    assert "placeholder" in gaps(report)


def test_a_dump_is_taken_as_facts(tmp_path):
    uid = "0b6d3c1e-52a4-4f0e-9d57-1f2e3a4b5c6d"
    dumped_queue, *others = yaml.safe_load_all(queues())
    dumped_job = yaml.safe_load(job(9))
    stamps = {"batch.kubernetes.io/controller-uid": uid, "controller-uid": uid}
    stamps |= {"batch.kubernetes.io/job-name": "train", "job-name": "train"}
    dumped_job["spec"] |= {"suspend": True, "selector": {"matchLabels": {"batch.kubernetes.io/controller-uid": uid}}}
    dumped_job["spec"]["template"]["metadata"] = {"creationTimestamp": None, "labels": stamps}
    dumped_job["status"] = {"conditions": [{"type": "Suspended", "status": "True"}], "ready": 0}
    dumped_queue["status"] = {"pendingWorkloads": 1}
    items = [dumped_job, dumped_queue, *others]
    for item in items:
        item["metadata"] |= {"uid": uid, "resourceVersion": "71", "creationTimestamp": "2025-01-01T00:00:00Z"}
    report = check_project(tmp_path, {"dump.yaml": yaml.dump({"apiVersion": "v1", "kind": "List", "items": items})})
    assert [each["rule"] for each in report["findings"]] == ["quota-exceeded"]


def test_fail_on_unknown_fails_on_what_was_not_judged(tmp_path):
    write_files(tmp_path, {"job.yaml": job()})
    quiet = run("check", folder=tmp_path)
    assert quiet.exit_code == 0
    assert "LocalQueue" in quiet.stdout and "kqlint snapshot" in quiet.stdout and "Kueue 0." in quiet.stdout
    assert run("check", "--fail-on=unknown", folder=tmp_path).exit_code == 1


def test_a_pipe_given_as_context_is_read_to_its_end(tmp_path, monkeypatch):
    reading, writing = os.pipe()
    os.write(writing, queues(gpus=2).encode())
    os.close(writing)
    read = os.read
    # As from a program that is still writing.
    monkeypatch.setattr(os, "read", lambda file, size: read(file, 100 if S_ISFIFO(os.fstat(file).st_mode) else size))
    report = check_project(tmp_path, {"job.yaml": job(4)}, "job.yaml", context=(f"/dev/fd/{reading}",))
    os.close(reading)
    assert said(report) == [too_big()]
