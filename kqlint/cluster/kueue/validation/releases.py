"""Faults that hold only in some Kueue releases."""

from collections.abc import Iterable, Iterator

from kqlint.cluster.kueue.webhooks.rewriting import prepare_reading
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.schema.files import releases_of
from kqlint.kube.schema.validate import Schema, walk_object
from kqlint.kube.schema.walk import Reading, SchemaFault
from kqlint.kube.target import DEFAULT_KUEUE, Target
from kqlint.kube.versions import parse_version
from kqlint.model.release_changes import Change
from kqlint.model.releases import release_of


def since(change: Change, target: Target, reasons: Iterable[Reason]) -> Iterator[Reason]:
    """The reasons of a rule that only some releases have."""
    found = list(reasons)
    if not found:
        return
    release = release_of(target)
    if release.has(change):
        yield from (reason.doubted(release.doubt(change)) for reason in found)


def faults_in_every_release(written: Manifest, schema: Schema, faults: list[SchemaFault]) -> list[SchemaFault]:
    """Those of the schema faults that the CRD of each known Kueue release would find too."""
    for release in releases_of(schema.file) if faults else ():
        reading: Reading = "struct"
        if schema.metadata:
            reading = prepare_reading(written, Target(parse_version(release) or DEFAULT_KUEUE))
        _, walk = walk_object(written.data, schema.in_release(release), reading)
        found = {(fault.keyword, fault.path) for fault in walk.faults}
        faults = [fault for fault in faults if (fault.keyword, fault.path) in found]
    return faults
