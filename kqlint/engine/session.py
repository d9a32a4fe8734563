"""A Session over a project: its options, its unsaved text, and its cache."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kqlint.cache.run import caching
from kqlint.cache.store import cache_folder
from kqlint.kube.target import Target
from kqlint.sources.files.provider import EditedFiles
from kqlint.sources.files.recording import RecordingFiles
from kqlint.sources.options import Options

# What was derived from the files is stored again only when this much of it is new.
_WORTH_STORING = 50


class TargetUsed(NamedTuple):
    """The versions that a cluster (or, with no name, the project) was judged against, and where each came from."""

    cluster: str
    target: Target
    kueue_source: str
    kubernetes_source: str


class Session:
    """A project under some options. Each command takes one, and sees the files as they are when it runs."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._saved = options.provider
        self._edits: dict[str, bytes | None] = {}

    def replace(self, path: str, content: bytes | None) -> None:
        """From now on the file has this unsaved content. None deletes it. Nothing is written."""
        self._edits[os.path.abspath(path)] = content
        self.options = self.options._replace(provider=EditedFiles(self._saved, self._edits))

    def revert(self, path: str) -> None:
        """Forget what `replace` was given for the file."""
        self._edits.pop(os.path.abspath(path), None)
        self.options = self.options._replace(provider=EditedFiles(self._saved, self._edits))

    @contextmanager
    def run(self) -> Iterator[Options]:
        """The options for one command. Their provider reads each file once, and the cache is open, if it is used."""
        files = RecordingFiles(self.options.provider)
        options = self.options._replace(provider=files)
        folder = cache_folder() if options.use_cache else ""
        if not folder:
            yield options
            return
        with caching(folder) as cache:
            key = ("derived", os.getcwd(), options.closed_world)
            files.load_derived = lambda: cache.get(*key) or {}
            yield options
            if files.newly_derived >= _WORTH_STORING:
                cache.put(*key, value=dict(files.derived))
