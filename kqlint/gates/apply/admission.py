"""The part of the apply gate that depends on other objects: CRDs and admission policies."""

from collections.abc import Callable

from kqlint.gates.apply.validate import validate
from kqlint.gates.view import View
from kqlint.kube.manifest import Manifest, Spot
from kqlint.kube.reasons import Gap, Notes
from kqlint.text.values import Fields, KeyPath


def apply_definition(manifest: Manifest, view: View) -> Notes:
    """What the API server says of an object that is no workload."""
    return validate(manifest, view.target(manifest))


def enforce(
    body: Fields, at: Callable[[KeyPath], Spot], asker: Manifest, view: View, facts: Callable[[], Fields] | None = None
) -> Notes:
    """What the policies in view say of `body`, an object as the server sees it. `at` leads back to the manifest."""
    if not view.settings.local_policies and not view.every("ValidatingAdmissionPolicyBinding", asker).items:
        return ()
    return (Gap("an admission policy was not evaluated"),)
