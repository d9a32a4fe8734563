"""Building the leaf overlays that matter, and reading what kustomize made of them."""

import os
from collections.abc import Iterator, Sequence

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.renderers.build import Build
from kqlint.sources.renderers.kustomize.edits import Edit, Patch, Refused, edits_of
from kqlint.sources.renderers.kustomize.layers import PLUGIN, Layer
from kqlint.sources.renderers.kustomize.marks import without_marks
from kqlint.sources.renderers.kustomize.parts import Part, Parts
from kqlint.sources.renderers.kustomize.scratch import Scratch
from kqlint.sources.renderers.kustomize.trace import BuildHistory, BuiltOrigin, Generated
from kqlint.sources.renderers.kustomize.unbuilt import as_on_disk
from kqlint.sources.renderers.programs import Ran, Task, find_program, run_all
from kqlint.text.read import Document, read_documents
from kqlint.text.values import dig

NO_PROGRAM = Gap(
    "an overlay was not built, so only its whole objects were checked, without its patches",
    "install kustomize or kubectl",
)
_MOST_FAILURES = 3
_MORE_FAILURES = Gap("kustomize could not build a further overlay", "run `kqlint check` on its folder to see why")


class _UnusableOutput(Exception):
    """The program succeeded, but its output is no build, as when a wrapper script prints a banner."""


class Overlay:
    """A leaf with everything that goes into it."""

    def __init__(self, layers: Sequence[Layer], edits: dict[Layer, list[Edit]], parts: Parts) -> None:
        self.leaf = layers[-1]
        self._layers = layers
        self._parts = parts
        self._edits = edits
        self.edits = [edit for layer in layers for edit in edits[layer]]
        files = dict.fromkeys(file for layer in layers for file in layer.resources if isinstance(file, str))
        self.sources = [part for file in files for part in parts.objects(file)]

    def scratch(self) -> Scratch:
        return Scratch(self._layers, self._edits, self._parts)

    def on_disk(self, namespace: str | None) -> list[Manifest]:
        return [as_on_disk(source, self.edits, namespace) for source in self.sources]

    def read(self, output: str, scratch: Scratch, namespace: str | None) -> Iterator[Manifest]:
        history = BuildHistory(self.edits, self.sources, self._parts, [])
        patches = [edit.part for edit in self.edits if isinstance(edit, Patch)]
        generators = [part for _, part in scratch.generators.values()]
        # A patch that replaces a whole object takes the source's mark away, and is then the source itself.
        candidates = {part.mark: (rank, part) for rank, part in enumerate((*self.sources, *generators, *patches))}
        by_number = {str(number): mark for mark, number in scratch.numbers.items() if mark in candidates}
        applied: set[int] = set()
        if self.sources and not output.strip():
            raise _UnusableOutput("it ended without an error, but printed nothing")
        for written in output.split("\n---\n"):
            text, numbers = without_marks(written + "\n")
            marks = {by_number[number] for number in numbers if number in by_number}
            applied |= marks
            generated = [Generated(*scratch.generators[mark]) for mark in sorted(marks & scratch.generators.keys())]
            source = min((candidates[mark] for mark in marks), default=(0, self._fallback_source()))[1]
            history.built.append(origin := BuiltOrigin(source, generated, marks, text, history))
            manifests = self._parts.built_objects(text)
            if text.strip() and not manifests and not _is_one_mapping(text):
                raise _UnusableOutput(f"it printed something other than manifests: {text.strip().splitlines()[0][:80]}")
            for parsed in manifests:
                manifest = Manifest(parsed.data, origin, namespace)
                manifest.unknown_paths = source.unknown_paths
                yield manifest
        yield from _remote_config_maps([part for part in patches if part.mark not in applied], namespace)

    def _fallback_source(self) -> Part:
        return Part(0, {}, self.leaf.origin)


def _is_one_mapping(text: str) -> bool:
    """Such as an object whose kind is a placeholder, which its source file is counted for already."""
    return [dig(each.data, "kind") is not None for each in read_documents(text) if isinstance(each, Document)] == [True]


def _remote_config_maps(unapplied: Sequence[Part], namespace: str | None) -> Iterator[Manifest]:
    """A patch for the ConfigMap of a Kueue that comes from a remote base holds Kueue's whole Configuration."""
    for patch in unapplied:
        if dig(patch.data, "kind") == "ConfigMap" and "config.kueue.x-k8s.io" in str(patch.data.get("data")):
            fields = {"metadata": {"name": dig(patch.data, "metadata", "name")}, "data": dict(patch.data["data"])}
            yield Manifest({"apiVersion": "v1", "kind": "ConfigMap", **fields}, patch.origin, namespace)


def build_overlays(
    planned: Sequence[tuple[list[Layer], Build]], parts: Parts, namespace: str | None
) -> tuple[list[Build], list[Note]]:
    """Each planned Build with its manifests, and what could not be done. Only the first failures are spelt out."""
    results = build_each(planned, parts, namespace)
    notes = [note for _, said in results for note in said]
    failures = [note for note in notes if note not in (PLUGIN, NO_PROGRAM)]
    notes = [note for note in notes if note in (PLUGIN, NO_PROGRAM)]
    more = [_MORE_FAILURES] * len(failures[_MOST_FAILURES:])
    return [build for build, _ in results], [*notes, *failures[:_MOST_FAILURES], *more]


def build_each(
    planned: Sequence[tuple[list[Layer], Build]], parts: Parts, namespace: str | None
) -> list[tuple[Build, list[Note]]]:
    """A Component that nothing uses cannot be built."""
    edits = {layer: edits_of(layer, parts) for layer in dict.fromkeys(each for layers, _ in planned for each in layers)}
    refused = {layer: [PLUGIN for edit in made if isinstance(edit, Refused)] for layer, made in edits.items()}
    overlays = [Overlay(layers, edits, parts) for layers, _ in planned]
    command = _command()
    copies = {overlay: overlay.scratch() for overlay in overlays if command and not overlay.leaf.is_component}
    results = dict(zip(copies, run_all([Task((*command, c.leaf), c.files) for c in copies.values()]), strict=True))
    built = []
    for overlay, (layers, build) in zip(overlays, planned, strict=True):
        notes: list[Note] = [note for layer in layers for note in refused.pop(layer, ())]
        ran = results.get(overlay)
        if ran and not ran.complaint:
            try:
                manifests = list(overlay.read(ran.output, copies[overlay], namespace))
            except _UnusableOutput as error:
                ran = Ran("", str(error))
        if not ran or ran.complaint:
            manifests = overlay.on_disk(namespace)
            notes += [_failure(overlay, ran, copies[overlay], parts)] if ran else []
            notes += [] if command else [NO_PROGRAM]
        built.append((build._replace(manifests=tuple(manifests), made=bool(ran and not ran.complaint)), notes))
    return built


def _command() -> tuple[str, ...]:
    if program := find_program("kustomize"):
        return (program, "build")
    return (program, "kustomize") if (program := find_program("kubectl")) else ()


def _failure(overlay: Overlay, ran: Ran, scratch: Scratch, parts: Parts) -> Gap:
    folder = os.path.relpath(overlay.leaf.folder, parts.inputs.root)
    return Gap(
        f"kustomize could not build {folder}, so only its whole objects were checked",
        f"mend the build: {scratch.with_project_paths(ran.complaint, parts.inputs.root)}",
    )
