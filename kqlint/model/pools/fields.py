"""Reading objects that no schema has checked, in which a value may be of any type."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef
from kqlint.text.values import Fields, Placeholder


def as_text(value: object) -> str:
    """A whole number is its digits. Anything else that is no string is unknown."""
    if isinstance(value, str):
        return value
    return str(value) if type(value) is int else Placeholder(value)


def text_at(ref: FieldRef) -> str:
    return "" if ref.value is None else as_text(ref.value)


def count_at(ref: FieldRef) -> int | None:
    value = ref.value
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    return max(value, 0) if type(value) is int else None


def items_at(ref: FieldRef) -> list[FieldRef]:
    return [ref.at(index) for index in range(len(ref.value))] if isinstance(ref.value, list) else []


def mappings_at(ref: FieldRef) -> list[FieldRef]:
    return [item for item in items_at(ref) if isinstance(item.value, dict)]


def entries_at(ref: FieldRef) -> Iterator[tuple[str, FieldRef]]:
    return ((key, ref.at(key)) for key in (ref.value if isinstance(ref.value, dict) else ()))


def taint_at(ref: FieldRef) -> Fields:
    return {field: text_at(ref.at(field)) for field in ("key", "value", "effect")}


def is_partly_unknown(ref: FieldRef) -> bool:
    """Whether a template stands for the list or mapping, for one of its entries, or for one of its keys."""
    value = ref.value
    if type(value) is Placeholder or (isinstance(value, list | dict) and Placeholder in map(type, value)):
        return True
    return any(ref.path[: len(path)] == path or path[:-1] == ref.path for path in ref.manifest.unknown_paths)
