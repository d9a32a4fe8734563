"""A ResourceClaim or its template against its namespace: the label that allows adminAccess, and the quotas."""

from kqlint.cluster.apiserver.plugins.device_quota import allowance
from kqlint.cluster.apiserver.validation.checks import may_be_among
from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Gap, Notes
from kqlint.model.claims import devices_field, read_claim

_ADMIN_LABEL = "resource.kubernetes.io/admin-access"


def claim_notes(claim: Manifest, view: View) -> Notes:
    """What a valid claim or template needs of its namespace."""
    return _admin_access_notes(claim, view) or _quota_notes(claim, view)


def _quota_notes(manifest: Manifest, view: View) -> Notes:
    claim = read_claim(manifest)
    if isinstance(claim, Gap) or not claim.shared:
        return ()
    allowed = allowance([claim._replace(shared=None)], manifest, view)
    if allowed is None or allowed.pods:
        return ()
    why = f"it takes {allowed.each} of {allowed.key}, and {allowed.at.manifest.title} allows {allowed.hard}"
    at = devices_field(manifest).at("requests")
    return (refusal("resource-quota-exceeded", at, why, "claim fewer devices, or raise the quota", allowed.at),)


def _admin_access_notes(claim: Manifest, view: View) -> Notes:
    """A claim or template may ask for adminAccess only in a namespace that is labelled for it."""
    requests = devices_field(claim).at("requests")
    for index, request in enumerate(requests.value or ()):
        at = requests.at(index, "exactly", "adminAccess") if "exactly" in request else requests.at(index, "adminAccess")
        if at.value is not True:
            continue
        labels = view.namespace_labels(claim)
        if isinstance(labels, Gap):
            return (labels,)
        if not may_be_among(labels.get(_ADMIN_LABEL, ""), ["true"]):
            why = f"it asks for adminAccess, which namespace {claim.namespace} is not labelled for"
            return (refusal("admin-access-not-allowed", at, why, f'label the Namespace {_ADMIN_LABEL}: "true"'),)
    return ()
