"""Text that cannot be read, and the limits past which kqlint does not try."""

from __future__ import annotations

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 200
MAX_ALIAS_VALUES = 250_000


class Unreadable(Exception):
    """Why a file, or the document between the offsets `start` and `end`, cannot be read.

    `templated` says that the document holds template logic, so that the fault may be gone once it is rendered.
    """

    def __init__(self, cause: str, help: str, line: int = 1, column: int = 1) -> None:
        super().__init__(cause, help, line, column)
        self.cause = cause
        self.help = help
        self.line = line
        self.column = column
        self.start = 0
        self.end = 0
        self.templated = False

    def __str__(self) -> str:
        return self.cause


class SyntaxFault(Exception):
    """What a parser found wrong, at an offset into the one document that it was given."""

    def __init__(self, cause: str, help: str, offset: int = 0) -> None:
        super().__init__(cause, help, offset)
        self.cause = cause
        self.help = help
        self.offset = offset


def too_deep(offset: int = 0) -> SyntaxFault:
    return SyntaxFault(
        f"values are nested more than {MAX_DEPTH} deep", "flatten the document, or exclude the file", offset
    )


def too_large() -> Unreadable:
    return Unreadable(f"the file is larger than {MAX_BYTES >> 20} MiB", "split it, or exclude it")
