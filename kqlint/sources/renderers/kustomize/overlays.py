"""Building the leaf overlays that matter, and reading what kustomize made of them."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from kqlint.cache.store import digest_of
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.build import Build, Builds
from kqlint.sources.renderers.kept import keep_builds, kept_builds
from kqlint.sources.renderers.kustomize.charts import remote_settings, render_local_charts
from kqlint.sources.renderers.kustomize.edits import Edit, Patch, Refused, edits_of
from kqlint.sources.renderers.kustomize.idle_patches import failed_patch, idle_patch
from kqlint.sources.renderers.kustomize.layers import PLUGIN, Layer
from kqlint.sources.renderers.kustomize.marks import without_marks
from kqlint.sources.renderers.kustomize.parts import Part, Parts
from kqlint.sources.renderers.kustomize.scratch import Scratch
from kqlint.sources.renderers.kustomize.trace import BuildHistory, BuiltOrigin, Generated
from kqlint.sources.renderers.kustomize.unbuilt import as_on_disk
from kqlint.sources.renderers.programs import Ran, Task, find_program, run_all, version_of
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
        files = dict.fromkeys(file for layer in layers for file in layer.object_files())
        self.sources = [part for file in files for part in parts.objects(file)]
        self.opaque = next((layer.opaque for layer in layers if layer.opaque and layer.charts), "")
        self._applied: set[int] = set()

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
        if self.sources and not output.strip():
            raise _UnusableOutput("it ended without an error, but printed nothing")
        for written in output.split("\n---\n"):
            text, numbers = without_marks(written + "\n")
            marks = {by_number[number] for number in numbers if number in by_number}
            self._applied |= marks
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
        yield from _remote_config_maps([part for part in patches if part.mark not in self._applied], namespace)

    def idle_patches(self, built: Sequence[Manifest]) -> Iterator[Note]:
        """After `read`. A component's patches are meant for whichever objects it finds."""
        if any(layer.opaque for layer in self._layers):
            return
        for edit in (edit for layer in self._layers if not layer.is_component for edit in self._edits[layer]):
            if isinstance(edit, Patch) and edit.part.mark not in self._applied:
                yield from idle_patch(edit, self.sources, built)

    def failed_patches(self, complaint: str) -> Iterator[Note]:
        """What was left out of the build may be what a patch is for."""
        if not any(layer.opaque or layer.notes or _refused(layer, self._parts) for layer in self._layers):
            yield from failed_patch([edit for edit in self.edits if isinstance(edit, Patch)], complaint)

    def of_charts(self) -> tuple[list[Manifest], list[Note]]:
        """The settings in its remote charts' values, and the notes on its local charts."""
        settings = [each for layer in self._layers for each in remote_settings(layer, self._parts.inputs)]
        return settings, [note for layer in self._layers for note in layer.chart_notes]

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
    failures = [note for note in notes if isinstance(note, Gap) and note not in (PLUGIN, NO_PROGRAM)]
    notes = [note for note in notes if not isinstance(note, Gap) or note in (PLUGIN, NO_PROGRAM)]
    more = [_MORE_FAILURES] * len(failures[_MOST_FAILURES:])
    return [build for build, _ in results], [*notes, *failures[:_MOST_FAILURES], *more]


def build_each(
    planned: Sequence[tuple[list[Layer], Build]], parts: Parts, namespace: str | None
) -> list[tuple[Build, list[Note]]]:
    """An overlay whose files are as they were comes from the cache."""
    keys = _keys([layers for layers, _ in planned], parts, namespace)
    made: dict[Layer, Builds] = {}
    for layers, _ in planned:
        leaf, again = layers[-1], partial(_build_one, layers, parts, namespace)
        if leaf in keys and (kept := kept_builds(keys[leaf], again, parts.inputs)):
            made[leaf] = kept
    missing = [layers for layers, _ in planned if layers[-1] not in made]
    for layers, (builds, is_repeatable) in zip(missing, _build(missing, parts, namespace), strict=True):
        made[layers[-1]] = builds
        if layers[-1] in keys and is_repeatable:
            keep_builds(keys[layers[-1]], builds, may_copy_secrets=any(map(_may_copy_values, layers)))
    refused = {layer: _refused(layer, parts) for layer in {each for layers, _ in planned for each in layers}}
    built = []
    for layers, build in planned:
        (own,), _, failures = made[layers[-1]]
        notes = [*(note for layer in layers for note in refused.pop(layer, ())), *failures]
        built.append((build._replace(manifests=own.manifests, made=own.made, opaque=build.opaque or own.opaque), notes))
    return built


def _keys(overlays: Sequence[list[Layer]], parts: Parts, namespace: str | None) -> dict[Layer, object]:
    """For each layer, all that its build depends on. One with a local chart or a controller's changes has no key."""
    command = _command()
    version = version_of(command) if command else None
    if not version:
        return {}
    digests: dict[Layer, bytes] = {}
    for layer in dict.fromkeys(each for layers in overlays for each in layers):
        below = [each for each in (*layer.resources, *layer.components) if isinstance(each, Layer)]
        if layer.charts or not isinstance(layer.origin, FileOrigin) or any(each not in digests for each in below):
            continue
        contents = [(file, parts.inputs.digest(file)) for file in layer.files_read()]
        listed = [digests[each] if isinstance(each, Layer) else each for each in (*layer.resources, *layer.components)]
        digests[layer] = digest_of((contents, layer.files, listed, layer.opaque))
    settings = (version, command[1:], parts.inputs.root, parts.templated, namespace)
    return {layer: (digest, settings) for layer, digest in digests.items()}


def _may_copy_values(layer: Layer) -> bool:
    """From one object to another."""
    return any(layer.fields.get(field) for field in ("replacements", "transformers", "vars"))


def _refused(layer: Layer, parts: Parts) -> list[Note]:
    if not layer.fields.get("transformers") and not layer.fields.get("validators"):
        return []
    return [PLUGIN for edit in edits_of(layer, parts) if isinstance(edit, Refused)]


def _build_one(layers: list[Layer], parts: Parts, namespace: str | None) -> Builds:
    [(builds, _)] = _build([layers], parts, namespace)
    return builds


def _build(planned: Sequence[list[Layer]], parts: Parts, namespace: str | None) -> Iterator[tuple[Builds, bool]]:
    """Each overlay's one build, and whether it may be kept. A Component that nothing uses cannot be built."""
    edits = {layer: edits_of(layer, parts) for layer in dict.fromkeys(each for layers in planned for each in layers)}
    render_local_charts(list(edits), parts)
    overlays = [Overlay(layers, edits, parts) for layers in planned]
    command = _command()
    copies = {overlay: overlay.scratch() for overlay in overlays if command and not overlay.leaf.is_component}
    results = dict(zip(copies, run_all([Task((*command, c.leaf), c.files) for c in copies.values()]), strict=True))
    for overlay in overlays:
        settings, notes = overlay.of_charts()
        ran = results.get(overlay)
        if ran and not ran.complaint:
            try:
                manifests = list(overlay.read(ran.output, copies[overlay], namespace))
                notes += overlay.idle_patches(manifests)
            except _UnusableOutput as error:
                ran = Ran("", str(error), is_repeatable=False)
        if not ran or ran.complaint:
            manifests = overlay.on_disk(namespace)
            notes += (
                [*overlay.failed_patches(ran.complaint), _failure(overlay, ran, copies[overlay], parts)] if ran else []
            )
            notes += [] if command else [NO_PROGRAM]
        build = Build(
            overlay.leaf.folder, (*manifests, *settings), opaque=overlay.opaque, made=bool(ran and not ran.complaint)
        )
        yield Builds((build,), notes=tuple(notes)), not ran or ran.is_repeatable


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
