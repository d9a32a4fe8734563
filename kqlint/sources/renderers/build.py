"""What kustomize and Helm make of a folder."""

from collections.abc import Callable
from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes


class Build(NamedTuple):
    """Objects that are applied together: a leaf overlay, or a chart with its values.

    `folder` is absolute. `opaque` says what was left out that could define more objects, such as "a remote base".
    Unless the program has `made` it, `manifests` are at most its whole objects as they are on disk.
    """

    folder: str
    manifests: tuple[Manifest, ...]
    inputs: frozenset[str] = frozenset()
    opaque: str = ""
    made: bool = False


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


class Builds(NamedTuple):
    """`used` holds every file that belongs to a build, made or not: such a file is never judged by itself.

    `notes` are Gaps (one for each thing not judged; equal ones are counted) and faults of files.
    """

    builds: tuple[Build, ...] = ()
    used: frozenset[str] = frozenset()
    notes: Notes = ()
