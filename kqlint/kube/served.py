"""Which releases of Kueue and Kubernetes serve an API version."""

from functools import lru_cache
from typing import NamedTuple

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.schema.files import read_json
from kqlint.kube.target import Target, Version
from kqlint.kube.versions import parse_version

KUEUE_GROUPS = (KUEUE_GROUP, f"config.{KUEUE_GROUP}")


class Lifetime(NamedTuple):
    """A release that is None lies outside what kqlint knows."""

    since: Version | None = None
    deprecated: Version | None = None
    removed: Version | None = None

    def covers(self, release: Version) -> bool:
        return (self.since is None or self.since <= release) and (self.removed is None or release < self.removed)


def served_kinds() -> dict[str, dict[str, dict[str, str]]]:
    """Every API version that kqlint has heard of, with its kinds."""
    table: dict[str, dict[str, dict[str, str]]] = read_json("served.json")
    return table


def lifetime(api_version: str, kind: str) -> Lifetime | None:
    entry = served_kinds().get(api_version, {}).get(kind)
    if entry is None:
        return None
    return Lifetime(**{milestone: parse_version(release) for milestone, release in entry.items()})


def is_builtin(group: str) -> bool:
    """The Spark operator's group only looks like one of Kubernetes' own."""
    return "." not in group or (group.endswith(".k8s.io") and group != "sparkoperator.k8s.io")


def release_for(group: str, target: Target) -> Version:
    return target.kueue if group in KUEUE_GROUPS else target.kubernetes


def product_of(group: str) -> str:
    return "Kueue" if group in KUEUE_GROUPS else "Kubernetes"


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


@lru_cache(maxsize=512)
def serving(kind: str, target: Target) -> tuple[str, ...]:
    """The API versions under which the target serves a kind, the most settled first."""
    versions = [
        api_version
        for api_version in served_kinds()
        if (life := lifetime(api_version, kind)) and life.covers(release_for(group_of(api_version), target))
    ]
    return tuple(sorted(versions, key=maturity, reverse=True))


def maturity(api_version: str) -> tuple[bool, bool, str]:
    version = api_version.rpartition("/")[2]
    return "alpha" not in version, "beta" not in version, version
