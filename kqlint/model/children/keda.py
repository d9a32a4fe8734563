"""KEDA's ScaledJob: a Job for each batch of events, with the ScaledJob's own labels and annotations."""

from collections.abc import Iterator

from kqlint.kube.manifest import Manifest
from kqlint.model.children.child import POD_SPEC, Child, Lookup, mapping_at
from kqlint.text.values import dig

_EXCLUDED_LABELS = "scaledjob.keda.sh/job-excluded-labels"


def children(manifest: Manifest, _lookup: Lookup) -> Iterator[Child]:
    job_spec = manifest.at("spec", "jobTargetRef")
    if not mapping_at(job_spec.at("template", "spec")):
        return
    job = Child("batch/v1", "Job", job_spec)
    job.take(("spec",), job_spec)
    job.point(("metadata",), manifest.at("metadata"))
    job.put(("metadata", "labels"), {"app.kubernetes.io/managed-by": "keda-operator"})
    excluded = [name.strip() for name in str(manifest.annotations.get(_EXCLUDED_LABELS, "")).split(",")]
    for key in manifest.labels:
        if key not in excluded:
            job.take(("metadata", "labels", key), manifest.at("metadata", "labels", key))
    job.take_entries(("metadata", "annotations"), manifest.at("metadata", "annotations"))
    if not dig(job.body, *POD_SPEC, "restartPolicy"):
        job.put((*POD_SPEC, "restartPolicy"), "OnFailure")
    yield job
