"""Findings and places in the protocol's terms."""

from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from kqlint.bundled import RULES
from kqlint.findings.finding import Finding, Place

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def diagnostic(finding: Finding, codec: PositionCodec) -> types.Diagnostic:
    where = (f"in {', '.join(finding.contexts)}",) if finding.contexts else ()
    help = (f"help: {finding.help}",) if finding.help else ()
    related = [
        types.DiagnosticRelatedInformation(location(place, codec), place.label or "related")
        for place in finding.related
    ]
    return types.Diagnostic(
        range=text_range(finding.place, codec),
        message="\n".join((finding.message, *finding.details, *where, *help)),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        code_description=types.CodeDescription(Path(RULES, f"{finding.rule}.md").as_uri()),
        source="kqlint",
        related_information=related or None,
    )


def location(place: Place, codec: PositionCodec) -> types.Location:
    return types.Location(Path(place.path).as_uri(), text_range(place, codec))


def text_range(place: Place, codec: PositionCodec) -> types.Range:
    """Of the place's first line, so that a finding on a whole mapping does not underline all of it."""
    span, line = place.span, max(place.span.line - 1, 0)
    end = span.end_column - 1 if span.end_line == span.line else len(place.source)
    columns = (codec.client_num_units(place.source[: max(column, 0)]) for column in (span.column - 1, end))
    return types.Range(*(types.Position(line, column) for column in columns))
