"""The record of one object's way through the gates, and the verdict that it adds up to."""

from kqlint.cluster.kueue.admission.result import Admission
from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gate, Note, Notes, Reason, Step, is_lost, is_stopped, is_unsure

_NOT_ADMITTED = Admission()


class Trace:
    """`failure` is the outcome of the first gate that stopped it."""

    __slots__ = ("_admission", "_explain", "_losses", "_manifest", "_notes", "failure", "queued")

    def __init__(self, manifest: Manifest, explain: bool) -> None:
        self._manifest = manifest
        self._explain = explain
        self._notes: list[Note] = []
        self._losses: list[Note] = []
        self._admission = _NOT_ADMITTED
        self.failure: Outcome | None = None
        self.queued = False

    def add(self, notes: Notes) -> None:
        self._notes += notes

    def step(self, gate: Gate, text: str) -> None:
        if self._explain:
            self._notes.append(Step(gate, text))

    def passes(self, notes: Notes, otherwise: Outcome) -> bool:
        """Whether it is worth going on. A hold settles the outcome, and the later gates are still tried."""
        if not notes:
            return True
        self._notes += notes
        if not is_stopped(notes):
            return True
        self.failure = self.failure or otherwise
        return not is_lost(notes)

    def some_pass(self, notes: Notes, through: int, otherwise: Outcome) -> None:
        """`through` pods get past a gate. What stops the others is an error only if none is left in the end."""
        if not notes:
            return
        if through:
            self._losses += notes if is_stopped(notes) else ()
            self._notes += (note.as_warning() if isinstance(note, Reason) else note for note in notes)
        else:
            self.passes(notes, otherwise)

    def admitted(self, admission: Admission) -> Admission | None:
        self.queued = True
        # What is held is not admitted, though it is known how it would be.
        self._admission = admission._replace(rounds=()) if self.failure else admission
        if admission.rounds:
            self.some_pass(admission.notes, admission.admitted_copies, "unadmittable")
            return admission
        return admission if self.passes(admission.notes, "unadmittable") else None

    def verdict(self) -> Verdict:
        notes, admission = tuple(self._notes), self._admission
        outcome = self.failure or ("partial" if self._losses else "unknown" if is_unsure(notes) else "ok")
        assignments = admission.rounds[0].assignments if admission.rounds else ()

        return Verdict(
            self._manifest, outcome, notes, self.queued, assignments, admission.local_queue, admission.cluster_queue
        )
