"""The files that a build may read, which are the project's own, and whether any of them can matter."""

import os
import re
from collections.abc import Collection, Iterable

from kqlint.kube.kinds import GROUP_OF
from kqlint.sources.files import is_within

LARGEST_INPUT = 64 * 2**20

# Nearly every application has these. They decide no verdict unless they name Kueue, a GPU or a scheduler.
_EVERYDAY_KINDS = frozenset(
    [
        "ConfigMap",
        "Configuration",
        "CustomResourceDefinition",
        "DaemonSet",
        "Deployment",
        "Namespace",
        "PersistentVolumeClaim",
        "ReplicaSet",
        "Secret",
        "ServiceAccount",
        "StatefulSet",
    ]
)
_TELLING_WORDS = (b"kueue", b"nvidia.com/", b"amd.com/gpu", b"google.com/tpu", b"runtimeClassName", b"schedulerName")


class Inputs:
    """Reads each file once. `also` names everyday kinds that this run needs all the same."""

    def __init__(self, root: str, also: Collection[str] = ()) -> None:
        self.root = root
        self._real_root = os.path.realpath(root)
        self._real_folders: dict[str, str] = {}
        self._contents: dict[str, bytes | None] = {}
        self._matters: dict[str, bool] = {}
        kinds = "|".join(sorted(map(re.escape, (GROUP_OF.keys() - _EVERYDAY_KINDS) | set(also))))
        self._kinds = re.compile(rf"""kind["']?: *["']?(?:{kinds})\b""".encode())

    def inside(self, path: str) -> str | None:
        """The path with its links followed, or None where it leads out of the project."""
        if "\0" in path:
            return None
        folder, name = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        real = os.path.normpath(os.path.join(self._real_folders[folder], name))
        real = os.path.realpath(real) if os.path.islink(real) else real
        if not is_within(real, self._real_root):
            return None
        return os.path.normpath(os.path.join(self.root, real[len(self._real_root) :].lstrip(os.sep)))

    def read(self, path: str) -> bytes | None:
        """None for anything but a readable, regular file of the project."""
        if path not in self._contents:
            self._contents[path] = None
            real = self.inside(path)
            if real and os.path.isfile(real) and os.path.getsize(real) <= LARGEST_INPUT and os.access(real, os.R_OK):
                with open(real, "rb") as file:
                    self._contents[path] = file.read()
        return self._contents[path]

    def can_matter(self, paths: Iterable[str]) -> bool:
        """Whether the bytes of some file show a queue, a job, a GPU or something that the gates look up."""
        return any(map(self._can_matter, paths))

    def _can_matter(self, path: str) -> bool:
        if path not in self._matters:
            # Without its zero bytes, UTF-16 can be searched like UTF-8.
            raw = (self.read(path) or b"").replace(b"\0", b"")
            self._matters[path] = any(word in raw for word in _TELLING_WORDS) or self._holds_a_needed_kind(raw)
        return self._matters[path]

    def _holds_a_needed_kind(self, raw: bytes) -> bool:
        if b"kind: Namespace" in raw and b"labels:" in raw:
            documents = re.split(rb"\n---", raw)
            if any(b"labels:" in each and re.search(rb"(?m)^kind: Namespace\b", each) for each in documents):
                return True
        # An indented `kind` in YAML is a reference to an object, unless the file is a List.
        return any(
            raw[found.start() - 1 : found.start()] != b" " or b"kind: List" in raw or b"{apiVersion" in raw
            for found in self._kinds.finditer(raw)
        )
