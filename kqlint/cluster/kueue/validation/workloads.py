"""Kueue's rules for a Workload. Its templates are not held to the rules for pods."""

from collections.abc import Iterator

from kqlint.cluster.kueue.validation.releases import since
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import check_annotations, check_labels, refusal
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.model import release_changes as changes
from kqlint.text.values import Fields

_ELASTIC = "kueue.x-k8s.io/elastic-job"
_GATED_BY = "kueue.x-k8s.io/admission-gated-by"
_SIDES = ("requests", "limits")
_PRIORITY_KINDS = {"kueue.x-k8s.io": "WorkloadPriorityClass", "scheduling.k8s.io": "PriorityClass"}


def check_workload(manifest: Manifest, target: Target) -> Iterator[Reason]:
    spec, ref = manifest.spec, manifest.at("spec")
    yield from _check_priority(spec, ref)
    shrinkable = []
    for index, pod_set in enumerate(spec.get("podSets", ())):
        at = ref.at("podSets", index)
        yield from _check_pod_set(pod_set, at, target)
        if "minCount" in pod_set:
            shrinkable.append(at.at("minCount"))
    if len(shrinkable) > 1:
        first = shrinkable[0]._replace(label="the first")
        yield refusal("conflicting-fields", shrinkable[1], "only one pod set may have a minCount", "keep one", first)
    if shrinkable and manifest.annotations.get(_ELASTIC) == "true":
        elastic = manifest.at("metadata", "annotations", _ELASTIC)
        reason = refusal("conflicting-fields", shrinkable[0], "an elastic job takes no minCount", "keep one", elastic)
        yield from since(changes.ELASTIC_JOBS_CHECKED, target, [reason])


def _check_priority(spec: Fields, ref: FieldRef) -> Iterator[Reason]:
    for field in ("priorityClassRef", "priorityClassName"):
        if field in spec and "priority" not in spec and (*ref.path, "priority") not in ref.manifest.unknown_paths:
            yield refusal("missing-field", ref.at(field), f"it has a {field} and no priority", "add the class's value")
    reference = spec.get("priorityClassRef")
    if reference and (kind := _PRIORITY_KINDS.get(reference["group"], reference["kind"])) != reference["kind"]:
        why = f"the group {reference['group']} has no {reference['kind']}"
        yield refusal("conflicting-fields", ref.at("priorityClassRef", "kind"), why, f"use {kind}, or the other group")


def _check_pod_set(pod_set: Fields, ref: FieldRef, target: Target) -> Iterator[Reason]:
    if "minCount" in pod_set and pod_set["minCount"] > pod_set["count"]:
        why = f"minCount {pod_set['minCount']} is above count {pod_set['count']}"
        yield refusal("conflicting-fields", ref.at("minCount"), why, "lower minCount", ref.at("count"))
    yield from check_pod_set_template(Pod.of(ref.at("template")), target)
    yield from since(
        changes.POD_SETS_CHECKED, target, _check_slices(pod_set.get("topologyRequest", {}), ref.at("topologyRequest"))
    )
    sub_groups = ref.at("topologyRequest", "subGroupCount")
    if (sub_groups.value or 0) < 0:
        reason = refusal("invalid-value", sub_groups, "subGroupCount is negative", "make it 0 or more")
        yield from since(changes.SUB_GROUP_COUNT_CHECKED, target, [reason])


def check_pod_set_template(pod: Pod, target: Target) -> Iterator[Reason]:
    resources = [pod.at(*path, "resources") for path, _ in pod.containers()]
    requests = [each.at("requests") for each in resources]
    yield from _check_reserved(requests)
    others = [*(each.at("limits") for each in resources), *(pod.at("spec", "resources", side) for side in _SIDES)]
    others = [each for each in others if each.value]
    reasons = (
        *_check_reserved(others),
        *_check_signs(requests + others),
        *check_labels(pod.at("metadata", "labels")),
        *check_annotations(pod.at("metadata", "annotations")),
    )
    yield from since(changes.POD_SETS_CHECKED, target, reasons)


def _check_reserved(resource_lists: list[FieldRef]) -> Iterator[Reason]:
    for ref in resource_lists:
        if "pods" in (ref.value or ()):
            yield refusal(
                "invalid-resource-name", ref.at("pods"), "Kueue counts the resource pods itself", "remove the line"
            )


def _check_signs(resource_lists: list[FieldRef]) -> Iterator[Reason]:
    for ref in resource_lists:
        for name, amount in (ref.value or {}).items():
            if (parse_quantity(amount) or 0) < 0:
                yield refusal(
                    "invalid-quantity", ref.at(name), f"the amount of {name} is negative", "make it 0 or more"
                )


def _check_slices(request: Fields, ref: FieldRef) -> Iterator[Reason]:
    pair = ("podSetSliceRequiredTopology", "podSetSliceSize")
    for given, other in (pair, pair[::-1]):
        if given in request and other not in request:
            yield refusal("missing-field", ref, f"it has {given} and no {other}", "give both, or neither")
    if request.get("podSetSliceSize", 1) < 1:
        why = f"podSetSliceSize is {request['podSetSliceSize']}, and must be at least 1"
        yield refusal("invalid-value", ref.at("podSetSliceSize"), why, "make it at least 1")
