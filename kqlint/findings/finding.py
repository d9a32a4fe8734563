"""A finding: a reason with its lines looked up. Plain data, so that it can leave the process that made it."""

import os
from typing import TYPE_CHECKING, NamedTuple

from kqlint.kube.severity import Severity
from kqlint.sources.files.provider import STDIN
from kqlint.text.values import Fix, KeyPath, Span

# A run that finds nothing changed prints findings without loading a manifest.
if TYPE_CHECKING:
    from kqlint.kube.manifest import Manifest


class ObjectName(NamedTuple):
    kind: str
    name: str
    namespace: str | None

    @staticmethod
    def of(manifest: "Manifest") -> "ObjectName":
        return ObjectName(str(manifest.kind), str(manifest.name), manifest.namespace and str(manifest.namespace))

    @property
    def title(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}".rstrip()


class Place(NamedTuple):
    """`path` is absolute; `source` is the span's first line, and `field` its object's title and key path."""

    path: str
    span: Span
    label: str
    source: str
    field: tuple[str, KeyPath] | None = None

    @property
    def file(self) -> str:
        return shown_path(self.path)


class FixEdit(NamedTuple):
    """A fix, for the object at `prefix` in the document that starts at that offset of the finding's file."""

    document: int
    prefix: KeyPath
    fix: Fix


class Finding(NamedTuple):
    """`object` is the one to change, and starts at `object_start`; `affects` are all that the cause stops.

    `contexts` are the overlays or clusters in which it holds. `fingerprint` survives moved lines.
    `meant` is the word that was probably meant, where one is misspelt. `stands_for` is as in a Reason.
    """

    rule: str
    severity: Severity
    message: str
    help: str
    place: Place
    object: ObjectName | None
    object_start: tuple[str, int]
    key_path: KeyPath
    related: tuple[Place, ...] = ()
    details: tuple[str, ...] = ()
    edits: tuple[FixEdit, ...] = ()
    contexts: tuple[str, ...] = ()
    affects: tuple[ObjectName, ...] = ()
    fingerprint: str = ""
    cause: str = ""
    meant: str = ""
    stands_for: tuple[tuple[str, KeyPath], ...] = ()

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def line(self) -> int:
        return self.place.span.line

    @property
    def column(self) -> int:
        return self.place.span.column


def shown_path(path: str) -> str:
    return path if path == STDIN else os.path.relpath(path).replace(os.sep, "/")
