"""Running kustomize and Helm on scratch copies, several at a time."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from kqlint.cache.run import Cache, current_cache, may_hold_secret
from kqlint.cache.store import digest_of
from kqlint.errors import CannotRun
from kqlint.sources.children import Children

SECONDS = 60
# Failures of the machine, not of the input.
_PASSING_FAULT = r"(?i)no space left|too many open files|temporarily unavailable|cannot allocate|permission denied"


class Task(NamedTuple):
    """`files` are written, by their relative paths, to an empty folder in which `command` then runs."""

    command: tuple[str, ...]
    files: Mapping[str, bytes]


class Ran(NamedTuple):
    """`complaint` is empty where the program succeeded. Unless it `is_repeatable`, nothing made of it may be kept."""

    output: str
    complaint: str = ""
    is_repeatable: bool = True


def find_program(name: str) -> str | None:
    found = shutil.which(name)
    path = found and os.path.abspath(found)
    cache = current_cache()
    if cache is not None and name not in cache.programs:
        cache.programs[name] = _version(path, cache) if path else None
    return path


def program_version(name: str) -> str | None:
    """What the program on PATH says of its version, in a run with a cache. None if it is missing."""
    cache = current_cache()
    return cache.programs[name] if find_program(name) and cache else None


def _version(program: str, cache: Cache) -> str:
    """Asked in each run, since a version manager's shim stays the same file when the version changes."""
    options = ("--client",) if os.path.basename(program).startswith("kubectl") else ()
    (ran,) = _run_each([Task((program, "version", *options), {})])
    if ran.complaint:
        cache.is_repeatable = False
    return ran.output


def run_all(tasks: Sequence[Task]) -> list[Ran]:
    """A task that was run before, on the same files and by the same version of the program, comes from the cache."""
    cache = current_cache()
    if cache is None:
        return _run_each(tasks)
    keys = [_key(task) for task in tasks]
    known: dict[bytes, Ran | None] = {key: cache.get("render", key) for key in keys}
    missing = {key: task for key, task in zip(keys, tasks, strict=True) if known[key] is None}
    for (key, task), ran in zip(missing.items(), _run_each(list(missing.values())), strict=True):
        known[key] = ran
        if ran.complaint and (not ran.is_repeatable or any(map(may_hold_secret, task.files.values()))):
            # The complaint shows in the result, so that is not kept either.
            cache.is_repeatable = False
            known[key] = ran._replace(is_repeatable=False)
        elif version_of(task.command) and not may_hold_secret(ran.output.encode()):
            cache.put("render", key, value=ran)
    return [ran for ran in map(known.get, keys) if ran is not None]


def _key(task: Task) -> bytes:
    return digest_of((version_of(task.command), task.command[1:], sorted(task.files.items())))


def version_of(command: Sequence[str]) -> str | None:
    """Of a program that `find_program` gave. None with no cache, and "" if it would not say."""
    cache = current_cache()
    return cache.programs.get(os.path.splitext(os.path.basename(command[0]))[0]) if cache else None


def _run_each(tasks: Sequence[Task]) -> list[Ran]:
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
        return Ran("", f"it did not finish in {SECONDS} seconds", is_repeatable=False)
    except OSError as error:
        return Ran("", f"it could not be run: {error.strerror}", is_repeatable=False)
    said = done.stderr.decode(errors="replace").replace(os.path.realpath(scratch) + os.sep, "")
    if done.returncode:
        complaint = next((line for line in said.splitlines() if line.lower().startswith("error")), "")
        is_repeatable = bool(complaint) and not re.search(_PASSING_FAULT, complaint)
        return Ran("", complaint.partition(": ")[2] or f"it ended with status {done.returncode}", is_repeatable)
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
