"""Works on the parts of a cluster on every core, and takes from the cache each result whose dependencies hold."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from kqlint.cache.run import Cache, current_cache
from kqlint.engine.cluster import ClusterSession, Part, weight
from kqlint.engine.dependency_values import DependencyValues
from kqlint.engine.secrets import files_of, may_quote_secret
from kqlint.engine.workers import Progress, in_parallel
from kqlint.findings.finding import Finding
from kqlint.resolve.dependencies import Dependency
from kqlint.sources.files.recording import Observations, RecordingFiles

R = TypeVar("R")

# Gives plain data for each part in turn.
Work = Callable[[ClusterSession, Sequence[Part]], Iterator[R]]
# A part's result, and what it depended on.
_Entry = tuple[Any, frozenset[Dependency]]
# Storing an entry again costs about as much as judging so many bytes.
_WORTH_STORING = 2


class _ClusterRecord(NamedTuple):
    """What is kept of a cluster. Every entry also depends on `common`, and on what the provider had `seen`.

    `values` are those that the dependencies had, and `sources` those of the files that each kind was read from.
    """

    entries: dict[Hashable, _Entry]
    common: set[Dependency]
    seen: Observations
    values: dict[Dependency, object]
    sources: dict[str, bytes]


class _SliceDone(NamedTuple):
    """What a worker gives back. The dependencies of a result are None if it must not be kept."""

    results: list[tuple[Any, frozenset[Dependency] | None]]
    common: set[Dependency]
    seen: Observations
    values: dict[Dependency, object]


def work_on_parts(
    cluster: ClusterSession, name: str, work: Work[R], parts: Sequence[Part], progress: Progress | None
) -> list[R]:
    """A result for each part, in order. `name` stands for the work in the cache's key."""
    cache, files = current_cache(), cluster.options.provider
    if cache is None or not isinstance(files, RecordingFiles) or len(parts) < 2:
        slices = in_parallel(lambda some: list(work(cluster, some)), parts, list(map(weight, parts)), progress)
        return [result for results in slices for result in results]
    return _CachedWork(cluster, name, work, cache, files).results(parts, progress)


class _CachedWork:
    def __init__(
        self, cluster: ClusterSession, name: str, work: Work[Any], cache: Cache, files: RecordingFiles
    ) -> None:
        self._cluster, self._work, self._cache, self._files = cluster, work, cache, files
        self._key = ("parts", name, os.getcwd(), cluster.digest)
        self._now = DependencyValues(cluster, files)
        self._record = self._still_valid(cache.get(*self._key)) or _ClusterRecord({}, set(), {}, {}, {})
        for dependency, value in self._record.values.items():
            if dependency.on == "answer" and isinstance(value, list) and value:
                cluster.resolver.answers[dependency] = value[0]
        # Most parts have the same dependencies as many others, and then share one set.
        self._sets: dict[frozenset[Dependency], frozenset[Dependency]] = {}

    def results(self, parts: Sequence[Part], progress: Progress | None) -> list[Any]:
        record, keys = self._record, list(map(self._now.of_part, parts))
        missing = {key: part for key, part in zip(keys, parts, strict=True) if key not in record.entries}
        fresh = {}
        if missing:
            pending = list(missing.values())
            weights = list(map(weight, pending))
            slices = in_parallel(self._work_on, pending, weights, progress)
            fresh = dict(zip(missing, self._merge(slices), strict=True))
            if sum(weights) > _WORTH_STORING * len(record.entries):
                self._save(keys, fresh)
        return [(fresh.get(key) or record.entries[key])[0] for key in keys]

    def _still_valid(self, record: _ClusterRecord | None) -> _ClusterRecord | None:
        """The record, less the entries that depended on something that has changed."""
        if record is None or not self._files.still_sees(record.seen):
            return None
        edited = {kind for kind, source in record.sources.items() if source != self._now.source_of(kind)}

        def has_changed(dependency: Dependency) -> bool:
            if dependency.on == "answer":
                # An answer is asked for again only about an object that is as it was, and so still valid.
                subject = Dependency("object", dependency.kind, dependency.number)
                if not edited or has_changed(subject):
                    return bool(edited)
            elif dependency.kind and dependency.kind not in edited:
                return False
            return self._now.of(dependency) != record.values[dependency]

        # The names come first: objects are known by number only while those stay the same.
        if any(map(has_changed, record.common)):
            return None
        changed = set(filter(has_changed, record.values))
        if not changed:
            return record
        entries = {key: entry for key, entry in record.entries.items() if changed.isdisjoint(entry[1])}
        values = {each: value for each, value in record.values.items() if each not in changed}
        return record._replace(entries=entries, values=values)

    def _work_on(self, parts: Sequence[Part]) -> _SliceDone:
        """Runs in a worker, if there are any. It gives the value of a dependency only the first time."""
        dependencies, known = self._cluster.resolver.dependencies, self._record.values
        results: list[tuple[Any, frozenset[Dependency] | None]] = []
        used: set[Dependency] = set()
        dependencies.take()
        seen_before = len(self._files.seen)
        for result in self._work(self._cluster, parts):
            findings = list(_findings_in(result))
            if findings:
                dependencies.current |= {Dependency("text", detail=(path,)) for path in files_of(findings)}
            read = self._shared(dependencies.take())
            used |= read
            is_secret = findings and may_quote_secret(findings, self._cluster.options)
            results.append((result, None if is_secret else read))
        used |= {Dependency("object", each.kind, each.number) for each in used if each.on == "answer"}
        values: dict[Dependency, object] = {}
        # Working out a value may look up further kinds.
        while new := (used | dependencies.common) - known.keys():
            values |= {each: self._now.of(each) for each in new}
            known |= values
        self._cache.trim()
        seen = dependencies.files.seen | dict(islice(self._files.seen.items(), seen_before, None))
        return _SliceDone(results, dependencies.common, seen, values)

    def _merge(self, slices: Iterable[_SliceDone]) -> Iterator[tuple[Any, frozenset[Dependency] | None]]:
        for done in slices:
            self._record.common.update(done.common)
            self._record.seen.update(done.seen)
            self._record.values.update(done.values)
            self._files.seen.update(done.seen)
            yield from done.results

    def _save(self, keys: Sequence[Hashable], fresh: dict[Hashable, tuple[Any, frozenset[Dependency] | None]]) -> None:
        record = self._record
        entries = record.entries | {
            key: (result, self._shared(read)) for key, (result, read) in fresh.items() if read is not None
        }
        # Earlier states of edited parts are kept for a while: the other side of a diff, or a branch, may want them.
        project = self._cluster.project
        if len(entries) > 1.25 * (len(project.files) + len(project.builds)) + 50:
            entries = {key: entries[key] for key in keys if key in entries}
        sources = {kind: self._now.source_of(kind) for kind in {each.kind for each in record.values} - {""}}
        self._cache.put(*self._key, value=record._replace(entries=entries, sources=sources))

    def _shared(self, dependencies: frozenset[Dependency]) -> frozenset[Dependency]:
        return self._sets.setdefault(dependencies, dependencies)


def _findings_in(result: object) -> Iterator[Finding]:
    if isinstance(result, Finding):
        yield result
    elif isinstance(result, tuple):
        for item in result:
            if item and isinstance(item, tuple):
                yield from _findings_in(item)
