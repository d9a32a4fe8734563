"""Which overlays are leaves, which of them can matter, and their builds."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from kqlint.kube.reasons import Gap, Note
from kqlint.sources.build import Build, Builds
from kqlint.sources.inputs import Inputs
from kqlint.sources.kustomize.layers import GENERATORS, Layer, Layers, env_files, generator_files
from kqlint.sources.kustomize.parts import Parts

PASSED_OVER = Gap(
    "an overlay with no queue, job or GPU in it was not built",
    "to check it, pipe `kustomize build` to `kqlint check -`",
)


def build_kustomizations(
    root: str,
    kustomizations: Sequence[str],
    wanted: Callable[[frozenset[str]], bool],
    *,
    namespace: str | None = None,
    templated: bool = True,
    also: Collection[str] = (),
) -> Builds:
    """`wanted` is given a leaf's input files. `also` names more kinds for whose sake an overlay is built."""
    inputs = Inputs(root, also)
    project = Layers(inputs)
    for file in kustomizations:
        project.load(inputs.inside(file) or file)
    builds, planned = [], []
    notes: list[Note] = []
    reached: dict[Layer, None] = {}
    for leaf in sorted(project.outermost(), key=lambda layer: layer.folder):
        layers = leaf.closure()
        files = frozenset(file for layer in layers for file in layer.named)
        if not wanted(files):
            continue
        reached |= dict.fromkeys(layers)
        build = Build(leaf.folder, (), files, next((layer.opaque for layer in layers if layer.opaque), ""))
        if inputs.can_matter(file for layer in layers for file in _searched(layer)):
            planned.append((layers, build))
        else:
            notes.append(PASSED_OVER)
            builds += [build] if build.opaque else []
    parts = Parts(inputs, templated)
    notes += _faults(reached, parts)
    notes += [
        note for layer in dict.fromkeys(each for layers, _ in planned for each in layers) for note in _gaps(layer)
    ]
    if planned:
        from kqlint.sources.kustomize.overlays import build_overlays

        made, said = build_overlays(planned, parts, namespace)
        builds += made
        notes += said
    used = frozenset(file for layer in project.all() for file in layer.named)
    return Builds(tuple(builds), used, tuple(notes))


def _generator_entries(layer: Layer, fields: Iterable[str]) -> set[str]:
    generators = [generator for field in fields for _, generator in layer.entries(field, dict)]
    return {name for each in generators for name in (*env_files(each), *dict(generator_files(each)).values())}


def _searched(layer: Layer) -> Iterator[str]:
    secrets = _generator_entries(layer, ["secretGenerator"])
    yield layer.origin.file
    yield from (file for entry, file in layer.files.items() if entry not in secrets)


def _gaps(layer: Layer) -> Iterator[Gap]:
    return (note for note in layer.notes if isinstance(note, Gap))


def _faults(layers: Iterable[Layer], parts: Parts) -> Iterator[Note]:
    """What is wrong with the files themselves, once each, whether or not they are built."""
    objects: dict[str, None] = {}
    others: dict[str, None] = {}
    for layer in layers:
        yield from (note for note in layer.notes if not isinstance(note, Gap))
        objects |= dict.fromkeys(file for file in layer.resources if isinstance(file, str))
        not_yaml = _generator_entries(layer, GENERATORS)
        others |= dict.fromkeys(file for entry, file in layer.files.items() if entry not in not_yaml)
    for file in objects | others:
        yield from parts.faults(file) if file in objects else parts.patch_faults(file)
