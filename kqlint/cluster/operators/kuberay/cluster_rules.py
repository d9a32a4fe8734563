"""What KubeRay refuses in the spec of a cluster, be it a RayCluster's own or that of a RayJob or RayService."""

import re

from kqlint.cluster.operators.children import check_service_ports
from kqlint.cluster.operators.kuberay.pods import METRICS_PORT
from kqlint.cluster.operators.violations import RuleViolation, Violations, check_at_least, check_choice, conflict, since
from kqlint.kube.manifest import FieldRef
from kqlint.kube.names import label_value_fault, qualified_name_fault
from kqlint.kube.operator_releases import OperatorRelease
from kqlint.kube.unknowns import unknown_among
from kqlint.model.jobs.job import entries, number_at

_AUTOSCALER_V2 = "RAY_enable_autoscaler_v2"
_RESOURCE_PARAMS = ("num-cpus", "num-gpus", "memory", "resources")
DEFAULT_PORTS = {"client": 10001, "dashboard": 8265, "gcs-server": 6379, "serve": 8000}
_SERVICE_TYPES = ("ClusterIP", "NodePort", "LoadBalancer")


def check_cluster(cluster: FieldRef, release: OperatorRelease) -> Violations:
    head, workers = cluster.at("headGroupSpec"), list(entries(cluster.at("workerGroupSpecs")))
    for group in (head, *workers):
        yield from _check_group(group, release)
    for group in workers:
        least, most = group.at("minReplicas"), group.at("maxReplicas")
        if release.version >= (1, 6):
            yield from check_at_least(0, least, most, group.at("idleTimeoutSeconds"))
        if release.version >= (1, 6) and 0 <= number_at(most, -1) < number_at(least, 0):
            why = f"minReplicas is {least.value}, above the maxReplicas of {most.value}"
            yield conflict(least, why, most, "lower minReplicas, or raise maxReplicas")
    yield from _check_fault_tolerance(cluster)
    yield from _check_autoscaler(cluster, workers, release)
    yield from _check_authentication(cluster)
    # No pod is made until the head has its Service.
    yield from check_service_ports(head.at("template", "spec", "containers", 0, "ports"), "metrics", METRICS_PORT)
    yield from _check_head_service(head)
    if head.at("serviceType").value:
        yield from check_choice(head.at("serviceType"), _SERVICE_TYPES)


def _check_head_service(head: FieldRef) -> Violations:
    """KubeRay adds the container's ports, or else its default ones, to those that headService lists."""
    ports = head.at("template", "spec", "containers", 0, "ports")
    own = {port.at("name").value or f"port {port.path[-1]}": port.at("containerPort").value for port in entries(ports)}
    added = {"metrics": METRICS_PORT} | (own or DEFAULT_PORTS)
    for port in entries(head.at("headService", "spec", "ports")):
        name, number = port.at("name"), port.at("port")
        is_tcp = port.at("protocol").value in (None, "TCP")
        if name.value in added or (is_tcp and number.value in added.values()):
            at = name if name.value in added else number
            why = f"its head's Service would have the port {at.value} twice, as KubeRay adds it too"
            yield RuleViolation("duplicate-entry", at, why, "remove this port from headService", unknown_among(ports))


def _check_group(group: FieldRef, release: OperatorRelease) -> Violations:
    containers, params = group.at("template", "spec", "containers"), group.at("rayStartParams")
    if not containers.value:
        yield RuleViolation("missing-field", containers, "one of its groups has no containers", "add Ray's container")
    for param in map(params.at, _RESOURCE_PARAMS) if group.at("resources").value else ():
        if param.value:
            yield conflict(param, "a group has Ray's resources both here and in `resources`", group.at("resources"))
    if params.at("labels").value is not None:
        why, help = "rayStartParams takes no labels", "move them to the group's `labels`"
        yield from since((1, 5), release, [RuleViolation("invalid-value", params.at("labels"), why, help)])
    for key, value in (group.at("labels").value or {}).items():
        if fault := qualified_name_fault(key) or label_value_fault(value):
            help = "write it as a Kubernetes label, such as `example.com/tier: gpu`"
            yield RuleViolation(
                "invalid-label", group.at("labels", key), f"the group label {key}={value} {fault}", help
            )


def _head_env(cluster: FieldRef, name: str) -> FieldRef | None:
    env = cluster.at("headGroupSpec", "template", "spec", "containers", 0, "env")
    return next((each for each in entries(env) if each.at("name").value == name), None)


def _check_fault_tolerance(cluster: FieldRef) -> Violations:
    options, params = cluster.at("gcsFaultToleranceOptions"), cluster.at("headGroupSpec", "rayStartParams")
    annotations = cluster.manifest.at("metadata", "annotations")
    enabled, address = annotations.at("ray.io/ft-enabled"), _head_env(cluster, "RAY_REDIS_ADDRESS")
    replaced = [
        (params.at("redis-username"), "redisUsername"),
        (_head_env(cluster, "REDIS_USERNAME"), "redisUsername"),
    ]
    if options.value is not None:
        replaced += [
            (params.at("redis-password"), "redisPassword"),
            (_head_env(cluster, "REDIS_PASSWORD"), "redisPassword"),
            (address, "redisAddress"),
            (annotations.at("ray.io/external-storage-namespace"), "externalStorageNamespace"),
        ]
        if enabled.value:
            yield conflict(enabled, "it has both this annotation and gcsFaultToleranceOptions", options)
    elif address and (enabled.value or "").lower() != "true":
        why = "RAY_REDIS_ADDRESS turns on fault tolerance in Ray, and KubeRay is not told of it"
        yield conflict(address, why, enabled, "move the address to gcsFaultToleranceOptions.redisAddress")
    for at, field in replaced:
        if at and at.value:
            why = f"KubeRay takes this setting only as gcsFaultToleranceOptions.{field}"
            yield RuleViolation("conflicting-fields", at, why, f"move it to gcsFaultToleranceOptions.{field}")


def _check_autoscaler(cluster: FieldRef, workers: list[FieldRef], release: OperatorRelease) -> Violations:
    autoscaling, version = cluster.at("enableInTreeAutoscaling"), cluster.at("autoscalerOptions", "version")
    switch = _head_env(cluster, _AUTOSCALER_V2)
    switched_on = switch is not None and switch.at("value").value in ("1", "true")
    yield from check_at_least(0, cluster.at("autoscalerOptions", "idleTimeoutSeconds"))
    for timeout in (group.at("idleTimeoutSeconds") for group in workers):
        if timeout.value is not None and version.value != "v2" and not switched_on:
            why = "only version 2 of the autoscaler reads a group's idleTimeoutSeconds"
            yield from since((1, 6), release, [conflict(timeout, why, version, "set autoscalerOptions.version: v2")])
    if not autoscaling.value:
        if switch and switched_on:
            why = f"it sets {_AUTOSCALER_V2}, and autoscaling is off"
            help = "set enableInTreeAutoscaling: true, or remove the variable"
            yield from since((1, 5), release, [conflict(switch, why, autoscaling, help)])
        return
    for suspend in (group.at("suspend") for group in workers):
        if suspend.value:
            yield conflict(suspend, "a group cannot be suspended while the autoscaler is on", autoscaling)
    if switch and version.value is not None:
        why = f"it chooses the autoscaler both with {_AUTOSCALER_V2} and in autoscalerOptions.version"
        yield conflict(switch, why, version, "remove the variable")
    for group in (cluster.at("headGroupSpec"), *workers) if version.value == "v2" else ():
        yield from check_never_restarts(group, "version 2 of the autoscaler", version)


def check_never_restarts(group: FieldRef, feature: str, feature_at: FieldRef) -> Violations:
    policy = group.at("template", "spec", "restartPolicy")
    if policy.value and policy.value != "Never":
        why = f"{feature} needs restartPolicy Never, and these pods have {policy.value}"
        yield RuleViolation("invalid-restart-policy", policy, why, "remove restartPolicy", (feature_at,))


def _check_authentication(cluster: FieldRef) -> Violations:
    options, version = cluster.at("authOptions"), cluster.at("rayVersion")
    mode, by_kubernetes = options.at("mode"), options.at("enableK8sTokenAuth")
    if by_kubernetes.value and cluster.manifest.kind != "RayCluster":
        why = f"a {cluster.manifest.kind} cannot authenticate with Kubernetes tokens"
        yield RuleViolation("invalid-value", by_kubernetes, why, "remove enableK8sTokenAuth")
    elif by_kubernetes.value and mode.value != "token":
        yield conflict(by_kubernetes, "enableK8sTokenAuth needs the mode `token`", mode, "set mode: token")
    elif by_kubernetes.value and options.at("secretName").value:
        yield conflict(options.at("secretName"), "with Kubernetes tokens there is no secret to name", by_kubernetes)
    if mode.value != "token":
        return
    least = (2, 55) if by_kubernetes.value else (2, 52)
    found = re.match(r"\s*v?([0-9]{1,9})\.([0-9]{1,9})", version.value or "")
    if found is None or (int(found[1]), int(found[2])) < least:
        why = f"token authentication needs Ray {least[0]}.{least[1]}, and rayVersion is {version.value or 'not set'}"
        yield conflict(version, why, mode, f"use Ray {least[0]}.{least[1]}.0 or later, and state it in rayVersion")
