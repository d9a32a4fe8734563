"""What one release of Kueue knows and does: its feature gates, its integrations and its behaviours."""

import json
import os
from functools import cache
from typing import Any, NamedTuple

from kqlint.bundled import SCHEMAS
from kqlint.kube.target import DEFAULT_KUEUE, Target, Version, show_version
from kqlint.model.release_changes import CHANGES, EIGHTEEN_POD_SETS, TEN_POD_SETS, Change

MOST_POD_SETS_EVER = 18


class Release(NamedTuple):
    """One patch release of Kueue.

    `feature_gates` has the default of each feature gate that it knows. `exact` is false where the gates are those of
    the nearest known release. `alternatives` are the releases that the cluster may run instead, and `uncertainty` says
    why that is not known.
    """

    changes: frozenset[Change]
    feature_gates: dict[str, bool]
    locked: frozenset[str]
    graduated: frozenset[str]
    integrations: tuple[str, ...]
    shipped_integrations: tuple[str, ...]
    exact: bool
    alternatives: "tuple[Release, ...]" = ()
    uncertainty: str = ""

    def default(self, feature: str) -> bool:
        """Whether a feature gate is on by default. A future one is off, and one that graduated is on."""
        return self.feature_gates.get(feature, feature in self.graduated)

    def has(self, change: Change) -> bool:
        return change in self.changes

    def doubt(self, change: Change) -> str:
        """For `Reason.doubted`, where a reason rests on the release having, or lacking, this behaviour."""
        differs = any(other.has(change) != self.has(change) for other in self.alternatives)
        return self.uncertainty if differs else ""

    @property
    def most_pod_sets(self) -> int:
        if self.has(EIGHTEEN_POD_SETS):
            return MOST_POD_SETS_EVER
        return 10 if self.has(TEN_POD_SETS) else 8

    def pod_sets_doubt(self, count: int) -> str:
        """For `Reason.doubted`, where this many pod sets are too many."""
        return self.uncertainty if any(count <= other.most_pod_sets for other in self.alternatives) else ""


def release_of(target: Target) -> Release:
    """With no patch number it is the latest patch, and the earlier ones are its alternatives, but in a closed world."""
    minor, patch = target.kueue, target.kueue_patch
    release = _release(minor, _latest_patch(minor) if patch is None else patch)
    if target.kueue_doubt:
        return release._replace(alternatives=_every_minor(), uncertainty=target.kueue_doubt)
    if patch is None and not target.stock:
        why = (
            f"an earlier patch of Kueue {show_version(minor)} differs; a `kueueVersion` with its patch would settle it"
        )
        return release._replace(alternatives=_earlier_patches(minor), uncertainty=why)
    return release


@cache
def _facts() -> dict[Version, Any]:
    with open(os.path.join(SCHEMAS, "kueue-releases.json"), encoding="utf-8") as file:
        return {(0, int(name.partition(".")[2])): facts for name, facts in json.load(file).items()}


def _latest_patch(minor: Version) -> int:
    return int(_facts()[minor]["latestPatch"]) if minor in _facts() else 0


@cache
def _earlier_patches(minor: Version) -> tuple[Release, ...]:
    return tuple(_release(minor, patch) for patch in range(_latest_patch(minor)))


@cache
def _every_minor() -> tuple[Release, ...]:
    return tuple(_release(minor, _latest_patch(minor)) for minor in _facts() if minor <= DEFAULT_KUEUE)


@cache
def _release(minor: Version, patch: int) -> Release:
    known = _facts()
    nearest = min(max(minor, min(known)), max(known))
    facts = known[nearest]
    gates = dict.fromkeys(facts["on"], True) | dict.fromkeys(facts["off"], False)
    # An earlier patch is stored as its differences from the latest. A gate that it lacks is null.
    gates |= facts["patches"].get(str(patch), {})
    gates = {name: default for name, default in gates.items() if default is not None}
    once_on = frozenset(feature for earlier, them in known.items() if earlier < nearest for feature in them["on"])
    return Release(
        frozenset(change for change in CHANGES if change.is_in(minor[1], patch)),
        gates,
        frozenset(facts["locked"]),
        once_on.difference(gates, facts["on"], facts["off"]),
        tuple(facts["integrations"]),
        tuple(facts["shipped"]),
        exact=nearest == minor and patch <= facts["latestPatch"],
    )
