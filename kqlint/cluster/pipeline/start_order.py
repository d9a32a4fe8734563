"""Pods that an operator makes one pod set after another, and which therefore need not all fit at once."""

from collections.abc import Sequence

from kqlint.cluster.pipeline.exclusive_placement import with_exclusive_placement
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.schedule import Placement, schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.reasons import Notes, is_stopped
from kqlint.model.jobs.job import Job


def stages(batches: Sequence[Batch], job: Job) -> list[list[int]]:
    """The positions of the batches that exist together, after each time that the operator makes more."""
    names = {each.name for each in job.pod_sets} | {batch.name for batch in batches}
    started: set[str] = set()
    ended: set[str] = set()
    found: list[list[int]] = []
    while True:
        waiting = {each.pod_set for each in job.dependencies if each.on in names and each.on not in started}
        starting = names - started - waiting
        if not starting:
            return found
        started |= starting
        ended |= {each.on for each in job.dependencies if each.complete and each.pod_set in starting}
        found.append(
            [index for index, batch in enumerate(batches) if batch.name in started and batch.name not in ended]
        )


def schedule_in_order(batches: Sequence[Batch], job: Job, view: View) -> Placement:
    """Pods that have ended count as running. Those that wait for a pod with no node are never made."""
    at_once = _schedule(batches, job, view)
    if not job.dependencies or not is_stopped(at_once.notes):
        return at_once
    made: set[int] = set()
    notes: Notes = ()
    requirements: list[PodRequirements] = []
    for stage in stages(batches, job):
        made.update(stage)
        placement = _schedule([batches[index] for index in stage], job, view)
        notes += placement.notes
        requirements += placement.requirements
        if is_stopped(placement.notes):
            ended = sum(batches[index].size for index in made.difference(stage))
            return Placement(ended + placement.running, tuple(dict.fromkeys(notes)), requirements)
    return Placement(sum(batches[index].size for index in made), tuple(dict.fromkeys(notes)), requirements)


def _schedule(batches: Sequence[Batch], job: Job, view: View) -> Placement:
    placement = schedule(batches, view)
    return with_exclusive_placement(placement, batches, job, view) if job.exclusive else placement
