"""Kustomizations and the files that they name: which uses which, and what has to be left out of a build."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kqlint.kube.manifest import Origin
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.documents import read_file
from kqlint.sources.files.listing import CHART_FILE, KUSTOMIZATION_NAMES
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.helm.charts import Chart, chart_files
from kqlint.sources.renderers.inputs import Inputs
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Fields, KeyPath, dig

_PIPE = "pipe a full `kustomize build` to `kqlint check -`"
REMOTE = Gap("a kustomization's remote entry was left out of its build", _PIPE)
MISSING = Gap("a kustomization names a file that is missing or unreadable", "add the file, or remove the entry")
OUTSIDE = Gap("a kustomization's entry outside the project was left out of its build", _PIPE)
PLUGIN = Gap("a kustomization's plugin or remote Helm chart was left out of its build", _PIPE)
_OPAQUE = {REMOTE: "a remote base", MISSING: "a missing base", OUTSIDE: "a base outside the project"}

GENERATORS = ("configMapGenerator", "secretGenerator")
_REMOTE = re.compile(r"[a-z0-9+]+://|git::|[\w.-]+@[\w.-]+:|[\w-]+(?:\.[\w-]+)+[/:]")
_DEEPEST = 100


class Layer:
    """One kustomization.

    `files` maps each file entry, as written, to its path; an entry that is not there was left out. `opaque` says what
    was left out that could define objects, and `left_out` has those entries. `named` also holds the paths as they are
    spelt, links and all.
    `secrets` are the entries that only a secretGenerator names, whose files are never read.
    `missing` has the place and the path of each entry that is not on disk. It `is_generated` if no file holds it.
    `charts` are those of its `helmCharts` that are in the project. What Helm makes of them is `rendered` for a build.
    """

    def __init__(self, origin: Origin, fields: Fields, folder: str) -> None:
        self.origin = origin
        self.folder = folder
        self.fields = fields
        self.is_generated = False
        self.missing: list[tuple[KeyPath, str]] = []
        self.is_component = self.fields.get("kind") == "Component"
        self.resources: list[str | Layer] = []
        self.components: list[Layer] = []
        self.files: dict[str, str] = {}
        self.secrets: set[str] = set()
        self.named = {origin.file}
        self.notes: list[Note] = []
        self.opaque = ""
        self.left_out: list[str] = []
        self.charts: dict[KeyPath, Chart] = {}
        self.rendered: list[str] = []
        self.chart_notes: list[Note] = []

    def entries(self, field: str, kind: type) -> Iterator[tuple[KeyPath, Any]]:
        return entries(self.fields, field, kind)

    def files_read(self) -> list[str]:
        """Its own file, and those that it names."""
        named = (file for entry, file in self.files.items() if entry not in self.secrets)
        return [self.origin.file, *named, *(file for chart in self.charts.values() for file in chart_files(chart))]

    def object_files(self) -> list[str]:
        return [*(file for file in self.resources if isinstance(file, str)), *self.rendered]

    def closure(self) -> list[Layer]:
        """Every layer of its build, each once, in the order in which they act: itself last."""
        seen: dict[Layer, None] = {}

        def visit(layer: Layer) -> None:
            for below in (*layer.resources, *layer.components):
                if isinstance(below, Layer) and below not in seen:
                    visit(below)
            seen[layer] = None

        visit(self)
        return list(seen)


def entries(fields: Fields, field: str, kind: type) -> Iterator[tuple[KeyPath, Any]]:
    """The items of a list that are of the expected type, each with its path."""
    items = fields.get(field)
    for index, item in enumerate(items if isinstance(items, list) else ()):
        if isinstance(item, kind):
            yield (field, index), item


def is_inline(entry: str) -> bool:
    return "\n" in entry or entry.lstrip().startswith("{")


def generator_files(generator: Fields) -> Iterator[tuple[str, str]]:
    """Each key and the entry of the file that fills it."""
    for _, entry in entries(generator, "files", str):
        key, _, name = entry.rpartition("=")
        yield key or os.path.basename(name), name


def env_files(generator: Fields) -> list[str]:
    old = generator.get("env")
    return [entry for _, entry in entries(generator, "envs", str)] + ([old] if isinstance(old, str) else [])


def generator_entries(layer: Layer, field: str) -> Iterator[str]:
    """The files that its ConfigMaps or its Secrets are made of."""
    for _, generator in layer.entries(field, dict):
        yield from (name for _, name in generator_files(generator))
        yield from env_files(generator)


class Layers:
    """Every kustomization of a project, read once."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._provider = inputs.provider
        self._read: dict[str, Layer | None] = {}
        self._used: set[Layer] = set()
        self._depth = 0

    def all(self) -> list[Layer]:
        return [layer for layer in self._read.values() if layer]

    def outermost(self) -> list[Layer]:
        return [layer for layer in self.all() if layer not in self._used]

    def load(self, file: str) -> Layer | None:
        """None for a file that is no kustomization, and for one that is reached again through itself."""
        if file not in self._read and self._depth < _DEEPEST:
            self._read[file] = None
            self._depth += 1
            self._read[file] = self._parse(file)
            self._depth -= 1
        return self._read.get(file)

    def _parse(self, file: str) -> Layer | None:
        raw = self._inputs.read(file)
        if raw is None or re.search(rb"(?m)^apiVersion: *.?kustomize\.toolkit\.fluxcd\.io", raw):
            return None
        try:
            text = decode(raw).text
        except Unreadable:
            text = ""
        document = next(iter(read_documents(text, True)), None)
        if isinstance(document, Document) and isinstance(document.data, dict):
            layer = Layer(FileOrigin(file, text, document), document.data, os.path.dirname(file))
            self.link(layer)
            lost_entries = bool(document.duplicates or document.uncertain)
        else:
            layer = Layer(FileOrigin(file, text, Document({}, 1, 0, 0)), {}, os.path.dirname(file))
            layer.notes += read_file(file, raw, templated=True, named=True).notes
            layer.opaque = "an unreadable kustomization" if document else ""
            lost_entries = True
        if lost_entries:
            # Whatever it was meant to name may be a patch, which must not be judged by itself.
            words = re.findall(r"[\w./-]+\.(?:ya?ml|json)\b", re.sub(r"#.*", "", text))
            layer.named.update(os.path.normpath(os.path.join(layer.folder, word)) for word in words)
        return layer

    def link(self, layer: Layer) -> None:
        """Finds the files and kustomizations that it names."""
        for field in ("resources", "bases"):
            bases = (self._base(layer, entry) for _, entry in layer.entries(field, str))
            layer.resources += filter(None, bases)
        for _, entry in layer.entries("components", str):
            if isinstance(found := self._base(layer, entry), Layer):
                layer.components.append(found)
        for entry in _file_entries(layer):
            self._file(layer, entry)
        for field in ("transformers", "generators", "validators"):
            for _, entry in layer.entries(field, str):
                self._plugin(layer, entry)
        for entry in generator_entries(layer, "secretGenerator"):
            if entry not in layer.files:
                layer.secrets.add(entry)
                self._file(layer, entry)
        are_whole = [self._chart(layer, *each) for each in layer.entries("helmCharts", dict)]
        if not all(are_whole) or layer.fields.get("helmChartInflationGenerator") or layer.fields.get("generators"):
            layer.notes.append(PLUGIN)
            layer.opaque = layer.opaque or "a kustomize generator"
            layer.left_out.append("generators")
        for path, entry in _listed_entries(layer):
            found = self._inputs.inside(os.path.join(layer.folder, entry)) if entry not in layer.files else None
            if found and not _REMOTE.match(entry) and not self._provider.exists(found):
                layer.missing.append((path, found))

    def _chart(self, layer: Layer, path: KeyPath, entry: Fields) -> bool:
        """False if it needs a download. Kustomize looks where it would have put one first."""
        name, home = str(entry.get("name")), str(dig(layer.fields, "helmGlobals", "chartHome") or "charts")
        download = f"{name}-{entry['version']}" if entry.get("repo") and entry.get("version") else ""
        folder = self._inputs.inside(os.path.join(layer.folder, home, download, name))
        if folder and self._provider.is_file(os.path.join(folder, CHART_FILE)):
            layer.charts[path] = Chart(folder, self._inputs)
            layer.named |= chart_files(layer.charts[path])
        for values in (entry.get("valuesFile"), *(each for _, each in entries(entry, "additionalValuesFiles", str))):
            if isinstance(values, str):
                self._file(layer, values, report=path in layer.charts)
        return path in layer.charts and not any(each.missing for each in layer.charts[path].family())

    def _base(self, layer: Layer, entry: str) -> str | Layer | None:
        path = self._inputs.inside(os.path.join(layer.folder, entry))
        found = self._folder(path) if path and self._provider.is_dir(path) else self._file(layer, entry, report=False)
        if found is None:
            gap = self._why_absent(layer, entry)
            layer.notes.append(gap)
            layer.opaque = layer.opaque or _OPAQUE[gap]
            layer.left_out.append(entry)
        return found

    def in_folder(self, folder: str) -> Layer | None:
        files = (os.path.join(folder, name) for name in sorted(KUSTOMIZATION_NAMES, reverse=True))
        return next((self.load(file) for file in files if self._provider.is_file(file)), None)

    def _folder(self, folder: str) -> Layer | None:
        below = self.in_folder(folder)
        if below:
            self._used.add(below)
        return below

    def _file(self, layer: Layer, entry: str, report: bool = True) -> str | None:
        spelt = os.path.join(layer.folder, entry)
        path = self._inputs.inside(spelt)
        if path is None or not self._provider.is_file(path):
            if self._provider.is_link(spelt):
                layer.named.add(os.path.normpath(spelt))
            if report:
                layer.notes.append(self._why_absent(layer, entry))
            return None
        layer.files[entry] = path
        layer.named |= {path, os.path.normpath(spelt)}
        return path

    def _why_absent(self, layer: Layer, entry: str) -> Gap:
        if _REMOTE.match(entry):
            return REMOTE
        return MISSING if self._inputs.inside(os.path.join(layer.folder, entry)) else OUTSIDE

    def _plugin(self, layer: Layer, entry: str) -> None:
        """A plugin's settings are a file, a kustomization or inline, and may name a patch in turn."""
        path = None if is_inline(entry) else self._inputs.inside(os.path.join(layer.folder, entry))
        if path and self._provider.is_dir(path):
            self._folder(path)
            return
        if not is_inline(entry) and not self._file(layer, entry):
            return
        text = (self._inputs.read(path) or b"").decode(errors="replace") if path else entry
        for name in re.findall(r"""(?m)^(?:- |  - )?path: *["']?([^\s"']+\.(?:ya?ml|json))""", text):
            self._file(layer, name)


def files_named_by(kustomizations: Iterable[str], root: str, provider: FileProvider) -> set[str]:
    """Every file that these kustomizations reach, themselves included."""
    layers = Layers(Inputs(root, provider))
    for file in kustomizations:
        layers.load(file)
    return {file for layer in layers.all() for file in layer.named}


def _listed_entries(layer: Layer) -> Iterator[tuple[KeyPath, str]]:
    """Its resources, components, patch files and the files of its ConfigMaps, each with its place."""
    for field in ("resources", "bases", "components", "patchesStrategicMerge"):
        yield from ((path, entry) for path, entry in layer.entries(field, str) if not is_inline(entry))
    for path, patch in layer.entries("patches", dict):
        yield from [((*path, "path"), patch["path"])] if isinstance(patch.get("path"), str) else []
    for path, generator in layer.entries("configMapGenerator", dict):
        for field in ("files", "envs"):
            yield from (((*path, *item), entry.rpartition("=")[2]) for item, entry in entries(generator, field, str))


def _file_entries(layer: Layer) -> Iterator[str]:
    for field in ("patches", "patchesJson6902", "replacements"):
        yield from (entry["path"] for _, entry in layer.entries(field, dict) if isinstance(entry.get("path"), str))
    for field in ("patches", "patchesStrategicMerge", "configurations", "crds"):
        yield from (entry for _, entry in layer.entries(field, str) if not is_inline(entry))
    yield from generator_entries(layer, "configMapGenerator")
    if isinstance(openapi := layer.fields.get("openapi"), dict) and isinstance(openapi.get("path"), str):
        yield openapi["path"]
