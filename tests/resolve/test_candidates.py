"""The index of candidates gives what comparing every pair of locations would."""

from random import Random

import pytest

from kqlint.kube.manifest import Manifest
from kqlint.resolve.candidates import CandidateLocations
from kqlint.resolve.source_locations import SourceLocation
from kqlint.sources.renderers.build import Build


def some_location(random):
    folder = "/".join(["", *random.choices("ab", k=random.randrange(1, 5))])
    build = Build(folder, (), cluster=random.choice(["", "", "prod", "dev"]))
    kinds = [{"file": "file"}, {"file": "file"}, {"build": build}, {}, {"outside": True}]
    return SourceLocation(folder, **random.choice(kinds))


@pytest.mark.parametrize("flat", [False, True])
def test_the_nearest_are_those_of_the_highest_nearness(flat):
    random = Random(1)
    for _ in range(500):
        locations = [some_location(random) for _ in range(8)]
        placed = {Manifest({}, None): each for each in random.choices(locations, k=random.randrange(1, 7))}
        candidates = CandidateLocations(list(placed), placed.__getitem__, flat)
        for location in locations:
            ranks = {manifest: location.nearness(place, flat) for manifest, place in placed.items()}
            expected = [manifest for manifest, rank in ranks.items() if rank == max(ranks.values())]
            assert candidates.nearest(location).manifests == expected
