"""Names the cause of a syntax error, where a parser names only what it expected next."""

import re

from kqlint.text.problems import SyntaxFault, too_deep

_QUOTE = "put the whole value in quotes"
_ALIGN = "line it up with the entries beside it"
_KEY = r"""[ -]*(?:"[^"]*"|'[^']*'|[^\s"'#\[{][^#]*?):(?: +|$)"""
_PASTED = (
    (r" *(?=```)", "this is a Markdown code fence", "delete the fence lines"),
    (r" *(?=//|/\*)", "neither YAML nor JSON has this kind of comment", "delete it, or in YAML start it with `#`"),
    (r"[ -]*(?:[\w./-]+:)?(?=\xa0)", "a no-break space stands where a space belongs", "type a plain space there"),
)


def describe(source: str, problem: str, context: str, at: int, opened: int) -> SyntaxFault:
    """`at` is where the parser gave up, and `opened` where the thing that it was reading began."""
    at = min(at, len(source))
    if "nesting" in problem:
        return too_deep(at)
    return (
        _tab(source, problem, at)
        or _pasted(source, at, opened)
        or _quoting(source, problem, context, at, opened)
        or _brackets(source, context, at, opened)
        or _layout(source, problem, context, at, opened)
        or SyntaxFault(
            f"this is not valid YAML: {problem}", "check the indentation and quoting here and just above", at
        )
    )


def describe_character(source: str) -> SyntaxFault:
    found = re.search("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", source)
    if found is None:
        return SyntaxFault(
            "an escape names a character that does not exist", "correct the escape, or use single quotes"
        )
    cause = f"YAML does not allow the control character U+{ord(found[0]):04X}"
    return SyntaxFault(cause, "delete it, or write it as an escape inside double quotes", found.start())


def _line_around(source: str, offset: int) -> tuple[int, str]:
    start = source.rfind("\n", 0, offset) + 1
    end = source.find("\n", offset)
    return start, source[start : end if end >= 0 else None].rstrip("\r")


def _tab(source: str, problem: str, at: int) -> SyntaxFault | None:
    if "tab character" not in problem and source[at : at + 1] != "\t":
        return None
    return SyntaxFault("a tab is used for indentation, which YAML does not allow", "indent with spaces", at)


def _pasted(source: str, at: int, opened: int) -> SyntaxFault | None:
    """What comes along from a web page or a chat, near the fault or on the first line."""
    start, line = _line_around(source, at)
    above = _line_around(source, max(start - 1, 0))
    for offset, text in ((start, line), above, _line_around(source, opened), _line_around(source, 0)):
        for pattern, cause, help in _PASTED:
            if found := re.match(pattern, text[:1000]):
                return SyntaxFault(cause, help, offset + found.end())
    return None


def _quoting(source: str, problem: str, context: str, at: int, opened: int) -> SyntaxFault | None:
    if "escape" in problem or "hexdecimal" in problem:
        return SyntaxFault("a backslash in double quotes starts no known escape", "double it, or use single quotes", at)
    if "quoted scalar" in context:
        return SyntaxFault("this quote is never closed", "close it at the end of the value", opened)
    if "alias" in context or "anchor" in context:
        return SyntaxFault(f"a value cannot start with an unquoted `{source[opened]}`", _QUOTE, opened)
    start, line = _line_around(source, at)
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")) or source.startswith(("<<<<<<<", "======="), opened):
        return SyntaxFault("a merge conflict is still marked here", "resolve the conflict", min(opened, start))
    if "cannot start any token" in problem:
        return SyntaxFault(f"a value cannot start with an unquoted `{source[at : at + 1]}`", _QUOTE, at)
    if "block" in context and (unclosed := _unclosed_quote(source, start, at)) is not None:
        return SyntaxFault("this quote is not closed on its line", "close it at the end of the value", unclosed)
    if "block" in context and source[start:at].rstrip().endswith(("'", '"')):
        return SyntaxFault(
            "text follows the closing quote", "quote the whole value, and escape the quotes inside it", at
        )
    return None


def _unclosed_quote(source: str, line_start: int, at: int) -> int | None:
    """A quote left open is closed by the next value's opening quote, and the parser stumbles just after that."""
    quote = source[at - 1 : at]
    if quote not in ("'", '"') or quote in source[line_start : at - 1]:
        return None
    earlier = source.rfind(quote, 0, line_start)
    return earlier if earlier >= 0 else None


def _brackets(source: str, context: str, at: int, opened: int) -> SyntaxFault | None:
    if "flow" not in context:
        return None
    if source[opened : opened + 1] not in ("[", "{"):
        help = "close the brackets above, and put a value that holds punctuation in quotes"
        return SyntaxFault("a value is missing inside brackets", help, min(at, len(source.rstrip()) - 1))
    closer = "]" if source[opened] == "[" else "}"
    cause = f"this `{source[opened]}` is not closed, or a comma is missing inside it"
    return SyntaxFault(cause, f"add the `{closer}` or the comma, or put the value in quotes if it is text", opened)


def _layout(source: str, problem: str, context: str, at: int, opened: int) -> SyntaxFault | None:
    start, line = _line_around(source, at)
    if "simple key" in context:
        return SyntaxFault(
            "this line is not `key: value`", "add the colon and a space after it, or indent the line", opened
        )
    if "mapping values are not allowed" in problem:
        key = re.match(_KEY, line[:1000])
        if key and start + key.end() <= at:
            return SyntaxFault("an unquoted value holds `: `, which starts a mapping", _QUOTE, at)
        cause = "this key is indented too far, or the line above lacks a colon or the space after one"
        return SyntaxFault(cause, _ALIGN, start + len(line) - len(line.lstrip()))
    if "sequence entries are not allowed" in problem:
        return SyntaxFault("a list cannot start on the line of its key", f"move it to the next line, or {_QUOTE}", at)
    if context.startswith("while parsing a block") and not source[start:at].strip():
        return SyntaxFault("this line is not indented like the entries around it", _ALIGN, at)
    return None
