"""Runs one policy that is written in CEL on one request."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.cel.errors import EvalError
from kqlint.cel.inputs import as_value, mark_holes
from kqlint.cel.run import Lazy, Run
from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.apiserver.policy.answers import Answer, all_of, any_of, negated
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy, parameters
from kqlint.cluster.apiserver.policy.kinds import KYVERNO_CEL_EXCEPTION
from kqlint.cluster.apiserver.policy.matching import is_derived_for, matched_version, selectors_match
from kqlint.cluster.apiserver.policy.programs import Expression, Programs, Validation, programs_of
from kqlint.cluster.apiserver.policy.refusals import Failure, policy_reason
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.cluster.apiserver.policy.serialization import as_serialized
from kqlint.kube.manifest import Manifest, once_per_manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Reason
from kqlint.kube.target import Target
from kqlint.model.jobs.job import entries
from kqlint.text.values import Fields

_LONGEST_MESSAGE = 5 * 1024


class PolicyMatch(NamedTuple):
    """`shown` is the request or, for what Kyverno derives for controllers, its pod template."""

    shown: Request
    version: str
    applies: Answer


def match_policy(bound: BoundPolicy, request: Request) -> PolicyMatch | None:
    """By the rules and selectors of the policy and its binding. Its match conditions are still to be tested."""
    constraints, narrowing = bound.policy.spec.get("matchConstraints") or {}, bound.terms.get("matchResources") or {}
    shown = request
    if bound.is_kyverno and request.template and is_derived_for(bound.policy, request):
        shown = request.template
    version = matched_version(constraints, shown)
    if not version or not matched_version(narrowing, shown):
        return None
    is_whole = not bound.policy.unknown_paths and not (bound.binding and bound.binding.unknown_paths)
    answers = [is_whole or PLACEHOLDER_GAP, selectors_match(constraints, shown), selectors_match(narrowing, shown)]
    applies = all_of([*answers, negated(_is_exempt(bound, request))])
    return None if applies is False else PolicyMatch(shown, version, applies)


def run_validating_policy(bound: BoundPolicy, request: Request) -> Iterator[Reason | Gap]:
    refuses_in_cluster = bound.denies and not bound.local
    if request.operation == "UPDATE" and not refuses_in_cluster:
        return
    matched = match_policy(bound, request)
    if matched is None or (programs_of(bound.policy).reads_facts and not request.facts):
        return
    shown, version, applies = matched
    # A derived policy that refuses nothing is told of once, on the pods.
    if shown.template_path and not refuses_in_cluster:
        return
    # Where it is unknown whether a policy applies, only an object that would fail it is left unjudged.
    for note in validation_notes(bound, shown, version):
        if isinstance(note, Reason) and applies is True:
            yield note
        elif bound.denies:
            yield applies if isinstance(applies, Gap) else note


def policy_names(bound: BoundPolicy, request: Request, version: str, params: Manifest | None) -> Fields:
    """All that the policy's expressions can read."""
    names = request.names(version) | {"params": params and _params_value(params)}
    variables = programs_of(bound.policy).variables
    names["variables"] = {name: Lazy(program.compute, names) for name, program in variables.items()}
    return names


def run_conditions(programs: Programs, run: Run) -> tuple[Answer, list[Failure]]:
    """Whether the match conditions that give an answer hold, and the errors of the others."""
    names = run.names
    # The server tests them before it has looked up the namespace.
    run.names = names if programs.for_kyverno else names | {"namespaceObject": None}
    results = [_answer(condition, run) for condition in programs.conditions]
    run.names = names
    holds = all_of(each for each in results if not isinstance(each, Failure))
    return holds, [each for each in results if isinstance(each, Failure)]


def _is_exempt(bound: BoundPolicy, request: Request) -> Answer:
    """Whether one of Kyverno's PolicyExceptions names the policy and matches."""
    answers: list[Answer] = []
    for exception in request.view.every(KYVERNO_CEL_EXCEPTION, request.referrer).items if bound.is_kyverno else ():
        named = entries(exception.written.at("spec", "policyRefs"))
        if (bound.policy.kind, bound.policy.name) in [(ref.at("kind").value, ref.at("name").value) for ref in named]:
            holds, errors = run_conditions(programs_of(exception), Run(request.names(request.versions[0])))
            answers.append(not errors and holds)
    return any_of(answers)


def validation_notes(bound: BoundPolicy, request: Request, version: str) -> Iterator[Reason | Gap]:
    """For a request that the policy matches."""
    found = parameters(bound, request)
    if isinstance(found, list):
        for params in found:
            for result in _evaluate(bound, Run(policy_names(bound, request, version, params))):
                yield result if isinstance(result, Gap) else policy_reason(result, bound, request, params)
    elif isinstance(found, Gap):
        yield found
    elif bound.fails_closed:
        yield from (reason._replace(stops=not bound.local) for reason in found)


@once_per_manifest
def _params_value(params: Manifest) -> Any:
    return mark_holes(as_value(as_serialized(as_stored(params.data), Target())), lambda path: params.at(*path))


def _evaluate(bound: BoundPolicy, run: Run) -> list[Failure | Gap]:
    programs = programs_of(bound.policy)
    applies, errors = run_conditions(programs, run)
    if applies is False:
        return []
    results: list[Failure | Gap] = [errors[0]] if errors else [*_validate(programs, run)]
    results = [each for each in results if bound.fails_closed or isinstance(each, Gap) or not each.is_error]
    return [applies] if results and isinstance(applies, Gap) else results


def _validate(programs: Programs, run: Run) -> Iterator[Failure | Gap]:
    for validation in programs.validations:
        answer = _answer(validation.test, run)
        if answer is False:
            at = run.last_field_read()
            yield Failure(validation.test.at, _message(validation, run), at)
        elif answer is not True:
            yield answer
    for audit in programs.audits:
        answer = _answer(audit, run)
        if isinstance(answer, Failure):
            yield answer._replace(always_denies=True)


def _answer(expression: Expression, run: Run) -> Answer | Failure:
    value = expression.program.evaluate(run)
    if isinstance(value, EvalError):
        return Failure(expression.at, value.message, run.last_field_read(), is_error=True)
    return value if isinstance(value, Gap) else value is True


def _message(validation: Validation, run: Run) -> str:
    made = validation.message_program and validation.message_program.evaluate(run)
    if isinstance(made, str) and 0 < len(made.strip()) <= _LONGEST_MESSAGE and "\n" not in made.strip():
        return made.strip()
    return validation.message or f"`{' '.join(validation.test.at.value.split())}` is false"
