"""A job before the admission policies, which see it after Kueue's webhook has changed it."""

from collections.abc import Sequence

from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.apiserver.policy.enforcement import judge_request
from kqlint.cluster.apiserver.policy.facts import workload_facts
from kqlint.cluster.apiserver.policy.owned_objects import (
    SET_BY_CONTROLLER,
    go_betweens,
    kueue_workload,
    owned_by,
    pod_body,
)
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.cluster.kueue.admission.snapshot import route
from kqlint.cluster.kueue.jobframework.workloads import Priority, priority_value
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.pipeline.apply import enforce
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes
from kqlint.kube.served import serving
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.model.workload import Workload
from kqlint.text.values import Fields, KeyPath, copied, dig

_POD_GATES = [{"name": f"{keys.PREFIX}admission"}, {"name": f"{keys.PREFIX}topology"}]


def object_policy_notes(job: Job, defaults: WebhookDefaults, view: View) -> Notes:
    """On the object that is applied. Kueue has no webhook for a CronJob itself."""
    manifest = job.manifest
    body = copied(as_stored(manifest.data))
    if not job.written.path:
        _as_received(body, job, defaults)
    return enforce(body, lambda path: manifest.at(*path), manifest, view, lambda: _facts(job, defaults, view))


def scheduled_job_policy_notes(job: Job, defaults: WebhookDefaults, view: View) -> Notes:
    """On the Jobs that a CronJob makes."""
    manifest, template = job.manifest, job.written.value
    metadata = owned_by(manifest, template.get("metadata"), f"{manifest.name}-0")
    if job.labels:
        metadata["labels"] = job.labels
    body = copied(as_stored({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template["spec"]}))
    _as_received(body, job, defaults)
    return enforce(body, lambda path: job.written.at(*path), manifest, view)


def resuming_policy_notes(job: Job, defaults: WebhookDefaults, batches: Sequence[Batch], view: View) -> Notes:
    """On the update by which Kueue resumes an admitted job, and writes the flavors into its templates."""
    manifest = job.manifest
    if job.written.path or manifest.from_cluster:
        return ()
    old = copied(as_stored(manifest.data))
    _as_received(old, job, defaults)
    new = copied(old)
    _put(new, job.kind.suspend, False)
    for pod in (_as_admitted(batch.pod, job, defaults, view) for batch in batches):
        template = dig(new, *pod.written.path) if pod.written.manifest is manifest else None
        if job.kind.exact_pods and isinstance(template, dict) and "spec" in template:
            template["metadata"] = pod.metadata
            template["spec"] |= {key: pod.spec[key] for key in ("nodeSelector", "tolerations") if pod.spec.get(key)}
    if job.pod_sets and job.pod_sets[0].min_size:
        new["spec"]["parallelism"] = sum(batch.size for batch in batches)

    def request(body: Fields, before: Request | None) -> Request:
        status = {"status": SET_BY_CONTROLLER}
        return Request(body | status, lambda path: manifest.at(*path), manifest, view, None, before)

    return judge_request(request(new, request(old, None)))


def go_between_policy_notes(job: Job, view: View) -> Notes:
    """On what a controller makes on the way to the pods."""
    return tuple(note for made in go_betweens(job.manifest) for note in enforce(*made, job.manifest, view))


def workload_policy_notes(workload: Workload, priority: Priority | None, view: View) -> Notes:
    """On the Workload that Kueue makes."""
    versions = [each for each in serving("Workload", view.target(workload.manifest)) if each.startswith(keys.PREFIX)]
    if workload.manifest.known_kind == "Workload" or not versions:
        return ()
    value = priority_value(priority, workload.manifest, view)
    return enforce(*kueue_workload(workload, value, versions[0]), workload.manifest, view)


def pod_policy_notes(pod: Pod, job: Job, own: WebhookDefaults, defaults: WebhookDefaults | None, view: View) -> Notes:
    """`own` is the job's reception, and `defaults` that of a pod which Kueue queues by itself."""
    made, seen = pod.written != job.manifest.at(), pod
    if own.held and job.kind.hold == "suspend":
        seen = _as_admitted(pod, job, own, view)
    if defaults and defaults.held:
        seen = _as_gated(pod, defaults)
    facts = None if made or defaults is None else lambda: _facts(job, defaults, view)
    return enforce(pod_body(seen, made), lambda path: pod.at(*path), pod.owner, view, facts)


def _as_gated(pod: Pod, defaults: WebhookDefaults) -> Pod:
    """With what Kueue's webhook adds to a pod that it queues."""
    labels = {keys.MANAGED: "true"} | ({QUEUE_NAME: defaults.queue} if defaults.queue else {})
    annotations = {keys.ROLE: SET_BY_CONTROLLER} | pod.annotations
    finalizers = [*pod.metadata.get("finalizers", ()), keys.MANAGED]
    pod = pod._replace(metadata=pod.metadata | {"annotations": annotations, "finalizers": finalizers})
    return pod.with_labels(labels).with_spec(schedulingGates=[*pod.spec.get("schedulingGates", ()), *_POD_GATES])


def _as_admitted(pod: Pod, job: Job, defaults: WebhookDefaults, view: View) -> Pod:
    """With what Kueue writes into the template when it resumes a job."""
    pod_set = next((each.name for each in job.pod_sets if each.pod.written == pod.written), SET_BY_CONTROLLER)
    labels: Fields = {f"{keys.PREFIX}podset": pod_set}
    if kueue_config(job.manifest, view).feature_enabled("AssignQueueLabelsForPods"):
        queue = _cluster_queue(job, defaults, view)
        labels[f"{keys.PREFIX}local-queue-name"] = defaults.queue
        labels[f"{keys.PREFIX}cluster-queue-name"] = queue.name if queue else SET_BY_CONTROLLER
    annotations = pod.annotations | {f"{keys.PREFIX}workload": SET_BY_CONTROLLER}
    return pod._replace(metadata=pod.metadata | {"annotations": annotations}).with_labels(labels)


def _as_received(body: Fields, job: Job, defaults: WebhookDefaults) -> None:
    if defaults.defaulted:
        _put(body, ("metadata", "labels", QUEUE_NAME), defaults.queue)
    if defaults.held and job.kind.suspend:
        _put(body, job.kind.suspend, True)
    if defaults.held and job.kind.integration in ("deployment", "statefulset"):
        _put(body, ("spec", "template", "metadata", "annotations", keys.HELD_BY_PARENT), job.kind.integration)
    if defaults.held and defaults.queue and job.kind.integration == "deployment":
        _put(body, ("spec", "template", "metadata", "labels", QUEUE_NAME), defaults.queue)
        _put(body, ("spec", "template", "metadata", "labels", keys.MANAGED), "true")


def _put(body: Fields, path: KeyPath, value: object) -> None:
    for step in path[:-1]:
        body = body.setdefault(str(step), {})
    body[str(path[-1])] = value


def _cluster_queue(job: Job, defaults: WebhookDefaults, view: View) -> Manifest | None:
    found = view.find("LocalQueue", defaults.queue, job.manifest) if defaults.held and defaults.queue else None
    snapshot = view.remember(route, found).snapshot if isinstance(found, Manifest) else None
    return snapshot.queue.manifest if snapshot else None


def _facts(job: Job, defaults: WebhookDefaults, view: View) -> Fields:
    pod_sets = [each._replace(size=each.size * job.copies) for each in job.pod_sets]
    return workload_facts(pod_sets, _cluster_queue(job, defaults, view), defaults.held)
