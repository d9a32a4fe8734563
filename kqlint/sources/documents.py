"""The text of one file, as manifests."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.kube.kinds import GROUP_OF, KUEUE_GROUP, WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.partial import FRAGMENT, lacks_essentials
from kqlint.kube.reasons import Gap, Note, Notes, Reason
from kqlint.kube.served import served_kinds
from kqlint.sources.bare_names import mark_bare_names
from kqlint.sources.origin import FileOrigin, file_reason
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, Placeholder, dig, show_path

UNREAD_TEMPLATE = Gap("a template is not YAML until it is filled in", "pipe what it renders to `kqlint check -`")

NESTED_OBJECTS = Gap(
    "a job or queue is written inside YAML that is no manifest, such as a playbook or a plain list",
    "pipe the object to `kqlint check -`",
)
# These templates are YAML as they stand, with another meaning: ytt's values are comments, and `[[ .x ]]` is a list.
_VALID_TEMPLATE = r"#@ load\(|(?<=: )#@ \w+|#@(?:overlay|data)/|(?<=: )\[\[(?: ?\.[A-Za-z]| [A-Za-z_][\w.]* \]\])"
_KUBERNETES = r"(?m)(?:^|\r)(?:--- )?[ \t{]*\"?apiVersion\"?[ \t]*:|^kind: *\w+\s+^metadata:"
_BODY_KEYS = frozenset({"spec", "data", "stringData", "value", "handler"})
_WITHOUT_BODY = ("Namespace", "ServiceAccount")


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
        written = text[document.start : document.end]
        if templated and _is_template(document, written):
            notes += [UNREAD_TEMPLATE] if dig(document.data, "kind") else []
            continue
        if isinstance(document.data, list) and _holds_objects(document.data):
            notes.append(NESTED_OBJECTS)
        for prefix, data in _objects(document.data, ()):
            if "sops" in data and isinstance(data["sops"], dict):
                data = _still_encrypted({key: value for key, value in data.items() if key != "sops"})
            manifest = Manifest(data, FileOrigin(file, text, document, prefix), namespace)
            if not manifest.kind or not manifest.api_version:
                notes += _untyped(manifest, document, "" if prefix else written)
            elif Placeholder in (type(manifest.kind), type(manifest.api_version)):
                notes.append(UNREAD_TEMPLATE)
            else:
                if document.uncertain:
                    manifest.unknown_paths = tuple(_within(prefix, document.uncertain))
                if document.duplicates:
                    notes += _duplicate_keys(manifest, document, prefix, text)
                manifests.append(mark_bare_names(manifest, None if prefix else written) if templated else manifest)
    return Read(manifests, tuple(notes))


def _is_template(document: Document, written: str) -> bool:
    """Template syntax within a string, as in a ConfigMap's data, does not make it one."""
    if "#@" not in written and "[[" not in written:
        return False
    data = repr(document.data)
    return any(found not in data for found in set(re.findall(_VALID_TEMPLATE, written)))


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


def _still_encrypted(value: Any) -> Any:
    """SOPS decrypts a file, and drops its own field, before it is applied. Until then its values are unknown."""
    if isinstance(value, dict):
        return {key: _still_encrypted(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_still_encrypted, value))
    return Placeholder(value) if isinstance(value, str) and value.startswith("ENC[") else value


def _within(prefix: KeyPath, paths: tuple[KeyPath, ...]) -> Iterator[KeyPath]:
    """The paths below `prefix`, relative to it."""
    for path in paths:
        if path[: len(prefix)] == prefix:
            yield path[len(prefix) :]


def _untyped(manifest: Manifest, document: Document, written: str) -> Iterator[Note]:
    """A missing `kind` or `apiVersion`, where the rest shows that this is an object. Other YAML has a `kind` too."""
    of_kueue = "kueue.x-k8s.io" in f"{manifest.group} {GROUP_OF.get(manifest.kind)} {list(manifest.labels)}"
    has_known_type = manifest.kind in GROUP_OF or manifest.api_version in served_kinds()
    if not manifest.name or not (has_known_type or (of_kueue and manifest.api_version)):
        if "apiVersion" in written and _holds_objects(manifest.data):
            yield NESTED_OBJECTS
    elif () in document.uncertain:
        yield UNREAD_TEMPLATE
    elif not of_kueue and lacks_essentials(manifest.kind, manifest.spec):
        yield FRAGMENT
    elif of_kueue or not _BODY_KEYS.isdisjoint(manifest.data) or manifest.kind in _WITHOUT_BODY:
        field = "kind" if manifest.api_version else "apiVersion"
        message = f"{manifest.title.strip()} will be refused: it has no `{field}`, or one that is not a string"
        yield Reason("missing-field", message, manifest.at(field), f"give it its `{field}`", stops=False)


def _holds_objects(value: Any) -> bool:
    """Whether a workload or one of Kueue's objects is written somewhere within."""
    if isinstance(value, list):
        return any(map(_holds_objects, value))
    if not isinstance(value, dict):
        return False
    group = GROUP_OF.get(str(value.get("kind")))
    if "apiVersion" in value and "spec" in value and (group == KUEUE_GROUP or str(value.get("kind")) in WORKLOAD_KINDS):
        return True
    return any(map(_holds_objects, value.values()))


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
