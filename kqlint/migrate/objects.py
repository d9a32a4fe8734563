"""The plan for one Kubernetes object: its version, its fields, and whether v1beta2 will take the result."""

import re
from typing import NamedTuple

from kqlint.cluster.pipeline.validation import validate
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import Location, Manifest
from kqlint.kube.reasons import Reason, stoppers
from kqlint.kube.target import DEFAULT_KUEUE, Target, Version
from kqlint.migrate.configuration import convert_configuration
from kqlint.migrate.kinds import KUEUE_KINDS, convert_fields
from kqlint.migrate.plan import ObjectPlan
from kqlint.migrate.queue_label import convert_queue_annotation
from kqlint.text.values import Fields, KeyPath, Placeholder, Span

CONFIG_GROUP = f"config.{KUEUE_GROUP}"
OLD_VERSION = r"kueue\.x-k8s\.io/v1(?:alpha|beta)1\b"
_OLD = {
    "v1beta1": {*KUEUE_KINDS, "Configuration"},
    "v1alpha1": {"Cohort", "MultiKueueCluster", "MultiKueueConfig", "Topology"},
}


class _Unwritten(NamedTuple):
    """The origin of a conversion, which is in no file yet."""

    file: str = ""
    line: int = 1

    def locate(self, path: KeyPath) -> Location:
        return Location(self.file, Span(1, 1, 1, 1), "")


def convert_object(plan: ObjectPlan, target: Version, has_gate_flags: bool) -> None:
    api_version, kind = plan.data["apiVersion"], plan.data["kind"]
    if KUEUE_GROUP in api_version:
        api_version, kind = plan.get("apiVersion"), plan.get("kind")
    group, _, version = api_version.rpartition("/")
    if isinstance(api_version, Placeholder):
        _require_nothing_old(plan, kind)
    if group not in (KUEUE_GROUP, CONFIG_GROUP) or isinstance(api_version, Placeholder):
        convert_queue_annotation(plan, kind)
        return
    was_old = version in _OLD
    if was_old and plan.known("kind").removesuffix("List") not in _OLD[version]:
        raise plan.refusal(
            ("kind",), f"Kueue has no {kind} in {version} that converts", "check the kind and the version"
        )
    if was_old:
        plan.set(("apiVersion",), f"{group}/v1beta2")
    elif version != "v1beta2":
        return
    if kind == "Configuration":
        convert_configuration(plan, was_old, target, has_gate_flags)
    elif kind.endswith("List"):
        _convert_untyped_items(plan, kind.removesuffix("List"))
    else:
        # A Kyverno rule names the object's version and kind, and has the rest of it under `data`.
        convert_fields(plan, kind, ("data",) if plan.place[-1:] == ("generate",) else ())
    if plan.edits:
        _require_accepted(plan, target)


def _convert_untyped_items(plan: ObjectPlan, kind: str) -> None:
    """Converts a List's items that have no `apiVersion`. The others are visited as objects of their own."""
    items = plan.known("items")
    for index, item in enumerate(items) if isinstance(items, list) else ():
        if isinstance(item, dict) and "apiVersion" not in item:
            convert_fields(plan, kind, ("items", index))


def _require_nothing_old(plan: ObjectPlan, kind: str) -> None:
    if kind in KUEUE_KINDS and kind != "Workload" and plan.get("spec") and isinstance(plan.get("spec"), dict):
        convert_fields(plan, kind)
    if plan.edits or re.search(OLD_VERSION, plan.data["apiVersion"]):
        message = "a template writes its `apiVersion`"
        raise plan.refusal(("apiVersion",), message, f"write {KUEUE_GROUP}/v1beta1 there, then migrate again")


def _require_accepted(plan: ObjectPlan, target: Version) -> None:
    """Refuses a conversion that brings a new validation error. Old errors do not count: any patch lacks fields."""
    faults = _faults(plan, plan.data, target)
    if not faults:
        return
    as_it_was = {**plan.original, "apiVersion": plan.data["apiVersion"].replace("v1beta2", "v1beta1")}
    known = {(fault.rule, fault.at.path) for fault in _faults(plan, as_it_was, min(target, DEFAULT_KUEUE))}
    is_whole = not plan.partial and ("metadata" in plan.data or plan.data["kind"] == "Configuration")
    for fault in faults:
        if (fault.rule, fault.at.path) not in known and (is_whole or fault.rule != "missing-field"):
            raise plan.refusal(_old_path(plan, fault.at.path), f"v1beta2 would refuse it ({fault.message})", fault.help)


def _faults(plan: ObjectPlan, data: Fields, target: Version) -> list[Reason]:
    if plan.place[-1:] == ("generate",) and isinstance(data.get("data"), dict):
        data = {"apiVersion": data["apiVersion"], "kind": data["kind"], **data["data"]}
    notes = validate(Manifest(data, _Unwritten()), Target(target)).notes
    return [reason for reason in stoppers(notes) if not reason.doubt]


def _old_path(plan: ObjectPlan, path: KeyPath) -> KeyPath:
    """Where something in the converted object is written now."""
    for action, old, key in reversed(plan.edits):
        new = (*old, key) if isinstance(old[-1], int) else (*old[:-1], key)
        if action in ("rename", "wrap") and path[: len(new)] == new:
            path = (old[:-1] if action == "wrap" and isinstance(old[-1], str) else old) + path[len(new) :]
    return path
