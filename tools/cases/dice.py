"""Random choices, in the shapes that manifests need."""

from random import Random
from typing import Any, TypeVar

T = TypeVar("T")


class Dice(Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def one(self, *choices: T) -> T:
        return self.choice(choices)

    def maybe(self, share: float, **fields: Any) -> dict[str, Any]:
        """The fields, or none of them."""
        return fields if self.chance(share) else {}
