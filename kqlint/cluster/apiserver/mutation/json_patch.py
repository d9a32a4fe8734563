"""JSON patches (RFC 6902), as the API server and Kyverno apply them."""

import re
from typing import Any

import jsonpatch
from jsonpointer import JsonPointer, JsonPointerException

from kqlint.cel.errors import EvalError, Undecided
from kqlint.kube.reasons import PLACEHOLDER_GAP
from kqlint.text.values import Fields, KeyPath, Placeholder, copied, dig, with_value


class FailedTest(EvalError):
    """A `test` operation does not hold."""


def patched(body: Fields, operations: list[Fields], makes_parents: bool = False) -> Fields:
    """Raises EvalError. With `makes_parents`, as in Kyverno, a missing path fails neither `add` nor `remove`."""
    body = copied(body)
    for operation in operations:
        verb, pointer = operation.get("op"), operation.get("path")
        if Placeholder in map(type, (verb, pointer, operation.get("from"))):
            raise Undecided(PLACEHOLDER_GAP)
        path = key_path(pointer, body)
        operation = {"value": None, **operation, "path": JsonPointer.from_parts(map(str, path)).path}
        if verb == "test" and dig(body, *path[:-1]) is None:
            raise EvalError(f"`test` at {pointer} finds no such place in the object")
        if verb == "test" and type(dig(body, *path)) is Placeholder:
            raise Undecided(PLACEHOLDER_GAP)
        if verb == "add" and str(pointer).endswith("/-1") and isinstance(path[-1], int):
            operation["path"] = str(pointer).removesuffix("1")
        if makes_parents and verb == "remove" and dig(body, *path) is None:
            continue
        if makes_parents and verb == "add":
            body = _with_parents(body, path)
        if verb == "replace" and isinstance(dig(body, *path[:-1]), dict):
            # The Go library lets `replace` add a missing key.
            operation = operation | {"op": "add"}
        body = _applied(body, operation)
    return body


def key_path(pointer: Any, body: Fields) -> KeyPath:
    """A JSON pointer as a key path. Digits are an index, except within a mapping of `body`; -1 is a list's last."""
    try:
        parts = JsonPointer(pointer).parts
    except (JsonPointerException, TypeError):
        raise EvalError(f"{pointer!r} is no JSON pointer") from None
    path: KeyPath = ()
    for part in parts:
        holder = dig(body, *path)
        if re.fullmatch("[0-9]{1,9}", part) and not isinstance(holder, dict):
            path += (int(part),)
        elif re.fullmatch("-[0-9]{1,9}", part) and isinstance(holder, list) and len(holder) + int(part) >= 0:
            path += (len(holder) + int(part),)
        else:
            path += (part,)
    return path


def touched_by(pointer: str, body: Fields) -> KeyPath:
    """The field that an operation at this pointer changes. For an item of a list, that is the list."""
    try:
        path = key_path(pointer, body)
    except EvalError:
        return ()
    return path[:-1] if path and (path[-1] == "-" or isinstance(path[-1], int)) else path


def _with_parents(body: Fields, path: KeyPath) -> Fields:
    for depth in range(1, len(path)):
        parent, holder = path[:depth], dig(body, *path[: depth - 1])
        if dig(body, *parent) is None:
            empty: Any = [] if path[depth] == "-" or isinstance(path[depth], int) else {}
            if isinstance(holder, dict):
                body = with_value(body, parent, empty)
            elif isinstance(holder, list) and parent[-1] == len(holder):
                body = with_value(body, parent[:-1], [*holder, empty])
    return body


def _applied(body: Fields, operation: Fields) -> Fields:
    what = f"`{operation.get('op')}` at {operation.get('path')}"
    try:
        result = jsonpatch.apply_patch(body, [copied(operation)], in_place=True)
    except jsonpatch.JsonPatchTestFailed:
        raise FailedTest(f"{what} does not hold") from None
    except jsonpatch.InvalidJsonPatch:
        raise EvalError(f"{what} is no valid patch operation") from None
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError):
        raise EvalError(f"{what} finds no such place in the object") from None
    if not isinstance(result, dict):
        raise EvalError(f"{what} leaves no object")
    return result
