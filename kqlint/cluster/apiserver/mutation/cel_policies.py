"""Runs a MutatingAdmissionPolicy, or Kyverno's MutatingPolicy, on one object."""

from collections.abc import Iterator
from typing import Any

from kqlint.cel.errors import CompileError, EvalError, Undecided
from kqlint.cel.inputs import as_json
from kqlint.cel.run import Run
from kqlint.cel.syntax import Expr, parse
from kqlint.cel.values import Struct
from kqlint.cluster.apiserver.mutation.json_patch import FailedTest, patched, touched_by
from kqlint.cluster.apiserver.mutation.merge import AtomicField, apply_configuration
from kqlint.cluster.apiserver.mutation.subject import MutatedObject, Mutation
from kqlint.cluster.apiserver.policy.answers import all_of
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy, parameters
from kqlint.cluster.apiserver.policy.enforcement import match_policy, policy_names, run_conditions
from kqlint.cluster.apiserver.policy.programs import Expression, programs_of
from kqlint.cluster.apiserver.policy.refusals import KYVERNO_DOUBT, Failure, policy_reason
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap
from kqlint.kube.schema.validate import schema_of
from kqlint.kube.served import is_builtin
from kqlint.text.values import Fields, KeyPath

_LIST_TYPE = Gap("an apply configuration sets a list or map whose way of merging kqlint does not know")
_OTHER_VERSION = Gap("it matches the object in another API version than it is written in")
_WRONG_RESULT = "its result is not what its patchType asks for"


def run_mutating_policy(bound: BoundPolicy, subject: MutatedObject) -> None:
    matched = match_policy(bound, subject.request)
    if matched is None:
        return
    shown, version, applies = matched
    found = parameters(bound, shown) if version == shown.versions[0] else _OTHER_VERSION
    if isinstance(found, Gap):
        for mutation in programs_of(bound.policy).mutations:
            subject.leave_unknown(shown, _touched(mutation, shown), bound.policy.title, found)
    elif isinstance(found, list):
        for params in found:
            _Invocation(bound, subject, params, bool(shown.template_path)).run(applies)
    elif bound.fails_closed:
        subject.notes += (applies,) if isinstance(applies, Gap) else found


class _Invocation:
    """One policy under one binding, with one object of parameters."""

    def __init__(self, bound: BoundPolicy, subject: MutatedObject, params: Manifest | None, on_template: bool) -> None:
        self._bound, self._subject, self._params, self._on_template = bound, subject, params, on_template
        self._programs = programs_of(bound.policy)

    @property
    def _shown(self) -> Request:
        request = self._subject.request
        return request.template if self._on_template and request.template else request

    def _new_run(self) -> Run:
        return Run(policy_names(self._bound, self._shown, self._shown.versions[0], self._params))

    def run(self, applies: bool | Gap) -> None:
        holds, errors = run_conditions(self._programs, self._new_run())
        applies = all_of([applies, holds])
        doubt = applies if isinstance(applies, Gap) else None
        if applies is False:
            return
        if errors:
            self._fail(errors[0], doubt)
            return
        for mutation in self._programs.mutations:
            # Kyverno derives no JSON patch for a pod template.
            if not self._on_template or not _is_json_patch(mutation):
                self._mutate(mutation, doubt)

    def _mutate(self, mutation: Expression, doubt: Gap | None) -> None:
        shown, run, title = self._shown, self._new_run(), self._bound.policy.title
        value = mutation.program.evaluate(run)
        try:
            if isinstance(value, EvalError):
                raise value
            if isinstance(value, Gap):
                raise Undecided(value)
            after = self._json_patched(shown, value) if _is_json_patch(mutation) else self._merged(shown, value)
        except FailedTest:
            return
        except EvalError as error:
            at = run.last_field_read() if error is value else None
            self._fail(Failure(mutation.at, error.message, at, is_error=True, help=_help(error, value)), doubt)
        except Undecided as undecided:
            self._subject.leave_unknown(shown, _touched(mutation, shown), title, undecided.gap)
        else:
            self._subject.patch(shown, after, Mutation(title, lambda path: mutation.at, doubt))

    def _json_patched(self, shown: Request, operations: Any) -> Fields:
        if not isinstance(operations, list) or not all(isinstance(each, Struct) for each in operations):
            raise EvalError(_WRONG_RESULT)
        for operation in operations:
            if isinstance(operation.get("value"), Struct):
                _check_type_names(operation["value"], operation["value"].type_name)
        # Kyverno keeps an empty map that one mutation adds for the next, and here such a map is gone.
        return patched(shown.as_json, as_json(operations), makes_parents=self._bound.is_kyverno)

    def _merged(self, shown: Request, value: Any) -> Fields:
        if not isinstance(value, Struct):
            raise EvalError(_WRONG_RESULT)
        if not self._bound.is_kyverno:
            _check_type_names(value, "Object")
            _check_nested_maps(value)
        schema = schema_of(shown.as_json["apiVersion"], shown.kind, shown.view.target(shown.referrer))
        patch, root = as_json(value), schema.root if schema else None
        try:
            merged: Fields = apply_configuration(shown.as_json, patch, root, replaces_atomic=self._bound.is_kyverno)
        except AtomicField:
            if schema is None or not is_builtin(shown.group):
                raise Undecided(_LIST_TYPE) from None
            raise
        return merged

    def _fail(self, failure: Failure, doubt: Gap | None) -> None:
        if self._bound.fails_closed:
            reason = policy_reason(failure, self._bound, self._shown, self._params)
            self._subject.notes.append(doubt or reason.doubted(KYVERNO_DOUBT if self._bound.is_kyverno else ""))


def _help(error: EvalError, value: Any) -> str:
    if isinstance(error, AtomicField):
        return "set it with a JSONPatch: an apply configuration may not set an atomic list or map"
    return "" if error is value else "correct the policy's patch, or add what it expects to the object"


def _is_json_patch(mutation: Expression) -> bool:
    return mutation.at.path[-2] == "jsonPatch"


def _check_type_names(value: Any, expected: str) -> None:
    """A struct must be named for its place, as `Object.spec{}` is for `spec`."""
    if isinstance(value, Struct):
        if value.type_name != expected:
            raise EvalError(f"it writes {value.type_name} where the type is {expected}")
        for field, item in value.items():
            _check_type_names(item, f"{expected}.{field}")
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _check_type_names(item, expected)


def _check_nested_maps(value: Any) -> None:
    """In an apply configuration the server can read a map literal only as a struct's field."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if type(item) is dict and item and not isinstance(value, Struct):
                raise EvalError("it has a plain map within a list or map, where a struct such as Object.spec{} must be")
            _check_nested_maps(item)


def _touched(mutation: Expression, shown: Request) -> list[KeyPath]:
    """The fields that a mutation may change, from its text alone. The empty path stands for all."""
    try:
        tree = parse(mutation.at.value) if type(mutation.at.value) is str else None
        structs = [node for node in tree.walk() if node.form == "struct"] if tree else []
    except (CompileError, RecursionError):
        return [()]
    if _is_json_patch(mutation):
        paths = [_patch_path(node, shown.as_json) for node in structs if node.name == "JSONPatch"]
    else:
        paths = [path for node in structs if node.name == "Object" for path in _struct_paths(node, ())]
    return paths or [()]


def _struct_paths(node: Expr, path: KeyPath) -> Iterator[KeyPath]:
    if node.form == "struct":
        for field, part in zip(node.value, node.parts, strict=True):
            yield from _struct_paths(part, (*path, field))
    elif node.form == "map" and all(key.form == "literal" for key in node.parts[::2]):
        yield from ((*path, str(key.value)) for key in node.parts[::2])
    else:
        yield path


def _patch_path(node: Expr, body: Fields) -> KeyPath:
    """What an operation may change, by the literal that its path is or starts with."""
    pointer = dict(zip(node.value, node.parts, strict=True)).get("path")
    is_whole = pointer is not None and pointer.form == "literal"
    while pointer is not None and pointer.name == "+":
        pointer = pointer.parts[0]
    if pointer is None or not isinstance(pointer.value, str) or not pointer.value.startswith("/"):
        return ()
    return touched_by(pointer.value if is_whole else pointer.value.rpartition("/")[0], body)
