"""What Trainer's webhook refuses in a TrainJob once it has read the runtime."""

from kqlint.cluster.operators.violations import RuleViolation, Violations, conflict, since, suggestion
from kqlint.kube.labels import VOLCANO_QUEUE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.operator_releases import OperatorRelease
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE, amounts
from kqlint.kube.unknowns import unknown_among
from kqlint.model.jobs.job import entries, number_at
from kqlint.model.jobs.trainjob import jobset_annotation, patched_spec, pod_patches
from kqlint.text.values import Placeholder

_RESERVED_ENV = {
    "torch": ("PET_NNODES", "PET_NPROC_PER_NODE", "PET_NODE_RANK", "PET_MASTER_ADDR", "PET_MASTER_PORT"),
    "xgboost": ("DMLC_TRACKER_URI", "DMLC_TRACKER_PORT", "DMLC_TASK_ID", "DMLC_NUM_WORKER"),
}
# The containers whose variables come from a part of the TrainJob, and from no patch.
_ENV_FROM = {"node": "trainer", "dataset-initializer": "initializer.dataset", "model-initializer": "initializer.model"}
_TORCHTUNE_MODELS = ("llama3_2/1B", "llama3_2/3B", "llama3_3/70B", "qwen2_5/1.5B")
_ON_SEVERAL_NODES = "llama3_3/70B"


def check_runtime_use(train_job: Manifest, runtime: Manifest, release: OperatorRelease) -> Violations:
    jobs = runtime.at("spec", "template", "spec", "replicatedJobs")
    pods = {each.at("name").value: Pod.of(each.at("template", "spec", "template")) for each in entries(jobs)}
    trainer, policy = train_job.at("spec", "trainer"), runtime.at("spec", "mlPolicy")
    containers = (pod.at("spec", field) for pod in pods.values() for field in ("containers", "initContainers"))
    unknown = unknown_among(jobs, *(each.at("name") for each in entries(jobs)), *containers)
    for violation in (*_check_initializers(train_job, pods, release), *_check_patches(train_job, pods)):
        yield violation._replace(related=(*violation.related, *unknown))
    # Before 2.2 the torch plugin looked at nothing unless numProcPerNode was set.
    if release.version >= (2, 2) or trainer.at("numProcPerNode").value is not None:
        yield from _check_env(trainer, policy)
        if policy.at("torch").value is not None and trainer.at("command").value == ["tune", "run"]:
            yield from _check_torchtune(train_job, pods.get("node"))
    yield from _check_processes(trainer.at("numProcPerNode"), policy)
    as_node, nodes = policy.at("mpi", "runLauncherAsNode"), trainer.at("numNodes")
    if as_node.value and number_at(nodes) > 1 and not {"launcher", "node"} <= pods.keys():
        why = f"{nodes.value} nodes need the jobs launcher and node, and {runtime.title} lacks one of them"
        help = "set numNodes: 1, or add that job"
        yield RuleViolation("training-runtime-mismatch", nodes, why, help, (as_node, *unknown))
    queue = jobset_annotation(train_job, runtime, VOLCANO_QUEUE_NAME)
    if queue.value == "" and runtime.at("spec", "podGroupPolicy", "volcano").value is not None:
        yield RuleViolation("invalid-value", queue, "the name of its Volcano queue is empty", "remove the annotation")
    if policy.at("flux").value is not None and "node" in pods:
        for name in (each.at("name") for each in entries(pods["node"].at("spec", "initContainers"))):
            if name.value == "flux-installer":
                yield RuleViolation("reserved-name", name, "Trainer adds an init container of this name", "rename it")


def _container_names(pod: Pod) -> list[str]:
    return [container.get("name", "") for _, container in pod.containers()]


def _check_initializers(train_job: Manifest, pods: dict[str, Pod], release: OperatorRelease) -> Violations:
    for part in ("dataset", "model"):
        at, name = train_job.at("spec", "initializer", part), f"{part}-initializer"
        if at.value is None:
            continue
        if name not in pods or name not in _container_names(pods[name]):
            why = f"it has a {part} to fetch, and its runtime has no job {name} with a container of that name"
            yield RuleViolation("training-runtime-mismatch", at, why, f"use a runtime that has one, or remove {part}")
            continue
        containers = (each for each in pods[name].spec.get("containers", ()) if each.get("name") == name)
        mounts = [mount.get("name") for each in containers for mount in each.get("volumeMounts", ())]
        if "initializer" not in mounts and release.version >= (2, 3):
            why = f"the runtime's container {name} mounts no volume named initializer"
            violation = RuleViolation("training-runtime-mismatch", at, why, "add that mount to the runtime")
            yield from since((2, 3), release, [violation])


def _check_patches(train_job: Manifest, pods: dict[str, Pod]) -> Violations:
    for job, patch in pod_patches(train_job):
        if job.value not in pods:
            why = f"it patches the job {job.value}, which its runtime does not have"
            yield RuleViolation("training-runtime-mismatch", job, why, suggestion(job.value or "", list(pods)))
            continue
        names = _container_names(pods[job.value])
        spec = patched_spec(patch)
        for container in (*entries(spec.at("containers")), *entries(spec.at("initContainers"))):
            name = container.at("name")
            if name.value not in names and Placeholder not in map(type, names):
                why = f"it patches the container {name.value}, which the runtime's job {job.value} does not have"
                yield RuleViolation("training-runtime-mismatch", name, why, suggestion(name.value or "", names))
            elif name.value in _ENV_FROM and container.at("env").value:
                why = f"a patch cannot set variables of the container {name.value}"
                help = f"move them to spec.{_ENV_FROM[name.value]}.env"
                yield RuleViolation("reserved-name", container.at("env"), why, help)


def _check_env(trainer: FieldRef, policy: FieldRef) -> Violations:
    for framework, reserved in _RESERVED_ENV.items():
        for name in (each.at("name") for each in entries(trainer.at("env"))):
            if name.value in reserved and policy.at(framework).value is not None:
                why = f"Trainer sets {name.value} itself in a {framework} runtime"
                yield RuleViolation("reserved-name", name, why, "remove it; numNodes and numProcPerNode set the counts")


def _check_processes(at: FieldRef, policy: FieldRef) -> Violations:
    """Up to Trainer 2.1 this may be a word."""
    if type(at.value) is not str:
        return
    if policy.at("mpi").value is not None:
        yield conflict(at, "an MPI runtime needs a number of processes", policy.at("mpi"), "write a number")
    elif policy.at("torch").value is not None and at.value not in ("auto", "cpu", "gpu"):
        help = "write a number without quotes, or auto, cpu or gpu"
        yield RuleViolation("invalid-value", at, f"numProcPerNode cannot be {at.value!r}", help)


def _check_torchtune(train_job: Manifest, node: Pod | None) -> Violations:
    """Trainer tells the model from the runtime's name, such as torchtune-llama3.2-1b."""
    trainer, name = train_job.at("spec", "trainer"), train_job.at("spec", "runtimeRef", "name")
    parts, nodes = (name.value or "").split("-"), trainer.at("numNodes")
    model = f"{parts[1].replace('.', '_')}/{parts[2].upper()}" if len(parts) == 3 else ""
    arguments = " ".join(trainer.at("args").value or ())
    is_quantized = "model.quantize_base" in arguments and "model.use_dora" not in arguments
    if model not in _TORCHTUNE_MODELS:
        why = f"the command `tune run` needs a runtime that is named after a model, and {name.value} is not"
        help = "use a runtime such as torchtune-llama3.2-1b, or another command"
        yield RuleViolation("training-runtime-mismatch", name, why, help, (trainer.at("command"),))
    elif number_at(nodes) > 1 and model != _ON_SEVERAL_NODES:
        why = f"Trainer tunes {model} on one node only"
        yield RuleViolation("training-runtime-mismatch", nodes, why, "set numNodes: 1")
    elif is_quantized and model.startswith("qwen"):
        why = f"Trainer has no quantized recipe for {model}"
        yield RuleViolation("training-runtime-mismatch", trainer.at("args"), why, "remove model.quantize_base")
    elif is_quantized and model != _ON_SEVERAL_NODES and not _has_one_device(trainer, node):
        why = f"Trainer's quantized recipe for {model} runs on one device only"
        help = "ask for 1 GPU, or set numProcPerNode: 1"
        unknown = unknown_among(trainer.at("numProcPerNode"), trainer.at("resourcesPerNode"))
        yield RuleViolation("training-runtime-mismatch", trainer.at("args"), why, help, unknown)


def _has_one_device(trainer: FieldRef, node: Pod | None) -> bool:
    resources = trainer.at("resourcesPerNode").value
    if resources is None:
        containers = node.spec.get("containers", ()) if node else ()
        resources = next((each.get("resources", {}) for each in containers if each.get("name") == "node"), {})
    asked = amounts(resources.get("limits"), unknown=ONE) | amounts(resources.get("requests"), unknown=ONE)
    return trainer.at("numProcPerNode").value == 1 or any("gpu" in name and n == ONE for name, n in asked.items())
