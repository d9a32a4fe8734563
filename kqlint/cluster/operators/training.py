"""Kubeflow's training operator 1.9: PyTorchJob, TFJob, XGBoostJob, PaddleJob and JAXJob."""

from itertools import chain, islice
from typing import NamedTuple

from kqlint.cluster.operators.children import Reconciled, check_service_ports, with_appended, with_default_port
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.violations import (
    MULTIKUEUE,
    RuleViolation,
    Violations,
    check_at_least,
    check_choice,
    check_generated_name,
    check_has_container,
    check_own_name,
    conflict,
    suggestion,
)
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.target import Target
from kqlint.model.jobs.job import Job, entries, number_at, pod_set
from kqlint.model.jobs.kubeflow import REPLICA_SPECS
from kqlint.model.workload import PodSet
from kqlint.text.values import Placeholder

_CONTROLLER = "kubeflow.org/training-operator"


class Framework(NamedTuple):
    """The container that each role must have, and the port that it is given. `single` roles have exactly one pod."""

    container: str
    port_name: str
    port: int
    single: tuple[str, ...] = ()


_FRAMEWORKS = {
    "JAXJob": Framework("jax", "jaxjob-port", 6666),
    "PaddleJob": Framework("paddle", "master", 36543),
    "PyTorchJob": Framework("pytorch", "pytorchjob-port", 23456, single=("Master",)),
    "TFJob": Framework("tensorflow", "tfjob-port", 2222),
    "XGBoostJob": Framework("xgboost", "xgboostjob-port", 9999, single=("Master",)),
}
_SERVICES_REFUSED = "will not get all of its pods"
_WAIT_FOR_MASTER = {
    "name": "init-pytorch",
    "image": "alpine",
    "resources": {"requests": {"cpu": "50m", "memory": "10Mi"}, "limits": {"cpu": "100m", "memory": "20Mi"}},
}


def _replica_specs(manifest: Manifest) -> FieldRef:
    return manifest.at("spec", REPLICA_SPECS[manifest.known_kind].field)


def _admit(manifest: Manifest, _: Target) -> Violations:
    kind, specs = manifest.known_kind, _replica_specs(manifest)
    yield from check_own_name(manifest)
    if kind != "JAXJob":
        managers = (_CONTROLLER, MULTIKUEUE)
        yield from check_choice(manifest.at("spec", "runPolicy", "managedBy"), managers)
    roles = specs.value or {}
    known = REPLICA_SPECS[kind].roles
    # A TFJob may have any role.
    misspelt = [role for role in roles if role not in known and kind != "TFJob"]
    for role in misspelt:
        yield RuleViolation("invalid-role", specs.at(role), f"a {kind} has no role {role}", suggestion(role, known))
    for role in roles:
        yield from _check_role(kind, role, specs.at(role))
    if kind == "TFJob" and "Chief" in roles and "Master" in roles:
        why = "it has both a Chief and a Master, which are two names for one role"
        yield RuleViolation("invalid-role", specs.at("Master"), why, "keep one of them", (specs.at("Chief"),))
    if kind == "XGBoostJob" and "Master" not in roles and not misspelt:
        yield RuleViolation("invalid-role", specs, "it has no Master", "add a Master with replicas: 1")
    if kind == "PyTorchJob" and manifest.spec.get("elasticPolicy") is not None:
        yield from _check_elastic_policy(manifest.at("spec"), has_workers="Worker" in roles or bool(misspelt))


def _check_role(kind: str, role: str, spec: FieldRef) -> Violations:
    framework, replicas = _FRAMEWORKS[kind], spec.at("replicas")
    yield from check_has_container(spec.at("template", "spec"), framework.container, f"its {role}")
    for container in entries(spec.at("template", "spec", "containers")):
        if not container.at("image").value:
            why = f"a container of its {role} has no image"
            yield RuleViolation("missing-field", container.at("image"), why, "set image")
    if role in framework.single and replicas.value != 1:
        found = "none" if replicas.value is None else replicas.value
        why = f"its {role} must state replicas: 1, and has {found}"
        yield RuleViolation("invalid-role", replicas, why, "set replicas: 1, and add Workers for more pods")
    elif kind == "PyTorchJob" and number_at(replicas) < 1:
        why = f"its {role} has {replicas.value} replicas"
        yield RuleViolation("invalid-role", replicas, why, f"make it at least 1, or remove the {role}")


def _check_elastic_policy(spec: FieldRef, has_workers: bool) -> Violations:
    policy = spec.at("elasticPolicy")
    if not has_workers:
        yield RuleViolation(
            "invalid-role", policy, "an elasticPolicy needs a Worker", "add a Worker, or remove the policy"
        )
    if policy.at("nProcPerNode").value is not None and spec.at("nprocPerNode").value is not None:
        why = "it gives the processes per node twice, in elasticPolicy.nProcPerNode and in nprocPerNode"
        yield conflict(policy.at("nProcPerNode"), why, spec.at("nprocPerNode"))


def _reconcile(job: Job, _target: Target, _queued: bool) -> Reconciled:
    manifest, specs = job.manifest, _replica_specs(job.manifest)
    roles = [role for role in specs.value or () if type(role) is not Placeholder]
    pod_sets = tuple(_pod_set(manifest, role, specs) for role in roles)
    suffixes = sorted((f"-{each.name}-{each.size - 1}" for each in pod_sets if each.size > 0), key=len, reverse=True)
    names = chain.from_iterable(check_generated_name(manifest, each, "its last pod's Service") for each in suffixes)
    violations = [each._replace(effect=_SERVICES_REFUSED) for each in islice(names, 1)]
    for each in pod_sets:
        if each.size > 0:
            violations += _check_ports(each.pod, _FRAMEWORKS[manifest.known_kind])
    violations += _check_autoscaler(manifest.at("spec", "elasticPolicy"))
    deadline = manifest.at("spec", "runPolicy", "activeDeadlineSeconds")
    if number_at(deadline) <= 0:
        why = f"with a deadline of {deadline.value} seconds it fails as it starts"
        violations.append(RuleViolation("invalid-value", deadline, why, "remove the line for no deadline, or raise it"))
    return Reconciled(pod_sets, tuple(violations), objects={"services": sum(each.size for each in pod_sets)})


def _check_autoscaler(policy: FieldRef) -> Violations:
    """With metrics the operator makes a HorizontalPodAutoscaler first, and no pods if the API server refuses that."""
    least, most = policy.at("minReplicas"), policy.at("maxReplicas")
    if policy.at("metrics").value is None:
        return
    yield from check_at_least(1, least, most)
    if 0 < number_at(most, 0) < number_at(least, 0):
        why = f"its autoscaler is refused, as minReplicas is {least.value}, above the maxReplicas of {most.value}"
        yield conflict(least, why, most, "lower minReplicas, or raise maxReplicas")


def _main_container(pod: Pod, framework: Framework) -> int:
    names = [container.get("name") for container in pod.spec.get("containers", ())]
    return names.index(framework.container) if framework.container in names else 0


def _check_ports(pod: Pod, framework: Framework) -> Violations:
    """Each pod gets a Service with its main container's ports, and one with several ports must name them all."""
    ports = pod.at("spec", "containers", _main_container(pod, framework), "ports")
    unnamed = next((port for port in entries(ports) if not port.at("name").value), None)
    if unnamed is None:
        yield from check_service_ports(ports, framework.port_name, framework.port, _SERVICES_REFUSED)
        return
    why = f"its Services get this port beside {framework.port_name}, so it needs a name"
    help = f"give it a name; the port that the pods meet on is named {framework.port_name}"
    yield RuleViolation("missing-field", unnamed.at("name"), why, help, effect=_SERVICES_REFUSED)


def _pod_set(manifest: Manifest, role: str, specs: FieldRef) -> PodSet:
    framework, spec = _FRAMEWORKS[manifest.known_kind], specs.at(role)
    pod = with_role_restart_policy(Pod.of(spec.at("template")), spec)
    pod = pod.with_labels({"training.kubeflow.org/replica-type": role.lower()})
    pod = with_default_port(pod, _main_container(pod, framework), framework.port_name, framework.port)
    if manifest.known_kind == "PyTorchJob" and role == "Worker" and "Master" in specs.value:
        pod = with_appended(pod, "initContainers", _WAIT_FOR_MASTER, spec)
    return pod_set(role, number_at(spec.at("replicas")), pod, spec.at("replicas"), name_at=spec)


def with_role_restart_policy(pod: Pod, role: FieldRef) -> Pod:
    """The restartPolicy beside the template replaces the one in it. For ExitCode the operator restarts pods itself."""
    policy = role.at("restartPolicy")
    value = "Never" if policy.value in (None, "", "ExitCode") else policy.value
    return pod.with_spec(restartPolicy=value).with_source(("spec", "restartPolicy"), policy)


OPERATOR = Operator(_reconcile, _admit, controller=_CONTROLLER)
