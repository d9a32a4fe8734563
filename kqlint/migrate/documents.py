"""Migrates a text: finds what is Kueue's in each document, plans its conversion, and makes the edits."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.target import DEFAULT_KUEUE, Version
from kqlint.migrate import patches
from kqlint.migrate.editor import Editor
from kqlint.migrate.objects import CONFIG_GROUP, OLD_VERSION, convert_object
from kqlint.migrate.plan import NeedsPerson, Plan
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, dig

# Text with none of these has nothing to migrate. The second word is not the apiVersion of a half-migrated object.
_SIGNS = (
    r"v1(?:alpha|beta)1|cohort\b|admissionChecks|whenCan|retryDelayMinutes|kubeConfig|clusterProfileRef|parent\b"
    r"|priorityClassSource|flavorUsage|pendingWorkloadsStatus|[Aa]dmissionFairSharingStatus|Exexcution|domains"
    r"|Configuration|kind\W+(?:Workload|LocalQueue)\b|annotations"
)
_SERVER_RECORDS = frozenset({"managedFields", "kubectl.kubernetes.io/last-applied-configuration"})
_UNPROVED = "the edit could not be made safely in the way that it is written"


class Remark(NamedTuple):
    """`changed`: an object was migrated. `note`: what it lost or gained. `left`: it needs a person."""

    kind: Literal["changed", "note", "left"]
    line: int
    subject: str
    message: str = ""
    help: str = ""


class Migrated(NamedTuple):
    text: str
    remarks: list[Remark]


class Context(NamedTuple):
    """`patches` is the Kueue kind that the text patches, "" where that is not known, or None if it is no patch.

    In a string that is no patch, only Kueue's Configuration is a manifest: `settings_only`.
    """

    target: Version = DEFAULT_KUEUE
    patches: str | None = None
    patches_kueue: bool = False
    settings_only: bool = False
    depth: int = 0


def migrate_text(text: str, context: Context) -> Migrated:
    parts, reached = [], 0
    remarks: list[Remark] = []
    for document in read_documents(text, templated=True, every_branch=True):
        if isinstance(document, Unreadable):
            remarks += _unread(text, document, context)
        elif _may_need_work(text[document.start : document.end], context):
            source, said = _Migration(text, document, context).run()
            parts += (text[reached : document.start], source)
            reached = document.end
            remarks += said
    return Migrated("".join(parts) + text[reached:], remarks)


def _may_need_work(source: str, context: Context) -> bool:
    if context.patches_kueue or "v1beta1" in source or "kueue.x-k8s.io/v1" in source:
        return True
    return (QUEUE_NAME in source and "annotations" in source) or "target" in source or "fieldPath" in source


def _unread(text: str, problem: Unreadable, context: Context) -> list[Remark]:
    group = r"config\." if context.settings_only else r"(?:config\.)?"
    source = text[problem.start : problem.end]
    if not re.search(rf"(?m)^[^#\n]{{0,200}}apiVersion[\s\"':]+{group}{OLD_VERSION}", source):
        return []
    help = "migrate it by hand" if problem.templated else problem.help
    return [Remark("left", problem.line, "A document", problem.cause, help)]


class _Migration:
    """One document. Its objects are planned on the data as it was read, and edited one by one."""

    def __init__(self, text: str, document: Document, context: Context) -> None:
        self._text = text
        self._document = document
        self._context = context
        self._editor = Editor(text, document)
        self._remarks: list[Remark] = []

    def run(self) -> tuple[str, list[Remark]]:
        data, context = self._document.data, self._context
        if context.patches_kueue and patches.is_json_patch(data):
            self._carry_out((), "The patch", lambda plan: patches.convert_json_patch(plan, context.patches or ""))
        else:
            self._visit(data, ())
        source = self._editor.result()
        if source is None:
            left = Remark("left", self._document.line, "The list", _UNPROVED, "put each item in a document of its own")
            return self._text[self._document.start : self._document.end], [left]
        return source, self._remarks

    def _visit(self, value: Any, place: KeyPath) -> None:
        """What is inside comes first: an object's own edits may move it."""
        for step, item in value.items() if type(value) is dict else enumerate(value) if type(value) is list else ():
            if type(item) is dict or type(item) is list:
                if step not in _SERVER_RECORDS:
                    self._visit(item, (*place, step))
            elif isinstance(item, str) and CONFIG_GROUP in item and ":" in item:
                self._settings_string(value, (*place, step))
        if type(value) is dict and ("kind" in value or "target" in value or "select" in value):
            self._mapping(value, place)
        elif place[-2:-1] == ("patchesStrategicMerge",):
            self._inline_patch(place)

    def _mapping(self, fields: dict[str, Any], place: KeyPath) -> None:
        api_version, kind = fields.get("apiVersion"), fields.get("kind")
        if isinstance(api_version, str) and isinstance(kind, str):
            if not self._context.settings_only or api_version.startswith(CONFIG_GROUP):
                name = dig(fields, "metadata", "name") or dig(fields, "metadata", "generateName") or fields.get("name")
                subject = f"{kind} {name or ''}".rstrip()
                self._carry_out(place, subject, lambda plan: convert_object(plan, self._context.target))
        elif not self._context.settings_only:
            self._kustomize_entry(fields, place)

    def _kustomize_entry(self, fields: dict[str, Any], place: KeyPath) -> None:
        raise NotImplementedError
