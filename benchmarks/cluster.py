"""The cluster of a generated repository: flavors, a cohort tree, a queue for each team, and nodes."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.text.values import Fields

KUEUE = "kueue.x-k8s.io/v1beta2"
GPU = "nvidia.com/gpu"
TEAMS_A_DEPARTMENT = 10
PRIORITIES = {"low": 100, "normal": 1000, "urgent": 10000}
ZONES = ("zone-a", "zone-b", "zone-c")

_COMPLETE = ("Configuration", "LimitRange", "Namespace", "PriorityClass", "ResourceQuota", "RuntimeClass", "Scheduler")
_FRAMEWORKS = ("batch/job", "jobset.x-k8s.io/jobset", "kubeflow.org/pytorchjob", "ray.io/rayjob", "pod", "deployment")


class Pool(NamedTuple):
    """A kind of node, and the flavor that stands for it."""

    name: str
    cpu: int
    gibibytes: int
    gpus: int

    @property
    def allocatable(self) -> Fields:
        room = {"cpu": str(self.cpu), "memory": f"{self.gibibytes}Gi", "pods": "110", "ephemeral-storage": "900Gi"}
        return room | ({GPU: str(self.gpus)} if self.gpus else {})

    @property
    def taints(self) -> list[Fields]:
        return [{"key": GPU, "value": "present", "effect": "NoSchedule"}] if self.gpus else []

    def labels(self, zone: str) -> dict[str, str]:
        return {"pool": self.name, "kubernetes.io/os": "linux", "topology.kubernetes.io/zone": zone}


POOLS = (Pool("cpu", 96, 768, 0), Pool("l4", 96, 768, 8), Pool("a100", 96, 1360, 8), Pool("h100", 208, 1872, 8))


def team_name(number: int) -> str:
    return f"team-{number:03}"


def _object(api_version: str, kind: str, name: str, namespace: str = "", **fields: object) -> Fields:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def flavors() -> list[Fields]:
    specs = {pool.name: {"nodeLabels": {"pool": pool.name}, "nodeTaints": pool.taints} for pool in POOLS}
    return [_object(KUEUE, "ResourceFlavor", name, spec=spec) for name, spec in specs.items()]


def priority_classes() -> list[Fields]:
    return [_object(KUEUE, "WorkloadPriorityClass", name, value=value) for name, value in PRIORITIES.items()]


def cohorts(teams: int) -> list[Fields]:
    departments = range(1 + (teams - 1) // TEAMS_A_DEPARTMENT)
    members = (_object(KUEUE, "Cohort", f"department-{each}", spec={"parentName": "company"}) for each in departments)
    return [_object(KUEUE, "Cohort", "company"), *members]


def queues(team: int) -> list[Fields]:
    """Its own quota is one node of each pool. A large job has to borrow, and may take up to 64 GPUs more."""
    name = team_name(team)

    def quotas(pool: Pool) -> list[Fields]:
        return [
            {"name": "cpu", "nominalQuota": pool.cpu},
            {"name": "memory", "nominalQuota": f"{pool.gibibytes}Gi"},
            {"name": GPU, "nominalQuota": pool.gpus, "borrowingLimit": 8 * pool.gpus},
        ]

    group = {
        "coveredResources": ["cpu", "memory", GPU],
        "flavors": [{"name": pool.name, "resources": quotas(pool)} for pool in POOLS],
    }
    spec = {
        "cohortName": f"department-{team // TEAMS_A_DEPARTMENT}",
        "namespaceSelector": {"matchLabels": {"team": name}},
        "preemption": {"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"},
        "resourceGroups": [group],
    }
    local = (_object(KUEUE, "LocalQueue", each, name, spec={"clusterQueue": name}) for each in ("batch", "training"))
    return [_object(KUEUE, "ClusterQueue", name, spec=spec), *local]


def snapshot(teams: int, with_nodes: bool) -> list[Fields]:
    """Without nodes, they are all to be given as manifests. With them, it has enough of each pool for all the quota."""
    header = {
        "apiVersion": "kqlint/v1",
        "kind": "Snapshot",
        "kubernetesVersion": "1.35",
        "kueueVersion": "0.19",
        "extendedResourceToleration": False,
        "schedulers": ["default-scheduler"],
        "complete": [*_COMPLETE, "Node"],
    }
    configuration = {
        "apiVersion": "config.kueue.x-k8s.io/v1beta2",
        "kind": "Configuration",
        "integrations": {"frameworks": list(_FRAMEWORKS)},
    }
    namespaces = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"team": name}}}
        for name in map(team_name, range(teams))
    ]
    return [header, configuration, *namespaces, *(_node_groups(max(teams, 12)) if with_nodes else ())]


def _node_groups(size: int) -> Iterator[Fields]:
    for pool in POOLS:
        for zone in ZONES:
            spec = {"size": size, "labels": pool.labels(zone), "taints": pool.taints, "allocatable": pool.allocatable}
            yield _object("kqlint/v1", "NodeGroup", f"{pool.name}-{zone}", spec=spec)


def nodes(count: int) -> Iterator[Fields]:
    """As a cluster lists them: each has its own name and a rack, and their memory differs by a few pages."""
    for number in range(count):
        pool, name = POOLS[number % len(POOLS)], f"node-{number:04}"
        labels = pool.labels(ZONES[number % len(ZONES)]) | {"kubernetes.io/hostname": name, "rack": f"r{number // 40}"}
        memory = f"{pool.gibibytes * 2**20 - 4 * (number % 7)}Ki"
        yield {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": name, "labels": labels},
            "spec": {"taints": pool.taints},
            "status": {"allocatable": pool.allocatable | {"memory": memory}},
        }
