"""The checks against public facts, as the schedule gate calls them. They can show a fault, but never that pods run."""

from collections.abc import Callable, Sequence

from kqlint.cluster.scheduler.machines.capacity import capacity_fault
from kqlint.cluster.scheduler.machines.named import label_fault
from kqlint.cluster.scheduler.machines.tpu_slices import slice_notes
from kqlint.cluster.scheduler.selected_labels import SelectedLabel, selected_labels, single_values
from kqlint.cluster.scheduler.wording import scheduling_outcome, subject
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import Absent, View
from kqlint.kube.node_labels import BUILT_IN_CLASSES, COMPUTE_CLASS
from kqlint.kube.reasons import Message, Note, Notes, Reason, is_stopped, is_unsure
from kqlint.model.machines import Catalog

Check = Callable[[Sequence[SelectedLabel]], Reason | None]


def with_machine_facts(batches: Sequence[Batch], running: int, notes: Notes, view: View) -> tuple[int, Notes]:
    """The result of fitting the pods to the nodes in view, with what the facts about machines add to it."""
    several = len({batch.name for batch in batches}) > 1
    faults: dict[str, Reason] = {}
    for batch in batches:
        opening = scheduling_outcome(subject(batch, several), 0, batch.size)
        fault = _fault(batch, opening, notes, view)
        if fault:
            faults.setdefault(batch.name, fault)
    slices = tuple(slice_notes([batch for batch in batches if batch.name not in faults]))
    if is_stopped(slices):
        return (running, notes) if is_stopped(notes) else (0, (*_not_stopping(notes), *slices))
    if not faults:
        return running, notes + slices
    others = sum(batch.size for batch in batches if batch.name not in faults)
    # Where only doubted faults were found, the pods that have one count as not running, as they do in a fit.
    return min(running, others) if is_stopped(notes) else others, (*_not_stopping(notes), *faults.values(), *slices)


def _not_stopping(notes: Notes) -> list[Note]:
    return [note for note in notes if not (isinstance(note, Reason) and note.stops)]


def _fault(batch: Batch, opening: Message, notes: Notes, view: View) -> Reason | None:
    """A label that no machine has is the plainest cause. Otherwise what the pools in view have settled stands."""
    catalog, setup = Catalog(view.settings.machine_types), view.settings.gpu_setup
    ways = selected_labels(batch.pod)

    def in_every_way(check: Check) -> Reason | None:
        found = [check(way) for way in ways]
        return min(filter(None, found), key=lambda each: not each.doubt) if all(found) else None

    if not is_stopped(notes) and not is_unsure(notes):
        return None
    fault = in_every_way(lambda way: label_fault(way, opening, catalog))
    if fault and not fault.doubt:
        return fault
    if is_stopped(notes):
        return None
    fault = fault or in_every_way(lambda way: capacity_fault(batch.pod, way, opening, catalog, setup))
    fault = fault or in_every_way(lambda way: _missing_class(way, opening, batch, view))
    has_warning = any(isinstance(note, Reason) and note.stops for note in notes)
    return None if fault and fault.doubt and has_warning else fault


def _missing_class(labels: Sequence[SelectedLabel], opening: Message, batch: Batch, view: View) -> Reason | None:
    label = single_values(labels).get(COMPUTE_CLASS)
    if label is None or label.values[0] in BUILT_IN_CLASSES:
        return None
    found = view.find("ComputeClass", label.values[0], batch.pod.owner)
    if not isinstance(found, Absent):
        return None
    message = opening.because(f"there is no ComputeClass {label.values[0]}")
    return found.reasons("compute-class-not-found", message, label.at, "add the ComputeClass, or correct the name")[0]
