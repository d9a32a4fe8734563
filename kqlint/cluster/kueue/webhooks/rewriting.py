"""Schema faults that disappear when a Kueue webhook changes a custom resource before its CRD is checked.

A webhook that changes anything answers with the whole object, written back from Go structs. That turns bare decimals
into quantities, and fills in zero values.
"""

from kqlint.kube.kinds import KUEUE_GROUP, WORKLOAD_KINDS
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.schema.walk import Reading, SchemaFault, blank
from kqlint.kube.target import Target
from kqlint.model import release_changes as changes
from kqlint.model.releases import release_of
from kqlint.text.values import dig

_FINALIZER = "kueue.x-k8s.io/resource-in-use"
_HOOKED = WORKLOAD_KINDS | {"ClusterQueue", "Cohort", "ResourceFlavor"}


def is_operators_job(manifest: Manifest) -> bool:
    """Whether such a job is rewritten depends on the cluster: on Kueue's integrations, and on a default queue."""
    return manifest.known_kind in WORKLOAD_KINDS and "." in manifest.group and manifest.group != KUEUE_GROUP


def is_mended_by_rewriting(fault: SchemaFault) -> bool:
    if fault.keyword == "required":
        field = fault.node.field(str(fault.path[-1]))
        return field is not None and not field.bounded and type(blank(field)) in (str, int)
    if fault.keyword in ("decimal", "quantity"):
        return parse_quantity(fault.found) is not None
    return fault.keyword == "type" and fault.found is None


def is_dropped_by_rewriting(fault: SchemaFault, manifest: Manifest, target: Target) -> bool:
    """On its way to the webhook a v1beta1 ClusterQueue is converted, and plain checks replace its strategy."""
    return (
        fault.path[:2] == ("spec", "admissionChecksStrategy")
        and fault.keyword not in ("unknown", "type")
        and bool(manifest.spec.get("admissionChecks"))
        and release_of(target).has(changes.V1BETA2_CONVERSION)
    )


def is_only_unreadable(fault: SchemaFault, manifest: Manifest) -> bool:
    """The server does not hold a custom resource to 32 bits. A webhook that decodes it does, where there is one."""
    has_webhook = manifest.known_kind in _HOOKED or manifest.api_version == f"{KUEUE_GROUP}/v1beta1"
    return fault.keyword == "format" and fault.node.format == "int32" and abs(fault.found) < 2**63 and not has_webhook


def prepare_reading(manifest: Manifest, target: Target) -> Reading:
    """From the object alone, which for an operator's job is only what is likely."""
    return "rewritten" if _is_rewritten(manifest, target) else "schema"


def _is_rewritten(manifest: Manifest, target: Target) -> bool:
    always = not release_of(target).has(changes.SILENT_WHEN_UNCHANGED)
    if manifest.known_kind in ("ClusterQueue", "ResourceFlavor"):
        finalizers = manifest.metadata.get("finalizers")
        return always or not isinstance(finalizers, list) or _FINALIZER not in finalizers
    if manifest.known_kind not in WORKLOAD_KINDS:
        return False
    if manifest.group == KUEUE_GROUP:
        return always
    is_suspended = manifest.spec.get("suspend") is True or dig(manifest.spec, "runPolicy", "suspend") is True
    return QUEUE_NAME in manifest.labels and (always or not is_suspended)
