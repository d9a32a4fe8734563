"""A project that is kept in memory and judged again as its files are edited, for the language server."""

import copy
from collections.abc import Iterator

from kqlint.engine.check import without_baselined
from kqlint.engine.cluster import ClusterSession, clusters
from kqlint.engine.explain import Explained, explained
from kqlint.engine.judging import report_on
from kqlint.engine.session import Session
from kqlint.findings.finding import Finding, Place
from kqlint.findings.locating import finding_of
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.resolve.resolver import Resolver
from kqlint.sources.documents import read_file
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.options import Options

_YAML_ENDINGS = (".yaml", ".yml", ".json")


class LiveProject:
    """Call `edit` for each change, then `judge`.

    A file whose edit does not parse keeps its last text that did, so the findings of other files stay as they were.
    """

    def __init__(self, options: Options) -> None:
        self._session = Session(options)
        self._clusters: list[ClusterSession] = []
        self._explainers: dict[ClusterSession, Resolver] = {}
        self._findings: list[Finding] = []
        self._syntax_errors: dict[str, list[Finding]] = {}
        self._edited: dict[str, bytes] = {}
        self._is_stale = True

    @property
    def files(self) -> set[str]:
        """The files that were last read."""
        scopes = [cluster.scope for cluster in self._clusters]
        configs = {path for scope in scopes for path in (scope.config.file, scope.config.baseline) if path}
        return configs.union(*(scope.files for scope in scopes))

    def edit(self, path: str, content: bytes) -> None:
        notes = read_file(path, content, templated=True).notes if path.endswith(_YAML_ENDINGS) else ()
        errors = [finding_of(note) for note in notes if isinstance(note, Reason) and note.rule == "invalid-yaml"]
        if errors and self._was_valid(path):
            self._syntax_errors[path] = errors
            return
        self._syntax_errors.pop(path, None)
        self._session.replace(path, content)
        self._edited[path] = content

    def close(self, path: str) -> None:
        """From now on the file is as it is on disk."""
        self._syntax_errors.pop(path, None)
        self._session.revert(path)
        self.disk_changed()

    def disk_changed(self) -> None:
        self._is_stale = True

    def judge(self) -> list[Finding]:
        """The findings of the whole project. Raises CannotRun, as for a broken config, and can be called again."""
        for path in list(self._edited):
            self._is_stale = self._is_stale or not self._judge_alone(path, self._edited[path])
        self._edited.clear()
        if self._is_stale:
            with self._session.run() as options:
                self._clusters = list(clusters(options))
                self._findings = list(without_baselined(report_on(self._clusters, options)).findings)
            self._explainers.clear()
            self._is_stale = False
        kept = [finding for finding in self._findings if finding.place.path not in self._syntax_errors]
        return [*kept, *(finding for errors in self._syntax_errors.values() for finding in errors)]

    def explain(self, path: str, line: int) -> list[Explained]:
        """The verdicts on the object at that line: one for each overlay or cluster that applies it."""
        verdicts = []
        for cluster, manifest, context in self._objects_at(path, line):
            if cluster not in self._explainers:
                self._explainers[cluster] = Resolver(cluster.project, cluster.options, explain=True)
            verdicts.append(explained(self._explainers[cluster].verdict(manifest), context))
        return verdicts

    def definitions(self, kind: str, name: str, path: str, line: int) -> list[Place]:
        """Where the name is defined, as the object at that line resolves it."""
        places = []
        for cluster, manifest, _ in self._objects_at(path, line):
            found = cluster.resolver.ask(lambda referrer, view: view.find(kind, name, referrer), manifest)
            if isinstance(found, Manifest):
                location = found.origin.locate(("metadata", "name"))
                places.append(
                    Place(location.file, location.span, "", location.text.split("\n")[location.span.line - 1])
                )
        return list(dict.fromkeys(places))

    def names(self, kind: str, path: str, line: int) -> list[str]:
        """Those of a kind that the object at that line can see; all of them, where it is not known what it sees."""
        visible: list[Manifest] = []
        for cluster, manifest, _ in self._objects_at(path, line):
            listing = cluster.resolver.ask(lambda referrer, view: view.every(kind, referrer), manifest)
            if manifest.namespace is not None or listing.items:
                visible += listing.items
                break
        else:
            visible = [each for cluster in self._clusters for each in cluster.resolver.index.all_of(kind)]
        return sorted({each.name for each in visible if type(each.name) is str})

    def _was_valid(self, path: str) -> bool:
        return not any(each.rule == "invalid-yaml" and each.place.path == path for each in self._findings)

    def _judge_alone(self, path: str, content: bytes) -> bool:
        """Judges a file of workloads against the queues in memory. False if its edit may matter to other files."""
        holders = [(cluster, file) for cluster in self._clusters for file in cluster.project.files if file.path == path]
        if not holders or any(file.path == path for cluster in self._clusters for file in cluster.project.inputs):
            return False
        old = holders[0][1]
        if old.raw == content:
            return True
        new = SourceFile(path, content, namespace=old.namespace, templated=old.templated, named=old.named)
        if old.defines_names or new.defines_names or not old.kinds:
            return False
        edited = [cluster for cluster, _ in holders]
        before = self._findings_of(path, edited)
        for cluster, file in holders:
            files = list(cluster.project.files)
            files[files.index(file)] = SourceFile(
                path, content, namespace=file.namespace, templated=file.templated, named=file.named
            )
            cluster.project = cluster.project._replace(files=tuple(files))
        after = self._findings_of(path, edited)
        # A finding on another file's line, such as a queue's, is shared with other workloads.
        elsewhere = [{each.fingerprint for each in found if each.place.path != path} for found in (before, after)]
        if elsewhere[0] != elsewhere[1] or any(self._points_into(path, each) for each in self._findings):
            return False
        others = (finding for finding in self._findings if finding.place.path != path)
        self._findings = [*others, *(finding for finding in after if finding.place.path == path)]
        return True

    def _findings_of(self, path: str, holders: list[ClusterSession]) -> tuple[Finding, ...]:
        narrowed = [_focused_on(path, cluster) for cluster in holders]
        return without_baselined(report_on(narrowed, self._session.options)).findings

    @staticmethod
    def _points_into(path: str, finding: Finding) -> bool:
        return finding.place.path != path and any(place.path == path for place in finding.related)

    def _objects_at(self, path: str, line: int) -> Iterator[tuple[ClusterSession, Manifest, str]]:
        for cluster in self._clusters:
            narrowed = _focused_on(path, cluster)
            for contents in map(narrowed.read, narrowed.asked_parts()):
                above = [each for each in contents.manifests if each.origin.file == path and each.origin.line <= line]
                if above:
                    yield cluster, max(above, key=lambda each: each.origin.line), contents.context


def _focused_on(path: str, cluster: ClusterSession) -> ClusterSession:
    narrowed = copy.copy(cluster)
    narrowed.scope = cluster.scope._replace(focus=frozenset({path}))
    narrowed.project = cluster.project._replace(scope=narrowed.scope)
    return narrowed
