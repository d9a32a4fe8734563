"""Environment variables, and the downward API's fields that a container may read."""

import re

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    LABEL_KEY,
    OBJECT_NAME,
    Check,
    Rule,
    check_choice,
    each,
    exactly_one,
    may_be_among,
    one_of,
    shape,
    since,
)
from kqlint.cluster.apiserver.validation.formats import DATA_KEY, NO_BACKSTEPS
from kqlint.cluster.apiserver.validation.resources import PLAIN_RESOURCES
from kqlint.kube.quantity import parse_quantity
from kqlint.text.values import Fields, KeyPath, Placeholder

_ANY_NAME_SINCE = (1, 32)
_FILES_SINCE = (1, 35)
_IDENTITY = "metadata.name metadata.namespace metadata.uid"
_READABLE = [f"{side}.{resource}" for side in ("limits", "requests") for resource in PLAIN_RESOURCES]
_BYTE_DIVISORS = ("1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")


def _check_name(name: str, path: KeyPath, check: Check) -> None:
    if type(name) is Placeholder or (name.isascii() and name.isidentifier()):
        return
    if "=" in name or not (name.isascii() and name.isprintable()):
        check.invalid(path, name, "may have only printable ASCII, and no '='", "put the value in `value`")
    elif check.version < _ANY_NAME_SINCE and not re.fullmatch(r"(?!\.\.|\.$)[-._a-zA-Z][-._a-zA-Z0-9]*", name):
        check.invalid(path, name, "needs Kubernetes 1.32", "use letters, digits, '_', '-' and '.', with no digit first")


def _field_selector(plain_paths: str) -> Rule:
    choices = plain_paths.split()

    def check_field_path(text: str, path: KeyPath, check: Check) -> None:
        if found := re.fullmatch(r"metadata\.(labels|annotations)\['(.*)'\]", text):
            if type(text) is not Placeholder:
                LABEL_KEY(found[2] if found[1] == "labels" else found[2].lower(), path, check)
        elif text != "spec.host" or "spec.nodeName" not in choices:
            check_choice(text, choices, path, check)

    return shape(required="fieldPath", apiVersion=one_of("v1"), fieldPath=check_field_path)


def _check_readable(selector: Fields, path: KeyPath, check: Check) -> None:
    resource, divisor = selector.get("resource"), parse_quantity(selector.get("divisor", 0))
    if not resource or type(resource) is Placeholder:
        return
    if not resource.startswith(("limits.hugepages-", "requests.hugepages-")):
        check_choice(resource, _READABLE, (*path, "resource"), check)
    allowed = ("1m", "1") if resource.endswith(".cpu") else _BYTE_DIVISORS
    if divisor and divisor not in map(parse_quantity, allowed):
        check_choice(str(selector["divisor"]), allowed, (*path, "divisor"), check)


def _check_file_volume(name: str, path: KeyPath, check: Check) -> None:
    DNS_LABEL(name, path, check)
    volumes = check.spec.get("volumes") or ()
    if not may_be_among(name, (each.get("name", "") for each in volumes if each.keys() <= {"name", "emptyDir"})):
        why = f"it reads a variable from volume {name!r}, and has no emptyDir volume of that name"
        check.refuse("volume-not-declared", path, why, "name an emptyDir volume", check.at("spec", "volumes"))


def _check_source_name(name: str, path: KeyPath, check: Check) -> None:
    """Here alone, a name may end in '-'."""
    OBJECT_NAME(f"{name[:-1]}a" if name.endswith("-") and type(name) is str else name, path, check)


_KEY_REFERENCE = shape(required="name key", name=OBJECT_NAME, key=DATA_KEY)
_FILE_REFERENCE = shape(
    required="key volumeName path", key=_check_name, volumeName=_check_file_volume, path=NO_BACKSTEPS
)
_VALUE_FROM = shape(
    exactly_one("fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef"),
    fieldRef=_field_selector(
        f"{_IDENTITY} spec.nodeName spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs"
    ),
    resourceFieldRef=shape(_check_readable, required="resource"),
    configMapKeyRef=_KEY_REFERENCE,
    secretKeyRef=_KEY_REFERENCE,
    fileKeyRef=since(_FILES_SINCE, _FILE_REFERENCE),
)


def _check_variable(variable: Fields, path: KeyPath, check: Check) -> None:
    if variable.get("value") and "valueFrom" in variable:
        check.forbid((*path, "valueFrom"), "together with value", check.at(*path, "value"))


_WHOLE_OBJECT = shape(required="name", name=_check_source_name)

_VARIABLE = shape(_check_variable, required="name", name=_check_name, valueFrom=_VALUE_FROM)


def is_plain_variable(variable: Fields) -> bool:
    """True for a literal value under a simple name, which is valid. False means that the full check must run."""
    name = variable.get("name", "")
    return "valueFrom" not in variable and name.isascii() and name.isidentifier()


def _check_variables(variables: list[Fields], path: KeyPath, check: Check) -> None:
    """There may be hundreds, so the plain ones are skipped."""
    for index, variable in enumerate(variables):
        if not is_plain_variable(variable):
            _VARIABLE(variable, (*path, index), check)


ENV: Rule = _check_variables
ENV_FROM = each(
    shape(
        exactly_one("configMapRef secretRef"), prefix=_check_name, configMapRef=_WHOLE_OBJECT, secretRef=_WHOLE_OBJECT
    )
)
VOLUME_FIELD = _field_selector(f"{_IDENTITY} metadata.labels metadata.annotations")
VOLUME_RESOURCE = shape(_check_readable, required="containerName resource")
