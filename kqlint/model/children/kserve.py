"""KServe's InferenceService: a Deployment for each component, with the service's labels on it and on its pods."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.children.child import POD_METADATA, POD_SPEC, Child, Lookup, mapping_at, mappings_in, replicated
from kqlint.model.jobs.job import number_at
from kqlint.text.values import dig

_COMPONENTS = ("predictor", "transformer", "explainer")
# `model`, or the older field for each model server, is the main container.
_SERVERS = (
    *("model", "art", "huggingface", "lightgbm", "onnx", "paddle"),
    *("pmml", "pytorch", "sklearn", "tensorflow", "triton", "xgboost"),
)
_RUNTIME_KINDS = ("ServingRuntime", "ClusterServingRuntime")
_RUNTIME_NOT_IN_VIEW = "an InferenceService takes its resources from a ServingRuntime that is not in view"


def children(manifest: Manifest, lookup: Lookup) -> Iterator[Child]:
    for name in _COMPONENTS:
        component = manifest.at("spec", name)
        if not mapping_at(component):
            continue
        # A component that scales to zero still needs a pod to answer a request.
        replicas = max(number_at(component.at("minReplicas")), 1)
        child = _deployment(component, 0 if is_stopped(manifest) else replicas, name)
        child.point(("spec", "replicas"), component.at("minReplicas"))
        _add_containers(child, component, lookup)
        if manifest.annotations.get("serving.kserve.io/deploymentMode") == "ModelMesh":
            child.doubt = child.unknown = "ModelMesh serves a model in pods that it shares with others"
        yield child
    workers = manifest.at("spec", "predictor", "workerSpec")
    if mapping_at(workers):
        child = _deployment(workers, 0 if is_stopped(manifest) else 1, "worker")
        child.take_pod_spec(POD_SPEC, workers)
        if not dig(child.body, *POD_SPEC, "containers"):
            child.add_container(POD_SPEC, workers)
        child.unknown = "KServe works out the workers and GPUs of a multi-node InferenceService from its parallelism"
        yield child


def is_stopped(manifest: Manifest) -> bool:
    return manifest.annotations.get("serving.kserve.io/stop") == "true"


def _deployment(component: FieldRef, replicas: int, role: str) -> Child:
    child = replicated("Deployment", component, replicas, role)
    service = component.manifest.at("metadata")
    child.point(("metadata",), service)
    for path in (("metadata",), POD_METADATA):
        child.take_metadata(path, service)
        child.take_metadata(path, component)
    return child


def _add_containers(child: Child, component: FieldRef, lookup: Lookup) -> None:
    """The runtime's pod, with the component's own values over it."""
    server = next((component.at(field) for field in _SERVERS if field in mapping_at(component)), None)
    if server is None:
        child.take_pod_spec(POD_SPEC, component)
        if not dig(child.body, *POD_SPEC, "containers"):
            child.add_container(POD_SPEC, component)
        return
    runtime = _runtime(server, lookup)
    if runtime is None:
        child.add_container(POD_SPEC, server)
        if isinstance(server.at("runtime").value, str):
            child.toleration_doubt = "its ServingRuntime, which is not in view, may add tolerations"
        if not mapping_at(server.at("resources")):
            child.unknown = _RUNTIME_NOT_IN_VIEW
        child.take_pod_spec(POD_SPEC, component)
        return
    child.take_placement(POD_SPEC, runtime.at("spec"))
    containers = list(mappings_in(runtime.at("spec", "containers")))
    main = next((each for each in containers if each.at("name").value == "kserve-container"), server)
    path = child.add_container(POD_SPEC, main)
    child.point(path, server)
    for side in ("requests", "limits"):
        child.take_entries((*path, "resources", side), server.at("resources", side))
    child.take_pod_spec(POD_SPEC, component)
    for holder in (runtime.at("spec"), component):
        child.take_entries((*POD_SPEC, "nodeSelector"), holder.at("nodeSelector"))


def _runtime(server: FieldRef, lookup: Lookup) -> Manifest | None:
    name = server.at("runtime").value
    if not isinstance(name, str):
        return None
    return next(filter(None, (lookup(kind, name) for kind in _RUNTIME_KINDS)), None)
