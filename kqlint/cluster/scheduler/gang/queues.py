"""What Volcano's and KAI's queues have in common: a tree whose leaves take work, and limits at each level."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.scheduler.gang.gang import STAYS_PENDING, Gang, pods_in
from kqlint.cluster.scheduler.wording import show_amount
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Message, Notes, Reason, Step
from kqlint.kube.requests import Amounts, request_field
from kqlint.model.scheduler_queues import QueueAmount, SchedulerQueue, read_scheduler_queue
from kqlint.text.words import listed, plural


class GangMembers(NamedTuple):
    """A batch, what each of its pods counts against the queue, and how many of them the gang cannot do without."""

    batch: Batch
    requests: Amounts
    required: int = 0


class QueueCap(NamedTuple):
    """A limit of one queue. `term` is its scheduler's word for it."""

    queue: SchedulerQueue
    term: str
    amounts: Mapping[str, QueueAmount]
    help: str = ""
    doubt: str = ""


def find_queue(kind: str, name: str, at: FieldRef, fate: Message, view: View) -> SchedulerQueue | Notes:
    """The queue that `at` names, or what becomes of the object without it."""
    owner = at.manifest
    found = view.find(kind, name, owner)
    if isinstance(found, Manifest):
        return read_scheduler_queue(found)
    help = "add that Queue"
    if isinstance(found, Gap):
        return (found,)
    leaves = sorted(each.name for each in view.every(kind, owner).items if not children_of(each, view))
    if leaves:
        help += f", or use {listed(leaves, 'or')}"
    return found.reasons("scheduler-queue-not-found", fate.because(f"there is no Queue {name}"), at, help)


def children_of(queue: Manifest, view: View) -> list[SchedulerQueue]:
    return view.every(queue.known_kind, queue).derive(_by_parent).get(queue.name, [])


def _by_parent(queues: Listing) -> dict[str, list[SchedulerQueue]]:
    children: dict[str, list[SchedulerQueue]] = {}
    for queue in map(read_scheduler_queue, queues.items):
        children.setdefault(queue.parent, []).append(queue)
    return children


def not_a_leaf(queue: SchedulerQueue, at: FieldRef, fate: Message, view: View) -> Notes:
    children = children_of(queue.manifest, view)
    if not children:
        return ()
    names = sorted(child.manifest.name for child in children)
    why = f"{queue.title} has queues below it, and only a leaf takes work"
    related = (children[0].parent_at.at(label="a queue below it"),)
    return (Reason("scheduler-queue-unusable", fate.because(why), at, f"use {listed(names, 'or')}", related),)


def ancestry(queue: SchedulerQueue, effect: str, view: View) -> tuple[list[SchedulerQueue], Notes]:
    """The queue and those above it, as far as they go. A break in the chain has `effect` on the queue below it."""
    chain = [queue]
    while chain[-1].parent:
        child = chain[-1]
        fate = Message(child.title, effect)
        if any(each.manifest.name == child.parent for each in chain):
            why, help = "it is its own ancestor", "remove one of the parents"
            return chain, (Reason("scheduler-queue-unusable", fate.because(why), child.parent_at, help),)
        parent = find_queue(queue.manifest.known_kind, child.parent, child.parent_at, fate, view)
        if not isinstance(parent, SchedulerQueue):
            return chain, parent
        chain.append(parent)
    return chain, ()


def within_caps(gang: Gang, members: Sequence[GangMembers], caps: Sequence[QueueCap], view: View) -> Gang:
    """The gang, held to the tightest of the caps."""
    total = pods_in([each.batch for each in members])
    allowed, reason = total, None
    for cap in caps:
        for resource, limit in cap.amounts.items():
            fitting = _pods_within(limit.amount, resource, members)
            if fitting < allowed:
                allowed, reason = fitting, _over_cap(gang, members, cap, resource, fitting)
    if view.settings.explain:
        gang = gang._replace(notes=(*gang.notes, *_steps(gang, members, caps)))
    if reason is None:
        return gang
    if allowed < max(gang.least, 1) or reason.doubt:
        return gang._replace(notes=(*gang.notes, reason))
    return gang._replace(allowed=allowed, over_limit=(reason,))


def _pods_within(limit: int, resource: str, members: Sequence[GangMembers]) -> int:
    """The most pods that a limit holds: those that the gang requires, then the cheapest of the rest."""
    left = limit - sum(each.required * each.requests.get(resource, 0) for each in members)
    if left < 0:
        return 0
    pods = sum(each.required for each in members)
    for each in sorted(members, key=lambda each: each.requests.get(resource, 0)):
        amount, optional = each.requests.get(resource, 0), each.batch.size - each.required
        taken = min(optional, left // amount) if amount else optional
        pods, left = pods + taken, left - taken * amount
    return pods


def _least_amount(pods: int, resource: str, members: Sequence[GangMembers]) -> int:
    amount = sum(each.required * each.requests.get(resource, 0) for each in members)
    pods -= sum(each.required for each in members)
    for each in sorted(members, key=lambda each: each.requests.get(resource, 0)):
        taken = max(min(each.batch.size - each.required, pods), 0)
        amount, pods = amount + taken * each.requests.get(resource, 0), pods - taken
    return amount


def _over_cap(gang: Gang, members: Sequence[GangMembers], cap: QueueCap, resource: str, fitting: int) -> Reason:
    total, least = pods_in([each.batch for each in members]), max(gang.least, 1)
    largest = max(members, key=lambda each: each.requests.get(resource, 0) * each.batch.size)
    owner, limit = largest.batch.pod.owner, cap.amounts[resource]
    wanted = least if fitting < least else total
    needed = show_amount(_least_amount(wanted, resource, members), resource)
    has = f"the {cap.term} of {cap.queue.title} is {show_amount(limit.amount, resource)}"
    if fitting < least:
        who = f"its gang of {least} pods" if least > 1 else "it" if total == 1 else "a single pod"
        message = Message(owner.title, STAYS_PENDING, f"{who} needs {needed}, and {has}")
    else:
        subject = f"only {fitting} of the {total} pods of {owner.title}"
        message = Message(subject, "can be scheduled at once", f"together they need {needed}, and {has}")
    is_written = limit.at.value is not None
    related = (limit.at.at(label=f"the {cap.term}" if is_written else f"no {cap.term} is written, which means 0"),)
    help = cap.help or f"ask for less, or give the queue a {cap.term} of at least {needed}"
    at = request_field(largest.batch.pod, resource)
    return Reason("scheduler-queue-limit-exceeded", message, at, help, related, despite_unknowns=True).doubted(
        cap.doubt
    )


def _steps(gang: Gang, members: Sequence[GangMembers], caps: Sequence[QueueCap]) -> Iterator[Step]:
    if caps:
        size = f", as a gang of at least {plural(gang.least, 'pod')}" if gang.least > 1 else ""
        yield Step("schedule", f"its pods go to {caps[0].queue.title}{size}")
    for cap in caps:
        for resource, limit in cap.amounts.items():
            needed = sum(each.batch.size * each.requests.get(resource, 0) for each in members)
            if needed:
                has = f"the {cap.term} of {cap.queue.title} is {show_amount(limit.amount, resource)}"
                yield Step("schedule", f"needs {show_amount(needed, resource)}; {has}", 1)
