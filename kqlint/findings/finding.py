"""A finding: a reason with its lines looked up. Plain data, so that it can leave the process that made it."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Location, Manifest
from kqlint.kube.reasons import Fix, Reason, Severity
from kqlint.sources.origin import STDIN, FileOrigin
from kqlint.text.values import KeyPath, Span

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class ObjectName(NamedTuple):
    kind: str
    name: str
    namespace: str | None

    @staticmethod
    def of(manifest: Manifest) -> ObjectName:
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


def finding_of(reason: Reason) -> Finding:
    manifest, origin = reason.at.manifest, reason.at.manifest.origin
    place = _place(reason.at)
    related = {(each.path, each.span): each for each in map(_place, reason.related)}
    related.pop((place.path, place.span), None)
    edits: tuple[FixEdit, ...] = ()
    if reason.fixes and not reason.doubt and isinstance(origin, FileOrigin):
        edits = tuple(FixEdit(origin.document.start, origin.prefix, fix) for fix in reason.fixes)
    return Finding(
        reason.rule,
        reason.severity,
        reason.message,
        reason.help,
        place,
        ObjectName.of(manifest) if manifest.kind else None,
        (origin.file, origin.line),
        reason.at.path,
        tuple(related.values()),
        (*reason.details, f"not certain: {reason.doubt}") if reason.doubt else reason.details,
        edits,
    )


def _place(ref: FieldRef) -> Place:
    location = ref.manifest.origin.locate(ref.path)
    return Place(location.file, location.span, ref.label, _source_line(location), (str(ref.manifest.title), ref.path))


def _source_line(location: Location) -> str:
    lines = _lines(location.text)
    return lines[location.span.line - 1].rstrip("\r") if location.span.line <= len(lines) else ""


@lru_cache(maxsize=64)
def _lines(text: str) -> list[str]:
    return text.split("\n")
