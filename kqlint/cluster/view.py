"""All that a gate may know of the cluster. It asks for a name and gets the object, Absent or a Gap."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Message, Notes, Reason
from kqlint.kube.target import Target
from kqlint.model.gpu_sharing import GpuSetup
from kqlint.model.machines import Machine

if TYPE_CHECKING:
    from kqlint.model.children.declared import PodsOfKind

T = TypeVar("T")
Answer = TypeVar("Answer", bound=Hashable)


class Settings(NamedTuple):
    """What the user said of the cluster. None means that nobody said.

    With `closed_world`, what is in view is one whole stock cluster. `explain` asks the gates for Steps.
    `local_policies` came from `--policy` or the config: they need no binding, and may read `kqlint.*`.
    `gpu_runtime_hint` is the runtimeClassName that the project's other GPU workloads state, and `gpu_setup` how it sets
    up the device plugin. `machine_types` are those that the config adds. The project `has_unread_pools`
    if it declares some in a kind that kqlint does not read.
    `gang_schedulers` are known to run there. `kinds` says where kinds with no adapter keep their pods.
    """

    closed_world: bool = False
    explain: bool = False
    gpu_runtime_class: str | None = None
    extended_resource_toleration: bool | None = None
    autoscaled: bool = False
    local_policies: tuple[Manifest, ...] = ()
    gpu_runtime_hint: str | None = None
    gpu_setup: GpuSetup = GpuSetup()
    machine_types: tuple[Machine, ...] = ()
    mentions_karpenter: bool = False
    has_unread_pools: bool = False
    has_every_node_pool: bool = False
    gang_schedulers: frozenset[str] = frozenset()
    kinds: tuple["PodsOfKind", ...] = ()


class Decoded(NamedTuple):
    """An object as the API server reads it, and what the server says of it. It is refused if a note stops it.

    `unless_rewritten` are further faults of an operator's job, which stand if Kueue's webhook leaves it as written.
    """

    manifest: Manifest
    notes: Notes = ()
    unless_rewritten: Notes = ()


class Absent(NamedTuple):
    """The name resolves nowhere, or to an object that the API server refuses, for the reasons in `rejected`."""

    doubt: str = ""
    help: str = ""
    related: tuple[FieldRef, ...] = ()
    rejected: tuple[Reason, ...] = ()

    def reasons(self, rule: str, message: Message | str, at: FieldRef, help: str) -> tuple[Reason, ...]:
        """Why the referring object is stopped: the refusal if there was one, else the dangling name at `at`."""
        return self.rejected or (Reason(rule, message, at, self.help or help, self.related).doubted(self.doubt),)


class Listing:
    """The accepted objects of one kind that an object can see. Unless `complete`, the cluster may have more.

    A cohort is `open_ended` where more members are to be expected: the config lists external queues, or a queue's
    cohort is a placeholder. What can be borrowed is then unknown, whatever the members in view hold.
    """

    __slots__ = ("_derived", "complete", "items", "open_ended")

    def __init__(self, items: tuple[Manifest, ...], complete: bool) -> None:
        self.items = items
        self.complete = complete
        self.open_ended = False
        self._derived: dict[Any, Any] = {}

    def derive(self, read: "Callable[[Listing], T]") -> T:
        """`read(self)`, worked out once: objects that see the same things share one Listing."""
        if read not in self._derived:
            self._derived[read] = read(self)
        result: T = self._derived[read]
        return result


class Installed(NamedTuple):
    """Kueue's accepted Configuration, if one is in view. With none, the shipped one holds.

    `doubt` is set where it was found elsewhere in the project and may not be this cluster's. `assumed` means that none
    is in view and the world is open, so every integration is taken to be on.
    """

    configuration: Manifest | None = None
    doubt: str = ""
    assumed: bool = False


class Infrastructure(NamedTuple):
    """The DeclaredClusters and DeclaredPools of an object's cluster.

    If it `is_ambiguous`, they are those of many clusters, any or none of which may be the object's.
    """

    manifests: tuple[Manifest, ...] = ()
    is_ambiguous: bool = False


class View(Protocol):
    """`referrer` is the object that holds the reference: a name is resolved from its place and namespace."""

    @property
    def settings(self) -> Settings: ...

    def target(self, referrer: Manifest) -> Target: ...

    def kueue(self, referrer: Manifest) -> Installed: ...

    def find(self, kind: str, name: str, referrer: Manifest, namespace: str | None = None) -> Manifest | Absent | Gap:
        """The accepted object of that kind and name. `namespace` replaces the referrer's.

        The kind `Scheduler` gives the KubeSchedulerConfiguration that has the profile.
        """

    def peek(self, kind: str, name: str, referrer: Manifest, namespace: str | None = None) -> Manifest | None:
        """As `find`, for an object whose absence is no fault, such as the LocalQueue named `default`."""

    def every(self, kind: str, referrer: Manifest, namespace: str | None = None) -> Listing:
        """All of a kind; of a namespaced kind, those in the referrer's namespace. Not for workload kinds."""

    def complete(self, kind: str, referrer: Manifest) -> bool:
        """Whether every object of the kind is in view."""

    def namespace_labels(self, referrer: Manifest) -> dict[str, str] | Gap:
        """The labels of the referrer's namespace, `kubernetes.io/metadata.name` among them."""

    def may_add_label(self, namespace: Manifest, key: str) -> str:
        """What may give a Namespace this label after it is applied, as a doubt; "" if nothing in view does."""

    def cohort(self, member: Manifest) -> Listing:
        """Every ClusterQueue and Cohort linked to a ClusterQueue or Cohort by cohort and parent names, itself too."""

    def pod_group(self, pod: Manifest, name: str) -> Listing:
        """The Pods that name this group beside `pod`, itself too, that pass the checks that need no view."""

    def infrastructure(self, referrer: Manifest) -> Infrastructure:
        """What Terraform and eksctl declare for the referrer's cluster."""

    def workloads(self, referrer: Manifest) -> Listing:
        """Valid workloads in the referrer's namespace, among them all that name a gang scheduler's PodGroup."""

    def has_workload(self, name: str, referrer: Manifest, kind: str = "Workload") -> bool:
        """Whether a Workload, or a job of another kind, of that name is in view, in the referrer's namespace."""

    def remember(self, work: "Callable[[Manifest, View], T]", subject: Manifest) -> T:
        """`work(subject, view)`, worked out once for all who ask. `work` must be a module-level function."""

    def answer(self, question: Callable[..., Answer], subject: Manifest, *arguments: Hashable) -> Answer:
        """`question(subject, view, *arguments)`, worked out once. The arguments and the answer are plain values.

        The caller depends on the answer alone: if an edit leaves it as it was, a cached verdict still holds.
        """

    def shared(self, work: "Callable[[Manifest, View], T]", referrer: Manifest) -> T:
        """The same for all neighbours in a namespace, so `work` may read only the referrer's namespace and the view."""

    def validated(self, manifest: Manifest) -> Decoded:
        """The part of the apply gate that needs no other object, for a manifest that no lookup here returned."""

    def applied(self, manifest: Manifest) -> Decoded:
        """What the apply gate said of an object that is no workload."""
