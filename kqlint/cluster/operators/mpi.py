"""The MPI operator. It has no webhook, so its controller refuses an MPIJob that is already stored."""

from kqlint.cluster.operators.children import Reconciled, job_violations, with_appended, with_in_container
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.training import with_role_restart_policy
from kqlint.cluster.operators.violations import (
    RuleViolation,
    Violations,
    check_at_least,
    check_choice,
    check_generated_name,
    suggestion,
)
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.target import Target
from kqlint.model.jobs.job import Job, number_at
from kqlint.model.jobs.placement import StartDependency
from kqlint.model.workload import PodSet

_ROLES = ("Launcher", "Worker")
_OBJECTS = dict.fromkeys(("services", "configmaps", "secrets", "jobs.batch"), 1)
_JOB_FIELDS = ("activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished")


def _reconcile(job: Job, target: Target, queued: bool) -> Reconciled:
    manifest = job.manifest
    if manifest.api_version != "kubeflow.org/v2beta1":
        # The training operator runs the older MPIJob, by other rules.
        return Reconciled(job.pod_sets)
    violations = list(_check_spec(manifest))
    if any(each.stops for each in violations):
        return Reconciled(job.pod_sets, tuple(violations))
    pod_sets = tuple(each._replace(pod=_pod(manifest, each)) for each in job.pod_sets)
    specs = manifest.at("spec", "mpiReplicaSpecs")
    violations += job_violations(pod_sets[0].pod, specs.at("Launcher"), {}, "will have its launcher refused", target)
    # While the MPIJob is suspended it has no workers to wait for, so the launcher of a queued one is made at once.
    waits = manifest.spec.get("launcherCreationPolicy", "AtStartup") != "AtStartup" and not queued
    dependencies = (StartDependency("launcher", "worker"),) if waits else ()
    return Reconciled(pod_sets, tuple(violations), dependencies, objects=_OBJECTS)


def _check_spec(manifest: Manifest) -> Violations:
    specs, policy = manifest.at("spec", "mpiReplicaSpecs"), manifest.at("spec", "runPolicy")
    launcher, worker = specs.at("Launcher"), specs.at("Worker")
    last = max(number_at(worker.at("replicas")), 1) - 1
    yield from check_generated_name(manifest, f"-worker-{last}", "its last worker")
    yield from check_at_least(0, manifest.at("spec", "slotsPerWorker"), *map(policy.at, _JOB_FIELDS))
    yield from check_choice(policy.at("cleanPodPolicy"), ("None", "Running", "All"))
    if policy.at("activeDeadlineSeconds").value == 0:
        why = "with a deadline of 0 seconds it fails as it starts"
        help = "remove the line for no deadline, or raise it"
        yield RuleViolation("invalid-value", policy.at("activeDeadlineSeconds"), why, help)
    strays = [role for role in specs.value or () if role not in _ROLES]
    if launcher.value is None:
        at = specs.at(strays[0]) if strays else specs
        yield RuleViolation("invalid-role", at, "it has no Launcher", "give it a role named Launcher, with replicas: 1")
        return
    for role in strays:
        why, help = f"the operator and Kueue ignore the role {role}", suggestion(role, _ROLES)
        yield RuleViolation(
            "invalid-role", specs.at(role), why, help, effect="will run without these pods", stops=False
        )
    if number_at(launcher.at("replicas")) != 1:
        why = f"it has {launcher.at('replicas').value} launchers, and must have 1"
        yield RuleViolation("invalid-role", launcher.at("replicas"), why, "set replicas: 1")
    yield from _check_role(launcher)
    if worker.value is not None:
        yield from _check_role(worker)
        if number_at(worker.at("replicas"), 0) < 1:
            why = f"its Worker has {number_at(worker.at('replicas'), 0)} replicas; unless stated, they are 0"
            yield RuleViolation(
                "invalid-role", worker.at("replicas"), why, "set replicas to 1 or more, or remove the Worker"
            )


def _check_role(role: FieldRef) -> Violations:
    if role.at("restartPolicy").value:
        yield from check_choice(role.at("restartPolicy"), ("Never", "OnFailure"), "invalid-restart-policy")
    containers = role.at("template", "spec", "containers")
    if not containers.value:
        yield RuleViolation("missing-field", containers, f"its {role.path[-1]} has no containers", "add a container")


def _pod(manifest: Manifest, pod_set: PodSet) -> Pod:
    """The operator adds its volumes without a look at the pod's own, so a name or a path can come out twice."""
    role = manifest.at("spec", "mpiReplicaSpecs", pod_set.name.title())
    pod = with_role_restart_policy(pod_set.pod, role).with_labels({"training.kubeflow.org/job-role": pod_set.name})
    mounts = {"ssh-auth": manifest.spec.get("sshAuthMountPath") or "/root/.ssh"}
    if pod_set.name == "launcher":
        mounts["mpi-job-config"] = "/etc/mpi"
    for name, path in mounts.items() if pod.spec.get("containers") else ():
        pod = with_appended(pod, "volumes", {"name": name, "emptyDir": {}}, pod.at("spec", "volumes"))
        pod = with_in_container(pod, 0, "volumeMounts", {"name": name, "mountPath": path})
    return pod


OPERATOR = Operator(_reconcile, controller="kubeflow.org/mpi-operator")
