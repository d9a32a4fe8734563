"""`# kqlint: ignore[rule-id] reason`, on a line or above a document."""

import re
from bisect import bisect_right
from collections import defaultdict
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


class FileIgnores:
    """The ignore comments of one file, by the lines that they cover."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.groups: dict[tuple[str, range], list[Ignore]] = defaultdict(list)
        for ignore in _read_ignores(file, text):
            self.groups[ignore.rule, ignore.covers].append(ignore)
        self.used: set[tuple[str, range]] = set()
        self._covering: dict[tuple[str, int], list[range]] = defaultdict(list)
        for rule, lines in self.groups:
            for line in lines:
                self._covering[rule, line].append(lines)

    def silences(self, finding: Finding) -> bool:
        """True if a comment covers the object's first line, or a line that the finding points at. It is then used."""
        places = [(place.path, place.span.line) for place in (finding.place, *finding.related)]
        lines = [line for path, line in (*places, finding.object_start) if path == self.file]
        covering = {(finding.rule, each) for line in lines for each in self._covering.get((finding.rule, line), ())}
        self.used |= covering
        return bool(covering)

    def unused(self) -> list[Ignore]:
        return [ignore for key, group in self.groups.items() if key not in self.used for ignore in group]


def _read_ignores(file: str, text: str) -> Iterator[Ignore]:
    lines = text.split("\n")
    content = [index for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    separators = [index for index in content if lines[index].startswith("---")]
    for index, line in enumerate(lines):
        if "kqlint:" in line and (found := re.search(_COMMENT, line)):
            is_beside_content = line[: found.start(1)].strip() not in ("", "---")
            covers = range(index + 1, index + 2) if is_beside_content else _covered(lines, index, content, separators)
            for rule in re.findall(r"[^,\s]+", found[2] or "") or [""]:
                yield Ignore(rule, file, text, index + 1, found.start(1) + 1, covers)


def _covered(lines: Sequence[str], index: int, content: list[int], separators: list[int]) -> range:
    """A comment on a line of its own covers the next line, or the whole document when it stands above one.

    `content` are the indexes of the lines that are neither blank nor comments, and `separators` those of `---`.
    """
    position = bisect_right(content, index)
    if position == len(content):
        return range(0)
    following = content[position]
    is_first = position == 0 or lines[content[position - 1]].startswith("---")
    if not is_first and not lines[following].startswith("---"):
        return range(following + 1, following + 2)
    later = bisect_right(separators, following)
    return range(following + 1, 1 + (separators[later] if later < len(separators) else len(lines)))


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
