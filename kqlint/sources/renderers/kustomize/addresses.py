"""Finding a built object's value again in the documents that it was made from, where lists may be in another order."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.text.values import KeyPath, dig

# The fields by which a strategic merge tells the items of a list apart.
MERGE_KEYS = ("mountPath", "devicePath", "containerPort", "name", "ip", "topologyKey")


class PathStep(NamedTuple):
    """One step of a key path in the built object, with the value that it leads to."""

    key: str | int
    value: Any


class Found(NamedTuple):
    """A place in a document, and what is written there."""

    path: KeyPath
    value: Any


def steps_to(built: Any, path: KeyPath) -> list[PathStep]:
    """As much of the path as the object has."""
    steps = []
    for key in path:
        if not _holds(built, key):
            break
        built = built[key]
        steps.append(PathStep(key, built))
    return steps


def _holds(holder: Any, key: str | int) -> bool:
    if isinstance(holder, list):
        return isinstance(key, int) and 0 <= key < len(holder)
    return isinstance(holder, dict) and key in holder


def find(written: Any, steps: list[PathStep], start: KeyPath = ()) -> Found | None:
    """Where an object or a strategic-merge patch has the same field."""
    path = start
    for step in steps:
        key = _same_item(written, step) if isinstance(step.key, int) else step.key
        if key is None or not _holds(written, key):
            return None
        written, path = written[key], (*path, key)
    return Found(path, written)


def _same_item(items: Any, step: PathStep) -> int | None:
    if not isinstance(items, list):
        return None
    candidates = list(range(len(items)))
    merge_key = next((key for key in MERGE_KEYS if dig(step.value, key) is not None), None)
    if merge_key:
        named = [index for index in candidates if dig(items[index], merge_key) == step.value[merge_key]]
        # An item whose name was changed is still the one in its place, if all else is the same.
        candidates = named or [index for index in candidates if _renamed(items[index], index, step, merge_key)]
    return max(candidates, key=lambda index: (_likeness(items[index], step.value), index == step.key), default=None)


def _renamed(item: Any, index: int, step: PathStep, merge_key: str) -> bool:
    return isinstance(item, dict) and index == step.key and item | {merge_key: step.value[merge_key]} == step.value


def _likeness(written: Any, built: Any) -> int:
    if isinstance(written, dict) and isinstance(built, dict):
        return sum(built.get(key) == value for key, value in written.items()) + (written == built)
    return int(written == built)


def find_in_operations(operations: list[Any], steps: list[PathStep], *, moved: bool) -> Iterator[Found]:
    """Where a JSON patch writes the field, last operation first. `moved`: its list indexes may have changed since."""
    for index in reversed(range(len(operations))):
        operation = operations[index]
        if dig(operation, "op") not in ("add", "replace", "copy", "move"):
            continue
        pointer = pointer_keys(operation)
        if len(pointer) > len(steps) or not all(_reaches(*pair, moved) for pair in zip(pointer, steps, strict=False)):
            continue
        if "value" not in operation:
            yield Found((index, "path"), steps[-1].value)
        elif _is_that_item(operation["value"], steps[len(pointer) - 1]):
            yield from filter(None, [find(operation["value"], steps[len(pointer) :], (index, "value"))])


def pointer_keys(operation: Any) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in str(dig(operation, "path")).split("/")[1:]]


def _reaches(key: str, step: PathStep, moved: bool) -> bool:
    return key == str(step.key) or (isinstance(step.key, int) and (key == "-" or (moved and key.isdigit())))


def _is_that_item(value: Any, step: PathStep) -> bool:
    """An item that is added to a list is told from its neighbours by its name, or else by all that it holds."""
    if isinstance(step.key, str):
        return True
    merge_key = next((key for key in MERGE_KEYS if dig(value, key) is not None), None)
    return bool(value[merge_key] == dig(step.value, merge_key) if merge_key else value == step.value)


def _field_path_keys(field_path: str) -> list[str]:
    """A replacement's `spec.containers.[name=main].image` or `metadata.labels.[a.b/c]`."""
    return [key.replace("\\.", ".") for key in re.findall(r"\[[^\]]*\]|(?:\\\.|[^.\[])+", field_path)]


def _selects(key: str, step: PathStep) -> bool:
    key = key.strip("[]")
    if isinstance(step.key, str):
        return key == step.key
    field, equals, value = key.partition("=")
    return str(dig(step.value, field) if field else step.value) == value if equals else key in ("*", str(step.key))


def covers(field_path: str, steps: list[PathStep]) -> bool:
    """Whether the field is the one that a replacement's path names, or lies within it."""
    keys = _field_path_keys(field_path)
    return 0 < len(keys) <= len(steps) and all(map(_selects, keys, steps))


def follow(built: Any, field_path: str) -> KeyPath | None:
    """The key path that a replacement's path stands for in an object."""
    path: KeyPath = ()
    for key in _field_path_keys(field_path):
        children = built.items() if isinstance(built, dict) else enumerate(built if isinstance(built, list) else ())
        step = next((step for step in map(PathStep._make, children) if _selects(key, step)), None)
        if step is None:
            return None
        built, path = step.value, (*path, step.key)
    return path
