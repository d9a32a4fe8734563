import json
import os
import shutil
import sys

import pytest

import kqlint
from kqlint.bundled import rule_ids
from tests.cli.support import CONFIG, EXAMPLES, KQLINT, piped
from tests.engine.map.projects import flavor, job, queues
from tests.support import ROOT, needs, run, write_files

CLEAN = {".kqlint.yaml": CONFIG, "queues.yaml": queues(), "job.yaml": job()}
WARNED = CLEAN | {"old.yaml": flavor("old").replace("v1beta2", "v1beta1")}
PROJECTS = {
    "clean": CLEAN,
    "unknown": CLEAN | {".kqlint.yaml": ""},
    "warning": WARNED,
    "error": WARNED | {"job.yaml": job(gpus=9)},
}


def test_version_is_the_packages():
    result = run("--version")
    assert (result.exit_code, result.stdout) == (0, f"kqlint {kqlint.__version__}\n")


def test_python_dash_m_is_the_same_program():
    done = piped(*KQLINT, "check")
    assert (done.returncode, done.stdout, done.stderr) == (1, run("check", folder=EXAMPLES).stdout, "")
    assert piped(*KQLINT, "--help").stdout.startswith("Usage: kqlint ")


def test_help_describes_each_command_in_a_whole_line():
    rows = [row.split(maxsplit=1) for row in run("--help").stdout.partition("Commands:\n")[2].splitlines()]
    assert {name for name, _ in rows} == {"check", "explain", "diff", "map", "migrate", "snapshot", "rules", "server"}
    assert [text for _, text in rows if text.endswith("...")] == []


@pytest.mark.parametrize(
    ("project", "statuses"),
    [("clean", [0, 0, 0, 0]), ("unknown", [0, 0, 0, 1]), ("warning", [0, 0, 1, 1]), ("error", [1, 1, 1, 1])],
)
def test_fail_on_sets_the_least_that_fails(tmp_path, project, statuses):
    write_files(tmp_path, PROJECTS[project])
    levels = ([], ["--fail-on=error"], ["--fail-on=warning"], ["--fail-on=unknown"])
    assert [run("check", *level, folder=tmp_path).exit_code for level in levels] == statuses


def test_a_note_fails_no_run(tmp_path):
    write_files(tmp_path, PROJECTS["warning"] | {".kqlint.yaml": CONFIG + "  deprecated-api: note"})
    result = run("check", "--fail-on=unknown", folder=tmp_path)
    assert result.exit_code == 0 and "note[deprecated-api]" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "absent.yaml"], "cannot read absent.yaml: there is no such file or folder"),
        (["explain", "--context", "absent"], "cannot read absent"),
        (["check", "--config", "absent.yaml"], "absent.yaml"),
        (["check", "--kueue-version", "latest"], "'latest' is no version"),
        (["check", "--select", "quota-exceded"], "did you mean `quota-exceeded`?"),
        (["check", "--ignore", "zzz"], "there is no rule `zzz`: `kqlint rules` lists the rules"),
        (["check", "--fail-on", "note"], "'note' is not one of"),
        (["check", "--output", "absent/out.txt"], "cannot write absent/out.txt"),
        (["explain", "--format", "sarif"], "'sarif' is not one of"),
        (["rules", "quota-exceded"], "did you mean `quota-exceeded`?"),
        (["rules", "../README"], "there is no rule"),
        (["chek"], "No such command 'chek'"),
    ],
)
def test_a_run_that_cannot_be_done_exits_2_and_says_why_on_stderr(arguments, said):
    result = run(*arguments, folder=EXAMPLES)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


def test_a_bug_exits_3_with_a_traceback_only_on_request(monkeypatch):
    monkeypatch.setattr("kqlint.cli.explain.run_explain", lambda *arguments: 1 / 0)
    plain, debug = (run("explain", folder=EXAMPLES, env={"KQLINT_DEBUG": value}) for value in (None, "1"))
    assert (plain.exit_code, plain.stdout, debug.exit_code) == (3, "", 3)
    assert "a bug in kqlint: ZeroDivisionError" in plain.stderr and "KQLINT_DEBUG=1" in plain.stderr
    assert "Traceback" not in plain.stderr and "Traceback" in debug.stderr


@pytest.mark.parametrize(
    ("arguments", "rules", "status"),
    [
        (["--select", "deprecated-api"], ["deprecated-api"], 0),
        (["--ignore", "quota-exceeded"], ["deprecated-api"], 0),
        (["--select", "deprecated-api, quota-exceeded"], ["quota-exceeded", "deprecated-api"], 1),
        (["--ignore", "deprecated-api", "--ignore", "quota-exceeded"], [], 0),
        (["--select", "deprecated-api,quota-exceeded", "--ignore", "deprecated-api"], ["quota-exceeded"], 1),
    ],
)
def test_select_and_ignore_decide_the_findings_and_the_status(tmp_path, arguments, rules, status):
    write_files(tmp_path, PROJECTS["error"])
    result = run("check", "--format", "json", *arguments, folder=tmp_path)
    assert ([each["rule"] for each in json.loads(result.stdout)["findings"]], result.exit_code) == (rules, status)


@pytest.mark.parametrize("command", ["check", "explain", "map", "rules"])
def test_output_gets_what_stdout_would_without_colour(tmp_path, command):
    printed = run(command, folder=EXAMPLES)
    written = run(command, "--output", tmp_path / "out", folder=EXAMPLES, env={"FORCE_COLOR": "1"})
    assert (written.exit_code, written.stdout) == (printed.exit_code, "")
    assert (tmp_path / "out").read_text(encoding="utf-8") == printed.stdout
    assert run(command, "-o", "-", folder=EXAMPLES).stdout == printed.stdout


def test_rules_lists_every_rule_once_under_its_gate():
    sections = {each.split(":")[0]: each.splitlines()[1:] for each in run("rules").stdout.split("\n\n")}
    assert sorted(row.split()[0] for rows in sections.values() for row in rows) == rule_ids()
    (row,) = (row.split(maxsplit=2) for row in sections["Admit"] if " quota-exceeded " in row)
    assert row == ["quota-exceeded", "error", "A job needs more than its ClusterQueue can ever give it."]


def test_rules_with_an_id_prints_its_page():
    page = (ROOT / "rules" / "quota-exceeded.md").read_text(encoding="utf-8")
    assert run("rules", "quota-exceeded").stdout == page
    (rule,) = json.loads(run("rules", "quota-exceeded", "--format", "json").stdout)["rules"]
    assert (rule["id"], rule["severity"], rule["gate"], rule["page"]) == ("quota-exceeded", "error", "admit", page)


def test_the_rule_list_as_json_has_no_pages():
    listed = json.loads(run("rules", "--format", "json").stdout)
    assert listed["version"] == 1 and [each["id"] for each in listed["rules"]] == rule_ids()
    assert {tuple(each) for each in listed["rules"]} == {("id", "summary", "severity", "gate")}


@needs("bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("m", ["map", "migrate"]),
        ("check --ku", ["--kueue-version", "--kubernetes-version"]),
        ("check --format git", ["github", "gitlab"]),
        ("rules quota-e", ["quota-exceeded"]),
    ],
)
def test_bash_completes_commands_options_formats_and_rules(typed, offered):
    programs = os.path.dirname(sys.executable)
    assert shutil.which("kqlint", path=programs)
    script = f"""
        eval "$(_KQLINT_COMPLETE=bash_source kqlint)"
        COMP_WORDS=(kqlint {typed}) COMP_CWORD={len(typed.split())}
        _kqlint_completion kqlint
        echo "${{COMPREPLY[@]}}"
    """
    assert piped("bash", "-c", script, PATH=programs + os.pathsep + os.environ["PATH"]).stdout.split() == offered


@pytest.mark.parametrize(("shell", "start"), [("zsh", "#compdef kqlint"), ("fish", "function _kqlint_completion")])
def test_the_other_shells_get_a_completion_script(shell, start):
    assert piped(*KQLINT, _KQLINT_COMPLETE=f"{shell}_source").stdout.startswith(start)
