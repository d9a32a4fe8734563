"""The values that a document is made of, and addresses within it."""

from typing import Any, Literal, NamedTuple

Fields = dict[str, Any]
KeyPath = tuple[str | int, ...]
_COLLECTIONS = (dict, list)


class Placeholder(str):
    """A scalar that a template will fill in, wholly or in part. Its text is what the file says, such as `${QUEUE}`."""

    __slots__ = ()


class Span(NamedTuple):
    """Lines and columns start at 1; `end_column` is one past the end."""

    line: int
    column: int
    end_line: int
    end_column: int


class Fix(NamedTuple):
    """An edit with one right answer, in the object that its finding is on.

    `quote` makes the scalar at `path` a string. `set` writes `argument` at `path`. `move` takes the entry at `path` to
    the key path `argument`. `reorder` puts the list at `path` in the order of the old indexes in `argument`.
    """

    action: Literal["quote", "set", "move", "reorder"]
    path: KeyPath
    argument: Any = None

    def __hash__(self) -> int:
        return hash(self.path)


def dig(value: Any, *path: str | int) -> Any:
    """The value at a key path, or None where the path leads nowhere."""
    for step in path:
        if type(value) is dict:
            value = value.get(step)
        elif type(value) is list and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def show_path(path: KeyPath) -> str:
    """A key path as people write it: `spec.containers[0].resources.limits[nvidia.com/gpu]`."""
    steps = (f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{step}]" for step in path)
    return "".join(steps).removeprefix(".")


def with_value(holder: Any, path: KeyPath, value: Any) -> Any:
    """A copy of `holder` that has `value` at `path`. Missing mappings are made; what is off the path is shared."""
    if not path:
        return value
    changed = holder.copy() if type(holder) in _COLLECTIONS else {}
    changed[path[0]] = with_value(dig(holder, path[0]), path[1:], value)
    return changed


def copied(value: Any) -> Any:
    """A deep copy, many times faster than the standard library's."""
    if type(value) is dict:
        return {key: copied(item) if type(item) in _COLLECTIONS else item for key, item in value.items()}
    if type(value) is list:
        return [copied(item) if type(item) in _COLLECTIONS else item for item in value]
    return value
