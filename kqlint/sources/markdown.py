"""The manifests in a Markdown file: its YAML blocks, and the here-documents of its shell blocks."""

import re
from collections.abc import Iterator

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})[ \t]*\{?\.?([\w-]*)")
_YAML_LANGUAGES = ("yaml", "yml")
_HERE_DOCUMENT = re.compile(r"""<<-?[ \t]*['"\\]?(\w+)""")
_STARTS_A_MANIFEST = re.compile(r"[ \t>]*(apiVersion|kind):")
_ELLIPSIS = re.compile(r"(?m)(?:^|[-:#\[{(<,])[ \t]*(?:\.\.\.|…)|#.*(?:\.\.\.|…|\b(?:omitted|snip|rest of)\b)")
# A sketch of a schema has `int32`, `[]Rule`, `map[string]string` or `Never | OnFailure` where a value belongs.
_TYPE = r"string|bool(?:ean)?|int(?:eger|32|64)?|float(?:32|64)?|\[\][\w*.]+|map\[\w+\]\S+|\w+(?: \| \w+)+"
_TYPE_AS_VALUE = re.compile(rf"[ \t-]*(?!type:|format:|value:|default:)\w+: +(?:{_TYPE}) *(?:#.*)?$")
_SEPARATOR = "---"


def yaml_of_markdown(text: str) -> tuple[str, int]:
    """A YAML stream with each example on the lines and columns that it has in the text, and how many are abridged.

    An example with an ellipsis, or with a type in place of a value, is left out: nothing says what they stand for.
    """
    lines = re.split(r"\r\n?|\n", text)
    kept = [""] * len(lines)
    abridged = 0
    for start, end in _documents(lines):
        example = [_unquoted(line, lines[start]) for line in lines[start:end]]
        if not any(map(_STARTS_A_MANIFEST.match, example)):
            continue
        if any(map(_ELLIPSIS.search, example)) or any(map(_TYPE_AS_VALUE.match, example)):
            abridged += 1
        else:
            kept[start - 1 : end] = [_SEPARATOR, *example]
    return "\n".join(kept), abridged


def _documents(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The range of lines of each. The line before it is a fence, a command or a separator."""
    for language, start, end in _fenced_blocks(lines):
        ranges = list(_here_documents(lines, start, end))
        first = next((line for line in lines[start:end] if line.strip(" \t>")), "")
        if _STARTS_A_MANIFEST.match(first) or (language in _YAML_LANGUAGES and not _HERE_DOCUMENT.search(first)):
            ranges = [(start, end)]
        for begin, stop in ranges:
            cuts = [index for index in range(begin, stop) if lines[index].strip(" \t>") == _SEPARATOR]
            cuts = [index for index in cuts if _indent(lines[index]) <= _indent(lines[begin])]
            yield from zip([begin, *(cut + 1 for cut in cuts)], [*cuts, stop], strict=True)


def _fenced_blocks(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    opening = None
    start = 0
    for index, line in enumerate(lines):
        if opening is None:
            opening, start = _FENCE.match(line), index + 1
            if opening and "`" in line[opening.end(1) :]:
                opening = None  # code within a line
        elif line.strip(" \t>").startswith(opening[1]) and not line.strip(" \t>`~"):
            yield opening[2].lower(), start, index
            opening = None


def _here_documents(lines: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    opening = None
    for index in range(start, end):
        if opening is None:
            opening, start = _HERE_DOCUMENT.search(lines[index]), index + 1
        elif lines[index].strip(" \t>") == opening[1]:
            yield start, index
            opening = None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))


def _unquoted(line: str, first: str) -> str:
    """The marks of a block quote become indentation."""
    width = _indent(first)
    return line[:width].replace(">", " ") + line[width:]
