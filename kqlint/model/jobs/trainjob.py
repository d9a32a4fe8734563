"""TrainJob: the JobSet of its runtime, with the TrainJob's own numbers and patches laid over it."""

from collections.abc import Iterator
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.operator_releases import TRAINER, operator_release
from kqlint.kube.pod import Pod
from kqlint.kube.requests import is_extended
from kqlint.kube.target import Target
from kqlint.kube.unknowns import is_unknown
from kqlint.model.jobs.job import Job, Kind, RuntimeRef, entries, number_at, pod_set
from kqlint.model.jobs.jobset import replicated_pod
from kqlint.model.workload import KnownPods, PodSet
from kqlint.text.values import KeyPath, Placeholder

TRAINJOB = Kind("trainer.kubeflow.org/trainjob", "suspend", ("spec", "suspend"), may_be_prebuilt=True)

_GROUP = "trainer.kubeflow.org"
_RUNTIME_KINDS = ("ClusterTrainingRuntime", "TrainingRuntime")
STEP = "trainer.kubeflow.org/trainjob-ancestor-step"
# The values of that label that Trainer acts on, and the container that each must have.
STEP_CONTAINERS = {
    "trainer": "node",
    "dataset-initializer": "dataset-initializer",
    "model-initializer": "model-initializer",
}
_MERGES_RESOURCES_SINCE = (2, 3)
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

    def fill(runtime: Manifest, target: Target) -> Job:
        replicated = entries(runtime.at("spec", "template", "spec", "replicatedJobs"))
        merges = operator_release(TRAINER, target).version >= _MERGES_RESOURCES_SINCE
        return job._replace(pod_sets=tuple(_pod_set(each, manifest, merges) for each in replicated), runtime=runtime)

    return job._replace(
        runtime_ref=RuntimeRef(kind, fields.get("name", ""), reference.at("name"), fill, _known_pods(manifest))
    )


def _known_pods(train_job: Manifest) -> KnownPods | None:
    trainer = train_job.at("spec", "trainer")
    nodes, resources = trainer.at("numNodes"), trainer.at("resourcesPerNode")
    if not resources.value:
        return None

    def with_limits(limits: dict[str, Any]) -> PodSet:
        container = {"name": "node", "resources": {"requests": resources.at("requests").value or {}, "limits": limits}}
        pod = Pod({}, {"containers": [container]}, train_job, trainer)
        pod = pod.with_source(("spec", "containers", 0, "resources"), resources)
        return pod_set("node", number_at(nodes), pod, nodes)

    limits = resources.at("limits").value or {}
    # A request for a device always equals its limit.
    devices = {name: amount for name, amount in limits.items() if is_extended(name)}
    return KnownPods(with_limits(devices), with_limits(limits))


def _pod_set(replicated: FieldRef, train_job: Manifest, merges_resources: bool) -> PodSet:
    runtime, name = replicated.manifest, replicated.at("name").value or ""
    step_at = replicated.at("template", "metadata", "labels", STEP)
    # If its labels are a placeholder, the job that trains is told by its usual name.
    step = "trainer" if name == "node" and is_unknown(step_at) else step_at.value
    pod = replicated_pod(replicated, runtime.at("spec", "template", "spec"))._replace(owner=train_job)
    for patched_job, patch in pod_patches(train_job):
        if patched_job.value == name:
            pod = _patched(pod, patch)
    launcher_trains = runtime.at("spec", "mlPolicy", "mpi", "runLauncherAsNode").value is True
    if step == "trainer" or (launcher_trains and name == "node"):
        pod = _as_trainer(pod, train_job.at("spec", "trainer"), merges_resources, takes_image=step == "trainer")
    size, size_at = _nodes(replicated, step, train_job.at("spec", "trainer", "numNodes"), launcher_trains)
    if step in STEP_CONTAINERS:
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


def _as_trainer(pod: Pod, trainer: FieldRef, merges_resources: bool, takes_image: bool) -> Pod:
    containers = list(pod.spec.get("containers") or ())
    index = next((index for index, each in enumerate(containers) if each.get("name") == "node"), None)
    if index is None:
        return pod
    path, image, resources = ("spec", "containers", index), trainer.at("image"), trainer.at("resourcesPerNode")
    if image.value and takes_image:
        containers[index] = containers[index] | {"image": image.value}
        pod = pod.with_source((*path, "image"), image)
    env = list(containers[index].get("env") or ())
    for variable in entries(trainer.at("env")):
        names = [each.get("name") for each in env]
        name = variable.at("name").value
        position = names.index(name) if name in names else len(env)
        env[position : position + 1] = [variable.value]
        containers[index] = containers[index] | {"env": env}
        pod = pod.with_source((*path, "env", position), variable)
    sides = {side: value for side, value in (resources.value or {}).items() if side in ("requests", "limits")}
    if sides and merges_resources:
        moved: list[KeyPath] = []
        sides = _merged(containers[index].get("resources") or {}, sides, (), moved)
        for each in moved:
            pod = pod.with_source((*path, "resources", *each), resources.at(*each))
    elif sides or is_unknown(resources):
        pod = pod.with_source((*path, "resources"), resources)
    if sides:
        containers[index] = containers[index] | {"resources": sides}
    return pod.with_spec(containers=containers)


def pod_patches(train_job: Manifest) -> Iterator[tuple[FieldRef, FieldRef]]:
    """Each name of one of the runtime's Jobs, with a pod template that the TrainJob lays over that Job's."""
    for patch in entries(train_job.at("spec", "runtimePatches")):
        for job in entries(patch.at("trainingRuntimeSpec", "template", "spec", "replicatedJobs")):
            yield job.at("name"), job.at("template", "spec", "template")
    # Trainer 2.1 and 2.0 had these in its place.
    for field in ("podTemplateOverrides", "podSpecOverrides"):
        for override in entries(train_job.at("spec", field)):
            for job in entries(override.at("targetJobs")):
                yield job.at("name"), override


def jobset_annotation(train_job: Manifest, runtime: Manifest, key: str) -> FieldRef:
    """An annotation of the JobSet. The last of the TrainJob's patches that has it wins over the runtime."""
    patches = entries(train_job.at("spec", "runtimePatches"))
    holders = [runtime.at("spec", "template"), *(each.at("trainingRuntimeSpec", "template") for each in patches)]
    places = [each.at("metadata", "annotations", key) for each in holders]
    return next((each for each in reversed(places) if each.value is not None), places[0])


def patched_spec(patch: FieldRef) -> FieldRef:
    """One of the podSpecOverrides is a pod spec by itself."""
    return patch if patch.path[1] == "podSpecOverrides" else patch.at("spec")


def _patched(pod: Pod, patch: FieldRef) -> Pod:
    spec_at = patched_spec(patch)
    in_metadata: list[KeyPath] = []
    in_spec: list[KeyPath] = []
    metadata = _merged(pod.metadata, patch.at("metadata").value or {}, ("metadata",), in_metadata)
    fields = {key: value for key, value in (spec_at.value or {}).items() if key != "targetJobs"}
    for field in fields.keys() & {"containers", "initContainers"}:
        # A patch cannot add a container. One that matches none is refused, or is meant for a placeholder.
        names = [each.get("name") for each in pod.spec.get(field) or ()]
        if matching := [each for each in fields.pop(field) if each.get("name") in names]:
            fields[field] = matching
    spec = _merged(pod.spec, fields, ("spec",), in_spec)
    moved = [(path, patch.at(*path)) for path in in_metadata] + [(path, spec_at.at(*path[1:])) for path in in_spec]
    return pod._replace(metadata=metadata, spec=spec, moved=(*pod.moved, *moved))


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
