"""The edits that an editor offers for a finding."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.findings.finding import Finding
from kqlint.migrate.fixes import apply_fixes
from kqlint.text.words import edits_between

_WORD = re.compile(r"[\w./-]+")
_IGNORE = re.compile(r"kqlint: *ignore\[")
_BLOCK_SCALAR = re.compile(r"( *)(?:- +)?(?:\S.*: +)?[|>][-+\d]*\s*(?:#.*)?$")
_CANNOT_BE_IGNORED = ("invalid-ignore", "invalid-yaml", "unused-ignore")


class Action(NamedTuple):
    """`text` is the whole file after the edit. One that `mends` the fault is preferred to one that hides it."""

    title: str
    text: str
    mends: bool = True


def actions_for(finding: Finding, text: str) -> Iterator[Action]:
    lines, index = text.split("\n"), finding.line - 1
    # A finding from before the last edit may be on another line by now.
    if index >= len(lines) or lines[index].rstrip("\r") != finding.place.source:
        return

    def with_line(line: str) -> str:
        ending = "\r" if lines[index].endswith("\r") else ""
        return "\n".join((*lines[:index], line + ending, *lines[index + 1 :]))

    if finding.edits:
        fixed, made = apply_fixes(text, [finding.edits])
        if made:
            yield Action(f"Fix: {finding.help}", fixed)
    if finding.meant and (corrected := _corrected(finding)):
        yield Action(f"Change to {finding.meant}", with_line(corrected))
    takes_comments = finding.place.path.endswith((".yaml", ".yml")) and not _is_in_block_scalar(lines, index)
    if takes_comments and finding.rule not in _CANNOT_BE_IGNORED:
        yield Action(f"Ignore {finding.rule} on this line", with_line(_ignoring(finding)), mends=False)


def _corrected(finding: Finding) -> str | None:
    """The line, with the word of the finding's span that is most like the suggestion replaced."""
    line, span, meant = finding.place.source, finding.place.span, finding.meant
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    words = list(_WORD.finditer(line, span.column - 1, end))
    most = len(meant) // 2 + 1
    distances = [edits_between(word[0].lower(), meant.lower(), most) for word in words]
    if not words or min(distances) > most:
        return None
    word = words[distances.index(min(distances))]
    return line[: word.start()] + meant + line[word.end() :] if word[0] != meant else None


def _ignoring(finding: Finding) -> str:
    line = finding.place.source
    if _IGNORE.search(line):
        return _IGNORE.sub(lambda found: f"{found[0]}{finding.rule}, ", line, count=1)
    return f"{line.rstrip()}  # kqlint: ignore[{finding.rule}]"


def _is_in_block_scalar(lines: list[str], index: int) -> bool:
    """There a comment would become part of the string."""
    depth = _indentation(lines[index])
    for line in reversed(lines[:index]):
        if line.strip() and _indentation(line) < depth:
            if _BLOCK_SCALAR.match(line):
                return True
            depth = _indentation(line)
    return False


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def changed_lines(old: str, new: str) -> tuple[int, int, str]:
    """The first line to replace, the line after the last, and their new text."""
    old_lines, new_lines = (re.findall(r".*\n|.+", text) for text in (old, new))
    start = _shared_start(old_lines, new_lines)
    kept = _shared_start(old_lines[start:][::-1], new_lines[start:][::-1])
    return start, len(old_lines) - kept, "".join(new_lines[start : len(new_lines) - kept])


def _shared_start(first: list[str], second: list[str]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))
