"""What Kueue queues. Past this point nothing asks which kind of job it was."""

from collections.abc import Callable
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.model.releases import Release


class SliceLayer(NamedTuple):
    level: str
    size: int


class TopologyRequest(NamedTuple):
    """What a pod set asks of topology-aware scheduling. `slices` go from the coarsest layer to the finest."""

    at: FieldRef
    required: str | None = None
    preferred: str | None = None
    unconstrained: bool | None = None
    slices: tuple[SliceLayer, ...] = ()
    group: str | None = None


class PodSet(NamedTuple):
    """Identical pods. `size_at` are the fields whose product is `size`; `min_size` allows partial admission.

    `charged_pod` is set where Kueue charges for something other than the real pod, which may differ by release.
    """

    name: str
    size: int
    pod: Pod
    size_at: tuple[FieldRef, ...] = ()
    min_size: int | None = None
    topology: TopologyRequest | None = None
    name_at: FieldRef | None = None
    charged_pod: Callable[[Release], Pod] | None = None


class KnownPods(NamedTuple):
    """What a job itself says of its pods, where their templates are in another object that is not in view.

    They ask for at least `certain`. `likely` also takes limits for requests, which those templates may set lower.
    """

    certain: PodSet
    likely: PodSet


class Workload(NamedTuple):
    """Pod sets that Kueue admits together or not at all.

    `copies` is how many such Workloads the object makes, each admitted by itself: a Deployment's replicas, or a
    LeaderWorkerSet's groups. `known_pods` is set only where the pod sets are not known.
    """

    manifest: Manifest
    queue: str
    queue_at: FieldRef
    pod_sets: tuple[PodSet, ...]
    copies: int = 1
    copies_at: FieldRef | None = None
    known_pods: KnownPods | None = None
