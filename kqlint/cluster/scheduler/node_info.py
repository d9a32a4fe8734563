"""One node while pods are placed on it, and its score."""

from kqlint.cluster.scheduler.pod_requirements import HostPort, PodRequirements
from kqlint.cluster.scheduler.selector_requirements import node_in_terms
from kqlint.kube.quantity import MILLI, ONE
from kqlint.kube.requests import Amounts
from kqlint.kube.taints import tolerates
from kqlint.model.nodes import UNBOUNDED, NodePool
from kqlint.text.values import dig

# In scoring, a pod that requests nothing is taken to use this much.
_SCORED_REQUESTS = {"cpu": 100 * MILLI, "memory": 200 * 2**20 * ONE}
_PREFERRED_TERMS = ("affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution")
_SOFT_TAINT_WEIGHT, _PREFERENCE_WEIGHT = 3, 2


class NodeInfo:
    __slots__ = ("index", "labels", "pool", "ports", "scored", "used")

    def __init__(self, pool: NodePool, index: int) -> None:
        self.pool = pool
        self.index = index
        self.labels = pool.node_labels(index)
        self.used: Amounts = {}
        self.scored = dict.fromkeys(_SCORED_REQUESTS, 0)
        self.ports: list[HostPort] = []

    def space_for(self, needs: PodRequirements) -> int:
        """How many more of these pods it takes."""
        if any(wanted.clashes(taken) for wanted in needs.ports for taken in self.ports):
            return 0
        space = 1 if needs.ports else UNBOUNDED
        for resource, amount in needs.requests_of(self.pool).items():
            space = min(space, (self.pool.allocatable_of(resource) - self.used.get(resource, 0)) // amount)
        return space

    def take(self, needs: PodRequirements, pods: int) -> None:
        for resource, amount in needs.requests_of(self.pool).items():
            self.used[resource] = self.used.get(resource, 0) + amount * pods
        for resource, least in _SCORED_REQUESTS.items():
            self.scored[resource] += needs.requests.get(resource, least) * pods
        self.ports += needs.ports

    def score(self, needs: PodRequirements) -> float:
        """Approximates the default score plugins: least allocated, balanced allocation, node affinity and taints."""
        cpu, memory = (
            min(
                1.0,
                (self.scored[resource] + needs.requests.get(resource, least))
                / (self.pool.allocatable_of(resource) or 1),
            )
            for resource, least in _SCORED_REQUESTS.items()
        )
        fullness, evenness = (cpu + memory) / 2, 1 - abs(cpu - memory) / 2
        return (
            (fullness if needs.profile.packs else 1 - fullness)
            + evenness
            + _PREFERENCE_WEIGHT * self._preference(needs)
            - _SOFT_TAINT_WEIGHT * self._is_softly_tainted(needs)
        )

    def _preference(self, needs: PodRequirements) -> float:
        terms = dig(needs.batch.pod.spec, *_PREFERRED_TERMS)
        if not terms:
            return 0
        met = [term for term in terms if node_in_terms([term.get("preference") or {}], self.pool, self.index)]
        return float(sum(term.get("weight", 0) for term in met) / (sum(term.get("weight", 0) for term in terms) or 1))

    def _is_softly_tainted(self, needs: PodRequirements) -> bool:
        return any(
            taint.get("effect") == "PreferNoSchedule" and not any(tolerates(each, taint) for each in needs.tolerations)
            for taint in self.pool.taints
        )
