"""`diff` for a terminal."""

from kqlint.engine.diff import Difference
from kqlint.report.diff_words import QUOTA_HEADINGS, compared, headline, quota_rows, sections
from kqlint.report.style import Paint, printable
from kqlint.report.summary import not_judged_lines, target_lines


def render_diff(difference: Difference, paint: Paint) -> str:
    lines = []
    for heading, style, entries in sections(difference):
        lines.append(paint(heading, style))
        for title, says, where, more in entries:
            lines.append(f"  {paint(title, 'bold')}: {paint(says)}  {paint(f'({where})', 'dim')}")
            lines += (f"    {paint(line)}" for line in more if line)
        lines.append("")
    if difference.quotas:
        rows = [QUOTA_HEADINGS, *(tuple(map(printable, row)) for row in quota_rows(difference))]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += [paint("Quota", "bold"), f"  {paint(table[0], 'dim')}", *(f"  {row}" for row in table[1:]), ""]
    last = f"{paint(compared(difference))}: {paint(headline(difference), 'error' if difference.is_worse else 'good')}"
    ending = [*target_lines(difference.targets, paint), last, *not_judged_lines(difference.not_judged, paint)]
    return "\n".join([*lines, *ending, ""])
