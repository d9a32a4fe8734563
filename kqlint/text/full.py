"""Reads one document with the full parser, as a template if it is no YAML as it stands."""

import re
from collections.abc import Callable

from kqlint.text.build import AliasBudget, Builder
from kqlint.text.document import Document, span_between, unreadable
from kqlint.text.events import events, kubectl_events
from kqlint.text.logic import settle_logic
from kqlint.text.masks import mask, unmasked
from kqlint.text.placeholders import marked, may_hold_placeholder
from kqlint.text.problems import SyntaxFault, Unreadable

_CONTENT = r"(?m)(?:^|(?<=\r))[ \t]*(?!\.\.\.\s)(?=[^\s#])"


class FullReader:
    """Reads documents of one file. Each is given as a Document that has its place but no data yet."""

    def __init__(self, text: str, templated: bool, every_branch: bool = False, lenient: bool = False) -> None:
        self._events = events if lenient else kubectl_events
        self._text = text
        self._templated = templated
        self._every_branch = every_branch
        self._budget = AliasBudget(len(text))

    def read(self, place: Document) -> list[Document | Unreadable]:
        source = self._text[place.start : place.end].removesuffix("\n") + "\n"
        may_be_template = self._templated and may_hold_placeholder(source)
        try:
            document, ignored = self._build(place, source, marked if may_be_template else str)
        except SyntaxFault as fault:
            document, ignored = place, fault
        problem = unreadable(self._text, place, ignored) if ignored else None
        if problem and may_be_template and (as_template := self._read_masked(place, source)) is not None:
            return as_template
        return _present(document, problem)

    def _read_masked(self, place: Document, source: str) -> list[Document | Unreadable] | None:
        masked = mask(source, self._every_branch)
        if masked.source == source:
            return None
        try:
            document, ignored = self._build(place, masked.source, unmasked)
        except SyntaxFault as fault:
            document, ignored = place, fault
        problem = unreadable(self._text, place, ignored) if ignored else None
        if problem:
            problem.templated = bool(masked.logic)
        if document.data is None:
            return _present(document, problem)
        uncertain = settle_logic(source, masked, document.data) if masked.logic else {}
        duplicates = tuple(pair for pair in document.duplicates if self._every_branch or pair[0][:-1] not in uncertain)
        open_ended = tuple(path for path, inserts in uncertain.items() if inserts)
        document = document._replace(uncertain=tuple(uncertain), open_ended=open_ended, duplicates=duplicates)
        return _present(document._replace(masked=True), problem)

    def _build(self, place: Document, source: str, mark: Callable[[str], str]) -> tuple[Document, SyntaxFault | None]:
        """The document, and a fault if kubectl would ignore some text after it."""
        content = re.compile(_CONTENT)
        first = content.search(source)
        if first is None and "\t" not in source and "..." not in source:
            return place, None
        builder = Builder(self._events(source), mark, self._budget)
        data, end = builder.build()
        duplicates = []
        offset, line = place.start, place.start_line
        for path, key_start, key_end in builder.duplicates:
            span = span_between(self._text, place.start + key_start, place.start + key_end, offset, line)
            offset, line = place.start + key_start, span.line
            duplicates.append((path, span))
        line = place.start_line + self._text.count("\n", place.start, place.start + (first.end() if first else 0))
        document = place._replace(data=data, line=line, duplicates=tuple(duplicates))
        rest = content.search(source[end:]) if end >= 0 else None
        if rest is None:
            return document, None
        if re.search(r"\r---", source):
            cause = "lines end with a carriage return alone, so kubectl sees no `---` and reads only the first document"
            return document, SyntaxFault(cause, "save the file with LF or CRLF line ends", end + rest.end())
        help = "put `---` between documents, and start every line of a document at the same column or further in"
        return document, SyntaxFault(
            "kubectl ignores this, because the document ended above it", help, end + rest.end()
        )


def _present(document: Document, problem: Unreadable | None) -> list[Document | Unreadable]:
    found: list[Document | Unreadable] = [] if document.data is None else [document]
    return [*found, problem] if problem else found
