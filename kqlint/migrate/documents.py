"""Migrates a text: finds what is Kueue's in each document, plans its conversion, and makes the edits."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.target import DEFAULT_KUEUE, Version
from kqlint.migrate import patches
from kqlint.migrate.editor import Editor
from kqlint.migrate.kinds import convert_fields
from kqlint.migrate.objects import CONFIG_GROUP, OLD_VERSION, convert_object
from kqlint.migrate.plan import NeedsPerson, ObjectPlan
from kqlint.migrate.remarks import Migrated, Remark, moved_down
from kqlint.text.problems import Unreadable
from kqlint.text.read import Document, read_documents
from kqlint.text.spans import locate
from kqlint.text.values import Fields, KeyPath, dig, show_path

# What an object that says v1beta2 holds if it is only half migrated.
_OLD_WORDS = (
    *("cohort", "parent", "admissionChecks", "whenCan", "retryDelayMinutes", "kubeConfig", "clusterProfileRef"),
    *("priorityClass", "status", "Configuration"),
)
_KUSTOMIZE_WORDS = ("patch", "fieldPath")
# The server writes these, and Kueue's own conversion leaves them.
_SERVER_RECORDS = frozenset({"managedFields", "ownerReferences", "kubectl.kubernetes.io/last-applied-configuration"})
_KEYS_OF_INTEREST = frozenset({"kind", "target", "select", "group", "apiVersions"})
_UNPROVED = "the edit cannot be made safely in the way that this is written"
_MOST_STRINGS_DEEP = 4


class MigrationContext(NamedTuple):
    """`is_patch`: kustomize lays the text over an object. `selects` is the Kueue kind of that object, "" for any.

    `depth` counts the strings around the text. In one that is no patch, only Kueue's Configuration is a manifest.
    `has_gate_flags`: the Helm values around it put feature gates on Kueue's command line.
    """

    target: Version = DEFAULT_KUEUE
    is_patch: bool = False
    selects: str | None = None
    depth: int = 0
    has_gate_flags: bool = False

    @property
    def settings_only(self) -> bool:
        return self.depth > 0 and not self.is_patch


def migrate_text(text: str, context: MigrationContext) -> Migrated:
    parts: list[str] = []
    reached = 0
    remarks: list[Remark] = []
    wanted = None if context.selects is not None else may_need_work
    for document in read_documents(text, templated=True, every_branch=True, wanted=wanted):
        if isinstance(document, Unreadable):
            remarks += _unread(text, document, context)
        else:
            source, said = _DocumentMigration(text, document, context).run()
            parts += (text[reached : document.start], source)
            reached = document.end
            remarks += said
    return Migrated("".join(parts) + text[reached:], remarks)


def may_need_work(source: str) -> bool:
    if "v1beta1" in source or "v1alpha1" in source or (QUEUE_NAME in source and "annotations" in source):
        return True
    if "kind" not in source and KUEUE_GROUP not in source:
        return False
    is_kueue = f"{KUEUE_GROUP}/v" in source or "Queue" in source
    return any(word in source for word in ((*_OLD_WORDS, *_KUSTOMIZE_WORDS) if is_kueue else _KUSTOMIZE_WORDS))


def _unread(text: str, problem: Unreadable, context: MigrationContext) -> list[Remark]:
    group = r"config\." if context.settings_only else r"(?:config\.)?"
    source = text[problem.start : problem.end]
    old = re.search(rf"(?m)(?:^|\r)[^#\r\n]{{0,200}}apiVersion[\s\"':]+{group}{OLD_VERSION}", source)
    if old is None:
        return []
    if problem.templated:
        line = 1 + text.count("\n", 0, problem.start + old.end())
        return [Remark("left", line, "A template", "it is not YAML until it is filled in", "migrate it by hand")]
    return [Remark("left", problem.line, "A document", f"it cannot be read: {problem.cause}", problem.help)]


def _is_object(fields: Fields, place: KeyPath) -> bool:
    """A policy's `paramKind` looks like one, but the policy's expressions read the fields of that version."""
    is_typed = isinstance(fields.get("apiVersion"), str) and isinstance(fields.get("kind"), str)
    return is_typed and place[-1:] != ("paramKind",)


class _DocumentMigration:
    """One document. Its objects are planned on the data as it was read, and edited one by one."""

    def __init__(self, text: str, document: Document, context: MigrationContext) -> None:
        self._text = text
        self._document = document
        self._context = context
        self._editor = Editor(text, document)
        self._remarks: list[Remark] = []

    def run(self) -> tuple[str, list[Remark]]:
        data, selects = self._document.data, self._context.selects
        self._visit(data, ())
        if selects is not None and patches.is_json_patch(data):
            self._convert((), "The patch", lambda plan: patches.convert_json_patch(plan, selects))
        elif selects and isinstance(data, dict) and KUEUE_GROUP not in str(data.get("apiVersion")):
            # With a target, kustomize does not care what a patch calls itself.
            self._convert((), "The patch", lambda plan: convert_fields(plan, selects))
        source = self._editor.result()
        if source is None:
            left = Remark("left", self._document.line, "The list", _UNPROVED, "put each item in a document of its own")
            return self._text[self._document.start : self._document.end], [left]
        return source, self._remarks

    def _visit(self, value: Any, place: KeyPath) -> None:
        """Converts nested objects before the one that holds them, whose own edits may move them."""
        if type(value) not in (dict, list):
            return
        for step, item in value.items() if type(value) is dict else enumerate(value):
            if type(item) is dict or type(item) is list:
                if step not in _SERVER_RECORDS:
                    self._visit(item, (*place, step))
            elif step == "apiVersion" and _is_object(value, place):
                continue
            elif step == "patch" or (isinstance(item, str) and "kueue.x-k8s.io/v" in item):
                self._string(value, (*place, step))
        if type(value) is dict and not _KEYS_OF_INTEREST.isdisjoint(value):
            self._mapping(value, place)

    def _mapping(self, fields: Fields, place: KeyPath) -> None:
        group = CONFIG_GROUP if self._context.settings_only else ""
        if _is_object(fields, place) and fields["apiVersion"].startswith(group):
            name = dig(fields, "metadata", "name") or dig(fields, "metadata", "generateName") or fields.get("name")
            subject = f"{fields['kind']} {name or ''}".rstrip()
            target, has_gate_flags = self._context.target, self._context.has_gate_flags
            self._convert(place, subject, lambda plan: convert_object(plan, target, has_gate_flags))
        if self._context.settings_only:
            return
        if "path" in fields and patches.kind_selected(fields.get("target")) is not None:
            self._convert(place, "The patch's target", lambda plan: patches.convert_selector(plan, ("target",)))
        elif "select" in fields or place[-1:] == ("source",):
            self._convert(place, "The replacement", patches.convert_replacement)
        elif KUEUE_GROUP in str(fields.get("apiGroups")) and fields.get("apiVersions") == ["v1beta1"]:
            self._note_old_version((*place, "apiVersions"))

    def _string(self, holder: Any, place: KeyPath) -> None:
        text, inner = holder[place[-1]], self._context._replace(depth=self._context.depth + 1)
        if not isinstance(text, str) or place[-1] in _SERVER_RECORDS or inner.depth > _MOST_STRINGS_DEEP:
            return
        if place[-1] == "patch" or place[-2:-1] == ("patchesStrategicMerge",):
            selects = patches.kind_selected(dig(holder, "target"))
            if not self._context.settings_only:
                self._nested_text(text, place, inner._replace(is_patch=True, selects=selects))
        elif CONFIG_GROUP in text and "apiVersion" in text:
            flags = bool(dig(self._document.data, *place[:-2], "controllerManager", "featureGates"))
            self._nested_text(text, place, inner._replace(is_patch=False, selects=None, has_gate_flags=flags))
        elif re.search(OLD_VERSION, text):
            self._note_old_version(place)

    def _note_old_version(self, place: KeyPath) -> None:
        message = "this names an old version of Kueue's API, and is not rewritten"
        self._remarks.append(Remark("note", self._line(place), show_path(place), message))

    def _nested_text(self, text: str, place: KeyPath, context: MigrationContext) -> None:
        """Migrates YAML held in a string. If a patch there needs a person, its `target` is left unchanged too."""
        # A kustomize literal is `name=text`.
        lead = text[: text.find("=") + 1] if place[-2:-1] == ("literals",) else ""
        new, remarks = migrate_text(text[len(lead) :], context)

        def convert(plan: ObjectPlan) -> None:
            if lead + new != text:
                plan.set(place[-1:], lead + new)
            if context.selects is not None and all(remark.kind != "left" for remark in remarks):
                patches.convert_selector(plan, ("target",))

        count = len(self._remarks)
        if self._convert(place[:-1], "The patch" if context.is_patch else "Configuration", convert) and remarks:
            line = self._line(place)
            is_block = re.search(r"\|[-+\d]*\s*(?:#.*)?$", self._text.split("\n", line)[line - 1])
            placed = moved_down(remarks, line) if is_block else [remark._replace(line=line) for remark in remarks]
            self._remarks[count:] = placed

    def _convert(self, place: KeyPath, subject: str, convert: Callable[[ObjectPlan], None]) -> bool:
        """Makes all of an object's edits, or none. Returns False if the object is left for a person."""
        plan = ObjectPlan(self._text, self._document, place, partial=self._context.is_patch and not place)
        try:
            convert(plan)
            if plan.edits and not self._editor.edit(place, plan.edits):
                raise plan.refusal((), _UNPROVED, "migrate it by hand")
        except NeedsPerson as need:
            self._remarks.append(Remark("left", self._line(need.path), subject, need.message, need.help))
            return False
        if plan.edits:
            self._remarks.append(Remark("changed", self._document.line, subject))
            self._remarks += (Remark("note", self._line(path), subject, message) for path, message in plan.notes)
        return True

    def _line(self, path: KeyPath) -> int:
        return locate(self._text, self._document, path, every_branch=True).line
