"""From a value of a built object back to the line that set it. Nothing is worked out until a finding asks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from kqlint.kube.manifest import Location
from kqlint.sources.renderers.kustomize.addresses import (
    MERGE_KEYS,
    PathStep,
    covers,
    find,
    find_in_operations,
    follow,
    steps_to,
)
from kqlint.sources.renderers.kustomize.edits import Edit, Patch, Replacement, Setting
from kqlint.sources.renderers.kustomize.layers import Layer, entries, generator_files
from kqlint.sources.renderers.kustomize.parts import Part, Parts
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, Span, dig

# A patch has to repeat these to say which object or item it patches: it does not set them.
_IDENTIFYING_FIELDS = ("apiVersion", "kind", "namespace", *MERGE_KEYS)


class Generated(NamedTuple):
    layer: Layer
    part: Part


class BuildHistory(NamedTuple):
    """What one build did, in order. `built` gains the build's objects as they are read."""

    edits: Sequence[Edit]
    sources: Sequence[Part]
    parts: Parts
    built: list[BuiltOrigin]


class _Write(NamedTuple):
    value: Any
    locate: Callable[[], Location]
    identifies: bool = False


class BuiltOrigin:
    """`marks` are those that kustomize left on the object, and `text` is the object as it came out."""

    def __init__(
        self, source: Part, generated: list[Generated], marks: set[int], text: str, history: BuildHistory
    ) -> None:
        self._source = source
        self._generated = generated
        self._marks = marks
        self._text = text
        self._history = history

    @property
    def file(self) -> str:
        return self._source.origin.file

    @property
    def line(self) -> int:
        return self._source.origin.line

    @cached_property
    def _built(self) -> Any:
        """Read again, because the gates add defaults to the manifest's own data."""
        return next((each.data for each in read_documents(self._text) if isinstance(each, Document)), {})

    def locate(self, path: KeyPath) -> Location:
        return self._trace(path, self._history.edits)

    def _trace(self, path: KeyPath, edits: Sequence[Edit]) -> Location:
        steps = steps_to(self._built, path)
        while steps:
            if write := self._last_write(steps, edits):
                return write.locate()
            steps.pop()
        return self._source.origin.locate(())

    def _last_write(self, steps: list[PathStep], edits: Sequence[Edit]) -> _Write | None:
        """The last edit that wrote this very value. Else the first to write a collection, or the last a scalar."""
        value = steps[-1].value
        writes = list(self._writes(steps, edits, moved=False))
        same = [write for write in writes if write.value == value]
        same = same or [write for write in self._writes(steps, edits, moved=True) if write.value == value]
        if same:
            return next((write for write in same if not write.identifies), same[-1])
        if isinstance(value, dict | list):
            return writes[-1] if writes else None
        return next((write for write in writes if not write.identifies), writes[-1] if writes else None)

    def _writes(self, steps: list[PathStep], edits: Sequence[Edit], moved: bool) -> Iterator[_Write]:
        """Newest first."""
        for position in reversed(range(len(edits))):
            edit = edits[position]
            if isinstance(edit, Patch) and edit.part.mark in self._marks:
                yield from _patch_writes(edit.part, steps, moved)
            elif isinstance(edit, Setting):
                yield from self._setting_writes(edit, steps)
            elif isinstance(edit, Replacement) and self._is_replaced(edit, steps):
                yield _Write(steps[-1].value, partial(self._copied_from, edit, edits[:position]))
        for generated in reversed(self._generated):
            yield from _generator_writes(generated, steps, self._history.parts)
        if found := find(self._source.data, steps):
            yield _Write(found.value, partial(self._source.origin.locate, found.path))

    def _setting_writes(self, setting: Setting, steps: list[PathStep]) -> Iterator[_Write]:
        path, value = tuple(step.key for step in steps), steps[-1].value
        key = self._setting_key(setting, path, value)
        if key is not None:
            yield _Write(value, partial(setting.origin.locate, setting.path + key))

    def _setting_key(self, setting: Setting, path: KeyPath, value: Any) -> KeyPath | None:
        """The place within a setting that gave this field its value, if it did."""
        if setting.name == "namespace":
            field = "name" if dig(self._built, "kind") == "Namespace" else "namespace"
            return () if path == ("metadata", field) and setting.value == value else None
        if setting.name == "replicas":
            fits = path == ("spec", "replicas") and self._is_named(dig(setting.value, "name"))
            return ("count",) if fits and dig(setting.value, "count") == value else None
        if setting.name == "images":
            image = dig(setting.value, "newName") or dig(setting.value, "name")
            return () if path[-1] == "image" and str(value).startswith((f"{image}:", f"{image}@")) else None
        holders = ("annotations",) if setting.name == "annotations" else ("labels", "matchLabels", "selector")
        fits = len(path) > 1 and path[-2] in holders and value is not None and dig(setting.value, path[-1]) == value
        return path[-1:] if fits else None

    def _is_named(self, name: Any) -> bool:
        return name in (dig(self._built, "metadata", "name"), dig(self._source.data, "metadata", "name"))

    def _is_selected(self, selector: Any) -> bool:
        if dig(selector, "kind") not in (None, dig(self._built, "kind")):
            return False
        name = dig(selector, "name") or dig(selector, "metadata", "name")
        return (
            name is None or self._is_named(name) or any(each.part.data.get("name") == name for each in self._generated)
        )

    def _is_replaced(self, replacement: Replacement, steps: list[PathStep]) -> bool:
        return any(
            self._is_selected(target.get("select"))
            and not any(self._is_selected(each) for _, each in entries(target, "reject", dict))
            and any(covers(str(each), steps) for each in target.get("fieldPaths") or ["metadata.name"])
            for _, target in entries(replacement.rule, "targets", dict)
        )

    def _copied_from(self, replacement: Replacement, earlier: Sequence[Edit]) -> Location:
        """The value that a replacement copies, in a built object or one that is only there to be copied from."""
        selector = replacement.rule.get("source")
        field_path = str(dig(selector, "fieldPath") or "metadata.name")
        for other in self._history.built if selector else ():
            if other._is_selected(selector) and (path := follow(other._built, field_path)):
                return other._trace(path, earlier)
        for part in self._history.sources if selector else ():
            own = (dig(part.data, "kind"), dig(part.data, "metadata", "name"))
            if own == (dig(selector, "kind"), dig(selector, "name")) and (path := follow(part.data, field_path)):
                return part.origin.locate(path)
        return replacement.origin.locate((*replacement.path, "source" if selector else "sourceValue"))


def _patch_writes(patch: Part, steps: list[PathStep], moved: bool) -> Iterator[_Write]:
    if isinstance(patch.data, list):
        for each in find_in_operations(patch.data, steps, moved=moved):
            yield _Write(each.value, partial(patch.origin.locate, each.path))
    elif found := find(patch.data, steps):
        in_a_list_item = len(steps) > 1 and isinstance(steps[-2].key, int)
        identifies = steps[-1].key in _IDENTIFYING_FIELDS and (in_a_list_item or steps[0].key != "spec")
        yield _Write(found.value, partial(patch.origin.locate, found.path), identifies)


def _generator_writes(generated: Generated, steps: list[PathStep], parts: Parts) -> Iterator[_Write]:
    """A key of a generated ConfigMap is a whole file, a literal, or a line of an env file."""
    if len(steps) != 2 or steps[0].key != "data":
        return
    (key, value), layer, generator = steps[1], generated.layer, generated.part
    for file_key, name in generator_files(generator.data):
        if file_key == key and name in layer.files:
            yield _Write(value, partial(_line_of, layer.files[name], "", parts))
    for path, literal in entries(generator.data, "literals", str):
        if literal.startswith(f"{key}="):
            yield _Write(value, partial(generator.origin.locate, path))
    for _, name in entries(generator.data, "envs", str):
        if name in layer.files and f"{key}=".encode() in (parts.inputs.read(layer.files[name]) or b""):
            yield _Write(value, partial(_line_of, layer.files[name], f"{key}=", parts))


def _line_of(file: str, start: str, parts: Parts) -> Location:
    try:
        text = decode(parts.inputs.read(file) or b"").text
    except Unreadable:
        text = ""
    lines = enumerate(text.split("\n"), 1)
    number, line = next(((number, line) for number, line in lines if line.startswith(start)), (1, ""))
    return Location(file, Span(number, 1, number, len(line.rstrip()) + 1), text)
