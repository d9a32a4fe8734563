"""The part of the apply gate that depends on other objects: CRDs and admission policies."""

from collections.abc import Callable

from kqlint.cluster.pipeline.validation import validate
from kqlint.cluster.view import View
from kqlint.kube.kinds import NODE_GROUP
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Notes, stoppers
from kqlint.kube.schema.validate import has_schema
from kqlint.text.values import Fields, KeyPath

POLICY = "ValidatingAdmissionPolicy"
BINDING = "ValidatingAdmissionPolicyBinding"

# No policy can guard admission itself, and the others are never sent to an API server.
_EXEMPT_GROUP = "admissionregistration.k8s.io"
_NEVER_APPLIED = ("Configuration", "KubeSchedulerConfiguration", NODE_GROUP)


def apply_definition(manifest: Manifest, view: View) -> Notes:
    """What the API server says of an object that is no workload."""
    target = view.target(manifest)
    notes = validate(manifest, target)
    # An object with a uid was dumped from a cluster, which has taken it already.
    if stoppers(notes) or manifest.known_kind in _NEVER_APPLIED or manifest.from_cluster:
        return notes
    if manifest.known_kind in (POLICY, BINDING):
        from kqlint.cluster.apiserver.policy.bindings import check_in_view

        return (*notes, *check_in_view(manifest, view))
    if "." in manifest.group and not has_schema(manifest, target):
        from kqlint.cluster.apiserver.crd.validation import check_custom_resource

        notes += check_custom_resource(manifest, view)
    if manifest.known_kind in ("ResourceClaim", "ResourceClaimTemplate"):
        from kqlint.cluster.apiserver.validation.devices import claim_notes

        notes += claim_notes(manifest, view)
    if stoppers(notes) or manifest.group == _EXEMPT_GROUP or not has_policies(manifest, view):
        return notes
    from kqlint.cluster.apiserver.defaults import as_stored

    return notes + enforce(as_stored(manifest.data), lambda path: manifest.at(*path), manifest, view)


def has_policies(referrer: Manifest, view: View) -> bool:
    return bool(view.settings.local_policies or view.every(BINDING, referrer).items)


def enforce(
    body: Fields,
    at: Callable[[KeyPath], FieldRef],
    referrer: Manifest,
    view: View,
    facts: Callable[[], Fields] | None = None,
) -> Notes:
    """What the policies in view say of `body`, an object as the server sees it. `at` leads back to the manifest."""
    if not has_policies(referrer, view):
        return ()
    from kqlint.cluster.apiserver.policy.enforcement import judge_request
    from kqlint.cluster.apiserver.policy.request import Request

    return judge_request(Request(body, at, referrer, view, facts))
