import pytest

from tests.resolve.objects import (
    GPU_LINE,
    QUOTA_LINE,
    job,
    queues,
    said,
    together,
    too_big,
)
from tests.support import check_project, needs

IGNORE = "# kqlint: ignore[quota-exceeded] more are on order"


def with_comment(text, line, comment=IGNORE):
    lines = text.split("\n")
    lines[line - 1] += f"  {comment}"
    return "\n".join(lines)


def checked(folder, text, *paths):
    return said(check_project(folder, {"job.yaml": text.encode(), "q.yaml": queues()}, *paths))


@pytest.mark.parametrize(
    "text",
    [
        with_comment(job(9), GPU_LINE),
        with_comment(job(9), GPU_LINE).replace("\n", "\r\n"),
        with_comment(job(5).replace("spec:\n", "spec:\n  parallelism: 2\n", 1), 9),
        job(9).replace("          limits", f"          {IGNORE}\n          limits"),
        f"{IGNORE}\n{job(9)}",
        f"{IGNORE}\n---\n{job(9)}",
        f"{job(name='small')}--- {IGNORE}\n{job(9)}",
    ],
)
def test_a_comment_on_any_of_the_findings_lines_or_above_the_document_silences_it(tmp_path, text):
    assert checked(tmp_path, text) == []


def test_a_comment_above_one_document_does_not_reach_the_next(tmp_path):
    assert checked(tmp_path, f"{IGNORE}\n" + together(job(9), job(9, name="next"))) == [too_big(line=19 + GPU_LINE)]


def test_a_comment_on_the_queue_does_not_silence_its_jobs(tmp_path):
    files = {"job.yaml": job(9), "q.yaml": with_comment(queues(), QUOTA_LINE)}
    assert said(check_project(tmp_path, files)) == [too_big(), ("warning", "unused-ignore", "q.yaml", QUOTA_LINE)]


def test_each_rule_of_a_list_is_weighed_by_itself(tmp_path):
    text = with_comment(job(9), GPU_LINE, "# kqlint: ignore[duplicate-key, quota-exceeded]")
    assert checked(tmp_path, text) == [("warning", "unused-ignore", "job.yaml", GPU_LINE)]


@pytest.mark.parametrize(
    ("comment", "advice"),
    [("# kqlint: ignore[quota-exceded]", "did you mean `quota-exceeded`?"), ("# kqlint: ignore", "ignore[rule-id]")],
)
def test_a_misspelt_comment_silences_nothing_and_is_a_warning(tmp_path, comment, advice):
    report = check_project(tmp_path, {"job.yaml": with_comment(job(9), GPU_LINE, comment), "q.yaml": queues()})
    assert said(report) == [too_big(), ("warning", "invalid-ignore", "job.yaml", GPU_LINE)]
    assert advice in report["findings"][1]["help"]


def test_a_comment_in_a_file_that_was_not_asked_about_is_not_called_unused(tmp_path):
    assert checked(tmp_path, with_comment(job(1), GPU_LINE), "q.yaml") == []


def test_a_comment_that_one_cluster_needs_is_not_unused(tmp_path):
    config = "clusters: {small: {paths: [job.yaml, q.yaml]}, large: {paths: [job.yaml, l.yaml]}}"
    files = {
        ".kqlint.yaml": config,
        "job.yaml": with_comment(job(9), GPU_LINE),
        "q.yaml": queues(),
        "l.yaml": queues(16),
    }
    assert said(check_project(tmp_path, files)) == []
    assert said(check_project(tmp_path, cluster="large")) == []


def test_a_comment_for_a_rule_that_the_config_turns_off_is_still_in_use(tmp_path):
    files = {".kqlint.yaml": "rules: {quota-exceeded: off}", "job.yaml": with_comment(job(9), GPU_LINE)}
    assert said(check_project(tmp_path, files | {"q.yaml": queues()})) == []


def test_a_comment_on_stdin_counts(tmp_path):
    piped = with_comment(job(9), GPU_LINE)
    for text in (piped, f"# Source: far/templates/job.yaml\n{piped}"):
        assert said(check_project(tmp_path, {"q.yaml": queues()}, "-", stdin=text.encode())) == []


@needs("kustomize")
def test_a_comment_in_a_base_holds_for_its_overlays(tmp_path):
    files = {"kustomization.yaml": "resources: [job.yaml, q.yaml]", "job.yaml": with_comment(job(9), GPU_LINE)}
    assert said(check_project(tmp_path, files | {"q.yaml": queues()})) == []


@needs("helm")
def test_a_comment_in_a_template_counts(tmp_path):
    files = {"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "q.yaml": queues()}
    assert said(check_project(tmp_path, files | {"c/templates/job.yaml": with_comment(job("{{ 9 }}"), GPU_LINE)})) == []


def test_a_comment_in_a_chart_that_was_not_rendered_is_not_called_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    files = {"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "q.yaml": queues()}
    assert said(check_project(tmp_path, files | {"c/templates/job.yaml": with_comment(job("{{ 9 }}"), GPU_LINE)})) == []
