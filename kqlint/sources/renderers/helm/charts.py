"""A chart's files, with those of the local charts that it depends on."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from kqlint.sources.files.listing import CHART_FILE, is_within
from kqlint.sources.renderers.helm.values import Values
from kqlint.sources.renderers.inputs import Inputs
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Fields

_DEEPEST = 10


def text_of(file: str, inputs: Inputs) -> str:
    try:
        return decode(inputs.read(file) or b"").text
    except Unreadable:
        return ""


def fields_of(file: str, inputs: Inputs) -> Fields:
    document = next(iter(read_documents(text_of(file, inputs))), None)
    return document.data if isinstance(document, Document) and isinstance(document.data, dict) else {}


def values_of(files: Iterable[str], inputs: Inputs) -> Values:
    values = Values()
    for file in files:
        values.merge_file(file, text_of(file, inputs))
    return values


class Chart:
    """`files` are its own, by their paths within it. `missing` names the dependencies that need a download."""

    def __init__(self, folder: str, inputs: Inputs, above: tuple[str, ...] = ()) -> None:
        self.folder = folder
        self.file = os.path.join(folder, CHART_FILE)
        self.fields = fields_of(self.file, inputs)
        self.name = str(self.fields.get("name"))
        self.files: dict[str, str] = {}
        self.subcharts: list[Chart] = []
        self.missing: list[str] = []
        self.dependencies: list[Fields] = []
        self._inputs = inputs
        self._above = (*above, folder)
        self._collect(folder, "", (folder,))
        self._resolve_dependencies()

    def family(self) -> Iterator[Chart]:
        yield self
        for subchart in self.subcharts:
            yield from subchart.family()

    def file_of(self, source: str) -> str | None:
        """The file that a `# Source:` line names; for a packed subchart, none."""
        _, _, path = source.partition("/")
        if not path.startswith("charts/"):
            return self.files.get(path)
        path = path.removeprefix("charts/")
        alias = path.partition("/")[0]
        name = next((each.get("name") for each in self.dependencies if each.get("alias") == alias), alias)
        return next((subchart.file_of(path) for subchart in self.subcharts if subchart.name == name), None)

    def _collect(self, folder: str, prefix: str, walked: tuple[str, ...]) -> None:
        try:
            entries = sorted(self._inputs.provider.entries(folder))
        except OSError:
            return
        for name, file_type in entries:
            listed = os.path.join(folder, name)
            path = self._inputs.inside(listed) if file_type == "link" else listed
            if name[0] == "." and name != ".helmignore":
                continue
            if path is None or not self._inputs.provider.is_dir(path):
                # A link that leads out of the project is the chart's, and cannot be read.
                self.files[prefix + name] = path or listed
            elif self._inputs.provider.is_file(os.path.join(path, CHART_FILE)):
                if prefix == "charts/":
                    self._add_subchart(path)
            elif len(walked) < _DEEPEST and not any(is_within(each, path) for each in walked):
                self._collect(path, f"{prefix}{name}/", (*walked, path))

    def _add_subchart(self, folder: str) -> None:
        if folder not in self._above and len(self._above) < _DEEPEST:
            self.subcharts.append(Chart(folder, self._inputs, self._above))

    def _resolve_dependencies(self) -> None:
        older = self.files.pop("requirements.yaml", None)
        written = (fields_of(older, self._inputs) if older else self.fields).get("dependencies")
        for dependency in written if isinstance(written, list) else ():
            if not isinstance(dependency, dict):
                continue
            name, repository = str(dependency.get("name")), str(dependency.get("repository"))
            if repository.startswith("file://") and not self._has(name):
                folder = self._inputs.inside(os.path.join(self.folder, repository.removeprefix("file://")))
                if folder and self._inputs.provider.is_file(os.path.join(folder, CHART_FILE)):
                    self._add_subchart(folder)
            if self._has(name):
                self.dependencies.append(dependency)
            else:
                self.missing.append(name)

    def _has(self, name: str) -> bool:
        packed = any(path.startswith(f"charts/{name}-") and path.endswith(".tgz") for path in self.files)
        return packed or any(subchart.name == name for subchart in self.subcharts)


def helpers_of(chart: Chart, inputs: Inputs) -> str:
    """The text of the files that hold its named templates."""
    files = (file for each in chart.family() for name, file in each.files.items() if name.startswith("templates/"))
    return "\n".join(text_of(file, inputs) for file in files if os.path.basename(file).startswith("_"))


def chart_files(chart: Chart) -> frozenset[str]:
    return frozenset(file for member in chart.family() for file in belonging(member))


def belonging(chart: Chart) -> Iterator[str]:
    """A plain manifest that merely lies in a chart's folder is no part of what the chart renders."""
    for name, file in chart.files.items():
        if name.startswith(("templates/", "charts/")) or name in (CHART_FILE, "values.yaml", "values.schema.json"):
            yield file
            yield os.path.join(chart.folder, name)
