"""What a check has to say: a reason for a finding, a gap in what it could see, or a step for `explain`."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from kqlint.kube.manifest import FieldRef
from kqlint.kube.severity import Severity
from kqlint.kube.unknowns import MARKDOWN_ENDINGS, is_unknown, reads_unknown_field
from kqlint.text.values import Fix, KeyPath

Gate = Literal["apply", "admit", "create pods", "schedule"]


REJECTED = "will be rejected"
PODS_REFUSED = "will have its pods refused"


class Message(NamedTuple):
    """A sentence in parts, so that later code can change one: "`Job a/b` `will be rejected`: `it has no name`"."""

    subject: str
    effect: str
    cause: str = ""

    def because(self, cause: str) -> "Message":
        return Message(self.subject, self.effect, cause)

    def __str__(self) -> str:
        opening = f"{self.subject} {self.effect}".rstrip()
        return f"{opening}: {self.cause}" if self.cause else opening


class Reason(NamedTuple):
    """One cause. Equal reasons are one finding, which affects every object whose verdict holds that reason.

    `says` is a plain string only where the sentence does not divide into subject, effect and cause. `at` is the line
    to change. `stops` is True for a cause of the outcome, and False for a remark beside it. `doubt` says what evidence
    is missing: such a reason is at most a warning, and the outcome that rests on it is `unknown`.
    `despite_unknowns` is for a check that has allowed for placeholders itself; see `is_guess`.
    `stands_for` has the rule and key path of what stops the same object under other alternatives.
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
    despite_unknowns: bool = False
    stands_for: tuple[tuple[str, KeyPath], ...] = ()

    @property
    def is_guess(self) -> bool:
        """Whether it rests on a value that a template has yet to fill in. Such a reason counts as a gap."""
        if self.is_left_out_of_an_example:
            return True
        places = (self.at, *self.related)
        if any(reads_unknown_field(self.rule, each.manifest) for each in places if each.manifest.unknown_paths):
            return True
        return not self.despite_unknowns and any(map(is_unknown, places))

    @property
    def is_left_out_of_an_example(self) -> bool:
        """Whether an example in Markdown omits a required field, or has a type's name in place of its value."""
        is_missing = self.rule == "missing-field" or self.at.path[-1:] == ("restartPolicy",)
        if not is_missing and self.rule in ("wrong-type", "invalid-quantity"):
            written = self.at.manifest.written.at(*self.at.path).value
            is_missing = type(written) is str and written.isalpha() and written[0].isupper()
        return is_missing and self.at.manifest.origin.file.lower().endswith(MARKDOWN_ENDINGS)

    @property
    def message(self) -> str:
        return str(self.says)

    @property
    def cause(self) -> str:
        """The part of the message that says why, or all of it if it has no such part."""
        if isinstance(self.says, Message) and self.says.cause:
            return self.says.cause
        return self.message

    def restated(self, effect: str, subject: str = "") -> "Reason":
        """A rejection of something that is made from an object, told as the `effect` on that object.

        Any other reason is returned as it is.
        """
        if not isinstance(self.says, Message) or self.says.effect != REJECTED:
            return self
        return self._replace(says=Message(subject or self.says.subject, effect, self.says.cause))

    def as_remark(self, severity: Severity = "warning") -> "Reason":
        """The same words, for something that stops nothing."""
        return self._replace(severity=severity, stops=False)

    def as_warning(self) -> "Reason":
        """It stops the object, but perhaps on purpose, or only some of its pods."""
        return self._replace(severity="warning") if self.severity == "error" else self

    def doubted(self, doubt: str) -> "Reason":
        return self.as_warning()._replace(doubt=self.doubt or doubt) if doubt else self


class Gap(NamedTuple):
    """Something needed that is not in view. Equal gaps are said once, with a count, so they name no object."""

    reason: str
    help: str = ""


class MutationGap(Gap):
    """A mutation could not be evaluated, and has left placeholders in the fields that it may change."""

    __slots__ = ()


class Step(NamedTuple):
    """A line of `explain`. Make steps only when the settings ask for them."""

    gate: Gate
    text: str
    depth: int = 0


Note = Reason | Gap | Step
Notes = tuple[Note, ...]

ABRIDGED = Gap("an example in Markdown is abridged", "write it out in full to have it checked")
PLACEHOLDER_GAP = Gap("a value is a template placeholder", "check the rendered manifests with `kqlint check -`")


def stoppers(notes: Iterable[Note]) -> tuple[Reason, ...]:
    """The reasons that stop the object, certainly or not."""
    if not notes:
        return ()
    return tuple([note for note in notes if isinstance(note, Reason) and note.stops and not note.is_guess])


def is_stopped(notes: Iterable[Note]) -> bool:
    """Whether something stops the object, beyond doubt."""
    return bool(notes) and any(not reason.doubt for reason in stoppers(notes))


def is_lost(notes: Iterable[Note]) -> bool:
    """Whether an error stops the object. After a mere hold, doubt or gap, the later gates are still worth judging."""
    return bool(notes) and any(reason.severity == "error" for reason in stoppers(notes))


def is_unsure(notes: Iterable[Note]) -> bool:
    """Whether something was not in view, or may stop the object."""
    for note in notes:
        if isinstance(note, Gap) or (isinstance(note, Reason) and note.stops and (note.doubt or note.is_guess)):
            return True
    return False


def without_guesses(notes: Notes) -> Notes:
    """The notes as they are reported: a guess becomes a gap, or is dropped if it was only a remark."""
    if not notes:
        return ()
    kept: list[Note] = []
    for note in notes:
        if not isinstance(note, Reason) or not note.is_guess:
            kept.append(note)
        elif note.stops:
            kept.append(ABRIDGED if note.is_left_out_of_an_example else PLACEHOLDER_GAP)
    if any(isinstance(note, MutationGap) for note in kept):
        return tuple(note for note in kept if note != PLACEHOLDER_GAP)
    return tuple(kept)
