"""JSON as kqlint prints it."""

import json
import re


def as_json(value: object) -> str:
    """Indented, and as safe to print as `printable` text, though it reads back unchanged."""
    return re.sub(r"#(?=#(?:vso)?\[)", r"\\u0023", json.dumps(value, indent=2)) + "\n"
