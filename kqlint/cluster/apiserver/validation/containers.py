"""Containers, init containers and sidecars."""

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    Check,
    Rule,
    check_choice,
    each,
    entries,
    one_of,
    shape,
    since,
)
from kqlint.cluster.apiserver.validation.env import ENV, ENV_FROM
from kqlint.cluster.apiserver.validation.mounts import DEVICES, MOUNTS, check_claim_uses
from kqlint.cluster.apiserver.validation.probes import (
    LIFECYCLE,
    PORTS,
    READINESS_PROBE,
    RESTARTING_PROBE,
    check_host_ports,
)
from kqlint.cluster.apiserver.validation.resources import check_resources
from kqlint.cluster.apiserver.validation.security import CONTAINER_CONTEXT
from kqlint.cluster.apiserver.validation.volumes import PULL_POLICY
from kqlint.kube.selectors import may_equal
from kqlint.text.values import Fields, KeyPath, dig

RESTART_POLICY = one_of("Always OnFailure Never")
_RESTART_RULES_SINCE = (1, 35)
_RESTART_ALL_SINCE = (1, 36)
_ONLY_WHILE_RUNNING = ("lifecycle", "livenessProbe", "readinessProbe", "startupProbe")


def _check_resources_and_claims(resources: Fields, path: KeyPath, check: Check) -> None:
    check_resources(resources, path, check)
    if "claims" in resources:
        check_claim_uses(resources, path, check)


def _check_resize(policy: Fields, path: KeyPath, check: Check) -> None:
    if policy.get("restartPolicy") == "RestartContainer" and check.spec.get("restartPolicy") == "Never":
        check.forbid((*path, "restartPolicy"), "to RestartContainer when the pod's restartPolicy is Never")


def _check_restart_action(action: str, path: KeyPath, check: Check) -> None:
    choices = ("Restart", "RestartAllContainers") if check.version >= _RESTART_ALL_SINCE else ("Restart",)
    check_choice(action, choices, path, check)


_EXIT_CODES = shape(required="operator", operator=one_of("In NotIn"), values=each(most=255))
_RESTART_RULES = each(shape(required="action exitCodes", action=_check_restart_action, exitCodes=_EXIT_CODES), most=20)


def _check_restart_rules(rules: list[Fields], path: KeyPath, check: Check) -> None:
    _RESTART_RULES(rules, path, check)
    if rules and "restartPolicy" not in dig(check.spec, *path[1:-1]):
        check.require((*path[:-1], "restartPolicy"), "restartPolicyRules")


def _check_init_container(container: Fields, path: KeyPath, check: Check) -> None:
    policy = container.get("restartPolicy")
    if policy is not None and check.version < _RESTART_RULES_SINCE:
        check_choice(policy, ("Always",), (*path, "restartPolicy"), check)
    if "ports" in container:
        check_host_ports([(path, container)], check)
    if may_equal(policy, "Always"):
        return
    for field in _ONLY_WHILE_RUNNING:
        if field in container:
            why = f"init container {container.get('name')} runs once and ends, so it cannot have a {field}"
            help = f"remove {field}, or make it a sidecar with `restartPolicy: Always`"
            check.refuse("conflicting-fields", (*path, field), why, help)
    for resize_path, resize in entries(container, "resizePolicy", path):
        if resize.get("restartPolicy") == "RestartContainer" and check.version >= (1, 35):
            check.forbid((*resize_path, "restartPolicy"), "to RestartContainer in an init container")


_FIELDS: dict[str, Rule] = {
    "name": DNS_LABEL,
    "imagePullPolicy": PULL_POLICY,
    "terminationMessagePolicy": one_of("File FallbackToLogsOnError"),
    "resources": _check_resources_and_claims,
    "env": ENV,
    "envFrom": ENV_FROM,
    "ports": PORTS,
    "volumeMounts": MOUNTS,
    "volumeDevices": DEVICES,
    "securityContext": CONTAINER_CONTEXT,
    "lifecycle": LIFECYCLE,
    "livenessProbe": RESTARTING_PROBE,
    "startupProbe": RESTARTING_PROBE,
    "readinessProbe": READINESS_PROBE,
    "restartPolicy": since(_RESTART_RULES_SINCE, RESTART_POLICY),
    "restartPolicyRules": since(_RESTART_RULES_SINCE, _check_restart_rules),
    "resizePolicy": each(
        shape(
            _check_resize,
            required="resourceName restartPolicy",
            resourceName=one_of("cpu memory"),
            restartPolicy=one_of("NotRequired RestartContainer"),
        ),
        unique="resourceName",
    ),
}

CONTAINERS = each(shape(required="name image", **_FIELDS))
INIT_CONTAINERS = each(shape(_check_init_container, required="name image", **_FIELDS))
