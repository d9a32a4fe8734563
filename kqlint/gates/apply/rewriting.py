"""When Kueue's defaulting webhooks mend a custom resource before the server holds it to its CRD.

A webhook that changes anything answers with the whole object as written back from Go structs. That turns bare decimals into
quantities, and fills in zero values.
"""

from kqlint.kube.kinds import KUEUE_GROUP, WORKLOAD_KINDS
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.schema_walk import Reading
from kqlint.kube.target import Target
from kqlint.text.values import dig

_FINALIZER = "kueue.x-k8s.io/resource-in-use"
# Before this release the webhooks answered with the rewritten object even when they had nothing to change.
_SILENT_WHEN_UNCHANGED = (0, 17)


def prepare_reading(manifest: Manifest, target: Target) -> Reading:
    return "rewritten" if _is_rewritten(manifest, target) else "schema"


def _is_rewritten(manifest: Manifest, target: Target) -> bool:
    always = target.kueue < _SILENT_WHEN_UNCHANGED
    if manifest.role in ("ClusterQueue", "ResourceFlavor"):
        finalizers = manifest.metadata.get("finalizers")
        return always or not isinstance(finalizers, list) or _FINALIZER not in finalizers
    if manifest.role not in WORKLOAD_KINDS:
        return False
    if manifest.group == KUEUE_GROUP:
        return always
    is_suspended = manifest.spec.get("suspend") is True or dig(manifest.spec, "runPolicy", "suspend") is True
    return QUEUE_NAME in manifest.labels and (always or not is_suspended)
