"""What a container takes from its pod: volumes to mount, block devices and resource claims."""

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    Check,
    did_you_mean,
    each,
    entries,
    even_if_empty,
    exactly_one,
    may_be_among,
    one_of,
    shape,
)
from kqlint.cluster.apiserver.validation.formats import NO_BACKSTEPS, RELATIVE_PATH
from kqlint.text.values import Fields, KeyPath, dig
from kqlint.text.words import listed

_ADDED_BY_OPERATOR = {
    **dict.fromkeys(("RayCluster", "RayJob", "RayService"), ("ray-logs", "ray-token", "shared-mem")),
    "MPIJob": ("mpi-job-config", "mpi-job-kubectl", "ssh-auth"),
}


def _check_declared(rule: str, field: str, use: str, name: str, path: KeyPath, check: Check) -> None:
    names = [entry.get("name", "") for entry in check.spec.get(field) or ()]
    if not may_be_among(name, names):
        existing = f"use {listed(names, 'or')}, or " if names else ""
        help = did_you_mean(name, names, f"{existing}add {name} to the pod's {field}")
        check.refuse(rule, path, f"it {use} {name!r}, which is not in the pod's {field}", help, check.at("spec", field))


def _check_volume_name(name: str, path: KeyPath, check: Check) -> None:
    if name not in _ADDED_BY_OPERATOR.get(check.manifest.known_kind, ()):
        _check_declared("volume-not-declared", "volumes", "mounts volume", name, path, check)


def _check_claim_name(name: str, path: KeyPath, check: Check) -> None:
    _check_declared("claim-not-declared", "resourceClaims", "uses claim", name, path, check)


def _check_mount(mount: Fields, path: KeyPath, check: Check) -> None:
    if mount.get("recursiveReadOnly") in ("Enabled", "IfPossible"):
        if not mount.get("readOnly"):
            check.forbid((*path, "recursiveReadOnly"), "unless readOnly is true", check.at(*path, "readOnly"))
        if mount.get("mountPropagation") in ("HostToContainer", "Bidirectional"):
            check.forbid((*path, "recursiveReadOnly"), "together with mountPropagation")
    if mount.get("mountPropagation") == "Bidirectional":
        privileged = (*path[:-2], "securityContext", "privileged")
        if not dig(check.spec, *privileged[1:]):
            check.forbid((*path, "mountPropagation"), "to Bidirectional unless privileged", check.at(*privileged))


def _check_device(device: Fields, path: KeyPath, check: Check) -> None:
    name, container = device.get("name"), dig(check.spec, *path[1:-2])
    for volume in check.spec.get("volumes") or ():
        if volume.get("name") == name and not volume.keys() & {"persistentVolumeClaim", "ephemeral"}:
            check.invalid(
                (*path, "name"), name, "is no volume claim, so it cannot be a block device", "mount it instead"
            )
    for mount_path, mount in entries(container, "volumeMounts", path[:-2]):
        check.distinct([((*mount_path, "name"), mount.get("name")), ((*path, "name"), name)], "the volume")
        places = [
            ((*mount_path, "mountPath"), mount.get("mountPath")),
            ((*path, "devicePath"), device.get("devicePath")),
        ]
        check.distinct(places, "the path")
    if check.spec.get("hostUsers") is False:
        check.forbid(path[:-1], "when hostUsers is false")


def check_claim_uses(resources: Fields, path: KeyPath, check: Check) -> None:
    """A claim is used whole, or by distinct requests."""
    uses = list(entries(resources, "claims", path))
    whole = {use.get("name") for _, use in uses if not use.get("request")}
    for use_path, use in uses:
        _CLAIM_USE(use, use_path, check)
    check.distinct(
        (
            (where, use.get("name") if use.get("name") in whole else f"{use.get('name')}/{use['request']}")
            for where, use in uses
        ),
        "the claim",
    )


_CLAIM_USE = shape(required="name", name=_check_claim_name, request=DNS_LABEL)
DEVICES = each(
    shape(_check_device, required="name devicePath", name=_check_volume_name, devicePath=NO_BACKSTEPS),
    unique="name devicePath",
)
MOUNTS = each(
    shape(
        _check_mount,
        exactly_one("subPath subPathExpr", optional=True),
        required="name mountPath",
        name=_check_volume_name,
        subPath=RELATIVE_PATH,
        subPathExpr=RELATIVE_PATH,
        mountPropagation=even_if_empty(one_of("None HostToContainer Bidirectional")),
        recursiveReadOnly=one_of("Disabled IfPossible Enabled"),
    ),
    unique="mountPath",
)
