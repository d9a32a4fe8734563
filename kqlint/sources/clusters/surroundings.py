"""What an assembled cluster says of itself: its Kueue, the kinds that it manages, and what is applied to it by hand."""

import os
from collections.abc import Iterator, Sequence

from kqlint.kube.kinds import LOOKED_UP_KINDS
from kqlint.kube.target import Target, Version
from kqlint.kube.versions import kueue_pins, target_fault
from kqlint.sources.files.listing import CHART_FILE, KUSTOMIZATION_NAMES, folders_above
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import AssembledCluster, KueuePin
from kqlint.sources.renderers.gitops.repository import Repository

_BUILD_FILES = KUSTOMIZATION_NAMES | {CHART_FILE}
_MANAGED_KINDS = frozenset(
    {"AdmissionCheck", "ClusterQueue", "LocalQueue", "ResourceFlavor", "Topology", "WorkloadPriorityClass"}
    | {"ComputeClass", "PriorityClass"}
)
# Unlike a policy or a LimitRange, these bind nothing that does not name them.
_BY_HAND_KINDS = _MANAGED_KINDS | {"ClusterTrainingRuntime", "Cohort", "Node", "RuntimeClass", "TrainingRuntime"}


def with_surroundings(
    clusters: Sequence[AssembledCluster], files: Sequence[SourceFile], repository: Repository
) -> Iterator[AssembledCluster]:
    reached = frozenset().union(*(cluster.files for cluster in clusters))
    built = {os.path.dirname(file.path) for file in files if os.path.basename(file.path) in _BUILD_FILES}
    definitions = [file for file in files if file.path not in reached and file.kinds & _BY_HAND_KINDS]
    for cluster in clusters:
        if not cluster.name:
            yield cluster
            continue
        defined = {manifest.known_kind for build in cluster.builds for manifest in build.manifests}
        listing = built & {os.path.dirname(path) for path in cluster.files}
        # A file that its folder's kustomization does not list was forgotten. Any other may be applied by hand.
        defined.update(kind for file in definitions if os.path.dirname(file.path) in listing for kind in file.kinds)
        examples = {repository.example_of(path) for path in cluster.files}
        by_hand = (
            file.path
            for file in definitions
            if file.kinds & LOOKED_UP_KINDS <= (_BY_HAND_KINDS - defined) | {"Namespace"}
            and built.isdisjoint(folders_above(file.path))
            and repository.example_of(file.path) in examples
        )
        kueue = _kueue_pin(cluster, [file for file in files if file.about_kueue and file.path in cluster.files])
        yield cluster._replace(managed=_MANAGED_KINDS & defined, by_hand=frozenset(by_hand), kueue=kueue)


def _kueue_pin(cluster: AssembledCluster, files: Sequence[SourceFile]) -> KueuePin | None:
    """That of the release which installs it, or else of an image or a URL in what the cluster applies."""
    installs = [build.kueue for build in cluster.builds if build.kueue]
    pins: dict[Version | None, tuple[str, int]] = {}
    for install in installs:
        location = install.at.manifest.origin.locate(install.at.path)
        pins[install.version] = (location.file, location.span.line)
    for file in () if installs else files:
        pins |= {version: (file.path, line) for version, line in kueue_pins(file.raw.decode(errors="replace"))}
    if len(pins) != 1:
        return None
    [(version, (path, line))] = pins.items()
    if version is None or target_fault(Target().with_kueue(version)):
        return None
    return KueuePin(version, path, line, as_shipped=bool(installs) and all(each.as_shipped for each in installs))
