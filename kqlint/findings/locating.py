"""From a reason to a finding: its key paths are traced to the lines that set them."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kqlint.bundled import RULES
from kqlint.findings.finding import Finding, FixEdit, ObjectName, Place
from kqlint.kube.manifest import FieldRef, Location
from kqlint.kube.reasons import Reason
from kqlint.kube.unknowns import MARKDOWN_ENDINGS
from kqlint.sources.traced import written_origin
from kqlint.text.words import Suggestion

# These are about a key, so they stay on the template's line even where its value comes from elsewhere.
_ABOUT_A_KEY = frozenset(
    {
        "deprecated-field",
        "gpu-name-misspelt",
        "invalid-resource-name",
        "kueue-metadata-ignored",
        "queue-label-misplaced",
    }
    | {"queue-name-annotation", "resource-not-covered", "resource-quota-key-ignored", "unknown-field"}
)


def finding_of(reason: Reason) -> Finding:
    manifest, origin = reason.at.manifest, reason.at.manifest.origin
    source, others = reason.at.source, reason.related
    is_from_policy = source.manifest.written is not manifest.written
    if is_from_policy:
        others += (manifest.written.at("metadata", "name", label="the policy changes this object"),)
    location = source.manifest.origin.locate(source.path)
    if location.key and reason.rule in _ABOUT_A_KEY:
        location = location.key
    place = _place(location, reason.at.label)
    related = {(each.path, each.span): each for each in _related_places(location, others)}
    related.pop((place.path, place.span), None)
    edits: tuple[FixEdit, ...] = ()
    is_fixable = reason.fixes and not reason.doubt and not is_from_policy and source.path == reason.at.path
    written = written_origin(origin, reason.at.path) if is_fixable else None
    if written and not written.file.lower().endswith(MARKDOWN_ENDINGS):
        edits = tuple(FixEdit(written.document.start, written.prefix, fix) for fix in reason.fixes)
    return Finding(
        reason.rule,
        reason.severity,
        reason.message,
        str(reason.help),
        place,
        ObjectName.of(manifest) if manifest.kind else None,
        (origin.file, origin.line),
        reason.at.path,
        tuple(related.values()),
        (*reason.details, f"not certain: {reason.doubt}") if reason.doubt else reason.details,
        edits,
        cause=reason.cause,
        meant=reason.help.meant if isinstance(reason.help, Suggestion) else "",
        stands_for=reason.stands_for,
    )


def _related_places(location: Location, refs: Sequence[FieldRef]) -> Iterator[Place]:
    """Where the value is used, the reason's other fields, and where the variables in any of them are set."""
    yield from (_place(use, label) for use, label in location.used_at)
    variables = list(location.variables)
    for ref in refs:
        source = ref.source
        other = source.manifest.origin.locate(source.path)
        # A ready policy's file is wherever kqlint is installed, which is no place in the project.
        if other.file.startswith(RULES + os.sep):
            continue
        variables += other.variables
        yield _place(other, ref.label)._replace(field=(ObjectName.of(ref.manifest).title, ref.path))
    yield from (_place(each, f"`{name}` is set here") for each, name in variables)


def _place(location: Location, label: str) -> Place:
    return Place(location.file, location.span, label, _source_line(location))


def _source_line(location: Location) -> str:
    lines = _lines(location.text)
    return lines[location.span.line - 1].rstrip("\r") if location.span.line <= len(lines) else ""


@lru_cache(maxsize=64)
def _lines(text: str) -> list[str]:
    return text.split("\n")
