"""Edits that the API server refuses to an object that exists already."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.verdict import Verdict
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.target import Target
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_ANY = "*"


def _paths(written: str) -> tuple[KeyPath, ...]:
    return tuple(tuple(path.split(".")) for path in written.split())


_IMMUTABLE = {
    "ClusterQueue": _paths("spec.concurrentAdmissionPolicy"),
    "DaemonSet": _paths("spec.selector"),
    "Deployment": _paths("spec.selector"),
    "Job": _paths(
        "spec.template spec.selector spec.completions spec.completionMode spec.podFailurePolicy spec.successPolicy "
        "spec.backoffLimitPerIndex spec.managedBy"
    ),
    "JobSet": _paths("spec.replicatedJobs spec.managedBy"),
    "PersistentVolumeClaim": _paths("spec.accessModes spec.volumeMode spec.selector"),
    "Pod": _paths("spec"),
    "PriorityClass": _paths("value preemptionPolicy"),
    "ReplicaSet": _paths("spec.selector"),
    "ResourceClaim": _paths("spec"),
    "ResourceClaimTemplate": _paths("spec"),
    "ResourceQuota": _paths("spec.scopes"),
    "RuntimeClass": _paths("handler"),
    "Secret": _paths("type"),
    "StatefulSet": _paths("spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy"),
}
# These may be added, but not changed.
_IMMUTABLE_ONCE_SET = {
    "AdmissionCheck": _paths("spec.controllerName"),
    "JobSet": _paths("spec.network spec.successPolicy spec.failurePolicy spec.startupPolicy spec.volumeClaimPolicies"),
    "LocalQueue": _paths("spec.clusterQueue"),
    "PersistentVolumeClaim": _paths("spec.storageClassName"),
    "Topology": _paths("spec.levels"),
    "TrainJob": _paths("spec.runtimeRef spec.managedBy spec.trainer spec.initializer spec.activeDeadlineSeconds"),
}
_IMMUTABLE_WITH_TOPOLOGY = _paths("spec.topologyName spec.nodeLabels spec.tolerations")
_IMMUTABLE_WHEN_MARKED = _paths("data binaryData stringData immutable")

_MUTABLE_IN_POD = _paths(
    "spec.containers.*.image spec.initContainers.*.image spec.activeDeadlineSeconds spec.tolerations "
    "spec.schedulingGates"
)
_PLACEMENT = _paths("metadata.labels metadata.annotations spec.nodeSelector spec.tolerations spec.schedulingGates")
_NODE_AFFINITY = _paths("spec.affinity.nodeAffinity")
_RESOURCES = _paths("spec.containers.*.resources spec.initContainers.*.resources")
_RESOURCES_MUTABLE_SINCE = (1, 36)
_QUEUE_LABEL = ("metadata", "labels", QUEUE_NAME)
_ZERO_IS_ABSENT = frozenset(
    {"hostNetwork", "hostPID", "hostIPC", "hostPort", "stdin", "stdinOnce", "tty", "readOnly", "initialDelaySeconds"}
)
_AMOUNTS = frozenset({"requests", "limits", "overhead", "sizeLimit", "divisor"})

# With one of these, the tool that deploys an object replaces it.
_REPLACED: dict[str, Callable[[str], bool]] = {
    "helm.sh/hook": bool,
    "argocd.argoproj.io/hook": bool,
    "argocd.argoproj.io/sync-options": lambda options: "Force=true" in options,
    "kustomize.toolkit.fluxcd.io/force": lambda force: force.lower() == "enabled",
}


class RefusedEdit(NamedTuple):
    """`at` is the first difference in the immutable `field`. With a `proviso`, it is refused only for a time."""

    field: KeyPath
    at: FieldRef
    proviso: str = ""


def refused_edits(before: Verdict, after: Verdict, target: Target) -> Iterator[RefusedEdit]:
    old, new = before.manifest, after.manifest
    if "rejected" in (before.outcome, after.outcome) or old.data == new.data or _is_replaced(old, new):
        return
    was, now = as_stored(old.data), as_stored(new.data)
    is_waiting = before.outcome == "unadmittable"
    mutable = _mutable_fields(new, is_waiting, target)
    proviso = "until its time to live is up" if "ttlSecondsAfterFinished" in old.spec else ""
    for field in _immutable_fields(old, new):
        for path in _differences(dig(was, *field), dig(now, *field), field):
            if not any(_starts_with(path, each) for each in mutable) and _is_written(path, old, new):
                yield RefusedEdit(field, new.at(*path), proviso)
                break
    if before.queued and not is_waiting and old.known_kind not in ("CronJob", "Workload"):
        for path in _differences(dig(was, *_QUEUE_LABEL), dig(now, *_QUEUE_LABEL), _QUEUE_LABEL):
            if QUEUE_NAME in old.labels and not new.spec.get("suspend"):
                yield RefusedEdit(path, new.at(*path), "once it has started")


def _is_replaced(old: Manifest, new: Manifest) -> bool:
    if not (old.metadata.get("name") and new.metadata.get("name")) or Placeholder in map(type, (new.name, old.name)):
        return True
    marks = new.labels | new.annotations
    return any(replaces(str(marks[key])) for key, replaces in _REPLACED.items() if key in marks)


def _immutable_fields(old: Manifest, new: Manifest) -> Iterator[KeyPath]:
    yield from _IMMUTABLE.get(new.known_kind, ())
    for field in _IMMUTABLE_ONCE_SET.get(new.known_kind, ()):
        if old.at(*field).value is not None and new.at(*field).value is not None:
            yield field
    if new.known_kind == "ResourceFlavor" and "topologyName" in old.spec:
        yield from _IMMUTABLE_WITH_TOPOLOGY
    if new.known_kind in ("ConfigMap", "Secret") and old.data.get("immutable"):
        yield from _IMMUTABLE_WHEN_MARKED


def _mutable_fields(new: Manifest, is_waiting: bool, target: Target) -> list[KeyPath]:
    """The exceptions within the immutable fields. A job that Kueue never admitted is suspended, and has more."""
    mutable: list[KeyPath] = []
    if new.known_kind == "Pod":
        mutable += _MUTABLE_IN_POD + (_paths("spec.nodeSelector") + _NODE_AFFINITY if is_waiting else ())
    if new.known_kind == "Job" and _is_elastic(new.spec):
        mutable.append(("spec", "completions"))
    if new.known_kind == "Job" and is_waiting:
        resources = _RESOURCES if target.kubernetes >= _RESOURCES_MUTABLE_SINCE else ()
        mutable += (("spec", "template", *path) for path in _PLACEMENT + _NODE_AFFINITY + resources)
    if new.known_kind == "JobSet" and is_waiting:
        mutable += (("spec", "replicatedJobs", _ANY, "template", "spec", "template", *path) for path in _PLACEMENT)
    return mutable


def _is_elastic(job: Fields) -> bool:
    return job.get("completionMode") == "Indexed" and job.get("completions") == job.get("parallelism")


def _starts_with(path: KeyPath, start: KeyPath) -> bool:
    return len(path) >= len(start) and all(wanted in (step, _ANY) for step, wanted in zip(path, start, strict=False))


def _is_written(path: KeyPath, old: Manifest, new: Manifest) -> bool:
    """A default that neither version spells out stays as it was stored, and what a template fills in is unknown."""
    was, now = old.at(*path).value, new.at(*path).value
    is_default = was is None or (path == ("spec", "completions") and was == old.spec.get("parallelism") == 1)
    return not (is_default and now is None) and not any(
        _starts_with(path, unknown) for unknown in old.unknown_paths + new.unknown_paths
    )


def _is_blank(value: Any, path: KeyPath) -> bool:
    return not value and (not isinstance(value, int) or path[-1] in _ZERO_IS_ABSENT)


def _differences(old: Any, new: Any, path: KeyPath) -> Iterator[KeyPath]:
    """As the server compares: by value, so that `1Gi` is `1024Mi`, and an empty field is an absent one."""
    if old == new or (_is_blank(old, path) and _is_blank(new, path)) or Placeholder in (type(old), type(new)):
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        for key in {**(new or {}), **(old or {})}:
            yield from _differences(dig(old, key), dig(new, key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, (*path, index))
    elif _AMOUNTS.isdisjoint(path[-2:]) or not _is_same_amount(old, new):
        yield path


def _is_same_amount(*written: Any) -> bool:
    amounts = {parse_quantity(each) if isinstance(each, str | int | float) else None for each in written}
    return len(amounts) == 1 and None not in amounts
