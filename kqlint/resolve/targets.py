"""The versions to judge against, and where each came from."""

import os
from typing import NamedTuple

from kqlint.errors import CannotRun
from kqlint.kube.operator_releases import PIN_WORDS, pinned_releases
from kqlint.kube.target import DEFAULT_KUBERNETES, DEFAULT_KUEUE, Target, Version, show_version
from kqlint.kube.versions import kueue_pins, target_fault
from kqlint.resolve.index import Index
from kqlint.resolve.source_locations import SourceLocation
from kqlint.sources.files.source_file import SourceFile, files_with_any
from kqlint.sources.options import Options
from kqlint.sources.project import Project

_DEFAULT = "default"


class Pin(NamedTuple):
    version: Version
    file: SourceFile
    line: int


class Targets:
    """A version that the project pins is certain only in its own build or file, and not for another example at all."""

    def __init__(self, project: Project, options: Options, index: Index) -> None:
        config, snapshot = project.scope.config, project.snapshot
        installed = project.scope.kueue_pin
        self._index = index
        kueue, self.kueue_source = _first(
            (options.kueue_version, "--kueue-version"),
            (config.kueue_version, "config"),
            (snapshot.kueue if snapshot else None, "snapshot"),
            (installed.version, f"pinned in {installed.place}") if installed else (None, ""),
            (DEFAULT_KUEUE, _DEFAULT),
        )
        kubernetes, self.kubernetes_source = _first(
            (options.kubernetes_version, "--kubernetes-version"),
            (config.kubernetes_version, "config"),
            (snapshot.kubernetes if snapshot else None, "snapshot"),
            (DEFAULT_KUBERNETES, _DEFAULT),
        )
        assumed = self.kubernetes_source == _DEFAULT and not options.closed_world
        target = Target(kubernetes=kubernetes[:2], stock=options.closed_world, kubernetes_assumed=assumed)
        files = () if options.closed_world else (*project.files, *project.inputs)
        operators = {
            **pinned_releases(file.raw for file in files_with_any(PIN_WORDS, files)),
            **config.operator_versions,
        }
        target = target._replace(operators=tuple(operators.items()))
        self.target = self._unpinned = target.with_kueue(kueue)
        if fault := target_fault(self.target):
            raise CannotRun(fault)
        self._is_guess = self.kueue_source == _DEFAULT and not options.closed_world
        self._pins = _pins(project) if self._is_guess else []
        self.is_the_same_everywhere = not self._pins
        self._only_version = self._agreed(self._pins)
        if self._only_version:
            self.target = self.target.with_kueue(self._only_version)
            self.kueue_source = f"pinned in {os.path.relpath(self._pins[0].file.path)}:{self._pins[0].line}"

    def at(self, location: SourceLocation) -> Target:
        if self.is_the_same_everywhere:
            return self.target
        if Target not in location.memory:
            location.memory[Target] = self._own(location) or self._from_elsewhere(location)
        target: Target = location.memory[Target]
        return target

    def for_configuration(self, location: SourceLocation) -> Target:
        """A Configuration is written for the Kueue that it is installed with, which need not be the newest."""
        target = self.at(location)
        if not self._is_guess or target.kueue_doubt or self._own(location):
            return target
        return target._replace(kueue_doubt="it may be for another release of Kueue; `kueueVersion` would settle it")

    def _agreed(self, pins: list[Pin]) -> Version | None:
        """The version of the pins, if they name one minor release that kqlint knows. It has a patch if they agree."""
        minors = {pin.version[:2] for pin in pins}
        if len(minors) != 1 or target_fault(self._unpinned.with_kueue(pins[0].version)):
            return None
        return pins[0].version if len({pin.version for pin in pins}) == 1 else minors.pop()

    def _own(self, location: SourceLocation) -> Target | None:
        """What the location's own file or build pins."""
        own_files = location.build.inputs if location.build else {location.file}
        version = self._agreed([pin for pin in self._pins if pin.file.path in own_files])
        return self._unpinned.with_kueue(version) if version else None

    def _from_elsewhere(self, location: SourceLocation) -> Target:
        """The project's pin, in doubt; or no pin, where all of them belong to other clusters."""
        index = self._index
        places = [index.location_of_file(pin.file) for pin in self._pins] if self._only_version else []
        if all(
            index.in_different_clusters(location, place) or index.have_own_queues(location, place) for place in places
        ):
            return self._unpinned
        doubt = f"Kueue {show_version(self.target.kueue)} is only {self.kueue_source}; `kueueVersion` would settle it"
        return self.target._replace(kueue_doubt=doubt)


def _first(*choices: tuple[Version | None, str]) -> tuple[Version, str]:
    return next((version, source) for version, source in choices if version is not None)


def _pins(project: Project) -> list[Pin]:
    written = [
        Pin(version, file, line)
        for file in (*project.files, *project.inputs)
        if file.about_kueue
        for version, line in project.scope.provider.derive(_pins_in, file.path, file.raw)
    ]
    # Terraform may take the version from a variable.
    installs = (build.kueue for build in project.builds if build.kueue and not build.cluster)
    by_line = {(each.at.manifest.origin.file, each.at.manifest.origin.line): each.version for each in installs}
    return written + [
        Pin(version, file, line)
        for (path, line), version in by_line.items()
        for file in project.inputs
        if version and file.path == path
    ]


def _pins_in(raw: bytes) -> list[tuple[Version, int]]:
    return list(kueue_pins(raw.decode(errors="replace")))
