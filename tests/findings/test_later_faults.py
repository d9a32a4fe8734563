"""A silenced error does not hide the faults behind it."""

import json

import pytest

from tests.resolve.objects import GPU_LINE, cluster_queue, flavor, gaps, job, queues, said, together
from tests.support import check_project, run, write_files

POOL = "nodePools: [{name: a, maxNodes: 2, allocatable: {nvidia.com/gpu: 4}}]\n"
QUIET = "rules: {queue-covers-only-devices: 'off'%s}\n"
TOO_LARGE = ("warning", "pod-too-large", "job.yaml", GPU_LINE)
SILENCED = "has an error that is silenced"


def project(text, off=""):
    config = POOL + QUIET % "".join(f", {rule}: 'off'" for rule in off.split())
    return {".kqlint.yaml": config, "queues.yaml": queues(), "job.yaml": text}


def checked(folder, *options):
    return json.loads(run("check", "--format=json", *options, folder=folder).stdout)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("quota-exceeded", job(9)),
        ("local-queue-not-found", job(5, queue="trainign")),
        ("unknown-field", job(5, pod="misspelt: 1")),
        ("wrong-type", job(5, pod="hostNetwork: 7")),
        ("invalid-value", job(5, pod="dnsPolicy: Other")),
        ("node-selector-unmatched", job(5, pod="nodeSelector: {rack: a}")),
    ],
)
def test_a_rule_that_is_off_shows_the_next_fault(rule, text, tmp_path):
    assert [each[:2] for each in said(check_project(tmp_path, project(text)))] == [("error", rule)]
    report = check_project(tmp_path, project(text, off=rule))
    assert (said(report), SILENCED in gaps(report)) == ([TOO_LARGE], True)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("priority-class-not-found", job(9, pod="priorityClassName: hihg")),
        ("resource-not-covered", job("9, example.com/nic: 1")),
    ],
)
def test_an_optional_field_that_stops_admission_does_not_hide_the_quota(rule, text, tmp_path):
    high = "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 1\n"
    assert said(check_project(tmp_path, project(text, rule) | {"high.yaml": high})) == [
        ("warning", "quota-exceeded", "job.yaml", GPU_LINE)
    ]


def test_a_rule_that_is_broken_in_several_places_is_passed_in_each(tmp_path):
    labels = "{pod-security.kubernetes.io/enforce: restricted}"
    namespace = f"apiVersion: v1\nkind: Namespace\nmetadata: {{name: research, labels: {labels}}}\n"
    files = project(job(5), "pod-security-violated") | {"namespace.yaml": namespace}
    assert said(check_project(tmp_path, files)) == [TOO_LARGE]


def test_faults_come_to_light_one_after_another(tmp_path):
    text = job(9, pod="misspelt: 1")
    assert [each[1] for each in said(check_project(tmp_path, project(text, "unknown-field")))] == ["quota-exceeded"]
    assert said(check_project(tmp_path, project(text, "unknown-field quota-exceeded"))) == [TOO_LARGE]


def test_a_comment_and_an_option_do_the_same(tmp_path):
    write_files(tmp_path, project(job(9)) | {".kqlint.yaml": POOL})
    assert said(checked(tmp_path, "job.yaml", "--ignore=quota-exceeded")) == [TOO_LARGE]
    write_files(tmp_path, {"job.yaml": "# kqlint: ignore[quota-exceeded]\n" + job(9)})
    assert [each[1] for each in said(checked(tmp_path, "job.yaml"))] == ["pod-too-large"]
    write_files(tmp_path, {"job.yaml": "# kqlint: ignore[quota-exceeded, pod-too-large]\n" + job(9)})
    assert said(checked(tmp_path, "job.yaml")) == []


def test_a_baseline_accepts_todays_later_faults_but_not_new_ones(tmp_path):
    write_files(tmp_path, project(job(9)))
    assert said(checked(tmp_path, "--write-baseline", "--baseline=both.json")) == []
    write_files(tmp_path, project(job(4, pod="misspelt: 1")))
    assert said(checked(tmp_path, "--write-baseline", "--baseline=one.json")) == []
    write_files(tmp_path, project(job(5, pod="misspelt: 1")))
    assert said(checked(tmp_path, "--baseline=one.json")) == [TOO_LARGE]


def test_behind_an_entry_of_the_first_release_they_are_only_counted(tmp_path):
    write_files(tmp_path, project(job(9)))
    (finding,) = checked(tmp_path)["findings"]
    entry = {key: finding[key] for key in ("rule", "file", "fingerprint")}
    write_files(tmp_path, {"old.json": json.dumps({"version": 1, "findings": [entry]})})
    report = checked(tmp_path, "--baseline=old.json")
    assert (said(report), SILENCED in gaps(report)) == ([], True)


def test_objects_with_no_part_in_a_job_are_passed_over_and_fail_nothing(tmp_path):
    service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"
    write_files(tmp_path, project(job()) | {"service.yaml": service})
    result = run("check", "--fail-on=unknown", folder=tmp_path)
    assert result.exit_code == 0
    assert "Checked 4 objects (1 workload), and passed over 1 of other kinds, in 3 files" in result.stdout
    assert checked(tmp_path)["summary"]["passedOver"] == 1


def test_a_rule_made_milder_shows_the_next_fault_too(tmp_path):
    files = project(job(9), off="quota-exceeded")
    files[".kqlint.yaml"] = files[".kqlint.yaml"].replace("quota-exceeded: 'off'", "quota-exceeded: warning")
    assert {each[1] for each in said(check_project(tmp_path, files))} == {"quota-exceeded", "pod-too-large"}


def test_a_queue_is_looked_past_too(tmp_path):
    queue = together(cluster_queue(flavor="a10o", more="misspelt: 1"), flavor())
    report = check_project(tmp_path, project("", off="unknown-field") | {"queues.yaml": queue})
    assert [each[:2] for each in said(report)] == [("warning", "flavor-not-found")]


def test_a_file_that_cannot_be_read_is_counted_once_that_is_silenced(tmp_path):
    assert gaps(check_project(tmp_path, project(job(pod="a: [")))) == ""
    assert SILENCED in gaps(check_project(tmp_path, project(job(pod="a: ["), off="invalid-yaml")))
