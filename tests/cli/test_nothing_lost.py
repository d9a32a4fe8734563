"""Full disks, closed streams, signals and odd file names: a clear end, and every file as it was."""

import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from kqlint.errors import CannotRun
from kqlint.migrate.files import rewrite
from kqlint.report.formats import CHECK_FORMATS
from kqlint.text.decode import decode
from tests.cli.support import KQLINT, environment, piped
from tests.engine.diff.repositories import commit, git
from tests.migrate.support import MIGRATED_QUEUE, QUEUE
from tests.resolve.objects import job, queues
from tests.support import needs, run, write_files

FIXABLE = job(pod="nodeSelector: {rack: 7}")
EDITS = [pytest.param(["migrate"], QUEUE, id="migrate"), pytest.param(["check", "--fix"], FIXABLE, id="fix")]


def started(*arguments, folder, prepare=None, **settings):
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment(PYTHONDONTWRITEBYTECODE="1")}
    return subprocess.Popen([*KQLINT, *arguments], cwd=folder, preexec_fn=prepare, text=True, **defaults | settings)


def ended(*arguments, **settings):
    with started(*arguments, **settings) as process:
        said = process.communicate()[1]
    return process.returncode, said


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def allow_only_tiny_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.mark.parametrize(
    "command",
    [
        "check --write-baseline --baseline=old.json",
        "check --output=old.json",
        "check --report=sarif=old.json",
        "map --output=old.json",
        "check --fix",
        "migrate",
    ],
)
def test_a_failed_write_leaves_the_old_file_and_no_other(command, tmp_path):
    write_files(tmp_path, {"old.json": '{"version": 1, "findings": []}', "queue.yaml": QUEUE, "job.yaml": FIXABLE})
    before = contents(tmp_path)
    status, said = ended(*command.split(), folder=tmp_path, prepare=allow_only_tiny_files)
    assert status == 2
    assert re.search(r"kqlint: cannot write \w+\.\w+: File too large", said)
    assert contents(tmp_path) == before


@needs("kustomize")
def test_no_room_for_a_build_stops_the_run(tmp_path):
    write_files(tmp_path, {"kustomization.yaml": "resources: [job.yaml]", "job.yaml": job()})
    status, said = ended("check", folder=tmp_path, prepare=allow_only_tiny_files)
    assert (status, said) == (2, "kqlint: cannot write the temporary copy for kustomize: File too large\n")


@pytest.mark.parametrize("command", ["check", "map", "migrate --diff", "rules", "--version"])
def test_a_full_disk_under_stdout_is_named(command, tmp_path):
    write_files(tmp_path, {"queue.yaml": QUEUE})
    with open("/dev/full", "w") as full:
        status, said = ended(*command.split(), folder=tmp_path, stdout=full)
    assert (status, said.count("\n"), said.endswith("No space left on device\n")) == (2, 1, True)


@pytest.mark.parametrize(
    ("descriptor", "expected"),
    [
        (0, (2, "kqlint: cannot read stdin: it is closed\n")),
        (1, (2, "kqlint: cannot write the result: stdout is closed\n")),
        (2, (0, "")),
    ],
)
def test_a_closed_stream(descriptor, expected, tmp_path):
    ending = ended("check", "-", folder=tmp_path, stdin=subprocess.DEVNULL, prepare=lambda: os.close(descriptor))
    assert ending == expected


def test_output_to_dev_stdout_adds_to_the_file_behind_it(tmp_path):
    write_files(tmp_path, {"log": "earlier\n"})
    with open(tmp_path / "log", "a") as log:
        assert ended("check", "--output=/dev/stdout", folder=tmp_path, stdout=log) == (0, "")
    assert (tmp_path / "log").read_text().startswith("earlier\nTarget: ")


@pytest.mark.parametrize(("command", "text"), EDITS)
def test_a_read_only_file_is_left_alone_and_named(command, text, tmp_path):
    write_files(tmp_path, {"a.yaml": text})
    (tmp_path / "a.yaml").chmod(0o444)
    result = run(*command, folder=tmp_path)
    assert (result.exit_code, (tmp_path / "a.yaml").read_text()) == (1, text)
    assert re.search("a.yaml.*it is read-only", result.output)


def test_a_read_only_file_that_is_named_is_edited_only_if_the_system_allows_it(tmp_path):
    text = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ResourceFlavor\nmetadata: {name: a}\n"
    write_files(tmp_path, {"a.yaml": text})
    file = tmp_path / "a.yaml"
    file.chmod(0o444)
    run("migrate", "a.yaml", folder=tmp_path)
    assert file.read_text() == (text.replace("v1beta1", "v1beta2") if os.access(file, os.W_OK) else text)
    assert file.stat().st_mode & 0o777 == 0o444


@pytest.mark.parametrize(("command", "text"), EDITS)
def test_splitting_a_hard_link_is_said(command, text, tmp_path):
    write_files(tmp_path, {"a.yaml": text})
    os.link(tmp_path / "a.yaml", tmp_path / "copy.txt")
    assert re.search("a.yaml.*it is a hard link", run(*command, folder=tmp_path).output)
    assert (tmp_path / "a.yaml").read_text() != text == (tmp_path / "copy.txt").read_text()


def test_a_file_whose_owner_cannot_be_kept_is_not_replaced(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.yaml": QUEUE})
    stat = os.stat

    def stat_with_another_owner(path, **keywords):
        found = stat(path, **keywords)
        return os.stat_result((*found[:4], found.st_uid + 1, *found[5:])) if str(path).endswith("a.yaml") else found

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "stat", stat_with_another_owner)
    monkeypatch.setattr(os, "chown", refuse)
    result = run("migrate", folder=tmp_path)
    assert (result.exit_code, "belongs to another user" in result.stderr) == (2, True)
    assert contents(tmp_path) == {"a.yaml": QUEUE.encode()}


def test_a_file_that_changed_meanwhile_is_not_overwritten(tmp_path):
    write_files(tmp_path, {"a.yaml": "saved a moment ago"})
    with pytest.raises(CannotRun, match="it changed while kqlint was running"):
        rewrite(str(tmp_path / "a.yaml"), decode(QUEUE.encode()), MIGRATED_QUEUE)
    assert contents(tmp_path) == {"a.yaml": b"saved a moment ago"}


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and " Z " not in status.read_text()


def wait_until(condition):
    deadline = time.monotonic() + 50
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
@pytest.mark.parametrize(("command", "program"), [("check", "kustomize"), ("snapshot", "kubectl")])
def test_a_signal_leaves_no_child_and_no_temporary_file(sent, status, command, program, tmp_path):
    # The kustomize is a wrapper script, whose own child must go too.
    stall = "sleep 600 & echo $! > {0}; wait" if program == "kustomize" else "echo $$ > {0}; exec sleep 600"
    pid, scratch = tmp_path / "pid", tmp_path / "scratch"
    files = {"kustomization.yaml": "resources: [job.yaml]", "job.yaml": job()}
    write_files(tmp_path, files | {program: f"#!/bin/sh\n{stall.format(pid)}\n"})
    (tmp_path / program).chmod(0o755)
    scratch.mkdir()
    env = environment(PATH=f"{tmp_path}:{os.environ['PATH']}", TMPDIR=str(scratch))
    with started(command, folder=tmp_path, env=env, prepare=lambda: signal.signal(sent, signal.SIG_DFL)) as process:
        wait_until(lambda: pid.exists() and pid.read_text())
        process.send_signal(sent)
        assert process.wait(50) == status
    wait_until(lambda: not is_running(int(pid.read_text())))
    assert list(scratch.iterdir()) == []


def test_the_map_is_drawn_in_ascii_where_the_encoding_needs_it():
    drawn = piped(*KQLINT, "map", PYTHONIOENCODING="cp1252").stdout
    assert "\\u" not in drawn
    assert "`- " in drawn and "# own, never lent   = own, lendable   . borrowable" in drawn


EVERY_OUTPUT = [
    *(f"check --format={name}" for name in CHECK_FORMATS),
    *(f"map --format={name}" for name in ("text", "json", "mermaid", "markdown")),
    *(f"diff HEAD --format={name}" for name in ("text", "json", "markdown")),
    *("explain", "explain --format=json", "migrate --check", "migrate --diff", "migrate --format=json", "check --fix"),
]


def odd_project(folder, name):
    commit(folder, {"queues.yaml": queues()})
    write_files(folder, {name: "---\n".join([job(99), QUEUE, FIXABLE.replace("train\n", "other\n")])})
    return folder


@needs("git")
@pytest.mark.parametrize("command", EVERY_OUTPUT)
@pytest.mark.parametrize("name", ["::error::x.yaml", " ::warning a=b::x.yaml", "a\n::error::x ##[error] ##vso[a].yaml"])
def test_a_file_name_starts_no_workflow_command(command, name, tmp_path):
    result = run(*command.split(), folder=odd_project(tmp_path, name))
    lines = [line for line in result.output.splitlines() if not re.match(r"::\w+ title=kqlint", line)]
    assert result.exit_code in (0, 1)
    assert [line for line in lines if re.search(r"^\s*::\w|##(vso)?\[", line)] == []


@needs("git")
@pytest.mark.parametrize("command", [*EVERY_OUTPUT, "map --output=map.html", "check --write-baseline"])
def test_a_file_name_that_is_not_utf_8_is_no_bug(command, tmp_path):
    result = run(*command.split(), folder=odd_project(tmp_path, os.fsdecode(b"caf\xe9.yaml")))
    assert result.exit_code in (0, 1), result.stderr


@needs("git")
@pytest.mark.parametrize("name", [os.fsdecode(b"caf\xe9.yaml"), 'a\n"##[b].yaml'])
def test_git_applies_the_patch_for_an_odd_name(name, tmp_path):
    commit(tmp_path, {name: QUEUE})
    (tmp_path / "patch").write_bytes(run("migrate", "--diff", folder=tmp_path).stdout_bytes)
    git(tmp_path, "apply", "patch")
    assert (tmp_path / name).read_text() == MIGRATED_QUEUE


def test_json_gives_an_odd_name_back_unchanged(tmp_path):
    write_files(tmp_path, {"###[a].yaml": FIXABLE})
    assert json.loads(run("check", "--format=json", folder=tmp_path).stdout)["findings"][0]["file"] == "###[a].yaml"


def test_an_argument_that_is_not_utf_8_is_named(tmp_path):
    write_files(tmp_path, {"kustomization.yaml": "resources: []"})
    result = run("check", "--namespace", os.fsdecode(b"caf\xe9"), folder=tmp_path)
    assert (result.exit_code, result.stderr) == (2, "kqlint: a file name or an argument is not UTF-8: caf\\udce9\n")
