"""Which overlays are leaves, which of them can matter, and their builds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.reasons import Gap, Note
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import Build, Builds, Needs
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kustomize.faults import kustomization_faults, load_restriction
from kqlint.sources.renderers.kustomize.layers import GENERATORS, Layer, Layers, generator_entries
from kqlint.sources.renderers.kustomize.parts import Parts
from kqlint.sources.scope import Scope

PASSED_OVER = Gap(
    "an overlay with no queue, job or GPU in it was not built",
    "to check it, pipe `kustomize build` to `kqlint check -`",
)
# Kubebuilder's layout, or a release's one file.
_CONTROLLER_INSTALL = r"/config/(?:default|crd|manager|rbac)\b|/releases/(?:latest/)?download/"
_KUEUE_OBJECT = rb"(?<!config\.)kueue\.x-k8s\.io/v1"


class LeafOverlay(NamedTuple):
    """`build` has no manifests yet. `searched` are the files whose bytes say whether it `matters`."""

    layers: list[Layer]
    build: Build
    searched: list[str]
    matters: bool


def build_kustomizations(kustomizations: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
    inputs = Inputs(scope.root, scope.provider, needs.kinds)
    project = Layers(inputs)
    for file in kustomizations:
        project.load(inputs.inside(file.path) or file.path)
    leaves = [leaf_of(layer, inputs) for layer in sorted(project.outermost(), key=lambda layer: layer.folder)]
    leaves = [leaf for leaf in leaves if needs.wanted(leaf.build.inputs)]
    needs.namespaces.update(inputs.job_namespaces({file for leaf in leaves if leaf.matters for file in leaf.searched}))
    builds, planned = [], []
    notes: list[Note] = []
    for leaf in leaves:
        if leaf.matters or inputs.sets_up(leaf.searched, needs.namespaces):
            planned.append((leaf.layers, leaf.build))
        else:
            notes.append(PASSED_OVER)
            if leaf.build.opaque:
                builds.append(leaf.build)
    reached = dict.fromkeys(layer for layers, _ in planned for layer in layers)
    parts = Parts(inputs, needs.templated)
    notes += layer_notes(list(reached), parts)
    notes += (note for layer in reached for note in load_restriction(layer))
    if planned:
        from kqlint.sources.renderers.kustomize.overlays import build_overlays

        made, build_notes = build_overlays(planned, parts, needs.namespace)
        builds += made
        notes += build_notes
    used = frozenset(file for layer in project.all() for file in layer.named)
    return Builds(tuple(builds), used, tuple(notes))


def leaf_of(outermost: Layer, inputs: Inputs) -> LeafOverlay:
    layers = outermost.closure()
    files = frozenset(file for layer in layers for file in layer.named)
    opaque = next((each.opaque for each in layers if each.opaque and not _only_installs(each, inputs)), "")
    searched = [file for layer in layers for file in layer.files_read()]
    return LeafOverlay(layers, Build(outermost.folder, (), files, opaque), searched, inputs.can_matter(searched))


def _only_installs(layer: Layer, inputs: Inputs) -> bool:
    """Whether it left out only a controller's install manifests, and has no Kueue object of its own."""
    if not layer.left_out or not all(re.search(_CONTROLLER_INSTALL, entry) for entry in layer.left_out):
        return False
    files = (file for each in layer.closure() for file in each.files.values())
    return not any(re.search(_KUEUE_OBJECT, inputs.read(file) or b"") for file in files)


def layer_notes(layers: Sequence[Layer], parts: Parts) -> list[Note]:
    return [*_faults(layers, parts), *(note for layer in layers for note in _gaps(layer))]


def _gaps(layer: Layer) -> Iterator[Gap]:
    return (note for note in layer.notes if isinstance(note, Gap))


def _faults(layers: Iterable[Layer], parts: Parts) -> Iterator[Note]:
    """What is wrong with the files themselves, once each."""
    objects: dict[str, None] = {}
    others: dict[str, None] = {}
    for layer in layers:
        yield from (note for note in layer.notes if not isinstance(note, Gap))
        yield from kustomization_faults(layer)
        objects |= dict.fromkeys(file for file in layer.resources if isinstance(file, str))
        not_yaml = {entry for field in GENERATORS for entry in generator_entries(layer, field)}
        others |= dict.fromkeys(file for entry, file in layer.files.items() if entry not in not_yaml)
    for file in objects | others:
        yield from parts.faults(file) if file in objects else parts.patch_faults(file)
