import json
import re
import subprocess
import sys
from urllib.parse import unquote

import pytest
from junitparser import Failure, JUnitXml, Skipped
from sarif_pydantic import Sarif

from kqlint.report import sarif
from tests.engine.map.projects import job, queues, stream
from tests.support import ROOT, run, write_files

ODD_FILE = "jobs/a b,c:d%é#.yaml"
ODD_NAME = "</b>&]]>[x](1){0}%0A\n::error::no ##[error]no \x1b[31m\x00\uffff"
DUPLICATE = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {name}\n  labels: {{}}\n  labels: {{}}\n"


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", ".kqlint.yaml": "rules: {queue-covers-only-devices: 'off'}"})
    write_files(tmp_path, {"queues.yaml": queues(8)})
    return tmp_path


def printed(format_name, folder, *arguments, status=1, **how):
    result = run("check", "--format", format_name, *arguments, folder=folder, **how)
    assert result.exit_code == status, result.stderr
    return result.stdout


def sarif_run(text):
    (only,) = Sarif.model_validate_json(text).runs
    return only


def junit_cases(text):
    (suite,) = JUnitXml.fromstring(text.encode())
    cases = list(suite)
    assert suite.tests == len(cases)
    assert suite.failures == sum(isinstance(result, Failure) for case in cases for result in case.result)
    return cases


def annotations(text):
    """As the runner reads them."""
    found = re.findall(r"(?m)^\s*::(\w+) ?(.*?)::(.*)$", text)
    return [
        (level, {key: unquote(value) for key, value in (each.split("=", 1) for each in keys.split(","))}, unquote(said))
        for level, keys, said in found
    ]


def test_sarif_has_the_finding_its_rule_and_a_link_to_the_quota():
    read = sarif_run(printed("sarif", ROOT / "examples" / "jobs", "train.yaml"))
    (result,) = read.results
    place = result.locations[0].physical_location
    assert (result.rule_id, result.level.value) == ("quota-exceeded", "error")
    assert place.artifact_location.uri == "examples/jobs/train.yaml"
    assert (place.region.start_line, place.region.start_column, place.region.end_column) == (23, 13, 30)
    assert "needs 16 nvidia.com/gpu, and at most 12" in result.message.text
    linked = re.findall(r"\]\((\d+)\)", result.message.text)
    related = {str(each.id): each.physical_location.artifact_location.uri for each in result.related_locations}
    assert [related[number] for number in linked] == ["examples/jobs/train.yaml", "examples/queues/research.yaml"]
    (rule,) = read.tool.driver.rules
    assert rule.id == "quota-exceeded"
    assert rule.short_description.text and rule.full_description.text and rule.help.text


def test_sarif_keeps_the_worst_findings_when_there_are_too_many(project, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 1)
    write_files(project, {"a.yaml": DUPLICATE.format(name="a"), "z.yaml": job(gpus=9)})
    text = printed("sarif", project)
    assert [result.rule_id for result in sarif_run(text).results] == ["quota-exceeded"]
    assert "the mildest 1 of 2 findings" in text


@pytest.mark.parametrize("files", [{}, {"queues.yaml": "not: kubernetes"}])
def test_a_clean_or_empty_run_makes_valid_reports(project, files):
    write_files(project, files)
    assert sarif_run(printed("sarif", project, status=0)).results == []
    assert json.loads(printed("gitlab", project, status=0)) == []
    assert annotations(printed("github", project, status=0)) == []
    (case,) = junit_cases(printed("junit", project, status=0))
    assert case.is_passed and case.time == 0
    assert ("Checked nothing" if files else "Checked 3 objects") in case.system_out


def test_junit_tells_namesakes_apart_and_skips_what_was_not_judged(project):
    elsewhere = job("other", namespace="far", queue="unseen")
    write_files(project, {"a.yaml": job(gpus=9), "b.yaml": job(gpus=10), "c.yaml": elsewhere})
    cases = junit_cases(printed("junit", project))
    failed = [case for case in cases if case.result and isinstance(case.result[0], Failure)]
    assert [(case.classname, case.name) for case in failed] == [
        ("a.yaml", "quota-exceeded: Job team/train"),
        ("b.yaml", "quota-exceeded: Job team/train (2)"),
    ]
    assert "needs 10 nvidia.com/gpu" in failed[1].result[0].text and "b.yaml:1:" in failed[1].result[0].text
    assert any("LocalQueue" in case.name and isinstance(case.result[0], Skipped) for case in cases[3:])


def test_fingerprints_differ_between_findings_and_survive_moved_lines_and_new_numbers(project):
    def fingerprints():
        issues = [each["fingerprint"] for each in json.loads(printed("gitlab", project))]
        results = json.loads(printed("sarif", project))["runs"][0]["results"]
        assert [each["partialFingerprints"]["kqlint/v1"] for each in results] == issues
        return issues

    write_files(project, {"jobs.yaml": stream(job("a", 9), job("b", 9))})
    before = fingerprints()
    write_files(project, {"jobs.yaml": "# moved\n\n" + stream(job("a", 20), job("b", 30))})
    assert fingerprints() == before
    assert len(set(before)) == 2


def test_gitlab_gives_paths_from_the_repository_and_the_rule_in_the_description(project):
    write_files(project, {"jobs/a.yaml": DUPLICATE.format(name="a"), "jobs/b.yaml": stream(job(gpus=9))})
    error, warning = json.loads(printed("gitlab", project / "jobs"))
    assert error["location"] == {"path": "jobs/b.yaml", "lines": {"begin": 2, "end": 2}}
    assert error["description"].startswith("quota-exceeded: Job team/train")
    assert (error["severity"], warning["severity"], warning["check_name"]) == ("critical", "minor", "duplicate-key")


def test_under_github_actions_the_default_adds_annotations_to_the_text(tmp_path):
    actions = {"GITHUB_ACTIONS": "true"}
    plain = run("check", "train.yaml", folder=ROOT / "examples" / "jobs").stdout
    text = run("check", "train.yaml", folder=ROOT / "examples" / "jobs", env=actions).stdout
    ((level, properties, message),) = annotations(text)
    assert text.startswith(plain) and annotations(plain) == []
    assert (level, properties["file"], properties["line"]) == ("error", "examples/jobs/train.yaml", "23")
    assert (properties["col"], properties["title"]) == ("13", "kqlint quota-exceeded")
    assert "\nexamples/queues/research.yaml:29: " in message
    assert json.loads(printed("json", ROOT / "examples", env=actions))["version"] == 1
    assert run("check", "-o", tmp_path / "out", folder=ROOT / "examples", env=actions).stdout == ""
    assert annotations((tmp_path / "out").read_text()) == []


@pytest.mark.parametrize(("count", "last"), [(10, "needs 9"), (14, "14 errors in all; the other 5")])
def test_the_tenth_annotation_gives_the_total_when_there_are_more(project, count, last):
    write_files(project, {"jobs.yaml": stream(*(job(f"job-{number}", 9) for number in range(count)))})
    found = annotations(printed("github", project))
    assert len(found) == 10
    assert last in found[-1][2]


def test_an_annotation_on_stdin_names_no_file(project):
    ((_, properties, _),) = annotations(printed("github", project, "-", stdin=job(gpus=9)))
    assert properties == {"title": "kqlint quota-exceeded"}


def test_text_from_a_manifest_stays_text_in_every_format(project):
    write_files(project, {ODD_FILE: job(ODD_NAME).encode()})
    message = json.loads(printed("json", project))["findings"][0]["message"]
    assert ODD_NAME in message

    result = sarif_run(printed("sarif", project)).results[0]
    assert result.locations[0].physical_location.artifact_location.uri == "jobs/a%20b%2Cc%3Ad%25%C3%A9%23.yaml"
    assert r"</b>&\]\]>\[x\](1){{0}}%0A\\n::error::no" in result.message.text

    case = junit_cases(printed("junit", project))[1]
    assert case.classname == ODD_FILE
    assert r"</b>&]]>[x](1){0}%0A\n::error::no ##\[error]no \x1b[31m\x00" in case.result[0].message

    text = printed("github", project)
    assert {properties["file"] for _, properties, _ in annotations(text)} == {ODD_FILE}
    assert r"{0}%0A\n::error::no" in annotations(text)[0][2]
    assert [line for line in text.splitlines() if "##[" in line and not line.startswith("::error ")] == []
    assert "\x1b" not in text

    assert json.loads(printed("gitlab", project))[0]["location"]["path"] == ODD_FILE


def test_one_run_prints_text_and_writes_each_report(tmp_path):
    reports = [f"--report={name}={tmp_path / name}" for name in ("sarif", "junit", "gitlab")]
    result = run("check", *reports, folder=ROOT / "examples", env={"FORCE_COLOR": "1"})
    assert result.exit_code == 1 and "error[quota-exceeded]" in result.stdout
    for name in ("sarif", "junit", "gitlab"):
        assert (tmp_path / name).read_text() == printed(name, ROOT / "examples")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (["sarif"], "write FORMAT=FILE"),
        (["xml=a"], "the formats are text, "),
        (["sarif=a", "junit=./a"], "named for two formats"),
        (["sarif=no/such/folder"], "cannot write no/such/folder"),
    ],
)
def test_a_report_that_cannot_be_written_stops_the_run(project, given, said):
    result = run("check", *(f"--report={each}" for each in given), folder=project)
    assert result.exit_code == 2 and said in result.stderr


def test_a_plain_check_imports_no_other_format_or_view():
    command = [sys.executable, "-X", "importtime", "-m", "kqlint", "check", "--format", "text", "examples"]
    imported = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    assert "kqlint.engine.check" in imported
    modules = r"ci|sarif|junit|github|gitlab|diff\w*|map\w*|census|revision|outline|updates"
    others = rf"kqlint\.\w+\.(?:\w+\.)?(?:{modules})\b|xml\."
    assert re.findall(others, imported) == []
