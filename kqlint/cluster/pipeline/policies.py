"""Builds the requests that admission policies see: a job after Kueue's webhook, and all that is made from it."""

from collections.abc import Callable, Sequence
from functools import partial

from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.apiserver.kyverno.validate import run_validate_rules
from kqlint.cluster.apiserver.plugins.pod import Created
from kqlint.cluster.apiserver.policy.bindings import check_in_view, in_force
from kqlint.cluster.apiserver.policy.enforcement import run_validating_policy
from kqlint.cluster.apiserver.policy.facts import workload_facts
from kqlint.cluster.apiserver.policy.kinds import KYVERNO_POLICIES, KYVERNO_VALIDATING, POLICY
from kqlint.cluster.apiserver.policy.owned_objects import (
    SET_BY_CONTROLLER,
    Source,
    kueue_workload,
    owned_by,
    owned_objects,
    pod_body,
)
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.cluster.kueue.admission.snapshot import route
from kqlint.cluster.kueue.jobframework.workloads import priority_value
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.cluster.kueue.webhooks.rewriting import prepare_reading
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.pipeline.mutation import mutate_created_pod, mutate_manifest
from kqlint.cluster.verdict import Batch, Priority
from kqlint.cluster.view import Decoded, View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Note, Notes
from kqlint.kube.served import serving
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.model.workload import Workload
from kqlint.text.values import Fields, copied, dig, with_value

_POD_GATES = [{"name": f"{keys.PREFIX}admission"}, {"name": f"{keys.PREFIX}topology"}]


class AdmissionPolicies:
    """What the policies in view say of each request that applying an object leads to."""

    def __init__(self, view: View) -> None:
        self._view = view

    def check_policy(self, manifest: Manifest) -> Notes:
        """What is wrong with a policy or binding itself, given the others in view."""
        return tuple(check_in_view(manifest, self._view))

    def mutate(self, written: Manifest) -> Decoded:
        """The object, decoded and validated after the mutating policies have changed it."""
        return mutate_manifest(written, self._view)

    def mutate_pod(self, pod: Pod, made: bool) -> Created:
        """For a pod that the server's own plugins have changed already."""
        return mutate_created_pod(pod, made, self._view)

    def on_definition(self, manifest: Manifest) -> Notes:
        """On an object that is no workload."""
        return _validate(self._request(as_stored(manifest.data), manifest.at(), manifest))

    def on_object(self, job: Job, defaults: WebhookDefaults) -> Notes:
        """On the workload that is applied. Kueue has no webhook for a CronJob itself."""
        body = as_stored(job.manifest.data)
        if not job.written.path:
            body = _after_webhook(body, job, defaults)
        facts = partial(_facts, job, defaults, self._view)
        return _validate(self._request(body, job.manifest.at(), job.manifest, facts))

    def on_scheduled_job(self, job: Job, defaults: WebhookDefaults) -> Notes:
        """On the Jobs that a CronJob makes."""
        manifest, template = job.manifest, job.written.value
        metadata = owned_by(manifest, template.get("metadata"), f"{manifest.name}-0")
        if job.labels:
            metadata["labels"] = job.labels
        body = as_stored({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template["spec"]})
        return _validate(self._request(_after_webhook(body, job, defaults), job.written, manifest))

    def on_resume(self, job: Job, defaults: WebhookDefaults, batches: Sequence[Batch]) -> Notes:
        """On the update by which Kueue resumes an admitted job, and writes the flavors into its templates."""
        manifest = job.manifest
        if job.written.path or manifest.from_cluster:
            return ()
        old = _after_webhook(as_stored(manifest.data), job, defaults) | {"status": SET_BY_CONTROLLER}
        new = copied(with_value(old, job.kind.suspend, False))
        for batch in batches:
            pod = _as_admitted(batch.pod, job, defaults, self._view)
            template = dig(new, *pod.written.path) if pod.written.manifest is manifest else None
            if job.kind.exact_pods and isinstance(template, dict) and "spec" in template:
                template["metadata"] = pod.metadata
                template["spec"] |= {key: pod.spec[key] for key in ("nodeSelector", "tolerations") if pod.spec.get(key)}
        if job.pod_sets and job.pod_sets[0].min_size:
            new["spec"]["parallelism"] = sum(batch.size for batch in batches)
        before = self._request(old, manifest.at(), manifest)
        return _validate(self._request(new, manifest.at(), manifest, old=before))

    def on_owned_objects(self, job: Job) -> Notes:
        """On what a controller makes on the way to the pods."""
        requests = (self._request(made.body, made.source, job.manifest) for made in owned_objects(job.manifest))
        return tuple(note for request in requests for note in _validate(request))

    def on_workload(self, workload: Workload, priority: Priority | None) -> Notes:
        """On the Workload that Kueue makes."""
        owner = workload.manifest
        versions = [each for each in serving("Workload", self._view.target(owner)) if each.startswith(keys.PREFIX)]
        if owner.known_kind == "Workload" or not versions:
            return ()
        made = kueue_workload(workload, priority_value(priority, owner, self._view), versions[0])
        return _validate(self._request(made.body, made.source, owner))

    def on_pod(self, pod: Pod, job: Job, own: WebhookDefaults, defaults: WebhookDefaults | None) -> Notes:
        """`own` is what Kueue's webhook did to the job, and `defaults` what it does to a pod that it queues alone."""
        is_made, seen = pod.written != job.manifest.at(), pod
        if own.held and job.kind.hold == "suspend":
            seen = _as_admitted(pod, job, own, self._view)
        if defaults and defaults.held:
            seen = _as_gated(pod, defaults)
        facts = None if is_made or defaults is None else partial(_facts, job, defaults, self._view)
        return _validate(self._request(pod_body(seen, is_made), pod, pod.owner, facts))

    def _request(
        self,
        body: Fields,
        source: Source,
        referrer: Manifest,
        facts: Callable[[], Fields] | None = None,
        old: Request | None = None,
    ) -> Request:
        is_made = body.get("kind") != referrer.kind
        rewritten = is_made or prepare_reading(referrer, self._view.target(referrer)) == "rewritten"
        return Request(body, lambda path: source.at(*path), referrer, self._view, rewritten, facts, old)


def _validate(request: Request) -> Notes:
    notes: list[Note] = []
    for bound in request.view.shared(in_force, request.referrer):
        if not bound.sees(request):
            continue
        if bound.policy.known_kind in (POLICY, *KYVERNO_VALIDATING):
            notes += run_validating_policy(bound, request)
        elif bound.policy.known_kind in KYVERNO_POLICIES and request.operation == "CREATE":
            notes += run_validate_rules(bound, request)
    return tuple(dict.fromkeys(notes))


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


def _after_webhook(body: Fields, job: Job, defaults: WebhookDefaults) -> Fields:
    """A copy of the job's body with what Kueue's defaulting webhook writes into it."""
    template = ("spec", "template", "metadata")
    if defaults.defaulted:
        body = with_value(body, ("metadata", "labels", QUEUE_NAME), defaults.queue)
    if defaults.held and job.kind.suspend:
        body = with_value(body, job.kind.suspend, True)
    if defaults.held and job.kind.integration in ("deployment", "statefulset"):
        body = with_value(body, (*template, "annotations", keys.HELD_BY_PARENT), job.kind.integration)
    if defaults.held and defaults.queue and job.kind.integration == "deployment":
        body = with_value(body, (*template, "labels", QUEUE_NAME), defaults.queue)
        body = with_value(body, (*template, "labels", keys.MANAGED), "true")
    return body


def _cluster_queue(job: Job, defaults: WebhookDefaults, view: View) -> Manifest | None:
    found = view.find("LocalQueue", defaults.queue, job.manifest) if defaults.held and defaults.queue else None
    snapshot = view.remember(route, found).snapshot if isinstance(found, Manifest) else None
    return snapshot.queue.manifest if snapshot else None


def _facts(job: Job, defaults: WebhookDefaults, view: View) -> Fields:
    pod_sets = [each._replace(size=each.size * job.copies) for each in job.pod_sets]
    return workload_facts(pod_sets, _cluster_queue(job, defaults, view), defaults.held)
