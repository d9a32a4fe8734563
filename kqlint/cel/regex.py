"""Regular expressions in RE2, as in the cluster: no pattern can take more than linear time."""

from functools import lru_cache
from typing import Any

import re2  # type: ignore[import-untyped]

from kqlint.cel.errors import EvalError


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except (re2.error, UnicodeError):
        raise EvalError(f"`{pattern}` is no RE2 regular expression") from None


def matches(text: str, pattern: str) -> bool:
    return compile_pattern(pattern).search(_encodable(text)) is not None


def find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    found: list[str] = []
    end = -1
    for match in compile_pattern(pattern).finditer(_encodable(text)):
        if len(found) == most:
            break
        # Kubernetes leaves out an empty match that touches the one before it.
        if match.end() != end:
            found.append(match.group())
        end = match.end()
    return found


def search_cost(text: str, pattern: str, *_: int) -> int:
    return len(text) * int(compile_pattern(pattern).programsize) // 100


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
