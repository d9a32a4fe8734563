"""What was probably meant by a field or value that the schema lacks, and whether another release has it."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from kqlint.kube.schema.files import POD_TYPES, SchemaNode, definitions, kind_file, releases_of
from kqlint.kube.schema.validate import Schema, other_release_doubt
from kqlint.kube.schema.walk import SchemaFault
from kqlint.kube.served import KUEUE_GROUPS, group_of, is_builtin, product_of
from kqlint.text.values import KeyPath, show_path
from kqlint.text.words import closest, suggesting

# What v1beta2 made of a v1beta1 field or value. An empty successor means that it was dropped.
_SUCCESSORS = {
    "AdmissionCheck.spec.retryDelayMinutes": "",
    "ClusterQueue.spec.admissionChecks": "spec.admissionChecksStrategy.admissionChecks",
    "ClusterQueue.spec.cohort": "spec.cohortName",
    "ClusterQueue.spec.flavorFungibility.whenCanBorrow=Borrow": "MayStopSearch",
    "ClusterQueue.spec.flavorFungibility.whenCanPreempt=Preempt": "MayStopSearch",
    "ClusterQueue.status.pendingWorkloadsStatus": "",
    "Configuration.fairSharing.enable": "",
    "Configuration.integrations.podOptions": "managedJobsNamespaceSelector",
    "Configuration.queueVisibility": "",
    "Configuration.waitForPodsReady.enable": "",
    "LocalQueue.status.flavorUsage": "status.flavorsUsage",
    "LocalQueue.status.flavors": "",
    "MultiKueueCluster.spec.clusterProfileRef": "spec.clusterSource.clusterProfileRef",
    "MultiKueueCluster.spec.kubeConfig": "spec.clusterSource.kubeConfig",
    "Workload.spec.priorityClassName": "spec.priorityClassRef",
    "Workload.spec.priorityClassSource": "spec.priorityClassRef",
    "Workload.status.accumulatedPastExexcutionTimeSeconds": "status.accumulatedPastExecutionTimeSeconds",
}
_DEEPEST_SEARCH = 4
_TELLING_PREFIX = 5
_VERSIONED_FAULTS = ("unknown", "enum", "required", "maxItems", "maxProperties", "maxLength", "maximum")


class Hint(NamedTuple):
    """`remark` continues the message. `meant` is where the entry should be. `is_slip`: no release has it here."""

    help: str = ""
    remark: str = ""
    meant: KeyPath | None = None
    is_slip: bool = False


def hint_for(fault: SchemaFault, schema: Schema, root: KeyPath, missing: set[KeyPath]) -> Hint:
    """`missing` are the required fields that the object lacks."""
    if fault.keyword not in ("unknown", "enum"):
        return Hint()
    path = fault.path[len(root) :]
    hint = (
        _half_migrated(fault, path, schema)
        or _other_release(fault, path, schema)
        or _other_version(fault, path, schema)
    )
    if fault.keyword == "enum":
        meant = closest(str(fault.found), map(str, fault.node.schema["enum"]))
        return hint or (Hint(suggesting(meant), is_slip=True) if meant else Hint())
    wanted = [name for name in fault.node.required if (*fault.path[:-1], name) in missing]
    hint = hint or _misspelt(path, fault.node) or _habit(path, fault.node) or _misplaced(path, schema.root)
    hint = hint or _alike(path, wanted) or _alike(path, fault.node.properties)
    if hint is None:
        return Hint()
    return hint if hint.meant is None else hint._replace(meant=root + hint.meant)


def operator_doubt(fault: SchemaFault, hint: Hint, schema: Schema) -> str:
    """Nobody says which release of an operator is installed, so only what holds for all of them is certain."""
    group = group_of(schema.api_version)
    if is_builtin(group) or group in KUEUE_GROUPS or hint.is_slip or fault.node.name == "ObjectMeta":
        return ""
    if fault.keyword == "decimal":
        return f"the webhook of the {schema.root.name} operator, if it has one, rewrites the number"
    if fault.node.standard:
        may_differ = fault.keyword == "unknown" and _in_newest_kubernetes(fault.node.name, str(fault.path[-1]))
    else:
        may_differ = fault.keyword in _VERSIONED_FAULTS
    return other_release_doubt(schema.root.name) if may_differ else ""


def _in_newest_kubernetes(type_name: str, field: str) -> bool:
    newest = (definitions(file, releases_of(file)[0]) for file in (POD_TYPES, kind_file("batch/v1", "Job")))
    return any(field in types[type_name]["properties"] for types in newest if type_name in types)


def _takes(root: SchemaNode, fault: SchemaFault, path: KeyPath) -> bool:
    node = root.at(path)
    return node is not None and (fault.keyword == "unknown" or fault.found in node.schema.get("enum", [fault.found]))


def _half_migrated(fault: SchemaFault, path: KeyPath, schema: Schema) -> Hint | None:
    key = f"{schema.root.name}.{show_path(path)}" + (f"={fault.found}" if fault.keyword == "enum" else "")
    if not schema.api_version.endswith("kueue.x-k8s.io/v1beta2") or key not in _SUCCESSORS:
        return None
    successor = _SUCCESSORS[key]
    remark = f" in v1beta2, where it became {successor}" if successor else " in v1beta2, which dropped it"
    return Hint("run `kqlint migrate`, which finishes the change to v1beta2", remark, tuple(successor.split(".")[:2]))


def _other_release(fault: SchemaFault, path: KeyPath, schema: Schema) -> Hint | None:
    releases = releases_of(schema.file)
    takers = [each for each in releases if _takes(schema.in_release(each).root, fault, path)]
    if not takers:
        return None
    if releases[0] == schema.root.name:
        named = [each for each in takers if each != schema.root.name]
        return Hint(f"remove it, unless the cluster runs {named[0]}", f"; {named[0]} has it") if named else None
    product = product_of(group_of(schema.api_version))
    newer = [each for each in takers if releases.index(each) < releases.index(schema.release)]
    if not newer:
        return Hint("remove it", f" in {product} {schema.release}; {takers[0]} was the last release to have it")
    help = f"remove it, or set --{product.lower()}-version if the cluster runs {newer[-1]} or newer"
    return Hint(help, f" before {product} {newer[-1]}")


def _other_version(fault: SchemaFault, path: KeyPath, schema: Schema) -> Hint | None:
    """A v1beta2 field in an object that still says v1beta1."""
    if not schema.api_version.endswith("kueue.x-k8s.io/v1beta1"):
        return None
    newer = schema._replace(file=schema.file.replace("v1beta1", "v1beta2"))
    if not _takes(newer.in_release(releases_of(newer.file)[0]).root, fault, path):
        return None
    help = "run `kqlint migrate`, which moves the whole object to v1beta2"
    return Hint(help, " in v1beta1; it belongs to v1beta2", ("spec", "kubeConfig") if "clusterSource" in path else None)


def _misspelt(path: KeyPath, parent: SchemaNode) -> Hint | None:
    meant = _closest_field(str(path[-1]), parent)
    # `serveConfig` is no slip for `serveConfigV2`: older releases have it.
    is_slip = not re.fullmatch(rf"{re.escape(str(path[-1]))}V\d", meant or "")
    return Hint(suggesting(meant), meant=(*path[:-1], meant), is_slip=is_slip) if meant else None


@lru_cache(maxsize=256)
def _closest_field(name: str, parent: SchemaNode) -> str | None:
    return closest(name, parent.properties)


def _habit(path: KeyPath, parent: SchemaNode) -> Hint | None:
    """What is right for a similar field elsewhere."""
    name, fields = str(path[-1]), parent.properties
    if "limits" in fields and "requests" in fields and (name in ("cpu", "memory", "ephemeral-storage") or "/" in name):
        return Hint("it belongs under requests or limits", is_slip=True)
    if "matchLabels" in fields:
        return Hint("if it is a label, it belongs under matchLabels", is_slip=True)
    if name == "replicas" and "parallelism" in fields:
        return Hint("a Job's number of pods is its parallelism", is_slip=True)
    return None


def _alike(path: KeyPath, fields: Collection[str]) -> Hint | None:
    """A field that starts the same way. A weaker guess than a misspelling: a new field would look like this too."""
    name = str(path[-1])
    shared, meant = max(((_shared_start(name, each), each) for each in fields), default=(0, ""))
    if shared < _TELLING_PREFIX or shared * 2 < min(len(name), len(meant)):
        meant = next((each for each in fields if each.lower().endswith(name.lower())), "")
    return Hint(suggesting(meant), meant=(*path[:-1], meant)) if meant else None


def _misplaced(path: KeyPath, root: SchemaNode) -> Hint | None:
    """The nearest place, above or below, that has a field of this name."""
    name, parent = str(path[-1]), path[:-1]
    places = [
        (len(parent) - depth + len(below), parent[:depth] + below)
        for depth in range(len(parent), -1, -1)
        if (ancestor := root.at(parent[:depth])) and ancestor.container is dict
        for below in _places_below(ancestor, name, _DEEPEST_SEARCH if depth == len(parent) else 1)
    ]
    if not places or (name in ("name", "type", "kind") and len(places) > 1):
        return None
    place = min(places, key=lambda each: each[0])[1]
    where = f"under {show_path(place)}" if place else "at the top level"
    # Wrong indentation moves a field up or down. One that a sibling has may have been here in another release.
    shared = min(len(place), len(parent))
    return Hint(f"it belongs {where}", meant=(*place, name), is_slip=place[:shared] == parent[:shared])


@lru_cache(maxsize=256)
def _places_below(node: SchemaNode, name: str, depth: int) -> tuple[KeyPath, ...]:
    return tuple(_search(node, name, depth))


def _search(node: SchemaNode, name: str, depth: int) -> Iterator[KeyPath]:
    if name in node.properties:
        yield ()
        return
    for field in node.properties if depth else ():
        child = node.field(field)
        if child is not None and field != "status":
            steps = (field, 0) if child.container is list else (field,)
            inner = child.values if child.container is list else child
            yield from (steps + below for below in (_places_below(inner, name, depth - 1) if inner else ()))


def _shared_start(first: str, second: str) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
