"""Questions to a cluster, through the user's own kubectl. Only `version` and `get` are ever run."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from typing import Any

from kqlint.errors import CannotRun
from kqlint.sources.children import Children
from kqlint.text.values import Fields, dig

_SECONDS = 300
_NOT_SERVED = ("doesn't have a resource type", "could not find the requested resource")


class Kubectl:
    def __init__(self, context: str | None) -> None:
        program = shutil.which("kubectl")
        if program is None:
            raise CannotRun("a snapshot is taken through kubectl, which is not on PATH")
        self._command = [program, *([f"--context={context}"] if context else [])]
        # A credential plugin may prompt on the terminal.
        self._children = Children(own_group=False)

    def every_of(self, resources: Sequence[str]) -> list[list[Fields] | None]:
        """`every`, for several resources at once."""
        return self._children.map(self.every, resources, threads=4)

    def server_version(self) -> str:
        done = self._run("version")
        if done.returncode:
            raise CannotRun(f"kubectl cannot reach the cluster: {_complaint(done)}")
        return str(dig(_answer(done), "serverVersion", "gitVersion") or "")

    def every(self, resource: str) -> list[Fields] | None:
        """The objects in all namespaces: none for a kind that is not served, None for one that may not be listed."""
        done = self._run("get", resource, "--all-namespaces")
        if not done.returncode:
            return [item for item in dig(_answer(done), "items") or () if isinstance(item, dict)]
        if "forbidden" in done.stderr.lower():
            return None
        if any(words in done.stderr for words in _NOT_SERVED):
            return []
        # A snapshot that silently lacked a kind whenever the network hiccups would not be fit to commit.
        raise CannotRun(f"kubectl could not list {resource}: {_complaint(done)}")

    def config_map(self, namespace: str, name: str) -> dict[str, str] | None:
        """Its data, which is empty if there is no such ConfigMap. None if it may not be read."""
        done = self._run("get", f"configmaps/{name}", f"--namespace={namespace}")
        if not done.returncode:
            return dict(dig(_answer(done), "data") or {})
        if "forbidden" in done.stderr.lower():
            return None
        if "not found" in done.stderr.lower():
            return {}
        raise CannotRun(f"kubectl could not read ConfigMap {namespace}/{name}: {_complaint(done)}")

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self._command, *arguments, "--output=json"]
        try:
            done = self._children.run(command, _SECONDS)
        except subprocess.TimeoutExpired as error:
            raise CannotRun(f"`kubectl {' '.join(arguments)}` gave no answer in {_SECONDS} seconds") from error
        except OSError as error:
            raise CannotRun(f"cannot run {command[0]}: {error.strerror}") from error
        output, errors = (each.decode(errors="replace") for each in (done.stdout, done.stderr))
        return subprocess.CompletedProcess(command, done.returncode, output, errors)


def _answer(done: subprocess.CompletedProcess[str]) -> Any:
    try:
        return json.loads(done.stdout)
    except ValueError as error:
        raise CannotRun(f"kubectl answered with something other than JSON: {done.stdout[:80]!r}") from error


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    lines = done.stderr.strip().splitlines()
    return lines[-1] if lines else f"it ended with status {done.returncode}"
