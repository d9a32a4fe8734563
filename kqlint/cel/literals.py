"""CEL's words: names, and the values of number, string and bytes literals."""

import re

from kqlint.cel.errors import CompileError
from kqlint.cel.values import LARGEST_INT, Uint

_KEYWORDS = (
    "as break const continue else false for function if import in let loop namespace null package return true var "
    "void while"
)
RESERVED = frozenset(_KEYWORDS.split())
QUOTED = "|".join(
    [
        *(rf"(?<!\w)[bB]?[rR](?:{mark * 3}[\s\S]*?{mark * 3}|{mark}[^{mark}\n\r]*{mark})" for mark in "'\""),
        *(rf"(?:(?<!\w)[bB])?{mark * 3}(?:\\[\s\S]|[^\\])*?{mark * 3}" for mark in "'\""),
        *(rf"(?:(?<!\w)[bB])?{mark}(?:\\.|[^\\{mark}\n\r])*{mark}" for mark in "'\""),
    ]
)
_ESCAPE = re.compile(r"(\\(?:[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|[\s\S]))")
_SHORT_ESCAPES = dict(zip("abfnrtv\\?'\"`", b"\a\b\f\n\r\t\v\\?'\"`", strict=True))


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name not in RESERVED


def quoted_value(written: str) -> str | bytes:
    quoted = written.lstrip("bBrR")
    prefix = written[: -len(quoted)].lower()
    marks = 3 if len(quoted) >= 6 and quoted[:3] == quoted[0] * 3 else 1
    body = quoted[marks:-marks]
    parts = [body] if "r" in prefix else _ESCAPE.split(body)
    if "b" in prefix:
        return b"".join(bytes([_code(part, True)]) if odd % 2 else part.encode() for odd, part in enumerate(parts))
    return "".join(chr(_code(part, False)) if odd % 2 else part for odd, part in enumerate(parts))


def _code(escape: str, in_bytes: bool) -> int:
    letter = escape[1]
    if letter in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[letter]
    if len(escape) > 2 and not (in_bytes and letter in "uU"):
        code = int(escape[1:], 8) if letter.isdigit() else int(escape[2:], 16)
        if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return code
    raise CompileError(f"has the unknown escape {escape}", "double the backslash, or use a raw string: r'...'")


def number_value(written: str, token: str) -> int | float:
    if token == "FLOAT_LIT":
        if not re.search(r"\.(?![0-9])", written) and abs(float(written)) != float("inf"):
            return float(written)
    elif len(written) < 100:
        number = int(written.rstrip("uU"), 16 if "x" in written else 10)
        if token == "UINT_LIT" and 0 <= number < 2**64:
            return Uint(number)
        if token == "INT_LIT" and -LARGEST_INT - 1 <= number <= LARGEST_INT:
            return number
    raise CompileError(f"has {written[:30]}, which CEL cannot read as a number")
