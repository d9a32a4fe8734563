"""Patterns in `.gitignore` syntax. Nearly every project has some, and pathspec's import is half a small run."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

_ENDING = 4


class _Pattern(NamedTuple):
    """`steps` are globs for the parts of a path. Every name that it matches ends in `tail`; every path has `word`."""

    steps: tuple[str, ...]
    tail: str
    word: str
    only_folders: bool
    ignores: bool


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self._last_first = [pattern for line in lines if (pattern := _read(line))][::-1]
        self._by_ending: dict[str, list[_Pattern]] = {}

    def ignores(self, path: str) -> bool | None:
        """None where no pattern matches. A folder's path ends in "/". The folders above it are the caller's to ask."""
        ending, is_folder = path[-_ENDING:], path.endswith("/")
        if ending not in self._by_ending:
            name = ending.removesuffix("/")
            self._by_ending[ending] = [
                each
                for each in self._last_first
                if (is_folder or not each.only_folders) and name.endswith(each.tail[-len(name) :])
            ]
        path = path.removesuffix("/")
        for pattern in self._by_ending[ending]:
            if path.endswith(pattern.tail) and pattern.word in path and _matches(pattern.steps, path.split("/")):
                return pattern.ignores
        return None


def _read(line: str) -> _Pattern | None:
    text = line.rstrip(" ")
    text += " " if text.endswith("\\") and text != line else ""
    body = text.removeprefix("!").removesuffix("/")
    if not body or text.startswith("#"):
        return None
    written = body.removeprefix("/").split("/") if "/" in body else ["**", body]
    # `folder/**` is all that is in the folder, and not the folder itself.
    steps = tuple(map(_glob, [*written, "*"] if written[-1] == "**" else written))
    tail = steps[-1][1 + max(map(steps[-1].rfind, "*?]")) :]
    words = (word for step in steps for word in step.partition("[")[0].replace("?", "*").split("*"))
    return _Pattern(steps, tail, max(words, key=len), text.endswith("/"), not text.startswith("!"))


def _glob(step: str) -> str:
    """As fnmatch spells it."""
    if "\\" in step:
        step = re.sub(r"\\(.)", lambda found: f"[{found[1]}]" if found[1] in "*?[" else found[1], step)
    return step.replace("[^", "[!")


def _matches(steps: Sequence[str], parts: Sequence[str]) -> bool:
    if not _fits(parts[-1], steps[-1]):
        return False
    reached = {0}
    for step in steps:
        if step == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            reached = {index + 1 for index in reached if index < len(parts) and _fits(parts[index], step)}
    return len(parts) in reached


def _fits(name: str, glob: str) -> bool:
    """Most globs are settled without compiling them."""
    start = min((index for index in map(glob.find, "*?[") if index >= 0), default=None)
    return name == glob if start is None else name.startswith(glob[:start]) and fnmatchcase(name, glob)
