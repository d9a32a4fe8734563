"""Kueue's labels and annotations on a queued job that have no effect where, or as, they are written."""

from collections.abc import Iterator

from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Reason
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.text.values import Placeholder
from kqlint.text.words import edits_between, suggesting

_SECTIONS = ("labels", "annotations")
_JOB_SECTION = {
    keys.PRIORITY_CLASS: "labels",
    keys.MAX_EXEC_TIME: "labels",
    keys.MIN_PARALLELISM: "annotations",
    keys.COMPLETIONS_FOLLOW: "annotations",
    keys.ELASTIC: "annotations",
    keys.GATED_BY: "annotations",
}
_KNOWN = sorted({*_JOB_SECTION, *keys.TOPOLOGY_KEYS})


def stray_key_remarks(job: Job) -> Iterator[Reason]:
    own = job.written.at("metadata")
    templates = [each.pod.at("metadata") for each in job.pod_sets]
    for holder in (own, *job.unread, *[each for each in templates if each != own]):
        metadata = holder.value
        if type(metadata) is not dict or holder.manifest is not job.manifest:
            continue
        for section in _SECTIONS:
            entries = metadata.get(section)
            if type(entries) is not dict:
                continue
            for key in entries:
                if key != QUEUE_NAME and key.startswith("kueue") and type(key) is not Placeholder:
                    annotates_pods = section == "annotations" and holder in templates
                    yield from _remarks(job, holder.at(section, key), key, annotates_pods)


def _remarks(job: Job, at: FieldRef, key: str, annotates_pods: bool) -> Iterator[Reason]:
    if key in keys.TOPOLOGY_KEYS:
        if not annotates_pods and not any(key in each.pod.annotations for each in job.pod_sets):
            yield _ignored(job, at, key, "here", "move it to the annotations of the pod template")
    elif section := _JOB_SECTION.get(key):
        read = job.labels if section == "labels" else job.annotations
        by_pods = job.kind.hold != "suspend" and any(
            key in (each.pod.metadata.get(section) or ()) for each in job.pod_sets
        )
        if key not in read and not by_pods:
            owner = "job template" if job.written.path else job.manifest.kind
            yield _ignored(job, at, key, "here", f"move it to the {section} of the {owner} itself")
    elif meant := next((known for known in _KNOWN if edits_between(key, known, 2) <= 2), None):
        yield _ignored(job, at, key, "as it is spelt", suggesting(meant))


def _ignored(job: Job, at: FieldRef, key: str, how: str, help: str) -> Reason:
    message = f"{job.manifest.title} will be queued without its {key}: Kueue does not read it {how}"
    return Reason("kueue-metadata-ignored", message, at, help).as_remark()
