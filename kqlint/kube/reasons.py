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


REJECTED = "will be rejected"
PODS_REFUSED = "will have its pods refused"


class Message(NamedTuple):
    """A sentence in parts, so that later code can change one: "`Job a/b` `will be rejected`: `it has no name`"."""

    subject: str
    effect: str
    cause: str = ""

    def because(self, cause: str) -> Message:
        return Message(self.subject, self.effect, cause)

    def __str__(self) -> str:
        opening = f"{self.subject} {self.effect}".rstrip()
        return f"{opening}: {self.cause}" if self.cause else opening


class Reason(NamedTuple):
    """One cause. Equal reasons are one finding, which affects every object whose verdict holds that reason.

    `says` is a plain string only where the sentence does not divide into subject, effect and cause. `at` is the line
    to change. `stops` is True for a cause of the outcome, and False for a remark beside it. `doubt` says what evidence
    is missing: such a reason is at most a warning, and the outcome that rests on it is `unknown`.
    """

    rule: str
    says: Message | str
    at: FieldRef
    help: str
    related: tuple[FieldRef, ...] = ()
    details: tuple[str, ...] = ()
    severity: Severity = "error"
    stops: bool = True
    doubt: str = ""
    fixes: tuple[Fix, ...] = ()

    @property
    def message(self) -> str:
        return str(self.says)

    @property
    def cause(self) -> str:
        """The part of the message that says why, or all of it if it has no such part."""
        if isinstance(self.says, Message) and self.says.cause:
            return self.says.cause
        return self.message

    def restated(self, effect: str, subject: str = "") -> Reason:
        """A rejection of something that is made from an object, told as the `effect` on that object.

        Any other reason is returned as it is.
        """
        if not isinstance(self.says, Message) or self.says.effect != REJECTED:
            return self
        return self._replace(says=Message(subject or self.says.subject, effect, self.says.cause))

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
