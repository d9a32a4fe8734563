"""Where the config says that a kind keeps its pods."""

from typing import NamedTuple

from kqlint.text.values import KeyPath

ANY_ITEM = "*"


class PodsOfKind(NamedTuple):
    """`template` leads to a pod template, pod spec or container, and is None for a `kind` that has no pods.

    The numbers at `counts` multiply to its pods. A `*` there stands for the same item as in `template`.
    """

    kind: str
    template: KeyPath | None
    counts: tuple[KeyPath, ...] = ()


def parse_path(text: str) -> KeyPath:
    """Reads a path such as `spec.roles[*].template`."""
    steps = text.replace("[", ".").replace("]", "").split(".")
    return tuple(int(step) if step.isdecimal() else step for step in steps if step)
