"""Job and CronJob."""

from collections.abc import Iterator

from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason
from kqlint.model import release_changes as changes
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job, Kind, Review, number_at, pod_set, pods_at_once
from kqlint.text.values import Placeholder, dig
from kqlint.text.words import plural

_USUAL_CONTROLLER = "kubernetes.io/job-controller"


def read(manifest: Manifest) -> Job:
    scheduled = manifest.known_kind == "CronJob"
    written = manifest.at("spec", "jobTemplate") if scheduled else manifest.at()
    fields, spec = written.value, written.at("spec")
    template = Pod.of(spec.at("template"))
    # A Job that is written without labels inherits its template's, and findings must point at those.
    inherits = not scheduled and not manifest.written.labels and not manifest.moved
    labels = None if inherits else dig(fields, "metadata", "labels")
    size, size_at = pods_at_once(spec)
    least = keys.as_integer(dig(fields, "metadata", "annotations", keys.MIN_PARALLELISM))
    pod = template
    if not dig(fields, "spec", "manualSelector"):
        name = Placeholder(manifest.name) if scheduled or "name" not in manifest.metadata else manifest.name
        pod = template.with_labels({"job-name": name, "batch.kubernetes.io/job-name": name})
    controller = dig(fields, "spec", "managedBy") or _USUAL_CONTROLLER
    return Job(
        JOB,
        written,
        (pod_set("main", size, pod, size_at, min_size=least),),
        # The API server gives a Job that has no labels those of its pod template.
        inherited_labels=template.at("metadata", "labels") if template.labels and not labels else None,
        unread=(manifest.at("metadata"),) if scheduled else (),
        run_by="" if controller == _USUAL_CONTROLLER else controller,
        zero_deadline=spec.at("activeDeadlineSeconds") if dig(fields, "spec", "activeDeadlineSeconds") == 0 else None,
    )


def _rules(job: Job, review: Review) -> Iterator[Reason]:
    annotations = job.annotations
    if keys.MIN_PARALLELISM in annotations:
        yield from _partial_admission_rules(job, review)
    if keys.COMPLETIONS_FOLLOW in annotations:
        yield from _completions_rules(job)
    request = job.pod_sets[0].topology
    if (
        review.elastic
        and request
        and (request.required or request.preferred)
        and review.release.has(changes.ELASTIC_TOPOLOGY_REFUSED)
    ):
        why = "an elastic Job can neither require nor prefer a topology level"
        help = f"use {keys.UNCONSTRAINED}, or remove {keys.ELASTIC}"
        yield refusal("elastic-job-unsupported", request.at, why, help, job.annotation_at(keys.ELASTIC, "elastic"))


def _partial_admission_rules(job: Job, review: Review) -> Iterator[Reason]:
    at, pods = job.annotation_at(keys.MIN_PARALLELISM), job.pod_sets[0]
    if review.elastic and review.release.has(changes.ELASTIC_JOBS_CHECKED):
        why = "an elastic Job cannot also be admitted in part"
        yield refusal("elastic-job-unsupported", at, why, f"remove this annotation or {keys.ELASTIC}")
    if pods.min_size is None or pods.min_size < 1:
        why = f"its job-min-parallelism, {at.value!r}, is no whole number above 0"
        yield refusal("invalid-min-parallelism", at, why, 'write a number of pods, such as "2"')
    elif pods.min_size >= pods.size:
        why = f"its job-min-parallelism, {pods.min_size}, must be below the {plural(pods.size, 'pod')} it runs at once"
        help = f"lower it to {pods.size - 1} or less, or remove it" if pods.size > 1 else "remove the annotation"
        yield refusal("invalid-min-parallelism", at, why, help, pods.size_at[0].at(label=plural(pods.size, "pod")))


def _completions_rules(job: Job) -> Iterator[Reason]:
    at, spec = job.annotation_at(keys.COMPLETIONS_FOLLOW), job.written.at("spec")
    follows = keys.as_boolean(at.value)
    mode, parallelism, completions = spec.at("completionMode"), spec.at("parallelism"), spec.at("completions")
    if follows is None:
        yield refusal(
            "invalid-kueue-metadata", at, f"{at.value!r} is neither true nor false", 'write "true" or "false"'
        )
    elif follows and mode.value != "Indexed":
        why = "only an Indexed Job's completions can follow its parallelism"
        yield refusal("invalid-kueue-metadata", at, why, "set completionMode: Indexed, or remove the annotation", mode)
    elif follows and number_at(parallelism) != number_at(completions):
        why = f"its {number_at(completions)} completions must equal its parallelism of {number_at(parallelism)}"
        help = "make them equal, or remove the annotation"
        yield refusal("invalid-kueue-metadata", completions, why, help, parallelism, at.at(label="asks for that"))


JOB = Kind(
    "batch/job", "suspend", ("spec", "suspend"), _rules, may_be_elastic=True, may_be_prebuilt=True, operator=False
)
