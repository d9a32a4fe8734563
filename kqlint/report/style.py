"""Colour for a terminal, and text that is safe to print on one."""

import re

_CODES = {"error": "1;31", "warning": "1;33", "note": "1;36", "good": "1;32", "frame": "34", "bold": "1", "dim": "2"}
# Control characters, the marks that reorder text, and halves of surrogate pairs, which cannot be encoded.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


# A CI runner obeys `::name ...::` at the start of a line of its log, and `##[name]` or `##vso[name]` anywhere.
_COMMAND = r"^\s*:(?=:[\w-]+[ :])|##(?:vso)?(?=\[)"


def printable(text: str) -> str:
    """One line of text from a manifest or a file's name, with whatever could steer a terminal or a CI log escaped."""
    if "::" in text or "##" in text:
        text = re.sub(_COMMAND, r"\g<0>\\", text)
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: found[0].encode("unicode_escape").decode(), text)


class Paint:
    """`paint(text, style)` is printable text, coloured if colour is on."""

    def __init__(self, colour: bool = False) -> None:
        self._colour = colour

    def __call__(self, text: str, style: str = "") -> str:
        text = printable(text)
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self._colour and style and text else text
