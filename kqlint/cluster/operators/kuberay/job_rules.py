"""What KubeRay refuses in a RayJob or a RayService, apart from its cluster."""

import re
from itertools import pairwise

from kqlint.cluster.operators.kuberay.cluster_rules import DEFAULT_PORTS, check_never_restarts
from kqlint.cluster.operators.violations import RuleViolation, Violations, check_at_least, check_choice, conflict, since
from kqlint.kube.manifest import FieldRef
from kqlint.kube.operator_releases import OperatorRelease
from kqlint.kube.schema.bounds import has_format
from kqlint.kube.unknowns import is_unknown, unknown_among
from kqlint.model.jobs.job import entries, number_at
from kqlint.text.problems import Unreadable
from kqlint.text.read import read_documents

_DELETION_ORDER = ("DeleteWorkers", "DeleteCluster", "DeleteSelf")
_UPGRADES = ("None", "NewCluster", "NewClusterWithIncrementalUpgrade")


def check_ray_job(spec: FieldRef, release: OperatorRelease) -> Violations:
    shutdown, ttl = spec.at("shutdownAfterJobFinishes"), spec.at("ttlSecondsAfterFinished")
    mode, retries = spec.at("submissionMode"), spec.at("backoffLimit")
    yield from check_at_least(0, ttl, retries)
    yield from check_at_least(1, spec.at("activeDeadlineSeconds"), spec.at("preRunningDeadlineSeconds"))
    for at in (spec.at("suspend"), ttl):
        if at.value and number_at(at) > 0 and not shutdown.value:
            why = f"{at.path[-1]} needs shutdownAfterJobFinishes"
            yield conflict(at, why, shutdown, "set shutdownAfterJobFinishes: true")
    if spec.at("clusterSelector").value:
        yield from _check_cluster_selector(spec, release)
    elif spec.at("rayClusterSpec").value is None:
        why, help = "it has no cluster to run on", "add rayClusterSpec or clusterSelector"
        unknown = unknown_among(spec.at("clusterSelector"))
        yield RuleViolation("missing-field", spec.at("rayClusterSpec"), why, help, unknown)
    elif mode.value in (None, "K8sJobMode", "HTTPMode"):
        yield from _check_head_port(spec.at("rayClusterSpec"), "dashboard", "will never be submitted to its cluster")
    if mode.value == "InteractiveMode" and number_at(retries, 0) > 0:
        yield conflict(retries, "a job in InteractiveMode cannot be retried", mode)
    if mode.value == "SidecarMode":
        for at in (spec.at("submitterPodTemplate"), spec.at("submitterConfig")):
            if at.value is not None:
                yield conflict(at, "in SidecarMode there is no submitter pod to set up", mode)
        yield from check_never_restarts(spec.at("rayClusterSpec", "headGroupSpec"), "SidecarMode", mode)
    yield from _check_runtime_env(spec.at("runtimeEnvYAML"))
    if spec.at("deletionStrategy").value is not None:
        yield from _check_deletion(spec)


def _check_cluster_selector(spec: FieldRef, release: OperatorRelease) -> Violations:
    selector, mode, retries = spec.at("clusterSelector"), spec.at("submissionMode"), spec.at("backoffLimit")
    name = selector.at("ray.io/cluster")
    if not name.value:
        yield RuleViolation("missing-field", name, "its clusterSelector names no cluster", "set ray.io/cluster there")
    if spec.at("suspend").value:
        yield conflict(spec.at("suspend"), "a job on an existing cluster cannot be suspended", selector)
    if mode.value == "SidecarMode":
        yield conflict(mode, "a job on an existing cluster cannot add a sidecar to its head", selector)
    if number_at(retries, 0) > 0:
        yield from since((1, 6), release, [conflict(retries, "a job on an existing cluster is not retried", selector)])


def _check_head_port(cluster: FieldRef, name: str, effect: str) -> Violations:
    """KubeRay finds a port of the head by its name, and adds the usual ones only if the container lists none."""
    head = cluster.at("headGroupSpec")
    ports, service_ports = (
        head.at("template", "spec", "containers", 0, "ports"),
        head.at("headService", "spec", "ports"),
    )
    names = [port.at("name") for port in (*entries(ports), *entries(service_ports))]
    written = [each.value or "" for each in names]
    if not ports.value or name in written or (name == "serve" and any(each.startswith("serve-") for each in written)):
        return
    why = f"its head lists ports, so KubeRay adds none, and none is named {name}"
    help = f"add the port {{name: {name}, containerPort: {DEFAULT_PORTS[name]}}}"
    yield RuleViolation("missing-field", ports, why, help, unknown_among(service_ports, *names), effect)


def _check_runtime_env(at: FieldRef) -> Violations:
    for document in read_documents(at.value or "")[:1]:
        if isinstance(document, Unreadable):
            yield RuleViolation("invalid-value", at, f"runtimeEnvYAML is no YAML: {document.cause}", document.help)
        elif not isinstance(document.data, dict):
            help = "write it as a mapping, such as `pip: [torch]`"
            yield RuleViolation("invalid-value", at, "runtimeEnvYAML is no mapping", help)


def _check_deletion(spec: FieldRef) -> Violations:
    strategy, shutdown = spec.at("deletionStrategy"), spec.at("shutdownAfterJobFinishes")
    selector, autoscaling = spec.at("clusterSelector"), spec.at("rayClusterSpec", "enableInTreeAutoscaling")
    rules = list(entries(strategy.at("deletionRules")))
    if rules and shutdown.value:
        why = "it has both deletionRules and shutdownAfterJobFinishes"
        yield conflict(strategy.at("deletionRules"), why, shutdown, "keep one; a queued job needs the shutdown")
    for policy in (each.at("policy") for each in rules or (strategy.at("onSuccess"), strategy.at("onFailure"))):
        if policy.value is None:
            unknown = unknown_among(strategy.at("deletionRules"))
            yield RuleViolation("missing-field", policy, f"{policy.path[-2]} has no policy", "set policy", unknown)
        elif selector.value and policy.value in ("DeleteCluster", "DeleteWorkers"):
            why = f"a job on an existing cluster cannot have the policy {policy.value}"
            yield conflict(policy, why, selector, "use DeleteSelf or DeleteNone")
        elif autoscaling.value and policy.value == "DeleteWorkers":
            yield conflict(policy, "DeleteWorkers does not work with the autoscaler", autoscaling, "use DeleteCluster")
        elif shutdown.value and policy.value == "DeleteNone" and not rules:
            yield conflict(policy, "DeleteNone contradicts shutdownAfterJobFinishes", shutdown, "use DeleteCluster")
    yield from _check_deletion_order(rules)


def _check_deletion_order(rules: list[FieldRef]) -> Violations:
    by_condition: dict[tuple[str | None, str | None], dict[str, FieldRef]] = {}
    for rule in rules:
        condition, policy = rule.at("condition"), rule.at("policy")
        status = (condition.at("jobStatus").value, condition.at("jobDeploymentStatus").value)
        delays = by_condition.setdefault(status, {})
        if policy.value in delays:
            why = f"it has two {policy.value} rules for one condition"
            yield RuleViolation("duplicate-entry", policy, why, "remove one of the two", (condition,))
        delays[policy.value] = condition.at("ttlSeconds")
    for delays in by_condition.values():
        for earlier, later in pairwise(policy for policy in _DELETION_ORDER if policy in delays):
            first, second = number_at(delays[earlier], 0), number_at(delays[later], 0)
            if second < first:
                why = f"{later} comes after {second} seconds, before {earlier} at {first}"
                yield conflict(delays[later], why, delays[earlier], f"make it at least {first}")


def check_ray_service(spec: FieldRef) -> Violations:
    name = spec.at("rayClusterConfig", "headGroupSpec", "headService", "metadata", "name")
    if name.value:
        yield RuleViolation("invalid-value", name, "KubeRay names the head's Service itself", "remove the name")
    cluster = spec.at("rayClusterConfig")
    unreached = list(_check_head_port(cluster, "dashboard", "will never get its Serve applications"))
    if spec.at("serveService").value is None and not is_unknown(spec.at("serveService")):
        unreached += _check_head_port(cluster, "serve", "will get no Service for Ray Serve")
    yield from (each._replace(stops=False) for each in unreached)  # Its pods run all the same.
    yield from check_choice(spec.at("upgradeStrategy", "type"), _UPGRADES)
    yield from check_at_least(0, spec.at("rayClusterDeletionDelaySeconds"))
    timeout = spec.manifest.at("metadata", "annotations", "ray.io/initializing-timeout")
    if timeout.value and not _is_positive_duration(timeout.value):
        why = f"the timeout {timeout.value!r} is no length of time above 0"
        yield RuleViolation("invalid-value", timeout, why, "write it like 90s, 5m or 1h30m")


def _is_positive_duration(text: str) -> bool:
    is_readable = has_format(text, "duration") or re.fullmatch(r"\+?[0-9]+", text)
    return bool(is_readable and re.search("[1-9]", text)) and not text.startswith("-")
