"""The clusters of a project, each cut into parts that can be judged in any order or process."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kqlint.cache.run import current_cache
from kqlint.engine.cache_keys import cluster_digest
from kqlint.engine.session import TargetUsed
from kqlint.findings.finding import shown_path
from kqlint.kube.kinds import DECLARED_KINDS, LOOKED_UP_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes, Reason, stoppers
from kqlint.resolve.resolver import Resolver
from kqlint.sources.cluster_scopes import cluster_scopes
from kqlint.sources.files.provider import STDIN
from kqlint.sources.files.source_file import SourceFile, files_with_any
from kqlint.sources.options import Options
from kqlint.sources.project import Project, read_project
from kqlint.sources.renderers.build import Build
from kqlint.sources.scope import Scope, project_config, whole_scope

_BYTES_AN_OBJECT = 1000

Part = SourceFile | Build


class Contents(NamedTuple):
    """A part, read. `asked` are the objects that the user asked about; the rest matter where they point at those."""

    manifests: Sequence[Manifest]
    asked: frozenset[Manifest]
    notes: Notes
    context: str
    is_build: bool = False


class ClusterSession:
    """One cluster's files and builds, and the resolver that judges them."""

    def __init__(self, scope: Scope, options: Options, explain: bool = False) -> None:
        self.scope = scope
        self.project = read_project(scope, options)
        self.options = options._replace(silences=options.silences or _silences(self.project))
        self.judge_with(Resolver(self.project, options, explain))
        targets = self.resolver.targets
        self.target_used = TargetUsed(scope.cluster, targets.target, targets.kueue_source, targets.kubernetes_source)

    def judge_with(self, resolver: Resolver) -> None:
        """`digest` stands in the cache's keys for all that the resolver was given."""
        self.resolver = resolver
        self.digest = cluster_digest(self.project, self.options, resolver) if current_cache() else b""

    def asked_parts(self) -> list[Part]:
        focus = self.scope.focus
        builds = [build for build in self.project.builds if not focus.isdisjoint(build.inputs)]
        return [*(file for file in self.project.files if file.path in focus), *builds]

    def affected_parts(self) -> list[Part]:
        """The parts asked about; or all, if those define a name, since any workload's finding may point at it."""
        project, focus, context = self.project, self.scope.focus, self.scope.context
        asked = (file for file in (*project.files, *project.inputs) if file.path in focus and file.path != STDIN)
        if not any(file.kinds & LOOKED_UP_KINDS for file in asked) and not project.patches_definitions:
            return self.asked_parts()
        builds = [build for build in project.builds if not build.inputs or not build.inputs <= context]
        return [*(file for file in project.files if file.path not in context), *builds]

    def broken_policies(self) -> list[Reason]:
        """Faults of the local policies. They are reported wherever they lie, since a broken one is not enforced."""
        policies = self.project.policies
        return [reason for each in policies for reason in stoppers(self.resolver.validated(each).notes)]

    def read(self, part: Part) -> Contents:
        focus, cluster = self.scope.focus, self.scope.cluster
        if isinstance(part, SourceFile):
            manifests, notes = self.resolver.index.read(part)
            if part.path in focus:
                return Contents(manifests, frozenset(manifests), notes, cluster)
            return Contents(manifests, frozenset(), (), cluster)
        # A patch, a values file or the kustomization itself may touch any object of the build.
        shapes_all = not focus.isdisjoint(part.inputs - {manifest.origin.file for manifest in part.manifests})
        manifests = applied_objects(part.manifests)
        asked = frozenset(manifest for manifest in manifests if shapes_all or manifest.origin.file in focus)
        overlay = "" if STDIN in part.inputs else shown_path(part.folder)
        return Contents(manifests, asked, (), cluster or overlay, is_build=True)


def clusters(options: Options, whole: Scope | None = None, explain: bool = False) -> Iterator[ClusterSession]:
    """Each cluster that holds a file of the scope's focus, read when its turn comes."""
    for scope in cluster_scopes(whole or whole_scope(options, project_config(options)), options):
        yield ClusterSession(scope, options, explain)


def _silences(project: Project) -> bool:
    """Whether the config or a comment may silence a finding."""
    config = project.scope.config
    return bool(config.rules or config.baseline or files_with_any({b"kqlint:"}, (*project.files, *project.inputs)))


def applied_objects(manifests: Iterable[Manifest]) -> list[Manifest]:
    """Declared pools and clusters are only evidence about the nodes."""
    return [manifest for manifest in manifests if manifest.known_kind not in DECLARED_KINDS]


def weight(part: Part) -> int:
    """Roughly its size in bytes, for sharing out the work."""
    return len(part.raw) if isinstance(part, SourceFile) else len(part.manifests) * _BYTES_AN_OBJECT
