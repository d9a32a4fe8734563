"""Where a value was written: in HCL, in YAML, or in a template that was rendered to YAML."""

from bisect import bisect_right
from typing import NamedTuple, Protocol

from kqlint.kube.manifest import Location, Origin
from kqlint.sources.origin import FileOrigin
from kqlint.text.document import span_between
from kqlint.text.values import KeyPath


class InfraPlace(Protocol):
    """Lines and columns are worked out only for the few values that a finding points at."""

    @property
    def file(self) -> str: ...

    def location(self) -> Location: ...


class SourceText(NamedTuple):
    """A file as the parser got it. `data` is `text` in UTF-8, after `lead` bytes that are not in the file."""

    file: str
    text: str
    data: bytes
    lead: int = 0

    def characters_before(self, offset: int) -> int:
        return min(len(self.data[self.lead : offset].decode(errors="ignore")), len(self.text))


class ByteRange(NamedTuple):
    source: SourceText
    start: int
    end: int

    @property
    def file(self) -> str:
        return self.source.file

    def location(self) -> Location:
        source = self.source
        span = span_between(source.text, source.characters_before(self.start), source.characters_before(self.end))
        return Location(source.file, span, source.text)

    def holds(self, other: InfraPlace) -> bool:
        return isinstance(other, ByteRange) and other.source is self.source and self.start <= other.start < self.end


class DocumentPath(NamedTuple):
    origin: Origin
    path: KeyPath

    @property
    def file(self) -> str:
        return self.origin.file

    def location(self) -> Location:
        return self.origin.locate(self.path)


class UsedAt(NamedTuple):
    """A value that was set in one place, such as a variable, and that a field in another place takes."""

    value: InfraPlace
    field: InfraPlace

    @property
    def file(self) -> str:
        return self.value.file

    def location(self) -> Location:
        value, field = self.value.location(), self.field.location()
        if (value.file, value.span.line) == (field.file, field.span.line):
            return field
        return value.value_of(field, "it is used here")


class Segment(NamedTuple):
    """A rendered string from `offset` on. A `literal` one is at most a line, and is written as it stands."""

    offset: int
    place: InfraPlace
    literal: bool


class RenderedOrigin(NamedTuple):
    """A YAML document in a rendered template. An interpolated value is located where that value was set."""

    inner: FileOrigin
    segments: tuple[Segment, ...]

    @property
    def file(self) -> str:
        return self.inner.file

    @property
    def line(self) -> int:
        return self.locate(()).span.line

    def locate(self, path: KeyPath) -> Location:
        span = self.inner.locate(path).span
        lines = self.inner.text.split("\n")[: span.line]
        line_start = sum(len(line) + 1 for line in lines[:-1])
        start = line_start + span.column - 1
        is_one_line = span.end_line == span.line
        end = line_start + (span.end_column - 1 if is_one_line else len(lines[-1]))
        offsets = [segment.offset for segment in self.segments]
        touched = self.segments[max(bisect_right(offsets, start) - 1, 0) : max(bisect_right(offsets, end - 1), 1)]
        first = touched[0] if touched else self.segments[0]
        field = first.place
        if first.literal and isinstance(field, ByteRange):
            begin = field.start + len(self.inner.text[first.offset : start].encode())
            stop = min(begin + len(self.inner.text[start:end].encode()), field.end)
            field = ByteRange(field.source, begin, max(stop, begin))
        interpolated = [segment for segment in touched if not segment.literal]
        if interpolated and path and is_one_line:
            return UsedAt(interpolated[-1].place, field).location()
        return field.location()


class PlacesOrigin(NamedTuple):
    """The origin of an object that was put together from values, each with a place of its own."""

    places: dict[KeyPath, InfraPlace]

    @property
    def file(self) -> str:
        return self.places[()].file

    @property
    def line(self) -> int:
        return self.locate(()).span.line

    def locate(self, path: KeyPath) -> Location:
        while path not in self.places:
            path = path[:-1]
        return self.places[path].location()
