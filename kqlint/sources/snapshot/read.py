"""A snapshot file: one `Snapshot` document that says what is known, then the cluster's objects."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kqlint.errors import CannotRun
from kqlint.kube.kinds import NODE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.target import Version
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.origin import FileOrigin
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import read_documents
from kqlint.text.values import Placeholder

API_VERSION = "kqlint/v1"
WITHHELD = "<withheld>"

# AKS has the ExtendedResourceToleration admission plugin on, and its version does not say that it is AKS.
_AKS_LABELS = ("kubernetes.azure.com/agentpool", "kubernetes.azure.com/cluster")
_AGAIN = "take it again with `kqlint snapshot`"
_VERSION = r"v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?"
_Shapes = dict[str, tuple[str, Callable[[Any], object]]]


class Snapshot(NamedTuple):
    """`complete` holds the kinds that could be listed. `Node`, `Scheduler` and `Configuration` may be among them.

    `autoscaled` says that nodes can be added which the snapshot does not describe, or that this is unknown.
    `gpu_runtime_classes` are the runtimeClassNames of the GPU pods that were running, with "" for none.
    """

    manifests: tuple[Manifest, ...]
    complete: frozenset[str]
    kueue: Version | None
    kubernetes: Version | None
    autoscaled: bool
    extended_resource_toleration: bool | None
    schedulers: tuple[str, ...]
    gpu_runtime_classes: tuple[str, ...]
    has_gpu_operator: bool


def parse_version(written: object) -> Version | None:
    found = re.match(_VERSION, written) if isinstance(written, str) else None
    return tuple(int(number) for number in found.groups() if number) if found else None


def read_snapshot(path: str, provider: FileProvider) -> Snapshot:
    manifests = _manifests_in(path, provider)
    if not manifests or manifests[0].kind != "Snapshot" or manifests[0].group != "kqlint":
        raise CannotRun(f"{path}:1: this is not a snapshot, which starts with `kind: Snapshot`; {_AGAIN}")
    header, *objects = manifests
    if header.api_version != API_VERSION:
        raise _fault(header, ("apiVersion",), f"this kqlint reads {API_VERSION} snapshots only", "upgrade kqlint")
    _check(header, (), header.data, _HEADER)
    for manifest in objects:
        _accept(manifest)
    facts = _upgraded(header.data, objects)
    labels = {key for each in objects if each.known_kind == NODE_GROUP for key in each.spec.get("labels") or ()}
    runtime_classes = {each.name for each in objects if each.known_kind == "RuntimeClass"}
    toleration = facts.get("extendedResourceToleration")
    if toleration is None and not labels.isdisjoint(_AKS_LABELS):
        toleration = True
    return Snapshot(
        tuple(objects),
        frozenset(facts.get("complete") or ()),
        parse_version(facts.get("kueueVersion")),
        parse_version(facts.get("kubernetesVersion")),
        facts["otherAutoscaler"] is not False,
        toleration,
        tuple(facts.get("schedulers") or ()),
        tuple(facts.get("gpuRuntimeClasses") or ()),
        "nvidia-legacy" in runtime_classes or "nvidia.com/gpu.deploy.container-toolkit" in labels,
    )


def _upgraded(facts: dict[str, Any], objects: list[Manifest]) -> dict[str, Any]:
    """The header as it is written today. kqlint 0.1.0 recorded only `autoscaled`."""
    if "otherAutoscaler" in facts:
        return facts
    has_node_pools = any(each.known_kind == "NodePool" for each in objects)
    return facts | {"otherAutoscaler": bool(facts.get("autoscaled")) and not has_node_pools}


def _manifests_in(path: str, provider: FileProvider) -> list[Manifest]:
    manifests = []
    try:
        text = decode(provider.read(path)).text
        for document in read_documents(text, lenient=True):
            if isinstance(document, Unreadable):
                raise document
            data = document.data if isinstance(document.data, dict) else {}
            manifests.append(Manifest(data, FileOrigin(path, text, document)))
    except OSError as error:
        raise CannotRun(f"cannot read the snapshot {path}: {error.strerror}") from error
    except Unreadable as problem:
        raise CannotRun(f"{path}:{problem.line}: the snapshot cannot be read: {problem.cause}; {_AGAIN}") from problem
    return manifests


def _accept(manifest: Manifest) -> None:
    if not manifest.kind or not manifest.api_version:
        raise _fault(manifest, (), "each document of a snapshot needs an `apiVersion` and a `kind`")
    if manifest.known_kind == NODE_GROUP:
        _check(manifest, ("spec",), manifest.spec, _NODE_GROUP)
        labels = manifest.spec.get("labels") or {}
        labels.update({key: Placeholder(value) for key, value in labels.items() if value == WITHHELD})


def _check(manifest: Manifest, start: tuple[str, ...], fields: dict[str, Any], shapes: _Shapes) -> None:
    for key, (shape, holds) in shapes.items():
        if fields.get(key) is not None and not holds(fields[key]):
            raise _fault(manifest, (*start, key), f"`{key}` must be {shape}")


def _fault(manifest: Manifest, path: tuple[str, ...], cause: str, help: str = _AGAIN) -> CannotRun:
    return CannotRun(f"{manifest.origin.file}:{manifest.origin.locate(path).span.line}: {cause}; {help}")


def _list_of(kind: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _map_of(holds: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(holds, value.values()))


_FLAG = ("true or false", lambda value: isinstance(value, bool))
_HEADER: _Shapes = {
    "kueueVersion": ('a version in quotes, such as "0.19"', parse_version),
    "kubernetesVersion": ('a version in quotes, such as "1.34"', parse_version),
    "complete": ("a list of kinds", _list_of(str)),
    "schedulers": ("a list of names", _list_of(str)),
    "gpuRuntimeClasses": ("a list of names", _list_of(str)),
    "autoscaled": _FLAG,
    "otherAutoscaler": _FLAG,
    "extendedResourceToleration": _FLAG,
}
_NODE_GROUP: _Shapes = {
    "size": ("a number of nodes", lambda value: type(value) is int and value >= 0),
    "labels": ("a mapping of strings", _map_of(lambda value: isinstance(value, str))),
    "taints": ("a list of taints", _list_of(dict)),
    "allocatable": ("a mapping of quantities", _map_of(lambda value: parse_quantity(str(value)) is not None)),
    "cordoned": _FLAG,
    "ready": _FLAG,
}
