"""The files that a build may read, which are the project's own, and whether any of them can matter."""

import os
import re
from collections.abc import Collection, Iterable, Set

from kqlint.kube.kinds import GROUP_OF, WORKLOAD_KINDS, written_kind
from kqlint.kube.target import Target
from kqlint.sources.files.listing import is_within
from kqlint.sources.files.provider import FileProvider
from kqlint.text.problems import Unreadable

LARGEST_INPUT = 64 * 2**20

# Nearly every application has these. They decide no verdict unless they name Kueue, a GPU or a scheduler.
_EVERYDAY_KINDS = frozenset(
    {"ConfigMap", "Configuration", "CustomResourceDefinition", "PersistentVolumeClaim", "Secret", "ServiceAccount"}
    | {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}
)
# These decide a verdict only where a workload goes to their namespace.
_NAMESPACE_KINDS = frozenset({"LimitRange", "Namespace", "ResourceQuota"})
_RELEVANT_WORDS = (
    *(b"kueue.x-k8s.io/", b"kueue.openshift.io/v1", b"kind: Kueue", b"controllerManagerConfigYaml"),
    *(b"nvidia.com/", b"amd.com/gpu", b"google.com/tpu", b"runtimeClassName", b"schedulerName"),
)
_CRD = b"\nkind: CustomResourceDefinition"
_NAMESPACE = rb"""\bnamespace["']?: *["']?([a-z0-9-]+)"""
_NAME = rb"""\bname["']?: *["']?([a-z0-9-]+)"""
_SET_BY_KUSTOMIZE = rb"""(?m)^namespace: *["']?([a-z0-9-]+)"""


def job_namespaces(raw: bytes) -> set[bytes]:
    """Where its workloads go, but for Deployments and the like that have nothing to do with Kueue or GPUs."""
    documents = (b"\n" + raw).split(b"\n---") if b"namespace" in raw else ()
    jobs = (each for each in documents if _holds(_JOBS, each) or (b"containers" in each and _has_relevant_word(each)))
    return {name for each in jobs for name in re.findall(_NAMESPACE, each)}


def _has_relevant_word(raw: bytes) -> bool:
    return any(word in raw for word in _RELEVANT_WORDS)


def _kind_pattern(kinds: Iterable[str]) -> re.Pattern[bytes]:
    names = "|".join(sorted(re.escape(written_kind(kind)) for kind in kinds))
    return re.compile(rf"""kind["']?: *["']?(?:{names})\b""".encode())


_JOBS = _kind_pattern(WORKLOAD_KINDS - _EVERYDAY_KINDS)
_SETS_UP_NAMESPACE = _kind_pattern(_NAMESPACE_KINDS)


class Inputs:
    """Reads each file once. `also` names everyday kinds that this run needs all the same.

    `target` has the versions that charts are rendered for.
    """

    def __init__(
        self, root: str, provider: FileProvider, also: Collection[str] = (), target: Target | None = None
    ) -> None:
        self.target = target or Target()
        self.root = root
        self.provider = provider
        self._real_root = provider.real_path(root)
        self._real_folders: dict[str, str] = {}
        self._contents: dict[str, bytes | None] = {}
        self._matters: dict[str, bool] = {}
        self._kinds = _kind_pattern((GROUP_OF.keys() - _EVERYDAY_KINDS - _NAMESPACE_KINDS) | set(also))

    def inside(self, path: str) -> str | None:
        """The path with its links followed, or None where it leads out of the project."""
        if "\0" in path:
            return None
        folder, name = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = self.provider.real_path(folder)
        real = os.path.normpath(os.path.join(self._real_folders[folder], name))
        real = self.provider.real_path(real) if self.provider.is_link(real) else real
        if not is_within(real, self._real_root):
            return None
        return os.path.normpath(os.path.join(self.root, real[len(self._real_root) :].lstrip(os.sep)))

    def read(self, path: str) -> bytes | None:
        """None for anything but a readable, regular file of the project."""
        if path not in self._contents:
            self._contents[path] = self._read(path)
        return self._contents[path]

    def _read(self, path: str) -> bytes | None:
        real = self.inside(path)
        if real is None or not self.provider.is_file(real):
            return None
        try:
            content = self.provider.read(real, regular=True)
        except (OSError, Unreadable):
            return None
        return content if len(content) <= LARGEST_INPUT else None

    def can_matter(self, paths: Iterable[str]) -> bool:
        """Whether the bytes of some file show a queue, a job, a GPU or something that the gates look up by name."""
        return any(map(self._can_matter, paths))

    def job_namespaces(self, paths: Iterable[str]) -> set[bytes]:
        texts = [self._searchable(path) for path in paths]
        return {name for raw in texts for name in (*job_namespaces(raw), *re.findall(_SET_BY_KUSTOMIZE, raw))}

    def sets_up(self, paths: Iterable[str], namespaces: Set[bytes]) -> bool:
        """Whether the files may set up one of these namespaces, or limit pods of their own."""
        texts = [self._searchable(path) for path in paths]
        holders = [each for raw in texts for each in raw.split(b"\n---") if _holds(_SETS_UP_NAMESPACE, each)]
        if any(b"\nspec:" in each for each in holders) and any(b"containers:" in raw for raw in texts):
            return True
        named = {name for each in holders for pattern in (_NAME, _NAMESPACE) for name in re.findall(pattern, each)}
        named |= {name for raw in texts if holders for name in re.findall(_SET_BY_KUSTOMIZE, raw)}
        # A template may take the name from its values.
        return not namespaces.isdisjoint(named) or (bool(namespaces) and any(b"{{" in each for each in holders))

    def may_set_up(self, paths: Iterable[str], goes_there: bool) -> bool:
        """Whether they may set up a namespace that they do not spell out: one that they are sent to, or a variable."""
        documents = (each for path in paths for each in self._searchable(path).split(b"\n---"))
        return any(_holds(_SETS_UP_NAMESPACE, each) and (goes_there or b"${" in each) for each in documents)

    def _can_matter(self, path: str) -> bool:
        if path not in self._matters:
            raw = self._searchable(path)
            self._matters[path] = _has_relevant_word(raw) or _holds(self._kinds, raw)
        return self._matters[path]

    def _searchable(self, path: str) -> bytes:
        """Without its zero bytes, UTF-16 can be searched like UTF-8. A CRD spells out every field, and sets none."""
        raw = b"\n" + (self.read(path) or b"").replace(b"\0", b"")
        return b"".join(each for each in raw.split(b"\n---") if _CRD not in each) if _CRD in raw else raw


def _holds(kinds: re.Pattern[bytes], raw: bytes) -> bool:
    """An indented `kind` in YAML is a reference to an object, unless the file is a List, JSON or in flow style."""
    indented_counts = any(sign in raw for sign in (b"kind: List", b"{apiVersion", b"{ apiVersion", b'"apiVersion"'))
    return any(indented_counts or raw[found.start() - 1] != ord(" ") for found in kinds.finditer(raw))
