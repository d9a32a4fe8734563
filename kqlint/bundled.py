"""Where the bundled `schemas/` and `rules/` are: inside an installed package, or beside it in a checkout."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_INSTALLED = os.path.join(_PACKAGE, "_data")
_ROOT = _INSTALLED if os.path.isdir(_INSTALLED) else os.path.dirname(_PACKAGE)

SCHEMAS = os.path.join(_ROOT, "schemas")
RULES = os.path.join(_ROOT, "rules")
