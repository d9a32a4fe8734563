"""Values files that no release names, and the chart that each belongs to."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.sources.files.listing import HELMFILES, MANIFEST_ENDINGS, command_files, folders_above, is_within
from kqlint.sources.origin import PointOrigin
from kqlint.sources.renderers.helm.charts import Chart, text_of, values_of
from kqlint.sources.renderers.helm.commands import HelmCommand, helm_commands, helmfile_releases
from kqlint.sources.renderers.helm.values import Values, parse_set_path, parse_set_value
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.scope import Scope
from kqlint.text.values import Span

_IN_A_CHART = re.compile(r"(?:values[-._/].+|[^/]+[-._]values|ci/[^/]+)\.ya?ml")
_UNKNOWN_FOLDER = re.compile(r".*(?:\$\{\w+\}|\$\([^)]*\)|\$\w+|~|<[^>]*>)/")


class ChartValues(NamedTuple):
    """The values of one build of a chart. `files` are in order. `name` is its own file, or else the chart's folder.

    A `helm` command that asks for it, at `command_at`, may add a `namespace` and `sets`: flags with their arguments.
    """

    name: str
    files: tuple[str, ...]
    namespace: str | None = None
    sets: tuple[tuple[str, str], ...] = ()
    command_at: PointOrigin | None = None


def loose_values(charts: Sequence[Chart], scope: Scope, inputs: Inputs) -> dict[str, list[ChartValues]]:
    """By the chart's folder. For a chart that the config names, nothing is inferred."""
    found = {
        folder: [ChartValues(name, files) for name, files in builds.items()]
        for folder, builds in scope.config.helm_globs.items()
    }
    others = [chart for chart in charts if chart.folder not in scope.config.helm]
    if not others:
        return found
    unapplied = set(scope.files).difference(*(cluster.files for cluster in scope.all_assembled))
    commanded = _commanded(charts, unapplied, scope, inputs)
    for chart in others:
        found[chart.folder] = commanded.get(chart.folder, [])
        if scope.cluster:
            continue  # the files in a chart are for different clusters, and nothing says which is for this one
        unnamed = unapplied.intersection(chart.files.values()).difference(*(each.files for each in found[chart.folder]))
        own = [file for name, file in chart.files.items() if _IN_A_CHART.fullmatch(name) and file in unnamed]
        found[chart.folder] += [ChartValues(file, (file,)) for file in own if _is_values(file, inputs)]
    return found


def merged_values(given: ChartValues, chart: Chart, inputs: Inputs) -> Values:
    """What the chart is rendered with, for tracing a field back."""
    values = values_of((os.path.join(chart.folder, "values.yaml"), *given.files), inputs)
    for flag, argument in given.sets:
        for name, _, text in (pair.partition("=") for pair in re.split(r",(?=[\w.\[\]-]+=)", argument)):
            if flag != "--set-json" and given.command_at and parse_set_path(name):
                values.set(parse_set_path(name), parse_set_value(text, flag == "--set-string"), given.command_at)
    return values


def _is_values(file: str, inputs: Inputs) -> bool:
    """It is neither a manifest nor encrypted."""
    raw = b"\n" + (inputs.read(file) or b"")
    return not (b"\napiVersion:" in raw and b"\nkind:" in raw) and b"\nsops:" not in raw


def _commanded(
    charts: Sequence[Chart], candidates: set[str], scope: Scope, inputs: Inputs
) -> dict[str, list[ChartValues]]:
    """Of the commands that give a chart the same last file, the first counts."""
    folders = _Paths([chart.folder for chart in charts], scope.root)
    values_files = _Paths([file for file in candidates if file.endswith(MANIFEST_ENDINGS)], scope.root)
    found: dict[str, dict[str, ChartValues]] = {}
    for holder, text, command in _commands(scope, inputs):
        here = os.path.dirname(holder)
        # The chart is the last word that names one: the release, before it, may be named like a folder.
        chart = next(filter(None, (folders.find(word, here) for word in reversed(command.words[1:]))), "")
        if not chart and command.folder and not {".", "./"}.isdisjoint(command.words):
            chart = folders.find(os.path.join(".", command.folder), here)
        files = tuple(values_files.find(name, here, chart) for name in command.values)
        if not chart or not all(file and _is_values(file, inputs) for file in files):
            continue
        if files != (os.path.join(chart, "values.yaml"),):
            at = PointOrigin(holder, text, Span(command.line, 1, command.line, 2))
            namespace = command.namespace if re.fullmatch(r"[a-z0-9-]+", command.namespace) else None
            loose = ChartValues(files[-1], files, namespace, command.sets, at)
            found.setdefault(chart, {}).setdefault(loose.name, loose)
    return {chart: list(by_files.values()) for chart, by_files in found.items()}


def _commands(scope: Scope, inputs: Inputs) -> Iterator[tuple[str, str, HelmCommand]]:
    for path in command_files(scope.root, scope.provider, scope.config.excluded):
        is_helmfile = os.path.basename(path) in HELMFILES
        if is_helmfile or b"helm" in (inputs.read(path) or b"").lower():
            text = text_of(path, inputs)
            commands = helmfile_releases(text) if is_helmfile else helm_commands(text)
            yield from ((path, text, command) for command in commands)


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
