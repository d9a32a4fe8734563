"""Where an object sits in the project, and how near two such places are."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator
from typing import Any

from kqlint.sources.renderers.build import Build

SAME_BUILD = 1_000_001
SAME_CLUSTER = 999_999
SAME_FILE = 1_000_000
FARTHEST = -1


class SourceLocation:
    """A build, a file that defines names, or else a folder. Objects at one location resolve every name alike.

    The `outside` location holds the objects of the snapshot and the config, which those of the project override.
    """

    __slots__ = ("build", "file", "folder", "memory", "outside")

    def __init__(
        self, folder: str, *, file: str | None = None, build: Build | None = None, outside: bool = False
    ) -> None:
        self.folder = tuple(folder.rstrip(os.sep).split(os.sep))
        self.file = file
        self.build = build
        self.outside = outside
        self.memory: dict[Any, Any] = {}

    @property
    def cluster(self) -> str:
        """The one that Flux or Argo CD apply it to, if any."""
        return self.build.cluster if self.build else ""

    def nearness(self, definition: SourceLocation, flat: bool = False) -> int:
        """The higher, the nearer. In a `flat` project the user has said what belongs together, so folders do not."""
        if definition.outside:
            return FARTHEST
        if definition is self and self.build is not None:
            return SAME_BUILD
        if flat:
            return 0
        if definition is self:
            return SAME_FILE
        if self.cluster and self.cluster == definition.cluster:
            return SAME_CLUSTER
        if self.folder == definition.folder:
            return len(self.folder)
        depth = 0
        for own, other in zip(self.folder, definition.folder, strict=False):
            if own != other:
                break
            depth += 1
        return depth

    def regions(self, flat: bool) -> Iterator[Hashable]:
        """What it is in, narrowest first: itself, its cluster, each folder above. The nearest share the narrowest."""
        if self.build is not None or not flat:
            yield self
        if self.cluster and not flat:
            yield self.cluster
        yield from (self.folder[:depth] for depth in range(0 if flat else len(self.folder), -1, -1))

    def is_beside(self, other: SourceLocation) -> bool:
        return self is other or (not other.outside and self.folder == other.folder)

    def shares_inputs(self, other: SourceLocation) -> bool:
        """Whether two builds are variants of one base."""
        return (
            self.build is not None and other.build is not None and not self.build.inputs.isdisjoint(other.build.inputs)
        )
