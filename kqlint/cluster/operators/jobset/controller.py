"""The Jobs that JobSet's controller makes, in which order, and where their pods may go."""

from collections.abc import Iterator
from itertools import pairwise

from kqlint.cluster.operators.children import Reconciled, claim_violations, job_violations, with_appended
from kqlint.cluster.operators.jobset.spec import JobSet, ReplicatedJob, claim_templates
from kqlint.cluster.operators.violations import RuleViolation, Violations, check_generated_name, conflict
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED
from kqlint.kube.target import Target
from kqlint.kube.unknowns import unknown_among
from kqlint.model.jobs.job import entries
from kqlint.model.jobs.placement import ExclusiveGroups, StartDependency

_EXCLUSIVE = "alpha.jobset.sigs.k8s.io/exclusive-topology"
_BY_NODE_SELECTOR = "alpha.jobset.sigs.k8s.io/node-selector"
_NODE_LABEL = "alpha.jobset.sigs.k8s.io/namespaced-job"
_TOLERATION = {"key": "alpha.jobset.sigs.k8s.io/no-schedule", "operator": "Exists", "effect": "NoSchedule"}
_JOBS_REFUSED = "will have its Jobs refused"


def children_of(jobset: JobSet, target: Target) -> Reconciled:
    pod_sets, exclusive = [], []
    violations: list[RuleViolation] = []
    for job in jobset.jobs:
        pod = _pod(jobset, job, target)
        pod_sets.append(job.pod_set._replace(pod=pod))
        if job.replicas > 0:
            violations += _check_job(jobset, job, pod, target)
        key = _annotation(jobset, job, _EXCLUSIVE)
        if key.value and job.pod_set.size > 0 and _annotation(jobset, job, _BY_NODE_SELECTOR).value is None:
            members = ((job.pod_set.name, job.pod_set.size // job.replicas),)
            exclusive.append(ExclusiveGroups(key, job.replicas, members, "Job"))
            if not job.is_indexed:
                why = "with exclusive placement the pods of a Job follow its pod 0, which only an Indexed Job has"
                mode = job.at.at("template", "spec", "completionMode")
                violations.append(conflict(mode, why, key)._replace(effect=PODS_REFUSED))
    claims = claim_templates(jobset.at.at("spec"))
    for template in claims:
        violations += claim_violations(template, target)
    objects = {
        "jobs.batch": sum(job.replicas for job in jobset.jobs),
        "services": int(jobset.at.at("spec", "network", "enableDNSHostnames").value is not False),
        "persistentvolumeclaims": len(claims),
    }
    return Reconciled(tuple(pod_sets), tuple(violations), tuple(_dependencies(jobset)), tuple(exclusive), objects)


def _annotation(jobset: JobSet, job: ReplicatedJob, key: str) -> FieldRef:
    """A replicated job's own annotation wins over the JobSet's."""
    own = job.at.at("template", "metadata", "annotations", key)
    return own if own.value is not None else jobset.at.at("metadata", "annotations", key)


def _pod(jobset: JobSet, job: ReplicatedJob, target: Target) -> Pod:
    pod = job.pod_set.pod.with_labels({"jobset.sigs.k8s.io/replicatedjob-name": job.name})
    if not pod.spec.get("restartPolicy"):
        pod = pod.with_spec(restartPolicy="OnFailure")
    strategy = _annotation(jobset, job, _BY_NODE_SELECTOR)
    if strategy.value is None or _annotation(jobset, job, _EXCLUSIVE).value is None:
        return pod
    pod = with_appended(pod, "tolerations", _TOLERATION, strategy)
    if not target.stock or "affinity" in pod.spec:
        # A script labels the nodes just before the JobSet is applied, so the nodes in view need not show it.
        return pod
    terms = {"nodeSelectorTerms": [{"matchExpressions": [{"key": _NODE_LABEL, "operator": "Exists"}]}]}
    affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
    return pod.with_spec(affinity=affinity).with_source(("spec", "affinity"), strategy)


def _check_job(jobset: JobSet, job: ReplicatedJob, pod: Pod, target: Target) -> Violations:
    spec = {"completionMode": "Indexed"} | job.job_spec
    for violation in job_violations(pod, job.at.at("template"), spec, _JOBS_REFUSED, target):
        if violation.rule == "missing-field" and violation.at.path[-1] == "completions":
            help = f"set completions: {spec.get('parallelism', 1)}; JobSet makes its Jobs Indexed by default"
            violation = violation._replace(help=help)
        yield violation
    if job.is_indexed and "completions" not in spec and "parallelism" not in spec:
        # The webhook leaves these pods' names unchecked, and the API server then gives the Job one completion.
        suffix = f"-{job.name}-{job.replicas - 1}-0"
        counts = unknown_among(*(job.at.at("template", "spec", field) for field in ("completions", "parallelism")))
        for violation in check_generated_name(jobset.owner, suffix, "its last pod's host", job.at.at("name"), *counts):
            yield violation._replace(effect=_JOBS_REFUSED)


def _dependencies(jobset: JobSet) -> Iterator[StartDependency]:
    if jobset.at.at("spec", "startupPolicy", "startupPolicyOrder").value == "InOrder":
        for earlier, later in pairwise(jobset.jobs):
            yield StartDependency(later.pod_set.name, earlier.pod_set.name)
    for job in jobset.jobs:
        for each in entries(job.at.at("dependsOn")):
            yield StartDependency(
                job.pod_set.name, each.at("name").value, complete=each.at("status").value == "Complete"
            )
