"""Volumes, and the specs of volume claims."""

import re

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    OBJECT_NAME,
    Check,
    between,
    each,
    entries,
    even_if_empty,
    exactly_one,
    field_name,
    one_of,
    shape,
    shared,
    spelled,
)
from kqlint.cluster.apiserver.validation.env import VOLUME_FIELD, VOLUME_RESOURCE
from kqlint.cluster.apiserver.validation.formats import FILE_PATH, NO_BACKSTEPS, RELATIVE_PATH
from kqlint.cluster.apiserver.validation.resources import check_amount
from kqlint.kube.metadata import check_annotations, check_label_selector, check_labels
from kqlint.kube.names import LONGEST_LABEL, dns_subdomain_fault
from kqlint.kube.quantity import parse_quantity
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

PULL_POLICY = one_of("Always IfNotPresent Never")
_BYTE = between(0, 255)


def _check_mode(mode: int, path: KeyPath, check: Check) -> None:
    if not 0 <= mode <= 0o777:
        is_octal = re.fullmatch(r"[0-7]{3}", str(mode))
        help = f"write 0{mode}: without the 0 it is read as decimal" if is_octal else "use a mode such as 0644"
        check.invalid(path, mode, "is no file mode: the largest is 0777, or 511 in decimal", help)


def _check_size(resources: Fields, path: KeyPath, check: Check) -> None:
    written = dig(resources, "requests", "storage")
    if written is None:
        check.require((*path, "requests", "storage"))
    elif (size := parse_quantity(written)) is not None and size <= 0:
        why = f"the claim asks for {written} of storage"
        check.refuse("invalid-quantity", (*path, "requests", "storage"), why, "ask for more than 0")


def _check_claim(spec: Fields, path: KeyPath, check: Check) -> None:
    _check_size(spec.get("resources") or {}, (*path, "resources"), check)
    modes = set(spec.get("accessModes") or ())
    if "ReadWriteOncePod" in modes and len(modes) > 1 and Placeholder not in map(type, modes):
        why = "access mode ReadWriteOncePod cannot be combined with another"
        check.refuse("conflicting-fields", (*path, "accessModes"), why, "keep one mode")


def _check_data_source(source: Fields, path: KeyPath, check: Check) -> None:
    if not source.get("apiGroup") and source.get("kind") not in (None, "", "PersistentVolumeClaim"):
        check.require((*path, "apiGroup"), f"kind {source['kind']}", check.at(*path, "kind"))


_DATA_SOURCE = shape(_check_data_source, required="name kind", apiGroup=OBJECT_NAME)
CLAIM_SPEC = shape(
    _check_claim,
    required="accessModes",
    accessModes=each(one_of("ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod")),
    selector=shared(check_label_selector),
    storageClassName=OBJECT_NAME,
    volumeMode=even_if_empty(one_of("Filesystem Block")),
    dataSource=_DATA_SOURCE,
    dataSourceRef=_DATA_SOURCE,
)


def _check_claim_metadata(metadata: Fields, path: KeyPath, check: Check) -> None:
    for field, value in metadata.items():
        if value and field not in ("labels", "annotations"):
            check.forbid((*path, field), "on the claim of an ephemeral volume")


def _check_projected_paths(projected: Fields, path: KeyPath, check: Check) -> None:
    check.distinct(
        (
            ((*item_path, "path"), item.get("path"))
            for source_path, source in entries(projected, "sources", path)
            for kind in ("secret", "configMap", "downwardAPI")
            for item_path, item in entries(source.get(kind) or {}, "items", (*source_path, kind))
        ),
        "the file",
    )


def _check_driver(name: str, path: KeyPath, check: Check) -> None:
    too_long = f"has more than {LONGEST_LABEL} characters" if len(name) > LONGEST_LABEL else None
    if type(name) is not Placeholder and (fault := too_long or dns_subdomain_fault(name.lower())):
        check.refuse("invalid-name", path, f"{field_name(path)} {name!r} {fault}", "use the CSI driver's own name")


_KEYS = each(shape(required="key path", path=FILE_PATH, mode=_check_mode))
_POD_FACTS = each(
    shape(
        exactly_one("fieldRef resourceFieldRef"),
        required="path",
        path=FILE_PATH,
        mode=_check_mode,
        fieldRef=VOLUME_FIELD,
        resourceFieldRef=VOLUME_RESOURCE,
    )
)
_PROJECTION = shape(
    exactly_one("secret configMap downwardAPI serviceAccountToken clusterTrustBundle podCertificate", optional=True),
    secret=shape(required="name", items=_KEYS),
    configMap=shape(required="name", items=_KEYS),
    downwardAPI=shape(items=_POD_FACTS),
    serviceAccountToken=shape(required="path", path=FILE_PATH, expirationSeconds=between(600, 2**32)),
)
_CLAIM_TEMPLATE = shape(
    required="spec",
    spec=CLAIM_SPEC,
    metadata=shape(_check_claim_metadata, labels=shared(check_labels), annotations=shared(check_annotations)),
)
_ABSOLUTE = spelled(lambda path: None if path.startswith("/") else "must start with '/'", "write the whole path")

_SOURCES = {
    "awsElasticBlockStore": shape(required="volumeID", partition=_BYTE),
    "azureDisk": shape(required="diskName diskURI"),
    "azureFile": shape(required="secretName shareName"),
    "cephfs": shape(required="monitors"),
    "cinder": shape(required="volumeID"),
    "configMap": shape(required="name", defaultMode=_check_mode, items=_KEYS),
    "csi": shape(
        required="driver", driver=_check_driver, nodePublishSecretRef=shape(required="name", name=OBJECT_NAME)
    ),
    "downwardAPI": shape(defaultMode=_check_mode, items=_POD_FACTS),
    "emptyDir": shape(sizeLimit=lambda size, path, check: check_amount("sizeLimit", size, path, check)),
    "ephemeral": shape(required="volumeClaimTemplate", volumeClaimTemplate=_CLAIM_TEMPLATE),
    "fc": shape(exactly_one("targetWWNs wwids")),
    "flexVolume": shape(required="driver"),
    "flocker": shape(exactly_one("datasetName datasetUUID")),
    "gcePersistentDisk": shape(required="pdName", partition=_BYTE),
    "gitRepo": shape(required="repository", directory=RELATIVE_PATH),
    "glusterfs": shape(required="endpoints path"),
    "hostPath": shape(
        required="path",
        path=NO_BACKSTEPS,
        type=one_of("Directory DirectoryOrCreate File FileOrCreate Socket CharDevice BlockDevice"),
    ),
    "image": shape(pullPolicy=PULL_POLICY),
    "iscsi": shape(required="targetPortal iqn", lun=_BYTE),
    "nfs": shape(required="server path", path=_ABSOLUTE),
    "persistentVolumeClaim": shape(required="claimName"),
    "photonPersistentDisk": shape(required="pdID"),
    "portworxVolume": shape(required="volumeID"),
    "projected": shape(_check_projected_paths, defaultMode=_check_mode, sources=each(_PROJECTION)),
    "quobyte": shape(required="registry volume"),
    "rbd": shape(required="monitors image"),
    "scaleIO": shape(required="gateway system volumeName"),
    "secret": shape(required="secretName", defaultMode=_check_mode, items=_KEYS),
    "storageos": shape(required="volumeName"),
    "vsphereVolume": shape(required="volumePath"),
}

VOLUMES = each(
    shape(exactly_one(" ".join(_SOURCES), optional=True), required="name", name=DNS_LABEL, **_SOURCES), unique="name"
)
