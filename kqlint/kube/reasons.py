"""What a check has to say: a reason for a finding, a gap in what it could see, or a step for `explain`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from kqlint.kube.manifest import FieldRef
from kqlint.text.values import KeyPath

Severity = Literal["error", "warning", "note"]
Gate = Literal["apply", "admit", "create pods", "schedule"]


class Fix(NamedTuple):
    """An edit with one right answer, in the manifest that its reason sits on.

    `quote` makes the scalar at `path` a string. `set` writes `argument` at `path`. `move` takes the entry at `path` to
    the key path `argument`. `reorder` puts the list at `path` in the order of the old indexes in `argument`.
    """

    action: Literal["quote", "set", "move", "reorder"]
    path: KeyPath
    argument: Any = None

    def __hash__(self) -> int:
        return hash(self.path)


class Reason(NamedTuple):
    """One cause. Equal reasons are one finding, which affects every object whose verdict holds that reason.

    `at` is the line to change. `stops` tells a cause of the outcome from a remark beside it. `doubt` says what evidence
    is missing: such a reason is at most a warning, and the outcome that rests on it is `unknown`.
    """

    rule: str
    message: str
    at: FieldRef
    help: str
    related: tuple[FieldRef, ...] = ()
    details: tuple[str, ...] = ()
    severity: Severity = "error"
    stops: bool = True
    doubt: str = ""
    fixes: tuple[Fix, ...] = ()

    def as_remark(self, severity: Severity = "warning") -> Reason:
        """The same words, for something that stops nothing."""
        return self._replace(severity=severity, stops=False)

    def as_warning(self) -> Reason:
        """It stops the object, but perhaps on purpose, or only some of its pods."""
        return self._replace(severity="warning") if self.severity == "error" else self

    def doubted(self, doubt: str) -> Reason:
        return self.as_warning()._replace(doubt=self.doubt or doubt) if doubt else self


class Gap(NamedTuple):
    """Something needed that is not in view. Equal gaps are said once, with a count, so they name no object."""

    reason: str
    help: str = ""


class Step(NamedTuple):
    """A line of `explain`. Make steps only when the settings ask for them."""

    gate: Gate
    text: str
    depth: int = 0


Note = Reason | Gap | Step
Notes = tuple[Note, ...]

PLACEHOLDER_GAP = Gap("a value is a template placeholder", "check the rendered manifests with `kqlint check -`")


def stoppers(notes: Iterable[Note]) -> tuple[Reason, ...]:
    return tuple(note for note in notes if isinstance(note, Reason) and note.stops) if notes else ()


def is_stopped(notes: Iterable[Note]) -> bool:
    """Whether something stops the object, beyond doubt."""
    return bool(notes) and any(isinstance(note, Reason) and note.stops and not note.doubt for note in notes)


def is_lost(notes: Iterable[Note]) -> bool:
    """Past an error there is no more to say. Past a hold, a doubt or a gap, the rest is still worth judging."""
    return any(isinstance(note, Reason) and note.stops and note.severity == "error" for note in notes)


def is_unsure(notes: Iterable[Note]) -> bool:
    return bool(notes) and any(
        isinstance(note, Gap) or (isinstance(note, Reason) and note.stops and note.doubt) for note in notes
    )
