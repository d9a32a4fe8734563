"""The Namespaces of a cluster: those that Argo CD creates, and those that a typo leaves uncreated."""

from collections.abc import Iterator, Sequence

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Message, Reason
from kqlint.sources.clusters.walk import AppliedRelease
from kqlint.sources.renderers.argo.application import created_namespace
from kqlint.sources.renderers.build import Build
from kqlint.sources.renderers.gitops.kinds import APPLICATION, HELM_RELEASE
from kqlint.sources.renderers.gitops.releases import NOT_APPLIED
from kqlint.sources.traced import field_of, with_fields
from kqlint.text.near_miss import is_near_miss
from kqlint.text.values import KeyPath, dig
from kqlint.text.words import suggesting

_LABELS: KeyPath = ("metadata", "labels")
_IN_EVERY_CLUSTER = ("default", "kube-system", "kube-public", "kube-node-lease")


def created_namespaces(applied: Sequence[AppliedRelease], builds: Sequence[Build], cluster: str) -> Iterator[Build]:
    """What is out of view may make the Namespace first, with labels of its own."""
    if any(build.opaque for build in builds):
        applied = [each for each in applied if "managedNamespaceMetadata" in str(each.release.owner.spec)]
    known = _defined(builds)
    made: dict[str, tuple[Manifest, Build]] = {}
    for each in applied:
        namespace = created_namespace(each.release.owner) if each.release.owner.kind == APPLICATION else None
        if namespace and namespace.name not in known and (namespace.labels or namespace.name not in made):
            made[namespace.name] = (namespace, each.build)
    for namespace, build in made.values():
        yield Build(build.folder, (namespace,), build.inputs, made=True, cluster=cluster)


def with_shared_labels(builds: Sequence[Build]) -> list[Build]:
    """Several releases may each apply one Namespace. It is taken to have the labels that any of them gives it."""
    by_name: dict[str, list[Manifest]] = {}
    for each in (each for build in builds for each in build.manifests if each.known_kind == "Namespace"):
        by_name.setdefault(each.name, []).append(each)
    merged = {}
    for same in (same for same in by_name.values() if len(same) > 1):
        labels = {key: (value, field_of(each, *_LABELS, key)) for each in same for key, value in each.labels.items()}
        for each in same:
            if lacking := [key for key in labels if key not in each.labels]:
                merged[each] = with_fields(each, {(*_LABELS, key): labels[key] for key in lacking})
    return [build._replace(manifests=tuple(merged.get(each, each) for each in build.manifests)) for build in builds]


def misspelt_namespaces(applied: Sequence[AppliedRelease], builds: Sequence[Build]) -> Iterator[tuple[str, Reason]]:
    """Namespaces are often made by hand, so only one whose name is a typo of a defined one is taken to be missing."""
    defined = _defined(builds)
    seen = {*defined, *_IN_EVERY_CLUSTER, *(each.release.namespace for each in applied if _creates_namespace(each))}
    doubt = next((f"{build.opaque} may create it" for build in builds if build.opaque), "")
    for build in builds:
        reported = set()
        for manifest in build.manifests:
            name = manifest.namespace
            if not manifest.known_kind or type(name) is not str or name in seen or name in reported:
                continue
            meant = next((other for other in defined if is_near_miss(name, other)), None)
            if meant is None:
                seen.add(name)
                continue
            reported.add(name)
            says = Message(manifest.title, NOT_APPLIED, f"its cluster has no namespace {name}")
            related = (defined[meant].at("metadata", "name", label="a Namespace with a similar name"),)
            at, help = manifest.at("metadata", "namespace"), suggesting(meant, quoted=True)
            yield name, Reason("release-namespace-not-found", says, at, help, related, stops=False).doubted(doubt)


def _defined(builds: Sequence[Build]) -> dict[str, Manifest]:
    return {each.name: each for build in builds for each in build.manifests if each.known_kind == "Namespace"}


def _creates_namespace(applied: AppliedRelease) -> bool:
    owner = applied.release.owner
    if owner.kind == HELM_RELEASE:
        return dig(owner.spec, "install", "createNamespace") is True
    return owner.kind == APPLICATION and created_namespace(owner) is not None
