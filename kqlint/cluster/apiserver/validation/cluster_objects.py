"""What pods run in and refer to: Nodes, Namespaces, RuntimeClasses, PriorityClasses, ConfigMaps and volume claims."""

import re

from kqlint.cluster.apiserver.plugins.classes import SYSTEM_PRIORITIES
from kqlint.cluster.apiserver.validation.checks import DNS_LABEL, Check, Rule, check_choice, shape
from kqlint.cluster.apiserver.validation.formats import DATA_KEY
from kqlint.cluster.apiserver.validation.pods import LABELS, PREEMPTION_POLICY
from kqlint.cluster.apiserver.validation.resources import check_amount, check_overhead
from kqlint.cluster.apiserver.validation.scheduling import TOLERATIONS, check_taints
from kqlint.cluster.apiserver.validation.volumes import CLAIM_SPEC
from kqlint.kube.labels import POD_SECURITY
from kqlint.kube.taints import show_taint
from kqlint.text.values import Fields, KeyPath, Placeholder

_HIGHEST_PRIORITY = 1_000_000_000
_LARGEST_CONFIG_MAP = 2**20


def _check_node_amounts(amounts: Fields, path: KeyPath, check: Check) -> None:
    for resource, written in amounts.items():
        check_amount(resource, written, (*path, resource), check, whole=resource == "pods" or "/" in resource)


def _check_pod_security_labels(labels: Fields, path: KeyPath, check: Check) -> None:
    for mode in ("enforce", "audit", "warn"):
        level_key, version_key = f"{POD_SECURITY}{mode}", f"{POD_SECURITY}{mode}-version"
        if level_key in labels:
            check_choice(labels[level_key], ("privileged", "baseline", "restricted"), (*path, level_key), check)
        version = labels.get(version_key, "latest")
        if type(version) is not Placeholder and not re.fullmatch(r"latest|v1\.(0|[1-9][0-9]{0,8})", version):
            check.invalid((*path, version_key), version, "is no version", "write latest, or a release such as v1.34")


def _check_class_tolerations(tolerations: list[Fields], path: KeyPath, check: Check) -> None:
    TOLERATIONS(tolerations, path, check)
    spelt = (f"{show_taint(each)} {each.get('operator', '')}".rstrip() for each in tolerations)
    check.distinct((((*path, index), text) for index, text in enumerate(spelt)), "the toleration")


def _check_priority(fields: Fields, path: KeyPath, check: Check) -> None:
    name, value = check.manifest.name, fields.get("value", 0)
    if not name.startswith("system-"):
        if value > _HIGHEST_PRIORITY:
            fault = f"is above {_HIGHEST_PRIORITY}, the highest that is not kept for the system"
            check.invalid(("value",), value, fault, f"use at most {_HIGHEST_PRIORITY}", check.at("metadata", "name"))
    elif SYSTEM_PRIORITIES.get(name) != value or fields.get("globalDefault"):
        why = "names that start with system- are kept for the cluster's own two classes"
        check.refuse("invalid-name", ("metadata", "name"), why, "choose another name")


def _check_config_map(fields: Fields, path: KeyPath, check: Check) -> None:
    text, binary = fields.get("data") or {}, fields.get("binaryData") or {}
    keys = [((field, key), key) for field, data in (("data", text), ("binaryData", binary)) for key in data]
    for key_path, key in keys:
        DATA_KEY(key, key_path, check)
    check.distinct(keys, "the key")
    size = sum(len(value.encode(errors="replace")) for value in text.values())
    size += sum(len(value.rstrip("=")) * 3 // 4 for value in binary.values())
    if size > _LARGEST_CONFIG_MAP:
        why = f"it holds {size} bytes, and at most {_LARGEST_CONFIG_MAP} are allowed"
        check.refuse("invalid-value", ("data",), why, "split it up, or keep the data in a volume")


_KINDS: dict[str, Rule] = {
    "ConfigMap": _check_config_map,
    "Namespace": shape(metadata=shape(labels=_check_pod_security_labels)),
    "Node": shape(
        spec=shape(taints=check_taints), status=shape(capacity=_check_node_amounts, allocatable=_check_node_amounts)
    ),
    "PersistentVolumeClaim": shape(required="spec", spec=CLAIM_SPEC),
    "PriorityClass": shape(_check_priority, preemptionPolicy=PREEMPTION_POLICY),
    "RuntimeClass": shape(
        required="handler",
        handler=DNS_LABEL,
        overhead=shape(podFixed=check_overhead),
        scheduling=shape(nodeSelector=LABELS, tolerations=_check_class_tolerations),
    ),
}


def check_surroundings(check: Check) -> None:
    if rule := _KINDS.get(check.manifest.known_kind):
        rule(check.manifest.data, (), check)
