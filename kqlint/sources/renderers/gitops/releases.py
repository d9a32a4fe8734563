"""A release: what one Kustomization, HelmRelease or source of an Application asks for, and what it can see."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Message, Note, Notes, Reason
from kqlint.sources.documents import Read
from kqlint.sources.files.listing import is_within
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import KueueInstall
from kqlint.sources.renderers.gitops.repository import Repository
from kqlint.sources.renderers.helm.install import HelmInstall
from kqlint.sources.renderers.kustomize.folders import FolderBuilder
from kqlint.sources.renderers.kustomize.layers import Layer
from kqlint.text.values import Fields, KeyPath, Placeholder, dig
from kqlint.text.words import edits_between

# Destinations: the cluster that holds the release's own object, and one that cannot be known.
SAME_CLUSTER, ANY_CLUSTER = "", "*"

NOT_APPLIED = "cannot be applied"

_PASS_IT = "if it holds queues or jobs, render it and pass the result with `--context`"
REMOTE_SOURCE = Gap("a release comes from another repository, which is not fetched", _PASS_IT)
UNKNOWN_FIELD = Gap("a release's source, path or destination is not known until it is in the cluster", _PASS_IT)
_OUTSIDE = Gap(
    "a release's path lies outside the project, so it was not followed", "run kqlint from the repository's top"
)
_ELSEWHERE = Gap("a release's path is not in this checkout, but may be in a submodule or another revision", _PASS_IT)


class Directory(NamedTuple):
    """Files that are applied as they are."""

    folder: str
    files: tuple[str, ...]


class ReleasePlan(NamedTuple):
    """`owner` is the object that asks for it. With no `content` there is nothing to render.

    `finish` does what the controller does to the rendered objects. `manifests` are applied besides them. `files` are
    further inputs, such as values. `opaque` says what is out of view that could define queues. `at` names its chart.
    """

    owner: Manifest
    content: Layer | Directory | HelmInstall | None = None
    destination: str = SAME_CLUSTER
    namespace: str | None = None
    finish: Callable[[list[Manifest]], Read] = Read
    manifests: tuple[Manifest, ...] = ()
    files: frozenset[str] = frozenset()
    notes: Notes = ()
    opaque: str = ""
    kueue: KueueInstall | None = None
    at: FieldRef | None = None


class NotFollowed(Exception):
    """Nothing of a release can be rendered, for this reason."""

    def __init__(self, note: Note) -> None:
        self.note = note

    def release(self, owner: Manifest, destination: str = SAME_CLUSTER) -> ReleasePlan:
        return ReleasePlan(owner, destination=destination, notes=(self.note,), opaque=owner.title)


class Written:
    """The objects in the project's files, as they are written, whether or not anything applies them."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._files = files
        self._by_word: dict[tuple[str, str], list[Manifest]] = {}

    def of_kind(self, kind: str) -> list[Manifest]:
        return self.in_files_with(kind, "")

    def in_files_with(self, kind: str, word: str) -> list[Manifest]:
        """Those of a kind, in the files that have the word. No other file is parsed."""
        if (kind, word) not in self._by_word:
            holders = (file for file in self._files if kind in file.kinds and word.encode() in file.raw)
            manifests = (each for file in holders for each in file.read().manifests)
            self._by_word[kind, word] = [each for each in manifests if each.kind == kind]
        return self._by_word[kind, word]

    def named(self, kind: str, name: str) -> list[Manifest]:
        return [each for each in self.in_files_with(kind, name) if each.name == name]

    def may_define(self, kind: str, name: str) -> bool:
        """Whether some file has such an object, or a generator that may make it."""
        return bool(self.named(kind, name)) or (kind == "ConfigMap" and name.encode() in self._generators)

    @cached_property
    def _generators(self) -> bytes:
        return b"".join(file.raw for file in self._files if b"configMapGenerator" in file.raw)


class ControllerView:
    """What the controller of one cluster can see. It is `bootstrapped` if the repository shows all that Flux applies.

    `missing` gains each reference to a ConfigMap that was not found. `shaped_by` has, for an applied object, the
    patches, values and releases that have a part in it.
    """

    def __init__(self, repository: Repository, builder: FolderBuilder, written: Written, bootstrapped: bool) -> None:
        self.repository = repository
        self.builder = builder
        self.written = written
        self.bootstrapped = bootstrapped
        self.applied: dict[tuple[str, str], list[Manifest]] = defaultdict(list)
        self.shaped_by: dict[Manifest, frozenset[str]] = {}
        self.missing: list[FieldRef] = []

    def find_applied(self, reference: FieldRef, also: Sequence[Manifest] = ()) -> Manifest | None:
        """The object that a `{kind, name, namespace}` stands for. The namespace defaults to the referrer's."""
        kind, name = text_at(reference.at("kind")), text_at(reference.at("name"))
        namespace = text_at(reference.at("namespace")) or reference.manifest.namespace
        candidates = [*self.applied.get((kind, name), ()), *(each for each in also if each.name == name)]
        fitting = (each for each in candidates if each.kind == kind)
        return next((each for each in fitting if not namespace or each.namespace in (None, namespace)), None)

    def find_written(self, reference: FieldRef) -> Manifest | None:
        """The nearest such object in the project's files, unless several are equally near."""
        own = reference.manifest.origin.file
        by_nearness = defaultdict(list)
        for each in self.written.named(text_at(reference.at("kind")), text_at(reference.at("name"))):
            by_nearness[len(os.path.commonpath([own, each.origin.file]))].append(each)
        nearest = by_nearness[max(by_nearness)] if by_nearness else []
        return nearest[0] if nearest and all(each.data == nearest[0].data for each in nearest) else None

    def referenced(self, reference: FieldRef, also: Sequence[Manifest] = ()) -> Manifest | None:
        """A ConfigMap or Secret that a release takes variables or values from."""
        found = self.find_applied(reference, also)
        if found is None and not self.bootstrapped and ("ConfigMap", text_at(reference.at("name"))) not in self.applied:
            found = self.find_written(reference)
        if found is None and reference.value.get("kind") == "ConfigMap" and reference.value.get("optional") is not True:
            self.missing.append(reference)
        return found

    def generators_of_artifacts(self) -> list[Manifest]:
        """Flux's ArtifactGenerators: those that are applied, or else the only one that is written."""
        applied = [each for (kind, _), named in self.applied.items() if kind == "ArtifactGenerator" for each in named]
        written = [] if applied else self.written.of_kind("ArtifactGenerator")
        return applied or (written if len(written) == 1 else [])

    def files_of(self, manifest: Manifest | None) -> frozenset[str]:
        """The files that have a part in an object."""
        return self.shaped_by.get(manifest, frozenset()) | {manifest.origin.file} if manifest else frozenset()

    def resolve(self, top: str, path: str, at: FieldRef, what: str, *, pinned: bool = False) -> str:
        """The absolute path of a file or folder that a release names. Raises NotFollowed if there is none."""
        inputs, owner = self.repository.inputs, at.manifest
        spelt = os.path.normpath(os.path.join(top, path))
        if not is_within(spelt, top):
            message = Message(owner.title, NOT_APPLIED, f"its {what} `{path}` leads out of the repository")
            raise NotFollowed(_path_fault(message, at, "name a path within the repository"))
        found = inputs.inside(spelt)
        if found is None:
            raise NotFollowed(_OUTSIDE)
        if inputs.provider.exists(found):
            return found
        if pinned or self.repository.is_in_submodule(found):
            raise NotFollowed(_ELSEWHERE)
        raise NotFollowed(self.missing_path(found, os.path.relpath(spelt, top), at, what))

    def missing_path(self, path: str, shown: str, at: FieldRef, what: str) -> Reason:
        while not self.repository.is_folder(os.path.dirname(path)):
            path = os.path.dirname(path)
        folder, name = os.path.split(path)
        similar = [other for other in self.repository.names_in(folder) if edits_between(name, other, 2) <= 2]
        help = f"did you mean `{similar[0]}` for `{name}`?" if similar else "add it, or mend the path"
        subject = at.manifest.title or "the kustomization"
        return _path_fault(Message(subject, NOT_APPLIED, f"the repository has no {what} `{shown}`"), at, help)


def _path_fault(message: Message, at: FieldRef, help: str) -> Reason:
    return Reason("release-path-not-found", message, at, help, stops=False)


def render_failed(owner: Manifest, cause: str, at: FieldRef, help: str) -> Reason:
    return Reason("release-does-not-render", Message(owner.title, NOT_APPLIED, cause), at, help, stops=False)


def text_at(field: FieldRef) -> str:
    return field.value if isinstance(field.value, str) else ""


def known_text(field: FieldRef) -> str:
    """Raises NotFollowed for a value that is not known yet."""
    if type(field.value) is Placeholder:
        raise NotFollowed(UNKNOWN_FIELD)
    return text_at(field)


def mapping(manifest: Manifest, *path: str | int) -> Fields:
    value = dig(manifest.data, *path)
    return value if isinstance(value, dict) else {}


def items(manifest: Manifest, *path: str | int, of: type = dict) -> Iterator[tuple[KeyPath, Any]]:
    """The items of a list that are of the expected type, each with its path."""
    value = dig(manifest.data, *path)
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if isinstance(item, of):
            yield (*path, index), item
