"""The resolver for after a change: what was deleted is gone, whatever a snapshot or another cluster still holds."""

from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.view import Absent
from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Reason
from kqlint.resolve.absence import Absence
from kqlint.resolve.evidence import Wanted
from kqlint.resolve.resolver import Resolver
from kqlint.resolve.source_locations import SourceLocation
from kqlint.sources.options import Options
from kqlint.sources.project import Project

_IN_EVERY_CLUSTER = ("default", "kube-system", "kube-public", "kube-node-lease")


class Deleted(NamedTuple):
    """A definition that is no longer in its folder or build."""

    kind: str
    name: str
    namespace: str | None
    path: str
    folder: str

    @property
    def help(self) -> str:
        external = f"`external: {{{self.kind}: [{self.name}]}}`"
        return f"restore the {self.kind}, or change what names it; if it is kept elsewhere now, say {external}"


class ResolverAfterChange(Resolver):
    def __init__(self, project: Project, options: Options, deleted: Sequence[Deleted], before: Resolver) -> None:
        absence = Absence(project, before.index, options.closed_world)
        self._deleted: dict[tuple[str, str], list[Deleted]] = {}
        for each in deleted:
            if not absence.is_external(Wanted(each.kind, each.name, each.namespace, before.index.top)):
                self._deleted.setdefault((each.kind, each.name), []).append(each)
        self._kinds = {kind for kind, _ in self._deleted}
        self._missed: dict[str, Deleted] = {}
        if project.snapshot:
            kept = tuple(each for each in project.snapshot.manifests if not self._gone(each.kind, each.name, each))
            project = project._replace(snapshot=project.snapshot._replace(manifests=kept))
        self.project = project
        super().__init__(project, options)

    def find(self, kind: str, name: str, referrer: Manifest, namespace: str | None = None) -> Manifest | Absent | Gap:
        found = super().find(kind, name, referrer, namespace)
        deleted = self._instead_of(found, self._gone(kind, name, referrer, namespace), referrer)
        return Absent(help=deleted.help) if deleted else found

    def complete(self, kind: str, referrer: Manifest) -> bool:
        """A kind with a deletion counts as complete, or a pod's ConfigMaps and the like would not be looked up."""
        return super().complete(kind, referrer) or (kind in self._kinds and referrer.known_kind in WORKLOAD_KINDS)

    def deletion_behind(self, reason: Reason) -> Deleted | None:
        return self._missed.get(reason.help)

    def deleted_namespace(self, manifest: Manifest) -> tuple[Deleted, FieldRef] | None:
        """The object's Namespace, if it was deleted. No gate looks one up, as most projects leave them out."""
        name = manifest.namespace
        if not name or name in _IN_EVERY_CLUSTER or not (gone := self._gone("Namespace", name, manifest)):
            return None
        found = self.ask(lambda referrer, _: Resolver.find(self, "Namespace", name, referrer), manifest)
        deleted = self._instead_of(found, gone, manifest)
        return (deleted, manifest.at("metadata", "namespace")) if deleted else None

    def _gone(self, kind: str, name: str, referrer: Manifest, namespace: str | None = None) -> list[Deleted]:
        wanted = namespace or referrer.namespace
        return [each for each in self._deleted.get((kind, name), ()) if not wanted or each.namespace in (None, wanted)]

    def _instead_of(self, found: Manifest | Absent | Gap, gone: list[Deleted], referrer: Manifest) -> Deleted | None:
        """The deleted object that the referrer meant, unless one of the same name is as near or in the same cluster."""
        if not gone or (isinstance(found, Absent) and found.rejected):
            return None
        index, location = self.index, self.index.location(referrer)
        ranks = {each: location.nearness(SourceLocation(each.folder), index.flat) for each in gone}
        deleted = max(ranks, key=ranks.__getitem__)
        if isinstance(found, Manifest) and (
            index.nearness(location, found) >= ranks[deleted]
            or not index.in_different_clusters(location, index.location(found))
        ):
            return None
        self._missed[deleted.help] = deleted
        return deleted
