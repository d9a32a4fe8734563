"""Kubeflow's Notebook: a StatefulSet of one pod, which gets the Notebook's labels and not those of its template."""

from collections.abc import Iterator

from kqlint.kube.manifest import Manifest
from kqlint.model.children.child import POD_METADATA, POD_SPEC, Child, Lookup, mappings_in, replicated

_STOPPED = "kubeflow-resource-stopped"


def children(manifest: Manifest, _lookup: Lookup) -> Iterator[Child]:
    pod_spec = manifest.at("spec", "template", "spec")
    if not any(mappings_in(pod_spec.at("containers"))):
        return
    child = replicated("StatefulSet", manifest.at("spec", "template"), 0 if _STOPPED in manifest.annotations else 1)
    child.point(("metadata",), manifest.at("metadata"))
    child.take_entries(("metadata", "labels"), manifest.at("metadata", "labels"))
    child.take_metadata(POD_METADATA, manifest.at("metadata"))
    child.take_pod_spec(POD_SPEC, pod_spec)
    child.toleration_doubt = "a PodDefault may add tolerations" if "true" in manifest.labels.values() else ""
    yield child
