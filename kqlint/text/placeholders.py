"""Which text is a template's placeholder."""

import re
from functools import cache

from kqlint.text.values import Placeholder

# One level of braces may nest, as in `${A:-${B}}` and `{{ x | default({}) }}`.
_BRACED = r"(?:[^{}\n]|\{[^{}\n]*\})*"
_DIRECTIVE_KEYS = "patch|ref|schema|retainKeys|setElementOrder|deleteFromPrimitiveList"
PLACEHOLDER = "|".join(
    (
        r"\{\{(?:[^{}`\n]|`[^`\n]*`|\{[^{}\n]*\})*\}\}",
        r"\{%" + _BRACED + r"%\}",
        r"[$%]\{" + _BRACED + r"\}",
        rf"\$(?!(?:{_DIRECTIVE_KEYS})\b)[A-Za-z_][A-Za-z0-9_]*",
        r"\$\([^()\n]+\)",
        r"<[A-Za-z](?:[\w ./|:-]{0,80}[\w.])?>",
        # Argo CD's Vault plugin.
        r"<path:[^<>\n]{1,200}>",
        # Only as part of a longer word: by itself, `{x}` is a YAML mapping.
        r"\{[A-Za-z_][\w-]{0,80}\}(?=[\w/.-]|:\w)",
        r"\{(?<=[\w/.-]\{)[A-Za-z_][\w-]{0,80}\}",
        r"\A\{[A-Za-z_]\w{0,80}\}\Z",
        r"__[A-Z][A-Z0-9_-]{0,80}__",
        r"#\{[\w.-]{1,80}\}#?|<%=[^%\n]{1,200}%>|%\(\w{1,80}\)[sd]|@[A-Z][A-Z0-9_]{0,80}@",
        # Three letters at least, as `%H%M` is a time and `%C3%A9` is part of an address.
        r"%%?[A-Z][A-Z0-9_]{2,80}%%?",
        r"\[\[ ?\.[A-Za-z][^\[\]\n]{0,200}\]\]|\[\[ [A-Za-z_][\w.]{0,80} \]\]",
    )
)


def may_hold_placeholder(text: str) -> bool:
    return "$" in text or "{" in text or "<" in text or "__" in text or "@" in text or "%" in text or "[[" in text


def marked(text: str) -> str:
    """The same text, as a Placeholder if a template will fill in any of it."""
    return Placeholder(text) if may_hold_placeholder(text) and _pattern().search(text) else text


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(PLACEHOLDER)
