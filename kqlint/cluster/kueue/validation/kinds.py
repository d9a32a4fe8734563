"""The rules that Kueue's CRDs and webhooks set on its own kinds, beyond their schemas."""

from collections.abc import Iterator

from kqlint.cluster.apiserver.deprecations import deprecated_node_labels
from kqlint.cluster.kueue.validation.queues import check_cluster_queue, check_cohort
from kqlint.cluster.kueue.validation.workloads import check_workload
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import check_labels, check_unique, refusal
from kqlint.kube.names import label_value_fault, qualified_name_fault
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.text.values import Fields
from kqlint.text.words import closest, listed, suggesting

_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_KEY_HELP = "write a key such as `gpu` or `nvidia.com/gpu`"


def check_kueue_object(manifest: Manifest, target: Target) -> Iterator[Reason]:
    match manifest.known_kind:
        case "ClusterQueue":
            yield from check_cluster_queue(manifest, target)
        case "Cohort":
            yield from check_cohort(manifest)
        case "ResourceFlavor":
            yield from _check_flavor(manifest.spec, manifest.at("spec"))
        case "Topology":
            yield from _check_levels(manifest.spec.get("levels", []), manifest.at("spec", "levels"))
        case "MultiKueueCluster":
            yield from _check_cluster_source(manifest.at("spec", "clusterSource"))
        case "MultiKueueConfig":
            clusters = manifest.at("spec", "clusters")
            yield from check_unique("cluster", (clusters.at(index) for index in range(len(clusters.value or ()))))
        case "Workload":
            yield from check_workload(manifest, target)


def _check_flavor(spec: Fields, ref: FieldRef) -> Iterator[Reason]:
    yield from check_labels(ref.at("nodeLabels"))
    yield from deprecated_node_labels(ref.at("nodeLabels"))
    if "topologyName" in spec and not spec.get("nodeLabels"):
        why = "a flavor with a topologyName needs nodeLabels"
        help = "add a label that all its nodes have"
        yield refusal("missing-field", ref.at("topologyName"), why, help, ref.at("nodeLabels"))
    taints = spec.get("nodeTaints", ())
    for index, taint in enumerate(taints):
        yield from _check_taint(taint, ref.at("nodeTaints", index))
    for effect in _EFFECTS:
        keys = (ref.at("nodeTaints", index, "key") for index, taint in enumerate(taints) if taint["effect"] == effect)
        yield from check_unique(f"{effect} taint", keys)
    for index, toleration in enumerate(spec.get("tolerations", ())):
        yield from _check_toleration(toleration, ref.at("tolerations", index))


def _check_taint(taint: Fields, ref: FieldRef) -> Iterator[Reason]:
    if fault := qualified_name_fault(taint["key"]):
        yield refusal("invalid-value", ref.at("key"), f"the taint key {taint['key']!r} {fault}", _KEY_HELP)
    if fault := label_value_fault(taint.get("value", "")):
        why = f"the taint value {taint['value']!r} {fault}"
        yield refusal("invalid-value", ref.at("value"), why, "write it as a label value")
    yield from _one_of(_EFFECTS, "a taint's effect", ref.at("effect"))


def _check_toleration(toleration: Fields, ref: FieldRef) -> Iterator[Reason]:
    """Unlike a pod's, these rules ask whether a field is there, not whether it is empty."""
    operator = toleration.get("operator", "Equal")
    yield from _one_of(("Equal", "Exists"), "a toleration's operator", ref.at("operator"))
    yield from _one_of(_EFFECTS, "a toleration's effect", ref.at("effect"))
    if toleration.get("key") and (fault := qualified_name_fault(toleration["key"])):
        yield refusal(
            "invalid-toleration", ref.at("key"), f"the toleration key {toleration['key']!r} {fault}", _KEY_HELP
        )
    if "key" not in toleration and operator == "Equal":
        why = "a toleration with no key needs operator Exists"
        yield refusal("invalid-toleration", ref.at("operator"), why, "add the key, or set `operator: Exists`")
    if "value" in toleration and operator == "Exists":
        why = "a toleration with operator Exists takes no value, not even an empty one"
        yield refusal("invalid-toleration", ref.at("value"), why, "remove the value, or use Equal")
    if "tolerationSeconds" in toleration and toleration.get("effect") != "NoExecute":
        why = "tolerationSeconds needs effect NoExecute"
        help = "remove tolerationSeconds, or set `effect: NoExecute`"
        yield refusal("invalid-toleration", ref.at("tolerationSeconds"), why, help, ref.at("effect"))


def _one_of(choices: tuple[str, ...], what: str, at: FieldRef) -> Iterator[Reason]:
    if at.value is not None and at.value not in choices:
        meant = closest(at.value, choices)
        help = suggesting(meant) if meant else f"use {listed(choices, 'or')}"
        yield refusal("invalid-value", at, f"{what} {f'cannot be {at.value!r}' if at.value else 'is not given'}", help)


def _check_levels(levels: list[Fields], ref: FieldRef) -> Iterator[Reason]:
    labels = [ref.at(index, "nodeLabel") for index in range(len(levels))]
    yield from check_unique("level", labels)
    hostname = next((label for label in labels if label.value == HOSTNAME), None)
    if hostname and labels[-1].value != HOSTNAME:
        why = f"{HOSTNAME} must be the lowest level"
        help = "list the levels from the widest to the narrowest"
        yield refusal("invalid-value", hostname, why, help, labels[-1]._replace(label="the lowest level"))


def _check_cluster_source(source: FieldRef) -> Iterator[Reason]:
    if source.value == {}:
        yield refusal("missing-field", source, "clusterSource is empty", "add kubeConfig or clusterProfileRef")
    elif source.value and len(source.value) > 1:
        why = "clusterSource has both kubeConfig and clusterProfileRef"
        yield refusal("conflicting-fields", source.at("clusterProfileRef"), why, "keep one", source.at("kubeConfig"))
