"""Helm's output as manifests whose findings point at the templates."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from kqlint.kube.manifest import Location, Manifest, Origin
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.documents import Read, read_manifests
from kqlint.sources.files.provider import STDIN
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.helm.alignment import ACTION, Template, TemplateLine
from kqlint.sources.renderers.helm.provenance import ValuesIndex
from kqlint.text.values import KeyPath, Span, dig

# What a chart is rendered with in place of the values that only an installation decides.
RELEASE, NAMESPACE, RANDOM = "kqlint0release", "kqlint0namespace", "kqlint0random"
_UNKNOWN = {RELEASE: "${release}", NAMESPACE: "${namespace}", RANDOM: "${random}"}
_UNSET = "${unset}"
_EMPTY = ("", '""', "''", "null", "%!s(<nil>)", '"%!s(<nil>)"')
_EMPTY_FIELD = re.compile(r"""(?<=: )(?:null|""|'')$""")
_BLOCK = re.compile(r"\{\{-?\s*(if|with|range|define|block|end)\b([^}]*)")
_ASSIGNMENT = re.compile(r"(\$\w+) *:=([^}]*)")
_SOURCE = re.compile(r"(?m)^# Source: (.+?)\s*$")

RENDERS_NOTHING = Gap(
    "a Helm chart gave no object with its values", "if it needs other values, name them under `helm` in .kqlint.yaml"
)
_UNREAD_OUTPUT = Gap(
    "a document that Helm gave is no whole object, or no YAML", "pipe `helm template` to `kqlint check -` to see why"
)

FindTemplate = Callable[[str], Template | None]


class TemplateOrigin:
    """`rendered` is the document in Helm's output."""

    def __init__(self, template: Template, rendered: FileOrigin, values: ValuesIndex | None = None) -> None:
        self._values = values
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

    @cached_property
    def _data(self) -> Any:
        return dig(self._rendered.document.data, *self._rendered.prefix)

    def locate(self, path: KeyPath) -> Location:
        location = self._where_set(path)
        if self._values is None or not self._values.misspelt:
            return location
        values, entries = self._values.values, self._values.misspelt_for(self._data, path, self.actions_at(path))
        misspelt = ((place, str(entry[-1])) for entry in entries if (place := values.locate(entry)))
        return location._replace(variables=(*location.variables, *misspelt))

    def _where_set(self, path: KeyPath) -> Location:
        """The entry of the values that gave the field its value, with the template as a related place."""
        in_template = self._in_template(path)
        entry = self.entry_at(path)
        if entry is None and self._values and re.search(r"\bdefault\b", self.actions_at(path)):
            entry = self._values.owner_for(self._data, path)
        in_values = self._values.values.locate(entry) if self._values and entry else None
        if in_values is None or entry is None:
            return in_template
        location = in_values.value_of(in_template, "the template that uses it")
        location = location._replace(variables=(*location.variables, *self._other_entries(path, entry)))
        # In a block that `toYaml` copied, the keys are written in the values too.
        is_copied = entry[-1] == path[-1] and self._index(path) not in self._aligned
        return location._replace(key=in_values.key) if is_copied else location

    def _other_entries(self, path: KeyPath, first: KeyPath) -> Iterator[tuple[Location, str]]:
        """Of a field that several actions put together, each entry but the `first`, with its key."""
        actions = ACTION.findall(self.actions_at(path))
        if self._values is None or len(actions) < 2 or isinstance(dig(self._data, *path), dict | list):
            return
        for action in actions:
            entry = self._values.entry_for(self._data, path, action)
            if entry and entry != first and (location := self._values.values.locate(entry)):
                yield location, str(entry[-1])

    def entry_at(self, path: KeyPath) -> KeyPath | None:
        while path and dig(self._data, *path) is None and not self.actions_at(path):
            path = path[:-1]
        if self._values is None or not path:
            return None
        value, actions = dig(self._data, *path), self.actions_at(path)
        entry = self._values.entry_for(self._data, path, actions, self._scope_at(path, actions)) if actions else None
        if entry is None and isinstance(path[-1], int) and isinstance(value, dict) and value:
            # A list's item is shown by its first line.
            return self.entry_at((*path, next(iter(value))))
        return entry

    def actions_at(self, path: KeyPath) -> str:
        """The template's actions that put out the field's line, or the block below it."""
        index = self._index(path)
        opens_a_block = isinstance(dig(self._data, *path), dict | list) and index + 1 not in self._aligned
        numbers = {self._template.source_of(each, self._aligned) for each in range(index, index + 1 + opens_a_block)}
        lines = self._template.text.split("\n")
        actions = " ".join(action for number in sorted(numbers) for action in ACTION.findall(lines[number - 1]))
        # A variable stands for what it was given.
        variables = re.findall(r"\$\w+\b(?!\.)", actions)
        given = (re.search(rf"\{name} *:= *(\S+)", self._template.text) for name in variables)
        return " ".join((actions, *(found[1] for found in given if found)))

    def _scope_at(self, path: KeyPath, actions: str) -> str:
        """What `.` and the variables stand for on the field's line: the open `with`s and `range`s, and assignments."""
        number = self._template.source_of(self._index(path), self._aligned)
        above = "\n".join(self._template.text.split("\n", number)[: number - 1])
        blocks: list[str] = []
        for word, subject in _BLOCK.findall(above):
            if word == "end":
                del blocks[-1:]
            else:
                blocks.append(subject if word in ("with", "range") else "")
        assigned = dict(_ASSIGNMENT.findall(above))
        return " ".join((*blocks, *(assigned.get(name, "") for name in re.findall(r"\$\w+", actions))))

    def _index(self, path: KeyPath) -> int:
        return self._rendered.locate(path).span.line - self._rendered.document.start_line

    def _in_template(self, path: KeyPath) -> Location:
        span = self._rendered.locate(path).span
        index = span.line - self._rendered.document.start_line
        number = self._template.source_of(index, self._aligned)
        written = self._template.text.split("\n")[number - 1].rstrip()
        column = len(written) - len(written.lstrip(" -")) + 1
        if index < len(self._lines) and written == self._lines[index].rstrip() and span.line == span.end_line:
            return Location(self.file, span._replace(line=number, end_line=number), self._template.text)
        return Location(self.file, Span(number, column, number, len(written) + 1), self._template.text)


def read_rendered(
    output: str,
    chart_file: str,
    find: FindTemplate,
    namespace: str | None,
    values: ValuesIndex,
    keep_empty: bool = False,
) -> Read:
    """What a local chart gave. The release, its namespace and each value that was left empty are unknown."""
    manifests: list[Manifest] = []
    notes: list[Note] = []
    template = None
    for text in re.split(r"(?m)^---[ \t]*\r?\n", output):
        if source := _SOURCE.search(text):
            template = find(source[1])
        text = _with_placeholders(text, template, keep_empty)
        read = read_manifests(text, chart_file, namespace=namespace, templated=True, named=True)
        if read.notes and not read.manifests:
            notes.append(_UNREAD_OUTPUT)
        for manifest in read.manifests:
            manifest.origin = _traced(manifest.origin, template or Template(chart_file, ""), values)
            if manifest.namespace == _UNKNOWN[NAMESPACE]:
                del manifest.metadata["namespace"]
                manifest.namespace = namespace
            manifests.append(manifest)
    return Read(manifests, tuple(notes) if manifests or notes else (RENDERS_NOTHING,))


def trace_piped(read: Read, text: str, find: FindTemplate) -> Read:
    """What the user rendered is exact. An object whose template is not in the project keeps its place on stdin."""
    for manifest in read.manifests:
        origin = manifest.origin
        if isinstance(origin, FileOrigin) and origin.file == STDIN:
            source = _SOURCE.search(text, origin.document.start, origin.document.end)
            if template := source and find(source[1]):
                manifest.origin = _traced(origin, template)
    return read


def _traced(origin: Origin, template: Template, values: ValuesIndex | None = None) -> Origin:
    return TemplateOrigin(template, origin, values) if isinstance(origin, FileOrigin) else origin


def _with_placeholders(text: str, template: Template | None, keep_empty: bool) -> str:
    if not keep_empty:
        lines = text.split("\n")
        text = "\n".join(_fill_empty_values(lines, template.align(lines) if template else {}))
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
