"""Helm's output as manifests whose findings point at the templates."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from kqlint.kube.manifest import Location, Manifest, Origin
from kqlint.sources.documents import Read, read_manifests
from kqlint.sources.origin import STDIN, FileOrigin
from kqlint.sources.renderers.helm.alignment import Template, TemplateLine
from kqlint.text.values import KeyPath, Span

# What a chart is rendered with in place of the values that only an installation decides.
RELEASE, NAMESPACE, RANDOM = "kqlint0release", "kqlint0namespace", "kqlint0random"
_UNKNOWN = {RELEASE: "${release}", NAMESPACE: "${namespace}", RANDOM: "${random}"}
_UNSET = "${unset}"
_EMPTY = ("", '""', "''", "null", "%!s(<nil>)", '"%!s(<nil>)"')
_EMPTY_FIELD = re.compile(r"""(?<=: )(?:null|""|'')$""")
_SOURCE = re.compile(r"(?m)^# Source: (.+?)\s*$")

FindTemplate = Callable[[str], Template | None]


class TemplateOrigin:
    """`rendered` is the document in Helm's output."""

    def __init__(self, template: Template, rendered: FileOrigin) -> None:
        self._template = template
        self._rendered = rendered

    @property
    def file(self) -> str:
        return self._template.file

    @property
    def line(self) -> int:
        return self._template.source_of(self._rendered.line - self._rendered.document.start_line, self._aligned)

    @cached_property
    def _lines(self) -> list[str]:
        document = self._rendered.document
        return self._rendered.text[document.start : document.end].split("\n")

    @cached_property
    def _aligned(self) -> dict[int, TemplateLine]:
        return self._template.align(self._lines)

    def locate(self, path: KeyPath) -> Location:
        span = self._rendered.locate(path).span
        index = span.line - self._rendered.document.start_line
        number = self._template.source_of(index, self._aligned)
        written = self._template.text.split("\n")[number - 1].rstrip()
        column = len(written) - len(written.lstrip(" -")) + 1
        if index < len(self._lines) and written == self._lines[index].rstrip() and span.line == span.end_line:
            return Location(self.file, span._replace(line=number, end_line=number), self._template.text)
        return Location(self.file, Span(number, column, number, len(written) + 1), self._template.text)


def read_rendered(output: str, chart_file: str, find: FindTemplate, namespace: str | None) -> Read:
    """What a local chart gave. The release, its namespace and each value that was left empty are unknown."""
    manifests: list[Manifest] = []
    template = None
    for text in re.split(r"(?m)^---[ \t]*\r?\n", output):
        if source := _SOURCE.search(text):
            template = find(source[1])
        text = _with_placeholders(text, template)
        for manifest in read_manifests(text, chart_file, namespace=namespace, templated=True).manifests:
            manifest.origin = _traced(manifest.origin, template or Template(chart_file, ""))
            if manifest.namespace == _UNKNOWN[NAMESPACE]:
                del manifest.metadata["namespace"]
                manifest.namespace = namespace
            manifests.append(manifest)
    return Read(manifests)


def trace_piped(read: Read, text: str, find: FindTemplate) -> Read:
    """What the user rendered is exact. An object whose template is not in the project keeps its place on stdin."""
    for manifest in read.manifests:
        origin = manifest.origin
        if isinstance(origin, FileOrigin) and origin.file == STDIN:
            source = _SOURCE.search(text, origin.document.start, origin.document.end)
            if template := source and find(source[1]):
                manifest.origin = _traced(origin, template)
    return read


def _traced(origin: Origin, template: Template) -> Origin:
    return TemplateOrigin(template, origin) if isinstance(origin, FileOrigin) else origin


def _with_placeholders(text: str, template: Template | None) -> str:
    lines = text.split("\n")
    aligned = template.align(lines) if template else {}
    text = "\n".join(_fill_empty_values(lines, aligned))
    for word, placeholder in _UNKNOWN.items():
        text = re.sub(word, placeholder, text, flags=re.IGNORECASE)
    return text


def _fill_empty_values(lines: list[str], aligned: dict[int, TemplateLine]) -> Iterator[str]:
    for index, line in enumerate(lines):
        if index not in aligned:
            yield _EMPTY_FIELD.sub(_UNSET, line)
            continue
        for start, end in reversed(aligned[index].values_in(line) or ()):
            at_the_end = not line[end:].strip()
            if line[start:end].strip() in _EMPTY and not (at_the_end and _opens_a_block(lines, index)):
                line = line[:start].ljust(start) + _UNSET + line[end:]
        yield line


def _opens_a_block(lines: list[str], index: int) -> bool:
    """As after `resources: {{ toYaml . | nindent 4 }}`, whose value starts on the next line."""
    line = lines[index]
    following = next((each for each in lines[index + 1 : index + 9] if each.strip()[:1] not in ("", "#")), "")
    key_column = len(line) - len(line.lstrip(" -")) if ":" in line else len(line) - len(line.lstrip())
    indent = len(following) - len(following.lstrip())
    opens = line.rstrip().endswith((":", "-", "|", ">"))
    return opens and (indent > key_column or (":" in line and indent == key_column and following[indent:][:1] == "-"))
