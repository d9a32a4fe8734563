"""Where the bundled `schemas/` and `rules/` are: inside an installed package, or beside it in a checkout."""

import os
from functools import cache

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_INSTALLED = os.path.join(_PACKAGE, "_data")
_ROOT = _INSTALLED if os.path.isdir(_INSTALLED) else os.path.dirname(_PACKAGE)

SCHEMAS = os.path.join(_ROOT, "schemas")
RULES = os.path.join(_ROOT, "rules")


@cache
def rule_ids() -> list[str]:
    """The pages are the registry: a rule exists when `rules/<id>.md` does."""
    return sorted(name.removesuffix(".md") for name in os.listdir(RULES) if name.endswith(".md") and name.islower())
