"""Faults that hold only in some Kueue releases, where the cluster's release is a guess."""

from collections.abc import Iterable, Iterator

from kqlint.cluster.kueue.webhooks.rewriting import prepare_reading
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.schema.files import releases_of
from kqlint.kube.schema.validate import Schema, walk_object
from kqlint.kube.schema.walk import Reading, SchemaFault
from kqlint.kube.target import DEFAULT_KUEUE, Target, Version
from kqlint.kube.versions import parse_version


def from_release(first: Version, target: Target, reasons: Iterable[Reason]) -> Iterator[Reason]:
    """The reasons of a rule that came with a release."""
    if target.kueue >= first:
        yield from (reason.doubted(target.kueue_doubt) for reason in reasons)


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
