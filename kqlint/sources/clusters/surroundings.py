"""What an assembled cluster says of itself: its Kueue, the kinds that it manages, and what is applied to it by hand."""

import os
from collections.abc import Iterator, Sequence

from kqlint.kube.kinds import LOOKED_UP_KINDS
from kqlint.kube.manifest import Location, Manifest
from kqlint.kube.target import Target
from kqlint.kube.versions import kueue_pins, target_fault
from kqlint.sources.files.listing import CHART_FILE, KUSTOMIZATION_NAMES, folders_above
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.argo.application_set import NOT_EXPANDED
from kqlint.sources.renderers.build import AssembledCluster, KueuePin, Unlisted
from kqlint.sources.renderers.gitops.repository import Repository
from kqlint.sources.renderers.kustomize.layers import Layers
from kqlint.text.values import Span

_BUILD_FILES = KUSTOMIZATION_NAMES | {CHART_FILE}
_MANAGED_KINDS = frozenset(
    {"AdmissionCheck", "ClusterQueue", "LocalQueue", "ResourceFlavor", "Topology", "WorkloadPriorityClass"}
    | {"ComputeClass", "NodePool", "PriorityClass"}
)
# Unlike a policy or a LimitRange, these bind nothing that does not name them.
_BY_HAND_KINDS = _MANAGED_KINDS | {
    "ClusterTrainingRuntime",
    "Cohort",
    "EC2NodeClass",
    "Node",
    "RuntimeClass",
    "TrainingRuntime",
}


def with_surroundings(
    clusters: Sequence[AssembledCluster], files: Sequence[SourceFile], repository: Repository, layers: Layers
) -> Iterator[AssembledCluster]:
    reached = frozenset().union(*(cluster.files for cluster in clusters))
    built = {os.path.dirname(file.path) for file in files if os.path.basename(file.path) in _BUILD_FILES}
    definitions = [file for file in files if file.path not in reached and file.kinds & _BY_HAND_KINDS]
    unapplied = frozenset((each.known_kind, each.name) for file in definitions for each in file.read().manifests)
    plain = [[file] for file in definitions if built.isdisjoint(folders_above(file.path))]
    is_needed = any(build.opaque == NOT_EXPANDED for cluster in clusters if cluster.name for build in cluster.builds)
    overlays = list(_overlays([file for file in files if file.path not in reached], layers)) if is_needed else []
    for cluster in clusters:
        if not cluster.name:
            yield cluster
            continue
        defined = {manifest.known_kind for build in cluster.builds for manifest in build.manifests}
        unlisted = tuple(_unlisted(cluster, definitions, layers))
        defined.update(each.definition.known_kind for each in unlisted)
        examples = {repository.example_of(path) for path in cluster.files}
        # What an ApplicationSet deploys to clusters that are not known may well be deployed to this one.
        groups = [*plain, *(overlays if any(build.opaque == NOT_EXPANDED for build in cluster.builds) else ())]
        by_hand = (
            file.path
            for group in groups
            if all(file.kinds & LOOKED_UP_KINDS <= (_BY_HAND_KINDS - defined) | {"Namespace"} for file in group)
            for file in group
            if repository.example_of(file.path) in examples
        )
        kueue = _kueue_pin(cluster, [file for file in files if file.about_kueue and file.path in cluster.files])
        yield cluster._replace(
            managed=_MANAGED_KINDS & defined,
            by_hand=frozenset(by_hand),
            kueue=kueue,
            unlisted=unlisted,
            unapplied=unapplied,
        )


def _overlays(files: Sequence[SourceFile], layers: Layers) -> Iterator[list[SourceFile]]:
    """The files of each outermost overlay among these that defines queues or the like."""
    by_path = {file.path: file for file in files}
    own = {layers.load(path) for path in by_path if os.path.basename(path) in KUSTOMIZATION_NAMES}
    for outermost in (layer for layer in layers.outermost() if layer in own):
        group = [by_path[path] for layer in outermost.closure() for path in sorted(layer.named) if path in by_path]
        if any(file.kinds & _BY_HAND_KINDS for file in group):
            yield group


def _unlisted(cluster: AssembledCluster, files: Sequence[SourceFile], layers: Layers) -> Iterator[Unlisted]:
    """A file that its folder's kustomization does not list was forgotten. Any other may be applied by hand."""
    for file in files:
        layer = layers.in_folder(os.path.dirname(file.path))
        if layer and layer.origin.file in cluster.files:
            resources = Manifest({}, layer.origin).at("resources", label="it is not listed here")
            yield from (Unlisted(manifest, resources) for manifest in file.read().manifests)


def _kueue_pin(cluster: AssembledCluster, files: Sequence[SourceFile]) -> KueuePin | None:
    """That of the release which installs it, or else of an image or a URL in what the cluster applies."""
    installs = [build.kueue for build in cluster.builds if build.kueue]
    pins = {install.version: install.at.manifest.origin.locate(install.at.path) for install in installs}
    for file in () if installs else files:
        text = file.raw.decode("utf-8-sig", "replace")
        pins |= {version: Location(file.path, Span(line, 1, line, 2), text) for version, line in kueue_pins(text)}
    if len({version and version[:2] for version in pins}) != 1:
        return None
    version, location = next(iter(pins.items()))
    if version is None or target_fault(Target().with_kueue(version)):
        return None
    source = location.text.split("\n")[location.span.line - 1].rstrip()
    as_shipped = bool(installs) and all(each.as_shipped for each in installs)
    return KueuePin(version if len(pins) == 1 else version[:2], location.file, location.span, source, as_shipped)
