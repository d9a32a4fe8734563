"""A file's text to its documents, split and read as kubectl does it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from kqlint.text.document import Document, unreadable
from kqlint.text.json_stream import read_json
from kqlint.text.placeholders import marked
from kqlint.text.plain import read_plain
from kqlint.text.plain_lines import NotPlain
from kqlint.text.problems import SyntaxFault, Unreadable

if TYPE_CHECKING:
    from kqlint.text.full import FullReader

__all__ = ["Document", "looks_like_json", "read_documents"]


def read_documents(
    text: str,
    templated: bool = False,
    every_branch: bool = False,
    wanted: Callable[[str], bool] | None = None,
    lenient: bool = False,
) -> list[Document | Unreadable]:
    """YAML or JSON. A broken document does not affect the others. Empty ones are left out, and no value is shared.

    With `templated`, placeholders come out as Placeholder. Of an if and its else only the first is read, unless
    `every_branch`. A YAML document whose text is not `wanted` is not parsed. `lenient` is for a file that no
    Kubernetes tool reads: it accepts the valid YAML that kubectl refuses.
    """
    if looks_like_json(text):
        return _read_json(text, templated, every_branch, lenient)
    return _read_yaml(text, 0, templated, every_branch, wanted, lenient)


def looks_like_json(text: str) -> bool:
    head = text[:4096].lstrip()
    return head.startswith("{") and not head.startswith(("{{", "{%", "{#"))


def _read_yaml(
    text: str,
    offset: int,
    templated: bool,
    every_branch: bool,
    wanted: Callable[[str], bool] | None = None,
    lenient: bool = False,
) -> list[Document | Unreadable]:
    found: list[Document | Unreadable] = []
    full: FullReader | None = None
    line = 1 + text.count("\n", 0, offset)
    starts_on_separator = False
    for start, end, next_start in _split(text, offset):
        source = text[start:end]
        if "\r" in source:
            source = source.replace("\r\n", "\n")
        try:
            skipped = wanted is not None and not wanted(source)
            data = None if skipped else read_plain(source if source.endswith("\n") else source + "\n", templated)
        except NotPlain:
            full = full or _full_reader(text, templated, every_branch, lenient)
            read = full.read(Document(None, line, start, end, line))
            # What is left of a document that starts on its separator need not be YAML by itself.
            found += [each for each in read if isinstance(each, Document) or not starts_on_separator]
        else:
            if data is not None:
                found.append(Document(data, line + _leading_lines(source), start, end, line))
        line += source.count("\n")
        after_dashes = text[end + 3 : next_start].strip()
        starts_on_separator = bool(after_dashes) and after_dashes[0] != "#"
        if starts_on_separator:
            found.append(_bad_separator(line, end, next_start, templated and marked(after_dashes) is not after_dashes))
        line += 1
    return found


def _split(text: str, start: int) -> Iterator[tuple[int, int, int]]:
    """Each document's start and end, and the end of the line that separates it from the next."""
    size = len(text)
    while start < size:
        start += text.startswith("\ufeff", start)
        end = start if text.startswith("---", start) else text.find("\n---", start) + 1 or size
        next_start = text.find("\n", end) + 1 or size
        yield start, end, next_start
        start = next_start


def _leading_lines(source: str) -> int:
    count = position = 0
    while source[position] in " #\n":
        line_end = source.find("\n", position)
        if line_end < 0 or source[position:line_end].lstrip(" ")[:1] not in ("", "#"):
            break
        count, position = count + 1, line_end + 1
    return count


def _bad_separator(line: int, start: int, end: int, templated: bool) -> Unreadable:
    problem = Unreadable("kubectl allows only a comment after `---`", "move the rest to the next line", line, 4)
    problem.start, problem.end, problem.templated = start, end, templated
    return problem


def _full_reader(text: str, templated: bool, every_branch: bool, lenient: bool) -> FullReader:
    # PyYAML is slow to import, and most files need only the line reader.
    from kqlint.text.full import FullReader

    return FullReader(text, templated, every_branch, lenient)


def _read_json(text: str, templated: bool, every_branch: bool, lenient: bool) -> list[Document | Unreadable]:
    """Text that is no JSON after all is read as YAML, unless two objects have shown it to be a stream."""
    documents, fault = read_json(text, templated)
    found: list[Document | Unreadable] = []
    for document in documents:
        if document.data is None:
            found += _full_reader(text, templated, every_branch=False, lenient=True).read(document)
        else:
            found.append(document)
    if fault is None:
        return found
    if len(documents) > 1:
        return [*found, _json_problem(text, fault)]
    offset = documents[0].end if documents else 0
    rest = _read_yaml(text, offset, templated, every_branch, lenient=lenient)
    if len(rest) == 1 and isinstance(rest[0], Unreadable) and text[offset:].lstrip("{ \t\r\n").startswith('"'):
        return [*found, rest[0] if templated and marked(text) is not text else _json_problem(text, fault)]
    return found + rest


def _json_problem(text: str, fault: SyntaxFault) -> Unreadable:
    return unreadable(text, Document(None, 1, 0, len(text)), fault)
