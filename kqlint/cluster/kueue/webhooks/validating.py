"""What Kueue's validating webhooks refuse in a job or a pod, whether or not it names a queue."""

import re
from collections.abc import Iterator

from kqlint.cluster.kueue.webhooks.defaulting import WebhookDefaults
from kqlint.cluster.kueue.webhooks.topology import annotation_refusals, job_topology_refusals
from kqlint.kube.labels import HOSTNAME, POD_GROUP_NAME, QUEUE_NAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import refusal
from kqlint.kube.names import LONGEST_LABEL, dns_subdomain_fault
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job, Review
from kqlint.text.values import Fix, Placeholder, dig

_NAME_HELP = "use lower-case letters, digits, '-' and '.'"
_CHECKED_JOB_KEYS = frozenset({keys.MAX_EXEC_TIME, keys.PREBUILT_WORKLOAD})
_GATE_PATH = r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+"


def is_elastic(annotations: dict[str, str], config: KueueConfig) -> bool:
    return annotations.get(keys.ELASTIC) == "true" and config.feature_enabled("ElasticJobsViaWorkloadSlices")


def job_refusals(job: Job, defaults: WebhookDefaults, config: KueueConfig) -> Iterator[Reason]:
    kind, annotations, labels_at = job.kind, job.annotations, job.labels_at
    annotations_at = job.written.at("metadata", "annotations")
    elastic = is_elastic(annotations, config)
    if not defaults.defaulted:
        yield from _name_refusals(labels_at.at(QUEUE_NAME), "queue name")
    if annotations:
        yield from _annotation_refusals(annotations_at, elastic and not kind.may_be_elastic, config)
    if kind.hold == "suspend" and not _CHECKED_JOB_KEYS.isdisjoint((*job.labels, *annotations)):
        yield from _time_limit_refusals(labels_at.at(keys.MAX_EXEC_TIME))
        if prebuilt := identifier(keys.PREBUILT_WORKLOAD, labels_at, annotations_at, config):
            yield from _name_refusals(prebuilt, "Workload name")
            if not kind.may_be_prebuilt:
                why = f"a {job.manifest.kind} cannot use a prebuilt Workload"
                yield refusal("invalid-kueue-metadata", prebuilt, why, f"remove {keys.PREBUILT_WORKLOAD}")
    if kind.operator and defaults.changes(job):
        yield from _null_containers(job)
    if kind.rules:
        queued = bool(defaults.queue) or config.manages_unlabelled
        yield from kind.rules(job, Review(queued, defaults.changes(job), elastic, config.release))
    # Deployments, StatefulSets and AppWrappers are let in, and their pods refused.
    checks_topology = (kind.operator or kind.hold == "suspend") and job.manifest.known_kind != "AppWrapper"
    if checks_topology and config.feature_enabled("TopologyAwareScheduling"):
        yield from job.faults
        if any(not keys.TOPOLOGY_KEYS.isdisjoint(each.pod.annotations) for each in job.pod_sets):
            yield from job_topology_refusals(job, config)


def _null_containers(job: Job) -> Iterator[Reason]:
    """The webhook writes the job back with `containers: null`, which its CRD refuses. Wrapped objects are spared."""
    for pod in (each.pod for each in job.pod_sets if job.manifest.known_kind != "AppWrapper" and not job.runtime_ref):
        if "containers" not in pod.spec:
            at = pod.at("spec", "containers")
            yield refusal("missing-field", at, "a pod template has no containers", "add spec.containers to it")


def pod_refusals(pod: Pod, config: KueueConfig, defaults: WebhookDefaults | None = None) -> Iterator[Reason]:
    """`defaults` is given for a pod that Kueue may queue by itself, rather than through its owner."""
    labels, annotations = pod.labels, pod.annotations
    held = defaults is not None and defaults.held
    if held and pod.spec.get("nodeName") and not pod.from_cluster:
        yield gated_with_node_name(pod)
    if keys.PREFIX not in "".join((*labels, *annotations)):
        return
    labels_at, annotations_at = pod.at("metadata", "labels"), pod.at("metadata", "annotations")
    is_own = defaults and defaults.queue_at == labels_at.at(QUEUE_NAME) and not defaults.defaulted
    # A StatefulSet's queue replaces that of its template only once the pods exist.
    if not held or is_own or pod.owner.known_kind == "StatefulSet":
        yield from _name_refusals(labels_at.at(QUEUE_NAME), "queue name")
    yield from _time_limit_refusals(labels_at.at(keys.MAX_EXEC_TIME))
    yield from _annotation_refusals(annotations_at, is_elastic(annotations, config), config)
    if not held and labels.get(keys.MANAGED, "true") != "true":
        why = f'the label {keys.MANAGED} is Kueue\'s own, and can only be "true"'
        yield refusal("invalid-kueue-metadata", labels_at.at(keys.MANAGED), why, "remove it: it is no way to opt out")
    group = identifier(POD_GROUP_NAME, labels_at, annotations_at, config)
    yield from _group_refusals(pod, group)
    if prebuilt := identifier(keys.PREBUILT_WORKLOAD, labels_at, annotations_at, config):
        yield from _name_refusals(prebuilt, "Workload name")
        if group and group.value != prebuilt.value:
            why = "its prebuilt Workload must have the name of its pod group"
            yield refusal("invalid-kueue-metadata", prebuilt, why, "make the two names equal", group)
    if not keys.TOPOLOGY_KEYS.isdisjoint(annotations):
        yield from annotation_refusals(pod, config)


def gated_with_node_name(pod: Pod) -> Reason:
    why = "Kueue gives the pod a scheduling gate, and a gated pod cannot have a nodeName"
    return refusal("conflicting-fields", pod.at("spec", "nodeName"), why, f"use a nodeSelector on {HOSTNAME} instead")


def identifier(key: str, labels_at: FieldRef, annotations_at: FieldRef, config: KueueConfig) -> FieldRef | None:
    """Where a name is given that may be a label or, in newer releases, an annotation."""
    if dig(annotations_at.value, key) and config.feature_enabled("WorkloadIdentifierAnnotations"):
        return annotations_at.at(key)
    return labels_at.at(key) if dig(labels_at.value, key) else None


def _name_refusals(at: FieldRef, what: str) -> Iterator[Reason]:
    name = at.value
    if name == "":
        yield refusal("invalid-kueue-metadata", at, f"its {what} is empty", "name a LocalQueue, or remove the label")
    elif name is not None and (fault := dns_subdomain_fault(name)):
        yield refusal("invalid-kueue-metadata", at, f"the {what} {name!r} {fault}", _NAME_HELP)


def _time_limit_refusals(at: FieldRef) -> Iterator[Reason]:
    if at.value is not None and (keys.as_integer(at.value) or 0) < 1:
        why = f"its time limit, {at.value!r}, is no whole number of seconds above 0"
        yield refusal("invalid-kueue-metadata", at, why, 'write seconds with no unit, such as "3600"')


def _annotation_refusals(annotations_at: FieldRef, wrongly_elastic: bool, config: KueueConfig) -> Iterator[Reason]:
    if wrongly_elastic and config.has(changes.ELASTIC_JOBS_CHECKED):
        why = "only a Job, RayCluster, RayJob or RayService can be elastic"
        reason = refusal("elastic-job-unsupported", annotations_at.at(keys.ELASTIC), why, "remove the annotation")
        yield reason.doubted(config.release.doubt(changes.ELASTIC_JOBS_CHECKED))
    if config.feature_enabled("AdmissionGatedBy"):
        yield from gate_refusals(annotations_at.at(keys.GATED_BY))


def gate_refusals(at: FieldRef) -> Iterator[Reason]:
    gates = [gate.strip() for gate in at.value.split(",")] if at.value and type(at.value) is not Placeholder else []
    for index, gate in enumerate(gates):
        domain, _, path = gate.partition("/")
        if gate in gates[:index]:
            yield refusal("duplicate-entry", at, f"it lists the admission gate {gate} twice", "remove one of the two")
        elif dns_subdomain_fault(domain) or not re.fullmatch(_GATE_PATH, path) or len(gate) > LONGEST_LABEL:
            help = f"write each gate as in `example.com/review`, in at most {LONGEST_LABEL} characters"
            yield refusal("invalid-kueue-metadata", at, f"{gate!r} is no name for an admission gate", help)


def _group_refusals(pod: Pod, group: FieldRef | None) -> Iterator[Reason]:
    total = pod.at("metadata", "annotations", keys.GROUP_TOTAL)
    if group:
        yield from _name_refusals(group, "pod group name")
    if group and total.value is None:
        as_label = pod.at("metadata", "labels", keys.GROUP_TOTAL)
        why = f"it is in the pod group {group.value}, and no annotation gives the group's size"
        if as_label.value is None:
            yield refusal("invalid-pod-group", group, why, f"add the annotation {keys.GROUP_TOTAL}", total)
        else:
            reason = refusal("invalid-pod-group", as_label, why, "move this label to the annotations")
            yield reason._replace(fixes=(Fix("move", as_label.path, total.path),))
    elif total.value is not None and not group:
        why, name = "it gives a pod group's size, and names no group", pod.at("metadata", "labels", POD_GROUP_NAME)
        yield refusal("invalid-pod-group", total, why, f"add the label {POD_GROUP_NAME}", name)
    elif group and (keys.as_integer(total.value) or 0) < 1:
        why = f"its group's size, {total.value!r}, is no whole number above 0"
        yield refusal("invalid-pod-group", total, why, 'write the number of pods, such as "4"')
