"""Times whole processes, taking turns so that a slow minute falls on all of them alike."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

# A process inherits its parent's peak memory, so a small one stands between. It times the commands one after another.
_LAUNCHER = """
import os, sys, time
started, cpu, peak, worst = time.perf_counter(), 0, 0, 0
for line in sys.argv[1:]:
    command = line.split("\\n")
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
    worst = max(worst, abs(os.waitstatus_to_exitcode(status)))
print(time.perf_counter() - started, cpu, peak, worst, file=sys.stderr)
"""
_UNUSUAL = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "KQLINT_")
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def nothing() -> None:
    pass


class Cost(NamedTuple):
    """Seconds, and the megabytes of the largest process."""

    wall: float
    cpu: float
    memory: float


class Work(NamedTuple):
    """Commands to run one after another in a folder. Their output must hold every text in `shows`.

    `before` is called before each run, and is not timed.
    """

    folder: Path
    commands: Sequence[Sequence[str]]
    shows: Sequence[str] = ()
    environment: Mapping[str, str] = {}
    before: Callable[[], object] = nothing


def timed(work: Work) -> tuple[Cost, str]:
    """With what was printed. Raises RuntimeError where the work was not done, as a quick failure is no result."""
    work.before()
    environment = {key: value for key, value in os.environ.items() if not key.startswith(_UNUSUAL)} | {
        **work.environment
    }
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map("\n".join, work.commands)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        done = subprocess.run(launcher, cwd=work.folder, env=environment, stdout=output, stderr=subprocess.PIPE)
        output.seek(0)
        printed = output.read() + done.stderr.decode()
    missing = [text for text in work.shows if text not in printed]
    *figures, status = done.stderr.decode().splitlines()[-1].split()
    if done.returncode or int(status) > 1 or missing:
        raise RuntimeError(f"{' '.join(work.commands[0])} failed, or did not show {missing[:3]}:\n{printed[-1000:]}")
    wall, cpu, peak = map(float, figures)
    return Cost(wall, cpu, peak * _RSS_UNIT / 2**20), printed


def in_turns(works: Sequence[Work], rounds: int) -> list[Cost]:
    """The median cost of each, after a round that fills the disk's cache and writes Python's bytecode."""
    costs = [[timed(work)[0] for work in works] for _ in range(1 + rounds)][1:]
    return [Cost(*map(median, zip(*each, strict=True))) for each in zip(*costs, strict=True)]
