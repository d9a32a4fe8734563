"""The safety net under placeholders: a reason that rests on a value nobody knows yet is no reason."""

from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import PLACEHOLDER_GAP, Note, Notes, Reason
from kqlint.text.values import Placeholder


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


def without_guesses(notes: Notes) -> Notes:
    """Each reason that points at an unknown value becomes a gap, or goes if it was only a remark."""
    kept: list[Note] = []
    for note in notes:
        if not isinstance(note, Reason) or not any(map(is_unknown, (note.at, *note.related))):
            kept.append(note)
        elif note.stops:
            kept.append(PLACEHOLDER_GAP)
    return tuple(kept)
