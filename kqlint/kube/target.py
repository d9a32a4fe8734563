"""The versions of Kueue and Kubernetes that manifests are judged against."""

from typing import NamedTuple

Version = tuple[int, int]

DEFAULT_KUEUE: Version = (0, 19)
DEFAULT_KUBERNETES: Version = (1, 37)


class Target(NamedTuple):
    """`kueue_doubt` is set where the Kueue version was only found elsewhere in the project, and says where.

    `stock` means a default installation: the job kinds have the bundled CRDs, and APIs that are off by default are off.
    `kubernetes_assumed` says that nobody named the Kubernetes version.
    """

    kueue: Version = DEFAULT_KUEUE
    kubernetes: Version = DEFAULT_KUBERNETES
    kueue_doubt: str = ""
    stock: bool = False
    kubernetes_assumed: bool = False


def show_version(version: Version) -> str:
    return f"{version[0]}.{version[1]}"
