"""kqlint as a process of its own, and the projects that it is run on."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.engine.map.projects import POOL
from tests.support import ROOT

EXAMPLES = ROOT / "examples"
# The queues of `tests.engine.map.projects` cover only GPUs, which earns a note.
CONFIG = POOL + "rules:\n  queue-covers-only-devices: 'off'\n"
KQLINT = (sys.executable, "-m", "kqlint")


def environment(**variables):
    kept = {name: value for name, value in os.environ.items() if not name.endswith(("_COLOR", "GITHUB_ACTIONS"))}
    return kept | {"PYTHONPATH": str(ROOT), "TERM": "xterm"} | variables


def piped(*command, folder=EXAMPLES, **variables):
    return subprocess.run(command, cwd=folder, env=environment(**variables), capture_output=True, text=True)


def on_a_terminal(*arguments, folder=EXAMPLES, **variables):
    """What kqlint writes when its stdout is a terminal."""
    screen, terminal = pytest.importorskip("pty").openpty()
    settings = {"cwd": folder, "env": environment(**variables), "stdout": terminal, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*KQLINT, *arguments], **settings), open(screen, "rb", buffering=0) as stream:
        os.close(terminal)
        written = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while chunk := stream.read(65536):
                written += chunk
    return written.decode().replace("\r\n", "\n")
