"""The full parser: libyaml's events, corrected where kubectl's go-yaml reads differently, with errors in our words."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from kqlint.text.problems import SyntaxFault
from kqlint.text.syntax import describe, describe_character

# PyYAML built without libyaml is slower, but gives the same events.
_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

# kubectl accepts `\'` in double quotes, and `[a:, b]`. libyaml is shown a private-use character for the `\` or `:`.
_BACKSLASH, _COLON = "\U0010fd5c", "\U0010fd3a"
_ESCAPED_APOSTROPHE = r"(?<!\\)((?:\\\\)*)\\(?=')"
_COLON_IN_TEXT = r"""(?<=[^\s"'\[\]{},?])(\s*):(?=[,\[\]{}?])"""
_ESCAPED_SLASH = r"(?<!\\)(?:\\\\)*(\\/)"


def events(source: str) -> Iterator[Any]:
    """Raises SyntaxFault. The marks of the events count characters."""
    shown = re.sub(_COLON_IN_TEXT, rf"\1{_COLON}", source) if re.search(r":[,\[\]{}?]", source) else source
    if "\\'" in source:
        shown = re.sub(_ESCAPED_APOSTROPHE, rf"\1{_BACKSLASH}", shown)
    try:
        parsed = iter(_Parser(shown).get_event, None)
        yield from parsed if shown == source else map(_restored, parsed)
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        opened = error.context_mark.index if error.context_mark else at
        raise describe(source, error.problem or "", error.context or "", at, opened) from None
    except (yaml.YAMLError, UnicodeError):
        raise describe_character(source) from None


def _restored(event: Any) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        event.value = event.value.replace(_COLON, ":").replace(_BACKSLASH, "" if event.style == '"' else "\\")
    return event


def kubectl_events(source: str) -> Iterator[Any]:
    """As `events`, but refuses the valid YAML that kubectl refuses."""
    if "?" in source or "\\/" in source:
        return _with_refusals(source)
    return events(source)


def _with_refusals(source: str) -> Iterator[Any]:
    in_brackets = [False]
    for event in events(source):
        if isinstance(event, yaml.CollectionStartEvent):
            in_brackets.append(in_brackets[-1] or bool(event.flow_style))
        elif isinstance(event, yaml.CollectionEndEvent):
            in_brackets.pop()
        elif isinstance(event, yaml.ScalarEvent):
            _refuse_scalar(source, event, in_brackets[-1])
        yield event


def _refuse_scalar(source: str, event: Any, in_brackets: bool) -> None:
    start, end = event.start_mark.index, event.end_mark.index
    if in_brackets and not event.style and "?" in event.value:
        cause = "kubectl does not allow an unquoted `?` inside brackets"
        raise SyntaxFault(cause, "put the whole value in quotes", source.index("?", start, end))
    if event.style == '"' and (slash := re.search(_ESCAPED_SLASH, source[start:end])):
        cause = "kubectl does not allow the escape `\\/` in YAML"
        raise SyntaxFault(cause, "write `/` alone, or double the backslash to keep it", start + slash.start(1))
