"""The `primaryLocationLineHash` of a line, as GitHub's upload-sarif action works it out. It warns of any other."""

import re
import struct
from collections import Counter
from collections.abc import Collection

_WINDOW = 100
_BASE = 37
_UNIT = 2  # It counts UTF-16 code units, as JavaScript does.


def line_hashes(raw: bytes, lines: Collection[int]) -> dict[int, str]:
    """For each of a file's `lines`: a hash of the 100 characters from its start, and how often that came up so far."""
    text = re.sub(r"\r\n?", "\n", raw.decode(errors="replace")).replace(" ", "").replace("\t", "")
    units = (text + "\uffff" + "\0" * _WINDOW).encode("utf-16-le")
    seen: Counter[bytes] = Counter()
    hashes = {}
    start = 0
    for number, line in enumerate(text.split("\n"), 1):
        window = units[start : start + _WINDOW * _UNIT]
        seen[window] += 1
        if number in lines:
            hashes[number] = f"{_hash(window):x}:{seen[window]}"
        start += len(line.encode("utf-16-le")) + _UNIT
    return hashes


def _hash(window: bytes) -> int:
    value = 0
    for unit in struct.unpack(f"<{_WINDOW}H", window):
        value = (value * _BASE + unit) % 2**64
    return value
