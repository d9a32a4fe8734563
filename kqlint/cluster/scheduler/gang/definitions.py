"""The verdict on a Volcano or KAI Queue, or a Volcano PodGroup, by itself."""

from collections.abc import Iterator

from kqlint.cluster.scheduler.gang.kai import ORPHANED
from kqlint.cluster.scheduler.gang.queues import ancestry
from kqlint.cluster.scheduler.gang.volcano import open_queue
from kqlint.cluster.scheduler.wording import show_amount
from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.cluster.view import View
from kqlint.kube.kinds import KAI_QUEUE, VOLCANO_POD_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import REJECTED, Message, Notes, Reason, is_stopped, is_unsure
from kqlint.model.scheduler_queues import QueueAmount, SchedulerQueue, listed_amounts, read_scheduler_queue

_NEWER_WEBHOOK = "older releases of Volcano do not check this"


def judge_definition(manifest: Manifest, view: View) -> Verdict:
    if manifest.known_kind == VOLCANO_POD_GROUP:
        queue_at = manifest.at("spec", "queue")
        notes = open_queue(queue_at, queue_at, Message(manifest.title, REJECTED), view)[1]
    elif manifest.known_kind != KAI_QUEUE:
        notes = _volcano_queue_notes(read_scheduler_queue(manifest), view)
    elif "resources" not in manifest.spec:
        help = "give it a quota and a limit for gpu, cpu and memory; -1 is unlimited"
        notes = (refusal("missing-field", manifest.at("spec", "resources"), "it has no resources", help),)
    else:
        notes = ancestry(read_scheduler_queue(manifest), ORPHANED, view)[1]
        return _verdict(manifest, notes, "inactive")
    return _verdict(manifest, notes, "rejected")


def _verdict(manifest: Manifest, notes: Notes, failure: Outcome) -> Verdict:
    if is_stopped(notes):
        return Verdict(manifest, failure, notes)
    return Verdict(manifest, "unknown" if is_unsure(notes) else "ok", notes)


def _volcano_queue_notes(queue: SchedulerQueue, view: View) -> Notes:
    chain, notes = ancestry(queue, REJECTED, view)
    guarantee = listed_amounts(queue.manifest.at("spec", "guarantee", "resource"))
    reasons = [
        *_above("deserved", queue.quotas, "its capability", queue.limits),
        *_above("guarantee", guarantee, "its deserved", queue.quotas),
    ]
    for ancestor in chain[1:2]:
        reasons += _above("capability", queue.limits, f"that of {ancestor.title}", ancestor.limits)
    return (*notes, *(reason.doubted(_NEWER_WEBHOOK) for reason in reasons))


def _above(term: str, amounts: dict[str, QueueAmount], other: str, bounds: dict[str, QueueAmount]) -> Iterator[Reason]:
    for resource, own in amounts.items():
        bound = bounds.get(resource)
        if bound and own.amount > bound.amount:
            most = show_amount(bound.amount, resource)
            why = f"its {term}, {show_amount(own.amount, resource)}, is above {other}, {most}"
            yield refusal("conflicting-fields", own.at, why, f"lower it to {most}", bound.at)
