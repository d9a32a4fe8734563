"""The rules of TrainJobs and runtimes by themselves, and the JobSet that Trainer builds from the two."""

import re

from kqlint.cluster.operators.children import Reconciled, with_appended, with_default_port, with_volumes
from kqlint.cluster.operators.jobset.controller import children_of
from kqlint.cluster.operators.jobset.spec import JobSet, ReplicatedJob
from kqlint.cluster.operators.jobset.webhook import check_crd_rules, check_jobset
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.trainer.runtime_use import check_runtime_use
from kqlint.cluster.operators.violations import (
    MULTIKUEUE,
    RuleViolation,
    Violations,
    check_at_least,
    check_choice,
    check_has_container,
    check_own_name,
    conflict,
    since,
)
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.names import controller_name_fault
from kqlint.kube.operator_releases import TRAINER, OperatorRelease, operator_release
from kqlint.kube.pod import Pod
from kqlint.kube.target import Target
from kqlint.kube.unknowns import unknown_among
from kqlint.model.jobs.job import Job, entries, number_at
from kqlint.model.jobs.trainjob import STEP, STEP_CONTAINERS
from kqlint.model.workload import PodSet
from kqlint.text.words import listed

_CONTROLLER = "trainer.kubeflow.org/trainjob-controller"
_FRAMEWORKS = ("torch", "mpi", "jax", "xgboost", "flux")
_TRAINER_PORT = 29500
_TRAINER_FIELDS = ("numNodes", "resourcesPerNode", "image", "command", "args", "env")


def _admit(manifest: Manifest, target: Target) -> Violations:
    if manifest.kind != "TrainJob":
        yield from _check_runtime(manifest.at("spec"))
        return
    yield from check_own_name(manifest)
    yield from check_choice(manifest.at("spec", "managedBy"), (_CONTROLLER, MULTIKUEUE))
    yield from since((2, 3), operator_release(TRAINER, target), _check_storage(manifest.at("spec", "initializer")))
    for manager in (patch.at("manager") for patch in entries(manifest.at("spec", "runtimePatches"))):
        if fault := controller_name_fault(manager.value or "", longest=253):
            why = f"the manager {manager.value!r} of a patch {fault}"
            yield RuleViolation("invalid-value", manager, why, "write a name such as example.com/team")


def _check_storage(initializer: FieldRef) -> Violations:
    for uri in (initializer.at(part, "storageUri") for part in ("dataset", "model")):
        if uri.value and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*://.+", uri.value):
            why, help = f"storageUri {uri.value!r} has no scheme", "start it with hf://, s3:// or the like"
            yield RuleViolation("invalid-value", uri, why, help)


def _check_torch_policy(policy: FieldRef) -> Violations:
    """Only Trainer 2.1 and earlier have these fields."""
    processes, elastic = policy.at("torch", "numProcPerNode"), policy.at("torch", "elasticPolicy")
    if isinstance(processes.value, str):
        yield from check_choice(processes, ("auto", "cpu", "gpu"))
    yield from check_at_least(1, processes)
    if elastic.value is not None and policy.at("numNodes").value is not None:
        yield conflict(elastic, "an elasticPolicy cannot be combined with numNodes", policy.at("numNodes"))


def _check_runtime(spec: FieldRef) -> Violations:
    policy = spec.at("mlPolicy")
    given = [each for each in _FRAMEWORKS if each in (policy.value or ())]
    if len(given) > 1:
        yield RuleViolation("conflicting-fields", policy.at(given[1]), f"its mlPolicy has {listed(given)}", "keep one")
    yield from check_at_least(1, policy.at("flux", "numProcPerNode"))
    yield from _check_torch_policy(policy)
    yield from check_crd_rules(spec.at("template", "spec"))
    for job in entries(spec.at("template", "spec", "replicatedJobs")):
        step, replicas = _step(job), job.at("replicas")
        if step.value not in STEP_CONTAINERS:
            continue
        if number_at(replicas) != 1:
            why = f"its {step.value} job has {replicas.value} replicas, and must have 1"
            yield conflict(replicas, why, step, "remove replicas; mlPolicy.numNodes sets the number of pods")
        pod_spec = job.at("template", "spec", "template", "spec")
        yield from check_has_container(pod_spec, STEP_CONTAINERS[step.value], f"its {step.value} job")


def _step(job: FieldRef) -> FieldRef:
    return job.at("template", "metadata", "labels", STEP)


def _admit_with_runtime(job: Job, target: Target) -> Violations:
    if job.runtime:
        yield from check_runtime_use(job.manifest, job.runtime, operator_release(TRAINER, target))


def _reconcile(job: Job, target: Target, _: bool) -> Reconciled:
    if job.runtime is None:
        return Reconciled(job.pod_sets)
    template = job.runtime.at("spec", "template")
    written = list(entries(template.at("spec", "replicatedJobs")))
    jobs = tuple(_replicated_job(at, pod_set) for at, pod_set in zip(written, job.pod_sets, strict=True))
    jobset = JobSet(job.manifest, template, jobs)
    children = children_of(jobset, target)
    refused = tuple(each._replace(effect="will have its JobSet refused") for each in check_jobset(jobset, target))
    refused += tuple(_check_framework_needs(job.manifest, job.runtime, operator_release(TRAINER, target)))
    if any(not each.doubt for each in refused):
        return children._replace(violations=refused)
    return children._replace(violations=(*refused, *children.violations, *_check_trainer_is_marked(job, written)))


def _replicated_job(at: FieldRef, pod_set: PodSet) -> ReplicatedJob:
    """Trainer sets both counts of every Job."""
    pods = pod_set.size // max(number_at(at.at("replicas")), 1)
    spec = (at.at("template", "spec").value or {}) | {"parallelism": pods, "completions": pods}
    return ReplicatedJob(at, spec, pod_set._replace(pod=_with_framework(pod_set.pod, at)))


def _with_framework(pod: Pod, job: FieldRef) -> Pod:
    policy, name = job.manifest.at("spec", "mlPolicy"), job.at("name").value
    containers = [container.get("name") for container in pod.spec.get("containers", ())]
    if policy.at("mpi").value is not None and name in ("launcher", "node"):
        return with_volumes(pod, ["mpi-ssh-auth", "mpi-hostfile"] if name == "launcher" else ["mpi-ssh-auth"])
    if policy.at("flux").value is not None and name == "node":
        pod = with_volumes(pod, ["flux-install", "spack-install", "flux-curve"])
        return with_appended(pod, "initContainers", {"name": "flux-installer", "image": "flux"}, policy.at("flux"))
    has_port = any(policy.at(framework).value is not None for framework in ("torch", "jax", "xgboost"))
    if has_port and _step(job).value == "trainer" and "node" in containers and pod.owner.spec.get("trainer"):
        return with_default_port(pod, containers.index("node"), "trainer", _TRAINER_PORT)
    return pod


def _check_framework_needs(train_job: Manifest, runtime: Manifest, release: OperatorRelease) -> Violations:
    """Trainer's webhook lets these through, and its controller then fails on each attempt to build the JobSet."""
    policy, nodes = runtime.at("spec", "mlPolicy"), train_job.at("spec", "trainer", "numNodes")
    jobs = runtime.at("spec", "template", "spec", "replicatedJobs")
    steps = [_step(each) for each in entries(jobs)]
    if policy.at("flux").value is not None and nodes.value is None:
        why = "with a Flux runtime, Trainer needs the TrainJob to state its own numNodes"
        yield RuleViolation("training-runtime-mismatch", nodes, why, "set spec.trainer.numNodes", (policy.at("flux"),))
    if (
        policy.at("jax").value is not None
        and all(step.value != "trainer" for step in steps)
        and release.version < (2, 3)
    ):
        why = f'a JAX runtime needs a job with the label {STEP}: "trainer", and {runtime.title} has none'
        help = "add that label to the Job template that trains"
        yield RuleViolation("training-runtime-mismatch", policy.at("jax"), why, help, unknown_among(jobs, *steps))


def _check_trainer_is_marked(job: Job, written: list[FieldRef]) -> Violations:
    """Without the label Trainer finds no job to apply `trainer` to. An MPI runtime's is found by its name."""
    if not written or written[0].manifest.at("spec", "mlPolicy", "mpi").value is not None:
        return
    if any(_step(each).value == "trainer" for each in written):
        return
    trainer = job.written.at("spec", "trainer")
    given = [field for field in _TRAINER_FIELDS if trainer.at(field).value]
    if given:
        why = f'no job of {written[0].manifest.title} has the label {STEP}: "trainer"'
        help = "add that label to the Job template that trains"
        effect = f"will run without its {listed(given)}"
        related = (_step(written[-1]), *unknown_among(*map(_step, written[:-1])))
        yield RuleViolation("trainer-settings-ignored", trainer.at(given[0]), why, help, related, effect, stops=False)


OPERATOR = Operator(_reconcile, _admit, _admit_with_runtime, controller=_CONTROLLER)
