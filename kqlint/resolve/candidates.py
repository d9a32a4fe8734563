"""The definitions that a name or a kind may stand for, indexed by where they are.

Hundreds of sibling clusters may each define the same names. Nothing here goes through all of those for each lookup.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from kqlint.kube.manifest import Manifest
from kqlint.resolve.source_locations import SourceLocation


class NearestDefinitions:
    """Equally near definitions, in order. All the locations that have the same ones share one of these."""

    __slots__ = ("manifests", "members")

    def __init__(self, manifests: Sequence[Manifest]) -> None:
        self.manifests = manifests
        self.members = frozenset(manifests)


class CandidateLocations:
    def __init__(self, manifests: Sequence[Manifest], locate: Callable[[Manifest], SourceLocation], flat: bool) -> None:
        self.manifests = manifests
        self._flat = flat
        self._positions: dict[SourceLocation, list[int]] = {}
        for position, manifest in enumerate(manifests):
            self._positions.setdefault(locate(manifest), []).append(position)
        self.locations = tuple(self._positions)
        self.outside = [each for each in self.locations if each.outside]
        self._by_region: dict[Hashable, list[SourceLocation]] = defaultdict(list)
        for location in self.locations:
            for region in () if location.outside else location.regions(flat):
                self._by_region[region].append(location)
        self._nearest: dict[Hashable, NearestDefinitions] = {}
        self._by_nearest: dict[CandidateLocations, dict[Manifest, list[list[SourceLocation]]]] = {}

    def at(self, locations: Iterable[SourceLocation]) -> list[Manifest]:
        """Those at some locations, in their own order."""
        positions = (position for location in locations for position in self._positions.get(location, ()))
        return [self.manifests[position] for position in sorted(positions)]

    def nearest(self, location: SourceLocation) -> NearestDefinitions:
        region = next((each for each in location.regions(self._flat) if each in self._by_region), None)
        if region not in self._nearest:
            self._nearest[region] = NearestDefinitions(self.at(self._by_region.get(region, self.outside)))
        return self._nearest[region]

    def nearest_to(self, wanted: Iterable[Manifest], among: CandidateLocations) -> set[SourceLocation]:
        """The locations of these candidates whose nearest definitions `among` others include one that is `wanted`."""
        if among not in self._by_nearest:
            groups: dict[NearestDefinitions, list[SourceLocation]] = defaultdict(list)
            for location in self.locations:
                groups[among.nearest(location)].append(location)
            by_definition = self._by_nearest[among] = defaultdict(list)
            for nearest, locations in groups.items():
                for definition in nearest.manifests:
                    by_definition[definition].append(locations)
        found = {id(group): group for each in wanted for group in self._by_nearest[among].get(each, ())}
        return {location for group in found.values() for location in group}
