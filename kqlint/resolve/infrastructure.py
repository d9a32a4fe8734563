"""Which of the clusters that Terraform and eksctl declare an object goes to: by name, else by nearness."""

import os
import re
from collections.abc import Iterable

from kqlint.cluster.view import Infrastructure
from kqlint.kube.kinds import DECLARED_CLUSTER, DECLARED_POOL
from kqlint.kube.manifest import Manifest
from kqlint.resolve.choices import Choices
from kqlint.resolve.index import Index
from kqlint.resolve.source_locations import SourceLocation
from kqlint.sources.project import Project
from kqlint.text.environments import ENVIRONMENTS, are_other_environments, words_in
from kqlint.text.problems import Unreadable

# More clusters than this, all equally near, are a collection of examples rather than a team's environments.
MOST_ALTERNATIVES = 4

_README = "README.md"


class _Cluster:
    """What is applied together for one cluster: a root module with one set of variables, or an eksctl file."""

    def __init__(self, root: str, variant: str, name: str, platform: str) -> None:
        self.root, self.variant, self.name, self.platform = root, variant, name, platform
        self.manifests: list[Manifest] = []
        self.joined: list[_Cluster] = []

    def __str__(self) -> str:
        return f"the node pools of {self.name or self.variant or os.path.basename(self.root)}"

    @property
    def is_declared(self) -> bool:
        return any(each.known_kind == DECLARED_CLUSTER for each in self.manifests)

    @property
    def location(self) -> SourceLocation:
        is_file = self.manifests[0].spec.get("tool") == "eksctl"
        return SourceLocation(os.path.dirname(self.root) if is_file else self.root)


class DeclaredClusters:
    def __init__(self, project: Project, index: Index) -> None:
        self._project, self._index = project, index
        self._examples: set[tuple[str, ...]] | None = None
        self._clusters = self._joined(_by_root([*index.all_of(DECLARED_CLUSTER), *index.all_of(DECLARED_POOL)]))

    def of(self, location: SourceLocation, choices: Choices) -> Infrastructure:
        wanted = words_in(self._project.scope.cluster or self._inside_project(os.sep.join(location.folder)))
        of_environment = [each for each in self._clusters if not are_other_environments(wanted, self._words_of(each))]
        examples = [each for each in of_environment if self._is_another_example(location, each)]
        candidates = [each for each in of_environment if each not in examples]
        if self._project.scope.cluster:
            candidates = self._nearest(location, self._best_named(wanted, candidates))
        else:
            candidates = self._best_named(wanted, self._nearest(location, candidates))
        if not any(self._share_an_example(location, each.location) for each in candidates):
            linked = self._linked_from_readme(location, examples)
            if linked:
                return _any_of(linked)
        if candidates and self._are_ambiguous(location, candidates, examples):
            return _any_of(candidates)
        if not candidates:
            return Infrastructure()
        # The first alternative with no finding is the verdict, so the one with the most pools comes first.
        alternatives = tuple(sorted(candidates, key=lambda cluster: -len(cluster.manifests)))
        chosen = alternatives[choices.pick(alternatives) if len(alternatives) > 1 else 0]
        return Infrastructure(tuple(chosen.manifests))

    def _are_ambiguous(self, location: SourceLocation, nearest: list[_Cluster], examples: list[_Cluster]) -> bool:
        """Whether the project is a collection of examples, and the object is not in the same one as these clusters."""
        if len({cluster.root for cluster in nearest}) > MOST_ALTERNATIVES:
            return True
        if any(_nearness(location, each) >= _nearness(location, nearest[0]) for each in examples):
            return True
        # A folder at the top, such as `terraform/`, is for the whole project.
        below_top = [each for each in nearest if len(each.location.folder) > len(self._index.top.folder) + 1]
        is_apart = below_top == nearest and not any(self._share_an_example(location, each.location) for each in nearest)
        return is_apart and len(self._examples_with_workloads()) > MOST_ALTERNATIVES

    def _linked_from_readme(self, location: SourceLocation, clusters: list[_Cluster]) -> list[_Cluster]:
        """An example with no cluster of its own links to the one that it runs on."""
        scope = self._project.scope
        folder = os.sep.join(self._index.example_folder(location.folder))
        if not clusters or folder == scope.root:
            return []
        try:
            text = scope.provider.read(os.path.join(folder, _README), regular=True).decode(errors="replace")
        except (OSError, Unreadable):
            return []
        links = (link.removesuffix(_README) for link in re.findall(r"\]\(([^\s)#]+)", text))
        paths = {os.path.normpath(scope.root + link if link[:1] == "/" else f"{folder}/{link}") for link in links}
        return [each for each in clusters if os.sep.join(each.location.folder) in paths]

    def _share_an_example(self, location: SourceLocation, other: SourceLocation) -> bool:
        """Whether `other` is in the nearest example with workloads that holds `location`, if there is one."""
        holding = [each for each in self._examples_with_workloads() if location.folder[: len(each)] == each]
        example = max(holding, key=len, default=())
        return other.folder[: len(example)] == example or other.folder == location.folder[: len(other.folder)]

    def _examples_with_workloads(self) -> set[tuple[str, ...]]:
        if self._examples is None:
            folders = self._index.workload_folders()
            self._examples = {self._index.example_folder(SourceLocation(folder).folder) for folder in folders}
        return self._examples

    def _joined(self, parts: list[_Cluster]) -> list[_Cluster]:
        """Pools that are declared apart from their cluster join each cluster that they may belong to."""
        clusters = [part for part in parts if part.is_declared]
        for part in parts:
            if part.is_declared:
                continue
            owners = [cluster for cluster in clusters if self._may_own(cluster, part)]
            nearest = self._nearest(part.location, owners)
            for owner in nearest:
                owner.manifests += part.manifests
                owner.joined.append(part)
            if not nearest:
                clusters.append(part)
        return clusters

    def _may_own(self, cluster: _Cluster, pools: _Cluster) -> bool:
        if any(each.spec.get("autopilot") is True for each in cluster.manifests):
            return False
        if cluster.root == pools.root and cluster.variant != pools.variant:
            return False
        is_named_alike = bool(cluster.name) and cluster.name == pools.name
        if not is_named_alike and not self._share_an_example(pools.location, cluster.location):
            return False
        pairs = ((cluster.name, pools.name), (cluster.platform, pools.platform))
        if any(ours and theirs and ours != theirs for ours, theirs in pairs):
            return False
        return not are_other_environments(self._words_of(cluster), self._words_of(pools))

    def _nearest(self, location: SourceLocation, clusters: list[_Cluster]) -> list[_Cluster]:
        ranks = [_nearness(location, cluster) for cluster in clusters]
        best = max(ranks, default=0)
        return [cluster for cluster, rank in zip(clusters, ranks, strict=True) if rank == best]

    def _best_named(self, wanted: set[str], clusters: list[_Cluster]) -> list[_Cluster]:
        """Those that share the most words with the name. A folder names a cluster only by an environment."""
        if not self._project.scope.cluster:
            wanted = wanted & ENVIRONMENTS
        scores = [len(wanted & self._words_of(cluster)) for cluster in clusters]
        best = max(scores, default=0)
        return [cluster for cluster, score in zip(clusters, scores, strict=True) if score == best]

    def _words_of(self, cluster: _Cluster) -> set[str]:
        paths = [self._inside_project(path) for path in (cluster.root, cluster.variant) if path]
        return words_in(" ".join([cluster.name, *paths]))

    def _inside_project(self, path: str) -> str:
        return os.path.relpath(path, self._project.scope.root)

    def _is_another_example(self, location: SourceLocation, cluster: _Cluster) -> bool:
        """Whether the cluster is in an example of its own, which has its own workloads."""
        folder = self._index.example_folder(cluster.location.folder)
        if location.folder[: len(folder)] == folder or len(folder) <= len(self._index.top.folder):
            return False
        if not self._index.are_separate_examples(location, cluster.location):
            return False
        return any(example[: len(folder)] == folder for example in self._examples_with_workloads())


def _any_of(clusters: list[_Cluster]) -> Infrastructure:
    manifests = dict.fromkeys(each for cluster in clusters for each in cluster.manifests)
    return Infrastructure(tuple(manifests), is_ambiguous=True)


def _nearness(location: SourceLocation, cluster: _Cluster) -> int:
    return max(location.nearness(part.location) for part in (cluster, *cluster.joined))


def _by_root(manifests: Iterable[Manifest]) -> list[_Cluster]:
    parts: dict[tuple[str, ...], _Cluster] = {}
    for manifest in manifests:
        root, variant, name, platform = (
            str(manifest.spec.get(field) or "") for field in ("root", "variant", "cluster", "platform")
        )
        part = _Cluster(root or os.path.dirname(manifest.origin.file), variant, name, platform)
        parts.setdefault((part.root, variant, name, platform), part).manifests.append(manifest)
    return list(parts.values())
