"""Changes to a document, and what each does to its data."""

from typing import Any, Literal, NamedTuple

from kqlint.text.values import KeyPath, copied, dig


class Edit(NamedTuple):
    """`set` writes `argument` at `path`, making the mappings above it. `drop` takes the entry out.

    `rename` gives the entry the key `argument`. `wrap` puts an entry, or a list's item, under a new key `argument`.
    `move` takes the entry to the key path `argument`, and drops the mappings that this leaves empty. `reorder` puts a
    list in the order of the old indexes in `argument`.
    """

    action: Literal["set", "drop", "rename", "wrap", "move", "reorder"]
    path: KeyPath
    argument: Any = None


class CannotEdit(Exception):
    """The edit does not fit the data, or cannot be made in this text."""


def edit_data(data: Any, edit: Edit) -> None:
    """Makes the edit in place."""
    try:
        _edit_data(data, edit)
    except (LookupError, TypeError, AttributeError) as error:
        raise CannotEdit from error


def _edit_data(data: Any, edit: Edit) -> None:
    action, path, argument = edit
    parent, step = dig(data, *path[:-1]), path[-1]
    if action == "set":
        _put(data, path, copied(argument))
    elif action == "drop":
        del parent[step]
    elif action == "reorder":
        if sorted(argument) != list(range(len(parent[step]))):
            raise CannotEdit
        parent[step] = [parent[step][index] for index in argument]
    elif action == "move":
        _put(data, argument, parent[step])
        _edit_data(data, Edit("drop", emptied_by_drop(data, path)))
    elif isinstance(parent, list):
        parent[int(step)] = {argument: parent[int(step)]}
    elif argument in parent:
        raise CannotEdit
    else:
        parent[argument] = parent.pop(step) if action == "rename" else {step: parent.pop(step)}


def emptied_by_drop(data: Any, path: KeyPath) -> KeyPath:
    """The outermost entry that holds nothing but the one at `path`."""
    while len(path) > 1 and isinstance(path[-2], str) and len(dig(data, *path[:-1])) == 1:
        path = path[:-1]
    return path


def _put(data: Any, path: KeyPath, value: Any) -> None:
    for step in path[:-1]:
        if isinstance(data, dict) and data.get(step) is None:
            data[step] = {}
        data = data[step]
    data[path[-1]] = value
