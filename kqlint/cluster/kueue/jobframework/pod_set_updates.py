"""What Kueue writes on a job's pod templates, where that keeps the pods from ever starting."""

from collections.abc import Iterator

from kqlint.cluster.kueue.admission.result import Admission
from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.cluster.kueue.webhooks.validating import gated_with_node_name, is_elastic
from kqlint.kube.names import dns_label_fault
from kqlint.kube.reasons import PODS_REFUSED, Reason
from kqlint.kube.selectors import may_equal
from kqlint.model.configuration import KueueConfig
from kqlint.model.flavors import read_flavor
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job

_WORKLOAD = keys.PREFIX + "workload"


def pod_set_update_conflicts(job: Job, admission: Admission, config: KueueConfig) -> Iterator[Reason]:
    """Kueue labels the pods as it starts a job, and gives up if a template has such a label with another value."""
    if job.runtime_ref or not job.kind.exact_pods or job.manifest.from_cluster:
        return
    names_workload = config.feature_enabled("TopologyAwareScheduling") and not is_elastic(job.annotations, config)
    for pod_set in job.pod_sets:
        pod = pod_set.pod
        if not pod.metadata:
            continue
        added = _labels(pod_set.name, admission, config)
        clashes = [("labels", key) for key, value in added.items() if not may_equal(pod.labels.get(key, value), value)]
        clashes += [("annotations", _WORKLOAD)] if names_workload and _WORKLOAD in pod.annotations else []
        for section, key in clashes:
            message = f"{job.manifest.title} will be admitted and never start: Kueue sets {key} to another value"
            yield Reason("invalid-kueue-metadata", message, pod.at("metadata", section, key), "remove the line")


def _labels(pod_set: str, admission: Admission, config: KueueConfig) -> dict[str, str]:
    local_queue, cluster_queue = admission.local_queue, admission.cluster_queue
    names_queues = config.feature_enabled("AssignQueueLabelsForPods")
    labels = (
        {keys.PREFIX + "podset": pod_set} if names_queues or config.feature_enabled("TopologyAwareScheduling") else {}
    )
    if names_queues and local_queue:
        labels[keys.PREFIX + "local-queue-name"] = local_queue.name
    if names_queues and cluster_queue and not dns_label_fault(cluster_queue.name):
        labels[keys.PREFIX + "cluster-queue-name"] = cluster_queue.name
    return labels


def named_nodes(job: Job, admission: Admission, config: KueueConfig) -> Iterator[Reason]:
    """A pod with a nodeName cannot be gated, as Kueue gates those of elastic jobs and those placed by topology."""
    for pod_set in job.pod_sets:
        if pod_set.size and pod_set.pod.spec.get("nodeName"):
            own = (
                each
                for admitted in admission.rounds
                for each in admitted.assignments
                if each.pod_set.name == pod_set.name
            )
            by_topology = any(read_flavor(flavor).topology for each in own for flavor in each.flavors.values())
            if is_elastic(job.annotations, config) or (
                by_topology and config.feature_enabled("TopologyAwareScheduling")
            ):
                yield gated_with_node_name(pod_set.pod).restated(PODS_REFUSED)


def gated_without_queue(job: Job, defaults: WebhookDefaults, config: KueueConfig) -> tuple[Reason, ...]:
    """For a job that Kueue does not manage. Its webhook gates an elastic job's pods all the same."""
    is_gated = defaults.seen and job.kind.may_be_elastic and job.manifest.known_kind != "RayJob"
    if not is_gated or not is_elastic(job.annotations, config):
        return ()
    message = f"pods of {job.manifest.title} will stay gated for ever: it is elastic, and names no queue"
    at, help = job.annotation_at(keys.ELASTIC), "add the queue label, or remove the annotation"
    return (Reason("elastic-job-unsupported", message, at, help, (job.labels_at,)).doubted(config.doubt),)
