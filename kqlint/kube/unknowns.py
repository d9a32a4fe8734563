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
