"""What JobSet's CRD and its validating webhook refuse."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from kqlint.cluster.operators.jobset.spec import JobSet, ReplicatedJob, claim_templates
from kqlint.cluster.operators.violations import (
    LARGEST_INT32,
    RuleViolation,
    Violations,
    check_choice,
    check_distinct,
    check_generated_name,
    conflict,
    name_at,
    since,
    stored_name,
    suggestion,
)
from kqlint.kube.manifest import FieldRef
from kqlint.kube.names import (
    LONGEST_LABEL,
    controller_name_fault,
    dns1035_label_fault,
    dns_label_fault,
    dns_subdomain_fault,
)
from kqlint.kube.operator_releases import JOBSET, operator_release
from kqlint.kube.target import Target
from kqlint.kube.unknowns import unknown_among
from kqlint.model.jobs.job import entries, number_at
from kqlint.text.values import Placeholder

_FAILURE_REASONS = (
    "BackoffLimitExceeded",
    "DeadlineExceeded",
    "FailedIndexes",
    "MaxFailedIndexesExceeded",
    "PodFailurePolicy",
)
_RULE_NAME = r"[A-Za-z](?:[A-Za-z0-9_,:]{0,126}[A-Za-z0-9_])?"
_ACTIONS_ON_ONE_JOB = ("RestartJob", "RestartJobAndIgnoreMaxRestarts")
_MOST_JOBS_RESTARTED_SINGLY = 1024
_LABEL_HELP = "use at most 63 lower-case letters, digits and '-', starting with a letter"


def check_crd_rules(spec: FieldRef) -> Violations:
    """A training runtime's CRD has these too."""
    order = spec.at("startupPolicy", "startupPolicyOrder")
    for job in entries(spec.at("replicatedJobs")) if order.value == "InOrder" else ():
        if job.at("dependsOn").value is not None:
            why = "dependsOn cannot be combined with an InOrder startup policy"
            yield conflict(job.at("dependsOn"), why, order, "remove startupPolicy")
    for template in claim_templates(spec):
        namespace = template.at("metadata", "namespace")
        if namespace.value:
            yield RuleViolation(
                "invalid-value", namespace, "a volume claim template takes no namespace", "remove the line"
            )


def check_jobset(jobset: JobSet, target: Target) -> Violations:
    spec = jobset.at.at("spec")
    # One name that is too long is one fault, however many Jobs and pods it spoils.
    by_length = sorted(jobset.jobs, key=lambda job: -len(_longest_suffix(job)))
    name_faults = list(islice(chain.from_iterable(_check_names(jobset, job) for job in by_length), 1))
    yield from name_faults
    for at in (spec.at("network", "subdomain"), *(job.at.at("groupName") for job in jobset.jobs)):
        if at.value and (fault := dns1035_label_fault(at.value)):
            yield RuleViolation("invalid-name", at, f"{at.path[-1]} {at.value!r} {fault}", _LABEL_HELP)
    manager = spec.at("managedBy")
    if manager.value is not None and (fault := controller_name_fault(manager.value)):
        help = "write a name such as kueue.x-k8s.io/multikueue"
        yield RuleViolation("invalid-value", manager, f"managedBy {manager.value!r} {fault}", help)
    for job in jobset.jobs:
        if job.replicas * job.job_spec.get("parallelism", 1) > LARGEST_INT32:
            why = f"replicas times parallelism is above {LARGEST_INT32}"
            yield RuleViolation("invalid-value", job.at.at("replicas"), why, "lower one of the two")
    yield from _check_dependencies(jobset)
    for name in entries(spec.at("successPolicy", "targetReplicatedJobs")):
        yield from _check_reference(name, jobset, "successPolicy")
    yield from _check_failure_policy(jobset, target)
    if spec.at("coordinator").value is not None:
        yield from _check_coordinator(jobset)
        if not name_faults:
            yield from since((0, 11), operator_release(JOBSET, target), _check_coordinator_label(jobset))
    yield from _check_claims(jobset)


def _longest_suffix(job: ReplicatedJob) -> str:
    suffix = f"-{job.name}-{job.replicas - 1}"
    if job.is_indexed and "completions" in job.job_spec:
        return f"{suffix}-{job.job_spec['completions'] - 1}-xxxxx"
    return suffix


def _check_names(jobset: JobSet, job: ReplicatedJob) -> Violations:
    own = job.at.at("name", label="is part of that name")
    if type(job.name) is Placeholder:
        return
    if fault := dns_label_fault(f"a{job.name}0"[:LONGEST_LABEL].rstrip("-")):
        why = f"the name {job.name!r} becomes part of its Jobs' names, and {fault}"
        yield RuleViolation("generated-name-invalid", job.at.at("name"), why, "use lower-case letters, digits and '-'")
    what = "its last pod" if job.is_indexed and "completions" in job.job_spec else "its last Job"
    yield from check_generated_name(jobset.owner, _longest_suffix(job), what, own)


def _check_reference(at: FieldRef, jobset: JobSet, holder: str) -> Violations:
    names = [job.name for job in jobset.jobs]
    if at.value not in names and Placeholder not in map(type, names):
        why = f"{holder} names {at.value!r}, which is none of its replicated jobs"
        yield RuleViolation("replicated-job-not-found", at, why, suggestion(at.value or "", names))


def _check_dependencies(jobset: JobSet) -> Violations:
    position = {job.name: index for index, job in enumerate(jobset.jobs)}
    for index, job in enumerate(jobset.jobs):
        depends_on = job.at.at("dependsOn")
        if index == 0 and depends_on.value:
            why = "the first replicated job cannot depend on another"
            yield RuleViolation(
                "replicated-job-not-found", depends_on, why, "list the jobs in the order that they start"
            )
            continue
        for name in (each.at("name") for each in entries(depends_on)):
            if name.value not in position:
                yield from _check_reference(name, jobset, "dependsOn")
            elif position[name.value] > index:
                why = f"{job.name} depends on {name.value}, which is listed after it"
                yield RuleViolation("replicated-job-not-found", name, why, f"move {name.value} above {job.name}")


def _check_failure_policy(jobset: JobSet, target: Target) -> Violations:
    policy = jobset.at.at("spec", "failurePolicy")
    rules = list(entries(policy.at("rules")))
    names = [rule.at("name") for rule in rules if rule.at("name").value]
    yield from check_distinct("failure rule name", names)
    for name in names:
        if not re.fullmatch(_RULE_NAME, name.value):
            help = "use at most 128 letters, digits and '_', starting with a letter; '-' is not allowed"
            yield RuleViolation("invalid-name", name, f"a failure rule cannot be named {name.value!r}", help)
    for rule in rules:
        for name in entries(rule.at("targetReplicatedJobs")):
            yield from _check_reference(name, jobset, "a failure rule")
        for reason in entries(rule.at("onJobFailureReasons")):
            yield from check_choice(reason, _FAILURE_REASONS)
    action = next((rule.at("action") for rule in rules if rule.at("action").value in _ACTIONS_ON_ONE_JOB), None)
    if action:
        yield _feature_off(action, "RestartJob", target)
        for job in jobset.jobs:
            if job.replicas > _MOST_JOBS_RESTARTED_SINGLY:
                why = f"{action.value} works for at most {_MOST_JOBS_RESTARTED_SINGLY} replicas"
                yield conflict(job.at.at("replicas"), why, action, "use RestartJobSet, or fewer replicas")
    strategy = policy.at("restartStrategy")
    if strategy.value == "InPlaceRestart":
        yield _feature_off(strategy, "InPlaceRestart", target)
        for job in jobset.jobs:
            yield from _check_in_place_restart(job, strategy)


def _feature_off(at: FieldRef, feature: str, target: Target) -> RuleViolation:
    why = f"{at.value} needs JobSet's feature gate {feature}, which is off by default"
    help = f"turn {feature} on in JobSet's configuration, or choose another {at.path[-1]}"
    violation = RuleViolation("operator-feature-off", at, why, help)
    # Whoever writes an alpha field has most likely turned its feature on.
    return (
        violation if target.stock else violation._replace(doubt="the cluster's JobSet may have it on", severity="note")
    )


def _check_in_place_restart(job: ReplicatedJob, strategy: FieldRef) -> Violations:
    pods = job.job_spec.get("parallelism", job.job_spec.get("completions", 1))
    needed = {"backoffLimit": LARGEST_INT32, "podReplacementPolicy": "Failed", "parallelism": pods, "completions": pods}
    for field, value in needed.items():
        if job.job_spec.get(field) != value:
            why = f"with InPlaceRestart, the Jobs of {job.name} need {field}: {value}"
            yield conflict(job.at.at("template", "spec", field), why, strategy, f"set {field}: {value}")


def _check_coordinator(jobset: JobSet) -> Violations:
    coordinator = jobset.at.at("spec", "coordinator")
    name = coordinator.at("replicatedJob")
    job = next((job for job in jobset.jobs if job.name == name.value), None)
    if job is None:
        yield from _check_reference(name, jobset, "coordinator")
        return
    completions = job.at.at("template", "spec", "completions")
    if not job.is_indexed or "completions" not in job.job_spec:
        why = f"the coordinator's Job, {job.name}, must be Indexed and have completions"
        yield conflict(name, why, completions, "set completions there, and leave completionMode out")
        return
    counts = (("jobIndex", job.replicas, job.at.at("replicas")), ("podIndex", job.job_spec["completions"], completions))
    for field, count, count_at in counts:
        index = coordinator.at(field)
        if not 0 <= number_at(index, 0) < count:
            why = f"the coordinator's {field} is {number_at(index, 0)}, and {job.name} has {count} {count_at.path[-1]}"
            yield RuleViolation("invalid-value", index, why, "count from 0", (count_at,))


def _check_coordinator_label(jobset: JobSet) -> Violations:
    name, coordinator = stored_name(jobset.owner), jobset.at.at("spec", "coordinator")
    subdomain = jobset.at.at("spec", "network", "subdomain")
    indexes = f"{number_at(coordinator.at('jobIndex'), 0)}-{number_at(coordinator.at('podIndex'), 0)}"
    address = f"{name}-{coordinator.at('replicatedJob').value}-{indexes}.{subdomain.value or name}"
    if name and len(address) > LONGEST_LABEL:
        why = f"the coordinator's address, {address}, has {len(address)} characters, too many for a label"
        help = "shorten the name, or set a short network.subdomain"
        related = (coordinator.at("replicatedJob"), subdomain)
        yield RuleViolation("generated-name-invalid", name_at(jobset.owner), why, help, related)


def _check_claims(jobset: JobSet) -> Violations:
    names = [template.at("metadata", "name") for template in claim_templates(jobset.at.at("spec"))]
    if not names:
        return
    yield from check_distinct("volume claim template", names)
    containers = [container for job in jobset.jobs for _, container in job.pod_set.pod.containers()]
    mounted = {mount.get("name") for container in containers for mount in container.get("volumeMounts", ())}
    written = (job.at.at("template", "spec", "template", "spec", "volumes") for job in jobset.jobs)
    volumes = {volume.at("name").value: volume.at("name") for each in written for volume in entries(each)}
    for at in names:
        name = at.value or ""
        claim = f"{name}-{stored_name(jobset.owner) or ''}"
        if fault := dns_subdomain_fault(name):
            yield RuleViolation("invalid-name", at, f"the name of a volume claim template {fault}", _LABEL_HELP)
        elif len(claim) > LONGEST_LABEL:
            why = f"the name of its claim, {claim}, has {len(claim)} characters, and may have at most {LONGEST_LABEL}"
            yield RuleViolation("generated-name-invalid", at, why, "shorten this name or the object's")
        elif name in volumes:
            why = f"the volume {name} has the name of a volume claim template, whose volume JobSet adds itself"
            yield conflict(volumes[name], why, at, "remove the volume, and keep the mount")
        elif name not in mounted and Placeholder not in map(type, mounted):
            why = f"no container mounts the volume claim template {name}"
            help = f"add a volumeMount named {name}, or remove the template"
            yield RuleViolation("missing-field", at, why, help, unknown_among(*_mount_lists(jobset)))


def _mount_lists(jobset: JobSet) -> Iterator[FieldRef]:
    """Each container's volumeMounts, and the lists that lead to them."""
    yield jobset.at.at("spec", "replicatedJobs")
    for job in jobset.jobs:
        for field in ("containers", "initContainers"):
            containers = job.at.at("template", "spec", "template", "spec", field)
            yield containers
            yield from (container.at("volumeMounts") for container in entries(containers))
