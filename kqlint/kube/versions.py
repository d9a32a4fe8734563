"""Reading versions, and the versions that kqlint can judge."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.target import DEFAULT_KUBERNETES, DEFAULT_KUEUE, Target, Version, show_version

OLDEST_KUEUE: Version = (0, 3)
# One release past the newest schema: what it stops serving is announced.
NEWEST_KUEUE: Version = (0, DEFAULT_KUEUE[1] + 1)
OLDEST_KUBERNETES: Version = (1, 25)

# From each release's README: the first Kueue release that needs at least this Kubernetes.
_KUBERNETES_NEEDED: tuple[tuple[Version, Version], ...] = (((0, 12), (1, 29)), ((0, 8), (1, 25)))

_VERSION = r"[vV]?([0-9]{1,3})\.([0-9]{1,3})(?:\.([0-9]{1,3}))?(?:[-+.][-+.\w]*)?"
_RELEASE = r"v?(?P<major>[0-9])\.(?P<minor>[0-9]{1,2})\.(?P<patch>[0-9]{1,3})"
_GIVES_VERSION = rf"[\s-]*(?:version|targetRevision|tag|newTag)\s*[:=]\s*[\"']?(?:=|(?P<range>[~^]))?{_RELEASE}"
_GIVES_TAG = rf"\b(?:tag|semver)\s*:\s*[\"']?(?:=|(?P<range>[~^]))?{_RELEASE}"
_LONGEST_LINE = 1000


class Product(NamedTuple):
    """What a pin calls it: the last part of its image's name as a pattern, its GitHub repository, and its chart."""

    image: str
    repository: str
    chart: str
    major: int


_KUEUE = Product(r"kueue(?:-rhel\d+)?", "kubernetes-sigs/kueue", "kueue", 0)


def parse_version(text: str) -> Version | None:
    """Reads `0.19`, `v0.19.2` or `v1.34.1-gke.100`."""
    found = re.fullmatch(_VERSION, text.strip())
    return tuple(int(number) for number in found.groups() if number is not None) if found else None


def target_fault(target: Target) -> str | None:
    for product, version, oldest, newest in (
        ("Kueue", target.kueue, OLDEST_KUEUE, NEWEST_KUEUE),
        ("Kubernetes", target.kubernetes, OLDEST_KUBERNETES, DEFAULT_KUBERNETES),
    ):
        if not oldest <= version <= newest:
            known = f"{show_version(oldest)} to {show_version(newest)}"
            return f"kqlint cannot judge {product} {show_version(version)}: it knows {known}"
    return None


def unsupported_pair(target: Target) -> str | None:
    """Kueue names an oldest Kubernetes for each release, and no newest."""
    needed = next((kubernetes for kueue, kubernetes in _KUBERNETES_NEEDED if target.kueue >= kueue), None)
    if needed is None or target.kubernetes >= needed:
        return None
    kueue, kubernetes = show_version(target.kueue), show_version(target.kubernetes)
    return f"Kueue {kueue} needs Kubernetes {show_version(needed)} or newer, and the target is {kubernetes}"


def kueue_pins(text: str) -> Iterator[tuple[Version, int]]:
    return release_pins(text, _KUEUE) if "kueue" in text else iter(())


def release_pins(text: str, product: Product) -> Iterator[tuple[Version, int]]:
    """The version and line of each image tag, release URL, kustomize ref and chart version. Comments pin nothing."""
    if not re.search(_RELEASE, text):
        return
    image, repository, chart, major = product
    project = repository.partition("/")[2]
    patterns = (
        rf"[/\s\"']{image}:{_RELEASE}",
        rf"{repository}/(?:releases/download/|archive/refs/tags/|refs/tags/)?{_RELEASE}",
        rf"{repository}\b[^\s?]*\?(?:\S*&)?(?:ref|version)={_RELEASE}",
        rf"(?:charts|{project})/{chart}\b(?:[^\n]*\\\r?\n){{0,8}}[^\n]*?--version[= ]+[\"']?{_RELEASE}",
    )
    keys = "name|chart|image|newName|repository|repoURL|url"
    names_it = rf"[\s-]*(?:{keys})\s*[:=]\s*[\"']?(?:\S*/)?(?:{chart}|{image}|{repository})(?:\.git)?[\"']?\s*"
    lines = [line[:_LONGEST_LINE] for line in text.split("\n")]
    lines = [re.split(r"(?:^|\s)#", line, maxsplit=1)[0] if "#" in line else line for line in lines]
    code = "\n".join(lines)
    pins = {
        code.count("\n", 0, found.start("minor")): _pinned(found)
        for pattern in patterns
        for found in re.finditer(pattern, code)
    }
    for index, line in enumerate(lines):
        if project in line and re.fullmatch(names_it, line):
            for sibling in _siblings(lines, index):
                if found := re.match(_GIVES_VERSION, lines[sibling]):
                    pins[sibling] = _pinned(found)
                elif lines[sibling].lstrip().startswith("ref:"):
                    pins |= _tag_in_ref(lines, sibling)
    yield from ((version, index + 1) for index, version in sorted(pins.items()) if version[0] == major)


def _tag_in_ref(lines: list[str], start: int) -> dict[int, Version]:
    """A Flux source has its tag one level below its URL."""
    tags = ((index, re.search(_GIVES_TAG, line)) for index, line in enumerate(lines[start : start + 3], start))
    return {index: _pinned(found) for index, found in tags if found}


def _pinned(found: re.Match[str]) -> Version:
    """A range such as `~0.16.5` pins only the minor release."""
    minor = (int(found["major"]), int(found["minor"]))
    return minor if found.groupdict().get("range") else (*minor, int(found["patch"]))


def _siblings(lines: list[str], index: int) -> Iterator[int]:
    """The other lines of the mapping that holds this one. Templates have pins too, so nothing is parsed."""
    column = _key_column(lines[index])
    first = index
    while first and not lines[first].lstrip().startswith("-") and _is_inside(lines[first - 1], column):
        first -= 1
        while first and _key_column(lines[first]) != column and _is_inside(lines[first - 1], column):
            first -= 1
    for other in range(first, len(lines)):
        line = lines[other]
        starts_item = line.lstrip().startswith("-") and _key_column(line) == column
        if not _is_inside(line, column) or (other > index and starts_item):
            return
        if _key_column(line) == column:
            yield other


def _key_column(line: str) -> int:
    return len(line) - len(line.lstrip(" -"))


def _is_inside(line: str, column: int) -> bool:
    return not line.strip() or (_key_column(line) >= column and not line.startswith("---"))
