"""Rendering a chart as one release of it: with that release's name, namespace and values."""

import os
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes
from kqlint.sources.renderers.helm.charts import Chart, helpers_of, values_of
from kqlint.sources.renderers.helm.misspelt import misspelt_keys, misspelt_reasons
from kqlint.sources.renderers.helm.output import TemplateOrigin, read_rendered
from kqlint.sources.renderers.helm.provenance import ValuesIndex
from kqlint.sources.renderers.helm.render import template_finder
from kqlint.sources.renderers.helm.scratch import release_task
from kqlint.sources.renderers.helm.values import Values, leaves
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.programs import find_program, run_all
from kqlint.sources.traced import changed
from kqlint.text.values import KeyPath, Placeholder, dig

_ASKS_THE_CLUSTER = re.compile(rb"\{\{[^}]*(?:\blookup\b|\.Capabilities\b)")


class ReleaseValues(Values):
    """`files` are those that they came from. If it `replaces_defaults`, the chart's own values.yaml is not used."""

    def __init__(self) -> None:
        super().__init__()
        self.files: set[str] = set()
        self.replaces_defaults = False
        self.unknown_after: int | None = None

    def add_unknown_source(self) -> None:
        """Such as a Secret. It may override anything that was merged before it."""
        self.unknown_after = self.sources


class HelmInstall(NamedTuple):
    folder: str
    name: str
    namespace: str | None
    values: ReleaseValues


class RenderedChart(NamedTuple):
    """`complaint` is Helm's, if it failed. It `is_exact` if nothing that the result depends on is unknown."""

    manifests: list[Manifest]
    complaint: str
    is_exact: bool
    notes: Notes


def with_defaults(chart: Chart, values: ReleaseValues, inputs: Inputs) -> Values:
    defaults = [] if values.replaces_defaults else [os.path.join(chart.folder, "values.yaml")]
    return values.over(values_of(defaults, inputs))


def render_installs(installs: Sequence[tuple[Chart, HelmInstall]], inputs: Inputs) -> list[RenderedChart] | None:
    """None without the program."""
    program = find_program("helm")
    if program is None:
        return None
    tasks = []
    for chart, install in installs:
        task = release_task(program, chart, install.name, install.namespace, install.values.merged, inputs)
        if install.values.replaces_defaults:
            task = task._replace(files={**task.files, "chart/values.yaml": b""})
        tasks.append(task)
    return [_read(*pair, ran.output, ran.complaint, inputs) for pair, ran in zip(installs, run_all(tasks), strict=True)]


def _read(chart: Chart, install: HelmInstall, output: str, complaint: str, inputs: Inputs) -> RenderedChart:
    values = install.values
    unknown_keys = {_last_key(path) for path, value in leaves(values.merged) if type(value) is Placeholder}
    has_unknowns = bool(unknown_keys) or values.unknown_after is not None
    templates = (file for each in chart.family() for name, file in each.files.items() if name.startswith("templates/"))
    asks_the_cluster = any(_ASKS_THE_CLUSTER.search(inputs.read(file) or b"") for file in templates)
    is_exact = not has_unknowns and not asks_the_cluster and not any(each.missing for each in chart.family())
    index = ValuesIndex(partial(with_defaults, chart, values, inputs), partial(helpers_of, chart, inputs))
    read = read_rendered(output, chart.file, template_finder([chart], inputs), None, index, keep_empty=is_exact)
    manifests = [each for each in read.manifests if "test" not in str(each.annotations.get("helm.sh/hook"))]
    if has_unknowns:
        manifests = [_without_unknowns(each, index, values, unknown_keys) for each in manifests]
    if complaint or not values.merged:
        return RenderedChart(manifests, complaint, is_exact, read.notes)
    index.misspelt = misspelt_keys(chart, index.values, output, inputs)
    return RenderedChart(manifests, "", is_exact, (*read.notes, *misspelt_reasons(index.misspelt, index.values, chart)))


def _last_key(path: KeyPath) -> str:
    return next(key for key in reversed(path) if isinstance(key, str))


def _without_unknowns(manifest: Manifest, index: ValuesIndex, given: ReleaseValues, unknown_keys: set[str]) -> Manifest:
    """Each field that was worked out from an unknown value, or that an unknown source may set, is a placeholder."""
    origin = manifest.origin
    if not manifest.known_kind or manifest.kind == "CustomResourceDefinition" or not isinstance(origin, TemplateOrigin):
        return manifest
    defaults = index.values.sources - given.sources

    def is_unknown(path: KeyPath) -> bool:
        words = set(re.findall(r"\.(\w+)", origin.actions_at(path)))
        if not unknown_keys.isdisjoint(words):
            return True
        if given.unknown_after is None:
            return False
        entry = origin.entry_at(path)
        if entry is None:
            return "Values" in words
        return (index.values.source_of(entry) or 0) < defaults + given.unknown_after

    for path in [path for path, value in leaves(manifest.data) if type(value) is not Placeholder and is_unknown(path)]:
        holder: Any = dig(manifest.data, *path[:-1])
        holder[path[-1]] = Placeholder("${unknown}")
    return changed(manifest, manifest.data, origin)
