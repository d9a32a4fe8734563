"""`# kqlint: ignore[rule-id] reason`, on a line or above a document."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.bundled import rule_ids
from kqlint.findings.finding import Finding
from kqlint.findings.rules import rule_advice
from kqlint.kube.reasons import Reason
from kqlint.sources.origin import file_reason

_COMMENT = r"(?:^|\s)(#\s*kqlint:\s*(?:ignore\s*\[([^\]]*)\]|(?=\S)))"
_FORM = "write it as `# kqlint: ignore[rule-id] reason`"


class Ignore(NamedTuple):
    """One rule id of one comment, and the lines that it covers. `rule` is "" where the comment names none."""

    rule: str
    file: str
    text: str
    line: int
    column: int
    covers: range

    def silences(self, finding: Finding) -> bool:
        """True if it covers the object's first line, or a line that the finding points at in the object's file."""
        own_files = (finding.place.path, finding.object_start[0])
        places = [(place.path, place.span.line) for place in (finding.place, *finding.related)]
        lines = [line for path, line in (*places, finding.object_start) if path == self.file and path in own_files]
        return self.rule == finding.rule and any(line in self.covers for line in lines)


def read_ignores(file: str, text: str) -> Iterator[Ignore]:
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if "kqlint:" in line and (found := re.search(_COMMENT, line)):
            covers = _covered(lines, index, line[: found.start(1)].strip())
            for rule in re.findall(r"[^,\s]+", found[2] or "") or [""]:
                yield Ignore(rule, file, text, index + 1, found.start(1) + 1, covers)


def _is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _covered(lines: Sequence[str], index: int, before: str) -> range:
    """A comment on a line of its own covers the next line, or the whole document when it stands above one."""
    if before not in ("", "---"):
        return range(index + 1, index + 2)
    following = next((i for i in range(index + 1, len(lines)) if _is_content(lines[i])), len(lines))
    previous = next((lines[i] for i in range(index, -1, -1) if _is_content(lines[i])), "---")
    if not previous.startswith("---") and not "".join(lines[following : following + 1]).startswith("---"):
        return range(following + 1, following + 2)
    end = next((i for i in range(following + 1, len(lines)) if lines[i].startswith("---")), len(lines))
    return range(index + 1, end + 1)


def idle_ignore(ignore: Ignore) -> Reason:
    """What is wrong with an ignore that silenced nothing."""
    if not ignore.rule:
        rule, message, help = "invalid-ignore", "this comment silences nothing: it names no rule", _FORM
    elif ignore.rule not in rule_ids():
        message = f"this comment silences nothing: there is no rule `{ignore.rule}`"
        rule, help = "invalid-ignore", rule_advice(ignore.rule)
    else:
        message = f"this comment silences nothing: there is no `{ignore.rule}` finding here"
        rule, help = "unused-ignore", "remove it, or move it to the line that the finding points at"
    place = {"line": ignore.line, "column": ignore.column}
    return file_reason(rule, message, help, file=ignore.file, text=ignore.text, severity="warning", **place)
