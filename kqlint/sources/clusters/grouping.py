"""Which entries make one cluster, and what each cluster is called."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.reasons import Note
from kqlint.sources.clusters.entries import EntryPoint
from kqlint.sources.clusters.walk import AppliedRelease
from kqlint.sources.files.listing import is_within
from kqlint.sources.renderers.argo.destinations import IN_CLUSTER
from kqlint.sources.renderers.gitops.kinds import HELM_RELEASE, KUSTOMIZATION, is_release
from kqlint.sources.renderers.gitops.releases import ANY_CLUSTER, SAME_CLUSTER

_EVERYWHERE = {"", "ConfigMap", "Namespace", "Secret", "ServiceAccount"}


class Share(NamedTuple):
    """What one entry applies to one destination. `top` is the folder of the repository or example that it is in."""

    entry: EntryPoint
    top: str
    destination: str
    applied: list[AppliedRelease]
    notes: list[Note]


class ClusterShares(NamedTuple):
    """A cluster. Without a `name` it is named for its `place`, a file or folder."""

    name: str
    place: str
    shares: list[Share]


def named_groups(shares: Sequence[Share], root: str) -> dict[str, ClusterShares]:
    """The shares that make no cluster have the name "": they are judged by nearness."""
    groups, loose = [], []
    names = {share.destination for share in shares if share.destination and "." not in share.destination}
    by_destination: dict[tuple[str, str], list[Share]] = defaultdict(list)
    for share in shares:
        if share.destination == ANY_CLUSTER or (share.entry.kind == HELM_RELEASE and not share.destination):
            loose.append(share)
        elif share.entry.whole and share.destination == SAME_CLUSTER:
            groups.append(ClusterShares("", share.entry.folder, [share]))
        else:
            by_destination[share.top, _name_in_address(share.destination, names)].append(share)
    for (top, destination), together in by_destination.items():
        if destination:
            groups.append(ClusterShares(destination, top, together))
        elif _only_deploys(together):
            loose += together
        else:
            groups += _own_clusters(together)
    return _with_names(_joined(groups), root) | ({"": ClusterShares("", root, loose)} if loose else {})


def _name_in_address(destination: str, names: set[str]) -> str:
    """Some Applications may give a cluster by its name, `prod`, and others by its server, `prod.example.com`."""
    labels = [label for label in re.split(r"[.:/]", destination) if label in names]
    return labels[0] if len(labels) == 1 else destination


def _only_deploys(shares: Sequence[Share]) -> bool:
    """As the cluster in which Argo CD runs, if all its Applications go to others."""
    applied = [each for share in shares for each in share.applied]
    released = [each.build for each in applied if is_release(each.release.owner)]
    kinds = {manifest.known_kind for build in released for manifest in build.manifests}
    return kinds <= _EVERYWHERE and not any(build.kueue for build in released)


def _own_clusters(shares: list[Share]) -> list[ClusterShares]:
    """Every cluster calls itself `in-cluster`. Entries that give one name two meanings are in different clusters."""
    by_folder: dict[str, list[Share]] = defaultdict(list)
    for share in shares:
        by_folder[share.entry.folder].append(share)
    parts = []
    for folder, together in by_folder.items():
        alone = [ClusterShares("", os.path.splitext(share.entry.file)[0], [share]) for share in together]
        parts += alone if _rivals(alone) else [ClusterShares("", folder, together)]
    rivals = _rivals(parts)
    contested = [parts[number] for number in sorted({number for pair in rivals for number in pair})]
    # Unless each is a rival of every other, and the rest plainly belongs to one, who goes with whom is a guess.
    if contested and len(rivals) == len(contested) * (len(contested) - 1) // 2:
        rest = [part for part in parts if part.place not in {each.place for each in contested}]
        nearest = [_nearest(part, contested) for part in rest]
        if all(nearest):
            for part, group in zip(rest, filter(None, nearest), strict=True):
                group.shares.extend(part.shares)
            return contested
    is_flux = all(share.entry.kind == KUSTOMIZATION for share in shares)
    return [ClusterShares("" if is_flux else IN_CLUSTER, os.path.commonpath(list(by_folder)), shares)]


def _rivals(groups: Sequence[ClusterShares]) -> set[tuple[int, int]]:
    owners: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for number, group in enumerate(groups):
        for name in _names(group):
            owners[name].add(number)
    return {pair for numbers in set(map(frozenset, owners.values())) for pair in combinations(sorted(numbers), 2)}


def _names(group: ClusterShares) -> Iterator[tuple[str, ...]]:
    for manifest in (each for share in group.shares for applied in share.applied for each in applied.build.manifests):
        if is_release(manifest) or manifest.group == KUEUE_GROUP:
            yield manifest.kind, manifest.namespace or "", manifest.name


def _nearest(part: ClusterShares, groups: Sequence[ClusterShares]) -> ClusterShares | None:
    shared = [len(os.path.commonpath([part.place, group.place])) for group in groups]
    return groups[shared.index(max(shared))] if shared.count(max(shared)) == 1 else None


def _joined(groups: list[ClusterShares]) -> list[ClusterShares]:
    """A destination with the name of a Flux cluster's folder is that cluster."""
    kept = [group for group in groups if not group.name]
    for group in (group for group in groups if group.name):
        same = [each for each in kept if not each.name and os.path.basename(each.place) == group.name]
        if len(same) == 1 and is_within(same[0].place, group.place):
            same[0].shares.extend(group.shares)
        else:
            kept.append(group)
    return kept


def _with_names(groups: Sequence[ClusterShares], root: str) -> dict[str, ClusterShares]:
    """Each has the shortest end of its path that no other has: `prod`, or else `eu/prod`."""
    paths = []
    for group in groups:
        steps = [step for step in os.path.relpath(group.place, root).split(os.sep) if step != "."]
        paths.append([*steps, group.name] if group.name else steps or [IN_CLUSTER])
    endings = Counter("/".join(path[start:]) for path in paths for start in range(len(path)))
    named: dict[str, ClusterShares] = {}
    for group, path in zip(groups, paths, strict=True):
        names = ["/".join(path[start:]) for start in reversed(range(len(path)))]
        name = next((each for each in names if endings[each] == 1), names[-1])
        named[name] = group._replace(shares=[*named[name].shares, *group.shares]) if name in named else group
    return dict(sorted(named.items()))
