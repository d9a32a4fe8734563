"""Following releases from an entry, as the controllers would, until nothing new is applied."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.kinds import NAMESPACED_KINDS, WORKLOAD_KINDS
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Note, Reason
from kqlint.sources.clusters.rendering import ReleaseRenderer, Rendered, missing_entries
from kqlint.sources.renderers.argo.application import plan_application
from kqlint.sources.renderers.argo.application_set import plan_application_set
from kqlint.sources.renderers.build import Build
from kqlint.sources.renderers.flux.helm_release import plan_helm_release
from kqlint.sources.renderers.flux.kustomization import plan_kustomization
from kqlint.sources.renderers.gitops.kinds import APPLICATION, APPLICATION_SET, HELM_RELEASE, KUSTOMIZATION, is_release
from kqlint.sources.renderers.gitops.releases import (
    SAME_CLUSTER,
    UNKNOWN_FIELD,
    ControllerView,
    NotFollowed,
    ReleasePlan,
    items,
    render_failed,
    text_at,
)
from kqlint.sources.renderers.kustomize.layers import MISSING, Layer
from kqlint.text.words import listed

MOST_RELEASES = 5000
DEEPEST = 20

_TOO_MANY = Gap(
    f"releases past the first {MOST_RELEASES}, or nested more than {DEEPEST} deep, were not followed",
    "look for a release that applies itself under a new name",
)
# They apply objects too, in ways that only their controllers know.
_TEMPLATING_KINDS = {("fluxcd.controlplane.io", "ResourceSet"), ("helm.cattle.io", "HelmChart")}
_TEMPLATED = Gap("what a ResourceSet or a HelmChart applies is not followed", "render it, and pass it with `--context`")
_SUSPENDED = "the release is suspended, so Flux leaves the cluster as it is"
_LOSE_OBJECTS = ("invalid-yaml", "release-path-not-found", "unreadable-file")


class Pending(NamedTuple):
    """A release's object, in the cluster `destination`. `ancestors` applied it, the nearest last."""

    owner: Manifest
    destination: str
    ancestors: tuple[Manifest, ...]


class Planned(NamedTuple):
    release: ReleasePlan
    destination: str
    ancestors: tuple[Manifest, ...]


class AppliedRelease(NamedTuple):
    release: ReleasePlan
    destination: str
    build: Build
    notes: list[Note]

    @property
    def has_failed(self) -> bool:
        """Whether a finding says why some of its objects are not there."""
        return any(
            isinstance(note, Reason) and (bool(self.build.opaque) or note.rule in _LOSE_OBJECTS) for note in self.notes
        )


class ReleaseWalk:
    """All that one entry applies. `next_batch` says what to render, and `apply` takes each result."""

    def __init__(self, first: ReleasePlan, view: ControllerView, renderer: ReleaseRenderer) -> None:
        self.view = view
        self.applied: list[AppliedRelease] = []
        self._renderer = renderer
        self._start = [Planned(first, SAME_CLUSTER, ())]
        self._pending: list[Pending] = []
        self._deferred: list[Planned] = []
        self._seen: set[tuple[str, ...]] = set()

    def next_batch(self) -> list[Planned]:
        batch, self._start = self._start, []
        while not batch and self._pending:
            ready = [each for each in self._pending if not self._awaited(each.owner)]
            if not ready and (batch := self._deferred_that_hold_awaited()):
                break
            ready = ready or self._first_to_give_up()
            taken = {each.owner for each in ready}
            self._pending = [each for each in self._pending if each.owner not in taken]
            for planned in (planned for each in ready for planned in self._plan(each)):
                (batch if self._renderer.can_matter(planned.release) else self._deferred).append(planned)
        return batch or self._deferred_that_set_up_namespaces()

    def apply(self, planned: Planned, rendered: Rendered) -> None:
        release, (build, notes) = planned.release, rendered
        finished = release.finish(list(build.manifests))
        manifests = (*finished.manifests, *release.manifests)
        inputs = build.inputs | release.files | self.view.files_of(release.owner)
        notes = [*notes, *release.notes, *finished.notes]
        if isinstance(release.content, Layer) and is_release(release.owner):
            if missing := list(missing_entries(release.content, self.view)):
                notes = [*(note for note in notes if note != MISSING), *missing]
            notes += _without_namespace(release, manifests, self.view) if build.made else ()
        if release.owner.kind in (KUSTOMIZATION, HELM_RELEASE) and release.owner.spec.get("suspend") is True:
            notes = [note.doubted(_SUSPENDED) if isinstance(note, Reason) else note for note in notes]
        opaque = release.opaque or build.opaque
        build = build._replace(manifests=manifests, inputs=inputs, opaque=opaque, kueue=release.kueue)
        self.applied.append(AppliedRelease(release, planned.destination, build, notes))
        # Patches, values and the objects of the releases above have a part in every object.
        shared = inputs - {each.origin.file for each in finished.manifests}
        ancestors = (*planned.ancestors, release.owner)
        for manifest in manifests:
            self.view.applied[manifest.kind, manifest.name].append(manifest)
            if manifest.known_kind in ("", "ConfigMap"):
                self.view.shaped_by[manifest] = shared
            if is_release(manifest):
                self._add(Pending(manifest, planned.destination, ancestors))
            elif (manifest.group, manifest.kind) in _TEMPLATING_KINDS:
                self._start.append(Planned(NotFollowed(_TEMPLATED).release(manifest), planned.destination, ancestors))

    def finish(self) -> None:
        """Counts what was not worth rendering."""
        deferred, self._deferred = self._deferred, []
        for planned in deferred:
            release = planned.release
            self.apply(planned, self._renderer.passed_over(release))
            if isinstance(release.content, Layer):
                self._count_remote_charts(planned, release.content)

    def _count_remote_charts(self, planned: Planned, layer: Layer) -> None:
        parts = self.view.builder.parts
        files = (file for each in layer.closure() for file in each.resources if isinstance(file, str))
        holders = (file for file in files if b"helm.toolkit.fluxcd.io/" in (parts.inputs.read(file) or b""))
        for owner in (each for file in holders for each in parts.manifests(file) if each.kind == HELM_RELEASE):
            missing = list(self.view.missing)
            for release in self._releases(owner):
                build = Build(layer.folder, (), frozenset({owner.origin.file}), release.opaque, made=True)
                gaps: list[Note] = [note for note in release.notes if isinstance(note, Gap)]
                self.applied.append(AppliedRelease(release, planned.destination, build, gaps))
            self.view.missing = missing

    def _add(self, pending: Pending) -> None:
        owner = pending.owner
        identity = (pending.destination, owner.kind, owner.namespace or "", owner.name)
        if identity not in self._seen:
            self._seen.add(identity)
            self._pending.append(pending)
            return
        names = [each.name for each in pending.ancestors if each.kind == owner.kind]
        # An entry that applies itself is how both tools keep themselves up to date.
        if owner.name in names[:-1]:
            circle = listed(names[names.index(owner.name) :])
            gap = Gap(
                f"the {owner.kind}s {circle} apply each other, so each was followed once", "let one apply the other"
            )
            self.applied[-1].notes.append(gap)

    def _plan(self, pending: Pending) -> Iterator[Planned]:
        owner = pending.owner
        if len(self._seen) > MOST_RELEASES or len(pending.ancestors) > DEEPEST:
            releases = [NotFollowed(_TOO_MANY).release(owner)]
        elif any(path[:1] in ((), ("spec",)) for path in owner.unknown_paths):
            releases = [NotFollowed(UNKNOWN_FIELD).release(owner)]
        else:
            releases = self._releases(owner)
        for release in releases:
            yield Planned(release, release.destination or pending.destination, pending.ancestors)

    def _releases(self, owner: Manifest) -> list[ReleasePlan]:
        if owner.kind == APPLICATION:
            return list(plan_application(owner, self.view))
        if owner.kind == APPLICATION_SET:
            return list(plan_application_set(owner, self.view))
        try:
            return [(plan_kustomization if owner.kind == KUSTOMIZATION else plan_helm_release)(owner, self.view)]
        except NotFollowed as stop:
            return [stop.release(owner)]

    def _awaited(self, owner: Manifest) -> list[str]:
        """The names of what it refers to that is in the project, but has not been applied yet."""
        written, names = self.view.written, []
        for reference in _references(owner):
            kind, name = text_at(reference.at("kind")), text_at(reference.at("name"))
            if name and self.view.find_applied(reference) is None and written.may_define(kind, name):
                names.append(name)
        return names

    def _first_to_give_up(self) -> list[Pending]:
        """Those that wait for the same thing, which is never applied. They may still bring what others wait for."""
        first = min(self._pending, key=lambda each: each.owner.kind != KUSTOMIZATION)
        awaited = self._awaited(first.owner)
        alike = (each for each in self._pending if each.owner.kind == first.owner.kind)
        return [each for each in alike if self._awaited(each.owner) == awaited]

    def _deferred_that_hold_awaited(self) -> list[Planned]:
        names = {name.encode() for each in self._pending for name in self._awaited(each.owner)}
        inputs = self.view.repository.inputs

        def holds_one(release: ReleasePlan) -> bool:
            texts = (inputs.read(file) or b"" for file in self._renderer.files(release))
            return any(name in text for text in texts if _may_define_references(text) for name in names)

        return self._take_deferred([each for each in self._deferred if holds_one(each.release)])

    def _deferred_that_set_up_namespaces(self) -> list[Planned]:
        used: dict[str, set[bytes]] = defaultdict(set)
        for applied in self.applied if self._deferred else ():
            jobs = (each for each in applied.build.manifests if each.known_kind in WORKLOAD_KINDS)
            used[applied.destination].update(each.namespace.encode() for each in jobs if each.namespace)
        inputs = self.view.repository.inputs

        def sets_one_up(planned: Planned) -> bool:
            files, namespaces = self._renderer.files(planned.release), used[planned.destination]
            goes_there = (planned.release.namespace or "").encode() in namespaces
            return inputs.sets_up(files, namespaces) or (bool(namespaces) and inputs.may_set_up(files, goes_there))

        return self._take_deferred([each for each in self._deferred if sets_one_up(each)])

    def _take_deferred(self, wanted: list[Planned]) -> list[Planned]:
        taken = set(map(id, wanted))
        self._deferred = [each for each in self._deferred if id(each) not in taken]
        return wanted


def run_walks(walks: Sequence[ReleaseWalk], renderer: ReleaseRenderer) -> None:
    """All in step, so that the programs of several clusters run side by side."""
    while batch := [(walk, planned) for walk in walks for planned in walk.next_batch()]:
        results = renderer.render([planned.release for _, planned in batch])
        for (walk, planned), rendered in zip(batch, results, strict=True):
            walk.apply(planned, rendered)
    for walk in walks:
        walk.finish()


def _references(owner: Manifest) -> Iterator[FieldRef]:
    for listing in (("spec", "postBuild", "substituteFrom"), ("spec", "valuesFrom")):
        yield from (owner.at(*each) for each, _ in items(owner, *listing))
    for path in (("spec", "sourceRef"), ("spec", "chartRef"), ("spec", "chart", "spec", "sourceRef")):
        # What a HelmRepository says is only its address, which no overlay changes.
        if text_at(owner.at(*path, "kind")) not in ("", "HelmRepository"):
            yield owner.at(*path)


def _may_define_references(text: bytes) -> bool:
    words = (b"\nkind: ConfigMap", b"configMapGenerator", b"\nkind: Secret", b"source.toolkit.fluxcd.io/")
    return any(word in b"\n" + text for word in words)


def _without_namespace(release: ReleasePlan, manifests: Sequence[Manifest], view: ControllerView) -> Iterator[Note]:
    """Unlike kubectl, neither tool falls back on `default`."""
    owner = release.owner
    homeless = next((each for each in manifests if each.known_kind in NAMESPACED_KINDS and not each.namespace), None)
    if homeless is None or (owner.kind == KUSTOMIZATION and not view.bootstrapped):
        return
    field = ("targetNamespace",) if owner.kind == KUSTOMIZATION else ("destination", "namespace")
    cause = f"{homeless.title} names no namespace, and is given none"
    help = f"set `spec.{'.'.join(field)}`, or the namespace in {os.path.basename(homeless.origin.file)}"
    reason = render_failed(owner, cause, owner.at("spec", *field), help)
    yield reason._replace(related=(homeless.at("metadata", label="has no namespace"),))
