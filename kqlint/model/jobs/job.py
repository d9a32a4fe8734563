"""An object that makes pods, in the one shape that every adapter gives it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.model.jobs.keys import TOPOLOGY_KEYS
from kqlint.model.jobs.topology import requested_topology
from kqlint.model.releases import Release
from kqlint.model.workload import KnownPods, PodSet
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

if TYPE_CHECKING:
    from kqlint.model.jobs.placement import ExclusiveGroups, StartDependency

# How Kueue holds a job until it is admitted: by its suspend field, by a scheduling gate on each pod (admitted one by
# one, or all together), or not at all because it is a Workload itself.
Hold = Literal["suspend", "each pod", "all pods", "itself"]


class Review(NamedTuple):
    """What Kueue's webhook knows when it validates a job.

    The job is `queued` if Kueue manages it, `changed` if the mutating webhook patched it, and `elastic` if it is an
    elastic job.
    """

    queued: bool
    changed: bool
    elastic: bool
    release: Release


class Kind(NamedTuple):
    """What is true of every object of a kind.

    `integration` is its name in Kueue's Configuration, if it has one. `suspend` is the path of its suspend field.
    `rules` are the checks that Kueue's webhook has for this kind alone.

    `operator` is true where an operator makes its pods, not Kubernetes. `exact_pods` is false where the pod sets only
    approximate those pods. `on_every_node` is true where one pod runs on each suitable node, as for a DaemonSet.
    """

    integration: str
    hold: Hold
    suspend: KeyPath = ()
    rules: "Callable[[Job, Review], Iterable[Reason]] | None" = None
    may_be_elastic: bool = False
    may_be_prebuilt: bool = False
    checks_topology_groups: bool = False
    operator: bool = True
    exact_pods: bool = True
    on_every_node: bool = False


class RuntimeRef(NamedTuple):
    """Another object that has the pod templates. `fill` gives the Job that the two make together."""

    kind: str
    name: str
    at: FieldRef
    fill: "Callable[[Manifest, Target], Job]"
    known_pods: KnownPods | None = None


class Job(NamedTuple):
    """An object that makes pods. `written` is the object that Kueue sees: for a CronJob, its Job template.

    `inherited_labels` are the pod template's labels, where the object gets them for lack of its own. `unread` is other
    metadata in the manifest, which Kueue does not look at.

    `ignored` is a field that makes Kueue skip the object, and `paused` one that keeps its controller from making pods.
    `run_by` is its `managedBy`, if that is not the usual controller. `faults` keep Kueue from reading its pod sets.
    `zero_deadline` is an `activeDeadlineSeconds` of 0, which fails it before it has made a pod.
    """

    kind: Kind
    written: FieldRef
    pod_sets: tuple[PodSet, ...]
    copies: int = 1
    copies_at: FieldRef | None = None
    inherited_labels: FieldRef | None = None
    unread: tuple[FieldRef, ...] = ()
    priority_class: FieldRef | None = None
    runtime_ref: RuntimeRef | None = None
    ignored: FieldRef | None = None
    paused: FieldRef | None = None
    run_by: str = ""
    zero_deadline: FieldRef | None = None
    faults: tuple[Reason, ...] = ()
    # A TrainJob's runtime, once it is found.
    runtime: Manifest | None = None
    # What its operator asks of the pods' placement, once it has reconciled the job.
    dependencies: tuple["StartDependency", ...] = ()
    exclusive: tuple["ExclusiveGroups", ...] = ()

    @property
    def manifest(self) -> Manifest:
        return self.written.manifest

    @property
    def labels_at(self) -> FieldRef:
        return self.inherited_labels or self.written.at("metadata", "labels")

    @property
    def labels(self) -> dict[str, str]:
        return self.labels_at.value or {}

    @property
    def annotations(self) -> dict[str, str]:
        return dig(self.written.value, "metadata", "annotations") or {}

    @property
    def suspended(self) -> bool:
        return bool(self.kind.suspend) and dig(self.written.value, *self.kind.suspend) is True

    @property
    def managed_by_at(self) -> FieldRef:
        """Every kind that can be left to another controller has that field beside `suspend`."""
        return self.written.at(*self.kind.suspend[:-1], "managedBy")

    def annotation_at(self, key: str, label: str = "") -> FieldRef:
        return self.written.at("metadata", "annotations", key, label=label)


def pod_set(
    name: str, size: int, pod: Pod, *size_at: FieldRef, min_size: int | None = None, name_at: FieldRef | None = None
) -> PodSet:
    """A pod set, with the topology request that its pods' annotations make."""
    topology = None
    if not TOPOLOGY_KEYS.isdisjoint(pod.annotations):
        topology = requested_topology(pod)
    if type(name) is not Placeholder:
        name = name.lower() or "main"
    return PodSet(name, size, pod, size_at, min_size, topology, name_at)


def number_at(ref: FieldRef, default: int = 1) -> int:
    value = ref.value
    return value if type(value) is int else default


def entries(listed: FieldRef) -> Iterator[FieldRef]:
    value = listed.value
    return (listed.at(index) for index in range(len(value) if isinstance(value, list) else 0))


def pods_at_once(job_spec: FieldRef) -> tuple[int, FieldRef]:
    """How many pods a batch Job runs together, and the field that says so."""
    parallelism, completions = job_spec.at("parallelism"), job_spec.at("completions")
    most = number_at(parallelism)
    needed = number_at(completions, most)
    return (needed, completions) if needed < most else (most, parallelism)


def with_volumes_for(pod: Pod, claim_templates: Iterable[Fields] | None) -> Pod:
    """The pod with the volumes that its controller adds, one for each claim template."""
    volumes = pod.spec.get("volumes") or []
    present = {volume.get("name") for volume in volumes}
    names = [name for template in claim_templates or () if (name := dig(template, "metadata", "name"))]
    added = [{"name": name, "emptyDir": {}} for name in dict.fromkeys(names) if name not in present]
    return pod.with_spec(volumes=[*volumes, *added]) if added else pod
