"""Which line of a template gave each line that Helm rendered."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

ACTION = re.compile(r"\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{.*?\}\}", re.DOTALL)
_SILENT = re.compile(r"\{\{-?\s*(?:/\*|(?:if|else|end|range|with|define|break|continue|fail)\b|\$\w*\s*:?=)")
_VALUE = "\0"
# Scores for an alignment: two bonuses and two penalties. A `range` jumps back, so that is allowed.
_SAME_INDENT, _LITERAL, _SKIPPED_LINE, _JUMP_BACK = 0.5, 0.5, 0.01, 1.6
_MOST_CANDIDATES = 60
_MOST_PAIRS = 20_000
_LOOK_AHEAD = 30


class TemplateLine(NamedTuple):
    """`pieces` is the text before, between and after the values that the line puts out."""

    number: int
    indent: int
    pieces: tuple[str, ...]

    def values_in(self, rendered: str) -> list[tuple[int, int]] | None:
        """Where each value starts and ends, if the rendered line can have come from this one."""
        position, end = len(rendered) - len(rendered.lstrip()), len(rendered.rstrip())
        first, *rest = self.pieces
        if not rest:
            return [] if rendered[position:end] == first else None
        # A value that is empty leaves no space after its key.
        text = (
            rendered[:end] + " " if first.endswith(" ") and rendered[position:end] == first.rstrip() else rendered[:end]
        )
        if not text.startswith(first, position) or not text.endswith(rest[-1]):
            return None
        position, limit, values = position + len(first), len(text) - len(rest[-1]), []
        for piece in rest[:-1]:
            found = text.find(piece, position, limit) if piece else min(position + 1, limit)
            if found < 0:
                return None
            values.append((position, found))
            position = found + len(piece)
        return [*values, (position, limit)] if position <= limit else None


class _Path(NamedTuple):
    """The best way to account for the rendered lines up to `rendered`, which came from `line`."""

    score: float
    rendered: int
    line: TemplateLine
    before: "_Path | None"


class Template:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        self.lines: list[TemplateLine] = []
        self._by_key: dict[str, list[TemplateLine]] = defaultdict(list)
        for number, written in enumerate(ACTION.sub(_stand_in, text).split("\n"), 1):
            if not written.strip() or written.lstrip().startswith("#"):
                continue
            line = TemplateLine(number, len(written) - len(written.lstrip()), tuple(written.strip().split(_VALUE)))
            self.lines.append(line)
            if "".join(line.pieces).strip(": "):
                key = _key(written)
                self._by_key["" if _VALUE in key else key].append(line)

    def align(self, rendered: Sequence[str]) -> dict[int, TemplateLine]:
        """By the index of the rendered line. Lines that a helper or `toYaml` made have no entry."""
        if sum(len(self._by_key.get(key, ())) for text in rendered for key in (_key(text), "")) > _MOST_PAIRS:
            return self._in_order(rendered)
        paths: dict[int, _Path] = {}
        for index, text in enumerate(rendered):
            fitting = [line for line in self._candidates(text) if line.values_in(text) is not None]
            best = sorted(paths.values(), key=lambda path: -path.score)[:_MOST_CANDIDATES] if fitting else []
            for line in fitting:
                path = _extend(best, index, line, len(text) - len(text.lstrip()))
                if line.number not in paths or path.score > paths[line.number].score:
                    paths[line.number] = path
        last = max(paths.values(), key=lambda path: path.score, default=None)
        aligned = {}
        while last:
            aligned[last.rendered], last = last.line, last.before
        return aligned

    def _in_order(self, rendered: Sequence[str]) -> dict[int, TemplateLine]:
        """For a document too long to weigh every pairing, such as a CRD: each line is the next one near that fits."""
        aligned, start = {}, 0
        for index, text in enumerate(rendered):
            near = enumerate(self.lines[start : start + _LOOK_AHEAD], start + 1)
            fitting = ((after, line) for after, line in near if line.pieces[0] and line.values_in(text) is not None)
            if found := next(fitting, None):
                start, aligned[index] = found
        return aligned

    def _candidates(self, rendered: str) -> list[TemplateLine]:
        return [*self._by_key.get(_key(rendered), ()), *self._by_key.get("", ())] if rendered.strip() else []

    def source_of(self, index: int, aligned: dict[int, TemplateLine]) -> int:
        """The number of the line itself, or else of the action that made it: the first after the last line known."""
        if index in aligned:
            return aligned[index].number
        before = max((each for each in aligned if each < index), default=None)
        after = min((each for each in aligned if each > index), default=None)
        start = aligned[before].number if before is not None else 0
        end = aligned[after].number if after is not None and aligned[after].number > start else float("inf")
        actions = (line.number for line in self.lines if start < line.number < end and not "".join(line.pieces))
        return next(actions, start or 1)


def _stand_in(action: re.Match[str]) -> str:
    return ("" if _SILENT.match(action[0]) else _VALUE) + "\n" * action[0].count("\n")


def _key(line: str) -> str:
    return line.strip().partition(":")[0]


def _extend(paths: Sequence[_Path], index: int, line: TemplateLine, indent: int) -> _Path:
    worth = 1 + _SAME_INDENT * (indent == line.indent) + _LITERAL * (len(line.pieces) == 1)
    worth *= 1 if line.pieces[0].strip("- ") else 0.3
    best = _Path(worth, index, line, None)
    for path in paths:
        distance = line.number - path.line.number
        score = path.score + worth - (min(distance * _SKIPPED_LINE, 0.4) if distance > 0 else _JUMP_BACK)
        if score > best.score:
            best = _Path(score, index, line, path)
    return best
