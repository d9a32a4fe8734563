"""What it means when a name resolves nowhere: an error, a warning, or nothing that kqlint can know."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from kqlint.cluster.view import Absent
from kqlint.kube.kinds import KAI_QUEUE, KUEUE_GROUP, SCHEDULER_QUEUE_KINDS, WORKLOAD_KINDS, written_kind
from kqlint.kube.manifest import Manifest
from kqlint.kube.node_labels import BUILT_IN_CLASSES
from kqlint.kube.reasons import Gap
from kqlint.resolve.evidence import Evidence, Wanted, find_evidence, most_alike
from kqlint.resolve.generators import generate_rules
from kqlint.resolve.index import Index, may_be_in
from kqlint.resolve.unread import unread_names
from kqlint.sources.embedded import generated_names
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.project import Project
from kqlint.text.near_miss import could_become, is_near_miss
from kqlint.text.values import Placeholder
from kqlint.text.words import Suggestion, suggesting

_WELL_KNOWN = {
    "ComputeClass": BUILT_IN_CLASSES,
    "RuntimeClass": ("nvidia", "nvidia-cdi", "nvidia-legacy", "gvisor", "kata", "runc", "crun", "runsc", "habana"),
    "Scheduler": ("default-scheduler", "volcano", "yunikorn", "kai-scheduler", "runai-scheduler", "koord-scheduler"),
}
# The ClusterQueues that a platform's own controller makes: Kaiwo's, and those of SageMaker HyperPod's teams.
_PLATFORM_QUEUES = ("kaiwo", "hyperpod-ns-*-clusterqueue")
# The PriorityClasses that come with OpenShift and GKE, and with KAI.
_PLATFORM_CLASSES = ("openshift-user-critical", "gmp-critical")
_KAI_CLASSES = ("train", "build", "build-preemptible", "inference")
# Made by hand or by other tools so often that only `complete` makes their absence a fault.
_SELDOM_COMMITTED = frozenset({"ConfigMap", "PersistentVolumeClaim", "Secret", "ServiceAccount"})
_GENERATORS = (
    *("ClusterPolicy.kyverno.io", "Policy.kyverno.io", "Policy", "GeneratingPolicy", "ConfigurationPolicy"),
    *("GlobalTenantResource", "TenantResource", "NamespaceConfig", "Object"),
)
_RENDER = "mend it, or render it and pass the result with `--context`"
_BRING_INTO_VIEW = "add a snapshot (`kqlint snapshot`), or the manifests with `--context`"


class GeneratedByPolicy(NamedTuple):
    """What a generator policy makes; None stands for any name or namespace."""

    kind: str
    name: str | None
    namespace: str | None
    policy: Manifest


class Absence:
    def __init__(self, project: Project, index: Index, closed_world: bool) -> None:
        config, snapshot = project.scope.config, project.snapshot
        self._project = project
        self._index = index
        self._unread: dict[str, list[tuple[str, SourceFile]]] = {}
        self._closed_world = closed_world
        self._managed = frozenset().union(*(cluster.managed for cluster in project.scope.assembled))
        self._manages_all_queues = "ClusterQueue" in self._managed and not any(each.opaque for each in project.builds)
        self._unlisted = [each for cluster in project.scope.assembled for each in cluster.unlisted]
        self._missing_namespaces = {name for cluster in project.scope.assembled for name in cluster.missing_namespaces}
        self._unapplied = frozenset().union(*(cluster.unapplied for cluster in project.scope.assembled))
        self._has_failed_release = any(each.failed for each in project.builds)
        self._complete = config.complete | (snapshot.complete if snapshot else frozenset())
        if config.node_pools:
            self._complete |= {"Node"}
        self._external = {kind: list(patterns) for kind, patterns in config.external.items()}
        if config.gpu_runtime_class:
            self._external.setdefault("RuntimeClass", []).append(config.gpu_runtime_class)
        if snapshot:
            self._external.setdefault("Scheduler", []).extend(snapshot.schedulers)
        self._generated: list[GeneratedByPolicy] | None = None

    def is_complete(self, kind: str) -> bool:
        return self._closed_world or kind in self._complete

    def has_all_queues(self) -> bool:
        """Whether a cohort has no members but those in view."""
        return self.is_complete("ClusterQueue") or self._manages_all_queues

    def has_external(self, kind: str) -> bool:
        return bool(self._external.get(kind))

    def explain(self, wanted: Wanted, referrer: Manifest) -> Absent | Gap:
        kind, name = wanted.kind, wanted.name
        if wanted.namespace in self._missing_namespaces:
            return Gap("an object is in a namespace that its cluster lacks", "mend the namespace's name")
        if self.is_external(wanted):
            return Gap(f"{_noun(kind)} {name} exists outside the project, so what it holds is unknown")
        generated = [] if self._closed_world else self._may_generate(wanted)
        if any(each.name == name for each in generated):
            return Gap(f"{kind} {name} is made by a generator policy, so what it holds is unknown", _BRING_INTO_VIEW)
        if not self._closed_world and any(written == name for written, _ in self._unread_names(kind)):
            return Gap(f"{kind} {name} is in a file that could not be read, so what it holds is unknown", _RENDER)
        if (kind in _SELDOM_COMMITTED or self._comes_with_the_platform(wanted)) and not self.is_complete(kind):
            return _not_in_view(kind)
        evidence = [
            *self._in_unlisted_files(wanted),
            *self._passed_over(wanted),
            *find_evidence(wanted, referrer, self._index),
            *self._declared_near_misses(wanted),
        ]
        if self.is_complete(kind):
            return Absent(help=evidence[0].help, related=evidence[0].related) if evidence else Absent()
        if self._has_failed_release and not any(each.is_slip for each in evidence):
            return Gap(f"a {_noun(kind)} that is named may be in a release that cannot be applied", "mend the release")
        if kind not in self._managed and (kind, name) in self._unapplied:
            return Gap(
                f"{kind} {name} is in a file that neither Flux nor Argo CD applies, so it is unknown",
                "pass it with `--context`",
            )
        if not evidence and kind in self._managed and not any(self._opaque(wanted, generated)):
            help = f"add the {kind} `{name}` to what is applied to {self._project.scope.cluster}"
            evidence = [Evidence(0, help, most_alike(wanted, self._index))]
        if evidence:
            nearest = max(each.nearness for each in evidence)
            opaque = [what for nearness, what in self._opaque(wanted, generated) if nearness >= nearest]
            doubt = f"{opaque[0]} may define it" if opaque else ""
            return Absent(doubt, _or_external(evidence[0].help, wanted), evidence[0].related)
        return self._without_evidence(wanted, referrer, any(self._opaque(wanted, generated)))

    def _comes_with_the_platform(self, wanted: Wanted) -> bool:
        if wanted.kind != "PriorityClass":
            return False
        return wanted.name in _PLATFORM_CLASSES or (wanted.name in _KAI_CLASSES and bool(self._index.names(KAI_QUEUE)))

    def _without_evidence(self, wanted: Wanted, referrer: Manifest, opaque: bool) -> Absent | Gap:
        kind, name = wanted.kind, wanted.name
        known = _WELL_KNOWN.get(kind, ())
        meant = next((each for each in known if is_near_miss(name, each) or _differ_by_kind(name, each, kind)), None)
        if meant and name not in known:
            doubt = f"the cluster may have a {_noun(kind)} of that name"
            return Absent(doubt, _or_external(suggesting(meant, quoted=True), wanted))
        if kind == "ClusterQueue" and any(fnmatchcase(name, each) for each in _PLATFORM_QUEUES):
            return _not_in_view(kind)
        is_kueues_reference = referrer.group == KUEUE_GROUP and referrer.known_kind not in WORKLOAD_KINDS
        has_others = kind in SCHEDULER_QUEUE_KINDS and self._has_definitions_near(wanted)
        if (is_kueues_reference or has_others) and not opaque:
            help = f"add the {written_kind(kind)} `{name}`"
            return Absent("it may exist outside this project", _or_external(help, wanted))
        return _not_in_view(kind)

    def _has_definitions_near(self, wanted: Wanted) -> bool:
        index = self._index
        locations = (index.location(each) for each in index.all_of(wanted.kind))
        return any(not index.in_different_clusters(wanted.location, each) for each in locations)

    def is_external(self, wanted: Wanted) -> bool:
        for pattern in self._external.get(wanted.kind, ()):
            space, _, name = pattern.rpartition("/")
            in_namespace = not space or wanted.namespace is None or fnmatchcase(wanted.namespace, space)
            if in_namespace and fnmatchcase(wanted.name, name):
                return True
        return False

    def _in_unlisted_files(self, wanted: Wanted) -> Iterator[Evidence]:
        for definition, resources in self._unlisted:
            if (definition.known_kind, definition.name) == wanted[:2] and may_be_in(definition, wanted.namespace):
                help = f"list {os.path.basename(definition.origin.file)} in its folder's kustomization"
                yield Evidence(0, help, (definition.at("metadata", "name", label="this is not applied"), resources))

    def _declared_near_misses(self, wanted: Wanted) -> Iterator[Evidence]:
        for pattern in self._external.get(wanted.kind, ()):
            if not re.search(r"[*?\[/]", pattern) and is_near_miss(wanted.name, pattern):
                yield Evidence(0, suggesting(pattern, quoted=True))
        if self._closed_world:
            return
        for each in self._all_generated():
            if each.name and _could_make(each._replace(name=None), wanted) and is_near_miss(wanted.name, each.name):
                yield Evidence(self._index.nearness(wanted.location, each.policy), suggesting(each.name, quoted=True))

    def _opaque(self, wanted: Wanted, generated: list[GeneratedByPolicy]) -> Iterator[tuple[int, str]]:
        """What could define the name without showing it, each with its nearness."""
        index = self._index
        for location in index.build_locations:
            if location.build is not None and location.build.opaque:
                yield wanted.location.nearness(location, index.flat), location.build.opaque
        for name, named in index.names(wanted.kind).items():
            if type(name) is not Placeholder or not could_become(name, wanted.name):
                continue
            for definition in named:
                if may_be_in(definition, wanted.namespace):
                    yield index.nearness(wanted.location, definition), f"the template for {definition.title}"
        for name, file in self._unread_names(wanted.kind):
            if type(name) is Placeholder and could_become(name, wanted.name):
                yield (
                    wanted.location.nearness(index.location_of_file(file), index.flat),
                    "a template that could not be read",
                )
        for each in generated:
            yield index.nearness(wanted.location, each.policy), each.policy.title

    def _unread_names(self, kind: str) -> list[tuple[str, SourceFile]]:
        if kind not in self._unread:
            self._unread[kind] = list(unread_names(self._index, kind))
        return self._unread[kind]

    def _may_generate(self, wanted: Wanted) -> list[GeneratedByPolicy]:
        """Less the policies that have been run for the wanted namespace, and so have made all that they will."""
        return [
            each
            for each in self._all_generated()
            if _could_make(each, wanted)
            and not self._index.generators.has_run(each.policy, wanted.kind, wanted.namespace)
        ]

    def _passed_over(self, wanted: Wanted) -> Iterator[Evidence]:
        """A policy makes an object of this name for other namespaces."""
        for each in self._all_generated():
            if each.name == wanted.name and _could_make(each, wanted):
                rules = generate_rules(each.policy, wanted.kind)
                help = f"make Namespace {wanted.namespace} match {each.policy.title}, which generates it"
                related = tuple(rule.at("match", label="does not match the namespace") for rule in rules)
                if related and self._index.generators.has_run(each.policy, wanted.kind, wanted.namespace):
                    namespaces = self._index.names("Namespace").get(wanted.namespace or "", ())
                    related += tuple(at.at("metadata", "name", label="the namespace") for at in namespaces[:1])
                    yield Evidence(self._index.nearness(wanted.location, each.policy), help, related)

    def _all_generated(self) -> list[GeneratedByPolicy]:
        if self._generated is None:
            policies = [policy for kind in _GENERATORS for policy in self._index.all_of(kind)]
            self._generated = [
                GeneratedByPolicy(*made, policy) for policy in policies for made in generated_names(policy)
            ]
        return self._generated


def _could_make(generated: GeneratedByPolicy, wanted: Wanted) -> bool:
    in_namespace = wanted.namespace is None or generated.namespace in (None, wanted.namespace)
    return generated.kind == wanted.kind and generated.name in (None, wanted.name) and in_namespace


def _differ_by_kind(name: str, known: str, kind: str) -> bool:
    """As `volcano-scheduler`, which is the Deployment's name, and `volcano` do."""
    suffix = f"-{kind.lower()}"
    return name.removesuffix(suffix) == known.removesuffix(suffix)


def _noun(kind: str) -> str:
    return "scheduler" if kind == "Scheduler" else written_kind(kind)


def _not_in_view(kind: str) -> Gap:
    return Gap(f"a {_noun(kind)} that is named is not in view", _BRING_INTO_VIEW)


def _or_external(help: str, wanted: Wanted) -> str:
    kind = written_kind(wanted.kind)
    advice = f"it exists elsewhere, say so in .kqlint.yaml: `external: {{{kind}: [{wanted.name}]}}`"
    if isinstance(help, Suggestion):
        return help.followed_by(f" If {advice}")
    return f"{help} If {advice}" if help.endswith("?") else f"{help}; if {advice}"
