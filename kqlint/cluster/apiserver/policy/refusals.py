"""The finding for an object that a policy refuses or warns about."""

from typing import NamedTuple

from kqlint.cluster.apiserver.policy.bindings import BoundPolicy
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Message, Reason

KYVERNO_DOUBT = "some releases of Kyverno skip a rule that fails"


class Failure(NamedTuple):
    """`at` is the field of the object that the expression read last. `is_error`: it gave no answer at all."""

    expression: FieldRef
    message: str
    at: FieldRef | None
    is_error: bool = False
    always_denies: bool = False
    help: str = ""


def policy_reason(failure: Failure, bound: BoundPolicy, request: Request, params: Manifest | None = None) -> Reason:
    denies = bound.denies or failure.always_denies
    if failure.is_error:
        cause, label = f"its expression fails, as {failure.message}", "this fails"
        help = failure.help or "set what the expression reads, or make the policy allow for it with has() or .?"
    else:
        cause, label, help = failure.message.rstrip("."), "this must be true", "change the object to meet the policy"
    related = [failure.expression.at(label=label)]
    if params:
        related.append(params.at("metadata", "name", label="with these parameters"))
    says = Message(request.referrer.title, _effect(bound, request, denies), cause)
    reason = Reason("policy-denied", says, failure.at or request.at(()), help, tuple(related), despite_unknowns=True)
    if bound.local:
        details = ("only kqlint enforces this policy: the cluster will not refuse the object for it",)
        return reason._replace(rule="local-policy-failed", details=details).as_remark("error" if denies else "warning")
    return reason if denies else reason._replace(rule="policy-warning").as_remark()


def _effect(bound: BoundPolicy, request: Request, denies: bool) -> str:
    policy = f"policy {bound.policy.name}"
    if request.operation == "UPDATE":
        return f"will be admitted and never start: {policy} refuses the update by which Kueue resumes it"
    is_made = request.kind != request.referrer.kind and not request.template_path
    breaks = f"makes {request.plural_noun} that break" if is_made else "breaks"
    if bound.local:
        return f"{breaks} the local {policy}"
    if not denies:
        return f"{breaks} {policy}, which only {'warns' if 'Warn' in bound.actions else 'audits'}"
    if is_made:
        return f"cannot create its {request.plural_noun}, which {policy} refuses"
    return f"will be rejected by {policy}"
