"""`diff` as Markdown, short enough for a pull-request comment."""

import re
from collections.abc import Iterator, Sequence

from kqlint.engine.diff import Difference
from kqlint.report.diff_words import QUOTA_HEADINGS, DiffEntry, compared, headline, quota_rows, sections
from kqlint.report.style import Paint, printable
from kqlint.report.summary import target_lines

# GitHub refuses a comment of more than 65,536 characters.
_ROOM = 60_000
_MOST_ITEMS = 50
_LONGEST_TEXT = 500


def render_diff_markdown(difference: Difference, paint: Paint) -> str:
    most = _MOST_ITEMS
    while True:
        text = "\n".join([*_lines(difference, most), ""])
        if len(text) <= _ROOM or not most:
            return text
        most //= 2


def _code(text: str) -> str:
    """Only in a code span is text safe from every kind of markup, and from becoming a link or an @-mention."""
    text = printable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"{fence}{text}{fence}"


def _lines(difference: Difference, most: int) -> Iterator[str]:
    yield f"### kqlint: {headline(difference)}"
    for heading, _, entries in sections(difference):
        yield from ("", f"#### {heading}", "")
        yield from (line for entry in entries[:most] for line in _item(entry))
        yield from _rest(entries, most)
    if rows := list(quota_rows(difference)):
        yield from ("", "#### Quota", "", _row([each.capitalize() for each in QUOTA_HEADINGS]))
        yield _row(["---"] * len(QUOTA_HEADINGS))
        yield from (_row([*map(_cell, row[:3]), *(each.replace("->", "→") for each in row[3:])]) for row in rows[:most])
        yield from _rest(rows, most)
    if gaps := difference.not_judged:
        yield from ("", "#### Not judged", "", *(f"- {gap.times}: {_code(gap.reason)}" for gap in gaps[:most]))
        yield from _rest(gaps, most)
    yield from ("", " ".join(map(_code, [compared(difference), *target_lines(difference.targets, Paint())][:10])))


def _item(entry: DiffEntry) -> Iterator[str]:
    yield f"- **{_code(entry.title)}**: {_code(entry.says)} ({_code(entry.where)})"
    yield from (f"  - {_code(line)}" for line in entry.more if line)


def _rest(items: Sequence[object], most: int) -> list[str]:
    return ["", f"And {len(items) - most} more, which `--format json` lists."] if len(items) > most else []


def _cell(text: str) -> str:
    # Readers differ on what a backslash before a bar means, so such a bar is spelt out.
    return _code(text.replace("\\|", "\\\\x7c")).replace("|", "\\|")


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
