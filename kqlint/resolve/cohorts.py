"""Which ClusterQueues and Cohorts share a tree."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from kqlint.cluster.view import Listing
from kqlint.kube.manifest import Manifest
from kqlint.resolve.index import Index
from kqlint.resolve.references import cohort_above
from kqlint.resolve.source_locations import SourceLocation
from kqlint.text.values import Placeholder

# The accepted one of a name's definitions, as seen from a location.
Resolve = Callable[[SourceLocation, Sequence[Manifest]], Manifest | None]


class Cohorts:
    def __init__(self, index: Index, resolve: Resolve, complete: bool, has_external: bool) -> None:
        self._index = index
        self._resolve = resolve
        self._complete = complete
        self._has_external = has_external
        self._children: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        # Members whose cohort is a placeholder, and so may be any.
        self._unplaced: list[Manifest] = []
        self._representatives: dict[Manifest, Manifest] = {}
        for kind in ("ClusterQueue", "Cohort"):
            for name, named in index.names(kind).items():
                for member in named:
                    above = cohort_above(member)
                    if above:
                        self._children[above][kind, name] = None
                    if above and type(above) is Placeholder:
                        self._unplaced.append(member)

    def representative(self, member: Manifest) -> Manifest:
        """A member whose tree is known to be the same as this one's, so that the tree is worked out once."""
        return self._representatives.get(member, member)

    def tree(self, member: Manifest) -> Listing:
        self._index.use(member)
        members, is_redefined = self._linked(member)
        listing = Listing(tuple(sorted(members, key=lambda each: (each.kind, each.name))), self._complete)
        location = self._index.location(member)
        written = {each.written for each in members}
        unplaced = (self._index.location(each) for each in self._unplaced if each not in written)
        listing.open_ended = self._has_external or any(
            not self._index.in_different_clusters(location, each) for each in unplaced
        )
        if not is_redefined and not self._unplaced:
            self._representatives |= dict.fromkeys(members, member)
        return listing

    def _linked(self, member: Manifest) -> tuple[set[Manifest], bool]:
        """The members, and whether any name among them has several definitions."""
        index, location = self._index, self._index.location(member)
        namesakes = index.candidates(member.kind, member.name)
        is_redefined = len(namesakes.manifests) > 1
        members = {member}
        pending = _cohort_names(member)
        seen = set(pending)
        while pending:
            cohort = pending.pop()
            for kind, name in [("Cohort", cohort), *self._children.get(cohort, ())]:
                named = index.candidates(kind, name)
                is_redefined |= len(named.manifests) > 1
                if (kind, name) == (member.kind, member.name):
                    continue
                same_cluster = named.manifests
                if len(namesakes.manifests) > 1:
                    # Those for which the member's name stands for this very member.
                    same_cluster = named.at(named.nearest_to([member.written], namesakes).union(named.outside))
                found = self._resolve(location, same_cluster)
                if found is not None and cohort in _cohort_names(found):
                    members.add(found)
                    pending += [each for each in _cohort_names(found) if each not in seen]
                    seen.update(pending)
        return members, is_redefined


def _cohort_names(member: Manifest) -> list[str]:
    above = cohort_above(member)
    return ([member.name] if member.kind == "Cohort" else []) + ([above] if above else [])
