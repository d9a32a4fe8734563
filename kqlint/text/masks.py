"""Makes a template parse as YAML, and leaves every character at its offset.

A placeholder's characters are swapped for private-use ones, which YAML takes as text. A line that holds only template
syntax is turned into line feeds, and noted as logic.
"""

import re
from typing import NamedTuple

from kqlint.text.placeholders import PLACEHOLDER
from kqlint.text.values import Placeholder

_MASK = {code: 0x10FE00 + code for code in range(128)}
_UNMASK = {masked: code for code, masked in _MASK.items()}

# A tag that starts its line may run over several. A comment stops at the next one, so unclosed ones cost little.
_COMMENT = r"\{\{-? */\*(?s:(?!/\*).){0,5000}?\*/ *-?\}\}|\{#(?s:(?!\{#).){0,5000}?#\}"
_LONG_TAG = _COMMENT + r"|\{\{[^{}]*\}\}|\{%[^{}]*%\}|[$%]\{[^{}]*\}"
_TAG = rf"{_LONG_TAG}|{PLACEHOLDER}"
_LAST_ON_LINE = r"[ \t]*(?:(?<=[ \t])#[^\n]*)?\r?(?:\n|\Z)"
_STATEMENT = r"(?:\{\{|\{%|%\{)[-+~]?\s*(\w+)"
_SILENT = r"\{#|\{%|%\{|\{\{-?\s*(?:/\*|\$\w+\s*:?=|(?:fail|break|continue)\b)"
_OPENERS = {"if", "range", "with", "define", "block", "for", "macro"}
_BRANCHES = {"else", "elif"}


class Logic(NamedTuple):
    """The stretch of a template that may be left out or repeated, or with `inserts` one that may add any text."""

    start: int
    end: int
    inserts: bool


class Masked(NamedTuple):
    source: str
    logic: tuple[Logic, ...]


def mask(source: str, every_branch: bool = False) -> Masked:
    """Of an if and its else only the first is kept, unless `every_branch`; the other counts as an insert."""
    statements = _statement_lines(source)
    logic = [Logic(tag.start(), tag.end(), True) for tag in statements if _role(tag[0]) == "insert"]
    blanks = [tag.span() for tag in statements]
    for start, branch, end in _blocks(source, statements):
        logic.append(Logic(start, end, False))
        if branch and not every_branch:
            blanks.append((branch.start(), end))
            logic.append(Logic(min(branch.end(), end), end, True))
    blanked = _blank(source, blanks)
    return Masked(re.sub(PLACEHOLDER, lambda found: found[0].translate(_MASK), blanked), tuple(sorted(logic)))


def unmasked(text: str) -> str:
    """A scalar of a masked document as it is written: a Placeholder, if any of it was masked."""
    written = text if text.isascii() else text.translate(_UNMASK)
    return text if written == text else Placeholder(written)


def _statement_lines(source: str) -> list[re.Match[str]]:
    """The tags on lines that hold nothing else, and those after a key that start a new line themselves."""
    tag_at, line_end, gap = re.compile(_TAG).match, re.compile(_LAST_ON_LINE).match, re.compile(r"[ \t]*").match
    statements: list[re.Match[str]] = []
    reached = 0
    for lead in re.finditer(r"(?m)^[ \t]*(?=[{$%<_])|: +(?=\{\{[^{}\n]*\bnindent\b)", source):
        if lead.end() < reached:
            continue
        tags, position = [], lead.end()
        while tag := tag_at(source, position):
            tags.append(tag)
            if line_end(source, tag.end()):
                statements += tags
                reached = tag.end()
                break
            spaces = gap(source, tag.end())
            position = spaces.end() if spaces else tag.end()
    return statements


def _role(tag: str) -> str:
    statement = re.match(_STATEMENT, tag)
    word = statement[1] if statement else ""
    if word in _OPENERS:
        return "open"
    if word in _BRANCHES:
        return "branch"
    if word.startswith("end") and word[3:] in ("", *_OPENERS):
        return "close"
    return "silent" if word != "include" and re.match(_SILENT, tag) else "insert"


def _blocks(source: str, statements: list[re.Match[str]]) -> list[tuple[int, re.Match[str] | None, int]]:
    """Each block's start, first else and end. A block may have been opened, or be closed, in another document."""
    blocks: list[tuple[int, re.Match[str] | None, int]] = []
    opened: list[tuple[int, re.Match[str] | None]] = []
    for tag in statements:
        role = _role(tag[0])
        if role == "open" or (role == "branch" and not opened):
            opened.append((tag.start(), None))
        elif role == "branch":
            opened[-1] = (opened[-1][0], opened[-1][1] or tag)
        elif role == "close":
            blocks.append((*(opened.pop() if opened else (0, None)), tag.start()))
    return blocks + [(start, branch, len(source)) for start, branch in opened]


def _blank(source: str, stretches: list[tuple[int, int]]) -> str:
    parts: list[str] = []
    reached = 0
    for start, end in sorted(stretches):
        line_start = source.rfind("\n", 0, start) + 1
        start = max(reached, start if source[line_start:start].strip() else line_start)
        if end > start:
            parts += (source[reached:start], "\n" * (end - start))
            reached = end
    return "".join(parts) + source[reached:]
