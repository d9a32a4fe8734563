"""Runs the policies in force on one request."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.cel.errors import EvalError
from kqlint.cel.inputs import as_value, mark_holes
from kqlint.cel.run import Lazy, Run
from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy, in_force, parameters
from kqlint.cluster.apiserver.policy.matching import Answer, all_of, matched_version, selectors_match
from kqlint.cluster.apiserver.policy.programs import Expression, Programs, Validation, programs_of
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.cluster.apiserver.policy.serialization import as_serialized
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Note, Notes, Reason
from kqlint.kube.target import Target
from kqlint.text.values import Fields

_LONGEST_MESSAGE = 5 * 1024


class _Failure(NamedTuple):
    """`at` is the field of the object that the expression read last. `is_error`: it gave no answer at all."""

    expression: FieldRef
    message: str
    at: FieldRef | None
    is_error: bool = False
    always_denies: bool = False


def judge_request(request: Request) -> Notes:
    notes = (note for bound in in_force(request.referrer, request.view) for note in _judge(bound, request))
    return tuple(dict.fromkeys(notes))


def _judge(bound: BoundPolicy, request: Request) -> Iterator[Note]:
    constraints, narrowing = bound.policy.spec.get("matchConstraints") or {}, bound.terms.get("matchResources") or {}
    version = matched_version(constraints, request)
    if not version or not matched_version(narrowing, request):
        return
    if request.operation == "UPDATE" and (bound.local or not bound.denies):
        return
    if programs_of(bound.policy).reads_facts and not request.facts:
        return
    is_whole = not bound.policy.unknown_paths and not (bound.binding and bound.binding.unknown_paths)
    applies = all_of(
        [is_whole or PLACEHOLDER_GAP, *(selectors_match(each, request) for each in (constraints, narrowing))]
    )
    if applies is False:
        return
    # Where it is unknown whether a policy applies, only an object that would fail it is left unjudged.
    for note in _notes(bound, request, version):
        if isinstance(note, Reason) and applies is True:
            yield note
        elif bound.denies:
            yield applies if isinstance(applies, Gap) else note


def _notes(bound: BoundPolicy, request: Request, version: str) -> Iterator[Reason | Gap]:
    found = parameters(bound, request)
    if isinstance(found, list):
        for params in found:
            names = request.names(version) | {"params": params and _params_value(params)}
            for result in _evaluate(programs_of(bound.policy), names, bound.fails_closed):
                yield result if isinstance(result, Gap) else _reason(result, bound, request, params)
    elif isinstance(found, Gap):
        yield found
    elif bound.fails_closed:
        yield from (reason._replace(stops=not bound.local) for reason in found)


@once_per_manifest
def _params_value(params: Manifest) -> Any:
    return mark_holes(as_value(as_serialized(as_stored(params.data), Target())), lambda path: params.at(*path))


def _evaluate(programs: Programs, names: Fields, fails_closed: bool) -> list[_Failure | Gap]:
    names["variables"] = {name: Lazy(program.compute, names) for name, program in programs.variables.items()}
    # Match conditions run before the server has looked up the namespace.
    run = Run(names | {"namespaceObject": None})
    conditions = [_answer(condition, run) for condition in programs.conditions]
    run.names = names
    errors: list[_Failure | Gap] = [each for each in conditions if isinstance(each, _Failure)]
    applies: Answer = all_of(each for each in conditions if not isinstance(each, _Failure))
    if applies is False:
        return []
    results = errors[:1] or [*_validate(programs, run)]
    results = [each for each in results if fails_closed or isinstance(each, Gap) or not each.is_error]
    return [applies] if results and isinstance(applies, Gap) else results


def _validate(programs: Programs, run: Run) -> Iterator[_Failure | Gap]:
    for validation in programs.validations:
        answer = _answer(validation.test, run)
        if answer is False:
            at = run.last_spot()
            yield _Failure(validation.test.at, _message(validation, run), at)
        elif answer is not True:
            yield answer
    for audit in programs.audits:
        if isinstance(answer := _answer(audit, run), _Failure):
            yield answer._replace(always_denies=True)


def _answer(expression: Expression, run: Run) -> Answer | _Failure:
    value = expression.program.evaluate(run)
    if isinstance(value, EvalError):
        return _Failure(expression.at, value.message, run.last_spot(), is_error=True)
    return value if isinstance(value, Gap) else value is True


def _message(validation: Validation, run: Run) -> str:
    made = validation.message_program and validation.message_program.evaluate(run)
    if isinstance(made, str) and 0 < len(made.strip()) <= _LONGEST_MESSAGE and "\n" not in made.strip():
        return made.strip()
    return validation.message or f"`{' '.join(validation.test.at.value.split())}` is false"


def _reason(failure: _Failure, bound: BoundPolicy, request: Request, params: Manifest | None) -> Reason:
    denies = bound.denies or failure.always_denies
    said = f"its expression fails, as {failure.message}" if failure.is_error else failure.message.rstrip(".")
    related = [failure.expression.at(label="this fails" if failure.is_error else "this must be true")]
    if params:
        related.append(params.at("metadata", "name", label="with these parameters"))
    help = "change the object to meet the policy"
    if failure.is_error:
        help = "set what the expression reads, or make the policy allow for it with has() or .?"
    rule = "local-policy-failed" if bound.local else "policy-denied" if denies else "policy-warning"
    message = f"{_consequence(bound, request, denies)}: {said}"
    reason = Reason(rule, message, failure.at or request.at(()), help, tuple(related), despite_unknowns=True)
    if bound.local:
        details = ("only kqlint enforces this policy: the cluster will not refuse the object for it",)
        return reason._replace(details=details).as_remark("error" if denies else "warning")
    return reason if denies else reason.as_remark()


def _consequence(bound: BoundPolicy, request: Request, denies: bool) -> str:
    title, policy = request.referrer.title, f"policy {bound.policy.name}"
    if request.operation == "UPDATE":
        return f"{title} will be admitted and never start: {policy} refuses the update by which Kueue resumes it"
    made = "" if request.kind == request.referrer.kind else "pods" if request.kind == "Pod" else f"{request.kind}s"
    subject = f"{title} makes {made} that break" if made else f"{title} breaks"
    if bound.local:
        return f"{subject} the local {policy}"
    if not denies:
        return f"{subject} {policy}, which only {'warns' if 'Warn' in bound.terms['validationActions'] else 'audits'}"
    return (
        f"{title} cannot create its {made}, which {policy} refuses" if made else f"{title} will be rejected by {policy}"
    )
