"""The versions of Kueue and Kubernetes that manifests are judged against."""

from typing import NamedTuple

Version = tuple[int, int]

DEFAULT_KUEUE: Version = (0, 19)
DEFAULT_KUBERNETES: Version = (1, 37)


class Target(NamedTuple):
    """`kueue_doubt` is set where the Kueue version was only found elsewhere in the project, and says where.

    `stock_operators` says that the job kinds have exactly the bundled CRDs, as in a closed world.
    """

    kueue: Version = DEFAULT_KUEUE
    kubernetes: Version = DEFAULT_KUBERNETES
    kueue_doubt: str = ""
    stock_operators: bool = False


def show_version(version: Version) -> str:
    return f"{version[0]}.{version[1]}"
