"""The full parser: libyaml's events, with its errors in our words."""

from collections.abc import Iterator
from typing import Any

import yaml

from kqlint.text.syntax import describe, describe_character

# PyYAML built without libyaml is slower, but gives the same events.
_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def events(source: str) -> Iterator[Any]:
    """Raises SyntaxFault. The marks of the events count characters."""
    try:
        yield from iter(_Parser(source).get_event, None)
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        opened = error.context_mark.index if error.context_mark else at
        raise describe(source, error.problem or "", error.context or "", at, opened) from None
    except (yaml.YAMLError, UnicodeError):
        raise describe_character(source) from None
