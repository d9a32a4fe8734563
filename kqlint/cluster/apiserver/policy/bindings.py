"""Which policies are in force, under which bindings, and with which parameters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.crd.validation import definition_of
from kqlint.cluster.apiserver.policy.answers import selector_matches
from kqlint.cluster.apiserver.policy.kinds import (
    GATEKEEPER_MUTATORS,
    KYVERNO_KINDS,
    KYVERNO_SKIPS_KINDS,
    KYVERNO_SKIPS_NAMESPACES,
    POLICY_OF_BINDING,
)
from kqlint.cluster.apiserver.policy.programs import programs_of
from kqlint.cluster.apiserver.policy.request import Request, is_cluster_scoped
from kqlint.cluster.view import Absent, Listing, View
from kqlint.kube.kinds import CLUSTER_SCOPED_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Gap, Message, Note, Reason, stoppers
from kqlint.kube.served import group_of, lifetime
from kqlint.text.values import Fields, dig

_SOME_PARAMS = Gap("a policy selects its parameters by label, and none is in view", "add them, or a snapshot")
_OWN_KIND = Gap("a policy judges the kind of object that its own parameters have")
_ANY_NAMESPACE = Gap("a policy's parameters depend on a namespace that an object does not name", "pass `--namespace`")


class BoundPolicy(NamedTuple):
    """A policy in force. A `local` one is not in the cluster. With no binding, it has its `own_actions`."""

    policy: Manifest
    binding: Manifest | None
    local: bool = False
    own_actions: tuple[str, ...] = ("Deny",)

    @property
    def terms(self) -> Fields:
        return self.binding.spec if self.binding else {}

    @property
    def actions(self) -> Sequence[str]:
        return self.terms.get("validationActions") or self.own_actions

    @property
    def denies(self) -> bool:
        return "Deny" in self.actions

    @property
    def fails_closed(self) -> bool:
        spec = self.policy.spec
        return (dig(spec, "webhookConfiguration", "failurePolicy") or spec.get("failurePolicy")) in ("Fail", None)

    @property
    def is_kyverno(self) -> bool:
        return self.policy.known_kind in KYVERNO_KINDS

    def sees(self, request: Request) -> bool:
        """Kyverno is not asked about some kinds and namespaces, and its namespaced policies hold in their own alone."""
        if not self.is_kyverno:
            return True
        if not self.local and (request.kind in KYVERNO_SKIPS_KINDS or request.namespace in KYVERNO_SKIPS_NAMESPACES):
            return False
        return self.policy.known_kind in CLUSTER_SCOPED_KINDS or (
            request.is_namespaced and self.policy.namespace in (None, request.referrer.namespace)
        )


def check_in_view(manifest: Manifest, view: View) -> Iterator[Note]:
    """What is wrong with a valid policy or binding, given the others in view."""
    kind = POLICY_OF_BINDING.get(manifest.known_kind, manifest.known_kind)
    local = {each.name for each in view.settings.local_policies if each.known_kind == kind}
    name = manifest.spec.get("policyName", "")
    if manifest.known_kind == kind:
        at = programs_of(manifest).reads_facts
        if at and manifest.name not in local:
            why = "it reads `kqlint.*`, which only kqlint has: a cluster cannot run it"
            help = "do not apply it: list it under `policies` in .kqlint.yaml, or pass it with --policy"
            yield refusal("policy-needs-kqlint", at, why, help)
    elif name not in local:
        found = view.find(kind, name, manifest)
        if isinstance(found, Gap):
            yield found
        elif isinstance(found, Absent) and not found.rejected:
            message = Message(manifest.title, "does nothing", f"there is no policy named {name}")
            at = manifest.at("spec", "policyName")
            yield from (each.as_remark() for each in found.reasons("policy-not-found", message, at, "correct the name"))


def in_force(referrer: Manifest, view: View) -> list[BoundPolicy]:
    """Kubernetes' own policies come first, as the server runs them before any webhook."""
    bound: list[BoundPolicy] = []
    for binding_kind, kind in POLICY_OF_BINDING.items():
        for binding in view.every(binding_kind, referrer).items:
            policy = view.find(kind, binding.spec.get("policyName", ""), binding)
            if isinstance(policy, Manifest) and not programs_of(policy).reads_facts:
                bound.append(BoundPolicy(policy, binding))
        for policy in _only_local(kind, bound, view):
            bindings = [each for each in _local(binding_kind, view) if each.spec.get("policyName") == policy.name]
            if not bindings:
                bound.append(BoundPolicy(policy, None, local=True))
            bound += [BoundPolicy(policy, each, local=True) for each in bindings]
    for kind in GATEKEEPER_MUTATORS:
        bound += [BoundPolicy(mutator, None) for mutator in view.every(kind, referrer).items]
    for kind in KYVERNO_KINDS:
        bound += view.every(kind, referrer).derive(_kyverno_policies)
        bound += [_unbound(policy, local=True) for policy in _only_local(kind, bound, view)]
    return bound


def _kyverno_policies(listing: Listing) -> list[BoundPolicy]:
    by_name = sorted(listing.items, key=lambda each: each.name)
    return [_unbound(policy, local=False) for policy in by_name if _runs_at_admission(policy)]


def _unbound(policy: Manifest, local: bool) -> BoundPolicy:
    actions = policy.written.spec.get("validationActions")
    return BoundPolicy(policy, None, local, tuple(actions) if actions and isinstance(actions, list) else ("Deny",))


def _runs_at_admission(policy: Manifest) -> bool:
    spec = policy.written.spec
    is_off = False in (spec.get("admission"), dig(spec, "evaluation", "admission", "enabled"))
    return not is_off and dig(spec, "evaluation", "mode") in (None, "Kubernetes")


def _only_local(kind: str, bound: list[BoundPolicy], view: View) -> list[Manifest]:
    return [
        policy
        for policy in _local(kind, view)
        if not any((each.policy.name, each.policy.spec) == (policy.name, policy.spec) for each in bound)
    ]


def _local(kind: str, view: View) -> list[Manifest]:
    given = (view.validated(each) for each in view.settings.local_policies if kind in (each.known_kind, each.kind))
    return [decoded.manifest for decoded in given if not stoppers(decoded.notes)]


def parameters(bound: BoundPolicy, request: Request) -> list[Manifest | None] | Gap | tuple[Reason, ...]:
    """The objects to evaluate the policy with, each in turn, or the reasons why the binding cannot be used."""
    param_kind, ref = bound.policy.spec.get("paramKind"), bound.terms.get("paramRef")
    if param_kind and not bound.local and not _may_be_served(param_kind, bound.policy, request.view):
        message = Message(bound.policy.title, "refuses every object that it matches", "the cluster lacks its paramKind")
        help = "correct the kind and its version, or add the kind's CRD"
        return (Reason("policy-params-missing", message, bound.policy.at("spec", "paramKind"), help),)
    if not param_kind or not ref or not bound.binding:
        return [None]
    kind, view = param_kind.get("kind", ""), request.view
    if kind == request.kind and kind == request.referrer.kind:
        return _OWN_KIND
    at = bound.binding.at("spec", "paramRef")
    scoped = not is_cluster_scoped(param_kind.get("apiVersion", "").rpartition("/")[0], kind, bound.binding, view)
    namespace = (ref.get("namespace") or request.namespace) if scoped else None
    stopped = Message(bound.binding.title, f"{'fails' if bound.local else 'refuses'} every object that it matches")
    if ref.get("namespace") and not scoped:
        message = stopped.because(f"a {kind} has no namespace")
        return (Reason("policy-params-missing", message, at.at("namespace"), "remove the namespace"),)
    if scoped and not namespace and not request.is_namespaced:
        message = stopped.because(f"a {request.kind} has no namespace to find a {kind} in")
        return (Reason("policy-params-missing", message, at, "give paramRef a namespace"),)
    own = [each for each in _local(kind, view) if each.namespace in (namespace, None)] if bound.local else []
    found = _find_parameters(kind, ref, namespace, own, request, scoped)
    if not isinstance(found, Absent):
        return found
    if ref.get("parameterNotFoundAction") != "Deny":
        return []
    wanted = f"{kind} {ref['name']}" if ref.get("name") else f"{kind} with its labels"
    message = stopped.because(f"{f'namespace {namespace} has' if namespace else 'there is'} no {wanted}")
    return found.reasons("policy-params-missing", message, at, "add it, or set parameterNotFoundAction to Allow")


def _may_be_served(param_kind: Fields, referrer: Manifest, view: View) -> bool:
    api_version, kind = param_kind.get("apiVersion", ""), param_kind.get("kind", "")
    if not view.complete("CustomResourceDefinition", referrer) or lifetime(api_version, kind):
        return True
    return definition_of(group_of(api_version), kind, referrer, view) is not None


def _find_parameters(
    kind: str, ref: Fields, namespace: str | None, own: list[Manifest], request: Request, scoped: bool
) -> list[Manifest | None] | Gap | Absent:
    view, referrer, name = request.view, request.referrer, ref.get("name")
    if chosen := [each for each in own if (each.name == name if name else _is_selected(each, ref))]:
        return [*chosen]
    if scoped and not namespace:
        return _ANY_NAMESPACE
    if name:
        found = view.find(kind, name, referrer, namespace)
        return [found] if isinstance(found, Manifest) else found
    listing = view.every(kind, referrer, namespace)
    selected: list[Manifest | None] = [each for each in listing.items if _is_selected(each, ref)]
    return selected or (Absent() if listing.complete else _SOME_PARAMS)


def _is_selected(candidate: Manifest, ref: Fields) -> bool:
    return selector_matches(ref.get("selector"), candidate.labels) is True
