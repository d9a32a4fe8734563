"""What is known of a declared pool beyond its nodes: where each value was set, and what could not be worked out."""

from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap, Reason

UNKNOWN_MACHINE = Gap(
    "a node pool's machine type is not known, so pods were not fitted to it",
    "describe the type under `machineTypes`, or the pool under `nodePools`, in .kqlint.yaml",
)
UNKNOWN_POOL = Gap(
    "a node pool's labels, taints, size or devices could not all be worked out, so pods may not fit it",
    "commit the output of `kqlint snapshot`, or describe `nodePools` in .kqlint.yaml",
)
UNKNOWN_LABEL = Gap("a pod selects a node label that its pool may or may not have", UNKNOWN_POOL.help)
UNKNOWN_RESOURCE = Gap("a pod asks for a resource that its pool may or may not advertise", UNKNOWN_POOL.help)

# Labels that a platform or a common add-on may put on a node, by the end of their domain.
_COMMON_DOMAINS = ("kubernetes.io", "k8s.io", "karpenter.sh")
_PLATFORM_DOMAINS = {
    "gke": ("google.com", "gke.io", "k8s.gcp"),
    "eks": ("amazonaws.com", "amazon.com", "k8s.aws", "aws.com", "eksctl.io"),
    "aks": ("azure.com", "storageprofile", "storagetier"),
}
_ANY_PLATFORM = tuple(domain for domains in _PLATFORM_DOMAINS.values() for domain in domains)


class PoolDeclaration:
    """One declared pool. It gives a NodePool for each machine type that it allows, and they share its limits.

    `title` names it in messages, and `platform` is `gke`, `eks`, `aks` or "". Fields that end in `_at` lead to the
    lines that set a value. `ties` are the label values by which a pod selects this pool in particular.

    Its nodes lack a label in `decided` unless they are known to have it, and the autoscaler gives a label in `chosen`
    whichever value a pod asks for. It is `open_ended` if it allows machine types that the table may lack.

    With a `gap`, a pod that fits it is not known to run. It can surely have `least_nodes`, where its size is not known.
    An autoscaler that scales it from zero sees only the `template` labels and resources, with the values that tags give
    them. `problem` is why it makes no node, or not those that it says.

    It has `standing_nodes` while no pod waits, and `standing_at` is set where an autoscaler shrinks it to those. It
    `is_compact` where a placement policy or group keeps its nodes together, in one zone.
    """

    def __init__(self, title: str, at: FieldRef, platform: str) -> None:
        self.title = title
        self.at = self.size_at = self.template_at = at
        self.platform = platform
        self.devices_at: FieldRef | None = None
        self.without_efa_at: FieldRef | None = None
        self.without_driver_at: FieldRef | None = None
        self.disk_at: FieldRef | None = None
        self.requirements_at: list[FieldRef] = []
        self.gpu_setup_at: list[FieldRef] = []
        self.labels_at: dict[str, FieldRef] = {}
        self.taints_at: dict[str, FieldRef] = {}
        self.ties: set[tuple[str, str]] = set()
        self.decided: set[str] = set()
        self.machine_labels: set[str] = set()
        self.chosen: set[str] = set()
        self.has_unknown_labels = False
        self.open_ended = False
        self.gap: Gap | None = None
        self.least_nodes: int | None = None
        self.standing_nodes = 0
        self.standing_at: FieldRef | None = None
        self.is_compact = False
        self.scales_from_zero = False
        self.template: dict[str, str] | None = None
        self.problem: Reason | None = None

    def may_set(self, key: str, is_machine_known: bool) -> bool:
        """Whether its nodes may have a label that is not among those that they are known to have."""
        if key in self.chosen:
            return True
        if key in self.machine_labels:
            return not is_machine_known
        if key in self.decided:
            return False
        domains = _COMMON_DOMAINS + _PLATFORM_DOMAINS.get(self.platform, _ANY_PLATFORM)
        return self.has_unknown_labels or key.partition("/")[0].endswith(domains)

    def tie(self, key: str, value: str, at: FieldRef) -> None:
        """Records a label that the declaration gives to its nodes."""
        self.ties.add((key, value))
        self.labels_at.setdefault(key, at)
