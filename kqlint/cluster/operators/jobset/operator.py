"""A JobSet that is written as one."""

from kqlint.cluster.operators.children import Reconciled
from kqlint.cluster.operators.jobset.controller import children_of
from kqlint.cluster.operators.jobset.spec import JobSet, ReplicatedJob
from kqlint.cluster.operators.jobset.webhook import check_crd_rules, check_jobset
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.violations import RuleViolation, Violations
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import Manifest
from kqlint.kube.target import Target
from kqlint.model.jobs.job import Job, entries
from kqlint.model.jobs.jobset import read
from kqlint.text.values import with_value


def _default(manifest: Manifest, _: Target) -> Decoded:
    data = manifest.data
    for spec in (job.at("template", "spec") for job in entries(manifest.at("spec", "replicatedJobs"))):
        mode, policy = spec.at("completionMode"), spec.at("template", "spec", "restartPolicy")
        if mode.value is None:
            data = with_value(data, mode.path, "Indexed")
        if not policy.value:
            data = with_value(data, policy.path, "OnFailure")
    return Decoded(manifest.with_data(data))


def _admit(manifest: Manifest, target: Target) -> Violations:
    yield from check_crd_rules(manifest.at("spec"))
    yield from check_jobset(_jobset(read(manifest)), target)


def _reconcile(job: Job, target: Target, queued: bool) -> Reconciled:
    jobset = _jobset(job)
    children = children_of(jobset, target)
    stuck = tuple(_check_resumable(jobset)) if queued else ()
    return children._replace(violations=children.violations + stuck)


def _jobset(job: Job) -> JobSet:
    written = entries(job.written.at("spec", "replicatedJobs"))
    jobs = (
        ReplicatedJob(at, at.at("template", "spec").value or {}, pod_set)
        for at, pod_set in zip(written, job.pod_sets, strict=True)
    )
    return JobSet(job.manifest, job.written, tuple(jobs))


def _check_resumable(jobset: JobSet) -> Violations:
    """Kueue leaves a 0 out when it writes the JobSet back, the default of 1 takes its place, and that is refused."""
    for job in jobset.jobs:
        if job.replicas == 0:
            why = f"Kueue admits it, and cannot resume a JobSet in which {job.name} has 0 replicas"
            help = "remove this replicated job, or give it 1 replica with parallelism and completions of 0"
            yield RuleViolation("queued-with-zero-replicas", job.at.at("replicas"), why, help)


OPERATOR = Operator(
    _reconcile, _admit, default=_default, rewrites=True, controller="jobset.sigs.k8s.io/jobset-controller"
)
