"""Which files a folder holds: YAML, JSON and templates, less the hidden, git-ignored and excluded ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence

from kqlint.errors import CannotRun
from kqlint.sources.files.gitignore import Patterns

CONFIG_NAME = ".kqlint.yaml"
KUSTOMIZATION_NAMES = frozenset({"kustomization.yaml", "kustomization.yml", "Kustomization"})
MANIFEST_ENDINGS = (".yaml", ".yml", ".json")
TEMPLATE_ENDINGS = (".tftpl", ".tmpl", ".j2", ".yamltpl")
_ENDINGS = MANIFEST_ENDINGS + TEMPLATE_ENDINGS

# Given an absolute path (a folder's ends in "/"): True to leave it out, False to keep it, None for no opinion.
Ignore = Callable[[str], bool | None]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def folders_above(folder: str) -> Iterator[str]:
    """The folder itself, then each parent."""
    while True:
        yield folder
        if (parent := os.path.dirname(folder)) == folder:
            return
        folder = parent


def nearest_with(name: str, folder: str) -> str | None:
    return next((each for each in folders_above(folder) if os.path.exists(os.path.join(each, name))), None)


def patterns_in(folder: str, lines: Sequence[str]) -> Ignore:
    """Patterns in `.gitignore` syntax, relative to a folder."""
    patterns, start = Patterns(lines), folder.rstrip(os.sep) + os.sep

    def ignore(path: str) -> bool | None:
        is_below = path.startswith(start) and path != start
        return patterns.ignores(path[len(start) :].replace(os.sep, "/")) if is_below else None

    return ignore


def _ignore_file(folder: str, name: str = ".gitignore") -> list[Ignore]:
    try:
        with open(os.path.join(folder, name), encoding="utf-8-sig", errors="replace") as file:
            return [patterns_in(folder, file.read().splitlines())]
    except OSError:
        return []


def _inherited_ignores(folder: str) -> list[Ignore]:
    root = nearest_with(".git", folder)
    if root is None:
        return []
    above = [each for each in folders_above(folder) if is_within(each, root)][1:]
    return [ignore for each in reversed(above) for ignore in _ignore_file(each)]


def _ignored(path: str, ignores: Sequence[Ignore]) -> bool:
    for ignore in reversed(ignores):
        if (verdict := ignore(path)) is not None:
            return verdict
    return False


def walk(folder: str, exclude: Ignore | None = None) -> list[str]:
    """The files under an absolute folder, sorted. Links to folders are not followed, so a loop of them is harmless."""
    inherited = _inherited_ignores(folder)
    # A folder that the user named is wanted, whatever the patterns above it say.
    inherited = [] if _ignored(folder + os.sep, inherited) else inherited
    excluded = [exclude] if exclude and not exclude(folder + os.sep) else []
    found = []
    pending = [(folder, inherited)]
    while pending:
        current, ignores = pending.pop()
        try:
            entries = list(os.scandir(current))
        except OSError as error:
            if current == folder:
                raise CannotRun(f"cannot read {folder}: {error.strerror}") from error
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            ignores = ignores + _ignore_file(current)
        rules = ignores + excluded
        for entry in entries:
            if entry.name[0] == ".":
                continue
            if entry.is_dir(follow_symlinks=False):
                if not _is_downloaded(entry) and not (rules and _ignored(entry.path + os.sep, rules)):
                    pending.append((entry.path, ignores))
            elif _is_candidate(entry) and not (rules and _ignored(entry.path, rules)):
                found.append(entry.path)
    return sorted(found)


def _is_downloaded(folder: os.DirEntry[str]) -> bool:
    """Go's and npm's copies of other people's code, with their test fixtures."""
    is_gos = folder.name == "vendor" and os.path.isfile(os.path.join(folder.path, "modules.txt"))
    return is_gos or folder.name == "node_modules"


def _is_candidate(entry: os.DirEntry[str]) -> bool:
    if not entry.name.lower().endswith(_ENDINGS) and entry.name not in KUSTOMIZATION_NAMES:
        return False
    return os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file()


def discover(paths: Sequence[str], exclude: Ignore | None = None) -> list[str]:
    """The absolute files that some paths stand for, each once. A file that is named is never left out."""
    found: dict[str, None] = {}
    for path in paths:
        if not os.path.exists(path):
            raise CannotRun(f"cannot read {path}: there is no such file or folder")
        absolute = os.path.abspath(path)
        found |= dict.fromkeys(walk(absolute, exclude) if os.path.isdir(absolute) else [absolute])
    return list(found)
