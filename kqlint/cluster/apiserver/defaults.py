"""A built-in object with all of the API server's defaults. Only admission policies can see most of them."""

from collections.abc import Callable

from kqlint.cluster.apiserver.plugins.limit_ranges import default_sources
from kqlint.cluster.apiserver.plugins.pod_defaults import defaulted_spec
from kqlint.cluster.apiserver.validation.jobs import NAME_LABELS, UID_LABELS, with_job_defaults
from kqlint.kube.kinds import known_kind
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.text.values import Fields, Placeholder, copied, dig

_SOME_UID = "00000000-0000-0000-0000-000000000000"
_FILE_MODE = 0o644


def as_stored(body: Fields) -> Fields:
    """A copy of an object that has passed the schema walk. A kind with no defaults here is returned as it is."""
    kind = known_kind(body.get("apiVersion", "").rpartition("/")[0], body.get("kind", ""))
    if kind not in _DEFAULTERS:
        return body
    stored: Fields = copied(body)
    _DEFAULTERS[kind](stored)
    return stored


def _fill(fields: Fields, **defaults: object) -> Fields:
    for name, value in defaults.items():
        if fields.get(name, "") == "":
            fields[name] = value
    return fields


def _part(fields: Fields, *path: str) -> Fields:
    for name in path:
        fields = fields.setdefault(name, {})
    return fields


def _pull_policy(image: str) -> str:
    if type(image) is Placeholder:
        return image
    name, digest, _ = image.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return "Always" if image and (tag == "latest" or not (tag or digest)) else "IfNotPresent"


def _container(container: Fields) -> None:
    _fill(
        container,
        imagePullPolicy=_pull_policy(container.get("image", "")),
        resources={},
        terminationMessagePath="/dev/termination-log",
        terminationMessagePolicy="File",
    )
    for port in container.get("ports") or ():
        _fill(port, protocol="TCP")
    _downward_api([variable.get("valueFrom") or {} for variable in container.get("env") or ()])
    probes = [container[name] for name in ("livenessProbe", "readinessProbe", "startupProbe") if name in container]
    for probe in probes:
        counts = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
        probe |= {name: probe.get(name) or count for name, count in counts.items()}
        if "grpc" in probe:
            _fill(probe["grpc"], service="")
    for handler in (*probes, *(container.get("lifecycle") or {}).values()):
        if isinstance(handler, dict) and "httpGet" in handler:
            _fill(handler["httpGet"], path="/", scheme="HTTP")


def _downward_api(sources: list[Fields]) -> None:
    for source in sources:
        if "fieldRef" in source:
            _fill(source["fieldRef"], apiVersion="v1")
        if "resourceFieldRef" in source:
            _fill(source["resourceFieldRef"], divisor="0")


def _volume(volume: Fields) -> None:
    if volume.keys() <= {"name"}:
        volume["emptyDir"] = {}
    for source in ("secret", "configMap", "downwardAPI", "projected"):
        if source in volume:
            _fill(volume[source], defaultMode=_FILE_MODE)
    if "hostPath" in volume:
        _fill(volume["hostPath"], type="")
    if "image" in volume:
        _fill(volume["image"], pullPolicy=_pull_policy(volume["image"].get("reference", "")))
    if "ephemeral" in volume:
        _claim(_part(volume, "ephemeral", "volumeClaimTemplate"))
    for source_fields in (volume, *(dig(volume, "projected", "sources") or ())):
        _downward_api(dig(source_fields, "downwardAPI", "items") or [])
        if "serviceAccountToken" in source_fields:
            _fill(source_fields["serviceAccountToken"], expirationSeconds=3600)


def _claim(claim: Fields) -> None:
    _fill(_part(claim, "spec"), volumeMode="Filesystem")


def _template(template: Fields) -> None:
    _part(template, "metadata")
    spec = _fill(
        _part(template, "spec"),
        dnsPolicy="ClusterFirst",
        restartPolicy="Always",
        schedulerName="default-scheduler",
        securityContext={},
        terminationGracePeriodSeconds=30,
    )
    if account := spec.get("serviceAccountName") or spec.get("serviceAccount"):
        spec["serviceAccountName"] = spec["serviceAccount"] = account
    for container in (*spec.get("containers", ()), *spec.get("initContainers", ())):
        _container(container)
    for volume in spec.get("volumes") or ():
        _volume(volume)


def _pod(pod: Fields) -> None:
    _template(pod)
    pod["spec"] = _fill(defaulted_spec(pod["spec"]), enableServiceLinks=True)


def _job(job: Fields) -> None:
    job |= with_job_defaults(job)
    spec = _fill(
        job["spec"],
        backoffLimit=2**31 - 1 if "backoffLimitPerIndex" in job["spec"] else 6,
        completionMode="NonIndexed",
        manualSelector=False,
        podReplacementPolicy="Failed" if "podFailurePolicy" in job["spec"] else "TerminatingOrFailed",
        suspend=False,
    )
    for rule in dig(spec, "podFailurePolicy", "rules") or ():
        for condition in rule.get("onPodConditions") or ():
            _fill(condition, status="True")
    _template(_part(spec, "template"))
    if not spec["manualSelector"]:
        name = job["metadata"].get("name") or f"{job['metadata'].get('generateName', '')}xxxxx"
        labels = dict.fromkeys(NAME_LABELS, name) | dict.fromkeys(UID_LABELS, _SOME_UID)
        _fill(_part(spec, "template", "metadata", "labels"), **labels)
        _part(spec, "selector", "matchLabels").setdefault(UID_LABELS[0], _SOME_UID)


def _cron_job(cron_job: Fields) -> None:
    spec = _part(cron_job, "spec")
    _fill(spec, concurrencyPolicy="Allow", suspend=False, successfulJobsHistoryLimit=3, failedJobsHistoryLimit=1)
    _part(spec, "jobTemplate", "metadata")
    _template(_part(spec, "jobTemplate", "spec", "template"))


def _controller(controller: Fields, **defaults: object) -> Fields:
    _template(_part(controller, "spec", "template"))
    return _fill(controller["spec"], **defaults)


def _rolling(strategy: Fields, **defaults: object) -> None:
    if _fill(strategy, type="RollingUpdate")["type"] == "RollingUpdate":
        _fill(_part(strategy, "rollingUpdate"), **defaults)


def _deployment(deployment: Fields) -> None:
    spec = _controller(deployment, replicas=1, revisionHistoryLimit=10, progressDeadlineSeconds=600)
    _rolling(_part(spec, "strategy"), maxSurge="25%", maxUnavailable="25%")


def _daemon_set(daemon_set: Fields) -> None:
    spec = _controller(daemon_set, revisionHistoryLimit=10)
    _rolling(_part(spec, "updateStrategy"), maxSurge=0, maxUnavailable=1)


def _stateful_set(stateful_set: Fields) -> None:
    spec = _controller(
        stateful_set, replicas=1, revisionHistoryLimit=10, podManagementPolicy="OrderedReady", serviceName=""
    )
    strategy = _part(spec, "updateStrategy")
    if not strategy.get("type") or "rollingUpdate" in strategy:
        _rolling(strategy, partition=0)
    _fill(_part(spec, "persistentVolumeClaimRetentionPolicy"), whenDeleted="Retain", whenScaled="Retain")
    for claim in spec.get("volumeClaimTemplates") or ():
        _claim(claim)


def _limit_range(limit_range: Fields) -> None:
    for item in dig(limit_range, "spec", "limits") or ():
        for field in ("default", "defaultRequest"):
            if sources := default_sources(item, field):
                item[field] = {resource: item[source][resource] for resource, source in sources.items()}


def _namespace(namespace: Fields) -> None:
    _part(namespace, "metadata", "labels")[NAMESPACE_NAME] = namespace["metadata"].get("name", "")


def _node(node: Fields) -> None:
    if capacity := dig(node, "status", "capacity"):
        _fill(node["status"], allocatable=dict(capacity))


_DEFAULTERS: dict[str, Callable[[Fields], object]] = {
    "CronJob": _cron_job,
    "DaemonSet": _daemon_set,
    "Deployment": _deployment,
    "Job": _job,
    "LimitRange": _limit_range,
    "Namespace": _namespace,
    "Node": _node,
    "PersistentVolumeClaim": _claim,
    "Pod": _pod,
    "PriorityClass": lambda priority: _fill(priority, value=0, preemptionPolicy="PreemptLowerPriority"),
    "ReplicaSet": lambda replica_set: _controller(replica_set, replicas=1),
    "Secret": lambda secret: _fill(secret, type="Opaque"),
    "StatefulSet": _stateful_set,
}
