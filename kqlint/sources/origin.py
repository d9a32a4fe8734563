"""Where a manifest, or a fault of a whole file, was written."""

from typing import NamedTuple

from kqlint.kube.manifest import Location, Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.severity import Severity
from kqlint.text.document import Document
from kqlint.text.values import KeyPath, Span


class FileOrigin(NamedTuple):
    """A document of a file. `prefix` is the object's place in it: a List's item, else the top."""

    file: str
    text: str
    document: Document
    prefix: KeyPath = ()

    @property
    def line(self) -> int:
        return self.locate(()).span.line if self.prefix else self.document.line

    def locate(self, path: KeyPath) -> Location:
        from kqlint.text.spans import locate

        return Location(self.file, locate(self.text, self.document, self.prefix + path), self.text)


class PointOrigin(NamedTuple):
    """One place in a file, for what has no key paths of its own."""

    file: str
    text: str
    span: Span

    @property
    def line(self) -> int:
        return self.span.line

    def locate(self, path: KeyPath) -> Location:
        return Location(self.file, self.span, self.text)


def file_reason(
    rule: str,
    message: str,
    help: str,
    *,
    file: str,
    text: str = "",
    line: int = 1,
    column: int = 1,
    severity: Severity = "error",
) -> Reason:
    """A fault of a file rather than of an object: it sits on a manifest with no kind."""
    nothing = Manifest({}, PointOrigin(file, text, Span(line, column, line, column + 1)))
    return Reason(rule, message, nothing.at(), help, severity=severity, stops=False)
