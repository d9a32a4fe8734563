"""`map`: cohorts, queues and workloads as a forest, each with its verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kqlint.cluster.kueue.admission.outline import (
    COHORT_MEMBERS,
    QUEUE_KINDS,
    STOPPED_AT,
    Link,
    ResourceQuota,
    lacks_only_nodes,
    outline,
    queue_above,
    scheduler_queue_above,
    scheduler_quotas,
)
from kqlint.cluster.kueue.admission.preemption_effects import Effect, effects
from kqlint.cluster.pipeline.queue_nodes import pools_of_flavor
from kqlint.engine.check_report import NotJudged
from kqlint.engine.cluster import ClusterSession
from kqlint.engine.explain import Explained, explained
from kqlint.engine.inventory import Inventory, not_judged, take_inventory, whole_clusters
from kqlint.engine.session import Session, TargetUsed
from kqlint.engine.workers import Progress
from kqlint.findings.finding import Finding, ObjectName, shown_path
from kqlint.kube.kinds import SCHEDULER_QUEUE_KINDS, WORKLOAD_KINDS, written_kind
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap
from kqlint.kube.served import is_builtin
from kqlint.model.flavors import read_flavor
from kqlint.sources.files.provider import STDIN
from kqlint.sources.options import Options
from kqlint.sources.scope import project_config, whole_scope


@dataclass(eq=False)
class MapNode:
    """One thing on the map. `role` is its kind, or `workload`.

    `state` is its outcome; for a name with no object it is `missing`, `unseen`, or `ok` for a cohort, which needs none.
    `place` tells it from its namesakes: its overlay or cluster, else its file where that is needed.
    """

    role: str
    name: ObjectName
    state: str
    place: str = ""
    verdict: Explained | None = None
    asked: bool = False
    parent: MapNode | None = None
    children: list[MapNode] = field(default_factory=list)
    flavors: list[MapNode] = field(default_factory=list)
    shares: tuple[ResourceQuota, ...] = ()
    effects: tuple[Effect, ...] = ()
    limits: tuple[ResourceQuota, ...] = ()
    admits: bool = False
    in_cycle: bool = False
    lacks_only_nodes: bool = False
    node_labels: dict[str, str] = field(default_factory=dict)
    pools: tuple[str, ...] = ()

    @property
    def is_broken(self) -> bool:
        return self.state == "missing" or self.state in STOPPED_AT or self.in_cycle

    @property
    def is_untroubled(self) -> bool:
        """Nothing is known or suspected to stop it."""
        return self.verdict is not None and not self.verdict.reasons


class QueueMap(NamedTuple):
    """`roots` are the tops of the trees, then the workloads that are in no queue. `unread` are faults of files."""

    roots: list[MapNode]
    flavors: list[MapNode]
    unread: tuple[Finding, ...]
    not_judged: tuple[NotJudged, ...]
    targets: tuple[TargetUsed, ...]

    @property
    def nodes(self) -> list[MapNode]:
        return [*descend(self.roots), *self.flavors]


def descend(nodes: list[MapNode]) -> Iterator[MapNode]:
    """Each before its children. Without recursion, as cohorts may nest to any depth."""
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending += node.children[::-1]


def run_map(options: Options, progress: Progress | None = None) -> QueueMap:
    nodes: list[MapNode] = []
    faults: list[Finding] = []
    gaps: list[Gap] = []
    targets: list[TargetUsed] = []
    with Session(options).run() as recorded:
        whole = whole_scope(recorded, project_config(recorded))
        for cluster in whole_clusters(recorded, whole, explain=True):
            inventory = take_inventory(cluster, whole, _map_facts, progress)
            drawn = _ClusterMap(cluster).nodes(inventory)
            if options.paths:
                drawn = _related_to_named_paths(drawn)
            if drawn or not targets:
                targets.append(cluster.target_used)
            nodes += drawn if cluster.scope.cluster else _without_twins(drawn, nodes)
            faults += (fault for fault in inventory.faults if fault.object_start[0] in whole.focus)
            gaps += inventory.gaps
    _add_places_to_namesakes(nodes)
    nodes.sort(key=_order)
    for node in nodes:
        if node.parent:
            node.parent.children.append(node)
    return QueueMap(
        [node for node in nodes if not node.parent and node.role != "ResourceFlavor"],
        [node for node in nodes if node.role == "ResourceFlavor"],
        tuple(dict.fromkeys(faults)),
        not_judged([*gaps, *(gap for node in nodes if node.verdict for gap in node.verdict.gaps)]),
        tuple(targets),
    )


class _MapWorkload(NamedTuple):
    """A workload, as a worker process judged it. `queue_number` is its LocalQueue's position in the index."""

    verdict: Explained
    lacks_only_nodes: bool
    queue: Link | None
    queue_number: int | None


def _map_facts(manifest: Manifest, cluster: ClusterSession) -> _MapWorkload | bool:
    """For any other object, whether it is on the map. Those refer to each other, so one process judges them."""
    is_other_custom_resource = not manifest.known_kind and not is_builtin(manifest.group)
    if manifest.known_kind not in WORKLOAD_KINDS and not is_other_custom_resource:
        return manifest.known_kind in QUEUE_KINDS
    resolver = cluster.resolver
    verdict = resolver.verdict(manifest)
    if is_other_custom_resource and verdict.queued is None:
        return False
    link = resolver.ask(lambda _, view: queue_above(verdict, view), manifest)
    number = None
    if link and link.target and link.target.known_kind == link.kind:
        found = resolver.index.use(link.target)
        number = found.number if found else None
    shown = explained(verdict, _place_of(manifest, cluster))
    return _MapWorkload(shown, lacks_only_nodes(verdict), link and link._replace(target=None), number)


def _place_of(manifest: Manifest, cluster: ClusterSession) -> str:
    build = cluster.resolver.index.location(manifest).build
    if cluster.scope.cluster or build is None or STDIN in build.inputs:
        return cluster.scope.cluster
    return build.cluster or shown_path(build.folder)


class _ClusterMap:
    """The nodes of one cluster. Each is put under the object that its queue or cohort name resolves to."""

    def __init__(self, cluster: ClusterSession) -> None:
        self._cluster = cluster
        self._resolver = cluster.resolver
        self._nodes: dict[Hashable, MapNode] = {}
        self._unattached: list[tuple[MapNode, str, tuple[Manifest, ...]]] = []

    def nodes(self, inventory: Inventory[_MapWorkload | bool]) -> list[MapNode]:
        for entry in inventory.entries:
            if isinstance(entry.facts, _MapWorkload):
                self._workload_node(entry.facts).asked = entry.asked
            elif entry.facts:
                self._node(entry.manifest()).asked = entry.asked
        while self._unattached:
            self._attach_to_cohort(*self._unattached.pop(0))
        return list(self._nodes.values())

    def _workload_node(self, workload: _MapWorkload) -> MapNode:
        verdict, link = workload.verdict, workload.queue
        node = MapNode("workload", verdict.object, verdict.outcome, verdict.context, verdict)
        node.lacks_only_nodes = workload.lacks_only_nodes
        self._nodes[node] = node
        if link and workload.queue_number is not None:
            link = link._replace(target=self._resolver.index.numbered(link.kind)[workload.queue_number])
        node.parent = self._end_of(link, node) if link else None
        return node

    def _node(self, manifest: Manifest) -> MapNode:
        manifest = manifest.written
        if manifest in self._nodes:
            return self._nodes[manifest]
        resolver, role, place = self._resolver, manifest.known_kind, _place_of(manifest, self._cluster)
        verdict = resolver.verdict(manifest)
        node = MapNode(written_kind(role), ObjectName.of(manifest), verdict.outcome, place, explained(verdict, place))
        node.lacks_only_nodes = lacks_only_nodes(verdict)
        self._nodes[manifest] = node
        if role == "LocalQueue":
            link = resolver.ask(lambda _, view: queue_above(verdict, view), manifest)
            node.parent = self._end_of(link, node) if link else None
        elif role in COHORT_MEMBERS and verdict.outcome != "rejected":
            shape = resolver.ask(outline, verdict.manifest)
            node.flavors = [self._end_of(link, node) for link in shape.flavors]
            node.shares, node.admits = shape.shares, shape.takes_work and not node.is_broken
            node.effects = tuple(effects(shape.policy))
            self._unattached += [(node, shape.cohort, shape.tree)] if shape.cohort else []
        elif role in SCHEDULER_QUEUE_KINDS and verdict.outcome != "rejected":
            node.limits = scheduler_quotas(verdict.manifest)
            link = resolver.ask(scheduler_queue_above, verdict.manifest)
            self._attach(node, self._end_of(link, node) if link else None)
        elif role == "ResourceFlavor" and verdict.outcome != "rejected":
            node.node_labels = {str(key): str(value) for key, value in read_flavor(verdict.manifest).labels.items()}
            node.pools = resolver.ask(lambda _, view: pools_of_flavor(verdict.manifest, view), manifest)
        return node

    def _end_of(self, link: Link, holder: MapNode) -> MapNode:
        if link.target is not None and link.target.known_kind == link.kind:
            return self._node(link.target)
        name = ObjectName(
            written_kind(link.kind), link.name, holder.name.namespace if link.kind == "LocalQueue" else None
        )
        key = (name, link.state, holder.place)
        return self._nodes.setdefault(key, MapNode(name.kind, name, link.state, holder.place))

    def _attach_to_cohort(self, node: MapNode, cohort: str, tree: tuple[Manifest, ...]) -> None:
        defined = next((each for each in tree if each.known_kind == "Cohort" and each.name == cohort), None)
        if defined is not None:
            parent = self._node(defined)
        else:
            implied = MapNode("Cohort", ObjectName("Cohort", cohort, None), "ok", node.place)
            parent = self._nodes.setdefault((cohort, tree), implied)
            parent.place = parent.place if parent.place == node.place else self._cluster.scope.cluster
        self._attach(node, parent)

    def _attach(self, node: MapNode, parent: MapNode | None) -> None:
        if node in _upwards(parent):
            for each in _upwards(parent):
                each.in_cycle = True
        else:
            node.parent = parent


def _without_twins(drawn: list[MapNode], of_clusters: list[MapNode]) -> list[MapNode]:
    """A job that no cluster applies goes under a cluster's queue, and that queue is drawn already."""
    known = {(node.name, node.place): node for node in of_clusters}
    twins = {node: known[node.name, node.place] for node in drawn if (node.name, node.place) in known}
    for node in drawn:
        node.parent = twins.get(node.parent, node.parent) if node.parent else None
        node.flavors = [twins.get(flavor, flavor) for flavor in node.flavors]
    return [node for node in drawn if node not in twins]


def _upwards(node: MapNode | None) -> Iterator[MapNode]:
    while node:
        yield node
        node = node.parent


def _related_to_named_paths(nodes: list[MapNode]) -> list[MapNode]:
    """What the named paths hold, all below and above it, and the queues that it shares quota with."""
    chains = {node: list(_upwards(node)) for node in nodes}
    kept = {
        each
        for chain in chains.values()
        if any(node.asked or any(flavor.asked for flavor in node.flavors) for node in chain)
        for each in chain
    }
    kept |= {node for node, chain in chains.items() if node.role in COHORT_MEMBERS and chain[-1] in kept}
    kept |= {flavor for node in kept for flavor in node.flavors}
    return [node for node in nodes if node in kept]


def _add_places_to_namesakes(nodes: Iterable[MapNode]) -> None:
    written = [(node, node.verdict) for node in nodes if node.verdict and not node.place]
    namesakes = Counter(node.name for node, _ in written)
    for node, verdict in written:
        node.place = verdict.file if namesakes[node.name] > 1 else ""


def _order(node: MapNode) -> tuple[object, ...]:
    """A cohort's queues come before its own cohorts, and at the top the cohorts come first."""
    roles = ("ClusterQueue", "Cohort") if node.parent else ("Cohort", "ClusterQueue")
    rank = (*roles, "Queue", "LocalQueue", "workload", "ResourceFlavor").index(node.role)
    return (
        rank,
        "" if node.parent else node.place,
        node.name.namespace or "",
        node.name.name,
        node.name.kind,
        node.place,
    )
