"""YAML that is written inside a string of another document, and places within it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.manifest import Location, Origin
from kqlint.sources.origin import FileOrigin
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, Span


class StringOrigin(NamedTuple):
    """`inner` is a document of the string at `path` in `outer`."""

    outer: Origin
    path: KeyPath
    inner: FileOrigin

    @property
    def file(self) -> str:
        return self.locate(()).file

    @property
    def line(self) -> int:
        return self.locate(()).span.line

    def locate(self, path: KeyPath) -> Location:
        return within_string(self.outer.locate(self.path), self.inner.text, self.inner.locate(path).span)


def within_string(string: Location, text: str, span: Span) -> Location:
    """Where a span of a string's text is in the file; the whole string, unless it is written there line for line."""
    written, lines = string.text.split("\n"), text.split("\n")
    wanted = lines[min(span.line, len(lines)) - 1].rstrip()
    # A block scalar starts on the line after its key, and a file that is the string on its first.
    for shift in (string.span.line, string.span.line - 1):
        found = "".join(written[shift + span.line - 1 : shift + span.line]).rstrip()
        indent = len(found) - len(wanted)
        on_its_line = string._replace(variables=tuple(each for each in string.variables if each[1] in found))
        if wanted and found.endswith(wanted) and not found[:indent].strip():
            moved = Span(span.line + shift, span.column + indent, span.end_line + shift, span.end_column + indent)
            return on_its_line._replace(span=moved)
        start = re.split(r"\$\{|\{\{", found, maxsplit=1)[0]
        if start != found and start.strip() and wanted.lstrip().startswith(start.lstrip()):
            # The line is written with a variable in it.
            column = len(found) - len(found.lstrip()) + 1
            return on_its_line._replace(span=Span(span.line + shift, column, span.line + shift, len(found) + 1))
    return string


def documents_in_string(text: str, outer: Origin, path: KeyPath, templated: bool) -> Iterator[StringOrigin]:
    for document in read_documents(str(text), templated):
        if isinstance(document, Document):
            yield StringOrigin(outer, path, FileOrigin(outer.file, str(text), document))
