"""What controllers make of a workload, as policies see it: its pods, the objects in between, and Kueue's Workload."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from kqlint.cel.values import Unknown
from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.apiserver.validation.jobs import NAME_LABELS, UID_LABELS
from kqlint.kube.labels import JOB_INDEX
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap
from kqlint.kube.requests import stated
from kqlint.model.jobs.job import entries
from kqlint.model.workload import Workload
from kqlint.text.values import Fields, dig

SET_BY_CONTROLLER = Unknown(Gap("a policy reads a value that a controller chooses"))

_JOB = (*NAME_LABELS, *UID_LABELS)
_STATEFUL_SET = ("controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index")
_JOB_SET = tuple(
    f"jobset.sigs.k8s.io/{name}"
    for name in (
        "jobset-name",
        "replicatedjob-name",
        "replicatedjob-replicas",
        "job-index",
        "job-key",
        "restart-attempt",
    )
)
_LEADERS = tuple(f"leaderworkerset.sigs.k8s.io/{name}" for name in ("name", "group-index", "group-key", "worker-index"))
_OPERATORS = {
    "kubeflow.org": tuple(f"training.kubeflow.org/{name}" for name in ("job-name", "operator-name", "replica-index")),
    "ray.io": ("ray.io/cluster", "ray.io/group", "ray.io/node-type", "app.kubernetes.io/name"),
}


class _PodOwner(NamedTuple):
    """The kind that owns a workload's pods, and the labels that they get on the way."""

    api_version: str
    kind: str
    labels: tuple[str, ...]


_POD_OWNERS = {
    "CronJob": _PodOwner("batch/v1", "Job", _JOB),
    "DaemonSet": _PodOwner("apps/v1", "DaemonSet", ("controller-revision-hash", "pod-template-generation")),
    "Deployment": _PodOwner("apps/v1", "ReplicaSet", ("pod-template-hash",)),
    "Job": _PodOwner("batch/v1", "Job", _JOB),
    "JobSet": _PodOwner("batch/v1", "Job", _JOB + _JOB_SET),
    "LeaderWorkerSet": _PodOwner("apps/v1", "StatefulSet", _STATEFUL_SET + _LEADERS),
    "StatefulSet": _PodOwner("apps/v1", "StatefulSet", _STATEFUL_SET),
    "TrainJob": _PodOwner("batch/v1", "Job", _JOB + _JOB_SET),
}


class Source(Protocol):
    """Where an object's fields were written, as a FieldRef or a Pod knows."""

    def at(self, *path: str | int) -> FieldRef: ...


class OwnedObject(NamedTuple):
    body: Fields
    source: Source


class _WorkloadSource(NamedTuple):
    workload: Workload

    def at(self, *path: str | int) -> FieldRef:
        pod_sets, queue_at = self.workload.pod_sets, self.workload.queue_at
        match path:
            case ("spec", "podSets", int(index), "template", *rest) if index < len(pod_sets):
                return pod_sets[index].pod.at(*rest)
            case ("spec", "podSets", int(index), "count") if index < len(pod_sets):
                return next(iter(pod_sets[index].size_at), queue_at)
        return queue_at


def owned_by(owner: Manifest, metadata: Fields | None, name: str) -> Fields:
    """`metadata`, for an object that the owner's controller makes."""
    reference = {"apiVersion": owner.api_version, "kind": owner.kind, "name": owner.name, "controller": True}
    return (metadata or {}) | {"name": name, "ownerReferences": [reference]}


def pod_body(pod: Pod, made: bool) -> Fields:
    """`made` says that a controller makes the pod from a template."""
    metadata = _made_metadata(pod) if made else pod.metadata
    spec = {"serviceAccountName": "default"} | pod.spec
    body = as_stored({"apiVersion": "v1", "kind": "Pod", "spec": spec})
    return body | {"metadata": metadata, "status": {"phase": "Pending", "qosClass": _quality_of_service(pod)}}


def owned_objects(owner: Manifest) -> Iterator[OwnedObject]:
    """A Deployment's ReplicaSet and a JobSet's Jobs."""
    if owner.known_kind == "Deployment":
        stored = as_stored(owner.data)["spec"]
        spec = {field: stored[field] for field in ("replicas", "selector", "template") if field in stored}
        metadata = owned_by(owner, {"labels": dig(stored, "template", "metadata", "labels")}, f"{owner.name}-0")
        metadata = _with_unknown(metadata, "labels", _POD_OWNERS["Deployment"].labels)
        yield OwnedObject(
            {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata, "spec": spec}, owner.at()
        )
    for replicated in entries(owner.at("spec", "replicatedJobs")) if owner.known_kind == "JobSet" else ():
        template = replicated.at("template")
        metadata = owned_by(owner, template.at("metadata").value, f"{owner.name}-{replicated.at('name').value}-0")
        spec = {"completionMode": "Indexed", **(template.at("spec").value or {})}
        body = as_stored({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec})
        # The operator suspends and resumes its Jobs.
        body["spec"]["suspend"] = SET_BY_CONTROLLER
        yield OwnedObject(body | {"metadata": _with_unknown(metadata, "labels", _JOB_SET)}, template)


def kueue_workload(workload: Workload, priority: int | None, api_version: str) -> OwnedObject:
    owner = workload.manifest
    pod_sets = [
        {"name": each.name, "count": each.size, "template": {"metadata": each.pod.metadata, "spec": each.pod.spec}}
        | ({} if each.min_size is None else {"minCount": each.min_size})
        | ({"topologyRequest": SET_BY_CONTROLLER} if each.topology else {})
        for each in workload.pod_sets
    ]
    spec = {"active": True, "queueName": workload.queue, "podSets": pod_sets}
    spec["priority"] = SET_BY_CONTROLLER if priority is None else priority
    metadata = owned_by(owner, None, f"{owner.kind.lower()}-{owner.name}-0")
    metadata["labels"] = metadata["annotations"] = SET_BY_CONTROLLER
    body = {"apiVersion": api_version, "kind": "Workload", "metadata": metadata, "spec": spec}
    return OwnedObject(body, _WorkloadSource(workload))


def _made_metadata(pod: Pod) -> Fields:
    owner = pod.owner
    pod_owner = _POD_OWNERS.get(owner.known_kind) or _PodOwner(
        owner.api_version, owner.kind, _OPERATORS.get(owner.group, ())
    )
    metadata = _with_unknown(owned_by(owner, pod.metadata, f"{owner.name}-0"), "labels", pod_owner.labels)
    metadata["ownerReferences"][0] |= {"apiVersion": pod_owner.api_version, "kind": pod_owner.kind}
    if owner.known_kind in _POD_OWNERS:
        metadata["generateName"] = f"{owner.name}-" if pod_owner.kind == owner.kind else SET_BY_CONTROLLER
    if owner.known_kind == "Job":
        metadata["labels"] |= dict.fromkeys(NAME_LABELS, owner.name)
    if pod_owner.kind == "Job":
        metadata["finalizers"] = [*metadata.get("finalizers", ()), "batch.kubernetes.io/job-tracking"]
        mode = FieldRef(pod.written.manifest, pod.written.path[:-1]).at("completionMode").value
        if mode == "Indexed" or (mode is None and owner.known_kind in ("JobSet", "TrainJob")):
            metadata = _with_unknown(_with_unknown(metadata, "labels", (JOB_INDEX,)), "annotations", (JOB_INDEX,))
    return metadata


def _with_unknown(metadata: Fields, field: str, keys: tuple[str, ...]) -> Fields:
    added: dict[str, Any] = dict.fromkeys(keys, SET_BY_CONTROLLER)
    return metadata | {field: added | (metadata.get(field) or {})}


def _quality_of_service(pod: Pod) -> str:
    holders = [pod.spec] if pod.spec.get("resources") else [container for _, container in pod.containers()]
    pairs = [
        (stated(holder, "requests").get(resource, 0), stated(holder, "limits").get(resource, 0))
        for holder in holders
        for resource in ("cpu", "memory")
    ]
    if not any(map(any, pairs)):
        return "BestEffort"
    return "Guaranteed" if all(0 < request == limit for request, limit in pairs) else "Burstable"
