"""Chooses among the CRDs of an operator's releases, where kqlint has more than one for a kind."""

from kqlint.kube.manifest import Manifest
from kqlint.kube.operator_releases import TRAINER, operator_release
from kqlint.kube.reasons import Notes
from kqlint.kube.schema.files import releases_of
from kqlint.kube.schema.reasons import describe
from kqlint.kube.schema.validate import Schema, other_release_doubt, walk_object
from kqlint.kube.target import Target, show_version

_OPERATOR_OF_GROUP = {"trainer.kubeflow.org": TRAINER}


def fitting_schema(written: Manifest, bundled: Schema, target: Target) -> tuple[Schema, Notes]:
    """The schema to decode by. Where that is only another release's, what the expected one refuses is in doubt."""
    operator = _OPERATOR_OF_GROUP.get(written.group)
    if operator is None:
        return bundled, ()
    release, names = operator_release(operator, target), releases_of(bundled.file)
    name = f"{operator} {show_version(release.version)}"
    expected = bundled.in_release(name) if name in names else bundled
    faults = walk_object(written.data, expected, "rewritten")[1].faults
    if not faults or operator in dict(target.operators):
        return expected, ()
    if not walk_object(written.data, bundled, "rewritten")[1].faults:
        return bundled, ()
    for other in () if target.stock else map(bundled.in_release, names[1:]):
        if not walk_object(written.data, other, "rewritten")[1].faults:
            reasons = describe(faults, expected, written.at(), target)
            return other, tuple(each.doubted(other_release_doubt(written.kind)) for each in reasons)
    return expected, ()
