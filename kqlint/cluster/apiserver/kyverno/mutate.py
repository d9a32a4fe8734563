"""Runs the `mutate` rules of a Kyverno policy on one object."""

import re
from collections.abc import Iterator
from typing import Any

from kqlint.cel.errors import EvalError, Undecided
from kqlint.cluster.apiserver.kyverno.anchors import line_of, resolve_anchors
from kqlint.cluster.apiserver.kyverno.matching import MALFORMED, MALFORMED_ERRORS
from kqlint.cluster.apiserver.kyverno.patterns import CONDITIONAL, GLOBAL, split_anchor
from kqlint.cluster.apiserver.kyverno.rules import (
    MatchedRule,
    elements,
    enter,
    match_rule,
    rule_error,
    rules_for,
    variables_of,
)
from kqlint.cluster.apiserver.kyverno.variables import UNKNOWN_VARIABLE, Variables, as_string
from kqlint.cluster.apiserver.mutation.json_patch import FailedTest, patched, touched_by
from kqlint.cluster.apiserver.mutation.merge import strategic_merge
from kqlint.cluster.apiserver.mutation.subject import MutatedObject, Mutation
from kqlint.cluster.apiserver.policy.answers import Answer, all_of
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap
from kqlint.kube.schema.validate import schema_of, walk_object
from kqlint.kube.served import is_builtin
from kqlint.model.jobs.job import entries
from kqlint.text.document import Document
from kqlint.text.read import read_documents
from kqlint.text.values import Fields, KeyPath, Placeholder, dig, with_value

_ACTIONS = ("foreach", "patchStrategicMerge", "patchesJson6902")
_EXISTING = Gap("a Kyverno rule changes objects that exist already, which kqlint does not model")
_UNKNOWN_MARK = "kqlint-unknown"
_VARIABLE = r"\{\{(?:[^{}]|\{[^{}]*\}|\{\{[^{}]*\}\})*\}\}"


def run_mutate_rules(bound: BoundPolicy, subject: MutatedObject) -> None:
    for at in rules_for(subject.request.kind, "mutate", bound.policy):
        try:
            rule = match_rule(bound, at, subject.request)
            if rule and at.at("mutate", "targets").value:
                subject.notes.append(_EXISTING)
            elif rule and not any(at.at("mutate", field).value for field in _ACTIONS):
                subject.notes.append(MALFORMED)
            elif rule:
                _RuleRun(rule, subject).run()
        except MALFORMED_ERRORS:
            subject.notes.append(MALFORMED)


class _RuleRun:
    def __init__(self, rule: MatchedRule, subject: MutatedObject) -> None:
        self._rule, self._subject = rule, subject

    @property
    def _shown(self) -> Request:
        request = self._subject.request
        return request.template if self._rule.shown.template_path and request.template else request

    def run(self) -> None:
        rule, mutate = self._rule, self._rule.at.at("mutate")
        try:
            variables, holds = enter(rule.at.value, variables_of(rule.shown))
            self._mutate(mutate, variables, all_of([rule.applies, holds]), depth=0)
        except Undecided as undecided:
            paths = list(_touched(mutate.value, self._shown.as_json))
            self._subject.leave_unknown(self._shown, paths, rule.title, undecided.gap)
        except EvalError as error:
            self._subject.notes += rule_error(rule, error)

    def _mutate(self, block: FieldRef, variables: Variables, applies: Answer, depth: int) -> None:
        if applies is False:
            return
        doubt = applies if isinstance(applies, Gap) else None
        for loop in entries(block.at("foreach")):
            for turn in elements(loop.value, variables, depth):
                inner, holds = enter(loop.value, turn)
                self._mutate(loop, inner, all_of([applies, holds]), depth + 1)
        try:
            if block.value.get("patchStrategicMerge"):
                self._merge(block.at("patchStrategicMerge"), variables, doubt)
            elif block.value.get("patchesJson6902"):
                self._json_patch(block.at("patchesJson6902"), variables, doubt)
        except EvalError:
            if doubt:
                raise Undecided(doubt) from None
            raise

    def _merge(self, pattern: FieldRef, variables: Variables, doubt: Gap | None) -> None:
        shown = self._shown
        patch, assumed = resolve_anchors(variables.substituted(pattern.value), shown.as_json)
        if any(type(dig(item, "name")) is Placeholder for item in dig(patch, "spec", "containers") or ()):
            raise Undecided(UNKNOWN_VARIABLE)
        after = strategic_merge(shown.as_json, patch, merges_lists=is_builtin(shown.group))
        mutation = Mutation(self._rule.title, lambda path: line_of(pattern, path, after), doubt or assumed)
        self._subject.patch(shown, _pruned(after, shown), mutation)

    def _json_patch(self, text: FieldRef, variables: Variables, doubt: Gap | None) -> None:
        shown = self._shown
        try:
            after = patched(shown.as_json, _operations(text.value, variables), makes_parents=True)
        except FailedTest:
            return
        self._subject.patch(shown, _pruned(after, shown), Mutation(self._rule.title, lambda path: text, doubt))


def _operations(text: str, variables: Variables | None) -> list[Fields]:
    """Variables are replaced in the text before it is read as YAML. One that is unknown makes its scalar unknown."""

    def replace(found: re.Match[str]) -> str:
        value = variables.substituted(found[0]) if variables else Placeholder()
        return _UNKNOWN_MARK if type(value) is Placeholder else as_string(value)

    def marked(value: Any) -> Any:
        if isinstance(value, dict):
            return {marked(str(key)): marked(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(marked, value))
        if isinstance(value, str):
            return Placeholder(value) if _UNKNOWN_MARK in value or "${" in value else value
        return value

    (document,) = read_documents(re.sub(_VARIABLE, replace, text), lenient=True)
    if not isinstance(document, Document):
        raise ValueError(document.cause)
    operations: list[Fields] = marked(document.data)
    return operations


def _pruned(body: Fields, shown: Request) -> Fields:
    """The server drops a field that a webhook adds and the kind does not have."""
    schema = schema_of(shown.as_json["apiVersion"], shown.kind, shown.view.target(shown.referrer))
    for fault in walk_object(body, schema, "struct")[1].faults if schema and body != shown.as_json else ():
        if fault.keyword == "unknown":
            holder = dig(body, *fault.path[:-1])
            body = with_value(body, fault.path[:-1], {key: holder[key] for key in holder if key != fault.path[-1]})
    return body


def _touched(block: Fields, body: Fields) -> Iterator[KeyPath]:
    """The fields that a `mutate` block may change, from its text alone."""
    for loop in block.get("foreach") or ():
        yield from _touched(loop, body)
    if block.get("patchStrategicMerge"):
        yield from _pattern_paths(block["patchStrategicMerge"], body, ())
    for operation in _operations(block["patchesJson6902"], None) if block.get("patchesJson6902") else ():
        known, is_cut, _ = operation["path"].partition(_UNKNOWN_MARK)
        yield touched_by(known.rpartition("/")[0] if is_cut else known, body)


def _pattern_paths(pattern: Any, body: Any, path: KeyPath) -> Iterator[KeyPath]:
    if isinstance(pattern, list) and path[-1:] in (("containers",), ("initContainers",)):
        for index in range(len(dig(body, *path) or ())):
            for entry in pattern:
                unnamed = {key: value for key, value in entry.items() if key != "name"}
                yield from _pattern_paths(unnamed, body, (*path, index))
    elif isinstance(pattern, dict) and not any("{{" in key for key in pattern):
        for key, value in pattern.items():
            anchor, name = split_anchor(key)
            if anchor not in (CONDITIONAL, GLOBAL):
                yield from _pattern_paths(value, body, (*path, name))
    else:
        yield path
