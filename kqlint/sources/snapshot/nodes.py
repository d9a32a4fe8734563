"""Groups alike nodes into NodeGroups, without their names, and subtracts what DaemonSets request on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from kqlint.kube.kinds import NODE_GROUP
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.pod import REQUIRED_NODE_TERMS
from kqlint.kube.quantity import ONE, amounts, is_bytes, show_quantity
from kqlint.kube.requests import Amounts, add_to, pod_total
from kqlint.kube.selectors import has_labels, term_selects
from kqlint.kube.taints import untolerated
from kqlint.sources.snapshot.privacy import holds_address
from kqlint.sources.snapshot.read import API_VERSION, WITHHELD
from kqlint.text.values import Fields, dig

_POOL_LABELS = (
    "cloud.google.com/gke-nodepool",
    "eks.amazonaws.com/nodegroup",
    "kubernetes.azure.com/agentpool",
    "karpenter.sh/nodepool",
    "node.kubernetes.io/instance-type",
)
_IDENTITY = re.compile(r"(?i)(?:instance|node|machine|host|vm|provider)[-_.]?id$|hostname|uuid|serial|timestamp|token")
# A label with a different value on each of this many nodes identifies the node, and is withheld.
_MANY_NODES = 10
# Taints for a temporary condition, which do not limit what the node can ever run.
_TRANSIENT_TAINT = re.compile(
    r"node\.kubernetes\.io/|node\.cloudprovider\.|ToBeDeletedBy|DeletionCandidateOf|karpenter\.sh/(?:disrupt|unregistered)"
)


class Folded(NamedTuple):
    """`aliases` gives each node's stand-in name: its group's name and a number."""

    groups: list[Fields]
    aliases: dict[str, str]


class _Group(NamedTuple):
    traits: Fields
    room: Amounts
    members: list[str]


def fold_nodes(nodes: Sequence[Fields], daemon_sets: Sequence[Fields], needed_labels: Collection[str]) -> Folded:
    """`needed_labels` are those that a flavor or a Topology reads: they are kept even where each node has its own."""
    own_labels = _labels_of_single_nodes(nodes) - set(needed_labels)
    alike: dict[str, list[_Group]] = defaultdict(list)
    for node in sorted(nodes, key=lambda node: (sorted(_allocatable(node).items()), node["metadata"]["name"])):
        traits, room = _traits(node, own_labels), _free_allocatable(node, daemon_sets)
        groups = alike[repr(traits)]
        group = next((group for group in groups if _about_equal(group.room, room)), None)
        if group is None:
            groups.append(group := _Group(traits, room, []))
        group.room.update({resource: max(amount, group.room[resource]) for resource, amount in room.items()})
        group.members.append(node["metadata"]["name"])
    return _name([group for traits in sorted(alike) for group in alike[traits]])


def _labels_of_single_nodes(nodes: Iterable[Fields]) -> set[str]:
    values = defaultdict(list)
    for node in nodes:
        for key, value in _labels(node).items():
            values[key].append(value)
    return {key for key, seen in values.items() if _IDENTITY.search(key) or _MANY_NODES <= len(seen) == len(set(seen))}


def _labels(node: Fields) -> dict[str, str]:
    return node["metadata"].get("labels") or {}


def _allocatable(node: Fields) -> Amounts:
    return amounts(dig(node, "status", "allocatable"))


def _traits(node: Fields, own_labels: Collection[str]) -> Fields:
    name = node["metadata"]["name"]
    labels = {
        key: WITHHELD if key in own_labels or value == name or holds_address(value) else value
        for key, value in sorted(_labels(node).items())
        if key != HOSTNAME and not holds_address(key)
    }
    conditions = dig(node, "status", "conditions") or ()
    return {
        "labels": labels,
        "taints": _lasting_taints(node),
        "cordoned": bool(dig(node, "spec", "unschedulable")),
        "ready": all(condition["status"] == "True" for condition in conditions if condition["type"] == "Ready"),
    }


def _lasting_taints(node: Fields) -> list[Fields]:
    taints = [taint for taint in dig(node, "spec", "taints") or () if not _TRANSIENT_TAINT.match(taint["key"])]
    kept = [{field: taint[field] for field in ("key", "value", "effect") if field in taint} for taint in taints]
    for taint in kept:
        if holds_address(taint.get("value", "")):
            taint["value"] = WITHHELD
    return sorted(kept, key=lambda taint: (taint["key"], taint["effect"]))


def _free_allocatable(node: Fields, daemon_sets: Iterable[Fields]) -> Amounts:
    taken: Amounts = {}
    for daemon_set in daemon_sets:
        spec = dig(daemon_set, "spec", "template", "spec") or {}
        if _runs_on(spec, node):
            add_to(taken, pod_total(_with_default_requests(spec)) | {"pods": ONE})
    return {resource: max(0, amount - taken.get(resource, 0)) for resource, amount in _allocatable(node).items()}


def _runs_on(spec: Fields, node: Fields) -> bool:
    labels, terms = _labels(node), dig(spec, *REQUIRED_NODE_TERMS)
    return (
        has_labels(spec.get("nodeSelector") or {}, labels)
        and (terms is None or any(term_selects(term, labels, node["metadata"]["name"]) for term in terms))
        and not untolerated(_lasting_taints(node), spec.get("tolerations") or ())
    )


def _with_default_requests(spec: Fields) -> Fields:
    """In a pod, but not yet in its template, a limit with no request is the request too."""

    def defaulted(container: Fields) -> Fields:
        resources = container.get("resources") or {}
        return container | {"resources": {"requests": resources.get("limits", {}) | resources.get("requests", {})}}

    return spec | {field: list(map(defaulted, spec.get(field) or ())) for field in ("containers", "initContainers")}


def _about_equal(first: Amounts, second: Amounts) -> bool:
    """Machines of one type report memory and disk that differ by a few pages."""
    return first.keys() == second.keys() and all(
        abs(amount - second[resource]) <= (amount // 1000 if is_bytes(resource) else 0)
        for resource, amount in first.items()
    )


def _name(groups: Iterable[_Group]) -> Folded:
    folded = Folded([], {})
    taken: Counter[str] = Counter()
    for group in groups:
        labels = group.traits["labels"]
        pool = next((labels[key] for key in _POOL_LABELS if labels.get(key, WITHHELD) != WITHHELD), "")
        stem = re.sub(r"[^a-z0-9]+", "-", pool.lower()).strip("-") or "nodes"
        taken[stem] += 1
        name = stem if taken[stem] == 1 else f"{stem}.{taken[stem]}"
        room = {resource: show_quantity(amount, resource) for resource, amount in sorted(group.room.items())}
        spec = {"size": len(group.members), **group.traits, "allocatable": room}
        folded.groups.append({"apiVersion": API_VERSION, "kind": NODE_GROUP, "metadata": {"name": name}, "spec": spec})
        folded.aliases.update({node: f"{name}-{number}" for number, node in enumerate(sorted(group.members), 1)})
    return folded
