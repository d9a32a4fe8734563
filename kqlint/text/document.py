"""One document of a file: its data, and where it is."""

from typing import Any, NamedTuple

from kqlint.text.problems import SyntaxFault, Unreadable
from kqlint.text.values import KeyPath, Span


class Document(NamedTuple):
    """`start` and `end` are offsets that take in its comments but no `---`. `line` is that of its first value.

    `duplicates` are the keys written again, whose last value counts. `uncertain` are the mappings and lists to which
    template logic may add entries, or from which it may take some; `open_ended` are those of them that may get
    entries which are written nowhere in it. `masked` says that it is YAML only once its template syntax is masked.
    """

    data: Any
    line: int
    start: int
    end: int
    start_line: int = 1
    duplicates: tuple[tuple[KeyPath, Span], ...] = ()
    uncertain: tuple[KeyPath, ...] = ()
    open_ended: tuple[KeyPath, ...] = ()
    masked: bool = False


def span_between(text: str, start: int, end: int, known_offset: int = 0, known_line: int = 1) -> Span:
    """The span of two offsets, with lines counted on from an earlier offset whose line is known."""
    line = known_line + text.count("\n", known_offset, start)
    end_line = line + text.count("\n", start, end)
    return Span(line, start - text.rfind("\n", 0, start), end_line, end - text.rfind("\n", 0, end))


def unreadable(text: str, place: Document, fault: SyntaxFault) -> Unreadable:
    """A parser's fault in one document, with its line and column in the whole file."""
    offset = max(place.start, min(place.start + fault.offset, place.end - 1))
    span = span_between(text, offset, offset, place.start, place.start_line)
    problem = Unreadable(fault.cause, fault.help, span.line, span.column)
    problem.start, problem.end = place.start, place.end
    return problem
