"""Which entry of a chart's values gave a rendered field its value.

Helm does not say, so the entry is recognised: it has the field's value, the template's line names its key, and the
entries around it (the team, the flavor) are named in the rendered object too.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from kqlint.sources.renderers.helm.values import Values, children
from kqlint.text.values import KeyPath, dig

_KEY_IN_ACTION, _SAME_KEY, _SAME_NAME, _PART_OF_NAME = 4, 2, 2, 1
_BUILT_IN = r"\.(?:Release|Chart|Capabilities|Template)\.\w+"
_ARITHMETIC = r"(?<![.\w$])(?:add1?|sub|mul|div|max|min)f? "
_INDIRECT = r"\$\w+|\b(?:include|template|tpl|index|get)\b|(?<![\w)$])\.(?!\w)"


class _ValuesEntry(NamedTuple):
    path: KeyPath
    value: Any


class ValuesIndex:
    """Nothing is read or indexed until a finding asks. `misspelt` has the key that was meant, by each path."""

    def __init__(self, read: Callable[[], Values], read_helpers: Callable[[], str]) -> None:
        self._read, self._read_helpers = read, read_helpers
        self.misspelt: dict[KeyPath, str] = {}

    @cached_property
    def values(self) -> Values:
        return self._read()

    @cached_property
    def _helper_actions(self) -> dict[str, list[str]]:
        """What fills in each key in the chart's named templates."""
        found = defaultdict(list)
        for key, rest in re.findall(r"(?m)^[ -]*([\w./-]+): +(.*\{\{.*)", self._read_helpers()):
            found[key].append(rest)
        return found

    @cached_property
    def _entries(self) -> list[_ValuesEntry]:
        return list(_entries(self.values.merged, ()))

    @cached_property
    def _by_key(self) -> dict[str, list[_ValuesEntry]]:
        """The item of a list goes by the key of its list."""
        found = defaultdict(list)
        for entry in self._entries:
            found[_key(entry.path)].append(entry)
        return found

    @cached_property
    def _by_text(self) -> dict[str, list[_ValuesEntry]]:
        """A mapping's key is a value too, for a template that ranges over it."""
        found = defaultdict(list)
        for entry in self._entries:
            if isinstance(entry.path[-1], str):
                found[entry.path[-1]].append(entry)
            if not isinstance(entry.value, dict):
                found[_text(entry.value)].append(entry)
        return found

    def entry_for(self, rendered: Any, path: KeyPath, actions: str, scope: str = "") -> KeyPath | None:
        """The entry behind a field of a rendered object. `actions` are those of the template's line that made it.

        Of entries that fit as well as each other, it is the one below the keys that the line's `scope` leads to.
        """
        if re.search(r'\b(?:include|template) +"', actions):
            actions = " ".join((actions, *self._helper_actions.get(_key(path), ())))
        actions = re.sub(_BUILT_IN, "", actions)
        words = set(re.findall(r'[."]([\w-]+)', actions))
        value = dig(rendered, *path)
        names = _names_around(rendered, path)
        keys = self._keys_in(f"{scope} {actions}")
        scored = []
        for entry in self._candidates(value, path, names, words, actions):
            closeness = self._closeness(entry.path, names)
            if closeness is not None:
                score = closeness + _SAME_KEY * _shared_ending(entry.path, path)
                score += _KEY_IN_ACTION * (_key(entry.path) in words) + len(words.intersection(entry.path))
                scored.append(((score, len(keys.intersection(entry.path))), entry.path))
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _keys_in(self, actions: str) -> set[str]:
        """Those that they spell out, and those that an entry gives, as in `index .Values.sizes .Values.size`."""
        given = (dig(self.values.merged, *each.split(".")) for each in re.findall(r"\.Values\.([\w.]+)", actions))
        return {*re.findall(r'[."]([\w-]+)', actions), *(each for each in given if isinstance(each, str))}

    def misspelt_for(self, rendered: Any, path: KeyPath, actions: str) -> Iterator[KeyPath]:
        """The entries that would have set this field, had they been spelt as its template's line reads them."""
        names = _names_around(rendered, path)
        for entry, meant in self.misspelt.items():
            if re.search(rf"\.{meant}\b", actions) and self._closeness(entry, names) is not None:
                yield entry

    def owner_for(self, rendered: Any, path: KeyPath) -> KeyPath | None:
        """The item of the values that this part of the object was made for, where a default filled the field."""
        names = _names_around(rendered, path)
        named = (entry for entry in self._entries if isinstance(entry.value, dict) and _name(*entry) in names)
        scored = [(self._closeness(entry.path, names), entry.path) for entry in named]
        fitting = [(score, -len(path), path) for score, path in scored if score]
        return max(fitting, key=lambda each: each[:2])[2] if fitting else None

    def _candidates(
        self, value: Any, path: KeyPath, names: set[str], words: set[str], actions: str
    ) -> Iterator[_ValuesEntry]:
        indirect = bool(re.search(_INDIRECT, actions))
        named = [entry for key in sorted({*words, _key(path)}) for entry in self._by_key.get(key, ())]
        if isinstance(value, dict | list):
            yield from (entry for entry in named if value and entry.value == value)
            return
        text = _text(value)
        is_computed = bool(re.search(_ARITHMETIC, actions))
        for entry in named:
            written = "" if isinstance(entry.value, dict | list) else _text(entry.value)
            is_part = _key(entry.path) in words and re.search(rf"(?<!\d){re.escape(written)}(?!\d)", text)
            is_operand = is_computed and _key(entry.path) in words and type(entry.value) is int
            if written and (is_part or is_operand or (written == text and (words or indirect))):
                yield entry
        for entry in self._by_text.get(text, ()) if indirect and text else ():
            # The same number by itself is too common to mean anything.
            if isinstance(value, str) or self._closeness(entry.path, names):
                yield entry

    def _closeness(self, path: KeyPath, names: set[str]) -> int | None:
        """How well the entries above this one match the names. None if it belongs to another team, flavor or such."""
        total, holder = 0, self.values.merged
        for key in path:
            if isinstance(holder[key], dict):  # type: ignore[index]
                siblings = ((other, item) for other, item in children(holder) if isinstance(item, dict))
                scores = {other: _match(_name((other,), item), names) for other, item in siblings}
                if scores[key] < _SAME_NAME and _SAME_NAME in scores.values() and _are_alike(holder, key, scores):
                    return None
                total += scores[key]
            elif key in names:
                total += _SAME_NAME
            holder = holder[key]  # type: ignore[index]
        return total


def _are_alike(holder: Any, key: str | int, scores: dict[str | int, int]) -> bool:
    """Whether the sibling that matches is another of the same sort, and not another section of the values."""
    matching = (holder[other] for other, score in scores.items() if score == _SAME_NAME)
    return isinstance(holder, list) or any(not each.keys().isdisjoint(holder[key]) for each in matching)


def _entries(value: Any, path: KeyPath) -> Iterator[_ValuesEntry]:
    for key, item in children(value):
        yield _ValuesEntry((*path, key), item)
        yield from _entries(item, (*path, key))


def _key(path: KeyPath) -> str:
    return next((key for key in reversed(path) if isinstance(key, str)), "")


def _text(value: Any) -> str:
    if value is None or isinstance(value, list):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _name(path: KeyPath, item: dict[str, Any]) -> str:
    """What an item is known by: its key in a mapping; in a list its `name`, or else its first string."""
    if isinstance(path[-1], str):
        return path[-1]
    return next((value for value in (item.get("name"), *item.values()) if isinstance(value, str)), "")


def _names_around(rendered: Any, path: KeyPath) -> set[str]:
    """The names of the object, and of the list items on the way to the field."""
    names = [dig(rendered, "metadata", key) for key in ("name", "generateName", "namespace")]
    names += [dig(rendered, *path[:size], "name") for size in range(1, len(path) + 1)]
    return {name for name in names if isinstance(name, str) and name}


def _match(name: str, names: set[str]) -> int:
    if name in names:
        return _SAME_NAME
    return _PART_OF_NAME if name and any(f"-{name}-" in f"-{each}-" for each in names) else 0


def _shared_ending(first: KeyPath, second: KeyPath) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return next((count for count, (ours, theirs) in enumerate(pairs) if ours != theirs), min(len(first), len(second)))
