"""The Kueue release that files are migrated for."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from kqlint.errors import CannotRun
from kqlint.kube.target import DEFAULT_KUEUE, Target, Version, show_version
from kqlint.kube.versions import kueue_pins, target_fault
from kqlint.sources.config.settings import Config
from kqlint.sources.files.provider import DISK
from kqlint.sources.scope import Scope
from kqlint.sources.snapshot.read import read_snapshot

FIRST_WITH_V1BETA2: Version = (0, 15)


class KueueTarget(NamedTuple):
    """`caution` is a warning for a project that pins a release which does not serve v1beta2."""

    version: Version
    source: str
    caution: str = ""


def kueue_target(given: Version | None, scope: Scope, texts: Mapping[str, str]) -> KueueTarget:
    """Raises CannotRun for a stated release without v1beta2. A pin may belong to one example, so it only cautions."""
    target = _stated(given, scope.config)
    if target is None:
        return _pinned(_pins(scope, texts))
    if fault := target_fault(Target(target.version)):
        raise CannotRun(fault)
    if target.version < FIRST_WITH_V1BETA2:
        raise CannotRun(
            f"Kueue {show_version(target.version)} ({target.source}) does not serve v1beta2: upgrade it to "
            f"{show_version(FIRST_WITH_V1BETA2)} or newer first, and give that release with --kueue-version"
        )
    return target


def _stated(given: Version | None, config: Config) -> KueueTarget | None:
    if given:
        return KueueTarget(given[:2], "--kueue-version")
    if config.kueue_version:
        return KueueTarget(config.kueue_version[:2], "config")
    if config.snapshot and (version := read_snapshot(config.snapshot, DISK).kueue):
        return KueueTarget(version[:2], "snapshot")
    return None


def _pins(scope: Scope, texts: Mapping[str, str]) -> dict[Version, str]:
    """Each release that is pinned, with the place."""
    if installed := scope.kueue_pin:
        return {installed.version[:2]: installed.place}
    return {
        version[:2]: f"{os.path.relpath(path)}:{line}"
        for path, text in texts.items()
        if text.count("kueue") > text.count("kueue.x-k8s.io")
        for version, line in kueue_pins(text)
    }


def _pinned(pins: Mapping[Version, str]) -> KueueTarget:
    oldest = min(pins, default=DEFAULT_KUEUE)
    if oldest < FIRST_WITH_V1BETA2:
        caution = (
            f"{pins[oldest]} pins Kueue {show_version(oldest)}, which does not serve v1beta2: "
            f"upgrade it to {show_version(FIRST_WITH_V1BETA2)} or newer before you apply these files"
        )
        return KueueTarget(DEFAULT_KUEUE, "default", caution)
    if len(pins) == 1 and not target_fault(Target(oldest)):
        return KueueTarget(oldest, f"pinned in {pins[oldest]}")
    return KueueTarget(DEFAULT_KUEUE, "default")
