"""Finds the names that a misspelt one may stand for, without comparing it with each."""

import re
from collections import defaultdict
from collections.abc import Iterable

_FEW = 64
# Only this much of a name is indexed, as the number of its variants grows with the square of its length.
_INDEXED_LENGTH = 32


class SimilarNames:
    def __init__(self, names: Iterable[str]) -> None:
        self.all = list(names)
        self._order = {name: position for position, name in enumerate(self.all)}
        self._by_digits: dict[str, list[str]] = defaultdict(list)
        for name in self._order:
            self._by_digits[_digits(name)].append(name)
        self._by_variant: dict[str, dict[str, list[str]]] = {}

    def candidates(self, name: str) -> list[str]:
        """In their given order. Of many names, those with the same digits that may be within two edits of it.

        Names with other digits are a series, such as `team-11` and `team-12`.
        """
        if len(self._order) <= _FEW:
            return self.all
        digits = _digits(name)
        same_digits = self._by_digits.get(digits, [])
        if len(same_digits) <= _FEW:
            return same_digits
        if digits not in self._by_variant:
            self._by_variant[digits] = defaultdict(list)
            for each in same_digits:
                for variant in _variants(each):
                    self._by_variant[digits][variant].append(each)
        found = {each for variant in _variants(name) for each in self._by_variant[digits].get(variant, ())}
        return sorted(found, key=self._order.__getitem__)


def _digits(name: str) -> str:
    return re.sub(r"\D", "", name)


def _variants(name: str) -> set[str]:
    """The name less up to two characters. Two names that are within two edits share one of these."""
    variants = {name.lower()[:_INDEXED_LENGTH]}
    for _ in range(2):
        variants |= {each[:index] + each[index + 1 :] for each in variants for index in range(len(each))}
    return variants
