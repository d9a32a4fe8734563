"""Running kustomize and Helm on scratch copies, several at a time."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from kqlint.errors import CannotRun
from kqlint.sources.children import Children

SECONDS = 60


class Task(NamedTuple):
    """`files` are written, by their relative paths, to an empty folder in which `command` then runs."""

    command: tuple[str, ...]
    files: Mapping[str, bytes]


class Ran(NamedTuple):
    """`complaint` is empty where the program succeeded."""

    output: str
    complaint: str = ""


def find_program(name: str) -> str | None:
    found = shutil.which(name)
    return found and os.path.abspath(found)


def run_all(tasks: Sequence[Task]) -> list[Ran]:
    children = Children(own_group=True)
    return children.map(partial(_run_in_scratch, children), tasks, threads=os.cpu_count() or 1)


def _run_in_scratch(children: Children, task: Task) -> Ran:
    try:
        with tempfile.TemporaryDirectory(prefix="kqlint-") as scratch:
            _write(scratch, task.files)
            return _run(children, task.command, scratch)
    except OSError as error:
        program = os.path.basename(task.command[0])
        raise CannotRun(f"cannot write the temporary copy for {program}: {error.strerror}") from error


def _run(children: Children, command: tuple[str, ...], scratch: str) -> Ran:
    try:
        done = children.run(command, SECONDS, cwd=scratch, env=_environment(scratch), stdin=subprocess.DEVNULL)
    except subprocess.TimeoutExpired:
        return Ran("", f"it did not finish in {SECONDS} seconds")
    except OSError as error:
        return Ran("", f"it could not be run: {error.strerror}")
    said = done.stderr.decode(errors="replace").replace(os.path.realpath(scratch) + os.sep, "")
    if done.returncode:
        complaint = next((line for line in said.splitlines() if line.lower().startswith("error")), "")
        return Ran("", complaint.partition(": ")[2] or f"it ended with status {done.returncode}")
    return Ran(done.stdout.decode(errors="replace"))


def _write(scratch: str, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = os.path.join(scratch, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)


def _environment(scratch: str) -> dict[str, str]:
    """The user's own, which a version manager's shim needs, but with no cluster, plugins or chart repositories."""
    nowhere = os.path.join(scratch, "nowhere")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("HELM_", "KUSTOMIZE_", "KUBE"))}
    homes = ("KUBECONFIG", "KUSTOMIZE_PLUGIN_HOME", "HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME")
    return kept | dict.fromkeys(homes, nowhere) | {"KUBERC": "off", "GOGC": "400"}
