"""Turns a `patchStrategicMerge` with anchors into a plain strategic merge patch for one object."""

from typing import Any

from kqlint.cel.errors import Undecided
from kqlint.cluster.apiserver.kyverno.patterns import ADD_IF_ABSENT, CONDITIONAL, GLOBAL, mismatch, split_anchor
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.text.values import Fields, KeyPath, Placeholder, dig


class _ConditionFailed(Exception):
    """A conditional anchor skips the list item that it is in. A global one skips the whole patch."""

    def __init__(self, anchor: str) -> None:
        self.anchor = anchor


def resolve_anchors(pattern: Fields, body: Fields) -> tuple[Fields, Gap | None]:
    """The patch, which is empty if a condition fails. With a Gap, some condition was taken to hold."""
    resolver = _AnchorResolver()
    try:
        return resolver.mapping(pattern, body), resolver.doubt
    except _ConditionFailed:
        return {}, None


def line_of(pattern: FieldRef, path: KeyPath, body: Fields) -> FieldRef:
    """The entry of the pattern that set the value at `path` in `body`, or the nearest one above it."""
    for depth, step in enumerate(path):
        written = pattern.value
        if isinstance(written, dict):
            found = [key for key in written if split_anchor(key)[1] == step]
        elif isinstance(written, list):
            item = dig(body, *path[: depth + 1])
            found = [index for index, each in enumerate(written) if _is_for(each, item)] or [0]
        else:
            found = []
        if not found:
            break
        pattern = pattern.at(found[0])
    return pattern


def _is_for(entry: Any, item: Any) -> bool:
    return bool(entry == item or (dig(entry, "name") is not None and dig(entry, "name") == dig(item, "name")))


class _AnchorResolver:
    def __init__(self) -> None:
        self.doubt: Gap | None = None

    def mapping(self, pattern: Fields, resource: Any) -> Fields:
        resource = resource if isinstance(resource, dict) else {}
        entries = [(*split_anchor(key), value) for key, value in pattern.items()]
        for wanted in (GLOBAL, CONDITIONAL):
            for anchor, name, value in entries:
                if anchor == wanted and not self._holds(name, value, resource):
                    raise _ConditionFailed(anchor)
        patch = {}
        for anchor, name, value in entries:
            if anchor in (GLOBAL, CONDITIONAL) and not _adds_directly(value):
                continue
            if anchor == ADD_IF_ABSENT and name in resource:
                continue
            if anchor == ADD_IF_ABSENT and Placeholder in map(type, resource):
                self.doubt = PLACEHOLDER_GAP
            resolved = self._value(value, resource.get(name))
            if resolved or not value:
                patch[name] = resolved
        return patch

    def _value(self, pattern: Any, resource: Any) -> Any:
        if isinstance(pattern, dict):
            return self.mapping(pattern, resource)
        if isinstance(pattern, list):
            items = resource if isinstance(resource, list) else []
            return [resolved for entry in pattern for resolved in self._items(entry, items)]
        return pattern

    def _items(self, entry: Any, items: list[Any]) -> list[Any]:
        """An entry with anchors stands for each item of the object's list that meets its conditions."""
        anchors = _anchors_in(entry)
        if not anchors or not isinstance(entry, dict):
            return [entry]
        patches = []
        for item in items:
            try:
                patches.append((self.mapping(entry, item), dig(item, "name")))
            except _ConditionFailed:
                continue
        if GLOBAL in anchors:
            if not patches:
                raise _ConditionFailed(GLOBAL)
            return []
        return [patch | {"name": name} for patch, name in patches if patch and name]

    def _holds(self, name: str, condition: Any, resource: Fields) -> bool:
        try:
            return name in resource and (_adds_directly(condition) or not mismatch(resource[name], condition))
        except Undecided as undecided:
            self.doubt = undecided.gap
            return True


def _adds_directly(value: Any) -> bool:
    return isinstance(value, dict) and any(split_anchor(key)[0] == ADD_IF_ABSENT for key in value)


def _anchors_in(value: Any) -> set[str]:
    if isinstance(value, list):
        return set().union(*map(_anchors_in, value))
    if not isinstance(value, dict):
        return set()
    own = {split_anchor(key)[0] for key in value} & {ADD_IF_ABSENT, CONDITIONAL, GLOBAL}
    return own.union(*map(_anchors_in, value.values()))
