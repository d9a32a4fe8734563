"""Random nodes, flavors, cohorts, queues and namespace rules."""

from kqlint.text.values import Fields
from tools.cases.dice import Dice

GPU = "nvidia.com/gpu"
HOST = "kubernetes.io/hostname"
POOLS = ("cpu", "a100", "t4")
_KUEUE = "kueue.x-k8s.io/v1beta2"
_SIZES: dict[str, tuple[object, ...]] = {
    "cpu": (0, 4, 8, 16, 32, 64),
    "memory": ("16Gi", "64Gi", "128G", "256Gi"),
    GPU: (0, 2, 4, 8, 16),
    "pods": (3, 6, 20),
}


def named(api_version: str, kind: str, name: str, namespace: str = "", **fields: object) -> Fields:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


class Cluster:
    """`levels` are those of its Topology, if it has one."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.objects: list[Fields] = []
        self.namespaces = ["red", "blue"][: dice.randint(1, 2)]
        self.levels: list[str] = dice.one([], [], ["block", "rack", HOST], ["rack", HOST], ["block", "rack"], [HOST])
        if self.levels:
            levels = [{"nodeLabel": level} for level in self.levels]
            self.objects.append(named(_KUEUE, "Topology", "fabric", spec={"levels": levels}))
        for pool in POOLS:
            self._add_pool(pool)
        self._groups = dice.one([["cpu", "memory", GPU]], [["cpu", "memory", GPU]], [["cpu", "memory"], [GPU]])
        self._groups[0] += ["pods"] * dice.chance(0.15)
        for cohort, parent in (("org", ""), ("left", "org"), ("right", "org")):
            if dice.chance(0.6):
                spec = ({"parentName": parent} if parent else {}) | dice.maybe(0.5, resourceGroups=self._quotas(parent))
                self.objects.append(named(_KUEUE, "Cohort", cohort, spec=spec))
        for name in (*self.namespaces, "spare"):
            self._add_queue(name)
        for namespace in self.namespaces:
            self._add_namespace(namespace)
        overhead = {"podFixed": {"cpu": "500m", "memory": "1Gi"}}
        scheduling = dice.maybe(0.5, scheduling={"nodeSelector": {"pool": dice.one(*POOLS)}})
        sandbox = named("node.k8s.io/v1", "RuntimeClass", "sandbox", handler="kata", overhead=overhead, **scheduling)
        self.objects += [sandbox, named("scheduling.k8s.io/v1", "PriorityClass", "high", value=100)]

    def _add_pool(self, pool: str) -> None:
        dice = self._dice
        taints = [{"key": pool, "effect": dice.one("NoSchedule", "NoExecute")}] * dice.chance(0.3)
        for number in range(dice.randint(1, 6 if self.levels else 3)):
            name = f"{pool}-{number}"
            labels = {"pool": pool, HOST: name, "block": dice.one("b1", "b2"), "rack": dice.one("r1", "r2")}
            room = {"cpu": dice.one(4, 8, 16), "memory": "64Gi", "pods": dice.one(110, 110, 110, 3)}
            room |= {} if pool == "cpu" else {GPU: dice.one(2, 4, 8)}
            spec = {"taints": taints} | dice.maybe(0.06, unschedulable=True)
            node = named("v1", "Node", name, spec=spec, status={"capacity": room, "allocatable": room})
            node["metadata"]["labels"] = labels
            self.objects.append(node)
        flavor: Fields = {"nodeLabels": {"pool": pool}}
        flavor |= dice.maybe(0.5, nodeTaints=taints) | dice.maybe(
            0.6, tolerations=[{"key": pool, "operator": "Exists"}]
        )
        flavor |= dice.maybe(0.85 if self.levels else 0, topologyName="fabric")
        if pool == "cpu" and len(flavor) < 3 and "topologyName" not in flavor and dice.chance(0.5):
            flavor = {}
        self.objects.append(named(_KUEUE, "ResourceFlavor", pool, spec=flavor))

    def _quotas(self, parent: str) -> list[Fields]:
        dice, groups = self._dice, []
        for resources in self._groups:
            pools = POOLS if len(self._groups) == 1 else POOLS[:1] if "cpu" in resources else POOLS[1:]
            flavors = [
                {"name": pool, "resources": [self._quota(resource, bool(parent)) for resource in resources]}
                for pool in dice.sample(pools, dice.randint(1, len(pools)))
            ]
            groups.append({"coveredResources": resources, "flavors": flavors})
        return groups

    def _quota(self, resource: str, in_cohort: bool) -> Fields:
        dice, sizes = self._dice, _SIZES[resource]
        index = max(dice.randrange(len(sizes)), dice.randrange(len(sizes)))
        quota = {"name": resource, "nominalQuota": sizes[index]}
        quota |= dice.maybe(0.25 * in_cohort, borrowingLimit=dice.one(*sizes))
        return quota | dice.maybe(0.25 * in_cohort, lendingLimit=dice.one(*sizes[: index + 1]))

    def _add_queue(self, name: str) -> None:
        dice = self._dice
        cohort = dice.one("", "org", "left", "left", "right")
        spec: Fields = {"namespaceSelector": {}, "resourceGroups": self._quotas(cohort)}
        spec |= {"cohortName": cohort} if cohort else {}
        fungibility = {"whenCanBorrow": "TryNextFlavor", "whenCanPreempt": "TryNextFlavor"}
        fungibility |= dice.maybe(0.4, preference=dice.one("BorrowingOverPreemption", "PreemptionOverBorrowing"))
        spec |= dice.maybe(0.35, flavorFungibility=fungibility)
        spec |= dice.maybe(0.2, preemption={"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"})
        spec |= dice.maybe(0.15, queueingStrategy="StrictFIFO")
        self.objects.append(named(_KUEUE, "ClusterQueue", name, spec=spec))

    def _add_namespace(self, name: str) -> None:
        dice = self._dice
        for queue in ("main", "default")[: 1 + dice.chance(0.15)]:
            self.objects.append(named(_KUEUE, "LocalQueue", queue, name, spec={"clusterQueue": name}))
        if dice.chance(0.25):
            limit = dice.one(
                {"type": "Container", "defaultRequest": {"cpu": 1, "memory": "1Gi"}},
                {"type": "Container", "default": {"cpu": 2}},
                {"type": "Container", "max": {"cpu": 4}, "min": {"cpu": "500m"}},
                {"type": "Container", "maxLimitRequestRatio": {"cpu": 2}},
                {"type": "Pod", "max": {"cpu": 4}},
            )
            self.objects.append(named("v1", "LimitRange", "limits", name, spec={"limits": [limit]}))
        if dice.chance(0.2):
            hard = dice.one({"pods": 3}, {"requests.cpu": 6}, {f"requests.{GPU}": 3}, {"limits.cpu": 8})
            self.objects.append(named("v1", "ResourceQuota", "cap", name, spec={"hard": hard}))
