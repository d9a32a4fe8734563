"""The versions of Kueue and Kubernetes that manifests are judged against."""

from typing import NamedTuple

# Major and minor, and the patch too where one was given. A Target's versions have no patch.
Version = tuple[int, ...]

DEFAULT_KUEUE: Version = (0, 19)
DEFAULT_KUBERNETES: Version = (1, 37)


class Target(NamedTuple):
    """`kueue_doubt` is set where the Kueue version was only found elsewhere in the project, and says where.

    `stock` means a default installation: the job kinds have the bundled CRDs, and APIs that are off by default are off.
    `kubernetes_assumed` says that nobody named the Kubernetes version. `operators` are the releases of job
    operators that the project pins.
    """

    kueue: Version = DEFAULT_KUEUE
    kubernetes: Version = DEFAULT_KUBERNETES
    kueue_doubt: str = ""
    stock: bool = False
    kubernetes_assumed: bool = False
    operators: tuple[tuple[str, Version], ...] = ()
    kueue_patch: int | None = None

    def with_kueue(self, version: Version) -> "Target":
        return self._replace(kueue=version[:2], kueue_patch=version[2] if len(version) > 2 else None)

    @property
    def kueue_release(self) -> str:
        """`0.16`, or `0.16.5` where the patch is known."""
        return show_version(self.kueue) + ("" if self.kueue_patch is None else f".{self.kueue_patch}")


def show_version(version: Version) -> str:
    return f"{version[0]}.{version[1]}"
