"""kustomize's targets, JSON patches and field paths, which name Kueue's version and fields from outside."""

import re
from typing import Any

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.migrate.kinds import KUEUE_KINDS, RENAMED_VALUES, convert_fields
from kqlint.migrate.plan import ObjectPlan
from kqlint.text.values import KeyPath, dig

_SHARED_NAMES = {"Topology", "Workload"}  # Other projects have kinds of these names.
# JSON pointers, old and new.
_MOVED = (
    (r"/spec/cohort", r"/spec/cohortName"),
    (r"/spec/admissionChecks/(\d+|-)", r"/spec/admissionChecksStrategy/admissionChecks/\1"),
    (r"/spec/(kubeConfig|clusterProfileRef)(/.+)", r"/spec/clusterSource/\1\2"),
)
_RESHAPED = r"/spec/(admissionChecks|kubeConfig|clusterProfileRef|retryDelayMinutes|priorityClass(Name|Source))"


def kind_selected(selector: Any) -> str | None:
    """The Kueue kind that a kustomize selector picks, "" for any of them, or None if it is not about Kueue."""
    if not isinstance(selector, dict):
        return None
    kind, group = str(selector.get("kind") or ""), selector.get("group")
    return kind if group == KUEUE_GROUP or (not group and kind in KUEUE_KINDS - _SHARED_NAMES) else None


def convert_selector(plan: ObjectPlan, path: KeyPath) -> None:
    if kind_selected(plan.get(*path)) is not None and plan.get(*path, "version") == "v1beta1":
        plan.set((*path, "version"), "v1beta2")


def convert_replacement(plan: ObjectPlan) -> None:
    """A replacement's source, which is its own selector, or one of its targets."""
    own: KeyPath = ("select",) if "select" in plan.data else ()
    rejected = plan.get("reject")
    others = [("reject", index) for index in range(len(rejected))] if isinstance(rejected, list) else []
    for path in (own, *others):
        convert_selector(plan, path)
    if kind_selected(plan.get(*own)) is not None:
        _convert_field_paths(plan)


def _convert_field_paths(plan: ObjectPlan) -> None:
    listed = plan.get("fieldPaths")
    paths: list[KeyPath] = [("fieldPaths", index) for index in range(len(listed))] if isinstance(listed, list) else []
    for path in [("fieldPath",), *paths]:
        pointer = "/" + str(plan.get(*path)).replace(".", "/")
        if re.fullmatch(_RESHAPED, pointer):
            raise plan.refusal(path, f"v1beta2 has no {plan.get(*path)}", "rewrite the replacement by hand")
        if (moved := _moved(pointer)) != pointer:
            plan.set(path, moved[1:].replace("/", ".") + (".name" if "admissionChecks" in moved else ""))


def is_json_patch(data: Any) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(dig(operation, "op"), str) for operation in data)


def convert_json_patch(plan: ObjectPlan, kind: str) -> None:
    for index in range(len(plan.data)):
        _convert_operation(plan, index, kind)


def _convert_operation(plan: ObjectPlan, index: int, kind: str) -> None:
    pointer, source, value = (plan.get(index, key) for key in ("path", "from", "value"))
    at = (index, "value")
    if pointer == "/spec/admissionChecks" and source is None:
        _convert_check_list(plan, index)
    elif any(re.fullmatch(_RESHAPED, str(each)) for each in (pointer, source)) or "/admissionChecks/" in str(source):
        message = f"v1beta2 has no {source or pointer}"
        raise plan.refusal((index, "path"), message, "rewrite or delete the operation by hand")
    elif pointer == "/spec" and isinstance(value, dict):
        _convert_whole_spec(plan, index, kind)
    elif pointer == "/apiVersion" and value == f"{KUEUE_GROUP}/v1beta1":
        plan.set(at, f"{KUEUE_GROUP}/v1beta2")
    for key, (old, new) in RENAMED_VALUES.items():
        for target, path in ((f"/spec/flavorFungibility/{key}", at), ("/spec/flavorFungibility", (*at, key))):
            if pointer == target and plan.known(*path) == old:
                plan.set(path, new)
    for key, written in (("path", pointer), ("from", source)):
        if isinstance(written, str) and (moved := _moved(written)) != written:
            plan.set((index, key), moved)
            if "admissionChecks" in moved and value is not None:
                plan.set(at, {"name": plan.known(*at)})


def _convert_check_list(plan: ObjectPlan, index: int) -> None:
    names = plan.known(index, "value")
    if plan.get(index, "op") != "remove":
        if not names or not isinstance(names, list):
            raise plan.refusal((index, "value"), "v1beta2 refuses an empty list of checks", "use `op: remove`")
        for item in range(len(names)):
            plan.wrap((index, "value", item), "name")
        plan.rename((index, "value"), "admissionChecks")
        plan.wrap((index, "admissionChecks"), "value")
    plan.set((index, "path"), "/spec/admissionChecksStrategy")


def _convert_whole_spec(plan: ObjectPlan, index: int, kind: str) -> None:
    """Renames `value` to `spec`, converts it as an object's spec, and renames it back."""
    before = len(plan.edits)
    plan.rename((index, "value"), "spec")
    convert_fields(plan, kind, (index,))
    plan.rename((index, "spec"), "value")
    if len(plan.edits) == before + 2:
        del plan.edits[before:]


def _moved(pointer: str) -> str:
    return next((found.expand(new) for old, new in _MOVED if (found := re.fullmatch(old, pointer))), pointer)
