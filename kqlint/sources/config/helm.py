"""Globs under `helm` in the config."""

import os
from functools import cached_property

from kqlint.sources.files.listing import CHART_FILE, patterns_in, walk
from kqlint.sources.files.provider import FileProvider


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text


class Globs:
    """Matches the files below the config's folder. A `*` stays within one folder, and a `**` does not."""

    def __init__(self, folder: str, provider: FileProvider) -> None:
        self._folder = folder
        self._provider = provider

    @cached_property
    def _files(self) -> list[str]:
        return walk(self._folder, self._provider)

    def files(self, pattern: str, start: str) -> list[str]:
        from_top = os.path.relpath(os.path.join(start, pattern), self._folder).replace(os.sep, "/")
        matches = patterns_in(self._folder, [f"/{from_top}"])
        return [path for path in self._files if matches(path)]

    def charts(self, pattern: str) -> list[str]:
        return [os.path.dirname(path) for path in self.files(os.path.join(pattern, CHART_FILE), self._folder)]
