"""The documents that go into builds: whole objects and patches, each read once and given a number as its mark."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from kqlint.kube.manifest import Manifest, Origin
from kqlint.kube.reasons import Notes, Reason
from kqlint.sources.documents import Read, read_file, read_manifests
from kqlint.sources.nested import documents_in_string
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.traced import fresh_copy
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath


class Part(NamedTuple):
    """`data` is an object, a strategic-merge patch or a JSON patch's operations. `written` is its own text."""

    mark: int
    data: Any
    origin: Origin
    written: FileOrigin | None = None
    unknown_paths: tuple[KeyPath, ...] = ()


class Parts:
    def __init__(self, inputs: Inputs, templated: bool) -> None:
        self.inputs = inputs
        self.templated = templated
        self.marks = count(1)
        self._reads: dict[str, Read] = {}
        self._objects: dict[str, list[Part]] = {}
        self._built: dict[str, list[Manifest]] = {}
        self.marked_texts: dict[int, str] = {}

    def faults(self, file: str, named: bool = True) -> Notes:
        """Unless a kustomization `named` it, a file that is no YAML need not be meant for Kubernetes."""
        raw = self.inputs.read(file) or b""
        if not named and b"apiVersion" not in raw:
            return ()
        # Few files have any, and the cache remembers which, so that the rest need not be parsed.
        has_notes = self.inputs.provider.derive(lambda _: bool(self._read(file).notes), file, raw, file, self.templated)
        return self._read(file).notes if has_notes else ()

    def manifests(self, file: str) -> list[Manifest]:
        """New objects each time, since a file may be applied more than once."""
        return [fresh_copy(each) for each in self._read(file).manifests]

    def add_rendered(self, manifests: Sequence[Manifest]) -> str:
        """The name under which objects that are in no file can be a kustomization's resource."""
        name = f"<rendered {next(self.marks)}>"
        self._reads[name] = Read(list(manifests))
        return name

    def built_objects(self, text: str) -> list[Manifest]:
        """Of a document that kustomize printed. Overlays of one base print mostly the same, which is parsed once."""
        if text not in self._built:
            self._built[text] = read_manifests(text, "", templated=self.templated).manifests
        return self._built[text]

    def patch_faults(self, file: str) -> Notes:
        """A patch may lack any field: all that is asked of it is to be YAML."""
        return tuple(note for note in self.faults(file) if isinstance(note, Reason) and not note.at.manifest.data)

    def objects(self, file: str) -> list[Part]:
        if file not in self._objects:
            self._objects[file] = list(map(self._object, self._read(file).manifests))
        return self._objects[file]

    def documents(self, file: str) -> Iterator[Part]:
        try:
            text = decode(self.inputs.read(file) or b"").text
        except Unreadable:
            return
        for document in read_documents(text, self.templated):
            if isinstance(document, Document) and isinstance(document.data, dict | list):
                origin = FileOrigin(file, text, document)
                yield Part(next(self.marks), document.data, origin, origin)

    def inline(self, text: str, outer: Origin, path: KeyPath) -> Iterator[Part]:
        for origin in documents_in_string(text, outer, path, self.templated):
            if isinstance(origin.inner.document.data, dict | list):
                yield Part(next(self.marks), origin.inner.document.data, origin, origin.inner)

    def _read(self, file: str) -> Read:
        if file not in self._reads:
            raw = self.inputs.read(file) or b""
            self._reads[file] = read_file(file, raw, templated=self.templated, named=True)
        return self._reads[file]

    def _object(self, manifest: Manifest) -> Part:
        written = manifest.origin if isinstance(manifest.origin, FileOrigin) else None
        return Part(next(self.marks), manifest.data, manifest.origin, written, manifest.unknown_paths)
