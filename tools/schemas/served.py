"""The table of which releases serve which API versions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tools.schemas.builtin import kinds_in
from tools.schemas.corrections import LIFETIMES
from tools.schemas.custom import served_schemas
from tools.schemas.store import Definitions, Schema

_GROUP = re.compile(r'GroupName = "(.*)"')
_MILESTONE = re.compile(r"\*(\w+)\) APILifecycle(Deprecated|Removed)\(.*\n\s*return 1, (\d+)")


def served_table(openapi: dict[str, Definitions], api_module: Path, operators: list[Schema]) -> Schema:
    """For each API version and kind: the releases `since` which it is served, `deprecated` and `removed`."""
    table: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    releases = list(reversed(openapi))
    for index, release in enumerate(releases):
        for api_version, kind, _ in kinds_in(openapi[release]):
            lifetime = table[api_version].setdefault(kind, {"since": release} if index else {})
            lifetime.pop("removed", None)
            lifetime |= {"removed": releases[index + 1]} if release != releases[-1] else {}
    for api_version, kind, milestone, release in _planned(api_module):
        if milestone == "removed" and _minor(release) <= _minor(releases[0]):
            table[api_version].setdefault(kind, {"removed": release})
    for api_version, kind, milestone, release in _planned(api_module):
        if milestone == "deprecated" and kind in table.get(api_version, ()):
            table[api_version][kind]["deprecated"] = release
    for api_version, kind, _ in (each for crd in operators for each in served_schemas(crd)):
        table[api_version][kind] = {}
    for api_version, kinds, lifetime in LIFETIMES:
        table[api_version] |= dict.fromkeys(kinds.split(), lifetime)
    return {api_version: dict(sorted(kinds.items())) for api_version, kinds in sorted(table.items())}


def _planned(api_module: Path) -> Iterator[tuple[str, str, str, str]]:
    """The deprecations and removals that `k8s.io/api` records."""
    for path in sorted(api_module.glob("*/*/zz_generated.prerelease-lifecycle.go")):
        (group,) = _GROUP.findall((path.parent / "register.go").read_text(encoding="utf-8"))
        for kind, milestone, minor in _MILESTONE.findall(path.read_text(encoding="utf-8")):
            if not kind.endswith(("List", "Review", "Scale", "Rollback", "Eviction")):
                yield f"{group}/{path.parent.name}".lstrip("/"), kind, milestone.lower(), f"1.{minor}"


def _minor(release: str) -> int:
    return int(release.partition(".")[2])
