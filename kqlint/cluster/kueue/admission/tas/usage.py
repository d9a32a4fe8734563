"""What has been placed on the nodes so far. Neighbouring nodes with the same load are one range."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.requests import Amounts, add_to

_ENDLESS = 10**18


class NodeRange(NamedTuple):
    start: int
    stop: int
    load: Amounts


_UNUSED = (NodeRange(0, _ENDLESS, {}),)


class NodeUsage(NamedTuple):
    """For each row of numbered nodes, the ranges that cover it, in order."""

    rows: dict[object, tuple[NodeRange, ...]]

    def within(self, row: object, start: int, stop: int) -> Iterator[NodeRange]:
        for each in self.rows.get(row, _UNUSED):
            if each.start < stop and start < each.stop:
                yield NodeRange(max(start, each.start), min(stop, each.stop), each.load)

    def add(self, row: object, start: int, stop: int, load: Amounts) -> None:
        """Puts `load` on each of these nodes."""
        loaded = (each._replace(load=add_to(dict(each.load), load)) for each in self.within(row, start, stop))
        joined: list[NodeRange] = []
        for nodes in (*self.within(row, 0, start), *loaded, *self.within(row, stop, _ENDLESS)):
            if joined and joined[-1].load == nodes.load:
                nodes = nodes._replace(start=joined.pop().start)
            joined.append(nodes)
        self.rows[row] = tuple(joined)

    def copy(self) -> NodeUsage:
        return NodeUsage(dict(self.rows))
