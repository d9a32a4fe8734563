"""Builds that the cache keeps whole, so that a later run neither parses their inputs nor runs a program.

An object's data is unpacked when it is first read. Its origin is not kept: when a line is asked for, the builds are
made again. Nor are a Secret's values, which are read from its file.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from kqlint.cache.run import current_cache, may_hold_secret
from kqlint.cache.store import packed, unpacked
from kqlint.errors import CannotRun
from kqlint.kube.manifest import Manifest, Origin
from kqlint.kube.reasons import Gap
from kqlint.sources.documents import read_file
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.files.recording import Observations, RecordingFiles
from kqlint.sources.renderers.build import Builds
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.traced import DeferredOrigin
from kqlint.text.values import Fields, KeyPath, dig

_SECRET_FIELDS = ("data", "stringData")

# An object's apiVersion, kind, name, namespace, file, unknown paths and digest. A plain tuple is quickest to load.
_Header = tuple[str, str, str, str | None, str, tuple[KeyPath, ...], bytes]
# The number of a build, and of an object in it.
_Position = tuple[int, int]


class _KeptBuilds(NamedTuple):
    """`builds` have no manifests: `headers` has those of each. `data` is by digest. `seen` is what else was read."""

    builds: Builds
    headers: list[list[_Header]]
    data: dict[bytes, bytes]
    seen: Observations


class _Restorer:
    """Gives the objects of some kept builds what their headers lack."""

    def __init__(self, kept: _KeptBuilds, make: Callable[[], Builds], inputs: Inputs) -> None:
        self._kept, self._make, self._inputs = kept, make, inputs

    def origin(self, position: _Position) -> Origin:
        return self._made_at(position).origin

    def data(self, manifest: Manifest, position: _Position) -> Fields:
        content = self._kept.data.get(manifest.digest)
        data: Fields | None = unpacked(content) if content else None
        if data and _secret_keys(data):
            data = self._with_values(data, manifest)
        return data or self._made_at(position).data

    def _with_values(self, blank: Fields, secret: Manifest) -> Fields | None:
        """None unless the build left them as they are written."""
        file = secret.origin.file
        for written in read_file(file, self._inputs.read(file) or b"", templated=True).manifests:
            values = {
                field: {key: dig(written.data, field, key) for key in keys}
                for field, keys in _secret_keys(blank).items()
            }
            if secret.with_data(blank | values).digest == secret.digest:
                return blank | values
        return None

    def _made_at(self, position: _Position) -> Manifest:
        return self._made.builds[position[0]].manifests[position[1]]

    @cached_property
    def _made(self) -> Builds:
        """A program may fail that did not before, as when it runs out of time."""
        made, before = self._make(), self._kept.builds.builds
        sizes = [(build.made, len(headers)) for build, headers in zip(before, self._kept.headers, strict=True)]
        if sizes != [(build.made, len(build.manifests)) for build in made.builds]:
            raise CannotRun(f"{before[0].folder} did not build as it did before: run again, or pass --no-cache")
        return made


class _KeptManifest(Manifest):
    def __init__(self, header: _Header, position: _Position, restorer: _Restorer) -> None:
        api_version, kind, name, namespace, file, unknown_paths, digest = header
        identity = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}
        super().__init__(identity, DeferredOrigin(file, partial(restorer.origin, position)))
        del self.data
        self.namespace, self.unknown_paths = namespace, unknown_paths
        self.derived["digest"] = digest
        self._position, self._restorer = position, restorer

    @cached_property
    def data(self) -> Fields:  # type: ignore[override]
        return self._restorer.data(self, self._position)


def unless_kept(make: Callable[[Inputs], Builds], root: str, provider: FileProvider, *key: object) -> Builds:
    """`make` must depend on nothing but the key and what it reads of the Inputs that it is given."""
    inputs = Inputs(root, provider)
    if current_cache() is None:
        return make(inputs)
    builds = kept_builds((root, key), partial(make, inputs), inputs)
    if builds is None:
        recording = RecordingFiles(provider)
        builds = make(Inputs(root, recording))
        keep_builds((root, key), builds, seen=recording.seen)
    return builds


def kept_builds(key: object, make: Callable[[], Builds], inputs: Inputs) -> Builds | None:
    """What `make` would give, if that was kept under the key."""
    cache, files = current_cache(), inputs.provider
    kept: _KeptBuilds | None = cache.get("builds", key) if cache else None
    if kept is None or not isinstance(files, RecordingFiles) or not files.still_sees(kept.seen):
        return None
    restorer = _Restorer(kept, make, inputs)
    builds = []
    for number, (build, headers) in enumerate(zip(kept.builds.builds, kept.headers, strict=True)):
        manifests = (_KeptManifest(header, (number, index), restorer) for index, header in enumerate(headers))
        builds.append(build._replace(manifests=tuple(manifests)))
    return kept.builds._replace(builds=tuple(builds))


def keep_builds(key: object, made: Builds, *, seen: Observations | None = None, may_copy_secrets: bool = True) -> None:
    """Nothing is kept if a note points at a line, and no data beside a Secret whose values may be copied into it."""
    cache = current_cache()
    if cache is None or not all(isinstance(note, Gap) for note in made.notes):
        return
    data = {each.digest: packed(each.data) for build in made.builds for each in build.manifests}
    holders = [
        each
        for build in made.builds
        for each in build.manifests
        if b"Secret" in data[each.digest] and _may_hold_secret(each.data)
    ]
    for holder in holders:
        data[holder.digest] = _packed_without_values(holder.data)
    if holders and may_copy_secrets:
        data = {}
    emptied = made._replace(builds=tuple(build._replace(manifests=()) for build in made.builds))
    headers = [list(map(_header, build.manifests)) for build in made.builds]
    cache.put("builds", key, value=_KeptBuilds(emptied, headers, data, seen or {}))


def _packed_without_values(data: Fields) -> bytes:
    """Empty if there may be some elsewhere, as in an annotation, or in an object that makes a Secret."""
    keys = _secret_keys(data)
    if _may_hold_secret({field: value for field, value in data.items() if field not in keys}):
        return b""
    return packed(data | keys)


def _secret_keys(data: Fields) -> dict[str, dict[str, None]]:
    """Each field in which a Secret has values, with its keys alone."""
    fields = _SECRET_FIELDS if data.get("kind") == "Secret" else ()
    return {field: dict.fromkeys(data[field]) for field in fields if data.get(field) and isinstance(data[field], dict)}


def _may_hold_secret(data: Fields) -> bool:
    return may_hold_secret(repr(data).replace("\\n", "\n").encode(errors="replace"))


def _header(each: Manifest) -> _Header:
    return each.api_version, each.kind, each.name, each.namespace, each.origin.file, each.unknown_paths, each.digest
