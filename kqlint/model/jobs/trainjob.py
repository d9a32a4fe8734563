"""TrainJob: the JobSet of its runtime, with the TrainJob's own numbers and patches laid over it."""

from collections.abc import Iterator
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, RuntimeRef, entries, number_at, pod_set
from kqlint.model.jobs.jobset import replicated_pod
from kqlint.model.workload import PodSet
from kqlint.text.values import KeyPath, Placeholder

TRAINJOB = Kind("trainer.kubeflow.org/trainjob", "suspend", ("spec", "suspend"), may_be_prebuilt=True)

_GROUP = "trainer.kubeflow.org"
_RUNTIME_KINDS = ("ClusterTrainingRuntime", "TrainingRuntime")
_STEP = "trainer.kubeflow.org/trainjob-ancestor-step"
_SINGLE_STEPS = ("trainer", "dataset-initializer", "model-initializer")
_MERGE_KEYS = {
    "containers": "name",
    "env": "name",
    "imagePullSecrets": "name",
    "initContainers": "name",
    "schedulingGates": "name",
    "volumeMounts": "mountPath",
    "volumes": "name",
}


def read(manifest: Manifest) -> Job:
    reference = manifest.at("spec", "runtimeRef")
    fields = reference.value or {}
    kind, job = fields.get("kind", _RUNTIME_KINDS[0]), Job(TRAINJOB, manifest.at(), ())
    if kind not in _RUNTIME_KINDS or fields.get("apiGroup", _GROUP) != _GROUP:
        at = reference.at("kind" if kind not in _RUNTIME_KINDS else "apiGroup")
        help = f"refer to a ClusterTrainingRuntime or a TrainingRuntime of {_GROUP}"
        return job._replace(faults=(refusal("training-runtime-not-found", at, f"no runtime has {at.value!r}", help),))

    def fill(runtime: Manifest) -> Job:
        replicated = entries(runtime.at("spec", "template", "spec", "replicatedJobs"))
        return job._replace(pod_sets=tuple(_pod_set(each, manifest) for each in replicated))

    return job._replace(runtime_ref=RuntimeRef(kind, fields.get("name", ""), reference.at("name"), fill))


def _pod_set(replicated: FieldRef, train_job: Manifest) -> PodSet:
    runtime, name = replicated.manifest, replicated.at("name").value or ""
    step = replicated.at("template", "metadata", "labels", _STEP).value
    pod = replicated_pod(replicated, runtime.at("spec", "template", "spec"))._replace(owner=train_job)
    for patch in _patches(train_job, name):
        pod = _patched(pod, patch)
    launcher_trains = runtime.at("spec", "mlPolicy", "mpi", "runLauncherAsNode").value is True
    if step == "trainer" or (launcher_trains and name == "node"):
        pod = _as_trainer(pod, train_job.at("spec", "trainer"))
    size, size_at = _nodes(replicated, step, train_job.at("spec", "trainer", "numNodes"), launcher_trains)
    if step in _SINGLE_STEPS:
        return pod_set(name, size, pod, size_at)
    return pod_set(name, size * number_at(replicated.at("replicas")), pod, replicated.at("replicas"), size_at)


def _nodes(replicated: FieldRef, step: str | None, wanted: FieldRef, launcher_trains: bool) -> tuple[int, FieldRef]:
    """The pods in one Job. With MPI the TrainJob's numNodes goes to the Job named `node`, else to the trainer."""
    policy = replicated.manifest.at("spec", "mlPolicy")
    with_mpi = policy.at("mpi").value is not None
    is_sized = replicated.at("name").value == "node" if with_mpi else step == "trainer"
    if is_sized and (wanted.value is not None or wanted.path in wanted.manifest.unknown_paths):
        size = number_at(wanted)
        if launcher_trains:
            size = max(size - 1, 1)
        return size, wanted
    own = replicated.at("template", "spec", "parallelism")
    source = policy.at("numNodes") if step == "trainer" and policy.value is not None else own
    return number_at(source), source


def _as_trainer(pod: Pod, trainer: FieldRef) -> Pod:
    containers = list(pod.spec.get("containers") or ())
    index = next((index for index, each in enumerate(containers) if each.get("name") == "node"), None)
    if index is None:
        return pod
    image, resources = trainer.at("image"), trainer.at("resourcesPerNode")
    sides = {side: value for side, value in (resources.value or {}).items() if side in ("requests", "limits")}
    for field, value, source in (("image", image.value, image), ("resources", sides, resources)):
        if value:
            containers[index] = containers[index] | {field: value}
            pod = pod.with_source(("spec", "containers", index, field), source)
    return pod.with_spec(containers=containers)


def _patches(train_job: Manifest, name: str) -> Iterator[FieldRef]:
    """The pod templates that the TrainJob lays over one of the runtime's Jobs."""
    for patch in entries(train_job.at("spec", "runtimePatches")):
        for job in entries(patch.at("trainingRuntimeSpec", "template", "spec", "replicatedJobs")):
            if job.at("name").value == name:
                yield job.at("template", "spec", "template")
    for override in entries(train_job.at("spec", "podTemplateOverrides")):
        if any(target.at("name").value == name for target in entries(override.at("targetJobs"))):
            yield override


def _patched(pod: Pod, patch: FieldRef) -> Pod:
    moved: list[KeyPath] = []
    metadata = _merged(pod.metadata, patch.at("metadata").value or {}, ("metadata",), moved)
    spec = _merged(pod.spec, patch.at("spec").value or {}, ("spec",), moved)
    return pod._replace(metadata=metadata, spec=spec, moved=(*pod.moved, *((path, patch.at(*path)) for path in moved)))


def _merged(old: Any, new: Any, path: KeyPath, moved: list[KeyPath]) -> Any:
    """A strategic merge. `moved` collects the paths whose values now come from the patch."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value, (*path, key), moved) for key, value in new.items()}
    key = _MERGE_KEYS.get(str(path[-1]))
    if key and isinstance(old, list) and isinstance(new, list):
        patches = {entry.get(key): entry for entry in new if type(entry.get(key)) is not Placeholder}
        kept = [_merged(entry, patches.pop(entry.get(key), {}), path, []) for entry in old]
        return [*kept, *patches.values()]
    moved.append(path)
    return new
