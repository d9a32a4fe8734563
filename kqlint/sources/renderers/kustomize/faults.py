"""What makes kustomize refuse a kustomization. kqlint builds a rewritten copy, which would not show it."""

from collections.abc import Iterator

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.sources.files.listing import is_within
from kqlint.sources.origin import file_reason
from kqlint.sources.renderers.kustomize.layers import Layer, is_inline
from kqlint.text.document import span_between
from kqlint.text.problems import Unreadable
from kqlint.text.read import read_documents
from kqlint.text.values import KeyPath, Placeholder
from kqlint.text.words import closest, suggesting

_FIELDS = (
    "apiVersion bases buildMetadata commonAnnotations commonLabels components configMapGenerator configurations crds "
    "generatorOptions generators helmChartInflationGenerator helmCharts helmGlobals imageTags images kind labels "
    "metadata namePrefix nameSuffix namespace openapi patches patchesJson6902 patchesStrategicMerge replacements "
    "replicas resources secretGenerator sortOptions transformers validators vars"
)


def kustomization_faults(layer: Layer) -> Iterator[Reason]:
    """A misspelt field and an inline patch that is not YAML. The build would go on without them."""
    holder, fields = Manifest({}, layer.origin), _FIELDS.split()
    known = set(_FIELDS.lower().split())  # kustomize ignores the case of a field's name.
    for key in layer.fields:
        if key.lower() not in known and type(key) is not Placeholder:
            meant = closest(key, fields)
            help = suggesting(meant, quoted=True) if meant else "remove it"
            message = f"kustomize refuses this kustomization: it has no field {key}"
            yield Reason("unknown-field", message, holder.at(key), help, stops=False)
    for path, text in _inline_patches(layer):
        for problem in read_documents(str(text), templated=True):
            if isinstance(problem, Unreadable) and not problem.templated:
                message = f"this patch cannot be read, at its line {problem.line}: {problem.cause}"
                yield Reason("invalid-yaml", message, holder.at(*path), problem.help, stops=False)


def _inline_patches(layer: Layer) -> Iterator[tuple[KeyPath, str]]:
    for field in ("patches", "patchesJson6902"):
        for path, entry in layer.entries(field, dict):
            if isinstance(entry.get("patch"), str):
                yield (*path, "patch"), entry["patch"]
    yield from ((path, entry) for path, entry in layer.entries("patchesStrategicMerge", str) if is_inline(entry))


def load_restriction(layer: Layer) -> Iterator[Reason]:
    """A note on the first file that it names outside its folder."""
    entry = next((entry for entry, file in layer.files.items() if not is_within(file, layer.folder)), None)
    if entry is None:
        return
    text = layer.origin.locate(()).text
    start = max(0, text.find(entry))
    span = span_between(text, start, start)
    yield file_reason(
        "file-outside-kustomization",
        f"a plain `kustomize build` refuses this: {entry} is outside the kustomization's folder",
        "give that folder a kustomization and name the folder, or build with `--load-restrictor LoadRestrictionsNone`",
        file=layer.origin.file,
        text=text,
        line=span.line,
        column=span.column,
        severity="note",
    )
