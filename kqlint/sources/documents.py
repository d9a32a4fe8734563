"""The text of one file, as manifests."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.kube.kinds import GROUP_OF
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note, Notes, Reason
from kqlint.sources.bare_names import mark_bare_names
from kqlint.sources.origin import FileOrigin, file_reason
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, Placeholder, show_path

UNREAD_TEMPLATE = Gap("a template is not YAML until it is filled in", "pipe what it renders to `kqlint check -`")

_KUBERNETES = r"(?m)(?:^|\r)(?:--- )?[ \t{]*\"?apiVersion\"?[ \t]*:"


class Read(NamedTuple):
    """`notes` are about the file itself: its faults, and what could not be read of it."""

    manifests: list[Manifest]
    notes: Notes = ()


def read_file(
    file: str, raw: bytes, *, namespace: str | None = None, templated: bool = False, named: bool = False
) -> Read:
    try:
        text = decode(raw).text
    except Unreadable as problem:
        fault = _unreadable(problem, "unreadable-file", file, "")
        # Without its zero bytes, UTF-16 can be searched like UTF-8.
        return Read([], (fault if b"apiVersion" in raw.replace(b"\0", b"") else fault.as_warning(),))
    return read_manifests(text, file, namespace=namespace, templated=templated, named=named)


def read_manifests(
    text: str, file: str, *, namespace: str | None = None, templated: bool = False, named: bool = False
) -> Read:
    """The Kubernetes objects in a text; other YAML is passed over. `named`: the user asked for this very file."""
    manifests: list[Manifest] = []
    notes: list[Note] = []
    for document in read_documents(text, templated):
        if isinstance(document, Unreadable):
            notes += _broken(document, file, text, templated, named)
            continue
        for prefix, data in _objects(document.data, ()):
            manifest = Manifest(data, FileOrigin(file, text, document, prefix), namespace)
            if not manifest.kind or not manifest.api_version:
                notes += _untyped(manifest)
            elif Placeholder in (type(manifest.kind), type(manifest.api_version)):
                notes.append(UNREAD_TEMPLATE)
            else:
                if document.uncertain:
                    manifest.unknown_paths = tuple(_within(prefix, document.uncertain))
                if document.duplicates:
                    notes += _duplicate_keys(manifest, document, prefix, text)
                written = None if prefix else text[document.start : document.end]
                manifests.append(mark_bare_names(manifest, written) if templated else manifest)
    return Read(manifests, tuple(notes))


def _objects(data: Any, prefix: KeyPath) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    if not isinstance(data, dict):
        return
    kind = data.get("kind")
    if not (isinstance(kind, str) and kind.endswith("List") and isinstance(data.get("items"), list)):
        yield prefix, data
        return
    for index, item in enumerate(data["items"]):
        if kind != "List" and isinstance(item, dict):
            # The API server's own lists, such as a JobList, leave the type off their items.
            item.setdefault("kind", kind.removesuffix("List"))
            item.setdefault("apiVersion", data.get("apiVersion"))
        yield from _objects(item, (*prefix, "items", index))


def _within(prefix: KeyPath, paths: tuple[KeyPath, ...]) -> Iterator[KeyPath]:
    """The paths below `prefix`, relative to it."""
    for path in paths:
        if path[: len(prefix)] == prefix:
            yield path[len(prefix) :]


def _untyped(manifest: Manifest) -> Iterator[Reason]:
    """A missing `kind` or `apiVersion`. Only for a document that is plainly Kueue's: other YAML has a `kind` too."""
    of_kueue = "kueue.x-k8s.io" in f"{manifest.group} {GROUP_OF.get(manifest.kind)} {list(manifest.labels)}"
    if of_kueue and manifest.name and (manifest.api_version or manifest.kind in GROUP_OF):
        field = "kind" if manifest.api_version else "apiVersion"
        message = f"{manifest.title.strip()} will be refused: it has no `{field}`, or one that is not a string"
        yield Reason("missing-field", message, manifest.at(field), f"give it its `{field}`", stops=False)


def _duplicate_keys(manifest: Manifest, document: Document, prefix: KeyPath, text: str) -> Iterator[Reason]:
    for path, span in document.duplicates:
        if manifest.known_kind and path[: len(prefix)] == prefix:
            yield file_reason(
                "duplicate-key",
                f"{manifest.title} has `{show_path(path[len(prefix) :])}` twice: kubectl keeps only the last one",
                "merge the two, or remove one",
                file=manifest.origin.file,
                text=text,
                line=span.line,
                column=span.column,
                severity="warning",
            )


def _broken(problem: Unreadable, file: str, text: str, templated: bool, named: bool) -> Iterator[Note]:
    kubernetes = re.search(_KUBERNETES, text)
    if templated and problem.templated:
        if kubernetes:
            yield UNREAD_TEMPLATE
    elif kubernetes:
        yield _unreadable(problem, "invalid-yaml", file, text)
    elif named and not file.lower().endswith(".json"):
        yield _unreadable(problem, "invalid-yaml", file, text).as_warning()


def _unreadable(problem: Unreadable, rule: str, file: str, text: str) -> Reason:
    message = f"this cannot be read: {problem.cause}"
    return file_reason(rule, message, problem.help, file=file, text=text, line=problem.line, column=problem.column)
