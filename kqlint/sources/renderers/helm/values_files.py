"""Values files that no release names, and the chart that each belongs to."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.reasons import Gap
from kqlint.sources.files.listing import MANIFEST_ENDINGS, folders_above, is_within, patterns_in, walk
from kqlint.sources.origin import PointOrigin
from kqlint.sources.renderers.helm.charts import Chart, text_of
from kqlint.sources.renderers.helm.commands import HelmCommand, helm_commands
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.scope import Scope
from kqlint.text.values import Span

_IN_A_CHART = re.compile(r"(?:values[-._/].+|[^/]+[-._]values|ci/[^/]+)\.ya?ml")
_HOLDS_COMMANDS = re.compile(r"(?i).*\.(?:md|rst|sh|bash|mk)|readme(?:\.txt)?|(?:gnu)?makefile|justfile")
_UNKNOWN_FOLDER = re.compile(r".*(?:\$\{\w+\}|\$\([^)]*\)|\$\w+|~|<[^>]*>)/")


class LooseValues(NamedTuple):
    """One more build of a chart. `files` are in order, and `name` is the one that tells it from the others.

    `command` is the `helm` command that asks for it, if one does, and `command_at` is where that is written.
    """

    name: str
    files: tuple[str, ...]
    command: HelmCommand | None = None
    command_at: PointOrigin | None = None


class ChartValues(NamedTuple):
    """`base` are the files that the config gives the chart's own build."""

    base: tuple[str, ...] = ()
    loose: tuple[LooseValues, ...] = ()


def values_by_chart(charts: Sequence[Chart], scope: Scope, inputs: Inputs) -> tuple[dict[str, ChartValues], list[Gap]]:
    """By the chart's folder. For a chart that the config names, nothing is inferred."""
    found = {}
    matched = set()
    for chart in charts:
        keys = [key for key in scope.config.helm if key == chart.folder or _matching(key, [chart.folder], scope.root)]
        if keys:
            entries = scope.config.helm[chart.folder if chart.folder in keys else keys[-1]]
            found[chart.folder], used_patterns = _configured(entries, chart, scope)
            matched |= {*keys, *used_patterns}
    patterns = [entry for entries in scope.config.helm.values() for entry in entries if not os.path.isabs(entry)]
    unmatched = [each for each in (*filter(is_glob, scope.config.helm), *patterns) if each not in matched]
    gaps = [_matches_nothing(each, scope.root) for each in unmatched]

    others = [chart for chart in charts if chart.folder not in found]
    commanded = _commanded(charts, scope, inputs) if others else {}
    in_scope = set(scope.files)
    for chart in others:
        by_command = commanded.get(chart.folder, [])
        named = {file for each in by_command for file in each.files}
        own = [file for name, file in chart.files.items() if _IN_A_CHART.fullmatch(name) and file in in_scope]
        inside = [LooseValues(file, (file,)) for file in own if file not in named and _is_values(file, inputs)]
        found[chart.folder] = ChartValues((), (*inside, *by_command))
    return found, gaps


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text


def _matches_nothing(pattern: str, root: str) -> Gap:
    shown = os.path.relpath(pattern, root) if os.path.isabs(pattern) else pattern
    return Gap(f"`{shown}` under `helm` in the config matches nothing", "correct it, or remove it")


def _matching(pattern: str, paths: Sequence[str], root: str) -> list[str]:
    """`pattern` is absolute. Its `*` stays within a folder, and its `**` does not."""
    if not is_glob(pattern):
        return []
    matches = patterns_in(root, ["/" + os.path.relpath(pattern, root).replace(os.sep, "/")])
    return [path for path in paths if matches(path)]


def _configured(entries: tuple[str, ...], chart: Chart, scope: Scope) -> tuple[ChartValues, list[str]]:
    """Each file that a glob matches is a build, in which it takes the glob's place among the plain files.

    The config's reader has made the plain ones absolute. A glob is tried in the chart, then beside the config.
    """
    loose = []
    used_patterns = []
    for position, entry in enumerate(entries):
        if os.path.isabs(entry):
            continue
        folders = (chart.folder, os.path.dirname(scope.config.file or ""))
        in_chart, beside = (_matching(os.path.join(each, entry), scope.files, scope.root) for each in folders)
        before, after = (filter(os.path.isabs, part) for part in (entries[:position], entries[position + 1 :]))
        earlier, later = tuple(before), tuple(after)
        loose += [LooseValues(file, (*earlier, file, *later)) for file in in_chart or beside if file not in entries]
        used_patterns += [entry] if in_chart or beside else []
    return ChartValues(tuple(filter(os.path.isabs, entries)), tuple(loose)), used_patterns


def _is_values(file: str, inputs: Inputs) -> bool:
    """It is neither a manifest nor encrypted."""
    raw = b"\n" + (inputs.read(file) or b"")
    return not (b"\napiVersion:" in raw and b"\nkind:" in raw) and b"\nsops:" not in raw


def _commanded(charts: Sequence[Chart], scope: Scope, inputs: Inputs) -> dict[str, list[LooseValues]]:
    """Of the commands that give a chart the same files, the first counts."""
    folders = _Paths([chart.folder for chart in charts], scope.root)
    values_files = _Paths([file for file in scope.files if file.endswith(MANIFEST_ENDINGS)], scope.root)
    found: dict[str, dict[tuple[str, ...], LooseValues]] = {}
    for holder, text, command in _commands(scope, inputs):
        here = os.path.dirname(holder)
        # The chart is the last word that names one: the release, before it, may be named like a folder.
        chart = next(filter(None, (folders.find(word, here) for word in reversed(command.words[1:]))), "")
        files = tuple(values_files.find(name, here, chart) for name in command.values)
        if not chart or not all(file and _is_values(file, inputs) for file in files):
            continue
        if files != (os.path.join(chart, "values.yaml"),):
            at = PointOrigin(holder, text, Span(command.line, 1, command.line, 2))
            found.setdefault(chart, {}).setdefault(files, LooseValues(files[-1], files, command, at))
    return {chart: list(by_files.values()) for chart, by_files in found.items()}


def _commands(scope: Scope, inputs: Inputs) -> Iterator[tuple[str, str, HelmCommand]]:
    for path in walk(scope.root, scope.provider, scope.config.excluded, _holds_commands):
        if b"helm" in (inputs.read(path) or b"").lower():
            text = text_of(path, inputs)
            yield from ((path, text, command) for command in helm_commands(text))


def _holds_commands(name: str) -> bool:
    return _HOLDS_COMMANDS.fullmatch(name) is not None


class _Paths:
    """Finds the file or folder that a command means, although its working directory is not known."""

    def __init__(self, paths: Sequence[str], root: str) -> None:
        self._root = root
        self._by_name: dict[str, set[str]] = {}
        for path in paths:
            self._by_name.setdefault(os.path.basename(path), set()).add(path)

    def find(self, written: str, here: str, chart: str = "") -> str:
        """From the command's folder, one above it or the chart's; else the only one that ends so. Empty for none."""
        relative = _UNKNOWN_FOLDER.sub("", written, count=1)
        starts = [folder for folder in folders_above(here) if is_within(folder, self._root)]
        for start in filter(None, (*starts, chart)):
            path = os.path.normpath(os.path.join(start, relative))
            if path in self._by_name.get(os.path.basename(path), ()):
                return path
        ending = os.path.normpath(os.sep + relative)
        if ending.count(os.sep) == 1 and not written.startswith(".") and not chart:
            return ""  # a bare word, such as the release's name
        candidates = [
            path
            for path in self._by_name.get(os.path.basename(ending), ())
            if path.endswith(ending) or ending.endswith(path[len(self._root) :])
        ]
        return candidates[0] if len(candidates) == 1 else ""
