"""What kustomize and Helm make of a folder."""

import os
from collections.abc import Callable
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Notes
from kqlint.kube.target import Target, Version
from kqlint.text.values import Span


class KueueInstall(NamedTuple):
    """A release that installs Kueue. `at` gives its version. `as_shipped`: no Configuration can be out of view."""

    version: Version | None
    at: FieldRef
    as_shipped: bool


class KueuePin(NamedTuple):
    """The release of Kueue that a cluster runs, and the line that says so, whose text is `source`."""

    version: Version
    path: str
    span: Span
    source: str
    as_shipped: bool

    @property
    def place(self) -> str:
        return f"{os.path.relpath(self.path)}:{self.span.line}"


class Build(NamedTuple):
    """Objects that are applied together: a leaf overlay, or a chart with its values.

    `folder` is absolute. `opaque` says what was left out that could define more objects, such as "a remote base".
    Unless the program has `made` it, `manifests` are at most its whole objects as they are on disk.
    `cluster` is the one that Flux or Argo CD apply it to. It has `failed` if a finding says why it cannot be applied.
    """

    folder: str
    manifests: tuple[Manifest, ...]
    inputs: frozenset[str] = frozenset()
    opaque: str = ""
    made: bool = False
    cluster: str = ""
    failed: bool = False
    kueue: KueueInstall | None = None


class Unlisted(NamedTuple):
    """A definition in a file that the kustomization of its folder does not list among its `resources`."""

    definition: Manifest
    resources: FieldRef


class AssembledCluster(NamedTuple):
    """All that Flux or Argo CD apply to one cluster, starting from the folders `entries`. `files` have a part in it.

    It defines the `managed` kinds itself. The files `by_hand` have definitions of kinds that it does not. Each of
    its `missing_namespaces` has a finding among the `notes`. `unapplied` has the kind and name of each definition
    in a file that no cluster reaches.
    """

    name: str
    entries: tuple[str, ...]
    builds: tuple[Build, ...]
    files: frozenset[str]
    notes: Notes
    managed: frozenset[str] = frozenset()
    by_hand: frozenset[str] = frozenset()
    kueue: KueuePin | None = None
    unlisted: tuple[Unlisted, ...] = ()
    unapplied: frozenset[tuple[str, str]] = frozenset()
    missing_namespaces: frozenset[str] = frozenset()


class Needs(NamedTuple):
    """What a run needs of the project's overlays and charts, so that the others need not be built.

    `wanted` is given a build's input files. `kinds` are everyday kinds for whose sake it is built all the same.
    `namespaces` are those that workloads go to: each builder adds its own. `namespace` is for objects that name none.
    """

    wanted: Callable[[frozenset[str]], bool]
    kinds: frozenset[str]
    namespaces: set[bytes]
    namespace: str | None
    templated: bool
    target: Target


class Builds(NamedTuple):
    """`used` holds every file that belongs to a build, made or not: such a file is never judged by itself.

    `notes` are Gaps (one for each thing not judged; equal ones are counted) and faults of files.
    """

    builds: tuple[Build, ...] = ()
    used: frozenset[str] = frozenset()
    notes: Notes = ()
