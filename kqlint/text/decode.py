"""A file's bytes as text, and back to the very same bytes."""

import codecs
from typing import NamedTuple

from kqlint.text.problems import MAX_BYTES, Unreadable, too_large

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_NO_MARK = (b"", "utf-8")
# kubectl passes over bytes that are not UTF-8. Here they stand as private-use characters, which parse and print.
_HIDE_STRAYS = {0xDC00 + byte: 0x10FF00 + byte for byte in range(128, 256)}
_SHOW_STRAYS = {hidden: stray for stray, hidden in _HIDE_STRAYS.items()}


class DecodedText(NamedTuple):
    """`text` has no byte order mark, and keeps its line ends. `strays` says that some bytes were not UTF-8."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""
    strays: bool = False

    def encode(self, text: str) -> bytes:
        """Other text, saved the way that this was."""
        if self.strays:
            return self.bom + text.translate(_SHOW_STRAYS).encode(self.encoding, "surrogateescape")
        return self.bom + text.encode(self.encoding)


def decode(raw: bytes) -> DecodedText:
    """UTF-8, or UTF-16 with a byte order mark: what kubectl reads. Callers need read only MAX_BYTES + 1 bytes."""
    if len(raw) > MAX_BYTES:
        raise too_large()
    bom, encoding = _NO_MARK if raw.isascii() else next((pair for pair in _MARKS if raw.startswith(pair[0])), _NO_MARK)
    body = raw[len(bom) :]
    try:
        decoded = DecodedText(body.decode(encoding), encoding, bom)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise Unreadable("the file starts as UTF-16 but is damaged", "save it again as UTF-8") from None
        decoded = DecodedText(body.decode(encoding, "surrogateescape"), encoding, bom, strays=True)
    if "\0" in decoded.text:
        raise Unreadable("the file is binary, or in an encoding that kubectl cannot read", "save it as UTF-8 text")
    return decoded._replace(text=decoded.text.translate(_HIDE_STRAYS)) if decoded.strays else decoded
