"""Finds the items of a long `items` list by their dashes, so that one can be parsed without the others."""

import re


def item_bounds(source: str, count: int) -> list[int] | None:
    """The offsets at which each item's first line starts and the last item ends, if there plainly are `count` items."""
    head = re.search(r"(?m)^items: *\r?\n(?= *- )( *)", source)
    if head is None:
        return None
    indent, start = head[1], head.start(1)
    after = re.compile(r"\n[^\s#-]").search(source, start)
    end = after.start() + 1 if after else len(source)
    starts = [found.start() + 1 for found in re.compile(rf"\n{indent}-\s").finditer(source, start - 1, end)]
    return [*starts, end] if len(starts) == count else None
