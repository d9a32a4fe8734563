"""Workers, progress, Ctrl-C, and the short cuts that only save time."""

import os
import pty
import shutil
import signal
import subprocess
import sys

import pytest

from benchmarks.repository import Shape, write_repository
from kqlint.cli import output
from kqlint.cli.checking import CheckRequest, plain_request
from kqlint.engine.workers import in_parallel
from kqlint.errors import CannotRun
from kqlint.sources.options import Options
from tests.support import ROOT, run

KQLINT = [sys.executable, "-m", "kqlint"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_repository(folder, Shape(700, teams=12, v1beta1=True))
    return folder


@pytest.mark.parametrize("command", ["check --format=json", "explain --format=json", "migrate --diff"])
def test_the_result_does_not_depend_on_the_number_of_workers(project, command):
    def printed(workers):
        environment = os.environ | {"KQLINT_WORKERS": workers}
        return subprocess.run(
            [*KQLINT, *command.split(), "--no-cache"], cwd=project, env=environment, capture_output=True
        ).stdout

    alone = printed("1")
    assert b"team-011" in alone
    assert printed("2") == printed("5") == alone


def test_a_fault_in_a_worker_is_raised_in_the_parent(monkeypatch):
    monkeypatch.setenv("KQLINT_WORKERS", "2")

    def work(items):
        raise ValueError(f"in process {os.getpid()}")

    with pytest.raises(ValueError, match="in process") as raised:
        in_parallel(work, [1, 2], [1, 1])
    assert str(raised.value) != f"in process {os.getpid()}"


def test_a_worker_that_is_killed_gives_a_clear_error(monkeypatch):
    monkeypatch.setenv("KQLINT_WORKERS", "2")
    with pytest.raises(CannotRun, match="a worker process was killed"):
        in_parallel(lambda _: os.kill(os.getpid(), signal.SIGKILL), [1, 2], [1, 1])


def test_progress_shows_on_a_terminal_and_is_wiped(monkeypatch):
    screen, terminal = pty.openpty()
    with open(terminal, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        with output.progress_line(after_seconds=-1) as progress:
            progress(1, 4)
        shown = b""
        while not shown.endswith(b"[K"):
            shown += os.read(screen, 100)
    assert shown == b"\rkqlint: 25%\r\x1b[K"


@pytest.mark.parametrize("options", [[], ["--fail-on=warning"]])
def test_ctrl_c_ends_the_run_and_its_workers_with_one_line(project, options):
    stalling = (
        "import time; from kqlint.engine import cluster; from kqlint.cli.main import main\n"
        "cluster.ClusterSession.read = lambda *_: (print('working', flush=True), time.sleep(600))\n"
        "main()"
    )
    process = subprocess.Popen(
        [sys.executable, "-c", stalling, "check", *options],
        cwd=project,
        env=os.environ | {"KQLINT_WORKERS": "3"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdout.read(3 * len("working\n"))
    process.send_signal(signal.SIGINT)
    # The pipes close only when the last worker has gone.
    _, said = process.communicate()
    assert (process.returncode, said) == (130, b"\nkqlint: interrupted\n")


def test_a_reader_that_leaves_early_gets_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*KQLINT, "check", "examples"], cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "a.yaml b/",
        "--force-exclude --no-cache a.yaml",
        "a --closed-world --format json",
        "--format=sarif --format=concise",
    ],
)
def test_a_hooks_command_line_is_read_as_click_reads_it(arguments, monkeypatch):
    requests = []
    monkeypatch.setattr("kqlint.cli.check.check_and_report", lambda request: requests.append(request) or 0)
    run("check", *arguments.split())
    assert requests == [plain_request(arguments.split())]


@pytest.mark.parametrize("arguments", ["-", "--help", "--format", "--format xml", "--format=", "--fix", "-- a"])
def test_any_other_command_line_is_left_to_click(arguments):
    assert plain_request(arguments.split()) is None
    assert plain_request([]) == CheckRequest(Options(use_cache=True))


def test_a_hooks_run_imports_no_library():
    script = "import sys\nfrom kqlint.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, "check", "examples/jobs/finetune.yaml"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert "no findings" in printed
    assert {"click", "yaml", "ruamel.yaml", "jsonschema", "celpy"}.isdisjoint(printed.split())


def test_a_run_on_one_job_imports_no_component_that_it_does_not_meet(tmp_path):
    shutil.copy(ROOT / "examples/jobs/finetune.yaml", tmp_path)
    script = "import sys\nfrom kqlint.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, "check", "--no-cache", "finetune.yaml"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "no findings" in printed
    unused = {"kqlint.cluster.pipeline.pod_groups", "kqlint.model.claims", "kqlint.model.queues"}
    assert unused.isdisjoint(printed.split())


def test_a_misspelt_command_gets_a_suggestion():
    result = run("chek")
    assert (result.exit_code, "Did you mean 'check'?" in result.stderr) == (2, True)
