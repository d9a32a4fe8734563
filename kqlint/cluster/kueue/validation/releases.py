"""Faults that hold only in some Kueue releases, where the cluster's release is a guess."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

from kqlint.cluster.kueue.webhooks.rewriting import prepare_reading
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.schema.files import releases_of
from kqlint.kube.schema.validate import Schema, reasons_of, walk_object
from kqlint.kube.schema.walk import Reading, Walk
from kqlint.kube.target import Target, Version
from kqlint.kube.versions import parse_version


def from_release(first: Version, target: Target, reasons: Iterable[Reason]) -> Iterator[Reason]:
    """The reasons of a rule that came with a release."""
    if target.kueue >= first:
        yield from (reason.doubted(target.kueue_doubt) for reason in reasons)


def walk_in_doubt(manifest: Manifest, schema: Schema, reading: Reading, target: Target) -> tuple[Walk, list[Reason]]:
    """The schema walk, with each fault doubted that some other release would not find."""
    written = deepcopy(manifest.data)
    walk = walk_object(manifest.data, schema, reading)
    everywhere = {(fault.keyword, fault.path) for fault in walk.faults}
    for release in releases_of(schema.file) if everywhere else ():
        other = Manifest(deepcopy(written), manifest.origin)
        if schema.metadata:
            reading = prepare_reading(other, Target(parse_version(release) or target.kueue))
        faults = walk_object(other.data, schema.in_release(release), reading).faults
        everywhere &= {(fault.keyword, fault.path) for fault in faults}
    sure, unsure = Walk(reading), Walk(reading)
    sure.unknown_paths = walk.unknown_paths
    unsure.faults = [fault for fault in walk.faults if (fault.keyword, fault.path) not in everywhere]
    sure.faults = [fault for fault in walk.faults if (fault.keyword, fault.path) in everywhere]
    doubted = [reason.doubted(target.kueue_doubt) for reason in reasons_of(unsure, schema, manifest.at(), target)]
    return walk, reasons_of(sure, schema, manifest.at(), target) + doubted
