"""The part of the apply gate that depends on other objects: CRDs and admission policies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kqlint.cluster.apiserver.crd.validation import check_custom_resource
from kqlint.cluster.apiserver.plugins.resource_claims import claim_notes
from kqlint.cluster.apiserver.policy.kinds import BINDING, POLICY
from kqlint.cluster.apiserver.policy.kinds import GROUP as POLICY_GROUP
from kqlint.cluster.pipeline.validation import validate
from kqlint.cluster.view import Decoded, View
from kqlint.kube.kinds import NODE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import stoppers
from kqlint.kube.schema.validate import has_schema

if TYPE_CHECKING:
    from kqlint.cluster.pipeline.policies import AdmissionPolicies

_NEVER_APPLIED = ("Configuration", "KubeSchedulerConfiguration", NODE_GROUP)


def apply_definition(written: Manifest, view: View) -> Decoded:
    """What the API server makes of an object that is no workload."""
    target = view.target(written)
    manifest, notes, _ = validate(written, target)
    if stoppers(notes) or manifest.known_kind in _NEVER_APPLIED or manifest.from_cluster:
        return Decoded(manifest, notes)
    if manifest.known_kind in (POLICY, BINDING):
        return Decoded(manifest, notes + _load_policies(view).check_policy(manifest))
    if "." in manifest.group and not has_schema(manifest, target):
        manifest, crd_notes, _ = check_custom_resource(manifest, view)
        notes += crd_notes
    if manifest.known_kind in ("ResourceClaim", "ResourceClaimTemplate"):
        notes += claim_notes(manifest, view)
    # The server exempts the objects of admission itself from policies.
    if stoppers(notes) or manifest.group == POLICY_GROUP:
        return Decoded(manifest, notes)
    policies = admission_policies(manifest, view)
    return Decoded(manifest, notes + policies.on_definition(manifest) if policies else notes)


def admission_policies(referrer: Manifest, view: View) -> AdmissionPolicies | None:
    """None where the referrer sees no policy."""
    if view.settings.local_policies or view.every(BINDING, referrer).items:
        return _load_policies(view)
    return None


def _load_policies(view: View) -> AdmissionPolicies:
    """CEL is slow to load, and only a project with policies needs it."""
    from kqlint.cluster.pipeline.policies import AdmissionPolicies

    return AdmissionPolicies(view)
