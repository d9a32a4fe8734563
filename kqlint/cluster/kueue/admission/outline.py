"""The queues as `map` and `diff` show them: each object's parent, and each queue's quota."""

from typing import Literal, NamedTuple

from kqlint.cluster.kueue.admission.available_quota import AvailableQuota, available_quotas
from kqlint.cluster.kueue.admission.preemption import QueuePolicy, queue_policy
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.scheduler.node_pools import NODE_GAPS
from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.cluster.view import Absent, View
from kqlint.kube.kinds import SCHEDULER_QUEUE_KINDS
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import UNLIMITED
from kqlint.kube.reasons import Gate, is_unsure
from kqlint.kube.requests import is_extended
from kqlint.model.queues import read_cluster_queue, read_cohort
from kqlint.model.scheduler_queues import read_scheduler_queue
from kqlint.text.values import dig

COHORT_MEMBERS = ("Cohort", "ClusterQueue")
QUEUE_KINDS = (*COHORT_MEMBERS, "LocalQueue", "ResourceFlavor", *SCHEDULER_QUEUE_KINDS)
STOPPED_AT: dict[Outcome, Gate] = {
    "rejected": "apply",
    "inactive": "admit",
    "unadmittable": "admit",
    "uncreatable": "create pods",
    "unschedulable": "schedule",
}
_QUEUE_PLACES = (
    ("metadata", "labels", QUEUE_NAME),
    ("spec", "jobTemplate", "metadata", "labels", QUEUE_NAME),
    ("spec", "template", "metadata", "labels", QUEUE_NAME),
    ("spec", "queueName"),
)

LinkState = Literal["ok", "rejected", "missing", "unseen"]


class Link(NamedTuple):
    """Where a name leads. `target` is set unless it is `missing`, or `unseen`: not in view, and it may exist."""

    kind: str
    name: str
    state: LinkState
    target: Manifest | None = None


class ResourceQuota(NamedTuple):
    """One resource of one flavor. None is an amount that a template, or a lender that is not in view, decides.

    `most` is own and borrowable together: the largest pod set that this quota can ever admit.
    """

    flavor: str
    resource: str
    own: int | None
    lendable: int | None
    borrowable: int | None
    most: int | None


class Outline(NamedTuple):
    """An accepted ClusterQueue or Cohort. `tree` is everything linked to it by cohorts, and empty if it has none."""

    cohort: str | None
    tree: tuple[Manifest, ...]
    flavors: tuple[Link, ...]
    shares: tuple[ResourceQuota, ...]
    takes_work: bool
    policy: QueuePolicy
    configuration: Manifest | None


def outline(member: Manifest, view: View) -> Outline:
    if member.known_kind == "ClusterQueue":
        queue = read_cluster_queue(member)
        parent, groups, takes_work = queue.parent, queue.groups, queue.namespace_selector is not None
        shares = [_resource_quota(*key, available) for key, available in available_quotas(member, view).items()]
    else:
        cohort = read_cohort(member)
        parent, groups, takes_work = cohort.parent, cohort.groups, False
        # All of a cohort's own quota is there for its members.
        shares = [
            _resource_quota(flavor.name, resource, AvailableQuota(quota, lendable=quota.nominal))
            for group in groups
            for flavor in group.flavors
            for resource, quota in flavor.quotas.items()
        ]
    flavors = tuple(_link("ResourceFlavor", flavor.name, member, view) for group in groups for flavor in group.flavors)
    order = [flavor.name for flavor in flavors]
    shares.sort(key=lambda share: (order.index(share.flavor), not is_extended(share.resource)))
    tree = view.cohort(member).items if parent or member.known_kind == "Cohort" else ()
    return Outline(
        str(parent.name) if parent else None,
        tree,
        flavors,
        tuple(shares),
        takes_work,
        queue_policy(member, view),
        kueue_config(member, view).manifest,
    )


def queue_above(verdict: Verdict, view: View) -> Link | None:
    """A workload's LocalQueue, or a LocalQueue's ClusterQueue, even where it is stopped before it gets there."""
    manifest, is_queue = verdict.manifest, verdict.manifest.known_kind == "LocalQueue"
    kind, found = ("ClusterQueue", verdict.cluster_queue) if is_queue else ("LocalQueue", verdict.local_queue)
    if found:
        return Link(kind, str(found.name), "ok", found)
    if verdict.scheduler_queue and not verdict.queued:
        queue = verdict.scheduler_queue
        return Link(queue.known_kind, str(queue.name), "ok", queue)
    if not is_queue and not verdict.queued and verdict.outcome not in ("rejected", "uncreatable"):
        return None
    names = (dig(manifest.data, *path) for path in ([("spec", "clusterQueue")] if is_queue else _QUEUE_PLACES))
    name = next((each for each in names if each and isinstance(each, str)), None)
    return _link(kind, name, manifest, view) if name else None


def scheduler_queue_above(manifest: Manifest, view: View) -> Link | None:
    """The parent of a Volcano or KAI queue."""
    parent = read_scheduler_queue(manifest).parent
    return _link(manifest.known_kind, parent, manifest, view) if parent else None


def scheduler_quotas(manifest: Manifest) -> tuple[ResourceQuota, ...]:
    """Of a Volcano or KAI queue, with the scheduler in place of a flavor. None is unlimited, or not stated."""
    queue = read_scheduler_queue(manifest)
    quotas = []
    for resource in queue.limits | queue.quotas:
        own, most = (each[resource].amount if resource in each else None for each in (queue.quotas, queue.limits))
        quotas.append(ResourceQuota(queue.scheduler, str(resource), own, None, None, most))
    return tuple(quotas)


def lacks_only_nodes(verdict: Verdict) -> bool:
    """Whether it passes all gates but the last, for which no nodes are in view. Most repositories hold none."""
    return verdict.outcome == "unknown" and not is_unsure(note for note in verdict.notes if note not in NODE_GAPS)


def _link(kind: str, name: str, referrer: Manifest, view: View) -> Link:
    found = view.find(kind, name, referrer)
    if isinstance(found, Manifest):
        return Link(kind, str(name), "ok", found)
    if isinstance(found, Absent) and found.rejected:
        return Link(kind, str(name), "rejected", found.rejected[0].at.manifest)
    return Link(kind, str(name), "missing" if isinstance(found, Absent) and not found.doubt else "unseen")


def _resource_quota(flavor: str, resource: str, available: AvailableQuota) -> ResourceQuota:
    # A sum with a template's quota in it stays vast, though not exactly UNLIMITED.
    own, lendable, borrowable = (
        each if each < UNLIMITED // 2 else None
        for each in (available.nominal, available.lendable, available.borrowable)
    )
    borrowable = None if available.borrowing_unknown and available.borrowable else borrowable
    most = None if own is None or borrowable is None else own + borrowable
    return ResourceQuota(str(flavor), str(resource), own, lendable, borrowable, most)
