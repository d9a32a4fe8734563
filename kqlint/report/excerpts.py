"""A finding with its source lines, underlined and labelled."""

from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from kqlint.findings.finding import Finding, Place
from kqlint.report.style import Paint, printable
from kqlint.text.words import listed

_WIDEST = 120
_LEAD_IN = 20


def finding_lines(finding: Finding, paint: Paint) -> Iterator[str]:
    places = (finding.place, *finding.related)
    gutter = " " * max(2, *(len(str(place.span.line)) for place in places))
    yield paint(f"{finding.severity}[{finding.rule}]", finding.severity) + paint(f": {finding.message}", "bold")
    for path in dict.fromkeys(place.path for place in places):
        here = [place for place in places if place.path == path]
        arrow = "-->" if path == finding.place.path else ":::"
        yield f"{gutter}{paint(arrow, 'frame')} {paint(f'{here[0].file}:{here[0].span.line}:{here[0].span.column}')}"
        if arrow == "-->" and finding.place.source:
            yield f"{gutter} {paint('|', 'frame')}"
        yield from _excerpt(sorted(here, key=lambda place: place.span), finding, gutter, paint)
    for line in footnotes(finding):
        yield f"{gutter} {paint('=', 'frame')} {paint(line)}"
    if finding.help:
        yield f"{gutter} {paint('=', 'frame')} {paint('help:', 'bold')} {paint(finding.help)}"


def _excerpt(places: list[Place], finding: Finding, gutter: str, paint: Paint) -> Iterator[str]:
    previous = None
    for place in places:
        if not place.source:
            continue
        source, before, marked = _window(place)
        if (place.span.line, source) != previous:
            yield f"{paint(f'{place.span.line:>{len(gutter)}} |', 'frame')} {source}"
        previous = place.span.line, source
        mark, style = ("^", finding.severity) if place is finding.place else ("-", "frame")
        underline = f"{mark * max(1, _width(marked))} {place.label}".rstrip()
        yield f"{gutter} {paint('|', 'frame')} {' ' * _width(before)}{paint(underline, style)}"


def _window(place: Place) -> tuple[str, str, str]:
    """The line as shown, cut down to its span if it is long; the text before the span; and the span's text."""
    line, span = place.source.replace("\t", " "), place.span
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(line.rstrip())
    left = start - _LEAD_IN if len(line) > _WIDEST and end > _WIDEST and start > _LEAD_IN else 0
    right = left + _WIDEST
    opening, closing = "..." if left else "", "..." if len(line) > right else ""
    parts = opening + line[left:right] + closing, opening + line[left:start], line[start : min(end, right)]
    return printable(parts[0]), printable(parts[1]), printable(parts[2])


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text if not combining(each))


def footnotes(finding: Finding) -> Iterator[str]:
    yield from finding.details
    if finding.contexts:
        yield f"in {listed(finding.contexts)}"
    if others := [name.title for name in finding.affects if name != finding.object]:
        yield f"this stops {listed(others, most=4)}"
