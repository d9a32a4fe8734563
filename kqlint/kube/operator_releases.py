"""Which release of a job operator an object is judged for."""

from typing import NamedTuple

from kqlint.kube.target import Target, Version

JOBSET, KUBERAY, TRAINER = "JobSet", "KubeRay", "Trainer"

# The operators whose rules differ between releases: from which Kueue release on it is built against which of theirs.
_BUILT_AGAINST: dict[str, tuple[tuple[Version, Version], ...]] = {
    JOBSET: (((0, 18), (0, 12)), ((0, 17), (0, 11)), ((0, 0), (0, 10))),
    KUBERAY: (((0, 20), (1, 7)), ((0, 17), (1, 6)), ((0, 15), (1, 5)), ((0, 0), (1, 4))),
    TRAINER: (((0, 20), (2, 3)), ((0, 17), (2, 2)), ((0, 15), (2, 1)), ((0, 0), (2, 0))),
}


class OperatorRelease(NamedTuple):
    """Unless `certain`, the version is only the one that the target's Kueue is built against."""

    operator: str
    version: Version
    certain: bool


def operator_release(operator: str, target: Target) -> OperatorRelease:
    for name, version in target.operators:
        if name == operator:
            return OperatorRelease(operator, version, certain=True)
    version = next(version for kueue, version in _BUILT_AGAINST[operator] if target.kueue >= kueue)
    return OperatorRelease(operator, version, certain=target.stock)
