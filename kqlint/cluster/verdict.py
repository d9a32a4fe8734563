"""What becomes of an object, and what the gates hand to one another."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, Reason
from kqlint.kube.requests import Amounts
from kqlint.model.workload import PodSet

Outcome = Literal["ok", "rejected", "inactive", "unadmittable", "uncreatable", "unschedulable", "partial", "unknown"]


class Domain(NamedTuple):
    """A place that topology-aware scheduling chose: `size` of the pods get these labels as their nodeSelector."""

    labels: Mapping[str, str]
    size: int


class PodSetAdmission(NamedTuple):
    """Kueue's admission of one pod set: `size` pods, a ResourceFlavor for each resource, and totals for the set."""

    pod_set: PodSet
    size: int
    flavors: Mapping[str, Manifest]
    usage: Amounts
    borrows: bool = False
    domains: tuple[Domain, ...] = ()


class Batch(NamedTuple):
    """Identical pods on their way to a node, with their flavors' labels and tolerations added.

    `stuck` says why Kueue cannot release them, although it has admitted them.
    """

    name: str
    size: int
    pod: Pod
    size_at: tuple[FieldRef, ...] = ()
    flavors: tuple[Manifest, ...] = ()
    stuck: Reason | None = None


class Priority(NamedTuple):
    """The kind of class that gives a Workload its priority, and where that is named."""

    kind: str
    at: FieldRef


class Verdict(NamedTuple):
    """`queued` says that Kueue makes a Workload for it, and is None for an object that has no pods.

    `nearness` ranks unadmittable verdicts: it is higher the nearer the Workload came to being admitted.
    """

    manifest: Manifest
    outcome: Outcome
    notes: Notes = ()
    queued: bool | None = None
    assignments: tuple[PodSetAdmission, ...] = ()
    local_queue: Manifest | None = None
    cluster_queue: Manifest | None = None
    scheduler_queue: Manifest | None = None
    nearness: float = 0
    priority: Priority | None = None
