"""What each release of Kueue knows: its feature gates and its integrations."""

import json
import os
from functools import cache
from typing import Any, NamedTuple

from kqlint.bundled import SCHEMAS
from kqlint.kube.target import Version


class Release(NamedTuple):
    """`gates` has the default of each gate that can be named. `exact` is false where a nearby release stands in."""

    gates: dict[str, bool]
    locked: frozenset[str]
    graduated: frozenset[str]
    integrations: tuple[str, ...]
    shipped_integrations: tuple[str, ...]
    exact: bool

    def default(self, gate: str) -> bool:
        """A gate that is still to come is off. One that was removed while on stays on."""
        return self.gates.get(gate, gate in self.graduated)


@cache
def _facts() -> dict[Version, Any]:
    with open(os.path.join(SCHEMAS, "kueue-releases.json"), encoding="utf-8") as file:
        return {(0, int(name.partition(".")[2])): facts for name, facts in json.load(file).items()}


@cache
def release(version: Version) -> Release:
    known = _facts()
    nearest = min(max(version, min(known)), max(known))
    facts = known[nearest]
    gates = dict.fromkeys(facts["on"], True) | dict.fromkeys(facts["off"], False)
    once_on = frozenset(gate for earlier, them in known.items() if earlier < nearest for gate in them["on"])
    return Release(
        gates,
        frozenset(facts["locked"]),
        once_on.difference(gates),
        tuple(facts["integrations"]),
        tuple(facts["shipped"]),
        exact=nearest == version,
    )
