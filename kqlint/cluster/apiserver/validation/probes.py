"""Ports, probes and lifecycle hooks."""

import re
from collections.abc import Iterable

from kqlint.cluster.apiserver.validation.checks import (
    NOT_NEGATIVE,
    Check,
    Rule,
    between,
    each,
    entries,
    exactly_one,
    one_of,
    shape,
    spelled,
)
from kqlint.kube.names import dns_label_fault
from kqlint.text.values import Fields, KeyPath, Placeholder

_LONGEST_PORT_NAME = 15
_DEFAULT_GRACE_SECONDS = 30
_ZERO_SLEEP_SINCE = (1, 33)
_PORT_NUMBER = between(1, 65535)


def _port_name_fault(name: str) -> str | None:
    if len(name) > _LONGEST_PORT_NAME:
        return f"has {len(name)} characters, and may have at most {_LONGEST_PORT_NAME}"
    if fault := dns_label_fault(name):
        return fault
    if "--" in name:
        return "has two '-' in a row"
    return None if any(map(str.isalpha, name)) else "has no letter"


_PORT_NAME = spelled(_port_name_fault, "use a short lower-case name, such as metrics", "invalid-name")


def _check_port(port: int | str, path: KeyPath, check: Check) -> None:
    if type(port) is str and port.isdigit():
        check.invalid(path, port, "is in quotes, so it is taken as the name of a port", "remove the quotes")
    else:
        (_PORT_NAME if isinstance(port, str) else _PORT_NUMBER)(port, path, check)


def check_host_ports(sharing: Iterable[tuple[KeyPath, Fields]], check: Check, on_host_network: bool = False) -> None:
    """Containers that run side by side cannot take the same port of the node."""
    taken = []
    for container_path, container in sharing:
        for path, port in entries(container, "ports", container_path):
            field = "containerPort" if on_host_network and not port.get("hostPort") else "hostPort"
            if port.get(field) and Placeholder not in map(type, port.values()):
                address = f"{port.get('hostIP', '')}:{port[field]}/{port.get('protocol') or 'TCP'}"
                taken.append(((*path, field), address.lstrip(":")))
    check.distinct(taken, "the host port")


def _check_sleep(sleep: Fields, path: KeyPath, check: Check) -> None:
    seconds, least = sleep.get("seconds", 0), 0 if check.version >= _ZERO_SLEEP_SINCE else 1
    grace = check.spec.get("terminationGracePeriodSeconds", _DEFAULT_GRACE_SECONDS)
    if not least <= seconds <= (grace if grace >= 0 else 1):
        fault = f"must be from {least} to the pod's grace period of {grace}"
        help = "sleep for less, or raise terminationGracePeriodSeconds"
        check.invalid((*path, "seconds"), seconds, fault, help, check.at("spec", "terminationGracePeriodSeconds"))


_HEADER_NAME = spelled(
    lambda name: None if re.fullmatch(r"[-A-Za-z0-9]+", name) else "may have only letters, digits and '-'",
    "write a header name such as X-Probe",
)
_EXEC = shape(required="command")
_TCP = shape(required="port", port=_check_port)
_HTTP = shape(
    required="port",
    port=_check_port,
    scheme=one_of("HTTP HTTPS"),
    httpHeaders=each(shape(required="name", name=_HEADER_NAME)),
)
_HOOK = shape(
    exactly_one("exec httpGet tcpSocket sleep"), exec=_EXEC, httpGet=_HTTP, tcpSocket=_TCP, sleep=_check_sleep
)


def _probe(success_threshold: Rule, grace_period: Rule) -> Rule:
    return shape(
        exactly_one("exec httpGet tcpSocket grpc"),
        exec=_EXEC,
        httpGet=_HTTP,
        tcpSocket=_TCP,
        grpc=_TCP,
        initialDelaySeconds=NOT_NEGATIVE,
        timeoutSeconds=NOT_NEGATIVE,
        periodSeconds=NOT_NEGATIVE,
        failureThreshold=NOT_NEGATIVE,
        successThreshold=success_threshold,
        terminationGracePeriodSeconds=grace_period,
    )


def _check_single_success(threshold: int, path: KeyPath, check: Check) -> None:
    if threshold not in (0, 1):
        check.invalid(path, threshold, "must be 1 in all but a readiness probe", "remove successThreshold")


PORTS = each(
    shape(
        required="containerPort",
        name=_PORT_NAME,
        containerPort=_PORT_NUMBER,
        hostPort=between(0, 65535),
        protocol=one_of("TCP UDP SCTP"),
    ),
    unique="name",
)
RESTARTING_PROBE = _probe(_check_single_success, between(1))
READINESS_PROBE = _probe(NOT_NEGATIVE, lambda _, path, check: check.forbid(path, "in a readiness probe"))
LIFECYCLE = shape(postStart=_HOOK, preStop=_HOOK)
