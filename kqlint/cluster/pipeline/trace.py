"""The record of one object's way through the gates, and the verdict that it adds up to."""

from kqlint.cluster.kueue.admission.result import Admission
from kqlint.cluster.verdict import Outcome, Priority, Verdict
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gate, Note, Notes, Reason, Step, is_lost, is_stopped, is_unsure

_NOT_ADMITTED = Admission()


class Trace:
    """Each gate records its notes here.

    `failure` is the outcome of the first gate that stopped the object. `ended` is True after an error, when later gates
    have nothing to add. A deliberate hold, such as a stopped queue, is a failure that does not end the trace. `queued`
    is True once Kueue has made a Workload.
    """

    __slots__ = (
        "_admission",
        "_explain",
        "_notes",
        "_partial",
        "ended",
        "failure",
        "manifest",
        "priority",
        "queued",
        "scheduler_queue",
    )

    def __init__(self, manifest: Manifest, explain: bool) -> None:
        self.manifest = manifest
        self._explain = explain
        self._notes: list[Note] = []
        self._partial = False
        self._admission = _NOT_ADMITTED
        self.failure: Outcome | None = None
        self.ended = False
        self.queued = False
        self.priority: Priority | None = None
        self.scheduler_queue: Manifest | None = None

    def add(self, notes: Notes) -> None:
        """Records remarks and gaps, which stop nothing."""
        self._notes += notes

    def step(self, gate: Gate, text: str) -> None:
        if self._explain:
            self._notes.append(Step(gate, text))

    def record(self, notes: Notes, outcome: Outcome) -> None:
        """Records a gate's notes. If one of them stops the object, the gate fails with `outcome`."""
        if not notes:
            return
        self._notes += notes
        if is_stopped(notes):
            self.failure = self.failure or outcome
            self.ended = self.ended or is_lost(notes)

    def record_pods(self, notes: Notes, passed: int, outcome: Outcome) -> None:
        """Records a gate that `passed` pods get through. What stops the others is an error only if none does."""
        if not passed:
            self.record(notes, outcome)
        elif notes:
            self._partial = self._partial or is_stopped(notes)
            self._notes += (note.as_warning() if isinstance(note, Reason) and note.stops else note for note in notes)

    def record_admission(self, admission: Admission) -> None:
        self.queued = True
        # A Workload that is held gets no flavors, though it is known which it would get.
        self._admission = admission._replace(rounds=()) if self.failure else admission
        self.record_pods(admission.notes, admission.admitted_copies, "unadmittable")

    def verdict(self) -> Verdict:
        admission = self._admission
        return Verdict(
            self.manifest,
            self._outcome(),
            tuple(self._notes),
            self.queued,
            admission.rounds[0].assignments if admission.rounds else (),
            admission.local_queue,
            admission.cluster_queue,
            self.scheduler_queue,
            admission.nearness,
            self.priority,
        )

    def _outcome(self) -> Outcome:
        if self.failure:
            return self.failure
        if self._partial:
            return "partial"
        return "unknown" if is_unsure(self._notes) else "ok"
