"""The part of the apply gate that depends on other objects: CRDs and admission policies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kqlint.cluster.apiserver.crd.validation import check_custom_resource
from kqlint.cluster.apiserver.plugins.pod import Created, mutate_pod
from kqlint.cluster.apiserver.policy.kinds import ENFORCING, KYVERNO_GROUPS, POLICY_OF_BINDING
from kqlint.cluster.apiserver.policy.kinds import GROUP as POLICY_GROUP
from kqlint.cluster.apiserver.policy.unrun import unrun_policy_notes
from kqlint.cluster.pipeline.validation import validate
from kqlint.cluster.view import Decoded, View
from kqlint.kube.kinds import NODE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import is_stopped, stoppers
from kqlint.kube.schema.validate import has_schema

if TYPE_CHECKING:
    from kqlint.cluster.pipeline.policies import AdmissionPolicies

_EXEMPT_GROUPS = (POLICY_GROUP, *KYVERNO_GROUPS, "mutations.gatekeeper.sh")
_NEVER_APPLIED = ("Configuration", "KubeSchedulerConfiguration", NODE_GROUP)


def apply_definition(written: Manifest, view: View) -> Decoded:
    """What the API server makes of an object that is no workload."""
    target = view.target(written)
    manifest, notes, _ = validate(written, target)
    if manifest.known_kind in _NEVER_APPLIED or manifest.from_cluster:
        return Decoded(manifest, notes)
    if manifest.known_kind in (*POLICY_OF_BINDING, *POLICY_OF_BINDING.values()) and not stoppers(notes):
        return Decoded(manifest, notes + _load_policies(view).check_policy(manifest))
    # The server exempts the objects of admission itself from policies.
    policies = None if manifest.group in _EXEMPT_GROUPS else admission_policies(manifest, view)
    if policies:
        manifest, notes, _ = policies.mutate(written)
    if stoppers(notes):
        return Decoded(manifest, notes)
    if "." in manifest.group and not has_schema(manifest, target):
        manifest, crd_notes, _ = check_custom_resource(manifest, view)
        notes += crd_notes
    if manifest.known_kind in ("ResourceClaim", "ResourceClaimTemplate"):
        # Only a project with claims needs their model.
        from kqlint.cluster.apiserver.plugins.resource_claims import claim_notes

        notes += claim_notes(manifest, view)
    if policies and not stoppers(notes):
        notes += policies.on_definition(manifest)
    return Decoded(manifest, notes + unrun_policy_notes(manifest))


def admit_pod(pod: Pod, view: View, *, made: bool) -> Created:
    """The pod after all mutation: the server's own plugins, the policies, and the plugins again if those change it."""
    created = mutate_pod(pod, view, made=made)
    policies = admission_policies(pod.owner, view)
    if policies is None or is_stopped(created.notes):
        return created
    mutated = policies.mutate_pod(created.pod, made)
    if mutated.pod is created.pod or is_stopped(mutated.notes):
        return Created(mutated.pod, created.notes + mutated.notes)
    again = mutate_pod(mutated.pod, view, made=made)
    return Created(again.pod, mutated.notes + again.notes)


def admission_policies(referrer: Manifest, view: View) -> AdmissionPolicies | None:
    """None where the referrer sees no policy."""
    return view.shared(_policies_in_view, referrer)


def _policies_in_view(referrer: Manifest, view: View) -> AdmissionPolicies | None:
    if view.settings.local_policies or any(view.every(kind, referrer).items for kind in ENFORCING):
        return _load_policies(view)
    return None


def _load_policies(view: View) -> AdmissionPolicies:
    """CEL is slow to load, and only a project with policies needs it."""
    from kqlint.cluster.pipeline.policies import AdmissionPolicies

    return AdmissionPolicies(view)
