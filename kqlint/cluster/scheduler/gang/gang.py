"""What a gang scheduler makes of one workload's pods, before and after they are fitted to nodes."""

from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.verdict import Batch
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Message, Notes, Reason, stoppers
from kqlint.text.words import plural

STAYS_PENDING = "will stay Pending"


class Gang(NamedTuple):
    """None of the pods run unless `least` of them can, as `least_at` says. `notes` may stop them all.

    The queue lets `allowed` of them run at once, for the reasons in `over_limit`; None is all of them.
    """

    least: int = 1
    least_at: FieldRef | None = None
    notes: Notes = ()
    queue: Manifest | None = None
    allowed: int | None = None
    over_limit: Notes = ()

    def settle(self, owner: Manifest, running: int, notes: Notes) -> tuple[int, Notes]:
        """The pods that run, and why the rest do not, given the `running` that the nodes have room for."""
        causes = stoppers(notes)
        if causes and 0 < running < self.least:
            others = tuple(note for note in notes if note not in causes)
            return 0, (*others, self._never_whole(owner, running, causes[0]))
        if running and self.allowed is not None and self.allowed < running:
            return self.allowed, (*notes, *self.over_limit)
        return running, notes

    def _never_whole(self, owner: Manifest, running: int, cause: Reason) -> Reason:
        why = f"its gang needs {plural(self.least, 'pod')} at once, and only {running} can be scheduled"
        related = (self.least_at.at(label="the size of the gang"),) if self.least_at else ()
        return cause._replace(
            rule="gang-never-whole",
            severity="warning" if cause.doubt else "error",
            says=Message(owner.title, STAYS_PENDING, why),
            related=(*cause.related, *(each for each in related if each.path != cause.at.path)),
            details=(cause.cause, *cause.details),
        )


def pods_in(batches: Sequence[Batch]) -> int:
    return sum(batch.size for batch in batches)


def first_written(*places: FieldRef) -> FieldRef | None:
    return next((place for place in places if place.value), None)
