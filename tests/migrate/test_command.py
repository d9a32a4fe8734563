import codecs
import json
import os
import subprocess

import pytest

from tests.migrate.support import MIGRATED_QUEUE, OLD, QUEUE
from tests.support import needs, run, write_files

JSON_QUEUE = {
    "apiVersion": "kueue.x-k8s.io/v1beta1",
    "kind": "ClusterQueue",
    "metadata": {"name": "gpu"},
    "spec": {"cohort": "labs", "admissionChecks": ["budget"]},
}
MIGRATED_JSON_QUEUE = JSON_QUEUE | {
    "apiVersion": "kueue.x-k8s.io/v1beta2",
    "spec": {"cohortName": "labs", "admissionChecksStrategy": {"admissionChecks": [{"name": "budget"}]}},
}
WAYS_TO_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "no last newline": lambda text: text.rstrip().encode(),
    "markers": lambda text: f"---\n---\n{text}...\n---\n".encode(),
    "latin-1 comment": lambda text: f"# caf\xe9\n{text}".encode("latin-1"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_file_is_saved_the_way_it_was(way, tmp_path):
    write_files(tmp_path, {"queue.YML": WAYS_TO_SAVE[way](QUEUE)})
    result = run("migrate", folder=tmp_path)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "queue.YML: migrated 1 object")
    assert (tmp_path / "queue.YML").read_bytes() == WAYS_TO_SAVE[way](MIGRATED_QUEUE)
    assert os.listdir(tmp_path) == ["queue.YML"]


@pytest.mark.parametrize("layout", [{}, {"indent": 4}, {"indent": "\t"}, {"separators": (",", ":")}])
@pytest.mark.parametrize("shape", ["object", "List", "array"])
def test_json_stays_json(layout, shape, tmp_path):
    def whole(queue):
        listed = {"apiVersion": "v1", "kind": "List", "items": [queue, queue]}
        return {"object": queue, "List": listed, "array": [queue]}[shape]

    before = json.dumps(whole(JSON_QUEUE), **layout)
    write_files(tmp_path, {"queue.json": before.encode()})
    assert run("migrate", folder=tmp_path).exit_code == 0
    after = (tmp_path / "queue.json").read_text()
    assert json.loads(after) == whole(MIGRATED_JSON_QUEUE)
    assert ("\n" in after) == ("\n" in before)


@pytest.mark.parametrize("mode", [0o755, 0o640, 0o664])
def test_the_mode_stays(mode, tmp_path):
    write_files(tmp_path, {"queue.yaml": QUEUE})
    (tmp_path / "queue.yaml").chmod(mode)
    run("migrate", folder=tmp_path)
    assert ((tmp_path / "queue.yaml").read_text(), (tmp_path / "queue.yaml").stat().st_mode & 0o777) == (
        MIGRATED_QUEUE,
        mode,
    )


@pytest.mark.parametrize("paths", [(), ("link.yaml",)])
def test_a_link_stays_a_link_and_its_file_is_migrated_once(paths, tmp_path):
    write_files(tmp_path, {"real/queue.yaml": QUEUE})
    (tmp_path / "link.yaml").symlink_to("real/queue.yaml")
    assert "Migrated 1 object in 1 file" in run("migrate", *paths, folder=tmp_path).stdout
    assert (os.readlink(tmp_path / "link.yaml"), (tmp_path / "real/queue.yaml").read_text()) == (
        "real/queue.yaml",
        MIGRATED_QUEUE,
    )


def test_a_link_out_of_the_project_is_followed_only_when_named(tmp_path):
    write_files(tmp_path, {"theirs.yaml": QUEUE, "project/.kqlint.yaml": ""})
    (tmp_path / "project/link.yaml").symlink_to("../theirs.yaml")
    result = run("migrate", folder=tmp_path / "project")
    assert (result.exit_code, "outside the project" in result.stdout) == (1, True)
    assert (tmp_path / "theirs.yaml").read_text() == QUEUE
    assert run("migrate", "link.yaml", folder=tmp_path / "project").exit_code == 0
    assert (tmp_path / "theirs.yaml").read_text() == MIGRATED_QUEUE


def test_a_failed_write_loses_nothing_and_stops_no_other_file(tmp_path, monkeypatch):
    replace = os.replace

    def replace_all_but_a(draft, path):
        if path.endswith("a.yaml"):
            raise OSError(28, "No space left on device")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", replace_all_but_a)
    write_files(tmp_path, {"a.yaml": QUEUE, "b.yaml": QUEUE})
    result = run("migrate", folder=tmp_path)
    assert (result.exit_code, result.stderr) == (2, "kqlint: cannot write a.yaml: No space left on device\n")
    assert "Migrated 1 object in 1 file" in result.stdout
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.yaml": QUEUE, "b.yaml": MIGRATED_QUEUE}


def test_an_edit_that_does_not_read_back_as_intended_is_not_made(tmp_path, monkeypatch):
    monkeypatch.setattr("kqlint.migrate.editor.splice", lambda text, *_: text.replace("v1beta1", "v1beta2"))
    write_files(tmp_path, {"queue.yaml": QUEUE + "  admissionChecks: [budget]\n"})
    result = run("migrate", folder=tmp_path)
    assert (result.exit_code, "cannot be made safely" in result.stdout) == (1, True)
    assert (tmp_path / "queue.yaml").read_text().startswith(QUEUE)


def test_check_writes_nothing_and_says_whether_there_is_work(tmp_path):
    write_files(tmp_path, {"old.yaml": QUEUE, "new.yaml": MIGRATED_QUEUE})
    assert [run("migrate", "--check", name, folder=tmp_path).exit_code for name in ("old.yaml", "new.yaml")] == [1, 0]
    assert (tmp_path / "old.yaml").read_text() == QUEUE


@needs("git")
@pytest.mark.parametrize("way", sorted(WAYS_TO_SAVE.keys() - {"powershell"}))
def test_the_diff_is_a_patch_that_git_applies(way, tmp_path):
    write_files(tmp_path, {"queue.yaml": WAYS_TO_SAVE[way](QUEUE)})
    result = run("migrate", "--diff", folder=tmp_path)
    assert (result.exit_code, (tmp_path / "queue.yaml").read_bytes()) == (0, WAYS_TO_SAVE[way](QUEUE))
    subprocess.run(["git", "apply"], input=result.stdout_bytes, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "queue.yaml").read_bytes() == WAYS_TO_SAVE[way](MIGRATED_QUEUE)


@pytest.mark.parametrize(("given", "filtered"), [(QUEUE, MIGRATED_QUEUE), ("# nothing\n", "# nothing\n")])
def test_a_dash_filters_stdin_and_touches_no_file(given, filtered, tmp_path):
    write_files(tmp_path, {"queue.yaml": QUEUE})
    result = run("migrate", "-", folder=tmp_path, stdin=given)
    assert (result.exit_code, result.stdout, (tmp_path / "queue.yaml").read_text()) == (0, filtered, QUEUE)


@pytest.mark.parametrize(
    ("arguments", "config"),
    [(("--kueue-version", "0.14"), ""), ((), 'kueueVersion: "0.14"\n')],
    ids=["option", "config"],
)
def test_a_target_without_v1beta2_is_refused(arguments, config, tmp_path):
    write_files(tmp_path, {"queue.yaml": QUEUE, ".kqlint.yaml": config})
    result = run("migrate", *arguments, folder=tmp_path)
    assert (result.exit_code, "Kueue 0.14" in result.stderr) == (2, True)
    assert (tmp_path / "queue.yaml").read_text() == QUEUE


def test_an_old_pin_is_warned_of_and_a_newer_one_is_the_target(tmp_path):
    write_files(tmp_path, {"queue.yaml": QUEUE, "install.yaml": "image: registry.example/kueue/kueue:v0.12.3\n"})
    assert "warning: install.yaml:1 pins Kueue 0.12" in run("migrate", "--check", folder=tmp_path).stdout
    write_files(tmp_path, {"install.yaml": "image: registry.example/kueue/kueue:v0.17.1\n"})
    assert "Kueue 0.17 (pinned in install.yaml:1)" in run("migrate", "--check", folder=tmp_path).stdout


def test_excluded_hidden_and_context_files_are_not_written(tmp_path):
    names = ("vendor/queue.yaml", ".old/queue.yaml", "theirs/queue.yaml")
    write_files(tmp_path, {".kqlint.yaml": "exclude: [vendor/]\n", **dict.fromkeys(names, QUEUE)})
    result = run("migrate", "--context", "theirs", folder=tmp_path)
    assert (result.exit_code, ".old/queue.yaml:1: note" in result.stdout) == (0, True)
    assert [(tmp_path / name).read_text() for name in names] == [QUEUE] * 3


def test_an_object_in_a_helper_of_a_chart_is_migrated(tmp_path):
    helper = tmp_path / "chart/templates/_queue.tpl"
    write_files(
        tmp_path, {"chart/Chart.yaml": "name: a\n", helper: f'{{{{- define "queue" }}}}\n{QUEUE}{{{{- end }}}}\n'}
    )
    assert run("migrate", folder=tmp_path).exit_code == 0
    assert "apiVersion: kueue.x-k8s.io/v1beta2" in helper.read_text()


def test_an_unreadable_file_is_refused_when_named_and_reported_when_met(tmp_path):
    write_files(tmp_path, {"binary.yaml": b"kind\0", "queue.yaml": QUEUE})
    named, met = run("migrate", "binary.yaml", folder=tmp_path), run("migrate", folder=tmp_path)
    assert (named.exit_code, "cannot read binary.yaml: the file is binary" in named.stderr) == (2, True)
    assert (met.exit_code, "binary.yaml:1: left" in met.stdout) == (1, True)
    assert (tmp_path / "queue.yaml").read_text() == MIGRATED_QUEUE


def test_documents_that_kubectl_cannot_tell_apart_are_not_passed_over(tmp_path):
    write_files(tmp_path, {"queues.yaml": f"# two\n{QUEUE}---\n{QUEUE}".replace("\n", "\r").encode()})
    result = run("migrate", folder=tmp_path)
    assert (result.exit_code, "carriage return alone" in result.stdout) == (1, True)


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    text = OLD + 'kind: AdmissionCheck\nmetadata: {name: "a\\e[2J"}\nspec: {controllerName: c, retryDelayMinutes: 1}\n'
    write_files(tmp_path, {"check.yaml": text})
    assert "AdmissionCheck a\\x1b[2J: dropped" in run("migrate", folder=tmp_path).stdout


@pytest.mark.parametrize("workers", ["1", "3"])
def test_a_long_file_shared_among_workers_keeps_its_order_and_line_numbers(workers, tmp_path):
    unsure = QUEUE + "  admissionChecks: ${CHECKS}\n"

    def long(queue):
        return "".join(f"{queue.replace('gpu', f'gpu-{number}')}---\n" for number in range(1500)) + unsure

    write_files(tmp_path, {"all.yaml": long(QUEUE)})
    result = run("migrate", "--format", "json", folder=tmp_path, env={"KQLINT_WORKERS": workers})
    said = json.loads(result.stdout)
    assert (result.exit_code, said["summary"]["objects"], [each["line"] for each in said["left"]]) == (1, 1500, [10507])
    assert (tmp_path / "all.yaml").read_text() == long(MIGRATED_QUEUE)
