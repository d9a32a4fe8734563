"""Which release of a job operator an object is judged for."""

from collections.abc import Iterable
from typing import NamedTuple

from kqlint.kube.target import Target, Version
from kqlint.kube.versions import Product, release_pins

JOBSET, KUBERAY, TRAINER = "JobSet", "KubeRay", "Trainer"

# The operators whose rules differ between releases: from which Kueue release on it is built against which of theirs.
_BUILT_AGAINST: dict[str, tuple[tuple[Version, Version], ...]] = {
    JOBSET: (((0, 18), (0, 12)), ((0, 17), (0, 11)), ((0, 0), (0, 10))),
    KUBERAY: (((0, 20), (1, 7)), ((0, 17), (1, 6)), ((0, 15), (1, 5)), ((0, 0), (1, 4))),
    TRAINER: (((0, 20), (2, 3)), ((0, 17), (2, 2)), ((0, 15), (2, 1)), ((0, 0), (2, 0))),
}
# How a project names each, and the words of which a file that pins it has one.
_PRODUCTS = {
    JOBSET: (Product("jobset/jobset", "kubernetes-sigs/jobset", "jobset", 0), (b"/jobset", b"chart: jobset")),
    KUBERAY: (Product("kuberay/operator", "ray-project/kuberay", "kuberay-operator", 1), (b"kuberay",)),
    TRAINER: (
        Product("trainer-controller-manager", "kubeflow/trainer", "kubeflow-trainer", 2),
        (b"kubeflow/trainer", b"kubeflow-trainer"),
    ),
}
PIN_WORDS = frozenset(word for _, words in _PRODUCTS.values() for word in words)


class OperatorRelease(NamedTuple):
    """Unless `certain`, the version is only the one that the target's Kueue is built against."""

    operator: str
    version: Version
    certain: bool


def pinned_releases(files: Iterable[bytes]) -> dict[str, Version]:
    """The minor release of each operator on which all of the pins in these files agree."""
    found: dict[str, set[Version]] = {operator: set() for operator in _PRODUCTS}
    for raw in files:
        for operator, (product, words) in _PRODUCTS.items():
            if any(word in raw for word in words):
                pins = release_pins(raw.decode(errors="replace"), product)
                found[operator].update(version[:2] for version, _ in pins)
    return {operator: min(versions) for operator, versions in found.items() if len(versions) == 1}


def operator_release(operator: str, target: Target) -> OperatorRelease:
    for name, version in target.operators:
        if name == operator:
            return OperatorRelease(operator, version, certain=True)
    version = next(version for kueue, version in _BUILT_AGAINST[operator] if target.kueue >= kueue)
    return OperatorRelease(operator, version, certain=target.stock)
