"""Whether one name is a typo of another, rather than the next in a series."""

import re
from fnmatch import fnmatchcase
from itertools import pairwise

from kqlint.text.placeholders import PLACEHOLDER
from kqlint.text.words import edits_between

_LONG_NAME = 8
_SHORT_WORD = 3


def _words(name: str) -> list[str]:
    return re.split(r"[-_.]", name.lower())


def is_near_miss(name: str, defined: str) -> bool:
    most = 2 if max(len(name), len(defined)) >= _LONG_NAME else 1
    if name == defined or edits_between(name.lower(), defined.lower(), most) > most:
        return False
    return not _are_siblings(name, defined)


def likeness_of(name: str, other: str) -> float:
    """The share of their pairs of adjacent letters that two names have in common, for ranking candidates."""
    ours, theirs = (set(pairwise(each.lower())) for each in (name, other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def adds_one_word(name: str, defined: str) -> bool:
    """As in `ref` and `ref-flavor`."""
    shorter, longer = sorted((_words(name), _words(defined)), key=len)
    return len(longer) == len(shorter) + 1 and shorter in (longer[1:], longer[:-1])


def could_become(template: str, name: str) -> bool:
    """Whether some filling-in gives the name: `${TEAM}-queue` can be `vision-queue`, and never `training`."""
    fixed = re.split(rf"{PLACEHOLDER}|[A-Z][A-Z0-9_-]*", template)
    if not all(re.fullmatch(r"[a-z0-9.-]*", piece) for piece in fixed):
        return True
    return fnmatchcase(name, "*".join(fixed))


def _are_siblings(first: str, second: str) -> bool:
    """Names from one series: `team-a` and `team-b`, `cpu-queue` and `gpu-queue`, `a100` and `h100`, `q` and `q-2`."""
    ours, theirs = _words(first), _words(second)
    if ours == theirs:
        return False
    if len(ours) != len(theirs):
        return adds_one_word(first, second)
    return any(_are_different_words(a, b) for a, b in zip(ours, theirs, strict=True) if a != b)


def _are_different_words(first: str, second: str) -> bool:
    letters = [re.sub(r"\d", "", word) for word in (first, second)]
    if letters[0] == letters[1]:
        return True
    if sorted(first) == sorted(second):
        return False
    if len(first) == len(second) and (len(first) <= _SHORT_WORD or (letters[0] != first and letters[1] != second)):
        return True
    return max(len(first), len(second)) < 6 and edits_between(first, second, 1) > 1
