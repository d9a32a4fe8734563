"""The line reader: a fast reader for simple block-style YAML. It gives the full parser's result, or NotPlain."""

from itertools import islice
from typing import Any

from kqlint.text.placeholders import marked
from kqlint.text.plain_lines import (
    BLANK,
    FLAT,
    NESTED,
    OPEN,
    SCALAR,
    UNKNOWN,
    Lines,
    Mark,
    NotPlain,
    parse_value,
    split_key,
)
from kqlint.text.values import copied

_LINES = {False: Lines(str), True: Lines(marked)}
_MAX_LEVEL = 160  # Keeps the depth well within the limit, with no counting.


def read_plain(source: str, templated: bool) -> Any:
    """The data of one document that ends with a line feed, or None if it is empty. Raises NotPlain."""
    parsed = _LINES[templated]
    lines = source.split("\n")
    root: list[Any] = [None]
    node: Any = root
    current = -2
    outer: list[tuple[int, Any]] = []
    unfilled: Any = 0  # The key or index in `node` whose value may follow on the next lines.
    numbered = enumerate(lines)
    for number, text in numbered:
        level, inner, key, value, shape = parsed[text]
        if level != current:
            if level == BLANK:
                continue
            if level < current:
                while level < current:
                    current, node = outer.pop()
                if level != current:
                    raise NotPlain
            elif unfilled is None:
                last = next(reversed(node)) if type(node) is dict else -1
                node[last], taken = _wrapped_scalar(lines, number - 1, current, parsed)
                next(islice(numbered, taken - 1, taken - 1), None)
                continue
            elif level > _MAX_LEVEL:
                raise NotPlain
            else:
                outer.append((current, node))
                child: Any = [] if level & 1 else {}
                node[unfilled] = child
                node, current = child, level
        if inner:
            outer.append((current, node))
            child = {}
            node.append(child)
            node, current = child, inner
        unfilled = None
        if shape:
            if shape == OPEN:
                unfilled = len(node) if key is None else key
            elif shape == FLAT:
                value = value.copy()
            elif shape == NESTED:
                value = copied(value)
            elif shape == UNKNOWN:
                raise NotPlain
            else:
                value, taken = _long_value(value, lines, number, current // 2, parsed.mark)
                next(islice(numbered, taken, taken), None)
        if key is None:
            node.append(value)
        elif key in node:
            raise NotPlain
        else:
            node[key] = value
    return root[0]


def _wrapped_scalar(lines: list[str], number: int, level: int, parsed: Lines) -> tuple[Any, int]:
    """An unquoted scalar that looked whole on its line, but goes on below it."""
    outer, inner, _, _, shape = parsed[lines[number]]
    written = split_key(lines[number].lstrip(" ").removeprefix("- ").lstrip(" "))[1]
    if (inner or outer) != level or shape != SCALAR or written[0] in "'\"":
        raise NotPlain
    value, taken = _long_value(written, lines, number, level // 2, parsed.mark)
    if not taken:
        raise NotPlain
    return value, taken


def _long_value(head: str, lines: list[str], number: int, column: int, mark: Mark) -> tuple[Any, int]:
    """A value that starts with `head` on one line, and how many more lines it takes."""
    margin = " " * (column + 1)
    end = number + 1
    last = len(lines) - 1
    if head[0] in "|>":
        while end < last and (lines[end].startswith(margin) or not lines[end].strip(" ")):
            end += 1
        return mark(_block_scalar(head.partition(" #")[0].rstrip(" "), lines[number + 1 : end])), end - number - 1
    while lines[end].startswith(margin):
        end += 1
    if head[0] in "[{" and lines[end].strip(" ") in ("]", "}"):
        end += 1
    parts = [part.strip(" ") for part in (head, *lines[number + 1 : end])]
    joined = " ".join(parts)
    if not all(parts) or not joined.isprintable() or " #" in joined:
        raise NotPlain
    # A key must be on one line, which cannot be told once the lines are joined.
    if head[0] in "[{" and any(part[-1] not in ",[]{}" for part in parts[:-2]):
        raise NotPlain
    if head[0] in "[{" and len(parts) > 1 and parts[-2][-1] not in ",[]{}" and parts[-1][0] not in "]}":
        raise NotPlain
    return parse_value(joined, mark), end - number - 1


def _block_scalar(header: str, lines: list[str]) -> str:
    if header[1:] not in ("", "-") or not lines or lines[0].lstrip(" ")[:1] in ("", "\t"):
        raise NotPlain
    indent = len(lines[0]) - len(lines[0].lstrip(" "))
    if any(line[:indent].strip(" ") for line in lines) or not "".join(lines).replace("\t", " ").isprintable():
        raise NotPlain
    text = "\n".join([line[indent:] for line in lines]).rstrip("\n")
    if header[0] == ">":
        if "\n\n" in text or "\n " in text or "\n\t" in text:
            raise NotPlain
        text = text.replace("\n", " ")
    return text if header[1:] else text + "\n"
