"""Small helpers for messages: plurals, lists and "did you mean"."""

from collections.abc import Iterable


def plural(number: int, noun: str, nouns: str = "") -> str:
    return f"{number} {noun if number == 1 else nouns or noun + 's'}"


def listed(words: Iterable[str], joiner: str = "and", most: int = 6) -> str:
    """`a, b and c`, cut short after `most` items."""
    items = list(words)
    if len(items) > most:
        return f"{', '.join(items[:most])} {joiner} {len(items) - most} more"
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def edits_between(first: str, second: str, most: int) -> int:
    """Insertions, deletions, changes and swaps that turn one word into the other; `most + 1` for anything more."""
    if abs(len(first) - len(second)) > most:
        return most + 1
    same = next((i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    if same is None:
        return abs(len(first) - len(second))
    if most == 0:
        return 1
    first, second = first[same:], second[same:]
    rests = [(first[1:], second[1:]), (first[1:], second), (first, second[1:])]
    if first[:2] == second[1::-1]:
        rests.append((first[2:], second[2:]))
    return 1 + min(edits_between(a, b, most - 1) for a, b in rests)


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of, ignoring case."""
    most = 1 + (len(word) >= 5) + (len(word) >= 12)  # A longer word may have more typos.
    ranked = ((edits_between(word.lower(), choice.lower(), most), choice) for choice in choices if choice != word)
    distance, best = min(ranked, default=(most + 1, ""))
    return best if distance <= most else None


class Suggestion(str):
    """Help that offers one word in place of a misspelt one. An editor can put `meant` into the text."""

    meant: str

    @staticmethod
    def of(meant: str, text: str) -> "Suggestion":
        suggestion = Suggestion(text)
        suggestion.meant = str(meant)
        return suggestion

    def followed_by(self, text: str) -> "Suggestion":
        return Suggestion.of(self.meant, self + text)


def suggesting(meant: str, quoted: bool = False) -> Suggestion:
    return Suggestion.of(meant, f"did you mean `{meant}`?" if quoted else f"did you mean {meant}?")
