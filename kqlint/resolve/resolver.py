"""The View that the gates get: each name resolves to its nearest definition."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TypeVar, cast

from kqlint.cluster.apiserver.policy.kinds import ENFORCING
from kqlint.cluster.pipeline.apply import apply_definition
from kqlint.cluster.pipeline.judge import judge, judge_in_stages
from kqlint.cluster.pipeline.validation import validate
from kqlint.cluster.verdict import Verdict
from kqlint.cluster.view import Absent, Decoded, Infrastructure, Installed, Listing, Settings, View
from kqlint.kube.kinds import CLUSTER_SCOPED_KINDS, DECLARED_CLUSTER, DECLARED_POOL, KUEUE_GROUP, WORKLOAD_KINDS
from kqlint.kube.labels import NAMESPACE_NAME, POD_GROUP_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Notes, Reason, stoppers
from kqlint.kube.target import Target
from kqlint.resolve.absence import Absence
from kqlint.resolve.alternatives import Alternative, least_severe
from kqlint.resolve.candidates import CandidateLocations
from kqlint.resolve.choices import Choices, FirstRun, Memory
from kqlint.resolve.cohorts import Cohorts
from kqlint.resolve.dependencies import EVERY_FILE, Dependencies, Dependency
from kqlint.resolve.evidence import Wanted
from kqlint.resolve.index import Index, known_namespace, may_be_in
from kqlint.resolve.later_labels import LaterLabels
from kqlint.resolve.settings import gpus_need_no_runtime_class, settings_of
from kqlint.resolve.source_locations import SourceLocation
from kqlint.resolve.targets import Targets
from kqlint.sources.files.source_file import POD_GROUP
from kqlint.sources.options import Options
from kqlint.sources.project import Project
from kqlint.text.values import Placeholder, dig

T = TypeVar("T")
Answer = TypeVar("Answer", bound=Hashable)

JUDGED_AT_ONCE = 256
_MOST_POLICY_COMBINATIONS = 16
_CLUSTER_WIDE = CLUSTER_SCOPED_KINDS | {"Scheduler"}
_LISTED_FOR_EVERY_POD = {
    "DeviceClass": ("spec", "extendedResourceName"),
    "RuntimeClass": ("handler",),
}
_NO_NAMESPACE = Gap("an object names no namespace, so its namespace's labels are unknown", "pass `--namespace`")
_NO_LABELS = Gap("a Namespace is not in view, so its labels are unknown", "add its manifest, or a snapshot")


class Resolver:
    def __init__(self, project: Project, options: Options, explain: bool = False) -> None:
        closed = options.closed_world
        self.dependencies = Dependencies()
        project = self.dependencies.watching(project)
        self.settings: Settings = settings_of(project, closed_world=closed, explain=explain)
        self.index = Index(
            project, flat=closed or bool(project.scope.cluster), one_cluster=closed, dependencies=self.dependencies
        )
        self._runs_as_shipped = bool(project.scope.kueue_pin and project.scope.kueue_pin.as_shipped)
        self.targets = Targets(project, options, self.index)
        self._absence = Absence(project, self.index, closed)
        self._later_labels = LaterLabels(project.scope, self.index)
        self._choices = Choices(self.dependencies)
        self._project = project
        self._memory: Memory = {}
        self._listings: dict[object, Listing] = {}
        self._of_undefined_kinds: dict[str, Listing] = {}
        self._applying: set[Manifest] = set()
        self._cohorts: Cohorts | None = None
        self._groups: dict[tuple[str | None, str], list[Manifest]] | None = None
        # Those that rest on no choice.
        self.answers: dict[Dependency, Hashable] = {}
        # What was worked out from the files up to here is held in attributes, and those are in the cache's key.
        self.dependencies.common.discard(EVERY_FILE)

    def verdict(self, manifest: Manifest) -> Verdict:
        return next(self.verdicts([manifest]))

    def verdicts(self, manifests: Sequence[Manifest]) -> Iterator[Verdict]:
        """Of each in turn. Objects of one kind go through each gate together, which is quicker than one by one."""
        for start in range(0, len(manifests), JUDGED_AT_ONCE):
            batch = manifests[start : start + JUDGED_AT_ONCE]
            runs = {each: FirstRun(judge_in_stages(each, self)) for each in sorted(batch, key=attrgetter("kind"))}
            self._choices.run_together(list(runs.values()))
            for manifest in batch:
                yield self._under_every_alternative(manifest, self._choices.take_up(runs[manifest]))

    def _under_every_alternative(self, manifest: Manifest, first: Verdict) -> Verdict:
        choices = self._choices
        if not choices.made:
            return first
        others = (Alternative(each, choices.picked) for each in choices.run_others(judge, manifest, self))
        return least_severe(Alternative(first, choices.picked), others, choices.widest)

    def ask(self, question: Callable[[Manifest, View], T], manifest: Manifest) -> T:
        """`question(manifest, view)`. Where names have equally near definitions, the first of each is taken."""
        return self._choices.run_first(question, manifest, self)

    def target(self, referrer: Manifest) -> Target:
        if self.targets.is_the_same_everywhere and referrer.known_kind != "Configuration":
            return self.targets.target
        location = self.index.location(referrer)
        return (
            self.targets.for_configuration(location)
            if referrer.known_kind == "Configuration"
            else self.targets.at(location)
        )

    def kueue(self, referrer: Manifest) -> Installed:
        location = self.index.location(referrer)
        return self._choices.remember(location.memory, Installed, self._installed, location)

    def find(self, kind: str, name: str, referrer: Manifest, namespace: str | None = None) -> Manifest | Absent | Gap:
        location, namespace = self.index.location(referrer), _namespace(kind, referrer, namespace)
        # What a queue's missing name means depends on the queue's other names.
        asking_queue = referrer if referrer.group == KUEUE_GROUP and referrer.known_kind not in WORKLOAD_KINDS else None
        key = (kind, name, namespace, asking_queue)
        found = self._choices.remember(location.memory, key, self._find, kind, name, namespace, location, referrer)
        if type(found) is Absent and location.cluster and not found.rejected:
            # In a cluster the evidence may point at the referrer's own namespace, so it is not shared.
            return self._find(kind, name, namespace, location, referrer)
        return found

    def peek(self, kind: str, name: str, referrer: Manifest, namespace: str | None = None) -> Manifest | None:
        if name not in self.index.names(kind):
            return None
        location, namespace = self.index.location(referrer), _namespace(kind, referrer, namespace)
        key = (kind, name, namespace)
        return self._choices.remember(location.memory, key, self._peek, kind, name, namespace, location)

    def every(self, kind: str, referrer: Manifest, namespace: str | None = None) -> Listing:
        if kind in self._of_undefined_kinds:
            return self._of_undefined_kinds[kind]
        if not self.index.names(kind):
            return self._of_undefined_kinds.setdefault(kind, self._listing(kind, ()))
        location, namespace = self.index.location(referrer), _namespace(kind, referrer, namespace)
        return self._choices.remember(location.memory, (kind, namespace), self._every, kind, namespace, location)

    def complete(self, kind: str, referrer: Manifest) -> bool:
        return self._absence.is_complete(kind)

    def namespace_labels(self, referrer: Manifest) -> dict[str, str] | Gap:
        return self.shared(_namespace_labels, referrer)

    def may_add_label(self, namespace: Manifest, key: str) -> str:
        return "" if self.settings.closed_world else self._later_labels.may_add(namespace, key)

    def cohort(self, member: Manifest) -> Listing:
        if self._cohorts is None:
            has_external = self._absence.has_external("ClusterQueue") or self._absence.has_external("Cohort")
            self._cohorts = Cohorts(self.index, self._accepted, self._absence.has_all_queues(), has_external)
        member = self._cohorts.representative(member)
        return self._choices.remember(self._memory, (Cohorts, member), self._cohorts.tree, member)

    def pod_group(self, pod: Manifest, name: str) -> Listing:
        if self._groups is None:
            self._groups = {}
            for each in self.index.all_of(POD_GROUP):
                group = each.labels.get(POD_GROUP_NAME) or each.annotations.get(POD_GROUP_NAME)
                self._groups.setdefault((each.namespace, str(group)), []).append(each)
        location = self.index.location(pod)
        beside = []
        for each in self._groups.get((pod.namespace, name), [pod]):
            other = self.index.location(each)
            if other is location or (location.is_beside(other) and each.name != pod.name):
                beside.append(each)
        members = tuple(each.manifest for each in map(self.validated, beside) if not _refusals(each.notes))
        return self._listing("Pod", members)

    def infrastructure(self, referrer: Manifest) -> Infrastructure:
        if not self.index.definitions(DECLARED_POOL) and not self.index.definitions(DECLARED_CLUSTER):
            return Infrastructure()
        # Only a project with Terraform or eksctl files needs this.
        from kqlint.resolve.infrastructure import DeclaredClusters

        clusters = self._choices.remember(self._memory, DeclaredClusters, DeclaredClusters, self._project, self.index)
        location = self.index.location(referrer)
        return self._choices.remember(location.memory, Infrastructure, clusters.of, location, self._choices)

    def workloads(self, referrer: Manifest) -> Listing:
        location = self.index.location(referrer)
        key = ("workloads", referrer.namespace)
        return self._choices.remember(location.memory, key, self._workloads, referrer.namespace, location)

    def has_workload(self, name: str, referrer: Manifest, kind: str = "Workload") -> bool:
        return any(may_be_in(each, referrer.namespace) for each in self.index.names(kind).get(name, ()))

    def remember(self, work: Callable[[Manifest, View], T], subject: Manifest) -> T:
        return self._choices.remember(self._memory, (work, subject), work, subject, self)

    def shared(self, work: Callable[[Manifest, View], T], referrer: Manifest) -> T:
        key = (work, referrer.namespace, type(referrer.namespace) is Placeholder)
        return self._choices.remember(self.index.location(referrer).memory, key, work, referrer, self)

    def answer(self, question: Callable[..., Answer], subject: Manifest, *arguments: Hashable) -> Answer:
        dependencies, choices_before = self.dependencies, self._choices.made
        # An object gets its number only once its kind is looked up.
        self.index.numbered(subject.known_kind)
        on_subject = self.index.use(subject)
        if on_subject is None:
            return self._choices.remember(
                self._memory, (question, subject, arguments), question, subject, self, *arguments
            )
        detail = (question.__module__, question.__name__, *arguments)
        on_answer = Dependency("answer", on_subject.kind, on_subject.number, detail)
        if on_answer not in self.answers:
            outer, dependencies.current = dependencies.current, set()
            found = self._choices.remember(self._memory, on_answer, question, subject, self, *arguments)
            read, dependencies.current = dependencies.current, outer
            if self._choices.made > choices_before:
                outer |= read
                return found
            self.answers[on_answer] = found
        dependencies.current.add(on_answer)
        return cast(Answer, self.answers[on_answer])

    def validated(self, manifest: Manifest) -> Decoded:
        return validate(manifest, self.target(manifest))

    def applied(self, manifest: Manifest) -> Decoded:
        manifest = manifest.written
        self.index.use(manifest)
        # The cluster has accepted what is in its snapshot, whatever its policies say today.
        if self.index.location(manifest).outside:
            decoded = self.validated(manifest)
            return Decoded(decoded.manifest, _refusals(decoded.notes))
        # A policy on Namespaces looks up the Namespace that it is judging: do not recurse.
        if manifest in self._applying:
            return Decoded(self.validated(manifest).manifest)
        self._applying.add(manifest)
        try:
            return self.remember(apply_definition, manifest)
        finally:
            self._applying.discard(manifest)

    def _nearest(self, location: SourceLocation, candidates: CandidateLocations, anywhere: bool) -> Sequence[Manifest]:
        """With `anywhere`, the referrer names no namespace."""
        nearest = candidates.nearest(location).manifests
        if anywhere and all(
            each.namespace not in (None, "default") and self.index.location(each) is not location for each in nearest
        ):
            # A plain `kubectl apply` sends the referrer to `default`, however near another namespace's definition is.
            in_default = [each for each in candidates.manifests if each.namespace == "default"]
            return [*nearest, *self.index.nearest(location, in_default)]
        return nearest

    def _choose(self, nearest: Sequence[Manifest]) -> Manifest | None:
        if len(nearest) < 2:
            return nearest[0] if nearest else None
        alternatives = self._by_place(nearest)
        places = tuple(alternatives)
        choice = self._choices.pick(places) if len(places) > 1 else 0
        return alternatives[places[choice]]

    def _by_place(self, same: Sequence[Manifest]) -> dict[tuple[SourceLocation, str | None], Manifest]:
        """Of two in one file or build, the later one is applied over the earlier."""
        return {(self.index.location(each), each.namespace): each for each in same}

    def _accepted(self, location: SourceLocation, candidates: Sequence[Manifest]) -> Manifest | None:
        chosen = self._choose(self.index.nearest(location, candidates))
        if chosen is None:
            return None
        applied = self.applied(chosen)
        return None if _refusals(applied.notes) else applied.manifest

    def _find(
        self, kind: str, name: str, namespace: str | None, location: SourceLocation, referrer: Manifest
    ) -> Manifest | Absent | Gap:
        named = self.index.candidates(kind, name, namespace)
        if type(name) is Placeholder:
            # Within one template a placeholder has one value, so it can match a name with the same placeholder.
            return self._accepted(location, named.at([location])) or PLACEHOLDER_GAP
        chosen = self._choose(self._nearest(location, named, anywhere=namespace is None and kind not in _CLUSTER_WIDE))
        if chosen is None:
            return self._absence.explain(Wanted(kind, name, namespace, location), referrer)
        applied = self.applied(chosen)
        refusals = _refusals(applied.notes)
        return Absent(rejected=refusals) if refusals else applied.manifest

    def _peek(self, kind: str, name: str, namespace: str | None, location: SourceLocation) -> Manifest | None:
        """No manifest names it, so it counts only where it is surely in the same cluster and namespace."""
        named = self.index.candidates(kind, name, namespace)
        is_placed = namespace is not None or kind in _CLUSTER_WIDE
        in_cluster = named.at(self.index.in_same_cluster(location, named) if is_placed else [location])
        return self._accepted(location, [each for each in in_cluster if known_namespace(each) == namespace])

    def _every(self, kind: str, namespace: str | None, location: SourceLocation) -> Listing:
        candidates, redefining, others = self.index.of_kind(kind, namespace)
        if kind == "ComputeClass":
            # Only a pod that names a class gets its nodes, so the nearest of each name counts, however far it is.
            visible = set(candidates.locations)
        elif not self.index.flat and (location in redefining or location in others):
            # This location has its own, so leave out the locations that redefine each other's names, as examples do.
            possible = (location, *others, *candidates.outside)
            visible = {each for each in possible if not self.index.in_different_clusters(location, each)}
        else:
            visible = self.index.in_same_cluster(location, candidates)
        if kind == "CustomResourceDefinition" and location.build and not location.cluster:
            # Another overlay may go to another cluster, with another release of the operator.
            visible = {each for each in visible if each is location or not each.build}
        if kind in ENFORCING:
            visible = {each for each in visible if self.index.is_in_force_at(each, location)}
        if kind == "RuntimeClass":
            visible = {each for each in visible if self._runtime_class_applies(each, location)}
        # Unless names are defined twice, all who see the same locations see the same objects.
        key = (kind, namespace, frozenset(visible), location if redefining else None)
        return self._choices.remember(self._memory, key, self._list, kind, candidates, visible, location)

    def _runtime_class_applies(self, defined: SourceLocation, location: SourceLocation) -> bool:
        """Whether a RuntimeClass there shows what pods here need, rather than being part of some add-on."""
        index = self.index
        if gpus_need_no_runtime_class(self._project.snapshot):
            return False
        if index.flat or defined.outside or defined.folder == location.folder[: len(defined.folder)]:
            return True
        is_at_the_top = not defined.build and len(defined.folder) == len(index.top.folder) + 1
        queues = (queue for named in index.names("ClusterQueue").values() for queue in named)
        return is_at_the_top or any(defined.is_beside(index.location(queue)) for queue in queues)

    def _list(
        self, kind: str, candidates: CandidateLocations, visible: set[SourceLocation], location: SourceLocation
    ) -> Listing:
        seen: Iterator[list[Manifest]] = (
            list(same) for _, same in groupby(candidates.at(visible), lambda each: each.name)
        )
        if kind in _LISTED_FOR_EVERY_POD:
            self.dependencies.current.add(Dependency("contents", kind))
            seen = (_worth_trying(kind, self.index.nearest(location, same)) for same in seen)
        elif kind in ENFORCING:
            seen = self._chosen_together([self.index.nearest(location, same) for same in seen])
        found = (self._accepted(location, same) for same in seen)
        return self._listing(kind, tuple(each for each in found if each is not None))

    def _chosen_together(self, policies: Sequence[Sequence[Manifest]]) -> Iterator[list[Manifest]]:
        """Many overlays, each with some of the policies, give too many combinations. One overlay is taken at a time."""
        places = [self._by_place(same) for same in policies]
        choices = dict.fromkeys(tuple(each) for each in places if len(each) > 1)
        if math.prod(map(len, choices)) <= _MOST_POLICY_COMBINATIONS:
            return map(list, policies)
        alternatives = tuple(dict.fromkeys(place for choice in choices for place in choice))
        chosen = alternatives[self._choices.pick(alternatives)]
        return ([each.get(chosen) or next(iter(each.values()))] for each in places)

    def _workloads(self, namespace: str | None, location: SourceLocation) -> Listing:
        index = self.index
        decoded = [
            self.validated(each)
            for kind in sorted(WORKLOAD_KINDS)
            for each in index.all_of(kind)
            if may_be_in(each, namespace) and not index.in_different_clusters(location, index.location(each))
        ]
        return Listing(tuple(each.manifest for each in decoded if not _refusals(each.notes)), complete=False)

    def _listing(self, kind: str, items: tuple[Manifest, ...]) -> Listing:
        key = (kind, items) if items else kind
        if key not in self._listings:
            self._listings[key] = Listing(items, self._absence.is_complete(kind))
        return self._listings[key]

    def _installed(self, location: SourceLocation) -> Installed:
        found = self.index.candidates("Configuration")
        ours = found.at(self.index.in_same_cluster(location, found))
        chosen = self._accepted(location, ours)
        if chosen is None:
            return Installed(assumed=not self.settings.closed_world and not (self._runs_as_shipped and not ours))
        source = self.index.location(chosen)
        if source is location or source.outside or self.index.flat:
            return Installed(chosen)
        return Installed(chosen, "the Configuration in view may not be this cluster's")


def _namespace_labels(referrer: Manifest, view: View) -> dict[str, str] | Gap:
    name = known_namespace(referrer)
    if name is None:
        return _NO_NAMESPACE
    found = view.peek("Namespace", name, referrer)
    if found is None:
        return {NAMESPACE_NAME: name} if view.settings.closed_world else _NO_LABELS
    is_templated = found.unknown_paths or Placeholder in map(type, found.labels)
    return PLACEHOLDER_GAP if is_templated else {**found.labels, NAMESPACE_NAME: name}


def _worth_trying(kind: str, alternatives: Sequence[Manifest]) -> list[Manifest]:
    """Every pod reads these lists, so alternatives that agree on the one field that matters are tried as one."""
    field = _LISTED_FOR_EVERY_POD[kind]
    if len({repr(dig(each.data, *field)) for each in alternatives}) > 1:
        return list(alternatives)
    return list(alternatives[-1:])


def _namespace(kind: str, referrer: Manifest, given: str | None) -> str | None:
    namespace = given or referrer.namespace
    return None if kind in _CLUSTER_WIDE or type(namespace) is Placeholder else namespace


def _refusals(notes: Notes) -> tuple[Reason, ...]:
    return tuple(reason for reason in stoppers(notes) if not reason.doubt) if notes else ()
