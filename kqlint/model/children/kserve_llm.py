"""KServe's LLMInferenceService: a Deployment, or with `worker` a LeaderWorkerSet, and the same again for `prefill`."""

from collections.abc import Iterator

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.children.child import POD_METADATA, POD_SPEC, Child, Lookup, mapping_at, replicated
from kqlint.model.children.kserve import is_stopped
from kqlint.model.jobs.job import number_at
from kqlint.text.values import KeyPath, dig

_GROUP_TEMPLATE = ("spec", "leaderWorkerTemplate")
_FROM_CONFIGS = "an LLMInferenceService takes part of its pods from the configs in `baseRefs`"


def children(manifest: Manifest, _lookup: Lookup) -> Iterator[Child]:
    workloads = {"": manifest.at("spec")}
    if mapping_at(manifest.at("spec", "prefill")):
        workloads = {"decode": manifest.at("spec"), "prefill": manifest.at("spec", "prefill")}
    for role, workload in workloads.items():
        replicas = 0 if is_stopped(manifest) else number_at(workload.at("replicas"))
        if mapping_at(workload.at("worker")):
            child = _leader_worker_set(workload, replicas, role)
        else:
            child = replicated("Deployment", workload, replicas, role)
            _add_pod(child, POD_METADATA, POD_SPEC, workload, "template")
        child.point(("spec", "replicas"), workload.at("replicas"))
        child.point(("metadata",), manifest.at("metadata"))
        # Of the service's own labels and annotations, KServe hands on Kueue's.
        child.take_metadata(("metadata",), manifest.at("metadata"), KUEUE_GROUP)
        if manifest.spec.get("baseRefs"):
            child.toleration_doubt = "a config in `baseRefs` may add tolerations"
            child.unknown = _FROM_CONFIGS
        yield child


def _leader_worker_set(workload: FieldRef, replicas: int, role: str) -> Child:
    child = Child("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", workload, role)
    size, size_at = _group_size(workload.at("parallelism"))
    child.put(("spec",), {"replicas": replicas, "leaderWorkerTemplate": {"size": size}})
    child.point((*_GROUP_TEMPLATE, "size"), size_at)
    for field, template in (("template", "leaderTemplate"), ("worker", "workerTemplate")):
        _add_pod(child, (*_GROUP_TEMPLATE, template, "metadata"), (*_GROUP_TEMPLATE, template, "spec"), workload, field)
    return child


def _group_size(parallelism: FieldRef) -> tuple[int, FieldRef]:
    data, local, pipeline = (parallelism.at(field) for field in ("data", "dataLocal", "pipeline"))
    if number_at(data, 0) > 0 or number_at(local, 0) > 0:
        return max(number_at(data) // max(number_at(local), 1), 1), data
    return max(number_at(pipeline), 1), pipeline


def _add_pod(child: Child, metadata: KeyPath, spec: KeyPath, workload: FieldRef, field: str) -> None:
    child.take_metadata(metadata, workload.manifest.at("metadata"), KUEUE_GROUP)
    child.take_metadata(metadata, workload)
    child.take_pod_spec(spec, workload.at(field))
    if not dig(child.body, *spec, "containers"):
        # KServe's own config supplies the container, with no resources.
        child.add_container(spec, workload.at(field))
