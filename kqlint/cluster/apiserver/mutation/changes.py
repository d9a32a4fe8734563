"""Finds what a policy changed in the object that it was shown, and makes the same change to the manifest's own data.

A policy is shown the object with all of the server's defaults. Those must not end up in the manifest.
"""

from typing import Any, Literal, NamedTuple

from kqlint.text.values import KeyPath, Placeholder

_ABSENT: Any = object()


class FieldChange(NamedTuple):
    """A value that is `set` or `removed`, or a list's item that `shifted` from `old_path`."""

    action: Literal["set", "removed", "shifted"]
    path: KeyPath
    value: Any = None
    old_path: KeyPath = ()


def carried_over(own: Any, before: Any, after: Any, uncertain: bool = False) -> tuple[Any, list[FieldChange]]:
    """`own` with the difference between `before` and `after`. An `uncertain` change writes placeholders."""
    differ = _Differ(uncertain)
    return differ.carry(own, before, after, (), ()), differ.changes


def as_placeholders(value: Any) -> Any:
    """The same shape, with every scalar unknown."""
    if isinstance(value, dict):
        return {key: as_placeholders(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_placeholders, value))
    return Placeholder(value)


class _Differ:
    def __init__(self, uncertain: bool) -> None:
        self._uncertain = uncertain
        self.changes: list[FieldChange] = []

    def carry(self, own: Any, before: Any, after: Any, path: KeyPath, old_path: KeyPath) -> Any:
        if _is_same(before, after):
            return own
        if isinstance(after, dict) and (isinstance(before, dict) or after):
            return self._mapping(_as(dict, own), _as(dict, before), after, path, old_path)
        if isinstance(after, list) and (isinstance(before, list) or after):
            before = _as(list, before)
            own = own if isinstance(own, list) and len(own) == len(before) else before
            return self._list(own, before, after, path, old_path)
        self.changes.append(FieldChange("set", path, after))
        return as_placeholders(after) if self._uncertain else after

    def _mapping(self, own: Any, before: Any, after: Any, path: KeyPath, old_path: KeyPath) -> Any:
        result = dict(own)
        for key, value in after.items():
            if not _is_same(before.get(key, _ABSENT), value):
                result[key] = self.carry(own.get(key), before.get(key, _ABSENT), value, (*path, key), (*old_path, key))
        for key in [key for key in before if key not in after]:
            self.changes.append(FieldChange("removed", (*path, key)))
            if not self._uncertain:
                result.pop(key, None)
        return result

    def _list(self, own: Any, before: Any, after: Any, path: KeyPath, old_path: KeyPath) -> Any:
        result, old_indexes = [], _old_indexes(before, after)
        for index, (item, old) in enumerate(zip(after, old_indexes, strict=True)):
            if old is None:
                self.changes.append(FieldChange("set", (*path, index), item))
                result.append(as_placeholders(item) if self._uncertain else item)
                continue
            if old != index:
                self.changes.append(FieldChange("shifted", (*path, index), old_path=(*old_path, old)))
            result.append(self.carry(own[old], before[old], item, (*path, index), (*old_path, old)))
        dropped = [own[index] for index in sorted(set(range(len(before))).difference(old_indexes))]
        if dropped:
            self.changes.append(FieldChange("removed", path))
        return result + as_placeholders(dropped) if self._uncertain else result


def _is_same(first: Any, second: Any) -> bool:
    return bool(first == second) and (type(first) is bool) == (type(second) is bool)


def _as(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()


def _identity(item: Any) -> str:
    name = item.get("name") if isinstance(item, dict) else None
    return f"name {name}" if name else repr(item)


def _old_indexes(before: list[Any], after: list[Any]) -> list[int | None]:
    """For each item of `after`, the one in `before` that has its name or equals it."""
    waiting: dict[str, list[int]] = {}
    for index in reversed(range(len(before))):
        waiting.setdefault(_identity(before[index]), []).append(index)
    return [waiting[identity].pop() if waiting.get(identity) else None for identity in map(_identity, after)]
