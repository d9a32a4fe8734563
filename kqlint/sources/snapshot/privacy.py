"""What a snapshot keeps of an object: the fields that decide verdicts, and no secrets, addresses or annotations."""

import re
from collections.abc import Mapping
from typing import Any

from kqlint.cluster.apiserver.policy.kinds import KYVERNO_AUTOGEN
from kqlint.text.values import Fields, dig, with_value

_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_ADDRESS = re.compile(
    rf"(?<![\d.]){_OCTET}(?:\.{_OCTET}){{3}}(?!\.?\d)"
    rf"|(?<!\d){_OCTET}(?:[-_]{_OCTET}){{3}}(?!\d)"
    r"|(?:[0-9a-f]{2}[:-]){5}[0-9a-f]{2}"
    r"|(?:[0-9a-f]{1,4}:){4,}[0-9a-f]{1,4}|[0-9a-f]{1,4}::[0-9a-f]{0,4}"
    r"|://",
    re.IGNORECASE,
)
_KEPT_FIELDS = ("spec", "handler", "overhead", "scheduling", "value", "globalDefault", "preemptionPolicy")
# The only kinds whose own labels are selected on.
_LABELLED_KINDS = ("Namespace",)
# The only annotations that are kept: with these a Namespace gives its pods tolerations and a node selector.
_POD_DEFAULTS = (
    "scheduler.alpha.kubernetes.io/defaultTolerations",
    "scheduler.alpha.kubernetes.io/tolerationsWhitelist",
    "scheduler.alpha.kubernetes.io/node-selector",
    "openshift.io/node-selector",
)
# Free-form settings for a driver or a cloud, which no verdict depends on.
_DROPPED_FROM_SPEC = {"DeviceClass": "config", "Namespace": "finalizers", "ProvisioningRequestConfig": "parameters"}


def holds_address(value: str) -> bool:
    return bool(_ADDRESS.search(value))


def essentials(item: Fields) -> Fields:
    """An object without its status, its description and all that the server or a deploy tool stamped on it."""
    kind, written = item["kind"], item["metadata"]
    metadata = {key: written[key] for key in ("name", "namespace") if key in written}
    if kind in _LABELLED_KINDS and written.get("labels"):
        metadata["labels"] = {key: value for key, value in written["labels"].items() if not holds_address(value)}
    annotations = {key: value for key, value in (written.get("annotations") or {}).items() if key in _POD_DEFAULTS}
    if kind == "Namespace" and annotations:
        metadata["annotations"] = annotations
    if item["apiVersion"].startswith("kyverno.io/"):
        return _kyverno_essentials(item, metadata)
    kept = {key: _without_annotations(item[key]) for key in _KEPT_FIELDS if key in item}
    if kind in _DROPPED_FROM_SPEC and "spec" in kept:
        kept["spec"].pop(_DROPPED_FROM_SPEC[kind], None)
    if kind == "Namespace":
        kept.pop("spec", None)
    if kind == "Queue" and (item.get("status") or {}).get("state"):
        # A closed Volcano queue takes no work.
        kept["status"] = {"state": item["status"]["state"]}
    return {"apiVersion": item["apiVersion"], "kind": kind, "metadata": metadata, **kept}


def _kyverno_essentials(item: Fields, metadata: Fields) -> Fields:
    """What a `generate` rule makes is in the cluster already, and may be a Secret, so only its kind and name stay."""
    spec = dict(item.get("spec") or {})
    for index, rule in enumerate(spec.get("rules") or ()):
        if rule.get("generate"):
            made = {key: value for key, value in rule["generate"].items() if key in ("kind", "name", "namespace")}
            spec = with_value(spec, ("rules", index, "generate"), made)
    autogen = (item["metadata"].get("annotations") or {}).get(KYVERNO_AUTOGEN)
    if autogen:
        metadata = metadata | {"annotations": {KYVERNO_AUTOGEN: autogen}}
    return {"apiVersion": item["apiVersion"], "kind": item["kind"], "metadata": metadata, "spec": spec}


def _without_annotations(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [_without_annotations(item) for item in value]
    if not isinstance(value, dict):
        return value
    unwanted = "annotations" if key == "metadata" else "timeAdded"
    return {name: _without_annotations(item, name) for name, item in value.items() if name != unwanted}


def anonymous_devices(objects: list[Fields], aliases: Mapping[str, str]) -> None:
    """Name each node by its alias in ResourceSlices and DeviceTaintRules, and drop attributes that are addresses."""
    longest_first = sorted(aliases, key=len, reverse=True)
    node_name = re.compile(rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![a-z0-9])")
    others: dict[str, str] = {}

    def rename(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: rename(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(rename, value))
        if not isinstance(value, str):
            return value
        value = node_name.sub(lambda found: aliases[found[0]], value)
        return others.setdefault(value, f"withheld-{len(others) + 1}") if holds_address(value) else value

    for item in objects:
        for device in dig(item, "spec", "devices") or ():
            _drop_identities(device.get("basic", device).get("attributes") or {})
        item.update(spec=rename(item.get("spec") or {}))
        item["metadata"]["name"] = rename(item["metadata"]["name"])


def _drop_identities(attributes: Fields) -> None:
    """The attribute stays, so that a selector which reads it still finds it."""
    for name, value in attributes.items():
        if "string" in value and (holds_address(value["string"]) or re.search("(?i)uuid|serial", name)):
            value["string"] = "withheld"


def number_slices(slices: list[Fields]) -> None:
    """Replaces the slices' random names and their pool generations, so that the same cluster gives the same file."""
    newest: dict[tuple[str, str], int] = {}
    for item in slices:
        newest[_pool(item)] = max(newest.get(_pool(item), 0), dig(item, "spec", "pool", "generation") or 0)
    slices[:] = [item for item in slices if (dig(item, "spec", "pool", "generation") or 0) == newest[_pool(item)]]
    slices.sort(key=lambda item: (_pool(item), repr(item["spec"])))
    for number, item in enumerate(slices, 1):
        item["metadata"]["name"] = f"slice-{number:04}"
        item["spec"]["pool"]["generation"] = 1


def _pool(item: Fields) -> tuple[str, str]:
    return item["spec"]["driver"], item["spec"]["pool"]["name"]
