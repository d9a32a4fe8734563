"""Placeholders with no brackets: a bare `NODEPOOL_NAME` where a name or an amount belongs."""

import re
from collections.abc import Callable
from typing import Any

from kqlint.kube.manifest import Manifest
from kqlint.text.values import Placeholder

_UPPER_SNAKE_CASE = r"(?<![A-Za-z0-9_])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?![A-Za-z0-9_])"
_ANY_CAPITALS = r"[A-Z][A-Z0-9]*(?:[_-][A-Z0-9]+)+|[A-Z]{4,}"
# Two patterns, because one that starts with a literal is searched for many times faster.
_JOINED, _CAPITAL_VALUE = re.compile(r"_[A-Z0-9]"), re.compile(r": [A-Z]{4}")
_VARIABLE = re.compile(r"- name: [A-Z0-9_]+\n +value")
# Fields in which no real value is all capitals.
_NAME_FIELDS = frozenset(
    {"name", "namespace", "generateName", "clusterQueue", "cohort", "cohortName", "kueue.x-k8s.io/queue-name"}
    | {"serviceAccountName", "claimName", "secretName", "priorityClassName", "runtimeClassName", "schedulerName"}
    | {"containerPort", "port", "replicas", "parallelism", "completions", "nominalQuota", "cpu", "memory"}
    | {"nvidia.com/gpu", "google.com/tpu", "storageClassName", "volumeName", "storage", "nodeName", "topologyName"}
)
# A policy names variables such as `HF_HOME` in these.
_POLICY_TEXT = frozenset({"expression", "messageExpression", "valueExpression", "message", "patchesJson6902"})
# Values that clouds really spell this way.
_REAL_VALUES = frozenset({"ON_DEMAND", "CAPACITY_BLOCK", "TIME_SHARING"})
# Fields in which capitals are meant literally.
_LITERAL = frozenset(
    {"preconditions", "deny", "env", "envFrom", "command", "args", "capabilities", "data", "stringData", "annotations"}
)


def mark_bare_names(manifest: Manifest, written: str | None) -> Manifest:
    """The manifest, with each such value made a Placeholder. `written` is its text, searched first to avoid the walk.

    A List's item has none: searching the whole List for each would take quadratic time.
    """
    rest = written and _VARIABLE.sub("", written)
    is_spared = rest is not None and not _JOINED.search(rest) and not _CAPITAL_VALUE.search(rest)
    if manifest.known_kind == "CustomResourceDefinition" or is_spared or not _mark(manifest.data, _is_bare_name):
        return manifest
    _mark(manifest.data, _has_word_in_capitals)
    marked = Manifest(manifest.data, manifest.origin, manifest.namespace)
    marked.unknown_paths = manifest.unknown_paths
    return marked


def _mark(holder: dict[str, Any] | list[Any], is_placeholder: Callable[[str | int, str], bool]) -> bool:
    changed = False
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if type(value) is str:
            if not value.islower() and is_placeholder(key, value):
                holder[key] = Placeholder(value)  # type: ignore[index]
                changed = True
        elif (type(value) is dict or type(value) is list) and not _is_literal(key):
            changed |= _mark(value, is_placeholder)
    return changed


def _is_literal(key: str | int) -> bool:
    return key in _LITERAL or str(key).endswith("Capabilities")


def _is_bare_name(key: str | int, value: str) -> bool:
    if key in _POLICY_TEXT or value in _REAL_VALUES:
        return False
    if "_" in value and re.search(_UPPER_SNAKE_CASE, value):
        return True
    return key in _NAME_FIELDS and re.fullmatch(_ANY_CAPITALS, value) is not None


def _has_word_in_capitals(key: str | int, value: str) -> bool:
    """As in `DISKTYPE-class`. By itself that may be a mistake, so it counts only beside a sure placeholder."""
    is_name = key in _NAME_FIELDS or str(key).endswith("Name")
    return is_name and re.search(r"(?:^|[-.])[A-Z]{4,}(?:[-.]|$)", value) is not None
