import re

import pytest

from tests.cli.support import CONFIG, EXAMPLES, on_a_terminal
from tests.engine.map.projects import cluster_queue, flavor, job, local_queue, queues, stream
from tests.support import run, write_files

COLOUR = re.compile(r"\x1b\[[\d;]*m")


def checked(folder, files, *arguments):
    write_files(folder, {".kqlint.yaml": CONFIG} | files)
    return run("check", *arguments, folder=folder).stdout


def underlined(report):
    """Each underline as its mark, the source text above it, and its label."""
    marks, source = [], ""
    for line in report.splitlines():
        if re.match(r" *\d+ \|", line):
            source = line
        elif found := re.fullmatch(r" +\| +(\^+|-+) ?(.*)", line):
            marks.append((found[1][0], source[found.start(1) : found.end(1)], found[2]))
    return marks


def test_a_finding_underlines_and_labels_its_lines_in_each_file():
    report = run("check", "jobs/train.yaml", folder=EXAMPLES).stdout
    assert re.findall(r"(-->|:::) (.+)", report) == [
        ("-->", "jobs/train.yaml:23:13"),
        (":::", "queues/research.yaml:29:9"),
    ]
    assert underlined(report) == [
        ("-", "parallelism: 4", "4 pods at once"),
        ("^", "nvidia.com/gpu: 4", "4 each"),
        ("-", "nominalQuota: 8", "flavor a100: 8 of its own, 4 borrowed from cohort labs"),
    ]


def test_a_long_line_is_cut_down_to_its_span(tmp_path):
    report = checked(tmp_path, {"queues.yaml": queues(), "job.yaml": job(gpus=9, image="x" * 500)})
    assert [text for mark, text, _ in underlined(report) if mark == "^"] == ['"nvidia.com/gpu": 9']
    assert max(len(line) for line in report.splitlines() if " | " in line) < 140


def test_the_gutter_fits_the_longest_line_number(tmp_path):
    report = checked(tmp_path, {"queues.yaml": queues(), "job.yaml": "#\n" * 1200 + job(gpus=9)})
    assert "\n1201 | " in report and "\n   4 | " in report
    assert {line.index("|") for line in report.splitlines() if "|" in line} == {5}


def test_an_underline_allows_for_wide_characters(tmp_path):
    text = "apiVersion: v1\nkind: Namespace\nmetadata: {name: lab, annotations: {a: 研究, b: 1}}\n"
    source, underline = checked(tmp_path, {"lab.yaml": text}).splitlines()[3:5]
    assert underline.index("^^^^") == source.index("b: 1") + 2


def test_one_cause_is_one_finding_that_names_what_it_stops(tmp_path):
    objects = stream(flavor("a1000"), cluster_queue(), local_queue(), *(job(f"run-{number}") for number in range(9)))
    report = checked(tmp_path, {"all.yaml": objects})
    assert re.findall(r"(?m)^\w+\[(.+?)\]", report) == ["flavor-not-found"]
    (stops,) = re.findall(r"= this stops (.+)", report)
    assert "Job team/run-0" in stops and "run-8" not in stops and stops.endswith(" more")


def test_concise_has_one_line_a_finding_and_then_the_summary():
    lines = run("check", "--format", "concise", folder=EXAMPLES).stdout.splitlines()
    assert [line.split(": ")[:2] for line in lines[:2]] == [
        ["jobs/evaluate.yaml:7:5", "error[local-queue-not-found]"],
        ["jobs/train.yaml:23:13", "error[quota-exceeded]"],
    ]
    assert lines[2:] == run("check", folder=EXAMPLES).stdout.splitlines()[-2:]


def test_a_run_with_no_object_does_not_call_itself_clean(tmp_path):
    report = checked(tmp_path, {"compose.yaml": "services: {}\n"})
    assert report.splitlines()[-1] == "Checked nothing, as there is no Kubernetes object here"


def test_a_terminal_gets_the_same_text_in_colour():
    shown = on_a_terminal("check")
    assert "\x1b[1;31merror[quota-exceeded]\x1b[0m" in shown
    assert COLOUR.sub("", shown) == run("check", folder=EXAMPLES).stdout


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}, {"NO_COLOR": "1", "FORCE_COLOR": "1"}])
def test_a_terminal_can_decline_colour(variables):
    assert on_a_terminal("check", **variables) == run("check", folder=EXAMPLES).stdout


def test_the_patch_of_migrate_has_colour_on_a_terminal_unless_declined(tmp_path):
    write_files(tmp_path, {"old.yaml": stream(flavor().replace("v1beta2", "v1beta1"))})
    patch = run("migrate", "--diff", folder=tmp_path, env={"FORCE_COLOR": "1"}).stdout
    assert patch.startswith("--- a/old.yaml\n") and not COLOUR.search(patch)
    assert "\x1b[1;32m+" in on_a_terminal("migrate", "--diff", folder=tmp_path)
    assert on_a_terminal("migrate", "--diff", folder=tmp_path, NO_COLOR="1") == patch
