"""What the API server requires of DeviceClasses, claims, their templates and DeviceTaintRules."""

from collections.abc import Iterator
from typing import Any

from kqlint.cel.devices import selector_fault
from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    LABEL_KEY,
    LABEL_VALUE,
    OBJECT_NAME,
    Check,
    Rule,
    did_you_mean,
    each,
    entries,
    even_if_empty,
    exactly_one,
    may_be_among,
    one_of,
    shape,
    shared,
    since,
    spelled,
)
from kqlint.cluster.apiserver.validation.device_slices import (
    DRIVER,
    POOL_NAME,
    SLICE,
    TAINT,
    attribute_name_fault,
    check_effect,
)
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import check_annotations, check_labels
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.reasons import Reason
from kqlint.kube.requests import is_extended
from kqlint.kube.target import Target
from kqlint.text.values import Fields, KeyPath, Placeholder

_MOST_ENTRIES = 32


def check_device_object(manifest: Manifest, target: Target) -> Iterator[Reason]:
    check = Check(manifest, target.kubernetes)
    rule = _SPECS.get(manifest.known_kind)
    if rule and not manifest.api_version.endswith(("v1alpha1", "v1alpha2")):
        rule(manifest.spec, ("spec",), check)
    return iter(dict.fromkeys(check.reasons))


def _check_expression(text: str, path: KeyPath, check: Check) -> None:
    if type(text) is not Placeholder and (fault := selector_fault(text, check.version)):
        help = "write a CEL test on device.driver, device.attributes or device.capacity"
        check.refuse("device-selector-does-not-compile", path, f"its selector {fault}", help)


def _check_count(request: Fields, path: KeyPath, check: Check) -> None:
    count = request.get("count", 0)
    if count and request.get("allocationMode") == "All":
        check.forbid((*path, "count"), "when allocationMode is All", check.at(*path, "allocationMode"))
    elif count < 0:
        check.invalid((*path, "count"), count, "must be at least 1", "ask for one device or more")


def _check_toleration(toleration: Fields, path: KeyPath, check: Check) -> None:
    if toleration.get("operator") == "Exists" and toleration.get("value"):
        check.forbid((*path, "value"), "when the operator is Exists")


def _check_request(request: Fields, path: KeyPath, check: Check) -> None:
    """Before v1beta2, what is now under `exactly` stood in the request itself."""
    if not check.manifest.api_version.endswith(("v1beta1", "v1alpha3")):
        exactly_one("exactly firstAvailable")(request, path, check)
    elif not request.get("firstAvailable"):
        _CHOICE(request, path, check)
    else:
        for field in request.keys() - {"name", "firstAvailable"}:
            if request[field]:
                check.forbid((*path, field), "together with firstAvailable")


def _check_request_names(devices: Fields, path: KeyPath, check: Check) -> None:
    names = []
    for request in devices.get("requests") or ():
        name = request.get("name", "")
        later = [choice.get("name", "") for choice in request.get("firstAvailable") or ()]
        names += [name, *(choice if type(choice) is Placeholder else f"{name}/{choice}" for choice in later)]
    for field in ("constraints", "config"):
        for entry_path, entry in entries(devices, field, path):
            named = list(entries(entry, "requests", entry_path))
            check.distinct(named, "request")
            for name_path, name in named:
                if not may_be_among(name, names):
                    help = did_you_mean(name, names, "name one of the claim's requests")
                    check.invalid(name_path, name, "is not the name of a request", help)


def _check_constraint(constraint: Fields, path: KeyPath, check: Check) -> None:
    """With both attributes, the server reads only the first."""
    if "matchAttribute" not in constraint:
        exactly_one("matchAttribute distinctAttribute")(constraint, path, check)


def _check_parameters(parameters: Any, path: KeyPath, check: Check) -> None:
    if not isinstance(parameters, dict | Placeholder):
        check.invalid(path, parameters, "must be a mapping", "write the driver's settings as keys and values")


def _full_attribute_fault(name: str) -> str | None:
    return attribute_name_fault(name) or (None if "/" in name else "has no domain")


def _extended_name_fault(name: str) -> str | None:
    return qualified_name_fault(f"requests.{name}") if is_extended(name) else "needs a domain other than kubernetes.io"


_SELECTORS = each(
    shape(required="cel", cel=shape(required="expression", expression=_check_expression)), most=_MOST_ENTRIES
)
_CONFIG = each(
    shape(required="opaque", opaque=shape(required="driver parameters", driver=DRIVER, parameters=_check_parameters)),
    most=_MOST_ENTRIES,
)
_TOLERATION = shape(
    _check_toleration, key=LABEL_KEY, value=LABEL_VALUE, operator=one_of("Equal Exists"), effect=check_effect
)
_CHOICE = shape(
    _check_count,
    required="deviceClassName",
    deviceClassName=OBJECT_NAME,
    allocationMode=one_of("ExactCount All"),
    selectors=_SELECTORS,
    tolerations=each(_TOLERATION),
)
_REQUEST = shape(
    _check_request,
    required="name",
    name=DNS_LABEL,
    exactly=_CHOICE,
    firstAvailable=each(shape(_CHOICE, required="name", name=DNS_LABEL), unique="name", most=8),
)
_ATTRIBUTE = even_if_empty(spelled(_full_attribute_fault, "write the domain too, as in gpu.example.com/model"))
_CONSTRAINT = shape(_check_constraint, matchAttribute=_ATTRIBUTE, distinctAttribute=_ATTRIBUTE)
_CLAIM = shape(
    devices=shape(
        _check_request_names,
        requests=each(_REQUEST, unique="name", most=_MOST_ENTRIES),
        constraints=each(_CONSTRAINT, most=_MOST_ENTRIES),
        config=_CONFIG,
    )
)
_EXTENDED_NAME = since((1, 36), spelled(_extended_name_fault, "write a name such as example.com/gpu", "invalid-name"))
_SPECS: dict[str, Rule] = {
    "DeviceClass": shape(selectors=_SELECTORS, config=_CONFIG, extendedResourceName=_EXTENDED_NAME),
    "ResourceClaim": _CLAIM,
    "ResourceClaimTemplate": shape(
        metadata=shape(labels=shared(check_labels), annotations=shared(check_annotations)), spec=_CLAIM
    ),
    "ResourceSlice": SLICE,
    "DeviceTaintRule": shape(
        deviceSelector=shape(driver=DRIVER, pool=POOL_NAME, device=DNS_LABEL, selectors=_SELECTORS), taint=TAINT
    ),
}
