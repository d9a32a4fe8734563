"""What each release of Kueue knows: its feature gates and its integrations."""

import json
import os
from functools import cache
from typing import Any, NamedTuple

from kqlint.bundled import SCHEMAS
from kqlint.kube.target import Version


class Release(NamedTuple):
    """One minor release of Kueue.

    `feature_gates` has the default of each feature gate that it knows. `exact` is false where the facts are those of
    the nearest known release.
    """

    feature_gates: dict[str, bool]
    locked: frozenset[str]
    graduated: frozenset[str]
    integrations: tuple[str, ...]
    shipped_integrations: tuple[str, ...]
    exact: bool

    def default(self, feature: str) -> bool:
        """Whether a feature gate is on by default. A future one is off, and one that graduated is on."""
        return self.feature_gates.get(feature, feature in self.graduated)


@cache
def _facts() -> dict[Version, Any]:
    with open(os.path.join(SCHEMAS, "kueue-releases.json"), encoding="utf-8") as file:
        return {(0, int(name.partition(".")[2])): facts for name, facts in json.load(file).items()}


@cache
def release(version: Version) -> Release:
    known = _facts()
    nearest = min(max(version, min(known)), max(known))
    facts = known[nearest]
    feature_gates = dict.fromkeys(facts["on"], True) | dict.fromkeys(facts["off"], False)
    once_on = frozenset(feature for earlier, them in known.items() if earlier < nearest for feature in them["on"])
    return Release(
        feature_gates,
        frozenset(facts["locked"]),
        once_on.difference(feature_gates),
        tuple(facts["integrations"]),
        tuple(facts["shipped"]),
        exact=nearest == version,
    )
