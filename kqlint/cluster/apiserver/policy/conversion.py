"""An object's spec as a policy sees it that matched another API version than it is written in."""

from typing import Any

from kqlint.cel.values import Record, Unknown
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.reasons import Gap

_CONVERTED = Unknown(Gap("a policy reads an object in another API version than it is written in"))
_ALIKE = ("Cohort", "LocalQueue", "ResourceFlavor", "Topology")
_COHORT = {"v1beta1": "cohort", "v1beta2": "cohortName"}


def converted_spec(spec: Any, group: str, kind: str, written: str, wanted: str) -> Any:
    """Unknown, but for Kueue's queues, where little differs between the two versions."""
    if group != KUEUE_GROUP or {written, wanted} != _COHORT.keys() or not isinstance(spec, Record):
        return _CONVERTED
    if kind != "ClusterQueue":
        return spec if kind in _ALIKE else _CONVERTED
    converted = Record({_COHORT[wanted] if key == _COHORT[written] else key: value for key, value in spec.items()})
    converted.locate, converted.path, converted.more = spec.locate, spec.path, spec.more
    if converted.pop("admissionChecks", None):
        converted["admissionChecksStrategy"] = _CONVERTED
    if "flavorFungibility" in converted:
        converted["flavorFungibility"] = _CONVERTED
    return converted
