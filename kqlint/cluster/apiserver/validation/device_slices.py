"""What the API server requires of a ResourceSlice."""

import re

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    LABEL_KEY,
    LABEL_VALUE,
    NOT_NEGATIVE,
    OBJECT_NAME,
    Check,
    between,
    check_choice,
    each,
    entries,
    even_if_empty,
    exactly_one,
    shape,
    spelled,
)
from kqlint.cluster.apiserver.validation.scheduling import NODE_SELECTOR
from kqlint.kube.names import LONGEST_LABEL, dns_subdomain_fault
from kqlint.kube.quantity import parse_quantity
from kqlint.text.values import Fields, KeyPath, Placeholder

_NODE_FIELDS = ("nodeName", "nodeSelector", "allNodes")
_MOST_ATTRIBUTES = _LONGEST_ATTRIBUTE_NAME = 32
_LONGEST_ATTRIBUTE_VALUE = 64
_MOST_DEVICES, _MOST_DEVICES_WITH_TAINTS_OR_COUNTERS = 128, 64
_NUMBER = "(?:0|[1-9][0-9]*)"
_TAG = rf"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_SEMVER = rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_TAG}(?:\.{_TAG})*)?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"


def attribute_name_fault(name: str) -> str | None:
    domain, slash, rest = name.rpartition("/")
    if slash and (fault := _driver_fault(domain)):
        return f"has a domain that {fault}"
    if len(rest) > _LONGEST_ATTRIBUTE_NAME or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", rest):
        return f"must end in at most {_LONGEST_ATTRIBUTE_NAME} letters, digits and '_', the first no digit"
    return None


def check_effect(effect: str, path: KeyPath, check: Check) -> None:
    check_choice(effect, ("NoSchedule", "NoExecute", *(("None",) if check.version >= (1, 35) else ())), path, check)


def _driver_fault(name: str) -> str | None:
    return (
        f"has more than {LONGEST_LABEL} characters" if len(name) > LONGEST_LABEL else dns_subdomain_fault(name.lower())
    )


def _pool_name_fault(name: str) -> str | None:
    return next(filter(None, map(dns_subdomain_fault, name.split("/"))), None)


def _value_fault(text: str) -> str | None:
    return f"is longer than {_LONGEST_ATTRIBUTE_VALUE} bytes" if len(text) > _LONGEST_ATTRIBUTE_VALUE else None


def _version_fault(text: str) -> str | None:
    return _value_fault(text) or (None if re.fullmatch(_SEMVER, text) else "is no semantic version")


def _check_placement(spec: Fields, path: KeyPath, check: Check) -> None:
    per_device = spec.get("perDeviceNodeSelection")
    exactly_one("nodeName nodeSelector allNodes perDeviceNodeSelection")(spec, path, check)
    for device_path, device in _devices(spec, path):
        if per_device:
            exactly_one(" ".join(_NODE_FIELDS))(device, device_path, check)
        for field in () if per_device else device.keys() & _NODE_FIELDS:
            check.forbid((*device_path, field), "unless the slice has perDeviceNodeSelection")


def _check_size(spec: Fields, path: KeyPath, check: Check) -> None:
    devices = [device for _, device in _devices(spec, path)]
    is_advanced = check.version >= (1, 35) and any(
        each.get("taints") or each.get("consumesCounters") for each in devices
    )
    each(most=_MOST_DEVICES_WITH_TAINTS_OR_COUNTERS if is_advanced else _MOST_DEVICES)(
        devices, (*path, "devices"), check
    )
    if devices and spec.get("sharedCounters") and check.version >= (1, 35):
        check.forbid((*path, "sharedCounters"), "in a slice that has devices")


def _devices(spec: Fields, path: KeyPath) -> list[tuple[KeyPath, Fields]]:
    listed = entries(spec, "devices", path)
    return [((*at, "basic"), device["basic"]) if "basic" in device else (at, device) for at, device in listed]


def _check_true(value: bool, path: KeyPath, check: Check) -> None:
    if not value:
        check.invalid(path, value, "can only be true", "remove it")


def _check_one_term(selector: Fields, path: KeyPath, check: Check) -> None:
    if len(selector.get("nodeSelectorTerms") or ()) != 1:
        check.refuse(
            "invalid-value", path, "its nodeSelector must have exactly one term", "use one slice for each term"
        )


def _check_properties(device: Fields, path: KeyPath, check: Check) -> None:
    attributes, capacity = device.get("attributes") or {}, device.get("capacity") or {}
    if len(attributes) + len(capacity) > _MOST_ATTRIBUTES:
        why = f"a device has more than {_MOST_ATTRIBUTES} attributes and capacities"
        check.refuse("invalid-value", path, why, "remove some")
    for field, rule, values in (("attributes", _ATTRIBUTE, attributes), ("capacity", _check_policy, capacity)):
        for name, entry in values.items():
            _ATTRIBUTE_NAME(name, (*path, field, name), check)
            rule(entry, (*path, field, name), check)
    for name, entry in capacity.items():
        if "requestPolicy" in entry and not device.get("allowMultipleAllocations"):
            check.forbid((*path, "capacity", name, "requestPolicy"), "unless allowMultipleAllocations is true")


def _check_one_value(attribute: Fields, path: KeyPath, check: Check) -> None:
    if len(attribute) != 1:
        why = f"the attribute {path[-1]} must have exactly one value"
        check.refuse("invalid-value", path, why, "give it one of string, int, bool and version")


def _check_policy(capacity: Fields, path: KeyPath, check: Check) -> None:
    policy, path = capacity.get("requestPolicy") or {}, (*path, "requestPolicy")
    exactly_one("validValues validRange", optional=True)(policy, path, check)
    values, bounds = policy.get("validValues") or [], policy.get("validRange") or {}
    written = [capacity.get("value", 0), policy.get("default", 0), *values, *bounds.values()]
    if not (values or bounds) or Placeholder in map(type, written):
        return
    if "default" not in policy:
        check.require((*path, "default"), "validValues" if values else "validRange")
        return
    whole, default, *allowed = (parse_quantity(each) or 0 for each in written[: 2 + len(values)])
    least, most, step = (parse_quantity(bounds.get(name, "")) for name in ("min", "max", "step"))
    least = least or 0
    faults = {
        "has a default that is not among its validValues": values and default not in allowed,
        "has validValues that do not go up": allowed != sorted(set(allowed)),
        "allows more than the capacity": max(least + (step or 0), most or 0, *allowed) > whole,
        "has a default outside its validRange": default < least or (most is not None and default > most),
        "has a default or max between two steps": step and any((n - least) % step for n in (default, most or least)),
    }
    for fault in [fault for fault, holds in faults.items() if holds][:1]:
        check.refuse("invalid-value", path, f"the requestPolicy of {path[-2]} {fault}", "correct the amounts")


DRIVER = spelled(_driver_fault, "write a name such as gpu.example.com", "invalid-name")
POOL_NAME = spelled(_pool_name_fault, "use lower-case letters, digits, '-', '.' and '/'", "invalid-name")
TAINT = shape(required="key effect", key=LABEL_KEY, value=LABEL_VALUE, effect=check_effect)

_ATTRIBUTE_NAME = spelled(attribute_name_fault, "write a name such as model or gpu.example.com/model", "invalid-name")
_ATTRIBUTE = shape(
    _check_one_value,
    string=spelled(_value_fault, "shorten it"),
    version=even_if_empty(spelled(_version_fault, "write three numbers, as in 1.2.0")),
)
_NODES = shape(
    nodeName=even_if_empty(OBJECT_NAME), allNodes=_check_true, nodeSelector=shape(_check_one_term, NODE_SELECTOR)
)
_DEVICE = shape(_check_properties, _NODES, taints=each(TAINT, most=16), consumesCounters=each(unique="counterSet"))
SLICE = shape(
    _check_placement,
    _check_size,
    _NODES,
    required="driver",
    driver=DRIVER,
    perDeviceNodeSelection=_check_true,
    pool=shape(required="name", name=POOL_NAME, generation=NOT_NEGATIVE, resourceSliceCount=between(1)),
    devices=each(shape(_DEVICE, required="name", name=DNS_LABEL, basic=_DEVICE), unique="name"),
    sharedCounters=each(shape(name=DNS_LABEL), unique="name"),
)
