"""What a migration has to say about a text."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Remark(NamedTuple):
    """`changed`: an object was migrated. `note`: what it lost or gained. `left`: it needs a person."""

    kind: Literal["changed", "note", "left"]
    line: int
    subject: str
    message: str = ""
    help: str = ""


class Migrated(NamedTuple):
    text: str
    remarks: list[Remark]


def moved_down(remarks: Iterable[Remark], lines: int) -> list[Remark]:
    return [remark._replace(line=remark.line + lines) for remark in remarks]
