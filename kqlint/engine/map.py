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
)
from kqlint.cluster.pipeline.queue_nodes import pools_of_flavor
from kqlint.engine.check import NotJudged
from kqlint.engine.explain import Explained, explained
from kqlint.engine.inventory import Inventory, errors, inventories, not_judged
from kqlint.engine.session import Session, TargetUsed
from kqlint.engine.workers import Progress
from kqlint.findings.finding import Finding, ObjectName, finding_of, shown_path
from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Note, Reason
from kqlint.model.queues import read_flavor
from kqlint.sources.options import Options
from kqlint.sources.origin import STDIN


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
    notes: list[Note] = []
    targets: list[TargetUsed] = []
    for inventory in inventories(Session(options), explain=True):
        drawn = _ClusterMap(inventory).nodes(progress)
        if options.paths:
            drawn = _related_to_named_paths(drawn)
        if drawn or not targets:
            targets.append(inventory.cluster.target_used)
        nodes += drawn
        focus = inventory.whole.focus
        notes += (
            note for note in inventory.notes if not isinstance(note, Reason) or note.at.manifest.origin.file in focus
        )
    _add_places_to_namesakes(nodes)
    nodes.sort(key=_order)
    for node in nodes:
        if node.parent:
            node.parent.children.append(node)
    return QueueMap(
        [node for node in nodes if not node.parent and node.role != "ResourceFlavor"],
        [node for node in nodes if node.role == "ResourceFlavor"],
        tuple(dict.fromkeys(finding_of(note) for note in errors(notes))),
        not_judged([*notes, *(gap for node in nodes if node.verdict for gap in node.verdict.gaps)]),
        tuple(targets),
    )


class _ClusterMap:
    """The nodes of one cluster. Each is put under the object that its queue or cohort name resolves to."""

    def __init__(self, inventory: Inventory) -> None:
        self._members = inventory.members
        self._resolver = inventory.cluster.resolver
        self._cluster = inventory.cluster.scope.cluster
        self._nodes: dict[Hashable, MapNode] = {}
        self._unattached: list[tuple[MapNode, str, tuple[Manifest, ...]]] = []

    def nodes(self, progress: Progress | None) -> list[MapNode]:
        for done, member in enumerate(self._members):
            if progress and not done % 100:
                progress(done, len(self._members))
            if member.manifest.known_kind in QUEUE_KINDS or member.manifest.known_kind in WORKLOAD_KINDS:
                self._node(member.manifest).asked = member.asked
        while self._unattached:
            self._attach_to_cohort(*self._unattached.pop(0))
        return list(self._nodes.values())

    def _node(self, manifest: Manifest) -> MapNode:
        manifest = manifest.written
        if manifest in self._nodes:
            return self._nodes[manifest]
        resolver, role = self._resolver, "workload" if manifest.known_kind in WORKLOAD_KINDS else manifest.known_kind
        verdict, build = resolver.verdict(manifest), resolver.index.location(manifest).build
        place = self._cluster or (shown_path(build.folder) if build and STDIN not in build.inputs else "")
        node = MapNode(role, ObjectName.of(manifest), verdict.outcome, place, explained(verdict, place))
        node.lacks_only_nodes = lacks_only_nodes(verdict)
        self._nodes[manifest] = node
        if role in ("workload", "LocalQueue"):
            link = resolver.ask(lambda _, view: queue_above(verdict, view), manifest)
            node.parent = self._end_of(link, node) if link else None
        elif role in COHORT_MEMBERS and verdict.outcome != "rejected":
            shape = resolver.ask(outline, verdict.manifest)
            node.flavors = [self._end_of(link, node) for link in shape.flavors]
            node.shares, node.admits = shape.shares, shape.takes_work and not node.is_broken
            self._unattached += [(node, shape.cohort, shape.tree)] if shape.cohort else []
        elif role == "ResourceFlavor" and verdict.outcome != "rejected":
            node.node_labels = {str(key): str(value) for key, value in read_flavor(verdict.manifest).labels.items()}
            node.pools = resolver.ask(lambda _, view: pools_of_flavor(verdict.manifest, view), manifest)
        return node

    def _end_of(self, link: Link, holder: MapNode) -> MapNode:
        if link.target is not None and link.target.known_kind == link.kind:
            return self._node(link.target)
        name = ObjectName(link.kind, link.name, holder.name.namespace if link.kind == "LocalQueue" else None)
        key = (name, link.state, holder.place)
        return self._nodes.setdefault(key, MapNode(link.kind, name, link.state, holder.place))

    def _attach_to_cohort(self, node: MapNode, cohort: str, tree: tuple[Manifest, ...]) -> None:
        defined = next((each for each in tree if each.known_kind == "Cohort" and each.name == cohort), None)
        if defined is not None:
            parent = self._node(defined)
        else:
            implied = MapNode("Cohort", ObjectName("Cohort", cohort, None), "ok", node.place)
            parent = self._nodes.setdefault((cohort, tree), implied)
            parent.place = parent.place if parent.place == node.place else self._cluster
        if node in _upwards(parent):
            for each in _upwards(parent):
                each.in_cycle = True
        else:
            node.parent = parent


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
    rank = (*roles, "LocalQueue", "workload", "ResourceFlavor").index(node.role)
    return (
        rank,
        "" if node.parent else node.place,
        node.name.namespace or "",
        node.name.name,
        node.name.kind,
        node.place,
    )
