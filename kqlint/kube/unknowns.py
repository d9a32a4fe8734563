"""Whether a field is one that a template has yet to fill in."""

from kqlint.kube.manifest import FieldRef
from kqlint.text.values import Placeholder

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")


def is_unknown(ref: FieldRef) -> bool:
    """Whether the value there is a placeholder, or a placeholder was taken out at, above or just below it.

    A placeholder that is a key may stand for any entry that its mapping lacks.
    """
    path, value = ref.path, ref.value
    if type(value) is Placeholder or any(type(step) is Placeholder for step in path):
        return True
    holder = FieldRef(ref.manifest, path[:-1]).value if value is None else value
    if isinstance(holder, dict) and Placeholder in map(type, holder):
        return True
    return any(path[: len(hole)] == hole or hole[:-1] == path for hole in ref.manifest.unknown_paths)


def has_placeholder(ref: FieldRef) -> bool:
    """Whether the value there is unknown in any part, however deep."""
    was_taken_out = any(hole[: len(ref.path)] == ref.path for hole in ref.manifest.unknown_paths)
    return was_taken_out or is_unknown(ref) or _holds_placeholder(ref.value)


def _holds_placeholder(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_placeholder, (*value, *value.values())))
    if isinstance(value, list):
        return any(map(_holds_placeholder, value))
    return type(value) is Placeholder
